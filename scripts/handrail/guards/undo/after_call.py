"""PostToolUse and PostToolUseFailure: compare with the call's snapshot, if it has one."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError, cause
from handrail.base.outcome import Outcome
from handrail.guards.undo import summary_notes
from handrail.host.payload import Event
from handrail.policy.model import Policy


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    outcome.writes.append(lambda: summary_notes.note_that_it_ran(event))
    if event.call_id in summary_notes.snapshots(event).read():
        outcome.writes.append(lambda: _compare(event, policy, outcome))


def _compare(event: Event, policy: Policy, outcome: Outcome) -> None:
    from handrail.guards.undo.settings import settings_of
    from handrail.snapshots.after import CallEnd
    from handrail.snapshots.storage.state import OpenCall
    from handrail.snapshots.storage.store import Store
    from handrail.snapshots.transaction import Transaction

    store = Store.of(event.project)
    if not os.path.exists(store.open_call_path(event.call_id)):
        return
    try:
        with Transaction(store, settings_of(policy)) as transaction:
            if not (opened := OpenCall.read(store.open_call_path(event.call_id))):
                raise HandrailError("its snapshot is damaged")
            record = CallEnd(transaction, opened, event.seconds).record(
                lambda: _command(event, policy), runs_in_background=event.runs_in_background
            )
            # Told before the state is written, which a full disk may prevent.
            if record.has_loss:
                from handrail.guards.undo import notices

                notices.tell_of_loss(event, policy, outcome, record, "This call has", opened.announced)
        if event.runs_in_background:
            summary_notes.note(event, "background")
    except (OSError, HandrailError) as error:
        from handrail.guards.undo import saving

        notice = f"Handrail could not record what this call changed: {cause(error)}."
        saving.say_once(event, outcome, "not recorded", notice)


def _command(event: Event, policy: Policy) -> str:
    try:
        return summary_notes.masked(event.command, event, policy)
    except HandrailError:
        return ""  # The record matters more than its title.
