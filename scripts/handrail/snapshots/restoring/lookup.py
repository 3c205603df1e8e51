"""Find the record that a user means."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.base.locations import is_within
from handrail.snapshots.scope import is_too_wide, watched_folder
from handrail.snapshots.storage.records import ID_LENGTH, Record, short_id
from handrail.snapshots.storage.store import Store


def absolute(name: str, cwd: str) -> str:
    """As records spell it: the folders are real, and a link is the link itself."""
    folder, last = os.path.split(os.path.normpath(os.path.join(cwd, name)))
    return os.path.join(os.path.realpath(folder), last)


def nearest_store(project: str) -> Store:
    """Without a repository, nothing marks the project's top but its store."""
    own = Store.of(project)
    if os.path.isdir(own.folder):
        return own
    around = [
        store
        for store in Store.all()
        if store.project
        and not is_too_wide(store.project)
        and is_within(project, watched_folder(store.project))
    ]
    return max(around, key=lambda store: len(store.project), default=own)


def find(nearest: Store, name: str) -> tuple[Store, Record]:
    """By short id or by the call's own. It may be another project's, so that the command works anywhere."""
    is_short = len(name) == ID_LENGTH and name.isalnum()
    for store in (nearest, *Store.all()):
        for record_id in [name, short_id(name)] if is_short else [short_id(name)]:
            if os.path.exists(store.record_path(record_id)):
                store.check_format()
                if record := store.read(record_id):
                    return store, record
                raise HandrailError(f"{store.record_path(record_id)} is damaged")
    raise HandrailError(
        f"there is no record of a call {name!r}: it changed no unsaved work, or its record has expired. "
        "`handrail undo --list [PATH]` shows the ids"
    )


def last_loss(store: Store) -> Record:
    if losses := [record for record in store.records() if record.has_loss and not record.is_undone]:
        return losses[-1]
    raise HandrailError(
        f"there is no loss to undo in {store.project}. `handrail undo --list` shows every change"
    )


def narrow(record: Record, paths: list[str]) -> Record | None:
    """The record with only its changes at or below these paths. None if it has none there."""
    if not paths:
        return record
    narrowed = Record(record.call, record.session, record.subject, record.time)
    narrowed.is_undone = record.is_undone
    narrowed.files = [each for each in record.files if any(is_within(each.path, path) for path in paths)]
    for change in record.refs:
        names = [f"{change.repository}/.git"] if change.with_repository else change.packed_paths
        if any(is_within(name, path) for name in names for path in paths):
            narrowed.refs.append(change)
    return narrowed if narrowed.files or narrowed.refs else None


def count_losses(record: Record) -> int:
    return sum(change.is_loss for change in record.files) + sum(change.is_loss for change in record.refs)
