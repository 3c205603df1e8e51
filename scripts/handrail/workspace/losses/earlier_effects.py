"""Take the earlier effects of a line, on files and in each repository."""

from __future__ import annotations

import os
from itertools import takewhile

from handrail.base.locations import upwards
from handrail.base.repositories import repository_root
from handrail.base.spelling import real_path
from handrail.effects.markers import is_known
from handrail.effects.on_files import PathEffect, Transfer, backwards
from handrail.effects.on_git import ExportPatch, GitEffect
from handrail.effects.source import Repository
from handrail.workspace.losses.git_ledger import GitLedger
from handrail.workspace.resolver import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.workspace.git import Git
    from handrail.workspace.losses.git_ledger import Dropped
    from handrail.workspace.losses.ledger import Ledger


def root_of(effect: GitEffect, git: Git) -> str:
    """The working tree in which git runs, or a bare repository; or "" if it is not there to be asked."""
    folders = (each.path for each in locate(effect, effect.cwd, follow=True) if each.is_real)
    folder, told = next(filter(os.path.isdir, folders), ""), effect.source.repository
    if not folder or not (told and told.git_folder):
        return folder and max(repository_root(folder), _bare_repository(folder), key=len)
    if not is_known(told.git_folder + told.work_tree) or not os.path.exists(told.git_folder):
        return ""
    configured = git.line(folder, f"--git-dir={told.git_folder}", "config", "core.worktree")
    return real_path(told.work_tree or (os.path.join(told.git_folder, configured) if configured else folder))


def _bare_repository(folder: str) -> str:
    for each in upwards(folder):
        if all(os.path.exists(os.path.join(each, name)) for name in ("HEAD", "objects", "refs")):
            return "" if "/.git/" in each + "/" else each
    return ""


class Replay:
    """It leaves out what git does with another `git_folder`. Empty stands for those that git finds itself."""

    def __init__(self, ledger: Ledger, git_folder: str = "") -> None:
        self._ledger = ledger
        self._git_folder = git_folder
        self._roots: dict[tuple[str, str], str] = {}
        self._repositories: dict[str, GitLedger] = {}
        self._next_depth = 0

    def repository(self, effect: GitEffect) -> GitLedger | None:
        if (effect.source.repository or Repository()).git_folder != self._git_folder:
            return None
        if (key := (effect.source.machine, effect.cwd)) not in self._roots:
            self._roots[key] = root_of(effect, self._ledger.resolver.workspace.git)
        if (root := self._roots[key]) and root not in self._repositories:
            self._repositories[root] = GitLedger(self._ledger, root)
        return self._repositories.get(root)

    def ending_with(self, last: GitEffect, regions: list[str] | None) -> tuple[GitLedger, Dropped]:
        """Take the earlier effects and this one, going on from an earlier replay of the same work."""
        work = frozenset((path, entry.work) for path, entry in self._ledger.entries.by_path.items())
        key = (self._ledger.resolver, self._git_folder, work)
        kept = last.strand.tables if last.strand and regions is None else {}
        replay: Replay = kept.pop(key, self)
        replay = replay if replay._next_depth <= last.depth else self
        replay.up_to(last, regions)
        repository = replay.repository(last)
        assert repository
        dropped = repository.apply(last)
        kept[key], replay._next_depth = replay, last.depth + 1
        return repository, dropped

    def up_to(self, last: PathEffect, regions: list[str] | None = None) -> None:
        """With `regions`, only the effects that can touch the work in them."""
        untaken = takewhile(lambda effect: effect.depth >= self._next_depth, backwards(last.previous))
        earlier = untaken if regions is None else self._touching(regions, last)
        for effect in sorted(earlier, key=lambda effect: effect.depth):
            if not isinstance(effect, GitEffect):
                self._ledger.apply(effect)
            elif repository := self.repository(effect):
                repository.apply(effect)

    def _touching(self, regions: list[str], last: PathEffect) -> set[PathEffect]:
        resolver, waiting, seen = self._ledger.resolver, list(regions), set(regions)
        found: set[PathEffect] = set()
        for region in waiting:
            for effect in resolver.changes.touching(region, last.previous) - found:
                found.add(effect)
                ends = {to for _, to in resolver.transfers(effect)} if isinstance(effect, Transfer) else set()
                if isinstance(effect, ExportPatch):
                    ends = {effect.file}
                waiting += ends - seen
                seen |= ends
        return found
