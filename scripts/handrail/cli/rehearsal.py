"""Judge events as the hooks do, while running no rule's program and leaving no record."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property, lru_cache

from handrail import install, runner
from handrail.base import projects
from handrail.base.outcome import Finding, Outcome
from handrail.base.rules import Rule, SecretRule
from handrail.cli.command_mask import Mask
from handrail.effects.effect import Run
from handrail.effects.on_files import PathEffect
from handrail.effects.source import Source
from handrail.effects.trace import Trace
from handrail.guards.tools.inspection import Inspection
from handrail.host.payload import Event
from handrail.install import layout
from handrail.policy.compiler import compile_policy
from handrail.policy.model import Policy
from handrail.policy.resolution import Resolution, resolve
from handrail.redaction.matches import kind_of

_mask_for = lru_cache(maxsize=1)(Mask)


@dataclass
class Judgement:
    event: Event
    outcome: Outcome
    policy: Policy | None
    not_run: list[str]  # the rules whose program a hook would start

    @property
    def verdict(self) -> str:
        verdict = self.outcome.verdict
        return "deny" if verdict in ("defer", "ask") and verdict not in self.event.kind.replies else verdict

    @cached_property
    def calls(self) -> list[Source]:
        return [run.source for run in self._trace.all(Run) if not run.by_library]

    @property
    def redirected(self) -> list[str]:
        """The paths that no program names, such as those of redirects."""
        calls = set(self.calls)
        return [
            path for each in self._trace.all(PathEffect) if each.source not in calls for path in each.paths
        ]

    @cached_property
    def _trace(self) -> Trace:
        if not self.policy or not self.event.command or self.event.kind.block != "permission":
            return Trace()
        return Inspection(self.event, self.policy, Outcome()).read()


def depth(call: Source) -> int:
    return len(list(call.lineage())) - 1


class Rehearsal:
    def __init__(self, start: str, draft: Resolution | None = None) -> None:
        """By the policy in force, or by `draft` in its place."""
        self.start, self.project = start, projects.root(start)
        self.policy: Policy | None = None  # once an event has been judged, unless loading it failed
        self._draft = draft
        if draft:
            self.policy = compile_policy(draft)
        # Claude Code gives a hook these, and path rules name them.
        os.environ["CLAUDE_PROJECT_DIR"] = start
        if layout.DATA:
            os.environ.setdefault("CLAUDE_PLUGIN_ROOT", layout.PLUGIN)

    def judge(self, event: Event, trial: Policy | None = None) -> Judgement:
        """By the project's policy, or by `trial` in its place."""
        event.start, event.project = self.start, self.project
        outcome, policy, to_run = runner.rehearse(event, trial or self.policy)
        self.policy = self.policy if trial else policy
        event = event.with_input(outcome.new_input) if outcome.new_input else event
        return Judgement(event, outcome, policy, [rule.id for rule in to_run if rule.run])

    @cached_property
    def _rules(self) -> list[Rule]:
        return (self._draft or resolve(self.start)).layers.in_force() if self.policy else []

    def rule_of(self, finding: Finding) -> Rule | None:
        return next((r for r in self._rules if (r.id, r.origin) == (finding.rule, finding.origin)), None)

    def hidden(self, outcome: Outcome) -> dict[str, int]:
        """How many secrets each rule would hide. A record has only a rule's name, without its pack."""
        counts = [record["kinds"] for record in outcome.records if record["type"] == "redaction"]
        if not counts or outcome.rewritten is None:
            return {}
        id_of = {kind_of(rule): rule.id for rule in self._rules if isinstance(rule, SecretRule)}
        return {id_of.get(kind, kind): count for kinds in counts for kind, count in kinds.items()}

    def warnings(self) -> list[str]:
        return self.policy.warnings(install.cli_command) if self.policy else []

    def mask(self, text: str, source: str = "") -> str:
        """`source` is the command that the text is about."""
        if not self.policy:
            return text  # Then all that can be said is the runner's cause of failure, which quotes nothing.
        return _mask_for(self.policy, source)(text)
