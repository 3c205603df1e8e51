"""One event, from its payload to its reply. The only place that catches every exception."""

from __future__ import annotations

import os
import sys

from handrail import install, policy
from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError
from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.base.rules import EventRule
from handrail.base.session import Journal
from handrail.guards import registry
from handrail.host import payload
from handrail.host.payload import Event
from handrail.policy import sources
from handrail.policy.model import Policy, is_unattended

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.guards.events.event_rules import EventRules
    from handrail.host.reply import Reply

RECORDING_SECONDS = 10
# Less than the timeout in hooks.json: past that, the host would let the call through.
RUNNING_SECONDS = 560


def main(event_name: str = "") -> None:
    reply = answer(sys.stdin.buffer.read(payload.MAX_PAYLOAD_BYTES + 1), event_name)
    if reply:
        for stream, text in ((sys.stdout, reply.stdout), (sys.stderr, reply.stderr)):
            stream.buffer.write(text.encode(errors="replace"))
            stream.flush()
    # Nothing is left to flush or close, and tearing the interpreter down takes a tenth of the call.
    os._exit(reply.status if reply else 0)


def answer(raw: bytes, event_name: str = "") -> Reply | None:
    """None is the usual answer: no objection, no output."""
    try:
        event, malformed = Event(payload.decode(raw), event_name), ""
    except (HandrailError, MemoryError) as error:
        event, malformed = Event({}, event_name), _cause(error)
    if not event.name:
        from handrail.host.reply import BLOCKING_STATUS, Reply

        # It may have been a tool call, and only this status refuses whatever the event is.
        cause = malformed or "the hook's input names no event"
        return Reply(stderr=f"Handrail could not check this: {cause}.\n", status=BLOCKING_STATUS)
    hook = Hook(event)
    if malformed:
        hook.fail(malformed)
    else:
        hook.judge()
    if hook.outcome.is_empty:
        return None
    hook.refuse_questions()
    hook.record()

    from handrail.host.reply import for_user, render

    if not hook.shows_notices and (unseen := for_user(event, hook.outcome)):
        _attempt(lambda: hook.held_notices.add(unseen), 1)
    return render(event, hook.outcome)


def rehearse(event: Event, loaded: Policy | None) -> tuple[Outcome, Policy | None, list[EventRule]]:
    """The hook's decision, its policy and the rules that it would go on to run. Runs and keeps nothing."""
    hook = Hook(event)
    hook.policy = loaded
    hook.decide()
    if (decided := hook.policy) and hook.outcome.verdict in ("save", "ask"):
        from handrail.guards.undo import trial_save

        _attempt(lambda: trial_save.settle(hook.event, decided, hook.outcome), RECORDING_SECONDS)
    hook.refuse_questions()
    return hook.outcome, hook.policy, hook.event_rules.waiting if hook.event_rules else []


