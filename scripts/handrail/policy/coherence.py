"""Checks that concern several keys of one table, and the actions that a rule can take."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from handrail.base.outcome import ACTIONS
from handrail.host.events import EVENTS, FIELD_REFERENCE, LISTED_REPLY_KEYS, REPLY_KEYS, fields_of
from handrail.policy.problems import Position, suggest
from handrail.policy.risks import EVENT_RISKS, SAVEABLE_RISKS

if TYPE_CHECKING:
    from handrail.base.rules import Action

Json = dict[str, Any]

_TOOL_KEYS_NEED = {
    "language": ("code",),
    "code": ("language", "runs"),
    "arguments": ("code",),
    "moves": ("to",),
    "copies": ("to",),
    "to": ("moves", "copies"),
}


def legal_actions(kind: str, rule: Json) -> list[Action]:
    if kind == "event":
        return [action for action in ACTIONS if all(action in EVENTS[name].actions for name in _events(rule))]
    is_call = kind in ("command", "path")
    possible = {"ask": is_call, "defer": is_call, "save": rule.get("risk") in SAVEABLE_RISKS}
    return [action for action in ACTIONS if possible.get(action, True)]


def default_action(kind: str, rule: Json) -> Action:
    if kind != "event" and not only_replies(rule):
        return "ask" if kind in ("command", "path") else "deny"
    return "log" if only_replies(rule) else legal_actions(kind, rule)[-1]


def only_replies(rule: Json) -> bool:
    keys = {key.replace("_", "-") for key in rule}
    if "on" not in keys:  # A task rule's `title` is a test, and no reply.
        return "add-flags" in keys
    return not keys.isdisjoint(REPLY_KEYS) and keys.isdisjoint(("run", "require"))


def check(kind: str, table: Json, where: Position) -> None:
    """`table` has been read: a value that was wrong is None, and has been reported."""
    if table.get("action"):
        check_action(kind, table, table["action"], where / "action")
    if kind in _CHECKS:
        _CHECKS[kind](table, where)


def check_action(kind: str, rule: Json, action: str, where: Position) -> None:
    if action not in (legal := legal_actions(kind, rule)):
        who = " and ".join(_events(rule)) if kind == "event" else f"a {kind} rule"
        if action == "save":
            who = "no copy can make good what this rule stops, so it"
        where.report(f"{who} cannot `{action}`; use one of {', '.join(legal)}")


def _events(rule: Json) -> list[str]:
    return [name for name in rule.get("on", ()) if name]


def _needs_one_of(table: Json, where: Position, *keys: str) -> None:
    if not any(key in table for key in keys):
        where.report(f"this matches nothing; add {' or '.join(f'`{key}`' for key in keys)}")


def _command(rule: Json, where: Position) -> None:
    if not all("argv" in test for test in rule.get("any") or [{}] if test is not None):
        _needs_one_of(rule, where, "argv", "risk", "statement")
    if ("language" in rule) != ("statement" in rule):
        where.report("`language` and `statement` go together; add the other")
    if "add-flags" in rule and rule.keys() & {"risk", "statement"}:
        (where / "add-flags").report("this needs a rule on a call, without `risk` or `statement`")
    if "risk" in rule and "statement" in rule:
        where.report("`risk` and `statement` never hold at once; write two rules")


def _secret(rule: Json, where: Position) -> None:
    searches = sum(key in rule for key in ("regex", "detector", "finder"))
    is_evidence = "printed-by" in rule or ("files" in rule and rule.get("finder") != "known-value")
    if searches + is_evidence != 1:
        where.report("give exactly one of `regex`, `detector` and `finder`, or else `printed-by` or `files`")
    if not all("argv" in test for test in rule.get("printed-by") or () if test is not None):
        (where / "printed-by").report("each table names its command; add `argv`")


def _event(rule: Json, where: Position) -> None:
    events = _events(rule)
    for key in ("when", "unless"):
        for dotted in rule.get(key) or ():
            _check_field(dotted, events, where / key / dotted.partition(".")[0])
    _check_run_keys(rule, events, where)
    for key in LISTED_REPLY_KEYS:
        able = [name for name, kind in EVENTS.items() if key in kind.replies]
        if key in rule and (unable := [name for name in events if name not in able]):
            (where / key).report(f"{unable[0]} takes no `{key}`; these do: {', '.join(able)}")
    if rule.get("risk") and set(events) != set(found_at := EVENT_RISKS[rule["risk"]][0].split()):
        spelled = f'"{found_at[0]}"' if len(found_at) == 1 else str(found_at).replace("'", '"')
        (where / "on").report(f"this risk is found at {' and '.join(found_at)}; use on = {spelled}")
    if "risk" in rule and (extra := [key for key in ("run", "require", *REPLY_KEYS) if key in rule]):
        (where / extra[0]).report("a rule with a `risk` only takes an action; write two rules")


def _check_field(dotted: str, events: list[str], where: Position) -> None:
    if events and (first := dotted.partition(".")[0]) not in (fields := fields_of(events)):
        where.report(f"{' and '.join(events)} has no field `{first}`; {suggest(first, fields)}")


def _check_run_keys(rule: Json, events: list[str], where: Position) -> None:
    alternatives = [(argv, where / "run-by-file") for argv in (rule.get("run-by-file") or {}).values()]
    for argv, at in [(rule.get("run"), where / "run"), *alternatives]:
        if argv and None not in argv:
            _check_run(argv, events, at)
    for key in ("timeout", "run-by-file", "subfolders", "after-changes", "recheck"):
        if key in rule and "run" not in rule:
            (where / key).report("this limits `run`, which the rule does not have")
    if "set-input" in rule:
        for key in rule.keys() & {"run", "require"}:
            (where / key).report("a call is changed before anything runs or is required; write two rules")
    if rule.get("subfolders") and not rule.get("project-has"):
        (where / "subfolders").report("add `project-has`, by which such a folder is known")


def _check_run(argv: list[str], events: list[str], where: Position) -> None:
    words = argv[0].split()
    if not words:
        where.report("the program's name is empty")
    elif len(argv) == 1 and len(words) > 1 and "/" not in words[0]:
        where.report('no shell reads this; write each argument by itself, as in ["pytest", "-q"]')
    for position, argument in enumerate(argv):
        # After a dollar sign, the braces are a shell's.
        for found in re.finditer(rf"(?<!\$){FIELD_REFERENCE}", argument):
            if found[0] == argument and position:
                _check_field(found[1], events, where)
            elif found[1].partition(".")[0] in fields_of(events):
                where.report(f"{found[0]} must be a whole argument, and not the program; split the text")


def _tool(tool: Json, where: Position) -> None:
    for key, partners in _TOOL_KEYS_NEED.items():
        if tool.get(key) and tool.keys().isdisjoint(partners):
            wanted = " or ".join(f"`{each}`" for each in partners)
            (where / key).report(f"this does nothing alone; add {wanted}")
    if tool.keys() >= {"names", "pattern"}:
        where.report("give only one of `names` and `pattern`")


_CHECKS: dict[str, Callable[[Json, Position], None]] = {
    "command": _command,
    "secret": _secret,
    "event": _event,
    "tool": _tool,
    "task": lambda rule, where: _needs_one_of(rule, where, "title", "description", "risk"),
    "except": lambda table, where: _needs_one_of(table, where, "paths", "commands"),
}
