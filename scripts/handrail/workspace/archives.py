"""Compare the members of a tar or zip archive with the files that they would replace."""

from __future__ import annotations

import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from handrail.base import patterns
from handrail.base.deadline import Limit
from handrail.base.spelling import real_path
from handrail.effects.listings import UnpackedOver
from handrail.effects.markers import absolute
from handrail.workspace.unsaved import Workspace

SECONDS_TO_READ = 1.5
DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
_CHUNK = 1 << 20
_Opener = Callable[[], "IO[bytes] | None"]


def replaced_files(unpacking: UnpackedOver, workspace: Workspace) -> list[str]:
    """As far as the archive can be read in time. A damaged one is not unpacked beyond the damage either."""
    folder, replaced = real_path(absolute(unpacking.source.cwd, unpacking.names[0])), []
    if not os.path.isdir(folder) or workspace.zones.classify(os.path.join(folder, "any")) == "disposable":
        return []
    wanted = [patterns.glob(each.rstrip("/") + end) for each in unpacking.members for end in ("", "/*")]
    with Limit(SECONDS_TO_READ):
        try:
            for name, size, opener in members(unpacking.archive):
                parts = name.lstrip("/").split("/")
                kept = parts[-1:] if unpacking.stripped is None else parts[unpacking.stripped :]
                is_taken = unpacking.filter.admits(name) and (
                    not wanted or patterns.matches_any(wanted, name)
                )
                if (
                    is_taken
                    and ".." not in kept
                    and _differs(path := os.path.join(folder, *kept), size, opener)
                ):
                    replaced.append(path)
        except DAMAGE:
            pass
    return replaced


def members(archive: str) -> Iterator[tuple[str, int, _Opener]]:
    """The name, the size and the content of each. Raises any of DAMAGE."""
    if not os.path.isfile(archive):
        return
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            yield from (
                (each.name, each.size, partial(tar.extractfile, each)) for each in tar if each.isfile()
            )
    else:
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                yield entry.filename, entry.file_size, partial(zipped.open, entry)


def _differs(path: str, size: int, opener: _Opener) -> bool:
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    if os.path.getsize(path) != size or not os.access(path, os.R_OK) or not (member := opener()):
        return True
    with member, open(path, "rb") as file:
        return any(chunk != member.read(len(chunk)) for chunk in iter(partial(file.read, _CHUNK), b""))
