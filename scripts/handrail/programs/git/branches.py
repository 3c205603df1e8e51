"""git's commands that move HEAD and other refs. Each takes the operands after its name."""

from __future__ import annotations

import os

from handrail.base import files, repositories
from handrail.effects.markers import FIRST_LISTING, absolute, is_known
from handrail.effects.on_files import Delete, MakeFolder, backwards
from handrail.effects.on_git import (
    CheckOut,
    DeleteOnRemote,
    DeleteRefs,
    Discard,
    DropStash,
    HoldCommits,
    MoveRefs,
    Push,
    SwitchBranch,
    Unstage,
)
from handrail.programs.git import head, work
from handrail.programs.git.queries import EVERYTHING, TRACKED, split_at_dashes
from handrail.programs.git.work import FORCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.effect import Effect
    from handrail.programs.call import Call

_BRANCH_QUERIES = (
    "-l --list -a --all -r --remotes --contains --no-contains --merged --no-merged --points-at "
    "--format --sort -u --set-upstream-to --unset-upstream --edit-description --show-current"
).split()
_PUSHED_GROUPS = {"--all": "--branches", "--branches": "--branches", "--tags": "--tags", "--mirror": "--all"}


def disk_shows_head(call: Call) -> bool:
    """Whether the call runs in a known folder here, and nothing before it has changed the branch."""
    has_switched = any(isinstance(effect, SwitchBranch) for effect in backwards(call.history))
    return is_known(call.cwd) and call.is_local and not has_switched


def reset(call: Call, operands: list[str]) -> Iterator[Effect]:
    revisions, paths = split_at_dashes(call)
    if call.has("--hard"):
        yield from work.discard_everything(call, _first(revisions))
    elif call.has("--merge"):
        yield Discard(call, EVERYTHING, ["staged"])
    elif not call.has("--soft", "--keep"):
        paths = paths or revisions[1:] or [name for name in revisions if _looks_like_path(call, name)]
        yield Unstage(call, paths or EVERYTHING)
    if not revisions or paths:
        return
    if call.has("--hard", "--keep", "--merge"):
        yield MoveRefs(call, ["HEAD"], revisions[0])
    else:
        yield MoveRefs(
            call, ["HEAD"], revisions[0], is_forced=False, leaves="staged" if call.has("--soft") else "edit"
        )


def checkout(call: Call, operands: list[str]) -> Iterator[Effect]:
    revisions, paths = split_at_dashes(call)
    unless_ref = ""
    if call.has("-p", "--patch") and not paths and not any(_looks_like_path(call, name) for name in operands):
        paths = EVERYTHING
    if paths is None and not call.has("-b", "-B", "--orphan"):
        # Without `--`, the first word is a path only if it names no ref.
        is_path = bool(revisions) and _looks_like_path(call, revisions[0])
        revisions, paths = ([], revisions) if is_path else (revisions[:1], revisions[1:])
        unless_ref = paths[0] if is_path and len(paths) == 1 and not call.has(*FORCE) else ""
    if paths:
        discard = Discard(
            call, paths, TRACKED if revisions else ["edit"], unless_ref, call.has(*work.PICKS_A_SIDE)
        )
        yield from work.discard_paths(discard, call, "".join(revisions[:1]))
    else:
        yield from _change_branch(call, revisions, call.values("-b"), call.values("-B"))


def switch(call: Call, operands: list[str]) -> Iterator[Effect]:
    created, forced = call.subcommand_values("-c", "--create"), call.subcommand_values("-C", "--force-create")
    yield from _change_branch(call, operands, created, forced)
    if call.has("--orphan"):
        yield SwitchBranch(call, [])


