"""Whether something may go without a question: it is the agent's own, and its copy is whole."""

from __future__ import annotations

import os

from handrail.base.locations import is_within
from handrail.snapshots.capture import is_transient
from handrail.snapshots.snapshot import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from handrail.snapshots.authorship import Authorship
    from handrail.snapshots.snapshot import Snapshot, Version
    from handrail.snapshots.storage.store import Store

# To sweep away more of what the agent wrote with a file tool is to lose the conversation's work.
MAX_WRITTEN_IN_A_SWEEP = 5


class AtRisk:
    """Files, folders and commits that a call would destroy, as its snapshot has them."""

    def __init__(self, snapshot: Snapshot, paths: Collection[str], commits: Collection[str]) -> None:
        self._snapshot = snapshot
        self._commits = commits
        named = {path for path in paths if not is_transient(path)}
        self._is_all_seen = all(path in snapshot.files or path in snapshot.staged for path in named)
        self._folders = folders = tuple(path + "/" for path in named if os.path.isdir(path))
        self._versions: list[tuple[str, Version]] = [
            (path, version)
            for versions in (snapshot.files, snapshot.staged)
            for path, version in versions.items()
            if version.digest != FOLDER and (path in named or path.startswith(folders))
        ]

    def is_saved(self, store: Store, omitted: Collection[str]) -> bool:
        """Each copy is read back. Of the `omitted` folders, only some files were saved."""
        if any(is_within(one, two) or is_within(two, one) for one in omitted for two in self._folders):
            return False
        packs = [pack for refs in self._snapshot.refs.values() for pack in refs.packs]
        wanted = [pack for pack in packs if not set(pack.commits).isdisjoint(self._commits)]
        digests = {version.digest for _, version in self._versions} | {pack.digest for pack in wanted}
        return (
            self._is_all_seen
            and all(version.has_copy for _, version in self._versions)
            and {commit for pack in wanted for commit in pack.commits}.issuperset(self._commits)
            and all(store.blobs.read(digest) is not None for digest in digests)
        )

    def is_own(self, authorship: Authorship, session: str, *, is_sweep: bool) -> bool:
        unsaved = [(path, version) for path, version in self._versions if version.worth != "held"]
        written = sum(authorship.is_by_file_tool(version.digest) for _, version in unsaved)
        doomed = {path for path, _ in unsaved}
        staying = {version.digest for path, version in self._snapshot.files.items() if path not in doomed}
        return (
            (not is_sweep or written <= MAX_WRITTEN_IN_A_SWEEP)
            and all(authorship.is_own(commit, session) for commit in self._commits)
            and all(
                authorship.is_own(version.digest, session)
                or (authorship.copies.get(path) == session and version.digest in staying)
                for path, version in unsaved
            )
        )
