"""Find git's subcommand, or the alias that stands for one."""

from __future__ import annotations

import os

from handrail.base.locations import is_within
from handrail.base.repositories import repository_root
from handrail.effects.markers import UNKNOWN, is_known, quote
from handrail.effects.source import Repository
from handrail.programs.context import Child
from handrail.programs.git import branches, queries, settings, work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from handrail.effects.effect import Effect
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_SUBCOMMANDS: dict[str, Callable[[Call, list[str]], Iterator[Effect]]] = {
    **dict.fromkeys(("add", "stage"), work.add),
    **dict.fromkeys(("cherry-pick", "revert"), branches.pick),
    "rebase": branches.rebase,
    "pull": branches.pull,
    "sparse-checkout": work.sparse_checkout,
    "commit": work.commit,
    "stash": work.stash,
    **dict.fromkeys(("apply", "am"), work.apply),
    "restore": work.restore,
    "clean": work.clean,
    "rm": work.remove,
    "mv": work.move,
    "checkout-index": work.checkout_index,
    "update-index": work.update_index,
    "read-tree": work.read_tree,
    "submodule": work.submodule,
    "reset": branches.reset,
    "checkout": branches.checkout,
    "switch": branches.switch,
    "branch": branches.branch,
    "tag": branches.tag,
    "update-ref": branches.update_ref,
    "push": branches.push,
    "subtree": branches.subtree,
    "merge": branches.merge,
    "fetch": branches.fetch,
    "worktree": branches.worktree,
}


def _git(call: Call, context: Context) -> None:
    if not call.operands:
        return
    subcommand, *operands = call.operands
    if subcommand not in _SUBCOMMANDS:
        _run_alias(call, context, subcommand)
        return
    is_answered = subcommand in ("checkout", "restore") and call.is_answered_yes
    if (
        call.has("-p", "--patch")
        and subcommand in ("add", "checkout", "restore", "reset")
        and not is_answered
    ):
        return  # It asks about each hunk, and the agent has no terminal.
    queries.follow(call, context)
    if listed := call.values("--pathspec-from-file"):
        call.operands_before_dashes = len(call.operands)
        call.operands = [*call.operands, *_pathspecs_in(listed[-1], call, context)]
        operands = call.operands[1:]
    call.repository = settings.repository(call)
    if call.repository and (top := call.repository.work_tree) and not _is_inside(call.cwd, top):
        call.cwd = top
    if subcommand == "push" and call.has("--force-with-lease") and operands[1:] in ([], ["HEAD"]):
        _spell_out_branch(call, context)
    if subcommand == "subtree" and operands[:1] == ["push"] and operands[2:]:
        context.announce(["git", "push", operands[1], "HEAD:" + operands[2].lstrip("+").rpartition(":")[2]])
    context.take(*_SUBCOMMANDS[subcommand](call, operands))
    context.succeed()


def _is_inside(path: str, folder: str) -> bool:
    return is_within(os.path.normpath(path), os.path.normpath(folder))


def _pathspecs_in(name: str, call: Call, context: Context) -> list[str]:
    text = call.input() if name == "-" else context.read_or("", name)
    lines = text.split("\0") if call.has("--pathspec-file-nul") else text.splitlines()
    # A quoted name may have escapes.
    return [UNKNOWN if line.startswith('"') else line for line in lines if line] or [UNKNOWN]


def _patch(call: Call, context: Context) -> None:
    original, *patch = call.operands or [""]
    context.take(*work.apply(call, call.values("-i", "--input") or patch, original))
    context.succeed()


def _spell_out_branch(push: Call, context: Context) -> None:
    """Lets the rules see where a push that names no branch would go."""
    if branches.disk_shows_head(push):
        goal = context.ask_git(push.cwd, "rev-parse", "--abbrev-ref", "@{push}")
        if "/" in goal:
            context.announce(["git", "push", "--force-with-lease", *goal.split("/", 1)])


def _run_alias(call: Call, context: Context, name: str) -> None:
    identity = f"git {name}"
    if context.is_running(identity) or not call.is_local or not is_known(call.cwd + name):
        return
    given = settings.given(call, f"alias.{name.lower()}")
    repository = settings.repository(call) or Repository()
    variables = {"GIT_DIR": repository.git_folder, "GIT_WORK_TREE": repository.work_tree}
    options = [f"--git-dir={repository.git_folder}"] if repository.git_folder else []
    if not is_known("".join(options)):
        return
    alias = given[-1] if given else context.ask_git(call.cwd, *options, "config", "--get", f"alias.{name}")
    if not alias:
        return
    position = call.argv.index(name, 1)
    arguments = " ".join(map(quote, call.argv[position + 1 :]))
    if alias[0] == "!":  # It runs at the top of the working tree.
        top = repository.work_tree or repository_root(os.path.realpath(call.cwd)) or call.cwd
        prefix = os.path.relpath(os.path.realpath(call.cwd), top)
        variables["GIT_PREFIX"] = "" if prefix == "." else prefix + "/"
        context.run_text(Child(top, identity=identity, variables=variables), f"{alias[1:]} {arguments}")
    else:
        start = " ".join(map(quote, ["git", *call.argv[1:position]]))
        context.run_text(Child(call.start_cwd, identity=identity), f"{start} {alias} {arguments}")


HANDLERS: Handlers = {"git": _git, "git-config": settings.configure, "patch": _patch}
