"""MessageDisplay: hide the secrets in a batch of the assistant's lines.

The hooks of one message overlap and end in any order. So each leaves a note that needs no other batch:
it opens a private key, it ends any key, or it leaves things as they were. No text is kept.
"""

from __future__ import annotations

import time

from handrail.base.outcome import Outcome
from handrail.base.session import Journal
from handrail.guards.secrets.scan import Scan
from handrail.host.payload import Displayed, Event
from handrail.policy.model import Policy
from handrail.redaction.finders import private_keys

WAIT_SECONDS = 2
_OPENS, _ENDS, _CONTINUES = "opens", "ends", "continues"


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    batch = Displayed(event)
    text, notes = batch.text, Journal(event.session, "display", batch.message)
    # An encrypted key has fields, and then a blank line, before its body.
    may_be_body = private_keys.may_be_body(text) or private_keys.may_be_body(text.partition("\n\n")[2])
    if not batch.is_last:
        outcome.writes.append(lambda: _leave_note(notes, batch, may_be_body))
    scan = Scan(event, policy)
    if (hidden := scan.hide(text, inside_key=may_be_body and _is_key_open(notes, batch.index))) != text:
        outcome.rewritten = hidden
    scan.report(outcome)


def _leave_note(notes: Journal, batch: Displayed, may_be_body: bool) -> None:
    text, effect = batch.text, _ENDS
    # A cheap test first: is_open would import `re` for every line of prose.
    may_continue = may_be_body or ": " in text or not any(map(str.isalpha, text))
    if private_keys.is_open(text):
        effect = _OPENS
    elif may_continue and private_keys.is_open(text, True):
        effect = _CONTINUES
    try:
        notes.add(f"{batch.index} {effect}")
    except OSError:
        pass  # Later batches then find no note, and hide what could be a key.


def _is_key_open(notes: Journal, index: int) -> bool:
    """Waits for the earlier batches. If one never reports, the safe answer is yes."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        effects = dict(note.partition(" ")[::2] for note in notes.read())
        earlier = (effects.get(str(each)) for each in reversed(range(index)))
        effect = next((each for each in earlier if each != _CONTINUES), _ENDS)
        if effect or time.monotonic() > deadline:
            return effect != _ENDS
        time.sleep(0.01)
