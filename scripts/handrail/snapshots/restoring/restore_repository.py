"""Fill a repository whose `.git` undo has just put back, or that was started afresh since."""

from __future__ import annotations

import os
from contextlib import suppress

from handrail.base import git, repositories
from handrail.snapshots.git import checkouts, commits
from handrail.snapshots.git.refs import lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.storage.records import FileChange, Record, RefChange

_SECONDS = 300
# The one place where Handrail lets git reach a remote. Nobody is there to type a passphrase.
_MAY_FETCH = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GIT_NO_LAZY_FETCH": "0",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}
_FETCH = ("fetch", "--quiet", "--no-prune", "--no-recurse-submodules")


def fitting_files(record: Record) -> list[FileChange]:
    """A new repository in the old one's place has its own HEAD, and `shallow` would cut its history."""
    folders = {repositories.common_folder(each.repository) for each in record.refs if each.with_repository}
    taken = [folder for folder in folders if os.path.exists(f"{folder}/HEAD")]
    unfit = {f"{folder}/{name}" for folder in taken for name in ("HEAD", "shallow")}
    return [change for change in record.files if change.after or change.path not in unfit]


def fetch(root: str, record_id: str, wanted: list[str]) -> None:
    """The store has only what no remote had. In a new repository, the old settings lie beside its own."""
    settings = ("-c", f"include.path={repositories.common_folder(root)}/config.undo-{record_id}")
    for remote in lines(root, *settings, "remote"):
        if _run(root, *settings, *_FETCH, "--", remote):
            # A remote often still has the commits of a branch that was deleted there.
            for commit, found in zip(wanted, commits.ids(root, wanted)):
                if not found:
                    _run(root, *settings, *_FETCH, "--", remote, commit)
    # A partial clone fetches the other objects as they are read.
    _run(root, "rev-list", "--ignore-missing", "--objects", "--quiet", *wanted, "--not", "--remotes")


def finish(root: str, restored: list[RefChange]) -> None:
    """Without an index, git would show every file as deleted and untracked."""
    if os.path.exists(checkouts.index_path(root)):
        return
    heads = [change.name for change in restored if change.is_head]
    # As after `git init`, or with reftable, where the file HEAD names no branch.
    if heads and not commits.ids(root, ["HEAD"])[0]:
        _run(root, "symbolic-ref", "HEAD", heads[0])
    if commits.ids(root, ["HEAD"])[0]:
        _run(root, "reset", "--quiet")


def _run(root: str, *arguments: str) -> bool:
    with suppress(git.GitUnavailableError):
        return git.run(root, *arguments, seconds=_SECONDS, env=_MAY_FETCH) is not None
    return False
