"""Paths as the disk spells them. A Mac's disk finds `.env` as `.ENV`, and a name in any Unicode form."""

from __future__ import annotations

import os

_entries: dict[str, frozenset[str]] = {}


def on_disk(path: str) -> str:
    """Each part of an absolute path that exists, as its folder lists it."""
    spelled = ""
    for name in path.split("/")[1:]:
        spelled = _inside(spelled, name)
    return spelled


def _inside(folder: str, name: str) -> str:
    return folder + "/" + (_listed_as(folder or "/", name) if _may_differ(folder, name) else name)


def _may_differ(folder: str, name: str) -> bool:
    """One look at the disk rules this out where case matters."""
    if not name.isascii():
        return os.path.lexists(f"{folder}/{name}")
    return name != name.swapcase() and os.path.lexists(f"{folder}/{name.swapcase()}")


def _listed_as(folder: str, name: str) -> str:
    if name not in _entries.get(folder, ()):
        try:
            _entries[folder] = frozenset(os.listdir(folder))
        except OSError:
            return name
    if name in _entries[folder] or not os.path.lexists(os.path.join(folder, name)):
        return name
    from unicodedata import normalize

    folded = normalize("NFD", name).casefold()
    return next((each for each in _entries[folder] if normalize("NFD", each).casefold() == folded), name)


class UnchangingDisk:
    """Within this block each folder is resolved once."""

    folders: dict[str, str] | None = None

    def __enter__(self) -> None:
        UnchangingDisk.folders = {}

    def __exit__(self, *error: object) -> None:
        UnchangingDisk.folders = None


def real_path(path: str, *, follow: bool = True) -> str:
    """With links resolved. `follow` is about a link in the last part."""
    folder, name = os.path.split(path)
    if name in ("", ".", "..") or (follow and os.path.islink(path)):
        return on_disk(os.path.realpath(path))
    folders = {} if UnchangingDisk.folders is None else UnchangingDisk.folders
    if folder not in folders:
        folders[folder] = on_disk(os.path.realpath(folder)).rstrip("/")
    return _inside(folders[folder], name)
