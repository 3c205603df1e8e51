"""What an effect puts at risk."""

from __future__ import annotations

from handrail.base.fields import Fields
from handrail.base.text import name_first
from handrail.effects.on_files import Delete
from handrail.effects.on_git import Clean, DeleteRefs, Discard, DropStash, GitEffect, MoveRefs, NarrowCheckout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Mapping, Sequence

    from handrail.base.rules import CommandRisk
    from handrail.effects.effect import Effect
    from handrail.effects.on_git import Work
    from handrail.workspace.unsaved import Workspace
    from handrail.workspace.zones import Zones

# For each kind of work: its risk by a file command, by a git command, and how to name it.
_KINDS: dict[Work, tuple[CommandRisk, CommandRisk, str]] = {
    "edit": ("unsaved-files", "git-edits", "edits in {}"),
    "untracked": ("unsaved-files", "git-untracked", "{}, which git does not track"),
    "unversioned": ("unsaved-files", "git-untracked", "{}, which no repository holds"),
    "ignored": ("ignored-data", "git-untracked", "{}, which git ignores and has no copy of"),
    "repository": ("repository", "git-untracked", "the history in {}"),
    "outside": ("outside-files", "git-untracked", "{}, outside the project"),
}
_RISK_OF_DROP: dict[type[Effect], CommandRisk] = {
    DropStash: "git-stashes",
    MoveRefs: "git-commits",
    DeleteRefs: "git-commits",
}
_VERBS = {
    Delete: "Deletes",
    Clean: "Deletes",
    NarrowCheckout: "Deletes",
    Discard: "Discards",
    **dict.fromkeys(_RISK_OF_DROP, "Drops"),
}


class Loss(Fields):
    risk: CommandRisk
    wording: str  # with {} for the files, if there are any
    files: Mapping[str, Work] = {}  # by real path; outside the project, a folder stands for all in it
    is_complete: bool = False  # all that is at risk is listed, so a copy of that would make the loss good
    is_sweep: bool = False  # it takes files that the call does not name
    repository: str = ""  # the root of the one that has the following
    stashes: Mapping[str, str] = {}  # the commit of each
    refs: Mapping[str, str] = {}  # those that are moved or deleted, with the commit that each is at
    commits: Sequence[str] = ()  # those that no ref would hold

    def describe(self, zones: Zones) -> str:
        if not self.files:
            return self.wording
        first, *others = sorted(self.files)
        return self.wording.replace("{}", name_first([zones.show(first), *others], "file"))


def verb(effect: Effect) -> str:
    return _VERBS.get(type(effect), "Overwrites")


def of_path(risk: CommandRisk, wording: str, path: str) -> Loss:
    """One that follows from where the path is, whatever it holds."""
    return Loss(risk, wording, {path: "outside"})


def of_work(
    effect: Effect, lost: dict[str, Work], named: Collection[str], workspace: Workspace
) -> Iterator[Loss]:
    """One for each kind."""
    for kind, (by_files, by_git, noun) in _KINDS.items():
        files = {path: work for path, work in lost.items() if kind == (work if work in _KINDS else "edit")}
        if files:
            risk = _RISK_OF_DROP.get(type(effect), by_git if isinstance(effect, GitEffect) else by_files)
            is_sweep = bool(files.keys() - named)
            yield Loss(risk, f"{verb(effect)} {noun}.", files, workspace.is_complete, is_sweep)
