"""What the name of a file that git does not track says about its worth, by the policy's `[names]`."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.files import has_content

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.base.rules import Names

_ENVIRONMENT_PARTS = frozenset("bin lib lib64 include share etc pyvenv.cfg .gitignore CACHEDIR.TAG".split())
EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class FileNames:
    def __init__(self, lists: Names) -> None:
        self.lists = lists
        self.is_cache = _matcher(lists.cache_folders)
        self.is_output_folder = _matcher([*lists.cache_folders, *lists.output_folders])
        self.is_data_folder = _matcher(lists.data_folders)
        self.is_lock_file = _matcher(lists.lock_files)
        self._is_listed_output = _matcher(lists.output_files)
        self._is_listed_data = _matcher(lists.data_files)

    def is_output_file(self, name: str) -> bool:
        if name.endswith((".bak", ".orig")) and self.is_data(name.rpartition(".")[0]):
            return False
        _, is_log, rotation = name.rpartition(".log.")
        return self._is_listed_output(name) or bool(is_log and rotation.removesuffix(".gz").isdecimal())

    def looks_disposable(self, path: str) -> bool:
        """By name alone, for a path that cannot be looked at."""
        *folders, name = path.rstrip("/").split("/")
        return self.is_output_file(name) or self.is_output_folder(name) or any(map(self.is_cache, folders))

    def is_data(self, name: str) -> bool:
        """Whether an ignored file is likely the only copy of something."""
        words = name.lower().replace("_", ".").replace("-", ".").split(".")
        is_test_database = "test" in words and words[-1] in ("db", "sqlite", "sqlite3")
        if is_test_database or not set(words).isdisjoint(self.lists.example_words):
            return False
        is_code = words[-1] in self.lists.code_endings
        sounds_private = not set(words).isdisjoint(self.lists.private_words)
        return self._is_listed_data(name) or (sounds_private and not is_code)


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """Quick enough for each name in a large tree: nearly all globs are a whole name or an ending."""
    whole = {glob for glob in globs if set(glob).isdisjoint("*?[")}
    endings = tuple(glob[1:] for glob in globs if glob[:1] == "*" and set(glob[1:]).isdisjoint("*?["))
    others = [patterns.glob(glob) for glob in {*globs} - whole - {"*" + ending for ending in endings}]
    return lambda name: name in whole or name.endswith(endings) or patterns.matches_any(others, name)


def is_of_environment(folder: str, name: str) -> bool:
    """Whether this entry of a folder belongs to a Python virtual environment, whatever that is called."""
    return name in _ENVIRONMENT_PARTS and os.path.isfile(os.path.join(folder, "pyvenv.cfg"))


def holds_nothing_written(path: str) -> bool:
    """A link, an empty or special file, or a compiled program."""
    try:
        if os.path.islink(path) or not has_content(path):
            return os.path.islink(path) or not os.path.isdir(path)
        with open(path, "rb") as file:
            return file.read(4) in EXECUTABLE_MAGIC
    except OSError:
        return False
