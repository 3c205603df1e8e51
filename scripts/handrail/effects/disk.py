"""Files as they will be after some changes: on the disk, or made by an earlier part of the line."""

from __future__ import annotations

import itertools
import os

from handrail.base import files
from handrail.effects.history import Index
from handrail.effects.markers import absolute, is_known
from handrail.effects.on_files import (
    Delete,
    Link,
    MakeFolder,
    Mount,
    Move,
    Overwrite,
    PathEffect,
    Transfer,
    Write,
)
from handrail.effects.on_git import Clean
from handrail.effects.source import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.source import Stream

MAX_SCRIPT_BYTES = 1 << 20
_numbers = itertools.count(1)


def temporary_root(tmpdir: str) -> str:
    return tmpdir if tmpdir and is_known(tmpdir) else "/tmp"


def new_name(start: str) -> str:
    """Stands for the random name of a temporary file."""
    return f"{start}.new{next(_numbers)}"


def _named(effect: PathEffect) -> list[str]:
    return list(map(os.path.normpath, effect.paths))


def written_paths(effect: PathEffect) -> list[str]:
    if isinstance(effect, Transfer):
        return [os.path.normpath(effect.destination)]
    return _named(effect) if isinstance(effect, (MakeFolder, Write, Overwrite)) else []


def _removed(effect: PathEffect) -> list[str]:
    paths = _named(effect) if isinstance(effect, (Delete, Move, Clean)) else []
    return [path if is_known(path) else "/" for path in paths]


def changed_paths(effect: PathEffect) -> list[str]:
    return written_paths(effect) + _removed(effect)


_CHANGES = Index(changed_paths)
_WRITES, _REMOVALS = Index(written_paths), Index(_removed)
_TRANSFERS = Index(lambda effect: written_paths(effect) if isinstance(effect, Transfer) else [])
_FOLDERS = Index(lambda effect: _named(effect) if isinstance(effect, MakeFolder) else [])
_MOUNTS = Index(lambda effect: _named(effect) if isinstance(effect, Mount) else [])


def changes_to(path: str, history: PathEffect | None) -> Iterator[PathEffect]:
    """What writes or removes it, or a folder above it, or writes below it. The latest first."""
    if not any(_WRITES.below(path, history)):
        return _CHANGES.at_or_above(path, history)
    found = {*_CHANGES.at_or_above(path, history), *_WRITES.below(path, history)}
    return iter(sorted(found, key=lambda effect: -effect.depth))


def changes_below(path: str, history: PathEffect | None) -> Iterator[PathEffect]:
    """What writes or removes it, or something below it."""
    return _CHANGES.at_or_below(path, history)


def is_written(path: str, history: PathEffect | None) -> bool:
    """Whether the line writes it, or something below it."""
    return any(_WRITES.at_or_below(os.path.normpath(path), history))


def written_in(folder: str, history: PathEffect | None) -> set[str]:
    """The names that the line puts in a folder."""
    inside = folder.rstrip("/") + "/"
    paths = (path for effect in _WRITES.at_or_below(folder, history) for path in written_paths(effect))
    return {path[len(inside) :].partition("/")[0] for path in paths if path.startswith(inside)} - {""}


def is_on_new_mount(path: str, history: PathEffect | None) -> bool:
    return any(_MOUNTS.at_or_above(os.path.normpath(path), history))


def origins(path: str, history: PathEffect | None) -> Iterator[str]:
    """The known paths on the disk from which this one is filled: itself, and the sources of transfers."""
    path = os.path.normpath(path)
    while True:
        if is_known(path):
            yield path
        transfer = next((each for each in _TRANSFERS.at_or_above(path, history) if each.names[0]), None)
        if transfer is None:
            return
        (to,), history = written_paths(transfer), transfer.previous
        start = os.path.dirname(to) if isinstance(transfer, Link) else transfer.cwd
        path = os.path.normpath(absolute(start, transfer.names[0]) + path[len(to) :])


def is_directory(path: str, history: PathEffect | None) -> bool:
    if (is_known(path) and os.path.isdir(path)) or any(_FOLDERS.at_or_below(os.path.normpath(path), history)):
        return True
    return any(map(os.path.isdir, origins(path, history)))


def removes_anything(history: PathEffect | None) -> bool:
    return any(_REMOVALS.at_or_below("/", history))


def may_be_gone(path: str, history: PathEffect | None) -> bool:
    return any(_REMOVALS.at_or_above(os.path.normpath(path), history))


def content(path: str, history: PathEffect | None) -> Stream | None:
    """None if there is no such file. Raises OverflowError for one past MAX_SCRIPT_BYTES."""
    path = os.path.normpath(path)
    appended: Stream = []
    waiting = _WRITES.at_or_above(path, history)
    while effect := next(waiting, None):
        if path not in written_paths(effect):
            continue
        if isinstance(effect, Transfer):
            path = os.path.normpath(effect.paths[0])
            waiting = _WRITES.at_or_above(path, effect.previous)
        elif isinstance(effect, (Write, Overwrite)) and effect.content is not None:
            appended = [*effect.content, *appended]
            if isinstance(effect, Overwrite):
                return appended
    text = files.read_text(path, MAX_SCRIPT_BYTES) if is_known(path) else None
    return (appended or None) if text is None else [text, *appended]


def text_or(default: str, path: str, history: PathEffect | None) -> str:
    """The default for a file that is missing, or too large."""
    try:
        return text_of(content(path, history) or [default])
    except OverflowError:
        return default
