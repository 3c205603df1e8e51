"""Keep the store under its caps, and purge a file from it."""

from __future__ import annotations

import os
import time

from handrail.base.errors import HandrailError
from handrail.base.locations import is_within
from handrail.snapshots.storage.backups import Backup
from handrail.snapshots.storage.state import OpenCall, State
from handrail.snapshots.storage.store import DAY_SECONDS, Store, names_in, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.snapshot import Snapshot

_MAX_OPEN_CALLS = 50
# Pruning goes well below a cap, so that it is not needed again at once.
_SHARE_KEPT = 0.6


def prune(store: Store, state: State, settings: UndoSettings) -> None:
    """The caller holds this store's lock. Other stores expire too, since nobody may return to them."""
    others = [other for other in Store.all() if other.folder != store.folder]
    sizes = {other.folder: size_of(other.folder) for other in others}
    allowed = settings.max_total - min(size_of(store.folder) + settings.max_snapshot, settings.max_project)
    for other in sorted(others, key=_last_use):
        excess = sum(sizes.values()) - allowed
        if excess > 0 or time.time() - _last_use(other) > settings.days * DAY_SECONDS:
            _prune_other(other, settings, sizes[other.folder] - max(excess, 0))
            sizes[other.folder] = size_of(other.folder)
    _expire_backups(store, state)
    usage = state.usage
    usage.size_of_others = sum(sizes.values())
    room = min(settings.max_project, settings.max_total - usage.size_of_others)
    _shrink(store, state.snapshot, (settings.days, settings.loss_days), _SHARE_KEPT * room)
    usage.size = usage.size_when_pruned = size_of(store.folder)
    usage.pruned_at, usage.days = time.time(), (settings.days, settings.loss_days)


def forget(store: Store, path: str) -> int:
    """Remove every copy of a file, or of the files in a folder. Returns how many there were."""
    with store.lock():
        store.check_format()
        state = State(store)
        count = _forget(store, state, path)
        state.write()
        return count


def _forget(store: Store, state: State, path: str) -> int:
    digests: set[str] = set()
    for record in store.records():
        held = record.digests()
        files = [change for change in record.files if not is_within(change.path, path)]
        packed = [each for each in record.refs if any(is_within(name, path) for name in each.packed_paths)]
        if len(files) < len(record.files) or packed:
            record.files, purged = files, {digest for change in packed for digest in change.packs}
            for change in (each for each in record.refs if not purged.isdisjoint(each.packs)):
                change.packs, change.packed_paths = [], []
            digests |= held - record.digests()
            store.write(record)
            if not record.files and not record.refs:
                remove(store.record_path(record.id))
    for opened in OpenCall.all(store):
        digests |= _leave_out(opened.snapshot, path)
        opened.write(store)
    digests |= _leave_out(state.snapshot, path)
    for backup in Backup.all(store):
        digests |= _leave_out_of_backup(backup, path)
    for refs in state.snapshot.refs.values():
        refs.stamp = []  # The next call packs the purged commits again, without what is excluded by then.
    _sweep(store, _pinned(store, state.snapshot).union(*(record.digests() for record in store.records())))
    return len(digests)


def size_of(folder: str) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                size += os.lstat(f"{parent}/{name}").st_blocks * 512
            except FileNotFoundError:
                continue  # Another project's hook has just renamed it.
    return size


def _last_use(store: Store) -> float:
    try:
        return os.stat(store.working("state")).st_mtime
    except OSError:
        return 0


def _prune_other(store: Store, settings: UndoSettings, limit: float) -> None:
    """Its own policy may keep records longer, so it keeps the retention that it last had."""
    try:
        with store.lock(0.1):
            store.check_format()
            days = State(store).usage.days or (settings.days, settings.loss_days)
            if limit <= 0 or time.time() - _last_use(store) > days[1] * DAY_SECONDS:
                for folder, _, names in os.walk(store.working()):
                    for name in names:
                        remove(f"{folder}/{name}")
            _shrink(store, State(store).snapshot, days, limit)
    except HandrailError:
        pass  # It is in use, or a later release wrote it.


