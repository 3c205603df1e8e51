"""The branch that is checked out when a call runs, and the branches that a push would change."""

from __future__ import annotations

import os

from handrail.base.repositories import repository_root
from handrail.effects.markers import UNKNOWN, is_known
from handrail.effects.on_files import backwards
from handrail.effects.on_git import MoveRefs, SwitchBranch
from handrail.programs.git import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.programs.call import Call

_MOST_FILES_COMPARED = 1000


def current_branch(call: Call) -> str:
    """Empty outside a repository, and on a detached head."""
    if not _is_visible(call):
        return UNKNOWN
    root = repository_root(os.path.realpath(call.cwd))
    switches = [
        "".join(effect.names[:1])
        for effect in backwards(call.history)
        if isinstance(effect, SwitchBranch) and (not is_known(effect.cwd) or _root(effect.cwd) == root)
    ]
    if switches[:1] != ["-"]:
        return _branch_for(call, switches[0]) if switches else _on_disk(call, "HEAD")
    if len(switches) == 1:
        return _on_disk(call, "@{-1}")
    return _on_disk(call, "HEAD") if len(switches) == 2 and switches[1] != "-" else UNKNOWN


def pushed_branches(push: Call) -> list[str]:
    remote, *refspecs = push.operands[1:] or [""]
    if push.has("--all", "--branches", "--mirror"):
        return _all_branches(push)
    if not refspecs and not push.has("--tags"):
        refspecs = _configured_refspecs(push, remote)
    if "tag" in refspecs:
        del refspecs[refspecs.index("tag") : refspecs.index("tag") + 2]
    refs = (ref for refspec in refspecs for ref in _destinations(push, refspec.removeprefix("+")))
    branches = (ref.removeprefix("refs/").removeprefix("heads/") for ref in refs if "refs/tags/" not in ref)
    return list(filter(None, branches))


def is_free_name(call: Call, branch: str) -> bool:
    """Whether git would make a branch of this name."""
    # A branch cannot also be a folder of branches.
    taken, wanted = [f"{name}/" for name in _branches(call)], f"{branch}/"
    clashes = any(name.startswith(wanted) or wanted.startswith(name) for name in taken)
    return is_known("".join(taken) + branch) and not clashes


def can_reach(call: Call, revision: str) -> bool:
    """Whether git would check this out: it exists, and no file in which it differs has unsaved work."""
    from handrail.base.git import without_filters

    commit = _ask(call, "rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}")
    if not commit.isalnum():
        return False
    names = _ask(call, "diff-tree", "-r", "-z", "--name-only", "HEAD", commit).split("\0")[:-1]
    if not names or call.history or len(names) > _MOST_FILES_COMPARED:
        return not names
    root = _root(call.cwd)
    return not call.ask_git(root, *without_filters(root, 1), "status", "--porcelain", "--", *names)


def _root(folder: str) -> str:
    return repository_root(os.path.realpath(folder))


def _is_visible(call: Call) -> bool:
    """Whether the call's folder shows its repository."""
    is_redirected = call.repository is not None and bool(call.repository.git_folder)
    return call.is_local and is_known(call.cwd) and os.path.isdir(call.cwd) and not is_redirected


def _ask(call: Call, *words: str) -> str:
    return call.ask_git(call.cwd, *words) if _is_visible(call) and is_known("".join(words)) else UNKNOWN


def _on_disk(call: Call, revision: str) -> str:
    if revision == "HEAD":  # Only this names a branch that has no commit yet.
        return _ask(call, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    return _ask(call, "rev-parse", "--symbolic-full-name", revision).removeprefix("refs/heads/")


def _branch_for(call: Call, name: str) -> str:
    """`git checkout --track origin/x` makes x. Without that flag no branch is safer to assume."""
    remote, slash, rest = name.partition("/")
    return rest if slash and remote in _ask(call, "remote").split() else name


def _branches(call: Call) -> list[str]:
    return _ask(call, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()


def _all_branches(push: Call) -> list[str]:
    return [*_branches(push), current_branch(push)]


def _setting(push: Call, name: str) -> list[str]:
    return settings.given(push, name.lower()) or _ask(push, "config", "--get-all", name).splitlines()


def _configured_refspecs(push: Call, remote: str) -> list[str]:
    branch = current_branch(push)
    for key in (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote"):
        remote = remote or "".join(_setting(push, key)[-1:])
    if refspecs := _setting(push, f"remote.{remote or 'origin'}.push"):
        return refspecs
    return {"matching": [":"], "nothing": []}.get("".join(_setting(push, "push.default")[-1:]), [branch])


def _new_upstream(push: Call, branch: str) -> str:
    """A branch that the line makes from a remote's branch tracks that one."""
    for effect in backwards(push.history):
        if isinstance(effect, MoveRefs) and effect.names == [f"refs/heads/{branch}"]:
            name = _branch_for(push, effect.to)
            return branch if name == effect.to or "--no-track" in effect.source.argv else name
    return branch


def _destinations(push: Call, refspec: str) -> Iterator[str]:
    source, colon, destination = refspec.partition(":")
    if refspec == ":" or "*" in refspec:
        yield from [] if "tags/" in refspec else _all_branches(push)
    elif colon or push.has("-d", "--delete"):
        yield destination or source
    elif source in ("HEAD", "@"):
        yield current_branch(push)
    elif _setting(push, "push.default")[-1:] in (["upstream"], ["tracking"]):
        yield from _setting(push, f"branch.{source}.merge") or [_new_upstream(push, source)]
    else:
        yield source
