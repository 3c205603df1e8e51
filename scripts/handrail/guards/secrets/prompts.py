"""UserPromptSubmit: a hook cannot rewrite a prompt, so one that would send a secret is blocked."""

from __future__ import annotations

from handrail.base.outcome import Outcome
from handrail.guards.events.conditions import file_findings, risk_findings
from handrail.guards.secrets.backstop import stopped_turns
from handrail.guards.secrets.scan import Scan, name_kinds
from handrail.host.payload import Event
from handrail.policy.model import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.base.rules import EventRisk

ON_PURPOSE = "[send secrets]"
_AFTER_STOP = (
    "A result of the turn that Handrail stopped holds one. Run /clear to drop it. "
    f"If you have rewound to before that turn, go on with {ON_PURPOSE}."
)


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    _inspect_text(event, policy, outcome)
    if "@" in event.prompt:
        from handrail.host.mentions import attached

        for path, text in attached(event.prompt, event.cwd):
            # Whatever Read would hide: leaving out the @ costs the user nothing.
            check_file(event, policy, outcome, "secret-file-mention", path, text, only_high=False)
    lift_if_on_purpose(event, policy, outcome)


def lift_if_on_purpose(event: Event, policy: Policy, outcome: Outcome) -> None:
    # Only at either end, so that pasted text which quotes the words does not count.
    if event.is_from_user and (event.prompt.startswith(ON_PURPOSE) or event.prompt.endswith(ON_PURPOSE)):
        for found in outcome.findings:
            if not policy.secret_rule(found.rule):  # Those only report.
                found.lifted_by = ON_PURPOSE
        outcome.writes.append(stopped_turns(event).take)


def _inspect_text(event: Event, policy: Policy, outcome: Outcome) -> None:
    scan = Scan(event, policy)
    detail = _AFTER_STOP if stopped_turns(event).read() else ""
    if secrets := scan.find(event.prompt, only_high=True):
        carrier = "The prompt" if event.is_from_user else "A message from a monitor or background task"
        detail = f"{carrier} holds: {name_kinds(secrets)}. {detail}".rstrip()
    if detail:
        outcome.findings += risk_findings(event, policy, "secret-in-prompt", detail=detail)
    scan.report(outcome)


def check_file(
    event: Event, policy: Policy, outcome: Outcome, risk: EventRisk, path: str, text: str, *, only_high: bool
) -> None:
    """For a file whose text the host is about to send as it is."""
    scan = Scan(event, policy, path)
    if secrets := scan.find(text, only_high=only_high):
        outcome.findings += file_findings(event, policy, risk, path, f"holds: {name_kinds(secrets)}")
    scan.report(outcome)
