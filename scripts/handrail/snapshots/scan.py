"""Find the files to save: edits, untracked files, and ignored ones that no tool can make again."""

from __future__ import annotations

import os

from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.base.locations import is_within
from handrail.snapshots.capture import is_transient
from handrail.snapshots.git import checkouts, refs
from handrail.snapshots.scope import is_too_wide, top_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.snapshot import Worth

MAX_REPOSITORIES = 30
_MARKS_OF_A_CACHE = ("pyvenv.cfg", "CACHEDIR.TAG")
# Only this many names are read in an output folder, in case a database or a key lies among them.
_OUTPUT_NAMES_READ = 200


class Scan:
    def __init__(
        self,
        settings: UndoSettings,
        indexes: dict[str, Any],
        index_folder: str,
        seconds: float = checkouts.SECONDS,
    ) -> None:
        self.worth: dict[str, Worth] = {}  # the paths, the most valuable first
        self.bases: dict[str, str] = {}
        self.staged: dict[str, tuple[str, int, str]] = {}  # the repository, the mode and the id
        self.roots: list[str] = []
        self.omitted: list[str] = []  # folders that have more files than the cap
        self._generated: set[str] = set()
        self._names = settings.names
        self._max_files = settings.max_files
        self._seconds = seconds
        self._indexes = indexes
        self._index_folder = index_folder
        self._own_folders = {os.path.realpath(folder) for folder in (locations.state(), locations.cache())}
        self._waiting: list[str] = []  # repositories
        self._doubtful: list[str] = []  # output by their names, which counts only if git ignores them

    def add_folder(self, folder: str, only: Sequence[str] = ()) -> None:
        """The whole repository that it is in, with those nested in it, or `only` some of its paths."""
        if root := top_of(folder):
            self._add_repository(root, only)
        if not is_too_wide(folder) and (not root or not self._generated.isdisjoint(_lineage(folder))):
            self._add_untracked("", [_with_slash(path) for path in only or [folder]])
        while self._waiting:
            self._add_repository(self._waiting.pop(0), ())

    def add_named(self, paths: Sequence[str], at_risk: Sequence[str]) -> None:
        """Call this last. Named files go first, whatever git says of them."""
        named: dict[str, Worth] = {}
        for path in dict.fromkeys([*paths, *at_risk]):
            if is_transient(path) or any(is_within(path, folder) for folder in self._own_folders):
                continue
            if not os.path.isdir(path) or os.path.islink(path):
                named[path] = self.worth.get(path) or self._worth_of_unlisted(path)
            elif not is_too_wide(path) and not self._is_covered(path):
                walk = self._visit([path + "/"], may_doubt=False, is_whole=True)
                self._take_turns({path: walk}, len(self.worth) + self._max_files)
        named.update({path: "unsaved" for path in at_risk if path in named})
        unsaved = [path for path, worth in named.items() if worth != "held"][: self._max_files]
        held = [path for path, worth in named.items() if worth == "held"][: self._max_files]
        self.worth = {path: named.get(path) or self.worth[path] for path in (*unsaved, *self.worth, *held)}

    def _is_covered(self, folder: str) -> bool:
        """Whether git, with what was found, could bring back the whole folder."""
        inside = (root for root in self.roots if is_within(root, folder))
        if ".git" in folder.split("/") or any(
            root == self.roots[0] or not _is_pushed(root) for root in inside
        ):
            return False
        is_inside = folder in self.worth or any(is_within(folder, root) for root in self.roots)
        return is_inside or self._worth_of_unlisted(folder) == "output"

    def _worth_of_unlisted(self, path: str) -> Worth:
        folder, name = os.path.split(path)
        if self._names.is_cache(name) or not self._generated.isdisjoint(_lineage(path)):
            is_data = self._names.is_data(name) and not any(map(self._names.is_cache, folder.split("/")))
            return "unsaved" if is_data else "output"
        is_scanned = top_of(folder) in self.roots and ".git" not in path.split("/")
        is_omitted = any(is_within(path, each) for each in self.omitted)
        return "held" if is_scanned and not is_omitted and os.path.lexists(path) else "unsaved"

    def _add_repository(self, root: str, only: Sequence[str]) -> None:
        if root in self.roots:
            return
        if len(self.roots) >= MAX_REPOSITORIES:
            self.omitted.append(root)
            return
        try:
            checkout = checkouts.read(root, self._indexes, self._index_folder, only, self._seconds)
        except HandrailError:
            checkout = None
        if checkout is None:
            # Without git's word, any file may be the only copy.
            self._add_untracked("", [path for path in _entries(root) if path != f"{root}/.git/"])
            return
        self.roots.append(root)
        self.bases.update({**checkout.unwatched, **checkout.edited})
        self.staged.update({path: (root, *entry) for path, entry in checkout.staged.items()})
        self._take_turns({root: iter([*checkout.edited, *checkout.unwatched])}, self._max_files)
        self._waiting += [path for path in checkout.submodules if os.path.lexists(f"{path}/.git")]
        self._add_untracked(root, checkout.others)

    def _add_untracked(self, root: str, entries: list[str]) -> None:
        """A folder's name ends with a slash."""
        self._take_turns(self._walks(entries, may_doubt=True), self._max_files)
        doubtful, self._doubtful = self._doubtful, []
        ignored = checkouts.ignored_output(root, doubtful, self._indexes) if root else set(doubtful)
        self._generated.update(path.rstrip("/") for path in ignored)
        for folder in (path for path in doubtful if path in ignored and path.endswith("/")):
            names = _entries(folder[:-1], _OUTPUT_NAMES_READ)
            data = [path for path in names if self._names.is_data(os.path.basename(path))]
            self._take_turns({folder[:-1]: iter(data)}, self._max_files)
        kept = [path for path in doubtful if path not in ignored]
        self._take_turns(self._walks(kept, may_doubt=False), self._max_files)

    def _walks(self, entries: list[str], *, may_doubt: bool) -> dict[str, Iterator[str]]:
        """One for each folder, and one for the files that lie loose in a folder that git tracks."""
        groups: dict[str, list[str]] = {}
        for path in entries:
            groups.setdefault(path[: path.rfind("/")], []).append(path)
        return {top: self._visit(self._rarest_first(paths), may_doubt) for top, paths in groups.items()}

    def _take_turns(self, walks: dict[str, Iterator[str]], limit: int) -> None:
        """One path from each in turn, so that a huge folder cannot crowd out a small one."""
        while walks:
            for top, walk in list(walks.items()):
                path = next(walk, None)
                if path is not None and (len(self.worth) < limit or path in self.worth):
                    self.worth.setdefault(path, "unsaved")
                    continue
                del walks[top]
                if path is not None:
                    self.omitted.append(top)

    def _visit(self, entries: list[str], may_doubt: bool, is_whole: bool = False) -> Iterator[str]:
        """The shallowest first. `is_whole` takes a repository as files, with its `.git`."""
        for entry in entries:
            path = entry.rstrip("/")
            name, is_folder = path[path.rfind("/") + 1 :], path != entry
            if may_doubt and self._is_output(name, is_folder):
                self._doubtful.append(entry)
            elif is_folder:
                if (inside := self._enter(path, name, is_whole)) is not None:
                    entries += inside
                    yield path
            elif not is_transient(path):
                yield path

    def _enter(self, folder: str, name: str, is_whole: bool) -> list[str] | None:
        """What is in a folder, or None if it is left out."""
        if (
            not self._names.is_cache(name)
            and folder not in self._own_folders
            and folder not in self._generated
        ):
            inside = _entries(folder, 2 * self._max_files)
            if not is_whole and os.path.lexists(f"{folder}/.git"):
                self._waiting.append(folder)
                return None
            if not any(f"{folder}/{mark}" in inside for mark in _MARKS_OF_A_CACHE):
                return self._rarest_first(inside)
        self._generated.add(folder)
        return None

    def _is_output(self, name: str, is_folder: bool) -> bool:
        if is_folder:
            return self._names.is_output_folder(name) and not self._names.is_cache(name)
        return self._names.is_output_file(name)

    def _rarest_first(self, paths: list[str]) -> list[str]:
        """Among more files than can be saved, those of a kind that is rare here go first."""
        if len(paths) <= self._max_files:
            return paths
        kinds: dict[str, list[str]] = {}
        for path in paths:
            kinds.setdefault(path[max(path.rfind("."), len(path) - 8) :].strip("0123456789"), []).append(path)
        return [path for kind in sorted(kinds.values(), key=len) for path in kind]


def _is_pushed(root: str) -> bool:
    """As in a clone that was only read."""
    if not (found := refs.read(root, None)):
        return False
    own = {commit for name, commit in found.tips.items() if not name.startswith("refs/tags/")}
    return bool(own) and own <= refs.on_remotes(root, found)


def _entries(folder: str, limit: int = 1 << 20) -> list[str]:
    try:
        with os.scandir(folder) as found:
            entries = [each for each, _ in zip(found, range(limit))]
            return sorted(
                each.path + "/" if each.is_dir(follow_symlinks=False) else each.path for each in entries
            )
    except OSError:
        return []


def _with_slash(path: str) -> str:
    return path + "/" if os.path.isdir(path) and not os.path.islink(path) else path


def _lineage(path: str) -> Iterable[str]:
    while path:
        yield path
        path = path[: path.rfind("/")]
