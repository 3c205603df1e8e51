"""PreToolUse: take the snapshot, also when the user is asked. A failure never stops the call."""

from __future__ import annotations

from handrail.base.errors import HandrailError, cause
from handrail.base.outcome import Finding, Outcome
from handrail.base.session import Journal
from handrail.guards.undo import summary_notes, tool_call
from handrail.guards.undo.settings import settings_of
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.snapshots import before
from handrail.snapshots.capture import EXCLUDED
from handrail.snapshots.scope import watched_folder
from handrail.snapshots.storage.store import Store
from handrail.snapshots.transaction import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.trace import Trace


def save(event: Event, policy: Policy, outcome: Outcome, trace: Trace | None, chosen: list[Finding]) -> None:
    """`chosen` are the findings of rules whose action is `save`."""
    store, waived = Store.of(event.project), None
    try:
        settings = settings_of(policy)
        with Transaction(store, settings) as transaction:
            started = before.start(transaction, tool_call.describe(event, policy.names, trace, outcome))
            if outcome.verdict == "ask":
                from handrail.guards.undo import waiver

                waived = waiver.consider(event, policy, outcome.deciding, chosen, transaction, started)
            before.keep_open(transaction, started.opened)
        summary_notes.snapshots(event).add(event.call_id)
    except (OSError, HandrailError) as error:
        notice = f"Handrail could not save a copy, so undo is not available: {cause(error)}."
        say_once(event, outcome, "failed", notice)
        return
    if waived:
        waived.grant(event, outcome)
    if started.missed:
        from handrail.guards.undo import notices

        notices.tell_of_loss(
            event, policy, outcome, started.missed, "A command that runs in the background may have"
        )
    _say_what_was_skipped(event, outcome, started)
    if transaction.state.needs_background:
        from handrail.snapshots import background

        background.start(store, settings)


def say_once(event: Event, outcome: Outcome, topic: str, notice: str) -> None:
    """Every time, if it cannot be remembered."""
    told = Journal(event.session, "undo-told")
    try:
        is_new = topic not in told.read() and told.add(topic, once=True)
    except OSError:
        is_new = True
    if is_new:
        outcome.notices.append(notice)


def _say_what_was_skipped(event: Event, outcome: Outcome, started: before.Started) -> None:
    snapshot = started.opened.snapshot
    reasons = {
        path: version.skipped
        for path, version in (*snapshot.files.items(), *snapshot.staged.items())
        if version.skipped not in ("", EXCLUDED) and version.worth == "unsaved"
    }
    reasons.update(started.unsaved_history)
    if reasons or started.omitted:
        from handrail.snapshots import wording

        for reason, paths in wording.by_reason(reasons, started.omitted).items():
            notice = f"Handrail's undo does not cover {wording.of_skipped(reason, paths, event.project)}."
            say_once(event, outcome, reason, notice)
    if not watched_folder(event.project):
        notice = "In the home folder and above it, Handrail's undo covers only the files that a call names."
        say_once(event, outcome, "too wide", notice)
