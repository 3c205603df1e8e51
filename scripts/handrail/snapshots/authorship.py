"""Whose work each content and each commit is.

Content is the agent's if it arose while one of its calls ran, in a file that held nothing of the user's.
It keeps its author when it is moved, stashed or committed. In doubt it is the user's.
"""

from __future__ import annotations

from handrail.base.locations import is_within
from handrail.snapshots.snapshot import EMPTY, FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from handrail.snapshots.inputs import ToolCall
    from handrail.snapshots.snapshot import Snapshot, Version

    Author = tuple[str, bool]  # the conversation, and whether a file tool wrote it
    Window = tuple[int, int, Author, list[str], list[str]]

USER = ("", False)
# A file's times come from a clock that is up to one tick behind.
TICK_NS = 10_000_000
_MAX_WINDOWS = 50
_MAX_RECEIVERS = 200
_MAX_AUTHORS = 5000


class Authorship:
    def __init__(self) -> None:
        self.authors: dict[str, Author] = {}  # by the id of a content or a commit
        self.copies: dict[str, str] = {}  # paths to which a conversation copied the user's content
        self.windows: list[Window] = []  # when calls ran, what was watched, and what they filled with copies
        self.stashed: list[str] = []  # paths that the user's stashes change
        self.receivers: dict[str, set[str]] = {}  # paths into which these contents of the user's went

    def add_window(self, start: int, end: int, author: Author, paths: list[str], filled: list[str]) -> None:
        self.windows = [*self.windows[-_MAX_WINDOWS:], (start, end, author, paths, filled)]

    def latest_session(self) -> str:
        return self.windows[-1][2][0] if self.windows else ""

    def follow_content(self, call: ToolCall, before: Snapshot) -> bool:
        """Note where the user's work went. True if its last copy was fetched from a temp or build folder."""
        watched = {path: each.digest for path, each in before.files.items() if each.worth == "unsaved"}
        fetched = {
            digest
            for path in self.receivers.keys() - watched.keys()
            if any(is_within(path, each) or is_within(each, path) for each in call.inputs)
            for digest in self.receivers[path]
        }
        inputs = tuple(path + "/" for path in call.inputs)
        read = (digest for path, digest in watched.items() if f"{path}/".startswith(inputs))
        if taken := fetched.union(digest for digest in read if not self.is_own(digest, call.session)):
            noted = {path: taken.union(self.receivers.pop(path, ())) for path in call.outputs}
            self.receivers = dict(list((self.receivers | noted).items())[-_MAX_RECEIVERS:])
        return not fetched.issubset(watched.values())

    def is_own(self, digest: str, session: str) -> bool:
        return digest in (EMPTY, FOLDER) or self.authors.get(digest, USER)[0] == session != ""

    def is_by_file_tool(self, digest: str) -> bool:
        return self.authors.get(digest, USER)[1]

    def holds_users_work(self, version: Version | None, session: str) -> bool:
        return version is not None and version.worth != "held" and not self.is_own(version.digest, session)

    def hand_over(self, digests: Iterable[str]) -> None:
        """These turn out to hold work of the user's, whoever wrote them."""
        self.authors.update(dict.fromkeys(digests, USER))

    def observe(self, before: Snapshot, now: Snapshot) -> None:
        """Find the author of each content that is new."""
        for path, version in now.files.items():
            old = before.files.get(path)
            if version.worth == "held" or version.digest in ("", FOLDER):
                continue
            if old and old.digest == version.digest and version.digest in self.authors:
                continue
            author = self._author(path, old, version)
            self.copies.pop(path, None)
            if self.authors.setdefault(version.digest, author) == USER and author != USER and not old:
                self.copies[path] = author[0]
        self._forget_all_but(now.digests(), now.files)

    def _author(self, path: str, old: Version | None, new: Version) -> Author:
        for start, end, author, paths, filled in reversed(self.windows):
            if start <= new.changed_at <= end and any(is_within(path, each) for each in paths):
                session, is_file_tool = author
                # A file that is older than the call was moved here, and a stash can be applied in part.
                is_moved = new.modified_at < start and not any(is_within(path, each) for each in filled)
                may_be_brought = is_moved or (not is_file_tool and path in self.stashed)
                if may_be_brought or self.holds_users_work(old, session):
                    return USER
                # A formatter does not turn what the agent wrote into a program's output.
                return session, is_file_tool or (old is not None and self.is_by_file_tool(old.digest))
        return USER

    def _forget_all_but(self, digests: Collection[str], paths: Collection[str]) -> None:
        self.copies = {path: session for path, session in self.copies.items() if path in paths}
        if len(self.authors) > _MAX_AUTHORS + len(digests):
            for digest in list(self.authors)[: _MAX_AUTHORS // 2]:
                if digest not in digests:
                    del self.authors[digest]
