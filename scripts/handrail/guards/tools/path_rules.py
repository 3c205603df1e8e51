"""Apply the `[path.*]` rules to effects on files."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.locations import is_within
from handrail.base.spelling import real_path
from handrail.base.text import name_first
from handrail.effects.markers import DOWNLOAD, UNKNOWN, absolute, is_known
from handrail.effects.on_files import (
    ChangeMode,
    Copy,
    Delete,
    MakeFolder,
    Move,
    Overwrite,
    PathEffect,
    Read,
    Transfer,
    Write,
)
from handrail.effects.on_git import CheckOut, RemoveTracked
from handrail.policy.model import finding
from handrail.policy.paths import PathMatcher, plausible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.base.rules import Access, PathRule
    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection

MAX_PATHS_WALKED = 50_000
_LONGEST_PATH = 4096
_VERBS = {"read": "Reads", "write": "Writes to", "delete": "Deletes"}


class PathJudge:
    def __init__(self, trace: Trace, inspection: Inspection) -> None:
        self._trace = trace
        self._inspection = inspection
        self._policy = inspection.policy
        self._matcher = PathMatcher(inspection.event.project)
        self._seen: set[tuple[str, ...]] = set()
        self._links: dict[Access, list[tuple[str, str]]] = {}
        self._effect: PathEffect | None = None  # the one being judged

    def judge(self) -> None:
        for effect in self._trace.all(PathEffect):
            if effect.source.machine == "remote":
                continue
            self._effect = effect
            for access, names, is_tree in _accesses(effect):
                usable = [name for name in names if name and len(os.path.normpath(name)) < _LONGEST_PATH]
                self._judge_access(effect, access, usable, is_tree)

    def _judge_access(self, effect: PathEffect, access: Access, names: list[str], is_tree: bool) -> None:
        source = effect.source
        exact = list(filter(is_known, (absolute(effect.cwd, name) for name in names if source.is_local)))
        is_guess = isinstance(effect, Read) and effect.is_guess
        self._judge_paths(access, list(filter(os.path.isfile, exact)) if is_guess else exact, source)
        if is_tree:
            for path in exact:
                self._judge_tree(access, path, source)
        if access == "write" and isinstance(effect, Transfer) and exact:
            self._judge_arrivals(effect)
        if len(exact) < len(names):
            self._judge_listed(effect, access, names, is_tree)

    def _judge_paths(self, access: Access, paths: Sequence[str], source: Source) -> None:
        """Each path counts as it is written, and as the file that it leads to."""
        if not (usable := [path for path in paths if "\0" not in path]):
            return
        # Deleting a link leaves the file that it leads to.
        reals = (real_path(path, follow=access != "delete") for path in usable)
        spellings = list(dict.fromkeys([*map(os.path.normpath, usable), *reals]))
        if access not in self._links:
            self._links[access] = self._policy.links(access)
        links = self._links[access]
        spellings += [
            link + path[len(real) :] for link, real in links for path in spellings if is_within(path, real)
        ]
        for rule in filter(self._inspection.counts, self._policy.path_rules(access, spellings)):
            self._report(rule, access, self._matching(rule, spellings), source)

    def _judge_tree(self, access: Access, path: str, source: Source) -> None:
        for rule, found in self._protected_below(access, path):
            root = real_path(path)
            self._report(
                rule, access, [each for each in found if source.filter.admits(each[len(root) :])], source
            )

    def _judge_arrivals(self, transfer: Transfer) -> None:
        """The files of a folder that is copied or moved, at their new paths."""
        for origin in filter(os.path.isdir, filter(str.isprintable, transfer.paths)):
            real = real_path(transfer.destination)
            rules = [rule for rule in self._policy.path_rules("write", None) if self._starts(rule, real)]
            names = [path[len(origin) :].lstrip("/") for path in self._walk(origin)] if rules else []
            arrivals = [f"{folder}/{name}" for folder in {transfer.destination, real} for name in names]
            wanted = [pattern for rule in rules for pattern in rule.patterns]
            suspects = [*plausible(wanted, arrivals), *filter(os.path.islink, arrivals)]
            self._judge_paths("write", suspects, transfer.source)

    def _judge_listed(self, effect: PathEffect, access: Access, names: list[str], is_tree: bool) -> None:
        """Names from find and the like are only listed if a protected file could be among them."""
        source, trace = effect.source, self._trace
        if source.is_local and trace.listings.keys().isdisjoint("".join(names)):
            return
        from handrail.workspace import listed_names
        from handrail.workspace.resolver import PathResolver

        roots = list(source.mounts.values())
        if source.is_local:
            roots = [root for name in names for root in listed_names.roots(trace, name, effect.cwd)]
        folders = filter(str.isprintable, roots)
        below = [
            path for each in folders for _, found in self._protected_below(access, each) for path in found
        ]
        if not below and not self._policy.path_rules(access, roots):
            return
        for resolved in PathResolver(trace, self._inspection.workspace, towards=below).of(effect, names):
            if resolved.is_here and resolved.path:
                self._judge_paths(access, [resolved.path], source)
                if is_tree or not resolved.is_exact:
                    self._judge_tree(access, resolved.path, source)

    def _protected_below(self, access: Access, path: str) -> Iterator[tuple[PathRule, list[str]]]:
        if not os.path.isdir(path) or (access == "delete" and os.path.islink(path)):
            return
        folder = real_path(path)
        for rule in filter(self._inspection.counts, self._policy.path_rules(access, None)):
            below = [each for start in self._starts(rule, folder) for each in self._walk(start)]
            found = self._matching(rule, below) if below else []
            if found and access == "delete":
                # Removing a whole worktree is routine, and leaves the project's own files.
                gone = [worktree for worktree in self._matcher.roots("")[1:] if is_within(worktree, folder)]
                found = [each for each in found if not any(is_within(each, worktree) for worktree in gone)]
            if found:
                yield rule, found

    def _starts(self, rule: PathRule, folder: str) -> set[str]:
        """Where, within a folder, the rule's patterns could match."""
        bases = self._matcher.bases(rule.patterns)
        below = {base for base in bases if is_within(base, folder)}
        if not (above := {base for base in bases if is_within(folder, base)}):
            return below
        # A cache is large, and is only searched for a pattern that names it.
        is_cache = self._inspection.workspace.names.is_cache(os.path.basename(folder))
        return below if is_cache and above.issubset(self._matcher.roots("/")) else {folder}

    def _walk(self, start: str) -> list[str]:
        """The path itself, if it exists, and those below it outside caches and `.git`."""
        found = [start] if os.path.lexists(start) else []
        for folder, subfolders, filenames in os.walk(start):
            found += [os.path.join(folder, name) for name in (*subfolders, *filenames)]
            subfolders[:] = [
                s for s in subfolders if s != ".git" and not self._inspection.workspace.names.is_cache(s)
            ]
            if len(found) > MAX_PATHS_WALKED:
                break
        return found

    def _matching(self, rule: PathRule, paths: list[str]) -> list[str]:
        try:
            return [
                path for path in plausible(rule.patterns, paths) if self._matcher.matches(rule.patterns, path)
            ]
        except patterns.SlowPatternError as error:
            self._inspection.fail(f"in {rule.id}, {error}")
            return []

    def _report(self, rule: PathRule, access: Access, paths: list[str], source: Source) -> None:
        if not (paths := [path for path in paths if not rule.existing or os.path.lexists(path)]):
            return
        if rule.by_hand and not _is_by_hand(self._effect):
            return
        event = self._inspection.event
        exception, paths = self._inspection.lift(rule, source, paths)
        if (key := (rule.id, rule.origin, exception)) not in self._seen:
            self._seen.add(key)
            shown = name_first([path.removeprefix(event.project + "/") for path in paths], "path")
            detail = f"{_VERBS[access]} {shown}."
            self._inspection.report(finding(rule, detail=detail, subject=event.subject, lifted_by=exception))


