"""Questions to git about commits and objects."""

from __future__ import annotations

import os

from handrail.snapshots.git.checkouts import ask
from handrail.snapshots.git.refs import lines
from handrail.snapshots.storage.blobs import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

MAX_COMMITS = 1000


class CommitInfo:
    def __init__(self, commit: str, authored: int, parents: list[str]) -> None:
        self.id = commit
        self.authored = authored
        self.parents = parents
        self.blobs: dict[str, str] = {}  # each path that it changes from its first parent, with the new id


def only_in(root: str, tips: Iterable[str], holders: Iterable[str]) -> list[str]:
    """The commits that the tips have and the holders lack. One past MAX_COMMITS, if there are more."""
    limit = f"--max-count={MAX_COMMITS + 1}"
    return lines(root, "rev-list", "--ignore-missing", limit, "--stdin", given=revisions(tips, holders))


def describe(root: str, commits: Collection[str]) -> list[CommitInfo]:
    if not commits:
        return []
    options = ("--no-walk", "--ignore-missing", "--no-show-signature", "-m", "--first-parent", "--root")
    shape = ("--raw", "--no-abbrev", "--no-renames", "--no-relative", "-z", "--format=%H %at %P", "--stdin")
    output = ask(root, "log", *options, *shape, stdin="\n".join([*commits, ""]).encode())
    described: list[CommitInfo] = []
    fields = iter(os.fsdecode(output).split("\0"))
    for words in filter(None, map(str.split, fields)):
        if words[0].startswith(":"):
            described[-1].blobs[f"{root}/{next(fields)}"] = words[3]
        else:
            described.append(CommitInfo(words[0], int(words[1] or 0), words[2:]))
    return described


def contents(root: str, names: list[str]) -> list[bytes]:
    """What each name, such as an id or `HEAD:path`, holds. Empty where git has no such object."""
    stdin = os.fsencode("".join(name.replace("\n", "?") + "\n" for name in names))
    output = ask(root, "cat-file", "--batch", stdin=stdin)
    found, start = [], 0
    for _ in names:
        header_end = output.find(b"\n", start)
        size = output[start:header_end].rpartition(b" ")[2]
        start = header_end + 1
        found.append(output[start : start + int(size)] if size.isdigit() else b"")
        start += int(size) + 1 if size.isdigit() else 0
    return found


def ids(root: str, names: list[str]) -> list[str]:
    """The id for each name, or ""."""
    given = [name.replace("\n", "?") for name in names]
    answers = lines(root, "cat-file", "--batch-check=%(objectname)", given=given) or [""] * len(names)
    return ["" if " " in answer else answer for answer in answers]


def id_like(example: str, content: bytes) -> str:
    """The id of some content in a repository whose ids look like the example."""
    if len(example) == 40:
        return digest_of(content)
    from hashlib import sha256

    return sha256(b"blob %d\0" % len(content) + content).hexdigest()


def revisions(tips: Iterable[str], holders: Iterable[str]) -> list[str]:
    return [*tips, *(f"^{holder}" for holder in set(holders))]
