"""What happened to the refs of a project's repositories between two snapshots."""

from __future__ import annotations

from handrail.snapshots import commits
from handrail.snapshots.dropped import Dropped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.records import RefChange
    from handrail.snapshots.snapshot import Snapshot
    from handrail.snapshots.transaction import Transaction

_MAX_NEW_COMMITS = 100


class History:
    def __init__(
        self, transaction: Transaction, before: Snapshot, now: Snapshot, *, pushes: bool = False
    ) -> None:
        self.changes: list[RefChange] = []
        self.orphans: dict[str, list[str]] = {}  # by repository: commits that no ref holds any longer
        self.new: list[commits.CommitInfo] = []  # commits and stashes that no ref held before
        for root, refs in now.refs.items():
            old = before.refs.get(root)
            if old is None or old.tips == refs.tips:
                continue
            dropped = Dropped(root, old, refs, pushes=pushes)
            self.changes += dropped.changes(transaction)
            self.orphans[root] = dropped.orphans
            if tips := refs.local_tips - set(old.tips.values()):
                self.new += commits.describe(
                    root, commits.only_in(root, tips, old.tips.values())[:_MAX_NEW_COMMITS]
                )

    @property
    def committed(self) -> set[str]:
        return {blob for commit in self.new for blob in commit.blobs.values()}
