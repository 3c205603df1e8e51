"""Find the files of a project that hold secrets. They are sought on every call, so listings are cached."""

from __future__ import annotations

import os
import time
from zlib import crc32

from handrail.base import files, locations, patterns
from handrail.redaction.secret_names import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from handrail.base.rules import Names

MAX_FOLDERS = 300
MAX_DEPTH = 5
MAX_ENTRIES_BELOW_ROOT = 2000
# A folder's time stamp is coarse, so a listing is not trusted while a change could still share it.
SETTLED_NANOSECONDS = 2 * 10**9
# When the folder last changed, the names of its files that match, and those of its folders.
Listing = tuple[int, list[str], list[str]]


def is_template(path: str, names: Names) -> bool:
    return not set(names.template_words).isdisjoint(words(os.path.basename(path)))


def is_real_env_file(path: str, names: Names) -> bool:
    return patterns.is_listed(names.env_files, os.path.basename(path)) and not is_template(path, names)


def matches(globs: list[str], path: str, names: Names) -> bool:
    """Whether a glob matches the last names of the path, and the file is no template."""
    parts = path.split("/")
    for glob in globs:
        wanted = glob.split("/")
        tail = parts[-len(wanted) :]
        if len(tail) == len(wanted) and all(map(patterns.matches, map(patterns.glob, wanted), tail)):
            return not is_template(path, names)
    return False


def any_matches(globs: list[str], paths: Collection[str], names: Names) -> bool:
    joined = " ".join(paths)
    possible = [glob for glob in globs if _plain_piece(glob) in joined]
    return any(matches(possible, path, names) for path in paths)


def is_searched(folder_name: str, names: Names) -> bool:
    return folder_name[0] != "." and folder_name not in names.unsearched_folders


def below(root: str, globs: list[str], names: Names) -> list[str]:
    """The files that match, those nearest to the root first."""
    cache = locations.cache(f"secret-files-v1-{crc32(os.fsencode(root)):08x}")
    stored = files.read_cache(cache)
    sought = [globs, names.template_words, names.unsearched_folders]
    earlier: dict[str, Listing] = stored[1] if stored and stored[0] == sought else {}
    found, settled, folders = [], {}, [root]
    for folder in folders:  # The list grows meanwhile.
        listing = _listing(folder, folder == root, globs, names, earlier.get(folder))
        if listing[0] < time.time_ns() - SETTLED_NANOSECONDS:
            settled[folder] = listing
        found += [f"{folder}/{name}" for name in listing[1]]
        if folder.count("/", len(root)) < MAX_DEPTH:
            folders += [f"{folder}/{name}" for name in listing[2][: MAX_FOLDERS - len(folders)]]
    if settled != earlier:
        files.write_cache(cache, (sought, settled))
    return found


def _listing(folder: str, is_root: bool, globs: list[str], names: Names, earlier: Listing | None) -> Listing:
    try:
        changed = os.stat(folder).st_mtime_ns
        if earlier and earlier[0] == changed:
            return earlier
        with os.scandir(folder) as listed:
            entries = (
                list(listed) if is_root else [each for _, each in zip(range(MAX_ENTRIES_BELOW_ROOT), listed)]
            )
        inner = {entry.name for entry in entries if entry.is_dir(follow_symlinks=False)}
    except (OSError, ValueError):
        return 0, [], []
    # Few files match, and this is far quicker than to match each.
    joined = "/".join(entry.name for entry in entries)
    present = [glob for glob in globs if _plain_piece(glob) in joined and _may_lie_in(glob, folder)]
    pieces = list(map(_plain_piece, present))
    named = {each.name for each in entries if any(map(each.name.__contains__, pieces))} - inner
    hidden = {name for glob in globs for name in glob.split("/")[:-1]}
    return (
        changed,
        sorted(name for name in named if matches(present, f"{folder}/{name}", names)),
        sorted(name for name in inner if is_searched(name, names) or name in hidden),
    )


def _may_lie_in(glob: str, folder: str) -> bool:
    return folder.endswith(glob.rpartition("/")[0].rpartition("*")[2])


def _plain_piece(glob: str) -> str:
    """Text that the name of every match holds."""
    return max(glob.rpartition("/")[2].partition("[")[0].replace("?", "*").split("*"), key=len)
