"""Compare two snapshots, and tell a loss from an ordinary edit."""

from __future__ import annotations

import os
import stat

from handrail.base.locations import is_within
from handrail.base.patterns import is_listed
from handrail.snapshots.git import checkouts, commits
from handrail.snapshots.scope import top_of
from handrail.snapshots.snapshot import FOLDER
from handrail.snapshots.storage.records import FileChange
from handrail.workspace.file_names import EXECUTABLE_MAGIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.inputs import ToolCall, UndoSettings
    from handrail.snapshots.snapshot import Snapshot, Version
    from handrail.snapshots.storage.records import What
    from handrail.snapshots.transaction import Transaction
    from handrail.workspace.file_names import FileNames

    Words = dict[bytes, int]

DESTRUCTIVE = ("deleted", "emptied", "replaced", "reverted", "rows-deleted")
# To rewrite fewer unsaved words than this, in a file that the call names, is to edit it.
_FEW_WORDS = 10
# Shorter values, such as a port, are no secrets that would have to be issued again.
_FEW_CHARACTERS = 8
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()


def changes(before: Snapshot, now: Snapshot) -> list[FileChange]:
    return [
        FileChange(path, version, now.files.get(path))
        for path, version in before.files.items()
        if not version.is_like(now.files.get(path))
    ]


def words(content: bytes) -> Words:
    """Counted without regard to case, order, punctuation or UTF-16, so formatting changes nothing."""
    counts: Words = {}
    for word in content.translate(_WORD_BYTES, b"\0").split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def without(these: Words, those: Words) -> Words:
    return {word: count - those.get(word, 0) for word, count in these.items() if count > those.get(word, 0)}


def is_program(content: bytes) -> bool:
    """A compiler can make it again."""
    return content.startswith(EXECUTABLE_MAGIC)


def is_worth_telling(change: FileChange, names: FileNames) -> bool:
    before = change.before
    return (
        change.what in DESTRUCTIVE
        and before.worth == "unsaved"
        and stat.S_ISREG(before.mode)
        and before.size > 0
        and (bool(before.base) or not names.is_output_file(os.path.basename(change.path)))
    )


def not_generated(changes: list[FileChange], settings: UndoSettings) -> list[FileChange]:
    """Leave out the ignored files that a build or a test run makes again."""
    generated = set(settings.generated([change.path for change in changes if not change.before.base]))
    ignored: set[str] = set()
    for root in filter(None, {top_of(os.path.dirname(path)) for path in generated}):
        ignored |= checkouts.ignored(root, [path for path in generated if is_within(path, root)])
    return [change for change in changes if change.path not in ignored]


def _has_lost_its_values(old: bytes, new: bytes) -> bool:
    """A copy of `.env.example` has the same names and comments."""
    had, has = (
        words(b" ".join(line.partition(b"=")[2] for line in each.split(b"\n"))) for each in (old, new)
    )
    gone = without(had, has)
    characters = sum(len(word) * count for word, count in gone.items())
    return 2 * sum(gone.values()) > sum(had.values()) and characters >= _FEW_CHARACTERS


class Comparison:
    def __init__(self, transaction: Transaction, call: ToolCall) -> None:
        self._store = transaction.store
        self._env_files = transaction.settings.names.lists.env_files
        self._method = call.method
        self._named = set(call.paths)

    def what_happened(self, path: str, before: Version, after: Version | None) -> What:
        if after is None or (after.digest == FOLDER) != (before.digest == FOLDER):
            return "deleted"
        if before.has_content_of(after):
            return "mode-changed"
        if before.base and after.digest == before.base:
            return "reverted"
        if not after.size:
            return "emptied"
        has_shrunk = 2 * after.size < before.size
        if before.worth != "unsaved" or (self._method == "edit" and not has_shrunk):
            return "edited"
        old, new = self._store.blobs.read(before.digest), self._store.blobs.read(after.digest)
        if old is None or new is None:
            return "replaced" if has_shrunk else "edited"
        if before.is_database and after.is_database:
            from handrail.snapshots import databases

            draft = self._store.working("database.tmp")
            return "rows-deleted" if databases.has_lost_rows(old, new, draft) else "edited"
        return self._compare_text(path, before.base, old, new)

    def _compare_text(self, path: str, base: str, old: bytes, new: bytes) -> What:
        if new.startswith(old) or is_program(old):
            return "edited"
        if not base and is_listed(self._env_files, os.path.basename(path)) and _has_lost_its_values(old, new):
            return "replaced"
        had, has = words(old), words(new)
        if not (gone := without(had, has)):
            return "edited"
        is_mostly_gone = 2 * sum(gone.values()) > sum(had.values())
        if not base:
            return "replaced" if is_mostly_gone else "edited"
        committed = words(commits.contents(top_of(os.path.dirname(path)) or "/", [base])[0])
        unsaved = without(had, committed)
        if 2 * sum(without(unsaved, gone).values()) >= sum(unsaved.values()):
            return "edited"
        if has == committed:
            return "reverted"
        is_small_edit = path in self._named and sum(unsaved.values()) < _FEW_WORDS and not is_mostly_gone
        return "edited" if is_small_edit else "replaced"
