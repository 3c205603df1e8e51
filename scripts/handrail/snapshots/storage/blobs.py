"""The copies themselves: one gzip file for each content, named by git's id for it."""

from __future__ import annotations

import os
import zlib

from handrail.base import files

try:
    from _sha1 import sha1  # type: ignore[import-not-found]  # `hashlib` loads OpenSSL: half a bare start.
except ImportError:
    from hashlib import sha1

_GZIP = 31
_PACK_HEADER = b"PACK\0\0\0\2"  # Git has compressed what follows.
# Each copy gets this mtime, so that one stat shows whether anything has written to it since.
_SEAL = 1_000_000_000


def digest_of(content: bytes) -> str:
    hashed = sha1(b"blob %d\0" % len(content))
    hashed.update(content)
    return str(hashed.hexdigest())


class Blobs:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, digest: str) -> str:
        return f"{self.folder}/{digest}.gz"

    def holds(self, digest: str) -> bool:
        try:
            status = os.stat(self.path(digest))
        except OSError:
            return False
        return (status.st_mtime == _SEAL and status.st_size > 0) or self.read(digest) is not None

    def read(self, digest: str) -> bytes | None:
        """None if the copy is missing or damaged."""
        try:
            with open(self.path(digest), "rb") as file:
                content = zlib.decompress(file.read(), _GZIP)
        except (OSError, zlib.error):
            return None
        return content if digest_of(content) == digest else None

    def write(self, digest: str, content: bytes) -> int:
        """Returns the bytes that it takes on the disk."""
        compressor = zlib.compressobj(0 if content.startswith(_PACK_HEADER) else 1, wbits=_GZIP)
        files.replace(self.path(digest), compressor.compress(content) + compressor.flush())
        os.utime(self.path(digest), (_SEAL, _SEAL))
        return os.stat(self.path(digest)).st_blocks * 512
