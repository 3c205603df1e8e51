"""Compile secret rules into the plain values that a Redactor runs on. Runs when a policy is compiled."""

from __future__ import annotations

import marshal
import re
from typing import TYPE_CHECKING, NamedTuple

from handrail.base import literals
from handrail.base.rules import SecretRule
from handrail.redaction import detectors, keywords
from handrail.redaction.finders import registry
from handrail.redaction.matches import kind_of
from handrail.redaction.word_lists import WORDS

if TYPE_CHECKING:
    from handrail.redaction.known.variables import Reading
    from handrail.redaction.triggered import Hint, SecretTable

FINDERS = {name: finder.description for name, finder in registry.FINDERS.items()}
DETECTORS = frozenset(WORDS["detectors"])
# A built-in regex with none of these can only match within one word.
_CROSSES_WORDS = re.compile(r"\\s| |\[\^")


class Search(NamedTuple):
    method: str
    argument: str
    keywords: list[str]


def build(rules: list[SecretRule]) -> tuple[SecretTable, list[str]]:
    """The table, and the ids of the rules left out because detect-secrets is missing."""
    patterns = detectors.patterns() if any(rule.detector for rule in rules) else {}
    rows: list[bytes] = []
    in_words: keywords.Entries = []
    in_scanned: keywords.Entries = []
    in_original: keywords.Entries = []
    entries = {"token": in_words, "detected-token": in_words, "exact": in_original}
    for rule in sorted(rules, key=_precedence):
        high = rule.confidence == "high"
        for search in _searches(rule, patterns):
            words = rule.keywords or search.keywords or [""]
            entries.get(search.method, in_scanned).extend((keywords.fold(word), len(rows)) for word in words)
            row = (rule.id, kind_of(rule), high, rule.action, search.method, search.argument)
            rows.append(marshal.dumps(row))
    left_out = [rule.id for rule in rules if rule.detector and rule.detector not in patterns]
    table: SecretTable = {
        "rows": rows,
        "in_words": keywords.build(in_words),
        "in_scanned": keywords.build(in_scanned),
        "in_original": keywords.build(in_original),
        "hints": [_hint(rule) for rule in rules if is_evidence(rule)],
        "files": _files(rules),
    }
    return table, left_out


def is_evidence(rule: SecretRule) -> bool:
    """Whether the rule goes by where a text is from, and not by what is in it."""
    return not (rule.regex or rule.detector or rule.finder)


def _hint(rule: SecretRule) -> Hint:
    commands = [
        [[str(word) for word in choices] for choices in test.argv if all(map(_is_plain_word, choices))]
        for test in rule.printed_by
    ]
    return {"rule": rule.id, "files": list(rule.files), "commands": commands}


def _is_plain_word(pattern: object) -> bool:
    return isinstance(pattern, str) and "/" not in pattern


def _files(rules: list[SecretRule]) -> dict[Reading, list[str]]:
    globs: dict[Reading, list[str]] = {}
    for rule in rules:
        if rule.files and rule.action == "deny":
            reading: Reading = "random" if rule.needs_name else "whole"
            globs.setdefault("named" if rule.finder else reading, []).extend(rule.files)
    return globs


def _precedence(rule: SecretRule) -> tuple[int, bool, int]:
    """Where matches overlap, the most specific rule names the placeholder."""
    finder = list(FINDERS).index(rule.finder) if rule.finder else -1
    return finder, bool(rule.detector), -rule.layer


def _searches(rule: SecretRule, patterns: dict[str, list[str]]) -> list[Search]:
    built_in = rule.layer == 0
    if is_evidence(rule):
        return []
    if rule.finder:
        return [Search("finder", rule.finder, registry.FINDERS[rule.finder].keywords)]
    if rule.detector:
        method = "detected-token" if built_in else "detected"
        regexes = patterns.get(rule.detector, [])
    else:
        regexes = [rule.regex]
        method = "exact"
        if built_in:
            method = "phrase" if _CROSSES_WORDS.search(regexes[0]) else "token"
    return [Search(method, regex, literals.required_literals(regex)) for regex in regexes]
