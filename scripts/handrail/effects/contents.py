"""What a stream or a file would hold, and where that comes from."""

from __future__ import annotations

import os

from handrail.base import files
from handrail.base.locations import is_within
from handrail.effects.disk import changes_to, written_paths
from handrail.effects.filters import Filter
from handrail.effects.markers import SECRET, is_known
from handrail.effects.on_files import Delete, Overwrite, PathEffect, Transfer, Write
from handrail.effects.source import ENVIRONMENT, Content, Source, contents_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Of one file or folder. Past either, it is too large to search.
MAX_BYTES = 16 << 20
MAX_FILES = 10_000


class File(Source):
    """A file, or with `filter` the files of a folder, as a part of a stream."""

    def __init__(self, path: str, history: PathEffect | None, filter: Filter | None = None) -> None:
        super().__init__(path, os.path.dirname(path))
        self._path = os.path.normpath(path)
        self._history = history
        self._filter = filter

    def contents(self) -> Iterator[Content]:
        for effect in changes_to(self._path, self._history):
            if isinstance(effect, Delete) and any(is_within(self._path, each) for each in effect.paths):
                return
            for written in written_paths(effect):
                if isinstance(effect, Transfer):
                    yield from self._transferred(effect, written)
                elif written == self._path:
                    others = set(written_paths(effect)) - {written}
                    yield from (each for each in written_by(effect) if each.path not in others)
                if written == self._path and _replaces_file(effect):
                    return
        if self._path.startswith("/proc/") and self._path.endswith("/environ"):
            yield Content(SECRET, ENVIRONMENT)
        elif is_known(self._path):
            yield from self._in_folder(self._filter) if self._filter else ()
            yield from _read(self._path)

    def _transferred(self, transfer: Transfer, destination: str) -> Iterator[Content]:
        for origin in transfer.paths:
            if is_within(self._path, destination):
                inside = origin.rstrip("/") + self._path[len(destination) :]
                yield from File(inside, transfer.previous, self._filter).contents()
            elif is_within(destination, self._path):  # It went into this folder or archive.
                yield from _taken_by(transfer, origin)

    def _in_folder(self, chosen: Filter) -> Iterator[Content]:
        size = 0
        for count, path in enumerate(files_below(self._path, chosen)):
            for content in _read(path):
                size += len(content.text)
                yield content
            if count >= MAX_FILES or size > MAX_BYTES:
                yield Content("", self._path, is_too_large=True)
                return


def files_below(top: str, chosen: Filter) -> Iterator[str]:
    """Those nearest to the top first."""
    folders = [top]
    for folder in folders:  # The list grows meanwhile.
        for path in _entries(folder):
            if not chosen.admits(path[len(top) :]) or os.path.islink(path):
                continue
            if os.path.isdir(path):
                folders.append(path)
            else:
                yield path


def written_by(effect: PathEffect) -> Iterator[Content]:
    """What an effect puts into the files that it names, or into its destination."""
    if isinstance(effect, Transfer):
        for path in effect.paths:
            yield from _taken_by(effect, path)
    elif isinstance(effect, (Write, Overwrite)):
        yield from contents_of([*(effect.content or ()), *effect.inserts])


def _taken_by(transfer: Transfer, path: str) -> Iterator[Content]:
    return File(path, transfer.previous, transfer.source.without_packages(transfer.filter)).contents()


def _replaces_file(effect: PathEffect) -> bool:
    if isinstance(effect, Write):
        return effect.is_filtered
    return isinstance(effect, Overwrite) or (
        isinstance(effect, Transfer) and os.path.isfile(effect.destination)
    )


def _entries(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder)) if name != ".git"]
    except (OSError, ValueError):
        return []


def _read(path: str) -> Iterator[Content]:
    """Nothing for a binary file, by git's test."""
    if not files.has_content(path) or not os.access(path, os.R_OK):
        return
    with open(path, "rb") as file:
        if b"\0" in file.read(8000):
            return
    try:
        yield Content(files.read_text(path, MAX_BYTES) or "", path, first_line=1)
    except OverflowError:
        yield Content("", path, is_too_large=True)
