"""What the closing summary will tell: all that was lost, saved or stopped since the last one."""

from __future__ import annotations

from handrail.base.session import Journal
from handrail.base.text import printable, shorten
from handrail.host.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from handrail.base.outcome import Outcome
    from handrail.policy.model import Policy

    Kind = Literal["lost", "saved", "stopped", "ran", "background"]

_MAX_SHOWN = 80
_MAX_KEPT = 200
_MAX_REDACTED = 8000


class Entry:
    def __init__(self, line: str) -> None:
        self.kind, self.call, self.text = line.split("\t", 2)


def note(event: Event, kind: Kind, text: str = "", call: str = "") -> None:
    try:
        _journal(event).add(f"{kind}\t{call or event.call_id}\t{text}")
    except OSError:
        pass  # The user has been told at the call itself.


def masked(text: str, event: Event, policy: Policy) -> str:
    """Its start. Far more is searched than is kept, so that a secret which is cut in two stays out of it."""
    return shorten(policy.redactor(event.session).mask(text[:_MAX_REDACTED]), _MAX_KEPT) if text else ""


def snapshots(event: Event) -> Journal:
    """The calls that have one, so that the end of any other need not load the store."""
    return Journal(event.session, "snapshots")


def note_a_stop(event: Event, policy: Policy, outcome: Outcome) -> None:
    subject = masked(event.subject.removeprefix(event.project + "/"), event, policy)
    note(event, "stopped", f"{printable(shorten(subject, _MAX_SHOWN))} [{outcome.deciding[0].rule}]")


def note_that_it_ran(event: Event) -> None:
    """A call that was asked about, and then ran, was not refused."""
    if any(line.startswith(f"stopped\t{event.call_id}\t") for line in _journal(event).read()):
        note(event, "ran")


def take(event: Event) -> list[Entry]:
    return list(map(Entry, _journal(event).take()))


def _journal(event: Event) -> Journal:
    return Journal(event.session, "summary")
