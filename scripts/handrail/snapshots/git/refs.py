"""Read a repository's refs and stashes, asking git only when they have changed."""

from __future__ import annotations

import os

from handrail.base import files, git, repositories
from handrail.snapshots.git.checkouts import SECONDS, ask, stamp_of
from handrail.snapshots.snapshot import Refs, stash_name
from handrail.snapshots.storage.store import names_in

_KEPT = ("HEAD", "refs/heads/", "refs/tags/", "refs/remotes/")
_STAMPED = ("packed-refs", "logs/refs/stash", "reftable/tables.list", "config", "info/exclude")
_MAX_SHALLOW_BYTES = 1 << 30


def read(root: str, known: Refs | None) -> Refs | None:
    """`known` itself if nothing has changed, and None if there is no repository."""
    head, shared = stamp_of(f"{repositories.git_folder(root)}/HEAD"), repositories.common_folder(root)
    if not head or not os.path.isdir(f"{shared}/objects"):
        return None
    stamp: list[object] = [head, *_stamps(shared)]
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


def on_remotes(root: str, refs: Refs) -> set[str]:
    """Commits that a remote has, with their history. A shallow clone of a tag has no remote branch."""
    shallow = files.read_text(f"{repositories.common_folder(root)}/shallow", _MAX_SHALLOW_BYTES) or ""
    return refs.remote_tips.union(shallow.split())


def hooks(git_folder: str) -> list[str]:
    folder = f"{git_folder}/hooks"
    return [f"{folder}/{name}" for name in names_in(folder) if not name.endswith(".sample")]


def _stamps(shared: str) -> list[tuple[int, ...]]:
    """Git changes a ref by renaming a file, which changes the file's folder. Settings date the backup too."""
    paths = [f"{shared}/{name}" for name in _STAMPED] + hooks(shared)
    paths += [folder for folder, _, _ in os.walk(f"{shared}/refs")]
    return list(map(stamp_of, paths))
