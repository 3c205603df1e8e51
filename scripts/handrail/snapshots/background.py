"""Scan a large project, and pack long histories, in a process of its own for which no call waits."""

from __future__ import annotations

import os
import time

from handrail.base import files
from handrail.base.locking import Lock
from handrail.snapshots import before
from handrail.snapshots.git import refs, unpushed
from handrail.snapshots.scan import Scan
from handrail.snapshots.scope import watched_folder
from handrail.snapshots.storage.state import State
from handrail.snapshots.transaction import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.storage.store import Store

_SECONDS_TO_SCAN = 60
# Saving holds the lock, so it is done in short turns.
_SECONDS_A_TURN = 0.1
_MAX_TURNS = 30
_MAX_DESCRIPTORS = 1024


def start(store: Store, settings: UndoSettings) -> None:
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if not os.fork():
            # The host waits until the hook's output is closed.
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            os.closerange(3, _MAX_DESCRIPTORS)  # A lock that the hook holds would stay held.
            os.nice(5)
            work(store, settings)
    finally:
        os._exit(0)


def work(store: Store, settings: UndoSettings) -> None:
    """Raises HandrailError if another one is at it."""
    with Lock(store.working("background", "lock"), seconds=0.01):
        if before.is_large(_state(store), watched_folder(store.project)):
            _scan(store, settings)
        for root in _state(store).behind:
            _back_up(store, settings, root)


def _state(store: Store) -> State:
    with store.lock():
        return State(store)


def _scan(store: Store, settings: UndoSettings) -> None:
    notes, began, spent = store.working("background", "indexes"), time.time_ns(), before.processor_time()
    indexes = files.read_cache(notes) or {}
    found = Scan(settings, indexes, store.working("background"), seconds=_SECONDS_TO_SCAN)
    found.add_folder(store.project)
    is_large = before.processor_time() - spent > before.LARGE_SECONDS / 2
    files.write_cache(notes, indexes)
    for _ in range(_MAX_TURNS):
        with Transaction(store, settings) as transaction:
            for path, version in transaction.state.snapshot.files.items():
                if version.changed_at >= began and path not in found.worth:
                    found.worth[path], found.bases[path] = version.worth, version.base
            transaction.state.is_large, transaction.state.omitted = is_large, found.omitted
            transaction.capture.allow(_SECONDS_A_TURN)
            before.update(transaction, found, is_complete=True)
        if not transaction.capture.ran_out_of_time:
            break
        time.sleep(_SECONDS_A_TURN)


def _back_up(store: Store, settings: UndoSettings, root: str) -> None:
    """Git is asked while the lock is free. What fails is tried again when the refs next move."""
    found = refs.read(root, None)
    update = found and unpushed.Update(store, settings, root, found, unpushed.IN_THE_BACKGROUND)
    with Transaction(store, settings) as transaction:
        if update:
            update.save(transaction)
        if refs.read(root, found) is found:
            transaction.state.behind.discard(root)
