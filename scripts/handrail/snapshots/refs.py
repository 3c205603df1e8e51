"""Read a repository's refs and stashes, asking git only when they have changed."""

from __future__ import annotations

import os

from handrail.base import git, repositories
from handrail.snapshots.checkouts import SECONDS, ask, stamp_of
from handrail.snapshots.snapshot import Refs, stash_name

_KEPT = ("HEAD", "refs/heads/", "refs/tags/", "refs/remotes/")


def read(root: str, known: Refs | None) -> Refs | None:
    """`known` itself if nothing has changed, and None if there is no repository."""
    if not (head := stamp_of(f"{repositories.git_folder(root)}/HEAD")):
        return None
    stamp: list[object] = [head, *_stamps(root)]
    if known and known.stamp == stamp:
        return known
    try:
        listing = git.run(root, "show-ref", "--head", seconds=SECONDS) or b""
    except git.GitUnavailableError:
        return known or Refs([], {}, {})  # No answer does not mean that they are gone.
    pairs = [line.split(" ", 1) for line in os.fsdecode(listing).split("\n")[:-1]]
    tips = {name: commit for commit, name in pairs if name.startswith(_KEPT) and not name.endswith("/HEAD")}
    messages = {}
    if any(name == "refs/stash" for _, name in pairs):
        for line in lines(root, "log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"):
            commit, _, messages[line.partition(" ")[0]] = line.partition(" ")
            tips[stash_name(commit)] = commit
    return Refs(stamp, tips, messages)


def lines(root: str, *arguments: str, given: list[str] | None = None) -> list[str]:
    """Nothing if git says no. `given` goes to its standard input."""
    stdin = os.fsencode("".join(f"{line}\n" for line in given or ()))
    return os.fsdecode(ask(root, *arguments, stdin=stdin)).split("\n")[:-1]


def _stamps(root: str) -> list[tuple[int, ...]]:
    """Git changes a ref by renaming a file, which changes the file's folder."""
    shared = repositories.common_folder(root)
    paths = [f"{shared}/{name}" for name in ("packed-refs", "logs/refs/stash", "reftable/tables.list")]
    paths += [folder for folder, _, _ in os.walk(f"{shared}/refs")]
    return list(map(stamp_of, paths))
