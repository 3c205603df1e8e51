"""Decide whether an `[except.*]` table lifts a rule here."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.rules import Rule
from handrail.policy.model import Policy
from handrail.policy.paths import PathMatcher
from handrail.programs.arguments import STATEMENT_LANGUAGES, Arguments, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.patterns import Pattern
    from handrail.effects.source import Source


def lifted_by(policy: Policy, rule: Rule, paths: Sequence[str] = (), source: Source | None = None) -> str:
    """The id of an exception that covers the source or its caller, or else of those that cover every path.

    A path counts as the file that it leads to, so that a link cannot borrow an exception.
    """
    exceptions = policy.exceptions(rule)
    if not exceptions:
        return ""
    commands = [each.argv for each in source.lineage() if any(each.argv)] if source else []
    matcher = PathMatcher(policy.project)
    try:
        for exception in exceptions:
            if any(_covers(wanted, argv, policy) for wanted in exception.commands for argv in commands):
                return exception.id
        covering = [
            next((each.id for each in exceptions if matcher.matches(each.paths, path)), "")
            for path in map(os.path.realpath, paths)
        ]
    except patterns.SlowPatternError:
        return ""
    return covering[0] if covering and all(covering) else ""


def _covers(wanted: Sequence[Pattern], argv: Sequence[str], policy: Policy) -> bool:
    """A script is the same command however it is started: `bash ci/test.sh` or `./ci/test.sh`."""
    script, *arguments = _from_script(argv, policy)
    as_script = [[name, *arguments] for name in (script, f"./{script}")]
    if any(_matches(wanted, each) for each in (argv, [os.path.basename(argv[0]), *argv[1:]], *as_script)):
        return True
    literal = [word for word in wanted[:2] if isinstance(word, str)]
    if len(literal) < 2 or len(start := _from_script(literal, policy)) != 1:
        return False
    return _matches([*start, *wanted[2:]], as_script[0])


def _from_script(argv: Sequence[str], policy: Policy) -> list[str]:
    """Without the interpreter and its options, if it is given a script."""
    call = Arguments(argv, policy.declarations(program_name(argv[0])))
    is_interpreted = call.declaration.language not in STATEMENT_LANGUAGES and not call.select("code")
    scripts = call.select("script") if is_interpreted else []
    name, *arguments = [scripts[0], *call.rest] if scripts else argv
    return [os.path.normpath(name), *arguments]


def _matches(wanted: Sequence[Pattern], argv: Sequence[str]) -> bool:
    if wanted[-1] == patterns.glob("*"):
        wanted, argv = wanted[:-1], argv[: len(wanted) - 1]
    return len(wanted) == len(argv) and all(map(patterns.matches, wanted, argv))