def branch(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has("-r", "--remotes") or not operands:
        return
    refs = [f"refs/heads/{name}" for name in operands]
    renames = call.has("-m", "-M", "--move")
    if call.has("-d", "-D", "--delete"):
        # Without force, git itself refuses to delete a branch that is not merged.
        if call.has("-D", *FORCE):
            yield DeleteRefs(call, refs)
    elif renames or call.has("--copy") or {("-c", None), ("-C", None)} & set(call.flags):
        yield MoveRefs(call, refs[-1:], operands[0] if refs[1:] else "HEAD")
        if refs[1:] and renames:
            yield DeleteRefs(call, refs[:1], is_forced=False)
        if renames and (not refs[1:] or operands[0] == head.current_branch(call)):
            yield SwitchBranch(call, operands[-1:])
    elif not call.has(*_BRANCH_QUERIES):
        is_forced = call.has(*FORCE)
        yield MoveRefs(call, refs[:1], _first(operands[1:]), is_forced, only_if_new=not is_forced)


def tag(call: Call, operands: list[str]) -> Iterator[Effect]:
    refs = [f"refs/tags/{name}" for name in operands]
    if call.has("-d", "--delete"):
        yield DeleteRefs(call, refs)
    elif refs and not call.has("-l", "--list", "-v", "--contains", "--points-at"):
        yield MoveRefs(call, refs[:1], _first(operands[1:]), call.has(*FORCE))


def update_ref(call: Call, operands: list[str]) -> Iterator[Effect]:
    if call.has("-d"):
        yield DropStash(call, []) if operands[:1] == ["refs/stash"] else DeleteRefs(call, operands[:1])
    elif operands[1:]:
        yield MoveRefs(call, operands[:1], operands[1])


def push(call: Call, operands: list[str]) -> Iterator[Effect]:
    remote, *refspecs = operands or ["origin"]
    if refspecs[:1] == ["tag"]:
        refspecs[:2] = [f"refs/tags/{name}" for name in refspecs[1:2]]
    pairs = [spec.lstrip("+").partition(":")[::2] for spec in refspecs]
    if call.has("-d", "--delete"):
        pairs = [("", target or source) for source, target in pairs]
    deleted = [target for source, target in pairs if target and not source]
    if len(deleted) < len(pairs) or not pairs:
        pushed = [source for source, target in pairs if source or not target] or ["HEAD"]
        groups = [group for flag, group in _PUSHED_GROUPS.items() if call.has(flag)]
        yield Push(call, pushed if refspecs or not groups else [], groups)
        yield HoldCommits(call, pushed, by=f"refs/remotes/{remote}")
    if deleted:
        yield DeleteOnRemote(call, deleted, remote)
        yield DeleteRefs(
            call, [f"refs/remotes/{remote}/{name.removeprefix('refs/heads/')}" for name in deleted]
        )


def subtree(call: Call, operands: list[str]) -> Iterator[Effect]:
    if operands[:1] == ["push"] and operands[2:]:
        yield Push(call, [operands[2].lstrip("+").rpartition(":")[0] or "HEAD"])


def merge(call: Call, operands: list[str]) -> Iterator[Effect]:
    yield from work.abort(call, operands)
    if not call.has("--no-overwrite-ignore"):
        for revision in operands:
            yield CheckOut(call, EVERYTHING, f"HEAD...{revision}", ["ignored"])
    yield HoldCommits(call, operands, by="HEAD")


def pull(call: Call, operands: list[str]) -> Iterator[Effect]:
    """As far as the last fetch shows."""
    revision = "/".join(operands[:2]).removeprefix("./") if operands[1:] else "@{upstream}"
    yield CheckOut(call, EVERYTHING, f"HEAD...{revision}", ["ignored"])


def rebase(call: Call, operands: list[str]) -> Iterator[Effect]:
    yield from work.abort(call, operands)
    for revision in [*call.values("--onto"), *operands][:1]:
        yield CheckOut(call, EVERYTHING, revision, ["ignored"])
    if operands[1:] and operands[1] != "HEAD":
        yield SwitchBranch(call, operands[1:2])


def pick(call: Call, operands: list[str]) -> Iterator[Effect]:
    yield from work.abort(call, operands)
    for revision in operands:
        before, _, after = revision.partition("..") if ".." in revision else (revision + "^", "", revision)
        change = f"{after}..{before}" if call.operands[0] == "revert" else f"{before}..{after}"
        yield CheckOut(call, EVERYTHING, change, ["ignored"])


def fetch(call: Call, operands: list[str]) -> Iterator[Effect]:
    for spec in operands[1:]:
        source, _, target = spec.partition(":")
        if target and (call.has(*FORCE) or spec.startswith("+")) and not target.startswith("refs/remotes/"):
            source = source.lstrip("+").removeprefix("refs/heads/")
            revision = source if operands[0] == "." else f"{operands[0]}/{source}"
            yield MoveRefs(call, ["refs/heads/" + target.removeprefix("refs/heads/")], revision)


def worktree(call: Call, operands: list[str]) -> Iterator[Effect]:
    if operands[:1] == ["remove"]:
        for folder in (_find_worktree(call, name) for name in operands[1:]):
            inside = call.copy()
            inside.cwd = absolute(call.cwd, folder)
            if _may_be_detached(inside) and os.path.isdir(inside.cwd):
                yield DeleteRefs(inside, ["HEAD"], only_if="detached")
            if call.has(*FORCE):
                yield Delete(call, [folder], recursive=True)
    elif operands[:1] == ["add"]:
        yield from (
            MoveRefs(call, [f"refs/heads/{name}"], _first(operands[2:])) for name in call.values("-B")
        )
        yield MakeFolder(call, operands[1:2])


def _first(revisions: list[str]) -> str:
    return revisions[0] if revisions else "HEAD"


def _change_branch(
    call: Call, revisions: list[str], created: list[str], forced: list[str]
) -> Iterator[Effect]:
    if call.has(*FORCE, "--discard-changes"):
        yield from work.discard_everything(call, _first(revisions))
    elif revisions and not call.has("--no-overwrite-ignore"):
        yield CheckOut(call, EVERYTHING, revisions[0], ["ignored"])
    for name in (*created, *forced):
        is_certain = head.is_free_name(call, name) and all(head.can_reach(call, each) for each in revisions)
        yield MoveRefs(call, [f"refs/heads/{name}"], _first(revisions), name in forced, is_certain=is_certain)
    if revisions and _may_be_detached(call):
        yield MoveRefs(call, ["HEAD"], revisions[0], only_if="detached")
    if target := [*created, *forced, *revisions][:1]:
        yield SwitchBranch(call, target)


def _looks_like_path(call: Call, name: str) -> bool:
    if not is_known(name):
        return len(name) == 1 and ord(name) >= FIRST_LISTING
    is_pattern = name.startswith(":") or not set("*?[").isdisjoint(name)
    return is_pattern or name == "." or (is_known(call.cwd) and os.path.lexists(absolute(call.cwd, name)))


def _find_worktree(call: Call, name: str) -> str:
    """git also takes the end of a worktree's path."""
    if not call.is_local or not is_known(call.cwd + name) or os.path.exists(absolute(call.cwd, name)):
        return name
    root = repositories.repository_root(os.path.realpath(call.cwd))
    paths = [root, *repositories.in_other_worktrees(root)] if root else []
    return next((path for path in paths if path.endswith("/" + name)), name)


def _may_be_detached(call: Call) -> bool:
    """Read from the disk, since asking git would slow every change of branch."""
    root = disk_shows_head(call) and repositories.repository_root(os.path.realpath(call.cwd))
    head = root and files.read_text(os.path.join(repositories.git_folder(root), "HEAD"), 1 << 16)
    # With a reftable, that file names a branch which cannot exist.
    return bool(head) and (not str(head).startswith("ref:") or "/.invalid" in str(head))
