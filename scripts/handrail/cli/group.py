"""The list of commands, and what they share: colour, and how an error ends."""

from __future__ import annotations

import os
from typing import Any

import click

from handrail import __version__
from handrail.base.errors import HandrailError
from handrail.base.text import printable
from handrail.cli import output
from handrail.cli.commands import (
    check,
    doctor,
    explain,
    hook,
    init,
    link,
    log,
    redact,
    replay,
    rules,
    schema,
    trust,
    undo,
)

# In the order of `--help`.
COMMANDS = [
    undo.undo,
    explain.explain,
    rules.rules,
    check.check,
    init.init,
    trust.trust,
    replay.replay,
    log.log,
    doctor.doctor,
    link.link,
    redact.redact,
    schema.schema,
    hook.hook,
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.color = output.wants_colour()
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as a command that is piped into `head` should.
        except OSError as error:
            file = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            raise click.ClickException(printable(f"{file}{error.strerror or error}")) from error
        except (HandrailError, OverflowError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="handrail %(version)s")
def handrail() -> None:
    """See, test and change the policy that Handrail applies in Claude Code.

    \b
    Examples:
      handrail undo
      handrail explain 'git reset --hard'
      handrail init && handrail check
      handrail log --since 1h
      handrail doctor
    """
