"""Every built-in rule, alone, against its own examples; then every token format in awkward views."""

import json

import pytest

from handrail.redaction import detectors, secret_table
from handrail.redaction.redactor import Redactor
from handrail.redaction.token_templates import expand
from support.secrets import built_in_names, built_in_rules, make

RULES = {rule.id: rule for rule in built_in_rules() if not secret_table.is_evidence(rule)}
FORMATS = [name for name, rule in RULES.items() if rule.confidence == "high" and rule.regex]
VIEWS = [
    "refused {} (status 401)",
    "\x1b[1;33m{}\x1b[0m",
    json.dumps({"out": "loaded:\n{}\nready"}),
    json.dumps({"out": "\x1b[1m{}\x1b[0m"}),
    "-{}\r\n",
    "q=a%20{}%20b",
]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_agrees_with_its_examples(name, tmp_path):
    rule = RULES[name]
    redactor = Redactor(secret_table.build([rule])[0], built_in_names(), str(tmp_path), "session")
    assert rule.no_match
    assert rule.match or rule.finder in ("known-value", "learned-value")
    assert [text for text in rule.match if not redactor.find(expand(text))] == []
    assert [text for text in rule.no_match if redactor.find(expand(text))] == []


@pytest.mark.parametrize("name", FORMATS)
def test_a_token_is_hidden_whole_in_any_view(redactor, name):
    token = expand(RULES[name].match[0])
    for view in VIEWS:
        before, _, after = view.partition("{}")
        hidden, [match] = redactor.redact(before + token + after)
        assert match.high
        assert hidden.startswith(before) and hidden.endswith(after)
        assert "webhook" in name or (match.start, match.end) == (len(before), len(before + token))


def test_grep_colouring_part_of_a_token(redactor):
    body = make("{alnum:36}")
    assert body not in redactor.mask(f"\x1b[01;31m\x1b[Kghp_\x1b[m\x1b[K{body}\n")


def test_the_listed_detectors_are_those_of_the_library():
    assert sorted(secret_table.DETECTORS) == sorted(detectors.patterns())


def test_a_short_token_that_happens_to_be_nearly_all_lower_case(redactor):
    assert redactor.find("glrt-" + "_".join(["Wpj", "zkhpq", "4gqwxl4", "vq"]))
