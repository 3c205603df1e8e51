"""Whether content that left its file is still somewhere: moved, merged, compressed, stashed or committed."""

from __future__ import annotations

import os
import stat
from itertools import islice

from handrail.snapshots.changes import file_changes
from handrail.snapshots.git import commits
from handrail.snapshots.storage.blobs import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.snapshots.snapshot import Snapshot, Version
    from handrail.snapshots.storage.blobs import Blobs
    from handrail.snapshots.storage.records import FileChange
    from handrail.snapshots.transaction import Transaction

_ARCHIVES = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz", ".zip")
_MAX_FILES = 5000
_MAX_LOOKUPS = 500  # in stashes and other branches
_MAX_ARCHIVES = 10
_MAX_COMPARISONS = 5000
_MAX_BYTES = 20 << 20
# A merge or a split may drop a heading or change a name.
_SHARE_THAT_MUST_ARRIVE = 0.8


class Elsewhere:
    """`committed` has the ids of the files in new commits and stashes."""

    def __init__(
        self,
        transaction: Transaction,
        before: Snapshot,
        now: Snapshot,
        destinations: Sequence[str],
        committed: set[str],
    ) -> None:
        self._blobs = transaction.store.blobs
        self._wrappings = tuple(transaction.settings.names.lists.wrapped_endings)
        self._before = before
        self._now = now
        self._committed = committed
        changed = [path for path, version in now.files.items() if not version.is_like(before.files.get(path))]
        arrived = islice((path for each in destinations for path in _files_at(each)), _MAX_FILES)
        self._arrived = dict(_statuses([*changed, *arrived]))

    def missing(self, changes: list[FileChange]) -> list[FileChange]:
        """Those whose content is nowhere. The cheap searches go first."""
        for search in (self._not_moved, self._not_in_git, self._not_packed, self._not_merged):
            changes = changes and search(changes)
        return changes

    def _not_moved(self, changes: list[FileChange]) -> list[FileChange]:
        digests = {version.digest for version in self._now.files.values()} - {""}
        sizes = {change.before.size for change in changes if change.before.digest not in digests}
        unread = set()
        for path, status in self._arrived.items():
            if status.st_size in sizes:
                unread.add((status.st_size, status.st_mtime_ns))
                digests.add(digest_of(_read(path)))
        return [
            change
            for change in changes
            if change.before.digest not in digests
            and (change.before.digest or (change.before.size, change.before.modified_at) not in unread)
        ]

    def _not_in_git(self, changes: list[FileChange]) -> list[FileChange]:
        held = set(self._committed)
        for root, refs in self._now.refs.items():
            names = [each.path[len(root) + 1 :] for each in changes if each.path.startswith(root + "/")]
            others = [
                *(f"{stash}{part}" for stash in refs.stashes for part in ("", "^3")),
                *refs.tips.values(),
            ]
            trees = ["HEAD", ":0", *islice(dict.fromkeys(others), _MAX_LOOKUPS // max(len(names), 1))]
            held.update(commits.ids(root, [f"{tree}:{name}" for name in names for tree in trees]))
        held.discard("")
        return [change for change in changes if held.isdisjoint(self._ids_in_git(change, held))]

    def _ids_in_git(self, change: FileChange, held: set[str]) -> Iterator[str]:
        """Git may have changed the line endings, and a repository may use SHA-256."""
        yield change.before.digest
        if held and (content := self._blobs.read(change.before.digest)):
            for spelling in {content, content.replace(b"\r\n", b"\n")}:
                yield commits.id_like(next(iter(held)), spelling)

    def _not_packed(self, changes: list[FileChange]) -> list[FileChange]:
        wrapped = {os.path.basename(path) for path, status in self._arrived.items() if status.st_size}
        wrapped = {name + ending for name in wrapped for ending in self._wrappings} | {
            os.path.splitext(name)[0] for name in wrapped if name.endswith(self._wrappings)
        }
        members = {member for path in self._arrived if path.endswith(_ARCHIVES) for member in _members(path)}
        return [
            change
            for change in changes
            if (os.path.basename(change.path), change.before.size) not in members
            and (change.after or os.path.basename(change.path) not in wrapped)
        ]

    def _not_merged(self, changes: list[FileChange]) -> list[FileChange]:
        gained: file_changes.Words = {}
        room = _MAX_BYTES
        for path, status in self._arrived.items():
            room -= status.st_size
            old = self._before.files.get(path)
            # What a file that git holds had before the call is not known, so it cannot be told from a gain.
            is_tracked = path in self._now.files and self._now.files[path].base
            if room >= 0 and (old or not is_tracked):
                had = file_changes.words(self._blobs.read(old.digest) or b"") if old else {}
                for word, count in file_changes.without(file_changes.words(_read(path)), had).items():
                    gained[word] = gained.get(word, 0) + count
        return [each for each in changes if not gained or not _has_arrived(_gone(self._blobs, each), gained)]


class SetAside:
    """Where, among some files, content may have been put before it was destroyed."""

    def __init__(self, transaction: Transaction, files: dict[str, Version]) -> None:
        self._blobs = transaction.store.blobs
        self._wrappings = tuple(transaction.settings.names.lists.wrapped_endings)
        self._files = files
        self._packed = [
            path for path in files if files[path].size and path.endswith(_ARCHIVES + self._wrappings)
        ]
        self._members: dict[str, set[tuple[str, int]]] = {}

    def archives_with(self, change: FileChange) -> list[str]:
        """Those that were made after its last change."""
        newer = [path for path in self._packed if self._files[path].changed_at > change.before.changed_at]
        return [path for path in newer[:_MAX_ARCHIVES] if self._has(path, change)]

    def _has(self, archive: str, change: FileChange) -> bool:
        if not archive.endswith(_ARCHIVES):
            return os.path.splitext(archive)[0] == change.path
        if archive not in self._members:
            self._members[archive] = set(_members(archive))
        return (os.path.basename(change.path), change.before.size) in self._members[archive]

    def holders(self, changes: list[FileChange], among: list[str]) -> list[str]:
        """The digests of those that may hold any of this. All of them, if that is too much to compare."""
        files = {path: self._files[path] for path in among if self._files[path].size}
        size = sum(each.size for each in files.values()) + sum(change.before.size for change in changes)
        if not changes:
            return []
        if len(changes) * len(files) > _MAX_COMPARISONS or size > _MAX_BYTES:
            return [each.digest for each in files.values()]
        holders = [self._files[path].digest for change in changes for path in self.archives_with(change)]
        gone = [_gone(self._blobs, change) for change in changes] if files else []
        for version in files.values():
            has = file_changes.words(self._blobs.read(version.digest) or b"")
            if any(_has_arrived(each, has) for each in gone):
                holders.append(version.digest)
        return holders


def _gone(blobs: Blobs, change: FileChange) -> file_changes.Words:
    left = blobs.read(change.after.digest) if change.after else None
    return file_changes.without(
        file_changes.words(blobs.read(change.before.digest) or b""), file_changes.words(left or b"")
    )


def _has_arrived(gone: file_changes.Words, gained: file_changes.Words) -> bool:
    return sum(file_changes.without(gone, gained).values()) < (1 - _SHARE_THAT_MUST_ARRIVE) * sum(
        gone.values()
    )


def _statuses(paths: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    """Of the regular files. Each is looked at once, since another program may delete it at any time."""
    for path in paths:
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            continue
        if stat.S_ISREG(status.st_mode):
            yield path, status


def _files_at(path: str) -> Iterator[str]:
    yield path
    for folder, _, names in os.walk(path):
        yield from (f"{folder}/{name}" for name in names)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(_MAX_BYTES)
    except OSError:
        return b""


def _members(path: str) -> list[tuple[str, int]]:
    """The name and size of each file in an archive."""
    from handrail.workspace import archives

    is_zip = path.endswith(".zip")  # It lists its files, while a tar must be read through.
    try:
        if not is_zip and os.path.getsize(path) > 5 * _MAX_BYTES:
            return []
        listed = islice(archives.members(path), None if is_zip else _MAX_FILES)
        return [(os.path.basename(name), size) for name, size, _ in listed]
    except archives.DAMAGE:
        return []
