"""A command rule's tests on a call's folder, project, branch and target. None is an unknown answer."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from handrail.base import locations, patterns
from handrail.base.repositories import in_other_worktrees, repository_root
from handrail.effects import disk
from handrail.effects.markers import is_known, known_prefix
from handrail.programs import targets
from handrail.programs.git.head import current_branch

if TYPE_CHECKING:
    from handrail.base.patterns import Pattern
    from handrail.base.rules import CallTest, CommandRule
    from handrail.programs.call import Call


def answers(
    test: CallTest, call: Call, rule: CommandRule, project: str, *, lifts: bool
) -> Iterator[bool | None]:
    """The cheapest come first. One target makes a rule fire, but a test that `lifts` it must cover all."""
    is_visible = call.is_local and is_known(call.cwd)
    if test.cwd:
        yield _is_in(test.cwd, call.cwd, rule, project) if is_visible else None
    if test.project_has or test.project_lacks:
        if is_visible:
            yield _project_fits(test, call, call.cwd, project)
        else:  # A file that the project lacks is no cause to ask about a folder that cannot be seen.
            yield None if not test.project_has or _project_fits(test, call, project, project) else False
    if test.branch:
        yield _fits(test.branch, current_branch(call))
    if test.target:
        found = [_fits(test.target, target) for target in targets.of(call)]
        ranking = (False, None, True) if lifts else (True, None, False)
        yield min(found, key=ranking.index, default=False)


def describe(call: Call) -> str:
    known = [target for target in targets.of(call) if is_known(target)]
    return f"Its target is {', '.join(dict.fromkeys(known))}." if known else ""


def _fits(globs: Sequence[Pattern], value: str) -> bool | None:
    if is_known(value):
        return bool(value) and patterns.matches_any(globs, value)
    # Whatever follows `fix/`, the name is not main.
    start = known_prefix(value)
    return (
        None
        if any(start.startswith(each) or each.startswith(start) for each in map(_start, globs))
        else False
    )


def _start(pattern: Pattern) -> str:
    """The text before a glob's first wildcard."""
    if isinstance(pattern, Mapping):
        return re.split(r"[*?\[]", pattern["written"])[0]
    return pattern if isinstance(pattern, str) else pattern[0]


def _is_in(globs: Sequence[Pattern], cwd: str, rule: CommandRule, project: str) -> bool:
    """A glob covers the folders below the one that it names. It starts where the rule's file does."""
    cwd, names = os.path.realpath(cwd), []
    tops = sorted((os.path.realpath(project), *in_other_worktrees(project)), key=len, reverse=True)
    top = next((each for each in tops if locations.is_within(cwd, each)), "")
    for base in (os.path.normpath(f"{top}/{each}") for each in rule.folders if top):
        if locations.is_within(cwd, base):
            names += [os.path.relpath(folder, base) for folder in locations.upwards(cwd, base)[:-1]] or ["."]
    names += [f"./{name}" for name in names]
    absolute = locations.upwards(cwd)
    absolute += ["~" + folder.removeprefix(locations.home()) for folder in absolute]
    for each in globs:
        choices = absolute if _start(each).startswith(("/", "~")) or not top else names
        if any(patterns.matches(each, name) or patterns.matches(each, name + "/") for name in choices):
            return True
    return False


def _project_fits(test: CallTest, call: Call, cwd: str, project: str) -> bool:
    """Going up from the call's folder, what the project has must come before what it lacks."""
    cwd = os.path.normpath(cwd)
    top = repository_root(cwd) or (project if locations.is_within(cwd, project) else cwd)
    for folder in locations.upwards(cwd, top):
        if _has(call, folder, test.project_lacks):
            return False
        if _has(call, folder, test.project_has):
            return True
    return not test.project_has


def _has(call: Call, folder: str, files: Mapping[str, str]) -> bool:
    for pattern, wanted in files.items():
        named = os.path.join(folder, pattern)
        found = glob.iglob(os.path.join(glob.escape(folder), pattern), recursive=True)
        for path in [named] if disk.is_written(named, call.history) else found:
            if not wanted or wanted in disk.text_or("", path, call.history):
                return True
    return False
