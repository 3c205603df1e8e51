"""Find tests of rules that are legal but can never hold. `handrail check` warns of them."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handrail.base import patterns
from handrail.base.rules import CommandRule, EventRule, FieldTest, Program
from handrail.host import field_values
from handrail.policy.document import Document
from handrail.policy.problems import Position, Problem

# Claude Code has more names than Handrail lists, so an unknown one counts only this near a known one.
_MISSPELT = 0.85
_ALL_INPUTS = [name for names in field_values.INPUTS.values() for name in names]


def find(document: Document, programs: Sequence[Program]) -> list[Problem]:
    """The messages quote no value from the file, which may hold a secret."""
    where = Position(document.path, document.where.source)
    for name, table in document.content.get("event", {}).items():
        rule = EventRule(table)
        for key, tests in (("when", rule.when), ("unless", rule.unless)):
            for field, test in tests.items():
                if cause := next(_causes(rule, field, test), ""):
                    replace(where, keys=("event", name, key, *field.split("."))).report(
                        f"this can never hold: {cause}"
                    )
    for name, table in document.content.get("command", {}).items():
        if _lacks_target(CommandRule(table), programs):
            replace(where, keys=("command", name, "target")).report(
                "this can never hold: the program has no target; declare one, or test `branch` or `flags`"
            )
    return where.problems


def _lacks_target(rule: CommandRule, programs: Sequence[Program]) -> bool:
    aiming = [program.argv for program in programs if program.target or program.same_as]
    named = [test.argv for test in (rule, *rule.any) if test.argv and (rule.target or test.target)]
    return any(not any(all(map(_may_agree, argv, other)) for other in aiming) for argv in named)


def _may_agree(words: Sequence[patterns.Pattern], globs: Sequence[patterns.Pattern]) -> bool:
    return any(not isinstance(word, str) or patterns.matches_any(globs, word) for word in words)


def _causes(rule: EventRule, field: str, test: FieldTest) -> Iterator[str]:
    if test.exists is False and (test.equals or test.glob or test.regex):
        yield "a field that does not exist has no value; remove `exists = false`"
    if test.exists is not False:
        yield from _about_name(rule, field)
    for value in test.equals or ():
        yield from _about_value(rule, field, value)
    for glob in test.glob or ():
        yield from _about_glob(rule, field, glob)


def _about_name(rule: EventRule, field: str) -> Iterator[str]:
    outer, _, inner = field.partition(".")
    if inner and outer in (*field_values.TEXTS, *field_values.ABSOLUTE_PATHS, *field_values.BOOLEANS):
        yield f"`{outer}` has no fields; test it directly"
    if not inner or outer != field_values.TOOL_INPUT:
        return
    name, tool_test = inner.partition(".")[0], rule.when.get(field_values.TOOL_NAME)
    tools = [str(tool) for tool in tool_test.equals or tool_test.glob or ()] if tool_test else []
    if tools and all(tool in field_values.INPUTS for tool in tools):
        known = [each for tool in tools for each in field_values.INPUTS[tool]]
        if name not in known:
            yield f"the input of {' and '.join(tools)} has only {', '.join(dict.fromkeys(known))}"
    elif not tool_test and (meant := _meant(name, _ALL_INPUTS)):
        yield f"no built-in tool has this input; did you mean `{meant}`?"


def _about_value(rule: EventRule, field: str, value: str | bool | float) -> Iterator[str]:
    choices = [choice for event in rule.on for choice in field_values.choices(event, field)]
    if field in field_values.BOOLEANS and str(value) not in ("true", "false") and not isinstance(value, bool):
        yield "the field is true or false; write that without quotes"
    if not isinstance(value, str):
        return
    if field == field_values.EVENT_NAME and value not in rule.on:
        yield "the rule is not `on` this event"
    if (choices or field in field_values.ABSOLUTE_PATHS) and set(value) & set("*|"):
        yield "`equals` takes plain text; use `glob` for a wildcard, and a list for alternatives"
    if field in field_values.ABSOLUTE_PATHS and not value.startswith("/"):
        yield 'the path is absolute; use `glob`, as in "*/src/app.py"'
    if meant := _meant(value, choices):
        yield f"did you mean `{meant}`?"


def _about_glob(rule: EventRule, field: str, glob: patterns.Pattern) -> Iterator[str]:
    if isinstance(glob, str):
        yield from _about_value(rule, field, glob)
    elif isinstance(glob, list) and field in field_values.ABSOLUTE_PATHS and glob[0][:1] not in ("", "/"):
        yield 'the path is absolute; start the glob with */, as in "*/src/*"'
    elif isinstance(glob, list) and field == field_values.TOOL_NAME and glob[0]:
        meant = [tool for tool in field_values.TOOLS if tool.lower().startswith(glob[0].lower())]
        if meant and not any(tool.startswith(glob[0]) for tool in meant):
            yield f"names are case-sensitive; did you mean `{meant[0]}`?"


def _meant(word: str, known: Sequence[str]) -> str:
    spelled = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word.strip().lower(), spelled, n=1, cutoff=_MISSPELT)
    return spelled[close[0]] if close and word not in known else ""
