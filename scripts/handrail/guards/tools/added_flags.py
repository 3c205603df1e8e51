"""Put a rule's `add-flags` into the text of a command.

The text is changed where it names the call, and then read again. Only a change that gives the call those
flags is kept, so quotes, wrappers and nested shells need no code of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from handrail.base.outcome import strictness
from handrail.base.rules import CommandRule
from handrail.effects.effect import Run
from handrail.effects.markers import is_known, quote
from handrail.effects.trace import Trace
from handrail.guards.tools import matching
from handrail.guards.tools.inspection import Inspection
from handrail.host import tool_input
from handrail.policy.model import finding
from handrail.programs.call import Call

MAX_ATTEMPTS = 200
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,:/@%")
_WORD_ENDS = " \t\n;&|<>)`'\""


def judge(rules: list[CommandRule], trace: Trace, inspection: Inspection) -> None:
    event, changing = inspection.event, []
    command = event.command
    for rule in filter(inspection.counts, rules):
        if not (calls := _matched(rule, trace, inspection)):
            continue
        found = finding(rule, subject=event.subject)
        if lacking := _lacking(calls, rule.add_flags):
            flags = " ".join(_missing(lacking[0], rule.add_flags))
            if changed := _place(command, rule, partial(_read_again, rule, inspection)):
                command, found.detail = changed, f"Added {flags}."
                changing.append(found)
            else:
                found.action = max(found.action, "ask", key=strictness)
                found.detail = f"Could not add {flags} to `{lacking[0]}`."
        inspection.report(found)
    for found in changing:
        found.new_input = tool_input.with_command(command)


def _matched(rule: CommandRule, trace: Trace, inspection: Inspection) -> list[Call]:
    calls = (run.source for run in trace.all(Run) if not run.by_library)
    return [
        call
        for call in calls
        if isinstance(call, Call)
        and (not call.is_dry_run or not _missing(call, rule.add_flags))
        and matching.holds(rule, call, inspection.event.project) is not False
        and not inspection.lift(rule, call)[0]
    ]


def _read_again(rule: CommandRule, inspection: Inspection, command: str) -> tuple[list[Call], Trace]:
    trace = inspection.read_command(command)
    return _matched(rule, trace, inspection), trace


def _place(command: str, rule: CommandRule, read: Callable[[str], tuple[list[Call], Trace]]) -> str:
    """Empty if the flags cannot be placed."""
    waiting, attempts = _lacking(read(command)[0], rule.add_flags), iter(range(MAX_ATTEMPTS))
    while waiting:
        call, words = waiting[0], _missing(waiting[0], rule.add_flags)
        changes = () if _contradicts(call, words) else _insertions(command, call, rule, words)
        for changed, _ in zip(changes, attempts):
            calls, trace = read(changed)
            left = _lacking(calls, rule.add_flags)
            has_arrived = any(_extends(run.source.argv, call, words) for run in trace.all(Run))
            if has_arrived and len(left) < len(waiting):
                command, waiting = changed, left
                break
        else:
            return ""
    return command


def _lacking(calls: list[Call], flags: Sequence[str]) -> list[Call]:
    return [call for call in calls if _missing(call, flags)]


def _missing(call: Call, flags: Sequence[str]) -> list[str]:
    """The options that the call lacks, each with the value that follows it."""
    starts = [at for at, word in enumerate(flags) if at == 0 or word.startswith("-")]
    options = (flags[start:end] for start, end in zip(starts, [*starts[1:], len(flags)]))
    return [word for option in options if not _has(call, "=".join(option)) for word in option]


def _has(call: Call, option: str) -> bool:
    own = call.argv[: call.argv.index("--")] if "--" in call.argv else call.argv
    return option in (*own, *map("=".join, zip(own, own[1:]))) or (len(option) == 2 and call.has(option))


def _contradicts(call: Call, words: list[str]) -> bool:
    """The call's own `--dry-run=none` or `--no-dry-run` would come later, and win."""
    names = {word.partition("=")[0] for word in words if word.startswith("-")}
    names |= {"--no-" + name.lstrip("-") for name in names}
    return any(word.partition("=")[0] in names for word in call.argv[1:])


def _insertions(command: str, call: Call, rule: CommandRule, words: list[str]) -> Iterator[str]:
    """After the last word that the rule names, as the call or one of its callers spells it."""
    anchors = matching.words_named(rule, call)[-1:] or [each.argv[0] for each in call.lineage() if each.argv]
    text = "".join(" " + (word if word and _PLAIN.issuperset(word) else quote(word)) for word in words)
    for anchor in filter(is_known, filter(None, anchors)):
        end = 0
        while (start := command.find(anchor, end)) >= 0:
            end = start + len(anchor)
            if command[end : end + 1] in _WORD_ENDS:
                yield command[:end] + text + command[end:]
            if command[end : end + 1] in ("'", '"'):
                yield command[: end + 1] + text + command[end + 1 :]


def _extends(changed: Sequence[str], call: Call, words: list[str]) -> bool:
    before, after = _comparable(call.argv), _comparable(changed)
    return any(after == [*before[:at], *words, *before[at:]] for at in range(1, len(before) + 1))


def _comparable(argv: Sequence[str]) -> list[str]:
    """Markers, and the names of temporary files, differ from one reading to the next."""
    return [word if is_known(word) and ".new" not in word else "" for word in argv]