def _shrink(store: Store, snapshot: Snapshot, days: tuple[int, int], limit: float) -> None:
    """Keep the records that fit: losses before the rest, and newer before older."""
    _expire_working_files(store)
    kept, (usual_days, loss_days) = _pinned(store, snapshot), days
    size = size_of(store.working()) + sum(_size(store.blobs.path(digest)) for digest in kept)
    records = sorted(store.records(), key=lambda each: (each.has_loss, each.time), reverse=True)
    for record in records:
        new = record.digests() - kept
        cost = _size(store.record_path(record.id)) + sum(_size(store.blobs.path(digest)) for digest in new)
        kept_for = loss_days if record.has_loss else usual_days
        if time.time() - record.time > kept_for * DAY_SECONDS or size + cost > limit:
            remove(store.record_path(record.id))
        else:
            kept |= new
            size += cost
    readable = {f"{record.id}.json" for record in records}
    for name in set(names_in(f"{store.folder}/records")) - readable:
        remove(f"{store.folder}/records/{name}")
    _sweep(store, kept)


def _expire_working_files(store: Store) -> None:
    """Calls that were refused never report their end, and a kill leaves drafts."""
    calls = [store.working("calls", name) for name in names_in(store.working("calls"))]
    for number, path in enumerate(sorted(calls, key=os.path.getmtime, reverse=True)):
        if number >= _MAX_OPEN_CALLS or time.time() - os.path.getmtime(path) > DAY_SECONDS:
            remove(path)
    for folder in (store.folder, store.working(), store.working("calls"), store.working("indexes")):
        for name in names_in(folder):
            if name.endswith(".tmp"):
                remove(f"{folder}/{name}")


def _expire_backups(store: Store, state: State) -> None:
    """Of repositories that are gone, or in which a call only once worked. A record keeps its own packs."""
    watched = set(state.snapshot.refs).union(*(opened.snapshot.refs for opened in OpenCall.all(store)))
    state.git_folders = {root: folder for root, folder in state.git_folders.items() if root in watched}
    folders = set(state.git_folders.values())
    state.unsaved_history = {each: why for each, why in state.unsaved_history.items() if each in folders}
    kept = {Backup.of(store, folder).path for folder in folders}
    for backup in Backup.all(store):
        if backup.path not in kept:
            remove(backup.path)


def _pinned(store: Store, snapshot: Snapshot) -> set[str]:
    holders: list[Snapshot | Backup] = [*(each.snapshot for each in OpenCall.all(store)), *Backup.all(store)]
    return snapshot.digests().union(*(each.digests() for each in holders))


def _sweep(store: Store, kept: set[str]) -> None:
    for name in names_in(store.blobs.folder):
        if name.removesuffix(".gz") not in kept:
            remove(f"{store.blobs.folder}/{name}")


def _leave_out(snapshot: Snapshot, path: str) -> set[str]:
    held = snapshot.digests()
    snapshot.files = {name: each for name, each in snapshot.files.items() if not is_within(name, path)}
    snapshot.staged = {name: each for name, each in snapshot.staged.items() if not is_within(name, path)}
    for refs in snapshot.refs.values():
        refs.packs = [pack for pack in refs.packs if not any(is_within(name, path) for name in pack.paths)]
    return held - snapshot.digests()


def _leave_out_of_backup(backup: Backup, path: str) -> set[str]:
    held = backup.digests()
    backup.skeleton = {name: each for name, each in backup.skeleton.items() if not is_within(name, path)}
    backup.parts = [part for part in backup.parts if not any(is_within(name, path) for name in part.paths)]
    if purged := held - backup.digests():
        backup.saved_tips = set()
        backup.write()
    return purged


def _size(path: str) -> int:
    try:
        return os.stat(path).st_blocks * 512
    except OSError:
        return 0
