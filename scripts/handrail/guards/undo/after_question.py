"""As a command starts that the user was asked about: save again, since they may have worked meanwhile."""

from __future__ import annotations

from handrail.base.outcome import Outcome
from handrail.guards.undo.settings import settings_of
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.snapshots import before
from handrail.snapshots.storage.state import OpenCall
from handrail.snapshots.storage.store import Store
from handrail.snapshots.transaction import Transaction


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    outcome.writes.append(lambda: _save_again(event, policy))


def _save_again(event: Event, policy: Policy) -> None:
    """The shell does not know the call's id."""
    store, wanted = Store.of(event.project), (event.session, event.command_key)
    if waiting := [each for each in OpenCall.all(store) if (each.call.session, each.call.key) == wanted]:
        opened = max(waiting, key=lambda each: each.time)
        with Transaction(store, settings_of(policy)) as transaction:
            transaction.state.unfinished = None  # What has changed is not this call's doing.
            renewed = before.start(transaction, opened.call).opened
            renewed.announced = opened.announced
            before.keep_open(transaction, renewed)
