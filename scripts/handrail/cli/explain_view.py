"""A judgement, as the object of `explain --json` and as text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import click

from handrail.base.outcome import Finding, strictness
from handrail.base.rules import Rule
from handrail.base.text import shorten
from handrail.cli import lifting, options, output
from handrail.cli.rehearsal import Judgement, Rehearsal, depth
from handrail.effects.markers import is_known
from handrail.effects.source import Source
from handrail.policy import sources
from handrail.programs import targets
from handrail.programs.call import Call

MAX_CALLS = 200
MAX_TEXT = 2000
_LINES_SHOWN = 20
_MEANINGS = {
    "deny": "Handrail would refuse this.",
    "ask": "Handrail would ask you first.",
    "save": "Handrail would save a copy and let this through. It asks if the copy is not complete.",
    "defer": "Handrail would pause a `claude -p` run before this, and ask you in a terminal.",
    "warn": "Handrail would let this through, with a warning.",
    "pass": "Handrail has no objection.",
}


class Explanation:
    def __init__(self, rehearsal: Rehearsal, judgement: Judgement) -> None:
        event, outcome = judgement.event, judgement.outcome

        def shown(text: str) -> str:
            return shorten(rehearsal.mask(text, event.command), MAX_TEXT)

        findings = list(outcome.findings)
        for entry in outcome.records:
            if entry["type"] == "config-change":
                findings += entry["findings"]
        findings.sort(key=lambda each: (bool(each.lifted_by), -strictness(each.action)))
        self.verdict = judgement.verdict
        self.event = event.name
        self.project = event.project
        self.start = event.start
        self.findings = [_ExplainedFinding(each, rehearsal.rule_of(each), shown) for each in findings]
        changed = [field for each in findings if not each.lifted_by for field in each.new_input]
        self.changed_input = {
            field: shown(str(event.input[field])) for field in changed if field in event.input
        }
        self.calls = [
            _Call(shown(str(call)), depth(call), list(map(shown, _targets(call))))
            for call in judgement.calls[:MAX_CALLS]
        ]
        self.call_count = len(judgement.calls)
        self.hidden = rehearsal.hidden(outcome)
        self.not_run = judgement.not_run
        self.lift = lifting.snippet(rehearsal, judgement)
        self.notes = list(map(shown, rehearsal.warnings()))


@dataclass
class _Call:
    command: str
    depth: int
    targets: list[str]

    def __str__(self) -> str:
        aims = f"  (target: {', '.join(self.targets)})" if self.targets else ""
        return "  " * self.depth + shorten(self.command, 200) + aims


def _targets(call: Source) -> list[str]:
    found = targets.of(call) if isinstance(call, Call) else []
    return [each if is_known(each) else "unknown" for each in dict.fromkeys(found)]


class _ExplainedFinding:
    def __init__(self, finding: Finding, rule: Rule | None, shown: Callable[[str], str]) -> None:
        self.rule = finding.rule
        self.action = finding.action
        self.reason = shown(finding.reason)
        self.detail = shown(finding.detail)
        self.instead = shown(finding.instead)
        self.origin = finding.origin
        self.action_origin = (rule and rule.action_origin) or finding.origin
        self.locked_by = rule.locked_by if rule else ""
        self.lifted_by = finding.lifted_by


def show(report: Explanation) -> None:
    output.labelled(report.verdict, _MEANINGS[report.verdict])
    output.section("Would change", [f"{field}: {value}" for field, value in report.changed_input.items()])
    output.section("Would run", list(map(str, report.calls[:_LINES_SHOWN])))
    _show_rest(report.call_count)
    for finding in report.findings[:_LINES_SHOWN]:
        _show_finding(finding)
    _show_rest(len(report.findings))
    hidden = [f"{rule_id}: {output.count(count, 'secret')}" for rule_id, count in report.hidden.items()]
    output.section("Would hide", hidden)
    output.section("Not run, though the result could change the verdict", report.not_run)
    if report.lift:
        output.heading(f"To lift it, add this to {sources.nearest_file(report.start)[1]}")
        output.lines("\n" + report.lift, "  ")
        output.line(f"Then run: {options.spelled_out('trust', report.start)}")
    for note in report.notes:
        output.lines("\n" + note)


def _show_rest(total: int) -> None:
    if total > _LINES_SHOWN:
        output.line(f"  and {total - _LINES_SHOWN:,} more")


def _show_finding(finding: _ExplainedFinding) -> None:
    click.echo()
    output.labelled("lifted" if finding.lifted_by else finding.action, finding.rule)
    rows = {
        "Why": finding.reason,
        "At stake": finding.detail,
        "Instead": finding.instead,
        "Rule from": finding.origin,
        "Action from": finding.action_origin if finding.action_origin != finding.origin else "",
        "Locked by": finding.locked_by and f"{finding.locked_by}: no later file can lift it",
        "Lifted by": finding.lifted_by,
    }
    for title, text in rows.items():
        if text:
            output.line(f"  {title + ':':<13}{text}")
