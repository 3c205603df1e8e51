"""Effects on uncommitted work, stashes and refs. Unless a class says otherwise, its names are pathspecs."""

from __future__ import annotations

from handrail.effects.filters import EVERY_FILE, Filter
from handrail.effects.on_files import PathEffect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    # What a file holds that no commit does. A resolution is a conflict that was mended by hand. git does not
    # report an edit in a file that is assumed to be unchanged, nor in one that it is told to skip.
    Work = Literal[
        "edit", "staged", "conflict", "resolution", "assumed", "skipped",
        "untracked", "ignored", "unversioned", "repository", "outside",
    ]  # fmt: skip
    # A merge is under way; `submodule.recurse` is on; `clean.requireForce` is off; HEAD is on no branch.
    Condition = Literal["merging", "recursing", "unforced", "detached"]


class GitEffect(PathEffect):
    pass


class Configure(GitEffect):
    """Names a setting, in lower case."""

    value: str
    is_global: bool = False


class Stage(GitEffect):
    work: Sequence[Work]
    is_intent: bool = False  # only the names go into the index, so a new file counts as an edit


class Unstage(GitEffect):
    pass


class Untrack(GitEffect):
    """They leave the index, and stay on the disk."""


class Unmark(GitEffect):
    """They lose the mark that hid their edits from git."""

    work: Sequence[Work]


class Commit(GitEffect):
    with_edits: bool = False  # it takes unstaged edits too
    amends: bool = False


class Stash(GitEffect):
    work: Sequence[Work]
    keeps_staged: bool = False


class ExportPatch(GitEffect):
    work: Sequence[Work]
    file: str


class ApplyStash(GitEffect):
    """Names one stash."""

    drops: bool = False


class DropStash(GitEffect):
    """Names one stash, or none for all."""


class Discard(GitEffect):
    work: Sequence[Work]
    unless_ref: str = ""  # git switches to a ref of this name instead, if there is one
    spares_conflicts: bool = False
    in_submodules: bool = False
    only_if: Condition | None = None


class Clean(GitEffect):
    work: Sequence[Work]
    folders: bool = False
    repositories: bool = False
    filter: Filter = EVERY_FILE
    only_if: Condition | None = None


class CheckOut(GitEffect):
    """Writes the files of a revision, also over such `work` as git does not track."""

    revision: str  # or a range, for the files that it adds
    work: Sequence[Work]


class NarrowCheckout(GitEffect):
    """Names the folders that a sparse checkout keeps. The others go, with their ignored files."""


class RemoveTracked(GitEffect):
    """git deletes these, but only if nothing is lost by that."""


class MoveRefs(GitEffect):
    """Names refs, which are made or moved."""

    to: str  # a revision
    is_forced: bool = True  # or else git, or the nature of the move, keeps the commits
    only_if_new: bool = False
    leaves: Work | None = None  # after a soft or mixed reset, what the commits held stays as this
    only_if: Condition | None = None
    is_certain: bool = False  # git has no cause to refuse


class DeleteRefs(GitEffect):
    """Names refs."""

    is_forced: bool = True
    only_if: Condition | None = None


class DeleteOnRemote(GitEffect):
    """Names branches or tags, as a push does."""

    remote: str  # its name, URL or path


class SwitchBranch(GitEffect):
    """Names a branch or a revision, or none for a branch without commits."""


class Push(GitEffect):
    """Names revisions, whose commits leave this machine."""

    groups: Sequence[str] = ()  # further ones, as git log takes them: --branches, --tags


class HoldCommits(GitEffect):
    """Names revisions, which a push or a merge puts under another ref."""

    by: str
