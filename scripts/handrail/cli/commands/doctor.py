"""`handrail doctor`: is Handrail on, and does it work?"""

from __future__ import annotations

import dataclasses

import click

from handrail.cli import diagnosis, options, output


@click.command()
@options.project
@options.as_json
@click.pass_context
def doctor(context: click.Context, named_project: str | None, as_json: bool) -> None:
    """Check that Handrail is on in this folder, and works.

    Looks at Python, git, the policy and Claude Code's settings, and sends harmless events through the
    real hooks. Each warning and failure comes with its fix. Exits with 1 on a failure.

    \b
    Examples:
      handrail doctor
      handrail doctor --project ~/code/shop --json
    """
    checks = []
    for name, result in diagnosis.examine(options.start(named_project)):
        checks.append({"name": name, **dataclasses.asdict(result)})
        if not as_json:
            output.labelled(result.status, f"{name:<12} {result.message}", 4)
            if result.fix:
                output.line(f"{'':<19}{result.fix}")
    is_well = all(check["status"] != "fail" for check in checks)
    if as_json:
        output.print_json({"ok": is_well, "project": options.project_root(named_project), "checks": checks})
    context.exit(0 if is_well else 1)
