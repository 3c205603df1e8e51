"""What happens when Handrail cannot judge: the failure column of the event table."""

from __future__ import annotations

from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.host.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.base.rules import Action

_ACTIONS: dict[str, Action] = {"ask": "ask", "deny": "deny", "withhold": "warn", "proceed": "warn"}


def report(event: Event, outcome: Outcome, cause: str, instead: str = "") -> None:
    """Adds to what was found before, so a denial is kept."""
    action = _ACTIONS[event.kind.failure]
    reason = f"This could not be checked: {cause}."
    outcome.findings.append(Finding(FAILURE_RULE, action, reason, instead=instead, subject=event.subject))
