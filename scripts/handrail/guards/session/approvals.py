"""Remember a yes for the rest of the conversation.

Claude Code tells no hook the answer to a question. The sign of a yes is that the same call then ran.
"""

from __future__ import annotations

from handrail.base.outcome import Finding, Outcome
from handrail.base.session import Journal
from handrail.host.payload import Event
from handrail.policy.model import Policy

APPROVED = "[approved earlier]"
SETTINGS_RULE = "self/settings"


def settle(event: Event, outcome: Outcome) -> None:
    """Lift the questions that have been answered, and note what a yes to the others would cover."""
    approved = set(Journal(event.session, "approved").read())
    covered: list[str] = []
    # A rule that saves asks if its copy turns out incomplete.
    for finding in outcome.in_force("save") + outcome.in_force("ask"):
        items, is_coverable = _items(event, finding)
        digests = {_digest(finding.rule, finding.origin, item) for item in items}
        if is_coverable and digests and digests <= approved:
            finding.lifted_by = APPROVED
        covered += digests

    def note_question() -> None:
        # An earlier write may have saved a copy, and so made the question needless.
        if outcome.verdict == "ask" and event.call_id:
            Journal(event.session, "asked", event.call_id).add(_digest(*_call(event)), *covered)

    outcome.writes.append(note_question)


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    """PostToolUse and PostToolUseFailure. A container that the call has made needs no yes either."""
    if created := Journal(event.session, "new-containers", event.call_id).read():
        from handrail.guards.session import containers

        outcome.writes.append(lambda: containers.note_result(created, event))
    if not event.call_id or not (question := Journal(event.session, "asked", event.call_id).read()):
        return
    outcome.records.append({"type": "approval", "subject": event.subject})
    asked_call, *covered = question
    # Whoever answers may change the call first, or think better of it and interrupt it.
    if asked_call == _digest(*_call(event)) and not event.was_interrupted:
        outcome.writes.append(lambda: Journal(event.session, "approved").add(*covered, once=True))


def _items(event: Event, finding: Finding) -> tuple[list[object], bool]:
    """What a yes to this finding approves, and whether earlier approvals of all that answer it."""
    rule = finding.definition
    if not rule or rule.ask_every_time or finding.is_locked or finding.is_remote:
        return [], False
    if finding.rule == SETTINGS_RULE:
        from handrail.host import settings_edits

        if not (edit := settings_edits.read(event)):
            return [], False
        return [(edit.path, key) for key in (None, *edit.keys)], not edit.weakens
    at_risk = finding.at_risk()
    return [] if at_risk is None else [(_call(event), item) for item in (None, *at_risk)], True


def _call(event: Event) -> tuple[str, ...]:
    """A command's description is no part of what it does."""
    return event.tool, event.cwd, event.command or event.input_json()


def _digest(*parts: object) -> str:
    """A command may hold a secret, so none is stored."""
    from hashlib import sha256

    return sha256(ascii(parts).encode()).hexdigest()
