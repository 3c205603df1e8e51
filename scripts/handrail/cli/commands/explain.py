"""`handrail explain`: the verdict on a command, a path or a payload, and why."""

from __future__ import annotations

import os
import sys
from typing import BinaryIO

import click

from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.cli import explain_view, options, output
from handrail.cli.rehearsal import Rehearsal
from handrail.host import payload, synthetic
from handrail.host.events import EVENTS
from handrail.host.payload import Event
from handrail.policy.problems import suggest


# With -h as an option, click would find it inside any command that starts with a dash.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="['COMMAND']", nargs=-1)
@click.option("--path", metavar="PATH", help="Judge an access to this path instead.")
@click.option(
    "--access", type=click.Choice(synthetic.ACCESSES), help="What is done to --path. Default: write."
)
@click.option(
    "--payload", "payload_file", type=click.File("rb"), help="Judge a hook's JSON input; - is stdin."
)
@options.project
@options.as_json
def explain(
    words: tuple[str, ...],
    path: str | None,
    access: str | None,
    payload_file: BinaryIO | None,
    named_project: str | None,
    as_json: bool,
) -> None:
    """Show the verdict on a command, and how to lift it.

    The command is never run, and nothing is recorded. Give it as one quoted argument, or on stdin.
    Exits with 0 whatever the verdict is.

    \b
    Examples:
      handrail explain 'git reset --hard'
      handrail explain --json < deploy.sh
      handrail explain --path .env --access read
      handrail explain --payload event.json
    """
    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    if len(words) > 1:
        raise click.UsageError("give the command as one argument, in quotes, and check the options' spelling")
    if bool(words) + (path is not None) + (payload_file is not None) > 1:
        raise click.UsageError("give only one of a command, --path and --payload")
    if access and path is None:
        raise click.UsageError("--access goes with --path")

    cwd = os.getcwd()
    if named_project and not locations.is_within(cwd, named_project):
        cwd = named_project
    if payload_file:
        event = _read_event(payload_file)
    elif path is not None:
        event = synthetic.access(os.path.join(cwd, os.path.expanduser(path)), access or "write", cwd)
    else:
        event = Event.of_command(_read_command() if words in ((), ("-",)) else words[0], cwd)
    rehearsal = Rehearsal(named_project or event.start)
    report = explain_view.Explanation(rehearsal, rehearsal.judge(event))
    (output.print_json if as_json else explain_view.show)(report)


def _read_command() -> str:
    if sys.stdin.isatty():
        raise click.UsageError("give a command, --path or --payload")
    with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as stdin:
        command = stdin.read(payload.MAX_PAYLOAD_BYTES + 1)
    if len(command) > payload.MAX_PAYLOAD_BYTES:
        raise HandrailError(f"the command is larger than {payload.MAX_PAYLOAD_BYTES >> 20} MB")
    if not command.strip():
        raise click.UsageError("stdin is empty; give a command, --path or --payload")
    return command


def _read_event(file: BinaryIO) -> Event:
    event = Event(payload.decode(file.read(payload.MAX_PAYLOAD_BYTES + 1)))
    if event.name not in EVENTS:
        raise HandrailError(f"the payload's hook_event_name is no event; {suggest(event.name, EVENTS)}")
    return event
