"""Fill a repository whose `.git` undo has just put back."""

from __future__ import annotations

import os
from contextlib import suppress

from handrail.base import git
from handrail.snapshots import checkouts

_SECONDS = 300
# The one place where Handrail lets git reach a remote. Nobody is there to type a passphrase.
_MAY_FETCH = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}


def fetch(root: str) -> None:
    """The store has only what no remote had."""
    with suppress(git.GitUnavailableError):
        git.run(
            root, "fetch", "--quiet", "--all", "--no-recurse-submodules", seconds=_SECONDS, env=_MAY_FETCH
        )


def make_index(root: str) -> None:
    """Without one, git would show every file as deleted and untracked."""
    if not os.path.exists(checkouts.index_path(root)):
        git.run(root, "read-tree", "HEAD", seconds=_SECONDS)
