"""Tell the user and the model of a loss, with the command that makes it good."""

from __future__ import annotations

from handrail import install
from handrail.base.outcome import Outcome
from handrail.guards.undo import summary_notes
from handrail.host.payload import Event
from handrail.snapshots import wording
from handrail.snapshots.storage import unseen
from handrail.snapshots.storage.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from handrail.policy.model import Policy
    from handrail.snapshots.storage.records import Record


def command(record_id: str) -> str:
    return f"{install.cli_command()} undo {record_id}"


def losses_in(record: Record, event: Event, policy: Policy) -> str:
    """A stash's message is free text, and may hold a secret."""
    lost = wording.of_losses(record, event.project)
    has_message = any(change.message for change in record.refs)
    return policy.redactor(event.session).mask(lost) if has_message else lost


def tell_of_loss(
    event: Event, policy: Policy, outcome: Outcome, record: Record, who: str, announced: Collection[str] = ()
) -> None:
    files = [each for each in record.files if each.is_loss]
    refs = [each for each in record.refs if each.is_loss]
    if {*(each.path for each in files), *(each.commit for each in refs)}.issubset(announced):
        return
    lost = losses_in(record, event, policy)
    news = f"Handrail: {who} destroyed work that git does not hold: {lost}."
    if refs or any(not each.before.skipped for each in files):
        outcome.notices.append(f"{news}\nTo bring it back: {command(record.id)}")
        outcome.context.append(
            f"{news} Tell the user. Unless that was intended, bring it back with: {command(record.id)} --yes"
        )
    else:
        outcome.notices.append(f"{news} It is beyond undo.")
        outcome.context.append(f"{news} It is beyond undo. Tell the user.")
    summary_notes.note(event, "lost", call=record.id)
    unseen.add(Store.of(event.project), record.id)
