"""Tell hooks/exit-trap.sh which command is a call of the Bash tool, and which one the user is asked about."""

from __future__ import annotations

import os

from handrail.base import files, locations
from handrail.base.outcome import Outcome
from handrail.host import bash_tool
from handrail.host.payload import Event
from handrail.policy.model import Policy


def path(session: str) -> str:
    return locations.session(session, "announced-command")


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    """Any sign that the call did not run withdraws it, since the user may then type it as a !command."""
    announced = path(event.session)
    asked = f"{announced}.asked"
    if event.name != "PreToolUse":
        outcome.writes.append(lambda: _withdraw(announced, asked))
    file = {"PreToolUse": announced, "PermissionRequest": asked}.get(event.name)
    if file and bash_tool.is_call(event):
        outcome.writes.append(lambda: _announce(file, event, outcome))


def _announce(name: str, event: Event, outcome: Outcome) -> None:
    if outcome.is_stopped:
        return
    try:
        with open(name, "wb", opener=files.open_private) as file:
            file.write(bash_tool.evaluation_of(event.command).encode(errors="replace"))
    except OSError:
        pass  # The shell then has the output redacted as well, which is only slower.


def _withdraw(*names: str) -> None:
    for name in names:
        try:
            os.unlink(name)
        except OSError:
            continue
