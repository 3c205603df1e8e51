"""PreToolUse: whether a call needs a snapshot. One that only reads loads nothing more."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.outcome import Outcome
from handrail.effects.effect import Effect, Run
from handrail.effects.on_files import Overwrite, Read, Write
from handrail.effects.trace import Trace
from handrail.host.payload import Event
from handrail.policy.model import Policy

_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr")


class PendingSnapshot:
    """Made before the call is judged, so that a call which cannot be judged still gets its snapshot."""

    def __init__(self, event: Event, policy: Policy, outcome: Outcome) -> None:
        self._event = event
        self._policy = policy
        self._outcome = outcome
        self._trace: Trace | None = None
        outcome.writes += [self._save, self._note_a_stop]

    def follow(self, trace: Trace) -> None:
        """An undo by the agent writes files, which the path rules must see."""
        self._trace = trace
        if any(run.source.undoes for run in trace.all(Run)):
            from handrail.guards.undo import undo_command

            trace.effects += undo_command.writes(trace, self._event.project)

    def _save(self) -> None:
        event, outcome = self._event, self._outcome
        # They ask until the copy has been verified, whatever goes wrong before that.
        chosen = outcome.in_force("save")
        for finding in chosen:
            finding.action = "ask"
        if self._policy.settings.undo and outcome.verdict != "deny" and not self._is_read_only():
            from handrail.guards.undo import saving

            saving.save(event, self._policy, outcome, self._trace, chosen)

    def _note_a_stop(self) -> None:
        if self._outcome.is_stopped:
            from handrail.guards.undo import summary_notes

            summary_notes.note_a_stop(self._event, self._policy, self._outcome)

    def _is_read_only(self) -> bool:
        """Only what the packs list. That no write was seen proves nothing."""
        if not self._event.shell:
            return patterns.is_listed(self._policy.names.read_only_tools, self._event.tool)
        return self._trace is not None and all(map(_only_reads, self._trace.effects))


def _only_reads(effect: Effect) -> bool:
    if isinstance(effect, Run):
        return effect.source.is_read_only
    if isinstance(effect, (Write, Overwrite)):
        return all(path in _STREAMS for path in effect.paths)
    return isinstance(effect, Read)
