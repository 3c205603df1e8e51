"""What `handrail undo` would write, when the agent runs it."""

from __future__ import annotations

from handrail.base.errors import HandrailError
from handrail.effects.effect import Restore
from handrail.effects.markers import is_known
from handrail.effects.on_files import Write
from handrail.effects.trace import Trace
from handrail.programs import derived_effects
from handrail.snapshots.restoring import lookup
from handrail.snapshots.storage.records import Record
from handrail.snapshots.storage.store import Store


def writes(trace: Trace, project: str) -> list[Write]:
    return [Write(each.source, _paths(each, project)) for each in derived_effects.restores(trace)]


def _paths(restore: Restore, project: str) -> list[str]:
    name, cwd = restore.record, restore.cwd
    are_known = all(map(is_known, [cwd, *restore.names]))
    chosen = [lookup.absolute(each, cwd) for each in restore.names] if are_known else []
    is_elsewhere = restore.names_project or not f"{cwd}/".startswith(f"{project}/")
    stores = Store.all() if is_elsewhere or not is_known(name) else [lookup.nearest_store(project)]
    narrowed = [lookup.narrow(record, chosen) for store in stores for record in _records(store, name)]
    return [change.path for record in narrowed if record for change in record.files]


def _records(store: Store, name: str) -> list[Record]:
    """All that the name may stand for."""
    try:
        if not is_known(name):
            return store.records()
        return [lookup.find(store, name)[1] if name else lookup.last_loss(store)]
    except HandrailError:
        return []  # The command will say so.
