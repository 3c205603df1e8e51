"""Branches that a push would delete unseen. Undo has only what was fetched, and a hook contacts no remote."""

from __future__ import annotations

import os
import re

from handrail.base.text import name_first
from handrail.effects.markers import is_known
from handrail.effects.on_files import backwards
from handrail.effects.on_git import HoldCommits
from handrail.workspace.losses.earlier_effects import root_of
from handrail.workspace.losses.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.on_git import DeleteOnRemote
    from handrail.workspace.git import Git
    from handrail.workspace.resolver import PathResolver

# A tag, which is usually deleted here first.
_VERSION = re.compile(r"v?\d+\.\d")


def losses(effect: DeleteOnRemote, resolver: PathResolver) -> Iterator[Loss]:
    git, remote = resolver.workspace.git, effect.remote
    if not is_known(remote) or not (root := root_of(effect, git)):
        return
    is_address = ":" in remote or os.path.exists(os.path.join(root, remote))
    if remote == "." or not (is_address or git.line(root, "config", f"remote.{remote}.url")):
        return
    holds = [each for each in backwards(effect) if isinstance(each, HoldCommits)]
    pushed = [name for each in holds if each.by == f"refs/remotes/{remote}" for name in each.names]
    names = [
        name.removeprefix("refs/heads/").removeprefix("heads/")
        for name in resolver.names(effect)
        if is_known(name)
    ]
    if unseen := [name for name in names if name not in pushed and not _is_seen(git, root, remote, name)]:
        yield Loss(
            "git-unfetched",
            f"Deletes {name_first(unseen, 'ref')} on the remote. This clone has not fetched it.",
        )


def _is_seen(git: Git, root: str, remote: str, name: str) -> bool:
    """As the clone is before the line: what the line itself fetches comes too late for the snapshot."""
    spellings = {f"refs/{kind}{name}" for kind in (f"remotes/{remote}/", "remotes/", "heads/", "tags/")}
    if name.startswith("refs/") or _VERSION.match(name) or not spellings.isdisjoint(git.refs(root)):
        return True
    # One that was worked on here, and has since been merged and pruned.
    return bool(
        git.line(root, "log", "-g", "-1", "--format=%H", "-F", f"--grep-reflog=moving from {name} to ")
    )
