"""Index the rules in force, so that a hook unpacks only those that could concern its event."""

from __future__ import annotations

import marshal
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from handrail.base.locations import upwards
from handrail.base.rules import CommandRule, EventRule, PathRule, Rule, SecretRule
from handrail.policy.cache_file import Sections
from handrail.policy.model import Policy
from handrail.policy.paths import PathMatcher, needed_text
from handrail.policy.resolution import Resolution
from handrail.redaction import secret_table

if TYPE_CHECKING:
    from handrail.policy.model import Head

Json = dict[str, Any]
_ONLY_FOR_PEOPLE = ("match", "no_match", "opt_in", "action_origin")
_NOT_IN_FORCE = "its rules are not in force; the other layers hold"
MAX_PROBLEMS_SHOWN = 10


def compile_policy(resolution: Resolution, rules: list[Rule] | None = None) -> Policy:
    """Of the rules in force, or of the given ones."""
    return Policy(compile_sections(resolution, rules).get)


def compile_sections(resolution: Resolution, rules: list[Rule] | None = None) -> Sections:
    layers = resolution.layers
    rules = layers.in_force() if rules is None else rules
    sections: dict[str, Any] = defaultdict(list)
    for position, rule in enumerate(rules):
        sections[f"rule {position}"] = _for_hooks(rule)
        for name, gate in _index_entries(rule):
            sections[name].append((gate, position))
    for program in layers.programs:
        for name in dict.fromkeys(map(_index_word, program.argv[0])):
            sections[f"program {name}"].append(vars(program))
    sections["secret table"], left_out = secret_table.build(
        [rule for rule in rules if isinstance(rule, SecretRule)]
    )
    sections["exceptions"] = [vars(exception) for exception in layers.exceptions]
    sections["tools"] = [vars(tool) for tool in layers.tools]
    for access in ("read", "write", "delete"):
        sections[f"protected {access}"] = _protected(rules, resolution.project, access)
    sections["names"] = vars(layers.names)
    sections["head"] = _head(resolution, rules, left_out)
    return {name: marshal.dumps(content) for name, content in sections.items()}


def _head(resolution: Resolution, rules: list[Rule], left_out: list[str]) -> Head:
    layers = resolution.layers
    declaring = [each.layer for each in layers.programs] + [each.layer for each in layers.tools]
    locking = {site.layer for _, site in layers.locks if site.layer < max(declaring, default=0)}
    return {
        "settings": _settings(resolution),
        "locks_before_programs": sorted(locking),
        "notices": _notices(resolution),
        "held_back": resolution.held_back,
        "start": resolution.start,
        "project": resolution.project,
        "watches_turns": any(isinstance(rule, EventRule) and rule.after_changes for rule in rules),
        "hash": resolution.hash,
        "is_on": resolution.is_on,
        "incomplete": [*layers.incomplete, *left_out],
    }


def _for_hooks(rule: Rule) -> Json:
    return {key: value for key, value in vars(rule).items() if key not in _ONLY_FOR_PEOPLE}


def _settings(resolution: Resolution) -> Json:
    """A site or user file that cannot be read may ask for a longer retention, so nothing is deleted."""
    unknown = {path for path, has_earlier in resolution.broken.items() if not has_earlier}
    if unknown - {file.path for file in resolution.project_files}:
        return {**vars(resolution.layers.settings), "audit_retention_days": 0}
    return vars(resolution.layers.settings)


def _protected(rules: list[Rule], project: str, access: str) -> tuple[list[str], list[str]]:
    """The paths at or below which the rules match, and all that would redirect them by being a link."""
    matcher = PathMatcher(project)
    chosen = [rule for rule in rules if isinstance(rule, PathRule) and access in rule.access]
    bases = {base for rule in chosen for base in matcher.bases(rule.patterns)}
    return sorted(bases), sorted({path for base in bases for path in upwards(base)})


def _index_word(pattern: Any) -> str:
    return pattern if isinstance(pattern, str) else "*"


def _index_entries(rule: Rule) -> Iterator[tuple[str, Any]]:
    """The sections that list a rule, each with a cheap test that must pass before it is unpacked."""
    if isinstance(rule, (CommandRule, EventRule)) and rule.risk:
        yield f"risk {rule.risk}", None
    elif isinstance(rule, CommandRule):
        yield from [(f"language {rule.language}", None)] if rule.statement else _command_entries(rule)
    elif isinstance(rule, PathRule):
        yield from ((f"path {access}", needed_text(rule.patterns)) for access in rule.access)
    elif isinstance(rule, EventRule):
        yield from ((f"event {name}", _event_gate(rule)) for name in rule.on)
    else:
        yield rule.kind, rule.id


def _command_entries(rule: CommandRule) -> Iterator[tuple[str, Any]]:
    for argv in [rule.argv] if rule.argv else [test.argv for test in rule.any]:
        subcommands = set(map(_index_word, argv[1])) if len(argv) > 1 else {"*"}
        for program in argv[0]:
            if isinstance(program, str):
                yield f"command {program}", None if "*" in subcommands else subcommands
            else:
                yield "command by glob", program


def _event_gate(rule: EventRule) -> tuple[str, list[str]]:
    """A field, and lower-case texts of which it must hold one for the rule to apply."""
    gates = [("", [""])]
    for name, test in rule.when.items():
        if test.regex:
            gates.append((name, test.regex["literals"] or [""]))
        for choices in filter(None, (test.equals, test.glob)):
            pieces = [max(each, key=len) if isinstance(each, list) else each for each in choices]
            gates.append((name, [piece.lower() if isinstance(piece, str) else "" for piece in pieces]))
    return max(gates, key=lambda gate: min(map(len, gate[1])))


def _notices(resolution: Resolution) -> list[str]:
    notices = [str(problem) for problem in resolution.problems[:MAX_PROBLEMS_SHOWN]]
    if (more := len(resolution.problems) - MAX_PROBLEMS_SHOWN) > 0:
        notices.append(f"`handrail check` lists {more} more problems.")
    for path, has_earlier in resolution.broken.items():
        holds = "its last good version holds" if has_earlier else _NOT_IN_FORCE
        notices.append(f"{path} is broken: {holds}.")
    if refused := list(dict.fromkeys(resolution.layers.refused)):
        notices.append(refused[0] + (f" (and {len(refused) - 1} more)." if len(refused) > 1 else "."))
    return notices
