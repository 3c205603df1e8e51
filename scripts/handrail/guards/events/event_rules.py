"""Apply the `[event.*]` rules."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.base.rules import EventRule
from handrail.guards import failure
from handrail.guards.events import conditions
from handrail.guards.exceptions import lifted_by
from handrail.host.events import ENDINGS, REPLY_KEYS
from handrail.host.payload import Event
from handrail.policy.model import Policy, finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.guards.events.event_programs import Programs, Result

_NEVER_TRAPPED = (*ENDINGS, "TeammateIdle", "PreCompact")
_LINES_FOR_USER = 3


class EventRules:
    def __init__(self, event: Event, policy: Policy, outcome: Outcome) -> None:
        self.waiting: list[EventRule] = []  # those that take time, or wait for one that does
        self._event = event
        self._policy = policy
        self._outcome = outcome
        self._programs: Programs | None = None

    def select(self, rules: list[EventRule]) -> None:
        """Applies the rules that are quick, and leaves the others for `run`."""
        event, outcome = self._event, self._outcome
        for rule in rules:
            if self._has_sent_back(rule) and not (rule.recheck and event.name == "Stop"):
                continue  # A gate must not trap the model in a loop.
            try:
                if not conditions.applies(rule, event):
                    continue
            except patterns.SlowPatternError as error:
                failure.report(event, outcome, f"in {rule.id}, {error}")
                continue
            if exception := lifted_by(self._policy, rule, [event.path] if event.path else []):
                outcome.findings.append(finding(rule, subject=event.subject, lifted_by=exception))
            elif rule.run or self._announces_ending(rule):
                self.waiting.append(rule)
            else:
                self._apply(rule)

    def run(self) -> None:
        for rule in sorted(self.waiting, key=self._announces_ending):
            is_denied = self._outcome.verdict == "deny"
            if self._announces_ending(rule) and (is_denied or self._outcome.context):
                continue
            # What has been refused goes to no program: it may hold a secret, or make a worktree.
            # But the model is sent back from an ending once, so it must hear of every gate that it fails.
            if not (is_denied and rule.run) or self._event.name in ENDINGS:
                self._apply(rule)

    def _has_sent_back(self, rule: EventRule) -> bool:
        return self._event.is_continuing_after_stop and rule.action == "deny"

    def _announces_ending(self, rule: EventRule) -> bool:
        """Such a notice would be false if a gate or context sends the model back."""
        does_more = rule.run or rule.require or rule.context or rule.action != "log"
        return self._event.name in ENDINGS and bool(rule.notify) and not does_more

    def _apply(self, rule: EventRule) -> None:
        replies = any(getattr(rule, key.replace("-", "_")) for key in REPLY_KEYS)
        if self._has_sent_back(rule):
            self._fails_to_run(rule)
            return
        if rule.run or rule.require:
            if not self._lacks_files(rule) and not (rule.run and self._fails_to_run(rule)):
                return
        # A bell or a title is no decision, and would only fill the log.
        elif rule.action != "log" or rule.set_input or not replies:
            self._add_finding(rule)
        if replies:
            from handrail.guards.events import event_replies

            if rule.set_input:
                change = self._outcome.findings[-1]
                change.new_input, change.detail = rule.set_input, event_replies.describe_change(rule)
            event_replies.add(rule, self._event, self._outcome, self._mask)

    def _lacks_files(self, rule: EventRule) -> bool:
        from handrail.guards.events import checkout

        root = checkout.folder_for(rule, self._event)
        missing = [
            pattern
            for pattern in rule.require
            if not any(os.path.isfile(p) and os.path.getsize(p) for p in checkout.find(root, pattern))
        ]
        if missing:
            self._add_finding(rule, f"Missing or empty: {', '.join(missing)}")
        return bool(missing)

    def _fails_to_run(self, rule: EventRule) -> bool:
        from handrail.guards.events import checkout, run_folders
        from handrail.guards.events.event_programs import Programs

        self._programs = self._programs or Programs(self._event, self._policy.names)
        has_failed = False
        for folder in run_folders.find(rule, self._event, self._policy.names):
            result = self._programs.run(rule, folder)
            if result and result.failure:
                relative = os.path.relpath(folder, checkout.folder(self._event))
                self._report(
                    rule, result, result.failure if relative == "." else f"In {relative}: {result.failure}"
                )
                has_failed = True
            elif result and self._event.name == "WorktreeCreate":
                self._outcome.worktree = result.printed_folder or self._outcome.worktree
        return has_failed

    def _report(self, rule: EventRule, result: Result, failure: str) -> None:
        if not result.has_started and rule.action == "deny" and self._event.name in _NEVER_TRAPPED:
            self._outcome.findings.append(Finding(FAILURE_RULE, "warn", f"{rule.id}: {failure}"))
        elif self._has_sent_back(rule):
            # Only the user is told: anything said to the model would send it back again.
            self._add_finding(rule.replace(action="log"), failure)
            ending = "\n".join(result.report(self._mask).split("\n")[-_LINES_FOR_USER:])
            notice = (
                f"Handrail [{rule.id}] The turn has ended, and this is still failing. {failure}\n{ending}"
            )
            self._outcome.notices.append(notice.rstrip())
        else:
            # The finding comes first, so that it stands even if the redactor fails.
            self._add_finding(rule, failure)
            self._outcome.findings[-1].detail = f"{failure}\n{result.report(self._mask)}".rstrip()

    def _add_finding(self, rule: EventRule, detail: str = "") -> None:
        self._outcome.findings.append(finding(rule, detail=detail, subject=self._event.subject))

    def _mask(self, text: str) -> str:
        return text and self._policy.redactor(self._event.session).mask(text)
