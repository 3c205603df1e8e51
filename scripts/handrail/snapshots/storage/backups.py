"""What the store keeps of a repository in case a program destroys it: its settings and unpushed commits.

Each backup is a file of its own, which a call reads only if refs have moved.
"""

from __future__ import annotations

import os
import time

from handrail.base import files, repositories
from handrail.base.fields import Fields
from handrail.snapshots.git import refs
from handrail.snapshots.snapshot import Version
from handrail.snapshots.storage.blobs import digest_of
from handrail.snapshots.storage.store import Store, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from handrail.snapshots.capture import Capture

# With these, git takes a folder for a repository again. See gitrepository-layout(5).
_SKELETON = (
    "HEAD objects refs reftable commondir gitdir config config.worktree shallow "
    "info/exclude info/attributes info/sparse-checkout objects/info/alternates"
).split()


class Part(Fields):
    """One pack of a history. It has what its commits add to their `bases`."""

    commits: frozenset[str]  # with the annotated tags on them
    bases: frozenset[str]
    size: int
    digest: str = ""  # empty if it is over the cap
    paths: Collection[str] = ()  # of the files in it
    needed_at: float = 0  # when one of its commits was last seen unpushed


class Backup:
    def __init__(self, path: str) -> None:
        self.path = path
        stored = files.read_cache(path) or {}
        self.skeleton = {name: Version(*fields) for name, fields in stored.get("skeleton", {}).items()}
        self.parts = [Part(**fields) for fields in stored.get("parts", ())]
        self.pushed: set[str] = stored.get("pushed", set())  # tips that a remote is known to have
        self.saved_tips: set[str] = stored.get("saved_tips", set())  # while refs are at these, all is done

    @classmethod
    def of(cls, store: Store, git_folder: str) -> Backup:
        """Worktrees share one."""
        return cls(store.working("backups", digest_of(os.fsencode(git_folder))[:12]))

    @classmethod
    def all(cls, store: Store) -> list[Backup]:
        return [cls(store.working("backups", name)) for name in names_in(store.working("backups"))]

    def write(self) -> None:
        skeleton = {name: version.fields() for name, version in self.skeleton.items()}
        files.write_checked(
            self.path, {**vars(self), "skeleton": skeleton, "parts": list(map(vars, self.parts))}
        )

    def digests(self) -> set[str]:
        copies = {version.digest for version in self.skeleton.values() if version.has_copy}
        return copies.union(part.digest for part in self.parts if part.digest)

    def save_skeleton(self, root: str, capture: Capture) -> None:
        shared = repositories.common_folder(root)
        folders = dict.fromkeys([shared, repositories.git_folder(root)])
        paths = [f"{folder}/{name}" for folder in folders for name in _SKELETON]
        self.skeleton = capture.files(
            [f"{root}/.git", *folders, *paths, *refs.hooks(shared), *self.skeleton], self.skeleton
        )

    def add(self, part: Part) -> None:
        part.needed_at = time.time()
        replaced = [
            each for each in self.parts if each.commits <= part.commits and (part.digest or not each.digest)
        ]
        self.parts = [each for each in self.parts if each not in replaced] + [part]

    def parts_for(self, commit: str, present: Collection[str] = ()) -> list[Part]:
        """Those with a commit and its history, down to the `present` commits. None if one has no copy."""
        found: list[Part] = []
        wanted = {commit}
        # One that is over the cap counts only where no other has the commit.
        waiting = sorted(self.parts, key=lambda part: not part.digest)
        while part := next((each for each in waiting if not each.commits.isdisjoint(wanted)), None):
            found.append(part)
            waiting.remove(part)
            lacking = (wanted | part.bases).difference(present)
            wanted = {base for base in lacking if not any(base in each.commits for each in found)}
        return found if all(part.digest for part in found) else []
