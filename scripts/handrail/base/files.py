"""Private files that many hooks read and write at once."""

from __future__ import annotations

import marshal
import os
import stat
import time
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def make_private_directory(path: str) -> None:
    # os.makedirs gives its mode to the last folder only.
    if not os.path.isdir(path):
        make_private_directory(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    """An `opener` for open(): what it creates is for the user alone."""
    make_private_directory(os.path.dirname(path))
    return os.open(path, flags, 0o600)


def replace(path: str, content: bytes) -> None:
    """Readers see the old content or the new, never a part."""
    draft = f"{path}.{os.getpid()}.tmp"
    with open(draft, "wb", opener=open_private) as file:
        file.write(content)
    os.replace(draft, path)


def has_content(path: str) -> bool:
    """The kernel's files claim to be empty. To read one may block, or use up what it holds."""
    try:
        return os.path.isfile(path) and os.path.getsize(path) > 0
    except OSError:
        return False


def read_text(path: str, limit: int) -> str | None:
    """A user's file, or None if it is no regular file. Raises OverflowError past `limit` bytes."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        if not status.st_size:
            return ""  # See has_content.
        if status.st_size > limit:
            raise OverflowError(f"{path} is larger than {limit:,} bytes")
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except (OSError, ValueError):
        return None


def unchanged_for(folder: str, days: int) -> list[str]:
    """The paths in a folder that were last changed longer ago."""
    if not os.path.isdir(folder):
        return []
    oldest_kept, found = time.time() - days * 24 * 60 * 60, []
    for name in os.listdir(folder):
        try:
            if os.lstat(path := os.path.join(folder, name)).st_mtime < oldest_kept:
                found.append(path)
        except FileNotFoundError:
            continue  # Another hook has just removed it.
    return found


def read_cache(path: str) -> Any:
    """What write_checked stored, or None if it is missing or damaged."""
    try:
        with open(path, "rb", buffering=0) as file:
            checksum, content = file.read(4), file.read()
        return marshal.loads(content) if checksum == crc32(content).to_bytes(4, "big") else None
    except (OSError, ValueError, EOFError, TypeError):
        return None


def write_checked(path: str, value: Any) -> None:
    """With a checksum, by which read_cache knows damage."""
    content = marshal.dumps(value)
    replace(path, crc32(content).to_bytes(4, "big") + content)


def write_cache(path: str, value: Any) -> None:
    try:
        write_checked(path, value)
    except OSError:
        pass  # Without a cache the next call is slower, and just as right.
