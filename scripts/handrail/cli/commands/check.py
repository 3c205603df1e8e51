"""`handrail check`: every problem of the policy, and every rule's examples."""

from __future__ import annotations

import os
import sys
import tempfile
from dataclasses import dataclass, field, replace

import click

from handrail.base.text import shorten
from handrail.cli import examples, options, output, toml_text
from handrail.policy import dead_tests, document, sources
from handrail.policy.problems import Problem
from handrail.policy.resolution import Resolution, resolve, resolve_below

_LAYERS = {"site": sources.SITE, "user": sources.USER, "project": sources.PROJECT}


@dataclass
class _Failure:
    file: str
    rule: str
    key: str
    example: object
    message: str


@dataclass
class _Report:
    ok: bool = True
    files: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    examples: int = 0
    failures: list[_Failure] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@options.layer
@options.project
@options.as_json
def check(files: tuple[str, ...], layer: str, named_project: str | None, as_json: bool) -> None:
    """Validate the policy and run its rules' examples.

    Checks every layer, or only each FILE. An example is judged, never executed. Exits with 1 on a problem
    or a failing example; a test that can never hold, and what waits for trust or is refused by a lock, are
    only reported.

    \b
    Examples:
      handrail check
      handrail check .claude/handrail.toml
      handrail check --layer site fleet/*.toml
    """
    report = _Report()
    start = options.start(named_project)
    in_force = {os.path.realpath(path): path for path in sources.policy_files(start)}
    named = list(dict.fromkeys(map(os.path.realpath, files)))
    own = [in_force[path] for path in named if path in in_force]
    others = [path for path in named if path not in in_force]
    if own or not files:
        _add(report, resolve(start, assume_trust=True), own)
        if not own or set(own) & set(sources.project_files(start).values()):
            report.held_back = resolve(start).held_back
    # A site has many files, which may name each other's rules. A user or a project has one.
    for group in filter(None, [others] if layer == "site" else [[path] for path in others]):
        resolution = resolve_below(start, _LAYERS[layer])
        resolution.add_layer([document.read(path, _LAYERS[layer]) for path in group])
        _add(report, resolution, group)

    report.ok = not report.problems and not report.failures
    if as_json:
        output.print_json(report)
    else:
        _show(report, start)
        if others and report.problems and layer == "project":
            output.line("If it is to be a site or user file, add --layer site or --layer user.")
    sys.exit(0 if report.ok else 1)


def _add(report: _Report, resolution: Resolution, paths: list[str]) -> None:
    """With no paths, of all files and the built-in packs."""
    rules = [rule for rule in resolution.layers.rules if rule.origin not in resolution.broken]
    own = [rule for rule in rules if rule.layer != sources.BUILT_IN and (not paths or rule.origin in paths)]
    results = examples.run(resolution, own)
    if not paths:
        # A built-in example such as `make clean` is not about this project's Makefile.
        with tempfile.TemporaryDirectory(prefix="handrail-") as empty:
            elsewhere = replace(resolution, project=os.path.realpath(empty))
            results += examples.run(elsewhere, [rule for rule in rules if rule.layer == sources.BUILT_IN])
    report.files += paths or filter(os.path.lexists, sources.policy_files(resolution.start))
    report.problems += [each for each in resolution.problems if not paths or each.file in paths]
    for each in resolution.documents:
        if each.path not in resolution.broken and (not paths or each.path in paths):
            report.warnings += dead_tests.find(each, resolution.layers.programs)
    report.examples += len(results)
    failed = [each for each in results if each.fault]
    report.failures += [_Failure(f.rule.origin, f.rule.id, f.key, f.example, f.fault) for f in failed]
    refused = dict.fromkeys(resolution.layers.refused)
    report.refused += [line for line in refused if not paths or line.startswith(tuple(paths))]


def _show(report: _Report, start: str) -> None:
    for problem in report.problems:
        output.labelled("fail", str(problem))
    for failure in report.failures:
        example = f"{failure.key} {shorten(toml_text.value(failure.example), 300)}"
        output.labelled("fail", f"{failure.file}: {failure.rule}: {example}: {failure.message}")
    for line in [*map(str, report.warnings), *report.refused]:
        output.labelled("warn", line)
    if report.held_back:
        output.labelled("warn", f"Held back until the project is trusted: {', '.join(report.held_back)}")
        output.line(f"      To review and accept: {options.spelled_out('trust', start)}")
    files = output.count(len(report.files), "policy file")
    problems = output.count(len(report.problems), "problem")
    passed = f"{report.examples - len(report.failures):,} of {report.examples:,} examples pass"
    output.labelled("ok" if report.ok else "fail", f"{files}, {problems}; {passed}.")
