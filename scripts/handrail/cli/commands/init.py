"""`handrail init`: a policy file to start from."""

from __future__ import annotations

import os
from pathlib import Path

import click

from handrail import install
from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.cli import options, output
from handrail.policy import sources

_TEMPLATES = Path(__file__).with_name("templates")


@click.command()
@options.layer
@options.project
def init(layer: str, named_project: str | None) -> None:
    """Write a commented policy file, by default .claude/handrail.toml.

    It changes nothing until you edit it. If the file exists, it is left alone and the exit code is 1.

    \b
    Examples:
      handrail init
      handrail init --project ~/code/shop
      handrail init --layer user
      sudo handrail init --layer site
    """
    if layer == "site":
        path = os.path.join(locations.site_directories()[-1], "handrail.toml")
        os.umask(0o022)  # Whatever root's own is: a site file that users cannot read counts as broken.
    elif layer == "user":
        path = locations.user_policy()
    else:
        path = locations.project_policy(sources.owner(named_project or options.project_root(None)))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    try:
        with open(path, "xb") as file:
            file.writelines((_TEMPLATES / f"{part}.toml").read_bytes() for part in (layer, "rules"))
    except FileExistsError as error:
        raise HandrailError(f"{path} already exists, and was left as it is") from error
    output.line(f"Wrote {path}. Edit it, then run: {install.cli_command()} check")
