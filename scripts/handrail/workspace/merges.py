"""Tell work by hand from what git itself wrote in a merge, rebase, cherry-pick or revert that has stopped."""

from __future__ import annotations

import os

from handrail.base.repositories import git_folder
from handrail.workspace.blob_match import is_one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.on_git import Work
    from handrail.workspace.git import Git

_SIGNS = ("MERGE_HEAD", "rebase-merge", "CHERRY_PICK_HEAD", "REVERT_HEAD")


def is_under_way(root: str) -> bool:
    """Only where git has kept its own result as AUTO_MERGE, which its default strategy does."""
    folder = git_folder(root)
    has_result, *signs = (os.path.exists(os.path.join(folder, name)) for name in ("AUTO_MERGE", *_SIGNS))
    return has_result and any(signs)


def by_hand(git: Git, root: str, entries: dict[str, Work]) -> dict[str, Work]:
    """The entries of a status, without those that are as git left them, or are one side of a conflict."""
    blobs: dict[str, set[str]] = {}
    for listing, column in ((("ls-tree", "-r", "-z", "AUTO_MERGE"), 2), (("ls-files", "-u", "-z"), 1)):
        for record in filter(None, git.ask(root, *listing).split("\0")):
            fields, _, name = record.partition("\t")
            blobs.setdefault(name, set()).add(fields.split()[column])
    return {
        name: "resolution" if work == "conflict" else work
        for name, work in entries.items()
        if name not in blobs or _is_by_hand(os.path.join(root, name), blobs[name])
    }


def _is_by_hand(path: str, blobs: set[str]) -> bool:
    return os.path.isfile(path) and not os.path.islink(path) and not is_one_of(path, blobs)
