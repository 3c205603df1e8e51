"""`handrail hook`: its help and usage errors. A well-formed call never gets here: see `main`."""

from __future__ import annotations

import click

from handrail import runner
from handrail.host.events import EVENTS


@click.command()
@click.argument("event", metavar="[EVENT]", required=False, type=click.Choice(list(EVENTS)))
def hook(event: str | None) -> None:
    """Answer one hook payload on stdin.

    For wiring Handrail by hand in settings.json. With EVENT, a payload that cannot be read gets that
    event's own answer to a failure. Without, it is refused with exit code 2.

    \b
    Examples:
      handrail hook < payload.json
      {"type": "command", "command": "handrail hook PreToolUse"}
    """
    runner.main(event or "")
