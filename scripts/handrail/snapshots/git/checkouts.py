"""Ask git what a working tree has that its commits lack. Nothing is written in the user's `.git`."""

from __future__ import annotations

import os

from handrail.base import files, git, repositories
from handrail.snapshots.storage.blobs import digest_of
from handrail.snapshots.storage.store import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

SECONDS = 3
_STATUS = (
    "status",
    "--porcelain=v2",
    "-z",
    "--untracked-files=no",
    "--no-renames",
    "--ignore-submodules=all",
)
_SUBMODULE = "160000"


class Checkout:
    """Paths are absolute."""

    def __init__(self) -> None:
        self.edited: dict[str, str] = {}  # each with the id of its content in HEAD
        self.unwatched: dict[str, str] = {}  # the same for files whose edits git was told to overlook
        self.staged: dict[str, tuple[int, str]] = {}  # the mode and id of content that only the index has
        self.others: list[str] = []  # untracked or ignored; a folder with nothing tracked ends in a slash
        self.submodules: list[str] = []


def read(
    root: str, indexes: dict[str, Any], folder: str, only: Sequence[str], seconds: float
) -> Checkout | None:
    """None if git cannot read the repository. Copies of indexes go in `folder`, and notes in `indexes`."""
    checkout, pathspecs = Checkout(), ["--", *only]
    with git.Process(root, "ls-files", "-z", "--others", "--directory", *pathspecs) as others:
        options = git.without_filters(root, SECONDS)
        env, special = (
            ({}, _special_entries(root, pathspecs)) if only else _private_index(root, indexes, folder)
        )
        # A split index would be written next to the user's own.
        options += ["-c", "core.splitIndex=false"]
        status = git.run(root, *options, *_STATUS, *pathspecs, seconds=seconds, env=env)
        untracked = others.output(seconds)
    if status is None or untracked is None:
        indexes.pop(root, None)
        return None
    checkout.others = [f"{root}/{name}" for name in split(untracked)]
    for line in split(status):
        _add_change(checkout, root, line)
    for mode, blob, name in special:
        if mode == _SUBMODULE:
            checkout.submodules.append(f"{root}/{name}")
        else:
            checkout.unwatched[f"{root}/{name}"] = blob
    return checkout


def ask(root: str, *arguments: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
    """Nothing if git says no, or is not there. Each caller then assumes the worse."""
    try:
        return git.run(root, *arguments, seconds=SECONDS, stdin=stdin, env=env) or b""
    except git.GitUnavailableError:
        return b""


def ignored(root: str, paths: Sequence[str]) -> set[str]:
    # This command refuses literal pathspecs. An absolute path is never taken for magic.
    env, names = {"GIT_LITERAL_PATHSPECS": "0"}, os.fsencode("\0".join(paths))
    return set(split(ask(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=names, env=env)))


def ignored_output(root: str, paths: Sequence[str], indexes: dict[str, Any]) -> set[str]:
    """Git is not asked again about those that it ignored, until the index or the top `.gitignore` changes."""
    key, stamp = f"{root}/.gitignore", (stamp_of(f"{root}/.gitignore"), stamp_of(index_path(root)))
    old_stamp, known = indexes.get(key, ((), ()))
    found = set(paths).intersection(known if old_stamp == stamp else ())
    if unknown := [path for path in paths if path not in found]:
        found |= ignored(root, unknown)
    indexes[key] = (stamp, found)
    return found


def index_path(root: str) -> str:
    return f"{repositories.git_folder(root)}/index"


def count_tracked(root: str) -> int:
    """From the index's header; see gitformat-index(5)."""
    try:
        with open(index_path(root), "rb") as file:
            return int.from_bytes(file.read(12)[8:], "big")
    except OSError:
        return 0


def stamp_of(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size


def split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _private_index(root: str, indexes: dict[str, Any], folder: str) -> tuple[dict[str, str], list[list[str]]]:
    """Git may refresh a copy. Otherwise it would read every file whose times have changed, at each call."""
    original, copy = index_path(root), f"{folder}/{digest_of(os.fsencode(root))[:12]}"
    if not (stamp := stamp_of(original)):
        return {}, []
    if root not in indexes or indexes[root][0] != stamp or not os.path.exists(copy):
        indexes[root] = (stamp, _special_entries(root, []))
        try:
            with open(original, "rb") as file:
                files.replace(copy, file.read())
            # Git trusts the recorded times only of files that are older than the index.
            os.utime(copy, ns=(stamp[0], stamp[0]))
        except OSError:
            return {}, indexes.pop(root)[1]
    remove(copy + ".lock")
    return {"GIT_INDEX_FILE": copy, "GIT_OPTIONAL_LOCKS": "1"}, indexes[root][1]


def _special_entries(root: str, pathspecs: list[str]) -> list[list[str]]:
    """The mode, id and name of submodules, and of files marked skip-worktree or assume-unchanged."""
    entries = []
    for line in split(git.run(root, "ls-files", "-z", "-v", "--stage", *pathspecs, seconds=SECONDS) or b""):
        if not line.startswith(("H 100", "H 120", "M")):
            fields, _, name = line.partition("\t")
            if os.path.lexists(f"{root}/{name}"):
                entries.append([*fields.split()[1:3], name])
    return entries


def _add_change(checkout: Checkout, root: str, line: str) -> None:
    if line.startswith("u "):
        checkout.edited[f"{root}/{line.split(' ', 10)[-1]}"] = ""
    elif line.startswith("1 "):
        _, change, _, _, mode, _, base, staged, name = line.split(" ", 8)
        checkout.edited[f"{root}/{name}"] = base if base.strip("0") else ""
        if change[0] in "AMT" and change[1] != "." and staged != base and mode != _SUBMODULE:
            checkout.staged[f"{root}/{name}"] = (int(mode, 8), staged)
