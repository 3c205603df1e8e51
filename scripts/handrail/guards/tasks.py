"""The gate on task titles and descriptions."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.outcome import Outcome
from handrail.base.rules import TaskRule
from handrail.guards import failure
from handrail.host.payload import Event
from handrail.policy.model import Policy, finding


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    if not (task := event.task):
        return
    for rule in policy.task_rules():
        try:
            if fault := find_fault(rule, task, policy, event.session):
                outcome.findings.append(finding(rule, detail=fault, subject=task.get("title", "")))
        except patterns.SlowPatternError as error:
            failure.report(event, outcome, f"in {rule.id}, {error}")


def find_fault(rule: TaskRule, task: dict[str, str], policy: Policy, session: str = "") -> str:
    """Why the rule refuses the task, or "". A part that the task leaves out is not being changed."""
    for part, text in task.items():
        pattern = rule.title if part == "title" else rule.description
        if pattern and not patterns.matches(pattern, text):
            # A built-in rule's reason says it better than its pattern.
            wanted = f"must match `{pattern['written']}`" if rule.layer else "was refused"
            return f"The {part} {wanted}."
    if rule.risk and "title" in task:
        matches = policy.redactor(session).find(task["title"])
        if hidden := [match for match in matches if match.action == "deny"]:
            return f"The title holds a secret ({hidden[0].kind})."
    return ""
