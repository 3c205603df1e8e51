"""`handrail replay`: what today's policy, or a draft, would have done in past conversations."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import click

from handrail.base.errors import HandrailError
from handrail.base.text import shorten
from handrail.cli import drafts, options, output
from handrail.cli.rehearsal import Judgement, Rehearsal
from handrail.host import transcripts
from handrail.host.payload import Event

EXAMPLES_PER_RULE = 3
CAVEAT = "Judged against today's policy, files and git state, which may differ from those at the time."
_ORDER = ("deny", "ask", "defer", "save", "hide", "warn", "log")


@dataclass
class _Example:
    file: str
    line: int
    subject: str


@dataclass
class _Row:
    rule: str
    action: str
    count: int = 0
    examples: list[_Example] = field(default_factory=list)


@dataclass
class _Change:
    rule: str
    before: str  # "" where it does not fire
    after: str
    count: int = 0
    examples: list[_Example] = field(default_factory=list)


@dataclass
class _Report:
    project: str
    transcripts: int
    events: int = 0
    damaged_lines: int = 0
    rules: list[_Row] = field(default_factory=list)
    changes: list[_Change] = field(default_factory=list)
    changed_verdicts: int = 0
    not_run: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True))
@click.option(
    "--policy",
    "draft_files",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="A draft. Shows what it would change.",
)
@options.layer
@options.project
@options.as_json
def replay(
    paths: tuple[str, ...], draft_files: tuple[str, ...], layer: str, named_project: str | None, as_json: bool
) -> None:
    """Try the policy on past conversations.

    Reports by rule what it would have stopped or hidden. A PATH is a Claude Code transcript, or a folder
    of them; the default is the project's own. Nothing is run or recorded.

    \b
    Examples:
      handrail replay
      handrail replay --policy draft.toml
      handrail replay --policy site.toml --layer site
      handrail replay ~/.claude/projects --json
    """
    if any(path.endswith(".toml") for path in paths):
        raise click.UsageError("a PATH is a transcript; give a draft with --policy")
    rehearsal = Rehearsal(options.start(named_project))
    project = rehearsal.project
    own = [folder for each in {project, rehearsal.start} for folder in transcripts.folders_of(each)]
    found = (file for path in paths or sorted(own) for file in transcripts.files_in(path))
    if not (files := list(dict.fromkeys(found))):
        raise HandrailError(f"found no transcripts for {', '.join(paths) or project}; name a .jsonl file")
    if draft_files:
        draft = Rehearsal(rehearsal.start, drafts.resolve_with(rehearsal.start, draft_files, layer))
        report = _replay(files, draft, before=rehearsal)
    else:
        report = _replay(files, rehearsal)
    if report.damaged_lines and not report.events:
        raise HandrailError("no line could be read as part of a Claude Code transcript")
    if as_json:
        output.print_json(report)
    else:
        _show(report, is_draft=bool(draft_files))


def _replay(files: list[str], rehearsal: Rehearsal, before: Rehearsal | None = None) -> _Report:
    report, reader = _Report(rehearsal.project, len(files)), transcripts.Reader(rehearsal.project)
    rows: dict[tuple[str, str], _Row] = {}
    changes: dict[tuple[str, str, str], _Change] = {}
    for file, line, event in _events(reader, files):
        judgement = rehearsal.judge(event)
        report.events += 1
        report.not_run.update(judgement.not_run)
        fired = _fired(rehearsal, judgement)
        counted: list[_Row | _Change] = [rows.setdefault(key, _Row(*key)) for key in fired]
        if before:
            earlier = before.judge(event)
            report.changed_verdicts += earlier.verdict != judgement.verdict
            differences = _differences(dict(_fired(before, earlier)), dict(fired))
            counted += [changes.setdefault(key, _Change(*key)) for key in differences]
        for row in counted:
            row.count += 1
            if len(row.examples) < EXAMPLES_PER_RULE:
                row.examples.append(_Example(file, line, _subject(event, filter(None, (before, rehearsal)))))
    report.damaged_lines = reader.damaged_lines
    report.rules = sorted(rows.values(), key=lambda row: (_ORDER.index(row.action), -row.count))
    report.changes = sorted(changes.values(), key=lambda change: -change.count)
    report.notes = [CAVEAT, *map(rehearsal.mask, rehearsal.warnings())]
    return report


def _fired(rehearsal: Rehearsal, judgement: Judgement) -> list[tuple[str, str]]:
    """Each rule with its action, the strictest last."""
    fired: set[tuple[str, str]]
    fired = {(each.rule, each.action) for each in judgement.outcome.findings if not each.lifted_by}
    fired.update((rule_id, "hide") for rule_id in rehearsal.hidden(judgement.outcome))
    return sorted(fired, key=lambda each: (-_ORDER.index(each[1]), each[0]))


def _differences(old: dict[str, str], new: dict[str, str]) -> list[tuple[str, str, str]]:
    pairs = ((rule, old.get(rule, ""), new.get(rule, "")) for rule in {**old, **new})
    return [(rule, before, after) for rule, before, after in pairs if before != after]


def _subject(event: Event, rehearsals: Iterable[Rehearsal]) -> str:
    """Without what any of their policies counts as a secret."""
    subject = event.subject
    for rehearsal in rehearsals:
        subject = rehearsal.mask(subject, event.command) if rehearsal.policy else ""
    return shorten(subject or event.name, 200)


def _events(reader: transcripts.Reader, files: list[str]) -> Iterator[tuple[str, int, Event]]:
    label = f"Replaying {output.count(len(files), 'transcript')}"
    size = sum(map(os.path.getsize, files))
    with click.progressbar(length=size, label=label, file=sys.stderr) as progress:
        for path in files:
            with open(path, "rb") as file:
                start = progress.pos
                for line, event in reader.events(file):
                    yield path, line, event
                    if file.seekable():
                        progress.update(start + file.tell() - progress.pos)


def _show(report: _Report, *, is_draft: bool) -> None:
    events, files = output.count(report.events, "event"), output.count(report.transcripts, "transcript")
    if is_draft:
        output.line(
            f"{events} in {files}. The draft changes {output.count(report.changed_verdicts, 'verdict')}."
        )
        for change in report.changes:
            _show_row(f"{change.before or 'pass'} -> {change.after or 'pass'}", change)
    else:
        output.line(f"{events} in {files}." + ("" if report.rules else " No rule would have fired."))
        for row in report.rules:
            _show_row(row.action, row)
    click.echo()
    for rule_id, count in report.not_run.items():
        output.line(f"{rule_id} would have run its program {output.count(count, 'time')}; it was not run.")
    if report.damaged_lines:
        output.line(f"Skipped {output.count(report.damaged_lines, 'damaged line')}.")
    output.lines("\n".join(report.notes))


def _show_row(label: str, row: _Row | _Change) -> None:
    click.echo()
    output.labelled(label, f"{row.rule}: {output.count(row.count, 'time')}", 4)
    for example in row.examples:
        output.line(f"      {example.subject}  ({os.path.basename(example.file)}:{example.line})")
