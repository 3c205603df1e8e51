"""git's commands on the working tree, the index and the stashes. Each takes the operands after its name."""

from __future__ import annotations

import os

from handrail.effects.filters import Filter
from handrail.effects.markers import absolute, is_known
from handrail.effects.on_files import Move
from handrail.effects.on_git import (
    ApplyStash,
    CheckOut,
    Clean,
    Commit,
    Discard,
    DropStash,
    NarrowCheckout,
    RemoveTracked,
    Stage,
    Stash,
    Unmark,
    Unstage,
    Untrack,
)
from handrail.programs.git import settings
from handrail.programs.git.queries import EVERYTHING, TRACKED, patched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.effects.effect import Effect
    from handrail.effects.on_git import Condition, Work
    from handrail.programs.call import Call

UNTRACKED: tuple[Work, ...] = ("untracked", "ignored")
FORCE = ("-f", "--force")
PICKS_A_SIDE = ("--ours", "--theirs", "-m", "--merge", "--conflict")


def discard_everything(call: Call, revision: str) -> Iterator[Effect]:
    yield Discard(call, EVERYTHING, TRACKED)
    yield from _discard_in_submodules(call, EVERYTHING)
    yield CheckOut(call, EVERYTHING, revision, UNTRACKED)


def discard_paths(discard: Discard, call: Call, revision: str) -> Iterator[Effect]:
    """From the index, if there is no revision."""
    if call.has("--ignore-skip-worktree-bits"):
        yield Unmark(call, discard.names, ["skipped"])
    yield discard
    yield from _discard_in_submodules(call, discard.names)
    if revision:
        yield CheckOut(call, discard.names, revision, UNTRACKED)


def _discard_in_submodules(call: Call, pathspecs: Sequence[str]) -> Iterator[Effect]:
    recurses = call.has("--recurse-submodules") or settings.switch(call, "submodule.recurse")
    if recurses is not False and not call.has("--no-recurse-submodules"):
        yield Discard(call, pathspecs, TRACKED, in_submodules=True, only_if=None if recurses else "recursing")


def add(call: Call, operands: list[str]) -> Iterator[Effect]:
    if not (operands or call.has("-A", "--all", "-u", "--update")):
        return
    work: list[Work] = ["edit"]
    if not call.has("-u", "--update"):
        work += ["untracked", "ignored"] if call.has(*FORCE) else ["untracked"]
    yield Stage(call, operands or EVERYTHING, work, call.has("-N", "--intent-to-add"))


def commit(call: Call, operands: list[str]) -> Iterator[Effect]:
    yield Commit(
        call,
        operands or EVERYTHING,
        with_edits=bool(operands) or call.has("-a", "--all"),
        amends=call.has("--amend"),
    )


def stash(call: Call, operands: list[str]) -> Iterator[Effect]:
    action, *names = operands if operands and call.operands_before_dashes != 1 else ["push", *operands]
    if action in ("push", "save") and not call.has("-p", "--patch"):
        work: list[Work] = ["staged"] if call.has("-S", "--staged") else list(TRACKED)
        if call.has("-a", "--all"):
            work += ["untracked", "ignored"]
        elif call.has("-u", "--include-untracked"):
            work.append("untracked")
        paths = names if names and action == "push" else EVERYTHING
        yield Stash(call, paths, work, keeps_staged=call.has("-k", "--keep-index"))
    elif action in ("pop", "apply"):
        yield ApplyStash(call, names[:1] or ["0"], drops=action == "pop")
    elif action == "drop":
        yield DropStash(call, names[:1] or ["0"])
    elif action == "clear":
        yield DropStash(call, [])


def apply(call: Call, operands: list[str], original: str = "") -> Iterator[Effect]:
    from handrail.programs import patches

    if call.has("--check", "--stat", "--numstat", "--summary") and not call.has("--apply"):
        return
    if call.has("-R", "--reverse") and not call.has("--cached"):
        yield from (Discard(call, *patched(diff)) for diff in call.piped_from("git", "diff"))
    yield from patches.applied(call, operands, original)


