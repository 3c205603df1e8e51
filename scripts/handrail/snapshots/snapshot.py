"""The unsaved work of a project at one moment."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    # Git lacks it; git holds it; or a tool can make it again. Only the first kind can be lost.
    Worth = Literal["unsaved", "held", "output"]

FOLDER = "folder"  # stands for a folder's digest
EMPTY = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


class Version:
    """What was at a path. `digest` is git's id of the content, and is empty if that was not read."""

    __slots__ = ("base", "digest", "is_database", "is_settled", "mode", "size", "skipped", "stamp", "worth")

    def __init__(
        self,
        mode: int,
        size: int,
        digest: str = "",
        skipped: str = "",
        is_database: bool = False,
        stamp: tuple[int, ...] = (),
        is_settled: bool = False,
        worth: Worth = "unsaved",
        base: str = "",
    ) -> None:
        self.mode = mode
        self.size = size
        self.digest = digest
        self.skipped = skipped  # why the store has no copy
        self.is_database = is_database
        self.stamp = stamp  # ctime, mtime and inode, then the size and mtime of a database's log
        self.is_settled = is_settled  # any later write changes the stamp
        self.worth = worth
        self.base = base  # for a tracked file, the id of its content in HEAD

    def fields(self) -> tuple[Any, ...]:
        return (
            self.mode,
            self.size,
            self.digest,
            self.skipped,
            self.is_database,
            self.stamp,
            self.is_settled,
            self.worth,
            self.base,
        )

    @property
    def has_copy(self) -> bool:
        return not self.skipped and self.digest != FOLDER

    @property
    def changed_at(self) -> int:
        return max(self.stamp[0], self.stamp[-1]) if len(self.stamp) > 3 else self.stamp[0]

    @property
    def modified_at(self) -> int:
        return self.stamp[1]

    def has_content_of(self, other: Version) -> bool:
        if self.digest and other.digest:
            return self.digest == other.digest
        return (self.size, self.stamp[1:]) == (other.size, other.stamp[1:])

    def is_like(self, other: Version | None) -> bool:
        return other is not None and self.mode == other.mode and self.has_content_of(other)


class Pack:
    """Commits and their objects, as one git pack in the store."""

    def __init__(self, digest: str, commits: list[str], paths: list[str]) -> None:
        self.digest = digest
        self.commits = commits
        self.paths = paths  # of the files in it


class Refs:
    """One repository's refs. A stash is named by `stash_name`, since its number changes."""

    def __init__(self, stamp: list[object], tips: dict[str, str], messages: dict[str, str]) -> None:
        self.stamp = stamp
        self.tips = tips
        self.messages = messages  # of the stashes
        self.packs: list[Pack] = []  # of the commits that a call is about to drop

    @property
    def stashes(self) -> list[str]:
        return list(self.messages)

    @property
    def local_tips(self) -> set[str]:
        return {tip for name, tip in self.tips.items() if not name.startswith("refs/remotes/")}

    @property
    def remote_tips(self) -> set[str]:
        return {tip for name, tip in self.tips.items() if name.startswith("refs/remotes/")}


def stash_name(commit: str) -> str:
    return f"stash {commit}"


class Snapshot:
    def __init__(self) -> None:
        self.files: dict[str, Version] = {}
        self.staged: dict[str, Version] = {}  # content that only the index has
        self.refs: dict[str, Refs] = {}  # by the repository's root

    def digests(self) -> set[str]:
        versions = (*self.files.values(), *self.staged.values())
        packs = {pack.digest for refs in self.refs.values() for pack in refs.packs}
        return packs.union(version.digest for version in versions if version.has_copy)

    def dump(self) -> tuple[Any, ...]:
        """As values that marshal takes."""
        return (
            {path: version.fields() for path, version in self.files.items()},
            {path: version.fields() for path, version in self.staged.items()},
            {
                root: (refs.stamp, refs.tips, refs.messages, [vars(pack) for pack in refs.packs])
                for root, refs in self.refs.items()
            },
        )

    @classmethod
    def load(cls, dumped: tuple[Any, ...]) -> Snapshot:
        snapshot, (files, staged, repositories) = cls(), dumped
        snapshot.files = {path: Version(*fields) for path, fields in files.items()}
        snapshot.staged = {path: Version(*fields) for path, fields in staged.items()}
        for root, (*fields, packs) in repositories.items():
            snapshot.refs[root] = Refs(*fields)
            snapshot.refs[root].packs = [Pack(**pack) for pack in packs]
        return snapshot
