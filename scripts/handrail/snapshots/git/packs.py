"""Commits and their objects as git packs. Nothing is written in the repository."""

from __future__ import annotations

import os

from handrail.base import git
from handrail.base.errors import HandrailError
from handrail.snapshots.git import commits
from handrail.snapshots.git.checkouts import SECONDS
from handrail.snapshots.snapshot import Pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from handrail.snapshots.capture import Capture
    from handrail.snapshots.inputs import UndoSettings


class Objects:
    """What some tips have and their holders lack, without excluded files. Raises HandrailError."""

    def __init__(
        self, root: str, revisions: list[str], settings: UndoSettings, seconds: float = SECONDS
    ) -> None:
        self._root = root
        self._seconds = seconds
        # What a partial clone lacks is on its remote.
        question = ("rev-list", "--ignore-missing", "--objects", "--missing=allow-any", "--stdin")
        listed = answer(root, question, revisions, seconds)
        names = dict(line.partition(" ")[::2] for line in os.fsdecode(listed).split("\n")[:-1])
        paths = {f"{root}/{name}" for name in names.values() if name}
        excluded = settings.excluded(list(paths))
        self.names = {each: name for each, name in names.items() if f"{root}/{name}" not in excluded}
        self.paths = sorted(paths.difference(excluded))
        self.is_whole = not excluded

    def size(self) -> int:
        """As the repository stores them, which is about what the pack takes."""
        question = ("cat-file", "--batch-check=%(objectsize:disk)")
        return sum(map(int, filter(bytes.isdigit, self._ask(question, self.names).split())))

    def read(self) -> bytes:
        # By their names git finds the versions of one file, and stores only their differences.
        named = (f"{each} {name}" for each, name in self.names.items())
        return self._ask(("pack-objects", "--quiet", "--stdout", "--threads=1"), named)

    def _ask(self, arguments: tuple[str, ...], given: Iterable[str]) -> bytes:
        return answer(self._root, arguments, given, self._seconds)


def answer(root: str, arguments: tuple[str, ...], given: Iterable[str], seconds: float) -> bytes:
    """Raises HandrailError if git says no, so that a failure is never taken for an empty list."""
    stdin = os.fsencode("".join(f"{line}\n" for line in given))
    if (output := git.run(root, *arguments, seconds=seconds, stdin=stdin)) is None:
        raise HandrailError(f"git cannot read the repository at {root}")
    return output


def save(
    root: str, tips: Collection[str], holders: Collection[str], capture: Capture, settings: UndoSettings
) -> Pack | None:
    """None if there is nothing to save, or if it cannot be saved."""
    own = commits.only_in(root, tips, holders)
    if not own or len(own) > commits.MAX_COMMITS:
        return None
    try:
        objects = Objects(root, commits.revisions(tips, holders), settings)
        capture.check_size(objects.size())
        digest = capture.content(objects.read())
    except HandrailError:
        return None
    whole = own if objects.is_whole else []
    return Pack(digest, [*whole, *set(tips).difference(own)], objects.paths)


def save_exactly(root: str, wanted: Collection[str], capture: Capture, settings: UndoSettings) -> Pack | None:
    """These commits, without their history. A stash comes with its index and its untracked files."""
    parents = {commit.id: commit.parents for commit in commits.describe(root, wanted)}
    holders = {each[0] for each in parents.values() if each} - set(wanted)
    return save(root, wanted, holders, capture, settings)
