"""Whether an `[event.*]` rule applies to an event, and the findings of rules that wait for a risk."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.outcome import Finding
from handrail.base.rules import EventRule, FieldTest
from handrail.host.payload import Event
from handrail.policy.model import Policy, finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from handrail.base.rules import EventRisk


def fields_hold(rule: EventRule, event: Event) -> bool:
    """What the payload alone says of `on`, `when` and `unless`. May raise SlowPatternError."""
    return event.name in rule.on and _tests_hold(rule, event)


def applies(rule: EventRule, event: Event) -> bool:
    """For a rule that the policy has already chosen by its event or risk. May raise SlowPatternError."""
    return _tests_hold(rule, event) and _project_fits(rule, event)


def risk_findings(
    event: Event,
    policy: Policy,
    risk: EventRisk,
    *,
    detail: str = "",
    subject: str = "",
    paths: Sequence[str] = (),
) -> list[Finding]:
    """A finding for each rule that names a risk which a guard has found at this event."""
    from handrail.guards.exceptions import lifted_by

    return [
        finding(rule, detail=detail, subject=subject, lifted_by=lifted_by(policy, rule, paths))
        for rule in policy.event_risk_rules(risk)
        if _may_apply(rule, event)
    ]


def file_findings(event: Event, policy: Policy, risk: EventRisk, path: str, fault: str) -> list[Finding]:
    """`fault` is the rest of a sentence about the file."""
    detail = f"{path.removeprefix(event.project + '/')} {fault}."
    return risk_findings(event, policy, risk, detail=detail, subject=path, paths=[path])


def _may_apply(rule: EventRule, event: Event) -> bool:
    try:
        return applies(rule, event)
    except patterns.SlowPatternError:
        return True


def _tests_hold(rule: EventRule, event: Event) -> bool:
    return _all_hold(rule.when, event) and not (rule.unless and _all_hold(rule.unless, event))


def _all_hold(tests: Mapping[str, FieldTest], event: Event) -> bool:
    return all(_holds(test, name, event) for name, test in tests.items())


def _holds(test: FieldTest, name: str, event: Event) -> bool:
    value = event.field(name)
    if value is None:
        return test.exists is False and (test.equals, test.glob, test.regex) == (None, None, None)
    text = event.as_text(name)
    return (
        test.exists is not False
        and (test.equals is None or value in test.equals or text in test.equals)
        and (test.glob is None or patterns.matches_any(test.glob, text))
        and (test.regex is None or patterns.matches(test.regex, text))
    )


def _project_fits(rule: EventRule, event: Event) -> bool:
    if rule.subfolders or not (rule.project_has or rule.project_lacks):
        return True
    from handrail.guards.events import checkout

    return bool(checkout.folder_for(rule, event))
