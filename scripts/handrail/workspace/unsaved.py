"""List the work that has no other copy, below a path, as the disk is now."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.locations import folders_above, is_within
from handrail.base.repositories import repository_root
from handrail.base.spelling import on_disk
from handrail.workspace import merges
from handrail.workspace.file_names import FileNames, holds_nothing_written, is_of_environment
from handrail.workspace.generated import Generated
from handrail.workspace.git import Git
from handrail.workspace.zones import Zones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from handrail.base.rules import Names
    from handrail.effects.on_git import Work

    Unsaved = Iterator[tuple[str, Work]]

MAX_ENTRIES_WALKED = 20_000
# After this many parts of a repository, one status of all of it is cheaper.
_MAX_PARTIAL_STATUSES = 3
_VITAL_IN_GIT = frozenset(
    "objects refs packed-refs HEAD logs index config modules worktrees lfs reftable".split()
)


class Workspace:
    """The disk and git, as one event finds them."""

    def __init__(self, project: str, cwd: str, names: Names) -> None:
        self.zones = Zones(project, cwd, names)
        self.names = FileNames(names)
        self.git = Git()
        self._generated = Generated(names)
        self.is_complete = True  # until a folder is too large to walk
        self._uncommitted: dict[str, list[tuple[str, Work]]] = {}
        self._statuses: dict[str, dict[str, dict[str, Work]]] = {}

    def with_git(self, git: Git) -> Workspace:
        other = object.__new__(Workspace)
        other.__dict__ = {**self.__dict__, "git": git, "_statuses": {}, "_uncommitted": {}}
        return other

    def unsaved_below(self, path: str) -> Unsaved:
        """What deleting this real path, and all below it, would lose."""
        zone = self.zones.classify(path)
        if zone == "project":
            yield from self._in_project(path)
            return
        if is_within(self.zones.project, path):
            yield from self._in_project(self.zones.project)
        if zone != "disposable" and self._is_valuable_outside(path) and not self._is_committed(path):
            yield path, "outside"

    def all_uncommitted(self, root: str) -> list[tuple[str, Work]]:
        if root not in self._uncommitted:
            self._uncommitted[root] = list(self.uncommitted(root, root))
        return self._uncommitted[root]

    def uncommitted(self, root: str, path: str) -> Unsaved:
        """The work at or below a path that this repository has not committed."""
        if entries := self._status_below(root, path):
            for each, work in entries.items():
                yield from self._weigh(root, each, work)
        elif any(self._status(root, path).get(folder) == "ignored" for folder in folders_above(path, root)):
            yield from self._ignored(root, path)

    def _in_project(self, path: str) -> Unsaved:
        parts = path[len(self.zones.project_root(path)) :].split("/")
        if not os.path.lexists(path) or os.path.islink(path) or any(map(self.names.is_cache, parts)):
            return
        if ".git" in parts:
            inside = parts[parts.index(".git") + 1 :]
            root = path.rpartition("/.git/")[0] if inside else os.path.dirname(path)
            is_vital = not inside or (inside[0] in _VITAL_IN_GIT and not path.endswith(".lock"))
            if is_vital and self._has_own_history(root):
                yield path, "repository"
        elif not set(self.names.lists.history_folders).isdisjoint(parts):
            if not path.endswith("lock"):
                yield path, "repository"
        elif root := repository_root(path):
            yield from self._repository(root, path)
        else:
            yield from self._files(path, parts[:-1], "unversioned", self._is_no_output)

    def _repository(self, root: str, path: str) -> Unsaved:
        yield from self.uncommitted(root, path)
        if path == root and self._has_own_history(root):
            yield os.path.join(root, ".git"), "repository"
        for submodule in self.git.submodules(root):
            if is_within(submodule, path):
                yield from self._repository(submodule, submodule)

    def _has_own_history(self, root: str) -> bool:
        """A worktree's or submodule's history lives elsewhere, and a clone's may all be pushed."""
        if not os.path.isdir(os.path.join(root, ".git")):
            return False
        refs = self.git.refs(root)
        if is_within(self.zones.project, root):
            return bool(refs)
        own = [commit for name, commit in refs.items() if name.startswith(("refs/heads/", "refs/stash"))]
        pushed = [commit for name, commit in refs.items() if name.startswith("refs/remotes/")]
        return bool(self.git.commits_only_in(root, own, pushed))

    def _status(self, root: str, path: str) -> dict[str, Work]:
        """Of a part of the repository that holds the path."""
        statuses = self._statuses.setdefault(root, {})
        part = path[len(root) :].lstrip("/").partition("/")[0] or "."
        is_cheaper = "." in statuses or len(statuses) >= _MAX_PARTIAL_STATUSES
        if part not in statuses and (is_cheaper or not part.isascii()):
            part = "."
        if part not in statuses:
            entries = self.git.status(root, part)
            if merges.is_under_way(root):
                entries = merges.by_hand(self.git, root, entries)
            paths = {os.path.join(root, name).rstrip("/"): work for name, work in entries.items()}
            # git may spell a name as it was committed, or with its accents composed.
            folds_case = os.path.lexists(os.path.join(root, ".GIT"))
            statuses[part] = {on_disk(p) if folds_case or not p.isascii() else p: w for p, w in paths.items()}
        return statuses[part]

    def _status_below(self, root: str, path: str) -> dict[str, Work]:
        entries = self._status(root, path)
        if path in entries:
            return {path: entries[path]}
        if os.path.lexists(path) and not os.path.isdir(path):
            return {}
        return {each: work for each, work in entries.items() if is_within(each, path)}

    def _weigh(self, root: str, path: str, work: Work) -> Unsaved:
        folders = path[len(root) :].lstrip("/").split("/")[:-1]
        if work in ("ignored", "untracked") and (history := self._other_history(root, path)):
            yield history, "repository"
        elif work == "ignored":
            yield from self._ignored(root, path)
        elif work != "untracked":
            if not self.names.is_lock_file(os.path.basename(path)):
                yield path, work
        elif self._is_in_output_folder(root, folders) or _is_in_environment(root, path):
            return
        elif os.path.lexists(os.path.join(path, ".git")) and not os.path.islink(path):
            yield from self._repository(path, path)
        elif self._is_no_output(path) and not holds_nothing_written(path):
            yield path, work

    def _other_history(self, root: str, path: str) -> str:
        """The folder of Jujutsu, Mercurial or the like that holds the path, or ""."""
        folders, listed = (path, *folders_above(path, root)), self.names.lists.history_folders
        return next((folder for folder in folders if os.path.basename(folder) in listed), "")

    def _is_no_output(self, path: str) -> bool:
        return not self.names.is_output_file(os.path.basename(path))

    def _is_in_output_folder(self, root: str, folders: list[str]) -> bool:
        return any(
            self.names.is_cache(name) or not self.git.tracks_anything_in(root, "/".join(folders[:depth]))
            for depth, name in enumerate(folders, 1)
            if self.names.is_output_folder(name)
        )

    def is_data(self, path: str) -> bool:
        """Whether an ignored file is settings, a database, a key or the like."""
        *folders, name = path[len(repository_root(path)) :].split("/")
        is_among_data = any(map(self.names.is_data_folder, folders[:3])) and self._is_no_output(path)
        return is_among_data or self.names.is_data(name)

    def _ignored(self, root: str, top: str) -> Unsaved:
        """All that is not known to be generated."""

        def is_of_worth(path: str) -> bool:
            if self.is_data(path):
                return True
            return self._is_no_output(path) and not self._generated.holds(path, root)

        return self._files(top, top[len(root) :].split("/")[:-1], "ignored", is_of_worth)

    def _files(self, top: str, inside: list[str], work: Work, is_of_worth: Callable[[str], bool]) -> Unsaved:
        """Those at or below a path that git does not list one by one. `inside` names the folders above it."""
        is_folder = os.path.isdir(top)
        if any(map(self.names.is_output_folder, [*inside, os.path.basename(top)] if is_folder else inside)):
            return
        for path in self._walk(top) if is_folder else [top]:
            if os.path.basename(path) == ".git":
                yield from self._repository(os.path.dirname(path), os.path.dirname(path))
            elif is_of_worth(path) and not holds_nothing_written(path):
                yield path, work

    def _walk(self, top: str) -> Iterator[str]:
        """The files below a folder, leaving out output. A repository is given as its `.git` alone."""
        if os.path.islink(top):
            return
        seen = 0
        for folder, subfolders, filenames in os.walk(top):
            if ".git" in subfolders or ".git" in filenames:
                subfolders[:], filenames = [], [".git"]
            if "pyvenv.cfg" in filenames:
                for listed in (subfolders, filenames):
                    listed[:] = [name for name in listed if not is_of_environment(folder, name)]
            subfolders[:] = sorted(name for name in subfolders if not self.names.is_output_folder(name))
            yield from (os.path.join(folder, name) for name in sorted(filenames))
            seen += len(filenames) + 1
            if seen > MAX_ENTRIES_WALKED:
                self.is_complete = False
                return

    def _is_valuable_outside(self, path: str) -> bool:
        own_part = path.removeprefix(self.zones.home).split("/")
        if any(map(self.names.is_cache, own_part)) or own_part[-1] == ".DS_Store":
            return False
        if not os.path.isdir(path) or os.path.islink(path):
            is_leftover = patterns.is_listed(self.names.lists.leftover_files, own_part[-1])
            return not (is_leftover and is_within(path, self.zones.home)) and not holds_nothing_written(path)
        if self.names.is_output_folder(own_part[-1]) and (root := repository_root(path)):
            return self.git.tracks_anything_in(root, path)
        return not os.access(path, os.R_OK) or bool(os.listdir(path))

    def _is_committed(self, path: str) -> bool:
        """Whether another project's repository holds all that is there. What it ignores may be anything."""
        root = repository_root(path)
        if root in ("", path) or is_within(self.zones.home, root):
            return False
        tracked = self.git.try_to_ask(root, "ls-files", "-z", "--stage", "--", path)
        if not tracked or "\x00160000 " in "\0" + tracked:  # a submodule
            return False
        return all(self.names.is_cache(os.path.basename(each)) for each in self._status_below(root, path))


def _is_in_environment(root: str, path: str) -> bool:
    folders = folders_above(path, root)
    return any(is_of_environment(folder, path[len(folder) :].split("/")[1]) for folder in folders)
