"""One locked change to a project's store, which brings its latest snapshot up to date."""

from __future__ import annotations

import time

from handrail.base.locations import is_within
from handrail.snapshots.capture import Capture, NotSavedError
from handrail.snapshots.git import commits, refs
from handrail.snapshots.scope import top_of
from handrail.snapshots.snapshot import Snapshot, Version
from handrail.snapshots.storage.state import State
from handrail.snapshots.storage.store import DAY_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.scan import Scan
    from handrail.snapshots.storage.records import Record
    from handrail.snapshots.storage.store import Store


class Transaction:
    """As a context manager, it holds the store's lock, and writes its state at the end."""

    def __init__(self, store: Store, settings: UndoSettings) -> None:
        self.store = store
        self.settings = settings
        self._lock = store.lock()

    def __enter__(self) -> Transaction:
        self._lock.__enter__()
        try:
            self.store.check_format()
            self.state = State(self.store)
            if self._is_pruning_due():
                from handrail.snapshots.storage import pruning

                pruning.prune(self.store, self.state, self.settings)
        except BaseException:
            self._lock.__exit__()
            raise
        self.capture = Capture(self.store, self.settings, self.state.usage)
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        try:
            if kind is None:
                self.state.write()
        finally:
            self._lock.__exit__()

    def look(self, known: Snapshot, scan: Scan | None, more: Iterable[str] = ()) -> Snapshot:
        """Save what a scan found, and look again at all that was known."""
        now, listed = Snapshot(), scan.worth if scan else {}
        now.files = self.capture.files([*listed, *more, *known.files], known.files)
        for path, version in now.files.items():
            old = known.files.get(path)
            if scan and path in listed:
                version.worth, version.base = listed[path], scan.bases.get(path, "")
            elif old and old.worth == "held":
                version.base = old.base or old.digest
            elif old:
                version.worth, version.base = old.worth, old.base
            if version.digest and version.digest == version.base:
                version.worth = "held"
        now.staged = self._staged(scan, known) if scan else known.staged
        roots = filter(None, [top_of(self.store.project), *(scan.roots if scan else ()), *known.refs])
        now.refs = {
            root: found for root in dict.fromkeys(roots) if (found := refs.read(root, known.refs.get(root)))
        }
        return now

    def remember(self, now: Snapshot, top: str) -> None:
        """Only unsaved work in the project is watched between calls."""
        kept = self.state.snapshot = Snapshot()
        kept.files = {
            path: version
            for path, version in now.files.items()
            if version.worth == "unsaved" and top and is_within(path, top) and "/.git/" not in f"{path}/"
        }
        kept.staged = now.staged
        kept.refs = {root: each for root, each in now.refs.items() if top and is_within(root, top)}

    def add(self, record: Record) -> None:
        self.state.usage.size += self.store.write(record)

    def _staged(self, scan: Scan, known: Snapshot) -> dict[str, Version]:
        staged = {}
        for path, (root, mode, blob) in list(scan.staged.items())[: self.settings.max_files]:
            old = known.staged.get(path)
            if old and old.base == blob and old.has_copy and self.store.blobs.holds(old.digest):
                staged[path] = old
            elif not self.settings.excluded([path]):
                staged[path] = self._read_staged(root, mode, blob)
        return staged

    def _read_staged(self, root: str, mode: int, blob: str) -> Version:
        size = int("".join(refs.lines(root, "cat-file", "-s", blob)) or 0)
        version = Version(mode, size, stamp=(0, 0, 0), base=blob)
        try:
            self.capture.check_size(size)
            [content] = commits.contents(root, [blob])
            if commits.id_like(blob, content) != blob:
                raise NotSavedError("git did not give its staged version")
            version.digest = self.capture.content(content)
        except NotSavedError as error:
            version.skipped = str(error)
        return version

    def _is_pruning_due(self) -> bool:
        usage, settings = self.state.usage, self.settings
        room = min(settings.max_project, settings.max_total - usage.size_of_others)
        growth = usage.size - usage.size_when_pruned
        is_nearly_full = usage.size > 0.8 * room and growth > 0.02 * room
        return (
            is_nearly_full
            or growth > 0.05 * settings.max_total
            or time.time() - usage.pruned_at > DAY_SECONDS
        )
