"""`handrail schema`: the policy file's JSON Schema."""

from __future__ import annotations

import click

from handrail.cli import output
from handrail.policy import grammar


@click.command()
def schema() -> None:
    """Print the JSON Schema of a policy file, for editors.

    \b
    Examples:
      handrail schema > .claude/handrail.schema.json
    """
    output.print_json(grammar.json_schema())