def restore(call: Call, operands: list[str]) -> Iterator[Effect]:
    is_staged = call.has("-S", "--staged")
    if not operands and call.has("-p", "--patch"):
        operands = EVERYTHING
    if is_staged and not call.has("-W", "--worktree"):
        yield Unstage(call, operands)
    elif operands:
        discard = Discard(
            call, operands, TRACKED if is_staged else ["edit"], spares_conflicts=call.has(*PICKS_A_SIDE)
        )
        yield from discard_paths(discard, call, "".join(call.values("-s", "--source")[-1:]))


def clean(call: Call, operands: list[str]) -> Iterator[Effect]:
    needs_force = settings.switch(call, "clean.requireforce")
    if call.has("-i", "--interactive"):
        if not call.stdin:
            return  # It takes the end of its input for a no.
        needs_force = False
    elif call.has(*FORCE):
        needs_force = False
    if needs_force:
        return
    work: list[Work] = [] if call.has("-X") else ["untracked"]
    if call.has("-X", "-x"):
        work.append("ignored")
    # These count as ignore rules, so with -X it is the negated ones that spare a file.
    spared = [
        each.lstrip("!") for each in call.values("-e", "--exclude") if (each[:1] == "!") == call.has("-X")
    ]
    forces = sum(flag in FORCE for flag, _ in call.flags)
    folders = bool(operands) or call.has("-d")
    only_if: Condition | None = "unforced" if needs_force is None else None
    yield Clean(call, operands or ["."], work, folders, forces > 1, Filter(spared), only_if)


def sparse_checkout(call: Call, operands: list[str]) -> Iterator[Effect]:
    if operands[:1] in (["set"], ["init"]) and not call.has("--no-cone"):
        yield NarrowCheckout(call, call.input().splitlines() if call.has("--stdin") else operands[1:])


def abort(call: Call, operands: list[str]) -> Iterator[Effect]:
    """A rebase resets the whole tree. The others leave unstaged edits in files that they did not touch."""
    if call.has("--abort", "--skip"):
        work: tuple[Work, ...] = TRACKED if call.operands[0] == "rebase" else ("staged", "resolution")
        yield Discard(call, EVERYTHING, work, only_if="merging")


def remove(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has("--cached"):
        yield Untrack(call, operands)
    else:
        yield RemoveTracked(call, operands)
        if call.has(*FORCE):
            yield Discard(call, operands, TRACKED)
            yield Discard(call, operands, (*TRACKED, "untracked"), in_submodules=True)


def move(call: Call, operands: list[str]) -> Iterator[Effect]:
    *sources, target = operands or [""]
    is_folder = is_known(call.cwd + target) and os.path.isdir(absolute(call.cwd, target))
    for source in sources:
        to = os.path.join(target, os.path.basename(source.rstrip("/"))) if is_folder else target
        yield Move(call, [source], to, replaces=call.has(*FORCE), stays_tracked=True)


def update_index(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has("--no-skip-worktree"):
        yield Unmark(call, operands or EVERYTHING, ["skipped"])
    if call.has("--no-assume-unchanged"):
        yield Unmark(call, operands or EVERYTHING, ["assumed"])


def checkout_index(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has(*FORCE) and not call.has("--prefix"):
        yield Discard(call, operands or ["."], ["edit"])


def read_tree(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has("--reset") and call.has("-u"):
        yield from discard_everything(call, "".join(operands[-1:]) or "HEAD")


def submodule(call: Call, operands: list[str]) -> Iterator[Effect]:
    if operands[:1] in (["deinit"], ["update"]) and call.has(*FORCE):
        work: tuple[Work, ...] = (*TRACKED, "untracked", "ignored") if operands[0] == "deinit" else TRACKED
        yield Discard(call, operands[1:] or EVERYTHING, work, in_submodules=True)
