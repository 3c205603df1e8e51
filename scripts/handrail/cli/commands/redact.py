"""`handrail redact`: a filter that hides secrets."""

from __future__ import annotations

import sys

import click

from handrail import install, policy
from handrail.base.errors import HandrailError
from handrail.cli import options, output
from handrail.redaction.redactor import MAX_CHARACTERS, Redactor


@click.command()
@options.project
def redact(named_project: str | None) -> None:
    """Copy stdin to stdout, with secrets hidden.

    Every other byte stays as it is. Nothing is printed until the input ends, since a secret may span
    lines, and nothing at all if it cannot be checked.

    \b
    Examples:
      handrail redact < build.log > build.safe.log
      kubectl describe pod web | handrail redact
    """
    loaded = policy.load(options.start(named_project))
    for warning in loaded.warnings(install.cli_command):
        output.lines(warning, err=True)
    raw = sys.stdin.buffer.read(MAX_CHARACTERS + 1)
    if len(raw) > MAX_CHARACTERS:
        raise HandrailError(f"the input is larger than {MAX_CHARACTERS:,} bytes; split it")
    redactor = Redactor(loaded.secret_table(), loaded.names, loaded.start, "")
    hidden, _ = redactor.redact(raw.decode(errors="surrogateescape"))
    click.echo(hidden.encode(errors="surrogateescape"), nl=False)
