"""`handrail trust`: consent to what a project's file loosens or runs."""

from __future__ import annotations

import sys

import click

from handrail.base import locations, projects
from handrail.base.errors import HandrailError
from handrail.base.rules import EventRule
from handrail.cli import options, output, toml_text
from handrail.policy import trust as consent
from handrail.policy.resolution import ProjectFile, Resolution, resolve


@click.command()
@click.option("-y", "--yes", is_flag=True, help="Accept without being asked.")
@click.option("--revoke", is_flag=True, help="Withdraw consent.")
@options.project
def trust(yes: bool, revoke: bool, named_project: str | None) -> None:
    """Accept what the project's file loosens or runs.

    Shows each such entry and asks. A later change to any of them needs your consent again. Exits with 1
    if you decline, if the file is broken, or if there is no terminal to ask in and no --yes.

    \b
    Examples:
      handrail trust
      handrail trust --project ~/code/shop --yes
      handrail trust --revoke
    """
    # Read once, so that an edit made during the question is not accepted with it.
    resolution = resolve(options.start(named_project))
    if revoke:
        _revoke(resolution)
        return
    if not resolution.project_files:
        path = locations.project_policy(resolution.project)
        raise HandrailError(f"there is no {path}; name the project with --project")
    for problem in resolution.problems:
        output.line(str(problem), err=True)
    for file in resolution.project_files:
        if file.path in resolution.broken:
            raise HandrailError(f"{file.path} is broken; mend it first")
        _show(file, resolution)
    if resolution.held_back:
        _accept(resolution, yes)


def _accept(resolution: Resolution, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise HandrailError("there is no terminal to ask in; run this in your own, or add --yes")
    if not yes and not click.confirm("Trust all of this?"):
        raise HandrailError("not trusted; these entries stay held back")
    for file in resolution.project_files:
        if not file.trusted:
            consent.grant(file.folder, file.privileges)
    output.line("Trusted. It takes effect on the next call.")
    for refusal in dict.fromkeys(resolve(resolution.start).layers.refused):
        output.labelled("warn", refusal)


def _show(file: ProjectFile, resolution: Resolution) -> None:
    if not file.privileges:
        output.line(f"{file.path} loosens and runs nothing, so it needs no trust.")
        return
    output.line(f"{file.path} asks for:")
    for privilege in file.privileges:
        written = privilege.written
        lines = toml_text.pairs(written) if isinstance(written, dict) else [toml_text.value(written)]
        if privilege.key.startswith("enable."):
            running = (r for r in resolution.layers.rules if isinstance(r, EventRule) and r.opt_in == written)
            lines += [f"{rule.id} runs {toml_text.value(rule.run)}" for rule in running if rule.run]
        output.section(f"{privilege.key}: {privilege.effect}", lines or ["(empty)"])
    click.echo()
    if file.trusted:
        output.line("This is already trusted.")


def _revoke(resolution: Resolution) -> None:
    withdrawn = [folder for folder in projects.lineage(resolution.start) if consent.withdraw(folder)]
    done = "Withdrew trust from" if withdrawn else "No consent was recorded for"
    output.line(f"{done} {', '.join(withdrawn) or resolution.project}.")
    if consent.is_in_trusted_directory(resolution.start, resolution.layers.settings.trusted_directories):
        raise HandrailError("it stays trusted through `trusted-directories`, in the user's or a site file")
