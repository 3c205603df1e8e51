"""How a project's store is doing, for `handrail doctor`. Nothing is saved."""

from __future__ import annotations

import os
import tempfile

from handrail.base.fields import Fields
from handrail.snapshots import wording
from handrail.snapshots.inputs import MB, UndoSettings
from handrail.snapshots.scan import Scan
from handrail.snapshots.storage import pruning, store
from handrail.snapshots.storage.state import State
from handrail.snapshots.storage.store import Store


class Health(Fields):
    size: int
    total_size: int  # of all projects' stores
    free: int
    calls: int
    damaged: int  # records that cannot be read, or that lack a copy
    skipped: dict[str, list[str]]  # paths, by the reason


def examine(own: Store, settings: UndoSettings) -> Health:
    """Raises OSError if the store cannot be written, and HandrailError if a later release has written it."""
    if os.path.isdir(own.folder):
        own.check_format()
    existing = own.folder
    while not os.path.lexists(existing):
        existing = os.path.dirname(existing)
    with tempfile.TemporaryDirectory(dir=existing, suffix=".tmp") as scratch:
        scan = Scan(settings, {}, scratch)
        scan.add_folder(own.project)
    records, disk = own.records(), os.statvfs(existing)
    intact = sum(all(map(own.blobs.holds, record.digests())) for record in records)
    return Health(
        size=pruning.size_of(own.folder),
        total_size=pruning.size_of(store.root()),
        free=disk.f_bavail * disk.f_frsize,
        calls=len(records),
        damaged=len(own.record_ids()) - intact,
        skipped=_skipped(scan, State(own), settings),
    )


def _skipped(scan: Scan, state: State, settings: UndoSettings) -> dict[str, list[str]]:
    reasons = {path: each.skipped for path, each in state.snapshot.files.items() if path in scan.worth}
    for path in filter(os.path.isfile, scan.worth):
        if os.lstat(path).st_size > settings.max_file:
            reasons[path] = f"it is larger than {settings.max_file / MB:g} MB"
    reasons.update(settings.excluded(list(scan.worth)))
    return wording.by_reason({**reasons, **state.unsaved_history}, scan.omitted)
