"""Find the programs of a command that print a secret, or show a file that holds one."""

from __future__ import annotations

from collections.abc import Sequence

from handrail.base.outcome import Outcome
from handrail.base.rules import SecretRule
from handrail.effects.effect import Print
from handrail.effects.markers import is_known
from handrail.effects.source import Source
from handrail.guards.tools import matching
from handrail.guards.tools.inspection import Inspection
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.programs import derived_effects
from handrail.redaction import secret_names
from handrail.redaction.known import secret_files
from handrail.redaction.matches import Evidence


def in_command(event: Event, policy: Policy, rules: list[SecretRule]) -> list[Evidence]:
    trace = Inspection(event, policy, Outcome()).read(variables={})
    prints = derived_effects.prints(trace, list(filter(event.input_holds, trace.expanded)))
    found = [
        (rule, each, _rank(each.words))
        for rule in rules
        for each in prints
        if _is_printer(rule, each.source, event.command) or _shows_file(rule, each, policy)
    ]
    related = {source for _, each, _ in found for source in (*each.source.lineage(), *each.searches)}
    is_alone = all(each.source in related or not each.adds_text for each in prints)
    evidence = {}
    for rule, each, rank in sorted(found, key=lambda entry: entry[2]):
        if rank or not rule.needs_name or _shows_file(rule, each, policy):
            ranks = list(map(_rank, each.columns))
            evidence[rule.id] = Evidence(rule, rank, is_alone=is_alone, column_ranks=ranks)
    return list(evidence.values())


def _rank(words: Sequence[str]) -> int:
    return max(map(secret_names.of_argument, words), default=secret_names.NOTHING)


def _is_printer(rule: SecretRule, source: Source, command: str) -> bool:
    return matching.prints_secret(rule, source) and not _is_spelled_out(source, command)


def _is_spelled_out(call: Source, command: str) -> bool:
    """A plain `echo` prints nothing new."""
    return is_known(call.output()) if call.in_script else call.output().strip() in command


def _shows_file(rule: SecretRule, printed: Print, policy: Policy) -> bool:
    return secret_files.any_matches(list(rule.files), printed.files, policy.names)
