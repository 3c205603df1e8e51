"""Run the `match` and `no-match` examples of rules. No example is ever executed."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.base.outcome import FAILURE_RULE, Outcome
from handrail.base.rules import CommandRule, EventRule, PathRule, Rule, SecretRule, TaskRule
from handrail.guards import registry, tasks
from handrail.guards.events import conditions
from handrail.guards.secrets import evidence
from handrail.host import synthetic
from handrail.host.payload import Event
from handrail.policy.compiler import compile_policy
from handrail.policy.model import Policy
from handrail.policy.paths import PathMatcher
from handrail.policy.resolution import Resolution
from handrail.redaction import secret_table
from handrail.redaction.redactor import Redactor
from handrail.redaction.token_templates import expand
from handrail.workspace import sample

_SESSION = "examples"


class Result(NamedTuple):
    rule: Rule
    key: str  # match or no-match
    example: Any
    fault: str  # "" if it passed


def run(resolution: Resolution, rules: list[Rule]) -> list[Result]:
    """Each rule is tried as it is written, whatever `[actions]`, `enable` and exceptions make of it."""
    as_written = [rule.replace(action="deny", exceptions=[]) for rule in resolution.layers.rules]
    with tempfile.TemporaryDirectory(prefix="handrail-") as folder:
        runner = _Runner(compile_policy(resolution, as_written), Path(folder).resolve())
        return [
            Result(rule, key, example, runner.fault(rule, example, key == "match"))
            for rule in rules
            for key, examples in (("match", rule.match), ("no-match", rule.no_match))
            for example in examples
        ]


class _Runner:
    def __init__(self, policy: Policy, home: Path) -> None:
        self._policy = policy
        self._home = home
        self._sample: Path | None = None

    def fault(self, rule: Rule, example: Any, should_fire: bool) -> str:
        tests: dict[str, Callable[[Any, Any], bool]] = {
            "command": self._command,
            "path": self._path,
            "secret": self._secret,
            "task": self._task,
            "event": self._event,
        }
        # Examples mean the same on every machine.
        sandbox = dict.fromkeys(("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", *locations.XDG_DEFAULTS), "")
        sandbox.update(HOME=str(self._home), XDG_CACHE_HOME=locations.xdg("XDG_CACHE_HOME"))
        try:
            with patch.dict(os.environ, sandbox):
                fires = tests[rule.kind](rule, example)
        except HandrailError as error:
            return str(error)
        if fires == should_fire:
            return ""
        return "the rule fires" if fires else "the rule does not fire"

    def _command(self, rule: CommandRule, example: str) -> bool:
        tests = (rule, *rule.any, *rule.unless)
        is_local = any(test.cwd or (test.project_has and rule.layer) for test in tests)
        needs_sample = rule.risk or (
            not is_local and any(t.branch or t.target or t.project_has for t in tests)
        )
        if needs_sample and self._sample is None:
            self._sample = sample.build(self._home)
        cwd = str(self._sample) if needs_sample else self._folder_of(rule)
        return self._fires(rule, Event.of_command(expand(example), cwd, _SESSION))

    def _folder_of(self, rule: Rule) -> str:
        return os.path.normpath(os.path.join(self._policy.project, rule.folders[-1]))

    def _path(self, rule: PathRule, example: str) -> bool:
        path = os.path.normpath(os.path.join(self._folder_of(rule), os.path.expanduser(example)))
        with patch.dict(os.environ, XDG_CACHE_HOME=""):
            return PathMatcher(self._policy.project).matches(rule.patterns, path)

    def _secret(self, rule: SecretRule, example: str) -> bool:
        alone, left_out = secret_table.build([rule.replace(action="deny")])
        redactor = Redactor(alone, self._policy.names, str(self._home), _SESSION)
        if secret_table.is_evidence(rule):
            event = Event.of_command(example, str(self._home), _SESSION)
            return bool(evidence.of(event, self._policy, redactor.hints))
        if left_out:
            raise HandrailError("its detector is not available")
        return bool(redactor.find(expand(example)))

    def _task(self, rule: TaskRule, example: Any) -> bool:
        given = {"title": example} if isinstance(example, str) else example
        task = {part: expand(str(given.get(part, ""))) for part in ("title", "description")}
        return bool(tasks.find_fault(rule, task, self._policy, _SESSION))

    def _event(self, rule: EventRule, example: Any) -> bool:
        if not isinstance(example, dict):
            raise HandrailError('an example of an event is a table of fields, such as { to_model = "x" }')
        event = synthetic.event(rule.on[0], str(self._home), _SESSION, **_expanded(example))
        return self._fires(rule, event) if rule.risk else conditions.fields_hold(rule, event)

    def _fires(self, rule: Rule, event: Event) -> bool:
        outcome = Outcome()
        registry.inspect(event, self._policy, outcome)
        found = {(each.rule, each.origin): each for each in outcome.findings if not each.lifted_by}
        if (rule.id, rule.origin) not in found and (failure := found.get((FAILURE_RULE, ""))):
            raise HandrailError(failure.reason)
        return (rule.id, rule.origin) in found


def _expanded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _expanded(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_expanded, value))
    return expand(value) if isinstance(value, str) else value
