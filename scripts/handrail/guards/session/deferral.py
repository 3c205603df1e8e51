"""`defer` ends a `claude -p` run before a call. The application that resumes the run lets the call go on."""

from __future__ import annotations

from handrail.base.outcome import Finding, Outcome
from handrail.base.rules import EventRule
from handrail.base.session import Journal
from handrail.host.payload import Event, is_interactive
from handrail.policy.model import Policy

RESUMED = "[resumed]"


def settle(event: Event, outcome: Outcome) -> None:
    deferring = outcome.in_force("defer")
    if is_interactive() or event.is_in_subagent:
        # In a terminal, Claude Code would run the call. A subagent would end without a word, for good.
        for finding in deferring:
            finding.action = "ask"
    elif event.call_id in Journal(event.session, "resumed-calls").read():
        for finding in deferring:
            finding.lifted_by = "" if _is_check(finding) else RESUMED
    elif event.call_id:
        outcome.writes.append(lambda: Journal(event.session, "deferred-calls").add(event.call_id))


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    """SessionStart."""
    deferred, resumed = Journal(event.session, "deferred-calls"), Journal(event.session, "resumed-calls")
    if event.source == "resume" and deferred.read():
        outcome.writes.append(lambda: resumed.add(*deferred.take()))


def _is_check(finding: Finding) -> bool:
    """A rule with a program or a required file holds the call back until that is satisfied."""
    rule = finding.definition
    return isinstance(rule, EventRule) and bool(rule.run or rule.require)
