"""`handrail link`: put the plugin's own command on PATH."""

from __future__ import annotations

import os

import click

from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.cli import output
from handrail.install import layout


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False))
def link(folder: str | None) -> None:
    """Put the plugin's `handrail` command on your PATH.

    Makes a symbolic link in FOLDER, by default ~/.local/bin. The link keeps working after updates.

    \b
    Examples:
      ~/.claude/plugins/data/handrail-handrail/handrail link
    """
    if not layout.DATA or not os.path.isfile(layout.COMMAND):
        raise HandrailError("this is not the plugin's command; pip puts its own on PATH")
    folder = os.path.abspath(folder or os.path.join(locations.home(), ".local", "bin"))
    path = os.path.join(folder, "handrail")
    if os.path.realpath(path) != os.path.realpath(layout.COMMAND):
        if os.path.exists(path):
            raise HandrailError(f"{path} exists already; remove it, or name another folder")
        if os.path.islink(path):  # Left by a plugin that is gone.
            os.unlink(path)
        os.makedirs(folder, exist_ok=True)
        os.symlink(layout.COMMAND, path)
    output.line(f"Linked {path}.")
    if folder not in map(os.path.abspath, os.get_exec_path()):
        output.line(f'Add this to your shell\'s profile: export PATH={layout.shell_word(folder)}:"$PATH"')