def _accesses(effect: PathEffect) -> Iterator[tuple[Access, Sequence[str], bool]]:
    """The kind of access, the names, and whether it reaches into folders."""
    if isinstance(effect, (Read, Copy)):
        yield "read", effect.names, isinstance(effect, Copy) or effect.recursive
    elif isinstance(effect, (Write, Overwrite, ChangeMode)):
        yield "write", effect.names, effect.recursive
    elif isinstance(effect, MakeFolder):
        new = [name for name in effect.names if not _is_folder(absolute(effect.cwd, name), effect.source)]
        yield "write", new, False
    elif isinstance(effect, CheckOut) and effect.revision not in ("HEAD", "@"):
        # To restore a file from the index or from HEAD is no change of it.
        yield "write", effect.names, False
    elif isinstance(effect, (Delete, Move, RemoveTracked)):
        yield "delete", effect.names, not isinstance(effect, Delete) or effect.recursive
    if isinstance(effect, Transfer):
        yield "write", [effect.to], False
        if effect.mirrors:
            yield "delete", [effect.to], True


def _is_folder(path: str, source: Source) -> bool:
    return source.is_local and is_known(path) and os.path.isdir(path)


def _is_by_hand(effect: PathEffect | None) -> bool:
    if isinstance(effect, Overwrite):
        return not any(_generates(part) for part in effect.content or () if not isinstance(part, str))
    return not isinstance(effect, (CheckOut, ChangeMode))


def _generates(source: Source) -> bool:
    """Unlike echo and sed, it prints nothing that the command spells out."""
    return not source.passes_on and not source.prints_nothing and source.output() in (UNKNOWN, DOWNLOAD)
