"""Before a tool runs: read the call into effects, and let each judge weigh them."""

from __future__ import annotations

from handrail.base.errors import HandrailError
from handrail.base.outcome import Outcome
from handrail.base.spelling import UnchangingDisk
from handrail.effects.effect import Run, Send, Unread
from handrail.effects.markers import is_known
from handrail.effects.on_files import Overwrite, PathEffect, Transfer, Write
from handrail.effects.on_git import Commit, Push
from handrail.effects.trace import Trace
from handrail.guards.tools import losses
from handrail.guards.tools.inspection import Inspection
from handrail.guards.tools.path_rules import PathJudge
from handrail.guards.undo.before_call import PendingSnapshot
from handrail.host.payload import Event
from handrail.policy.model import Policy

_PLACEHOLDER_START = "[REDACTED:"


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    snapshot = PendingSnapshot(event, policy, outcome)
    if event.task:
        from handrail.guards import tasks

        tasks.inspect(event, policy, outcome)
    elif event.name == "PreToolUse" and not event.tool:
        raise HandrailError("the hook's input names no tool")
    trace = Trace()
    if event.shell or event.is_mcp or event.is_file_tool:
        # A later layer's programs must not hide a command from a rule that an earlier one locked.
        for last_layer in (*policy.locks_before_programs, None):
            inspection = Inspection(event, policy, outcome, last_layer)
            snapshot.follow(trace := inspection.read())
            with UnchangingDisk():
                _judge(trace, inspection)
    elif event.tool_kind in ("fetch", "web-search"):
        from handrail.host import sent_input

        _judge_leaks(Trace(sent_input.web_request(event)), Inspection(event, policy, outcome))
    if event.input_holds(_PLACEHOLDER_START):
        _inspect_placeholders(event, policy, outcome, trace)
    if _written_paths(trace):
        from handrail.guards.secrets import overwrites

        overwrites.inspect(event, policy, outcome, trace)
    if event.shell:
        outcome.writes.append(lambda: _remember(event, policy, outcome, trace))


def _judge(trace: Trace, inspection: Inspection) -> None:
    for unread in trace.all(Unread)[:1]:
        inspection.fail(unread.cause, "Mend what is named here, or use simpler commands.")
    if any(not isinstance(effect, PathEffect) or losses.may_lose(effect) for effect in trace.effects):
        from handrail.guards.tools import command_rules

        command_rules.judge(trace, inspection)
    PathJudge(trace, inspection).judge()
    if any(isinstance(effect, (Send, Commit, Push, Write, Overwrite, Transfer)) for effect in trace.effects):
        _judge_leaks(trace, inspection)


def _judge_leaks(trace: Trace, inspection: Inspection) -> None:
    from handrail.guards.tools.leaks.judge import judge

    judge(trace, inspection)


def _written_paths(trace: Trace) -> list[str]:
    paths = []
    for effect in trace.effects:
        if effect.source.is_local and isinstance(effect, (Transfer, Write, Overwrite)):
            paths += [effect.destination] if isinstance(effect, Transfer) else effect.paths
    return [path for path in dict.fromkeys(paths) if is_known(path) and not path.startswith("/dev/")]


def _inspect_placeholders(event: Event, policy: Policy, outcome: Outcome, trace: Trace) -> None:
    from handrail.guards.secrets import placeholder_uses, write_back

    if event.shell:
        write_back.inspect_command(event, policy, outcome, trace, _written_paths(trace))
        placeholder_uses.judge_command(event, policy, outcome, trace)
    elif event.is_mcp or event.tool_kind == "fetch":
        write_back.inspect_mcp_tool(event, policy, outcome, trace)
        placeholder_uses.judge_command(event, policy, outcome, trace)
    else:
        write_back.inspect_file_tool(event, policy, outcome)


def _remember(event: Event, policy: Policy, outcome: Outcome, trace: Trace) -> None:
    if outcome.verdict == "deny":
        return
    if in_scripts := [run.source for run in trace.all(Run) if run.source.in_script]:
        from handrail.guards.secrets import evidence
        from handrail.guards.tools import matching

        evidence.remember_scripts(event, policy, matching.words_of(in_scripts))
    if policy.has_path_exceptions:
        from handrail.guards.secrets import origins

        origins.remember_start(event, trace)
