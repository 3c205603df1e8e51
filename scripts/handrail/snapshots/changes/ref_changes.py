"""What happened to the refs of a project's repositories between two snapshots."""

from __future__ import annotations

from handrail.snapshots.changes.dropped import Dropped
from handrail.snapshots.git import commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.snapshot import Snapshot
    from handrail.snapshots.storage.records import RefChange
    from handrail.snapshots.transaction import Transaction

_MAX_NEW_COMMITS = 100


class History:
    def __init__(
        self, transaction: Transaction, before: Snapshot, now: Snapshot, *, pushes: bool = False
    ) -> None:
        self.changes: list[RefChange] = []
        self.orphans: dict[str, list[str]] = {}  # by repository: commits that no ref holds any longer
        self._new_ids: dict[str, list[str]] = {}
        self._new: list[commits.CommitInfo] | None = None
        for root, refs in now.refs.items():
            old = before.refs.get(root)
            if old is None or old.tips == refs.tips:
                continue
            dropped = Dropped(root, old, refs, pushes=pushes)
            self.changes += dropped.changes(transaction)
            self.orphans[root] = dropped.orphans
            if tips := refs.local_tips - set(old.tips.values()):
                self._new_ids[root] = commits.only_in(root, tips, old.tips.values())[:_MAX_NEW_COMMITS]

    @property
    def new(self) -> list[commits.CommitInfo]:
        """Commits and stashes that no ref held before. Read only when needed, since one may be huge."""
        if self._new is None:
            self._new = [each for root, ids in self._new_ids.items() for each in commits.describe(root, ids)]
        return self._new

    @property
    def committed(self) -> set[str]:
        return {blob for commit in self.new for blob in commit.blobs.values()}
