"""Read files into the store, within the caps."""

from __future__ import annotations

import os
import stat
import time

from handrail.base.errors import HandrailError
from handrail.snapshots.authorship import TICK_NS
from handrail.snapshots.inputs import MB
from handrail.snapshots.snapshot import FOLDER, Version
from handrail.snapshots.storage.blobs import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.storage.state import Usage
    from handrail.snapshots.storage.store import Store

EXCLUDED = "it is excluded"
OUT_OF_TIME = "time ran out; the next call goes on"
DATABASE_HEADER = b"SQLite format 3\0"
DATABASE_COMPANIONS = ("-wal", "-shm", "-journal")
# Processor time is what is rationed, so that a busy machine saves no less. A slow disk meets this limit.
_MAX_WAIT_SECONDS = 4
_COARSE_TICK_NS = 2_000_000_000


class NotSavedError(HandrailError):
    pass


class Capture:
    """Serves one hook, under the store's lock."""

    def __init__(self, store: Store, settings: UndoSettings, usage: Usage) -> None:
        self._store = store
        self._settings = settings
        self._usage = usage
        self._total = 0
        self._is_real = {"": True}
        self.ran_out_of_time = False
        self._free: int | None = None
        self.allow(1)

    def allow(self, seconds: float) -> None:
        """From now on, saving may take this long."""
        self._ends = (time.process_time() + seconds, time.monotonic() + max(seconds, _MAX_WAIT_SECONDS))

    def files(self, paths: Iterable[str], known: Mapping[str, Version]) -> dict[str, Version]:
        """What is at these paths now. Where a cap is met, the first paths are those that are saved."""
        found: dict[str, Version] = {}
        self._total = 0
        unread = []
        for path in paths:
            old = known.get(path)
            if path in found or not self._has_real_folder(path) or not (version := _look_at(path, old)):
                continue
            found[path] = version
            if old and self._still_holds(old, version):
                version.digest, version.is_settled, version.size = old.digest, True, old.size
                self._total += version.size
            elif version.digest != FOLDER and not version.skipped:
                unread.append(path)
        excluded = self._settings.excluded(unread) if unread else {}
        for path in unread:
            if path in excluded:
                found[path].skipped = excluded[path]
            else:
                self._save(path, found[path])
        return found

    def content(self, content: bytes) -> str:
        """Returns its digest. Raises NotSavedError."""
        digest = digest_of(content)
        self.write(digest, content)
        return digest

    def check_size(self, size: int) -> None:
        if size > self._settings.max_file:
            raise NotSavedError(f"it is larger than {self._settings.max_file / MB:g} MB")
        if self._total + size > self._settings.max_snapshot:
            raise NotSavedError(f"the snapshot is full, at {self._settings.max_snapshot / MB:g} MB")
        if time.process_time() > self._ends[0] or time.monotonic() > self._ends[1]:
            self.ran_out_of_time = True
            raise NotSavedError(OUT_OF_TIME)

    def _has_real_folder(self, path: str) -> bool:
        """If a link has taken a folder's place, the file is gone. What the link leads to is not read."""
        folder = path[: path.rfind("/")]
        if folder not in self._is_real:
            self._is_real[folder] = self._has_real_folder(folder) and not os.path.islink(folder)
        return self._is_real[folder]

    def _still_holds(self, old: Version, new: Version) -> bool:
        is_same = old.is_settled and old.stamp == new.stamp and (old.is_database or old.size == new.size)
        return is_same and old.has_copy and self._store.blobs.holds(old.digest)

    def _save(self, path: str, version: Version) -> None:
        try:
            self.check_size(version.size)
            tick = TICK_NS if version.changed_at % 1_000_000_000 else _COARSE_TICK_NS
            version.is_settled = time.time_ns() - version.changed_at > tick
            content = self._read(path, version)
            version.digest, version.size = digest_of(content), len(content)
            self.write(version.digest, content)
            self._total += version.size
        except NotSavedError as error:
            version.skipped = str(error)
        except OSError as error:
            version.skipped = f"it cannot be read ({error.strerror})"

    def _read(self, path: str, version: Version) -> bytes:
        if stat.S_ISLNK(version.mode):
            return os.fsencode(os.readlink(path))
        # It may have become a link or a pipe since it was looked at.
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            content = file.read(version.size + 1) or b""
            has_changed = os.fstat(file.fileno()).st_ctime_ns != version.stamp[0]
            if has_changed or len(content) > version.size:
                content += file.read(self._settings.max_file) or b""
        version.is_database = content.startswith(DATABASE_HEADER)
        if version.is_database:
            version.stamp = version.stamp[:3] + _log_stamp(path)
            if has_changed or version.stamp[3:] or _size_of(path + "-journal"):
                from handrail.snapshots import databases

                self.check_size(version.size + _size_of(path + "-wal") // 2)
                if not (content := databases.consistent_copy(path, self._store.working("database.tmp"))):
                    raise NotSavedError("another program has locked the database")
        if len(content) > version.size:
            self.check_size(len(content))
        return content

    def write(self, digest: str, content: bytes) -> None:
        """Raises NotSavedError."""
        if self._store.blobs.holds(digest):
            return
        settings, usage = self._settings, self._usage
        try:
            if self._free is None:
                disk = os.statvfs(self._store.folder)
                self._free = disk.f_bavail * disk.f_frsize
            if self._free - len(content) < settings.min_free:
                raise NotSavedError(f"the disk has less than {settings.min_free / MB:,g} MB free")
            most = min(settings.max_project, settings.max_total - usage.size_of_others)
            if usage.size + len(content) > most:
                raise NotSavedError("the store is full")
            written = self._store.blobs.write(digest, content)
        except OSError as error:
            raise NotSavedError(f"the store cannot be written ({error.strerror})") from error
        usage.size += written
        self._free -= written


def is_database(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(len(DATABASE_HEADER)) == DATABASE_HEADER


def is_transient(path: str) -> bool:
    """To bring one back does harm: a lock stops git, and an old log corrupts the database that is there."""
    if path.endswith(DATABASE_COMPANIONS):
        return is_database(path.rpartition("-")[0])
    return path.endswith(".lock") and "/.git/" in path


def _look_at(path: str, old: Version | None) -> Version | None:
    """Without its content. None where there is no file, link or folder."""
    try:
        status = os.lstat(path)
    except PermissionError:
        return old and Version(old.mode, old.size, "", "its folder cannot be read", stamp=old.stamp)
    except (OSError, ValueError):
        return None
    mode, stamp = status.st_mode, (status.st_ctime_ns, status.st_mtime_ns, status.st_ino)
    if stat.S_ISDIR(mode):
        return Version(mode, 0, FOLDER, stamp=stamp)
    if not stat.S_ISREG(mode) and not stat.S_ISLNK(mode):
        return None
    if old and old.is_database:
        return Version(mode, status.st_size, is_database=True, stamp=stamp + _log_stamp(path))
    return Version(mode, status.st_size, stamp=stamp)


def _log_stamp(database: str) -> tuple[int, ...]:
    """A database in WAL mode changes while its own file does not."""
    try:
        status = os.stat(database + "-wal")
    except OSError:
        return ()
    return (status.st_size, status.st_mtime_ns) if status.st_size else ()


def _size_of(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
