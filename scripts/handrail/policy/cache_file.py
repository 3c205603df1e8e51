"""The compiled policy on disk. A hook reads only the sections that it needs, a few of some two thousand.

Sections are spread over buckets by their names. A table at the start has each bucket's place and checksum.
"""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from handrail.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

Sections = dict[str, bytes]
_BUCKETS = 256
_ROW_BYTES = 12  # an offset, a length and a checksum


def write(path: str, sections: Sections) -> None:
    buckets: list[Sections] = [{} for _ in range(_BUCKETS)]
    for name, content in sections.items():
        buckets[_bucket_of(name)][name] = content
    packed = list(map(marshal.dumps, buckets))
    table, offset = b"", _BUCKETS * _ROW_BYTES
    for content in packed:
        table += b"".join(number.to_bytes(4, "big") for number in (offset, len(content), crc32(content)))
        offset += len(content)
    try:
        files.replace(path, table + b"".join(packed))
    except OSError:
        pass  # Without a cache the next call is slower, and just as right.


class Reader:
    """The file stays open, so all sections are of one version even if another hook replaces it."""

    _descriptor = -1

    def __init__(self, path: str, rebuild: Callable[[], Sections]) -> None:
        self._rebuild = rebuild
        self._rebuilt: Sections = {}
        try:
            self._descriptor = os.open(path, os.O_RDONLY)
        except OSError:
            pass  # Nothing can be read then, as from a damaged file.

    def __del__(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)

    def section(self, name: str) -> bytes | None:
        """None if the policy has no such section. Damage has the whole policy compiled again."""
        sections = self._rebuilt or self.bucket(name)
        if sections is None:
            sections = self._rebuilt = self._rebuild()
        return sections.get(name)

    def bucket(self, name: str) -> Sections | None:
        """The sections that are stored with this one, or None if they are damaged."""
        try:
            row = os.pread(self._descriptor, _ROW_BYTES, _bucket_of(name) * _ROW_BYTES)
            offset, length, checksum = (int.from_bytes(row[at : at + 4], "big") for at in (0, 4, 8))
            content = os.pread(self._descriptor, length, offset)
        except (OSError, MemoryError):
            return None
        return marshal.loads(content) if content and crc32(content) == checksum else None


def _bucket_of(name: str) -> int:
    return crc32(name.encode(errors="surrogatepass")) % _BUCKETS
