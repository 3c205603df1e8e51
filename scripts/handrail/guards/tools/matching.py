"""Match a `[command.*]` rule against a call. No other judge reads a call's words."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.rules import CommandRule
from handrail.effects.markers import UNSET, show
from handrail.programs.arguments import ANY_WORDS
from handrail.programs.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from handrail.base.patterns import Pattern
    from handrail.base.rules import CallTest, SecretRule
    from handrail.effects.source import Source
    from handrail.policy.model import Policy


def candidates(source: Source, policy: Policy) -> list[CommandRule]:
    """The rules with an `argv` that may match."""
    if not isinstance(source, Call) or source.is_dry_run:
        return []
    words = [*source.operands, *source.rest]
    return [rule for name in _names(source) for rule in policy.command_rules(name, _path(source), words)]


def words_of(sources: Iterable[Source]) -> set[str]:
    """A test whose `argv` needs any other word matches none of these."""
    return {word for source in sources for word in source.argv}


def holds(rule: CommandRule, source: Source, project: str = "/") -> bool | None:
    """None if that depends on a target, a branch or a folder that is not known. Raises SlowPatternError."""
    call = source if isinstance(source, Call) else Call([source.program], [], source.cwd)
    if not (found := _match(rule, call, 0)):
        return False

    def answer(test: CallTest, lifts: bool = False) -> bool | None:
        return _conditions_hold(test, call, rule, project, lifts=lifts) if _match(test, *found) else False

    def answers() -> Iterator[bool | None]:
        if rule.any:
            yield _some(map(answer, rule.any))
        yield _negated(_some(answer(test, lifts=True) for test in rule.unless))
        yield _conditions_hold(rule, call, rule, project, lifts=False)

    return _every(answers())


def prints_secret(rule: SecretRule, source: Source) -> bool:
    """Whether one of the rule's `printed-by` holds."""
    tests = list(map(vars, rule.printed_by))
    return bool(tests and holds(CommandRule({"any": tests}), source))


def describe_target(rule: CommandRule, source: Source) -> str:
    if not isinstance(source, Call) or not any(test.target for test in (rule, *rule.any)):
        return ""
    from handrail.guards.tools import call_conditions

    return call_conditions.describe(source)


def words_named(rule: CommandRule, call: Call) -> list[str]:
    """The operands up to the end of the rule's `argv`, for a call that it matches."""
    found = filter(None, (_match(test, call, 0) for test in (rule, *rule.any)))
    return max((whole.operands[:end] for whole, end in found), key=len, default=[])


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _some(answers: Iterable[bool | None]) -> bool | None:
    found: bool | None = False
    for answer in answers:
        if answer:
            return True
        found = None if answer is None else found
    return found


def _every(answers: Iterable[bool | None]) -> bool | None:
    return _negated(_some(map(_negated, answers)))


def _conditions_hold(
    test: CallTest, call: Call, rule: CommandRule, project: str, *, lifts: bool
) -> bool | None:
    if not (test.target or test.branch or test.cwd or test.project_has or test.project_lacks):
        return True
    from handrail.guards.tools import call_conditions

    return _every(call_conditions.answers(test, call, rule, project, lifts=lifts))


def _match(test: CallTest, call: Call, start: int) -> tuple[Call, int] | None:
    """The call as the test reads it, and where its operands go on after the subcommand."""
    if test.argv:
        globs, *words = test.argv
        # A rule on the bare program may be there to prefer one of its names.
        names = _names(call) if words else [call.program]
        pairs = ((glob, _path(call) if "/" in str(glob) else name) for glob in globs for name in names)
        if not any(patterns.matches(*pair) for pair in pairs):
            return None
        if _goes_into_rest(words, call) and (call := call.with_rest()).has("--help"):
            return None
        if (end := call.match_words(words)) is None:
            return None
        start = end
    if not call.has_all(test, start):
        return None
    settings = (f"{name}={value}" for name in call.variables if (value := call.variable(name)) != UNSET)
    if test.env and not any(patterns.matches_any(test.env, each) for each in settings):
        return None
    runners = (each.program for each in call.lineage() if each is not call)
    if test.run_by and not any(patterns.matches_any(test.run_by, each) for each in runners):
        return None
    return (call, start) if not test.text or patterns.matches(test.text, _text(call)) else None


def _names(call: Call) -> list[str]:
    """`python`, `python3` and `python3.12` are one program to whoever writes a rule."""
    stem = call.program.rstrip("0123456789.")
    if stem not in call.names.versioned_programs:
        return [call.program]
    return list(dict.fromkeys((call.program, stem, f"{stem}3")))


def _path(call: Call) -> str:
    """Where the program is, if it is named by its path, or is a script that an interpreter is given."""
    name = call.argv[0]
    return os.path.normpath(os.path.join(call.cwd, name)) if "/" in name or "." in name else name


def _goes_into_rest(words: Sequence[Sequence[Pattern]], call: Call) -> bool:
    """Whether the words name a script or a wrapped command, as in `php artisan down` and `npx deployer`."""
    if not call.rest or not words or ANY_WORDS in words:
        return False
    end = call.match_words(words)
    return end is None or (bool(call.select("script")) and end == len(call.operands))


def _text(call: Call) -> str:
    arguments = " ".join(call.argv[1:])
    return show(f"{arguments}\n{call.input()}" if call.stdin else arguments)
