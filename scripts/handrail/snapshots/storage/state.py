"""What one hook leaves for the next. It is read and written under the store's lock."""

from __future__ import annotations

import os
import time

from handrail.base import files
from handrail.snapshots.authorship import Authorship
from handrail.snapshots.inputs import ToolCall
from handrail.snapshots.snapshot import Snapshot
from handrail.snapshots.storage.store import Store, names_in, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Usage:
    def __init__(self) -> None:
        self.size = 0  # of this store
        self.size_when_pruned = 0
        self.size_of_others = 0
        self.pruned_at = 0.0
        self.days: tuple[int, int] | None = None  # how long records are kept, without a loss and with one


class State:
    """The project as it was last seen."""

    def __init__(self, store: Store) -> None:
        self._path = store.working("state")
        self.snapshot = Snapshot()
        self.authorship = Authorship()
        self.usage = Usage()
        self.indexes: dict[str, Any] = {}  # what checkouts.py found in each repository's index
        self.omitted: list[str] = []  # folders with more files than the cap
        self.restored: dict[str, str] = {}  # the digest that the last undo gave each path
        self.is_large = False  # a call does not wait for a scan of this project
        self.git_folders: dict[str, str] = {}  # of the repositories that have a backup, by their roots
        self.behind: set[str] = set()  # roots whose backup the background has to finish
        self.unsaved_history: dict[str, str] = {}  # git folders whose backup lacks commits, and why
        # The id, conversation and subject of a call that has not reported its end, and of one that goes on.
        self.unfinished: tuple[str, str, str] | None = None
        self.background: tuple[str, str, str] | None = None
        if stored := files.read_cache(self._path):
            vars(self.authorship).update(stored.pop("authorship"))
            vars(self.usage).update(stored.pop("usage"))
            vars(self).update(stored, snapshot=Snapshot.load(stored["snapshot"]))

    @property
    def needs_background(self) -> bool:
        return self.is_large or bool(self.behind)

    def write(self) -> None:
        parts = {"snapshot": self.snapshot.dump(), "authorship": vars(self.authorship)}
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        files.write_checked(self._path + ".tmp", {**public, **parts, "usage": vars(self.usage)})
        # ext4 waits for the disk when one file is renamed over another. The lock keeps readers out.
        remove(self._path)
        os.rename(self._path + ".tmp", self._path)


class OpenCall:
    """A call that has started, and the snapshot that was taken for it."""

    def __init__(self, call: ToolCall, snapshot: Snapshot, scanned: list[str]) -> None:
        self.call = call
        self.snapshot = snapshot
        self.scanned = scanned  # the folders whose unsaved files are all in the snapshot
        self.time = time.time_ns()
        self.announced: list[str] = []  # paths and commits of whose loss the user has heard already

    @classmethod
    def read(cls, path: str) -> OpenCall | None:
        if not (stored := files.read_cache(path)):
            return None
        opened = cls(ToolCall(**stored["call"]), Snapshot.load(stored["snapshot"]), stored["scanned"])
        opened.time, opened.announced = stored["time"], stored["announced"]
        return opened

    @classmethod
    def all(cls, store: Store) -> list[OpenCall]:
        paths = [store.working("calls", name) for name in names_in(store.working("calls"))]
        return list(filter(None, map(cls.read, paths)))

    def write(self, store: Store) -> None:
        parts = {"call": vars(self.call), "snapshot": self.snapshot.dump()}
        files.write_checked(store.open_call_path(self.call.id), {**vars(self), **parts})
