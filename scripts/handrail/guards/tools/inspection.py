"""What the judges of one call share: its reader, the workspace, and the way to report."""

from __future__ import annotations

import os

from handrail.base import locations
from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.host import bash_tool, tool_input
from handrail.host.payload import Event
from handrail.host.variables import exported
from handrail.policy.model import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from handrail.base.rules import Program, Rule
    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.shell.reader import Reader
    from handrail.workspace.unsaved import Workspace

_USUAL_VARIABLES = {"TMPDIR": "/tmp", "SHELL": "/bin/bash"}


class Inspection:
    """With `last_layer`, only the rules locked in that layer count, and the programs declared by then."""

    def __init__(self, event: Event, policy: Policy, outcome: Outcome, last_layer: int | None = None) -> None:
        self.event = event
        self.policy = policy
        self._outcome = outcome
        self._last_layer = last_layer
        self._workspace: Workspace | None = None
        self._reported = {_identity(finding): finding for finding in outcome.findings}

    def read(self, cwd: str = "", variables: Mapping[str, str] | None = None) -> Trace:
        if self.event.shell:
            return self.read_command(tool_input.command(self.event), cwd, variables)
        if self.event.is_mcp:
            return self._read_mcp_call()
        return tool_input.read_file_tool(self.event, self.policy.names, overwrites=self._overwrites())

    def read_command(self, command: str, cwd: str = "", variables: Mapping[str, str] | None = None) -> Trace:
        if variables is None:
            variables = {**os.environ, **exported(self.event)}
        reader = self._reader(cwd, variables)
        return reader.powershell(command) if self.event.shell == "powershell" else reader.shell(command)

    def _read_mcp_call(self) -> Trace:
        from handrail.host.mcp_call import McpCall
        from handrail.programs import mcp

        request = McpCall(self.event)
        tools = [each for each in self.policy.tools() if self._is_declared(each.layer)]
        reading = mcp.Reading(request, tools, self._would_lose)
        return self._reader("", os.environ).call(self.event.tool, reading.follow)

    def _would_lose(self, path: str, text: str) -> bool:
        """To have read a file is not to have seen its secrets."""
        from handrail.guards.secrets import overwrites
        from handrail.guards.session import seen_lines

        is_unseen = seen_lines.would_lose(self.event, path, text)
        return is_unseen or overwrites.would_lose(self.event, self.policy, path, text)

    def _reader(self, cwd: str, variables: Mapping[str, str]) -> Reader:
        from handrail.shell.reader import Reader

        return Reader(
            cwd=os.path.normpath(cwd or self.event.cwd),
            environment={**_USUAL_VARIABLES, **variables, "HOME": locations.home()},
            programs=self._programs,
            names=self.policy.names,
            ask_git=lambda folder, *words: self.workspace.git.line(folder, *words),
            profile=bash_tool.Profile().definition if bash_tool.is_call(self.event) else None,
        )

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            from handrail.workspace.unsaved import Workspace

            self._workspace = Workspace(self.event.project, self.event.cwd, self.policy.names)
        return self._workspace

    def counts(self, rule: Rule) -> bool:
        return self._last_layer is None or rule.locked_at == self._last_layer

    def lift(self, rule: Rule, source: Source | None, paths: Iterable[str] = ()) -> tuple[str, list[str]]:
        """The exception that lifts a whole finding, with its paths; or "", with those that none lifts."""
        paths = list(paths)
        if not rule.exceptions:
            return "", paths
        from handrail.guards.exceptions import lifted_by

        if kept := [path for path in paths if not lifted_by(self.policy, rule, [path], source)]:
            return "", kept
        return lifted_by(self.policy, rule, paths, source), paths

    def report(self, finding: Finding) -> Finding:
        """Returns the finding that stands for it: an earlier one, if that says the same."""
        if self._reported.setdefault(_identity(finding), finding) is finding:
            self._outcome.findings.append(finding)
        return self._reported[_identity(finding)]

    def queue(self, write: Callable[[], None]) -> None:
        self._outcome.writes.append(write)

    def fail(self, cause: str, instead: str = "") -> None:
        from handrail.guards import failure

        if not any(each.rule == FAILURE_RULE and cause in each.reason for each in self._outcome.findings):
            failure.report(self.event, self._outcome, cause, instead)

    def _overwrites(self) -> bool:
        """To replace only what the agent has read is to edit."""
        if not tool_input.may_replace(self.event) or not os.path.isfile(self.event.path):
            return False
        from handrail.guards.session import seen_lines

        return seen_lines.would_replace_unseen(self.event)

    def _programs(self, name: str) -> list[Program]:
        return [each for each in self.policy.declarations(name) if self._is_declared(each.layer)]

    def _is_declared(self, layer: int) -> bool:
        return self._last_layer is None or layer <= self._last_layer


def _identity(finding: Finding) -> tuple[str, ...]:
    return finding.rule, finding.origin, finding.detail, finding.lifted_by