class Hook:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.outcome = Outcome()
        self.policy: Policy | None = None
        # The host shows none from a subagent's hooks.
        self.shows_notices = "notice" in event.kind.replies and not event.is_in_subagent
        self.held_notices = Journal(event.session, "notices")
        self._set_up_failure = ""
        self.event_rules: EventRules | None = None

    def judge(self) -> None:
        event = self.event
        self._set_up_failure = _attempt(self._set_up, None) or self._set_up_failure
        if event.name not in registry.LOCKING_EVENTS or _attempt(self._decide_under_lock, None):
            self.decide()
        if self.event_rules and (cause := _attempt(self._take_slow_steps, self._seconds(RUNNING_SECONDS))):
            self.fail(cause, withhold=False)
        if event.name == "WorktreeCreate" and not self.outcome.worktree and self.outcome.verdict != "deny":
            self.fail("no rule's `run` made the worktree and printed its path")
        if self._has_question() and (cause := _attempt(self._recall_answers, event.kind.seconds)):
            self.fail(cause)
        self._write_state()
        if self.shows_notices:
            _attempt(self._gather_notices, 1)

    def decide(self) -> None:
        self._decide_once()
        is_changed = any(finding.new_input for finding in self.outcome.findings)
        if is_changed and (cause := _attempt(self._change_call, None)):
            self.fail(cause)

    def _change_call(self) -> None:
        from handrail.guards import changed_call

        def judge(changed: Event) -> Outcome:
            self.event, self.outcome, self.event_rules = changed, Outcome(), None
            self._decide_once()
            return self.outcome

        changed_call.settle(self.event, self.outcome, judge)

    def _decide_once(self) -> None:
        seconds = self.event.kind.seconds
        if cause := _attempt(self._guard, seconds):
            self.fail(cause)
            if self.event.kind.failure == "ask" and self.outcome.verdict != "deny":
                _attempt(self._deny_without_project_file, seconds)
        if self.policy and (cause := _attempt(self._apply_event_rules, seconds)):
            self.fail(cause, withhold=False)

    def fail(self, cause: str, *, withhold: bool = True) -> None:
        from handrail.guards import failure

        failure.report(self.event, self.outcome, cause)
        if withhold and self.event.kind.failure == "withhold":
            _attempt(lambda: self._withhold(cause), RECORDING_SECONDS)

    def _withhold(self, cause: str) -> None:
        """For text that the redactor has not seen to the end."""
        from handrail.host.tool_output import withheld

        self.outcome.rewritten = withheld(self.event, f"[Handrail withheld this text: {cause}]")

    def refuse_questions(self) -> None:
        """Unattended, a question would wait for hours. This comes last, as a write may settle a question."""
        if self.outcome.verdict == "ask" and is_unattended(self.policy):
            for finding in self.outcome.deciding:
                finding.action = "deny"
            self.outcome.nobody_to_ask = True

    def record(self) -> None:
        outcome = self.outcome
        if not outcome.findings and not outcome.records:
            return
        if _attempt(self._mask_details, self._seconds(RECORDING_SECONDS)):
            for finding in outcome.findings:
                finding.detail = ""
        if cause := _attempt(self._write_records, self._seconds(RECORDING_SECONDS)):
            outcome.notices.append(f"Handrail could not write its audit log: {cause}.")

    def _seconds(self, wanted: float) -> float:
        return wanted if self.event.kind.can_wait else self.event.kind.seconds

    def _set_up(self) -> None:
        self._set_up_failure = install.activate(self.event.name)

    def _decide_under_lock(self) -> None:
        from handrail.audit import baselines

        with baselines.lock():
            self.decide()
            self._write_state()

    def _take_slow_steps(self) -> None:
        if self.event_rules:
            self.event_rules.run()
        while self.outcome.slow_writes:
            self.outcome.slow_writes.pop(0)()

    def _has_question(self) -> bool:
        return self.event.name == "PreToolUse" and self.outcome.verdict in ("save", "defer", "ask")

    def _recall_answers(self) -> None:
        from handrail.guards.session import approvals, deferral

        if any(finding.action == "defer" for finding in self.outcome.findings):
            deferral.settle(self.event, self.outcome)
        approvals.settle(self.event, self.outcome)

    def _write_state(self) -> None:
        while self.outcome.writes:
            if cause := _attempt(self.outcome.writes.pop(0), self._seconds(RECORDING_SECONDS)):
                reason = f"Handrail could not write its state: {cause}."
                self.outcome.findings.append(Finding(FAILURE_RULE, "warn", reason))

    def _guard(self) -> None:
        self.policy = self.policy or policy.load(self.event.start)
        if self._is_on(self.policy):
            registry.inspect(self.event, self.policy, self.outcome)
        else:
            self.policy = None

    def _is_on(self, loaded: Policy) -> bool:
        """A conversation that began guarded stays so, even on a branch without the policy file."""
        if loaded.settings.projects == "all":
            return True
        guarded = Journal(self.event.session, "guarded")
        if loaded.is_on and self.event.name == "SessionStart":
            self.outcome.writes.append(lambda: guarded.add("yes", once=True))
        return loaded.is_on or bool(guarded.read())

    def _deny_without_project_file(self) -> None:
        """That file, which anyone can commit, may be what failed. It must not cost the others a denial."""
        if any(map(os.path.lexists, sources.project_files(self.event.start).values())):
            others, outcome = policy.load_without_project_file(self.event.start), Outcome()
            self.policy = self.policy or others
            registry.inspect(self.event, others, outcome)
            self.outcome.findings += outcome.deciding if outcome.verdict == "deny" else []

    def _apply_event_rules(self) -> None:
        if self.policy and (rules := self.policy.event_rules(self.event)):
            from handrail.guards.events.event_rules import EventRules

            self.event_rules = EventRules(self.event, self.policy, self.outcome)
            self.event_rules.select(rules)

    def _gather_notices(self) -> None:
        standing = [self._set_up_failure, *(self.policy.warnings(install.cli_command) if self.policy else ())]
        if message := "\n".join(filter(None, standing)):
            is_new = self._is_first_telling(message)
            if is_new or self.event.name == "SessionStart":
                self.outcome.notices.append(message)
            if is_new and self._set_up_failure:
                self.outcome.records.append(
                    {
                        "type": "failure",
                        "action": "warn",
                        "rule": FAILURE_RULE,
                        "reason": self._set_up_failure,
                    }
                )
        self.outcome.notices += filter(self._is_first_telling, self.outcome.standing)
        self.outcome.notices += self.held_notices.take()

    def _is_first_telling(self, message: str) -> bool:
        """True every time if it cannot be remembered."""
        from zlib import crc32

        try:
            return Journal(self.event.session, "told").add(str(crc32(ascii(message).encode())), once=True)
        except OSError:
            return True

    def _mask_details(self) -> None:
        for finding in self.outcome.findings:
            if finding.detail and self.policy:
                mask = self.policy.redactor(self.event.session).mask
                finding.detail, finding.instead = mask(finding.detail), mask(finding.instead)

    def _write_records(self) -> None:
        from handrail.audit.recorder import record

        record(self.event, self.policy, self.outcome)


def _attempt(step: Callable[[], object], seconds: float | None) -> str:
    """Why the step failed, or ""."""
    try:
        if seconds is None:
            step()
            return ""
        with Limit(seconds):
            step()
            return ""
        return f"it took more than {seconds:g} s"
    except Exception as error:
        return _cause(error)


def _cause(error: Exception) -> str:
    if isinstance(error, (HandrailError, OSError, OverflowError)):
        return str(error)
    if isinstance(error, (MemoryError, RecursionError)):
        return "it is too large or nested too deeply"
    # The message of an unexpected error may quote the text that was being redacted.
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    where = f" at {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else ""
    return f"a fault in Handrail ({type(error).__name__}{where})"
