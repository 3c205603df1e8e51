"""Whether a call is one that prints a secret. Most are ruled out by their words, and are not followed."""

from __future__ import annotations

from handrail.base.session import Journal
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.redaction import secret_names
from handrail.redaction.known import secret_files
from handrail.redaction.matches import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.base.rules import SecretRule
    from handrail.redaction.triggered import Hint


def of(event: Event, policy: Policy, hints: list[Hint], path: str = "") -> list[Evidence]:
    """`path` is the file that the text is from, if it is known."""
    if path:
        by_file = [hint["rule"] for hint in hints if secret_files.matches(hint["files"], path, policy.names)]
        return [Evidence(rule, secret_names.NOTHING, is_alone=True) for rule in _rules(policy, by_file)]
    rules = _possible(policy, hints, event.command_words)
    if (key := event.command_key) and (noted := _in_scripts(event).read()):
        rules += _rules(policy, [entry[len(key) :] for entry in noted if entry.startswith(key)])
    if not rules:
        return []
    from handrail.guards.secrets import printed_secrets

    return printed_secrets.in_command(event, policy, list({rule.id: rule for rule in rules}.values()))


def remember_scripts(event: Event, policy: Policy, words: set[str]) -> None:
    """The words of a command do not show what its scripts run. PreToolUse has followed them, and notes it."""
    if rules := _possible(policy, policy.secret_table()["hints"], words):
        _in_scripts(event).add(*(event.command_key + rule.id for rule in rules), once=True)


def _in_scripts(event: Event) -> Journal:
    return Journal(event.session, "printing-scripts")


def _possible(policy: Policy, hints: list[Hint], words: set[str]) -> list[SecretRule]:
    names_alone = {word.rpartition("/")[2] for word in words}
    by_file = [hint["rule"] for hint in hints if secret_files.any_matches(hint["files"], words, policy.names)]
    by_call = [hint["rule"] for hint in hints if _may_match(hint["commands"], words | names_alone)]
    return _rules(policy, by_file) + [
        rule for rule in _rules(policy, by_call) if not rule.needs_name or _has_secret_name(words)
    ]


def _may_match(tests: list[list[list[str]]], words: set[str]) -> bool:
    return any(all(not words.isdisjoint(choices) for choices in test) for test in tests)


def _has_secret_name(words: set[str]) -> bool:
    return any(secret_names.of_argument(word) for word in words)


def _rules(policy: Policy, rule_ids: list[str]) -> list[SecretRule]:
    return list(filter(None, map(policy.secret_rule, rule_ids)))
