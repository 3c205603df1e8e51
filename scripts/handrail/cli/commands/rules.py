"""`handrail rules`: the rules in force."""

from __future__ import annotations

import os
from collections import Counter
from fnmatch import fnmatchcase

import click

from handrail import install, policy
from handrail.base.errors import HandrailError
from handrail.base.rules import Rule
from handrail.cli import options, output
from handrail.policy.layers import Layers
from handrail.policy.problems import suggest
from handrail.policy.resolution import resolve
from handrail.policy.sources import LAYER_NAMES


@click.command()
@click.argument("pattern", metavar="[GLOB]", default="*")
@click.option("--all", "with_idle", is_flag=True, help="Also list rules that are off, or not enabled.")
@options.project
@options.as_json
def rules(pattern: str, with_idle: bool, named_project: str | None, as_json: bool) -> None:
    """List the rules in force.

    Shows each rule's action, the file that it comes from, and any lock. GLOB is an id, a glob of ids or
    the name of a pack. Without one, the built-in secret formats share a line. Exits with 1
    if it names no rule.

    \b
    Examples:
      handrail rules
      handrail rules 'git/*'
      handrail rules --all --json
    """
    resolution = resolve(options.start(named_project))
    layers = resolution.layers
    warnings = policy.load(resolution.start).warnings(install.cli_command)
    for warning in warnings:
        output.lines(warning, err=True)
    named = [r for r in layers.rules if fnmatchcase(r.id, pattern) or r.id.startswith(pattern + "/")]
    if not named:
        ids = {name for rule in layers.rules for name in (rule.id, os.path.dirname(rule.id))}
        raise HandrailError(f"`{pattern}` names no rule; {suggest(pattern, ids)}")
    rows = sorted((_Row(rule, layers) for rule in named), key=lambda row: row.id)
    listed = [row for row in rows if with_idle or row.in_force]
    if as_json:
        output.print_json({"project": resolution.project, "policy_hash": resolution.hash, "rules": listed})
        return
    _show(listed, folds_secrets=pattern == "*")
    if idle := len(rows) - len(listed):
        output.line(f"With --all: {idle} more, off or not enabled.", err=True)


def _show(rows: list[_Row], *, folds_secrets: bool) -> None:
    lines: list[tuple[str, str, str]] = []
    formats: Counter[tuple[str, str]] = Counter()
    for row in rows:
        if folds_secrets and row.kind == "secret" and row.layer == "built-in":
            formats[row.action, row.remarks("built-in")] += 1
        else:
            lines.append((row.id, row.action, row.remarks(row.origin)))
    for (action, remarks), count in formats.items():
        summary = f"{output.count(count, 'format')}, which `handrail rules secrets` lists"
        lines.append(("secrets/*", action, f"{summary}; {remarks}"))
    width = max((len(rule_id) for rule_id, _, _ in lines), default=0)
    for rule_id, action, remarks in sorted(lines):
        output.labelled(action, f"{rule_id:<{width}}  {remarks}", 4)


class _Row:
    def __init__(self, rule: Rule, layers: Layers) -> None:
        self.id = rule.id
        self.kind = rule.kind
        self.action = rule.action
        self.in_force = rule.action != "off" and layers.is_enabled(rule)
        self.enable = "" if layers.is_enabled(rule) else rule.opt_in
        self.reason = rule.reason
        self.layer = LAYER_NAMES[rule.layer]
        self.origin = rule.origin
        self.action_origin = rule.action_origin or rule.origin
        self.locked_by = rule.locked_by
        self.exceptions = list(dict.fromkeys(layers.exceptions[at].id for at in rule.exceptions))

    def remarks(self, origin: str) -> str:
        remarks = {
            origin: True,
            f'needs enable = ["{self.enable}"]': self.enable,
            f"action from {self.action_origin}": self.action_origin != self.origin,
            f"locked by {self.locked_by}": self.locked_by,
            f"except {', '.join(self.exceptions)}": self.exceptions,
        }
        return "; ".join(remark for remark, applies in remarks.items() if applies)
