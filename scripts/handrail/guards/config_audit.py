"""Record changes to settings and policy files, and warn of, or block, those that weaken protection."""

from __future__ import annotations

from handrail.audit import differences, housekeeping, watched
from handrail.audit.baselines import Baselines, History
from handrail.audit.file_states import ABSENT
from handrail.base.outcome import Finding, Outcome, strictness
from handrail.base.text import shorten
from handrail.guards.events import watch
from handrail.guards.events.conditions import risk_findings
from handrail.host import settings
from handrail.host.payload import Event
from handrail.policy.model import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.audit.file_states import FileState
    from handrail.base.outcome import FileDifference

MAX_LOSSES_SHOWN = 5


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    if event.name == "SessionStart":
        _start(event, policy, outcome)
        return
    path = event.path and watched.canonical(event.path)
    if event.name == "FileChanged":
        source = watched.own_source(event.start, path)
    else:
        source = event.source or "unknown"
    if source and not path:
        # Managed settings also come from a server or the system's preferences.
        _add_record(outcome, event.subject, source, {"change": "modified"}, [])
    elif source:
        _Review(event, policy, outcome).changed(path, source)


def _start(event: Event, policy: Policy, outcome: Outcome) -> None:
    files = watched.fixed_files(event.start)
    outcome.writes.append(lambda: watch.add(event, outcome, watched.prepare_own_files(event.start)))
    review = _Review(event, policy, outcome)
    if not settings.has_read_afresh(event):
        review.carry_over(list(files))
        return
    for path, source in files.items():
        review.started(path, source)
    for folder, (pattern, source) in watched.folders(event.start).items():
        review.started_folder(folder, pattern, source)
    outcome.writes.append(lambda: housekeeping.tidy(event.session, policy.settings.audit_retention_days))


class _Review:
    def __init__(self, event: Event, policy: Policy, outcome: Outcome) -> None:
        self._event = event
        self._policy = policy
        self._outcome = outcome
        self._baselines = Baselines(event, policy)
        outcome.writes.append(self._baselines.write)

    def changed(self, path: str, source: str) -> None:
        history, now = self._look(path, source)
        if not history.recorded and self._add_to_listing(path):
            history = history._replace(recorded=ABSENT)
        accepted = history.accepted or ABSENT
        losses = differences.weakenings(source, accepted, now)
        blockable = settings.blockable_files(self._event.start)
        can_block = source in blockable.values()
        waiting = self._still_blocked(blockable, path) if can_block else []
        findings = self._findings(path, self._event.subject, losses + waiting, can_block)
        blocking = [finding for finding in findings if finding.action == "deny" and not finding.lifted_by]
        self._outcome.findings += blocking

        is_news = not history.recorded or history.recorded["hash"] != now["hash"]
        if is_news:
            difference = differences.describe(history.recorded, now, losses)
            others = [finding for finding in findings if finding not in blocking]
            _add_record(self._outcome, self._event.subject, source, difference, others)
        consequence = "It was blocked: the file stays changed, but this conversation keeps its old settings."
        if notice := _notice(findings, consequence if blocking else ""):
            self._outcome.notices.append(notice)

        is_blocked = bool(blocking and losses)
        updated = History(now, accepted if is_blocked else now, is_blocked)
        if source != settings.SKILLS_SOURCE:
            self._baselines.save_own(path, updated)
        if is_news or is_blocked:
            self._baselines.save_shared(path, updated)

    def started(self, path: str, source: str, unseen: FileState | None = None) -> None:
        """`unseen` is what a file without a baseline is known to have been."""
        history, now = self._look(path, source, of_session=False)
        recorded, accepted = history.recorded or unseen, history.accepted or unseen
        losses = differences.weakenings(source, accepted, now) if accepted else []
        findings = self._findings(path, path, losses, can_block=False)
        if recorded and (recorded["hash"] != now["hash"] or losses):
            difference = differences.describe(recorded, now, losses)
            if recorded["hash"] == now["hash"]:
                difference["change"] = "took-effect"
            _add_record(self._outcome, path, source, difference, findings)
        when = "It was blocked before" if history.is_blocked else "It was made since Handrail last looked"
        if notice := _notice(findings, f"{when}, and is now in effect."):
            self._outcome.notices.append(notice)

        updated = History(now, now, is_blocked=False)
        if history.recorded != now or history.is_blocked:
            self._baselines.save_shared(path, updated)
        if source not in (settings.SKILLS_SOURCE, watched.POLICY_SOURCE, watched.TRUST_SOURCE):
            self._baselines.save_own(path, updated)

    def started_folder(self, folder: str, pattern: str, source: str) -> None:
        listed, present = self._baselines.listing(folder), watched.files_in(folder, pattern)
        for path in dict.fromkeys([*present, *(listed or ())]):
            self.started(path, source, None if listed is None else ABSENT)
        if present != listed:
            self._baselines.save_listing(folder, present)

    def carry_over(self, paths: list[str]) -> None:
        """/clear gives the conversation a new id, and the settings that it had."""
        for path in paths:
            if (history := self._baselines.history(path)).accepted:
                self._baselines.save_own(path, history)

    def _look(self, path: str, source: str, *, of_session: bool = True) -> tuple[History, FileState]:
        history = self._baselines.history(path, of_session=of_session)
        return history, self._baselines.current(path, source, history)

    def _still_blocked(self, blockable: dict[str, str], changed: str) -> list[str]:
        """The host reads every file again when one changes, which would let a blocked change in."""
        waiting = []
        for named, source in blockable.items():
            path = watched.canonical(named)
            if path != changed and self._baselines.history(path).is_blocked:
                history, now = self._look(path, source)
                if differences.weakenings(source, history.accepted or ABSENT, now):
                    waiting.append(f"the blocked change to {path} would take effect with it")
        return waiting

    def _findings(self, path: str, subject: str, losses: list[str], can_block: bool) -> list[Finding]:
        if not losses:
            return []
        shown = [shorten(loss, 300) for loss in losses[:MAX_LOSSES_SHOWN]]
        if more := len(losses) - len(shown):
            shown.append(f"and {more} more")
        detail = f"{path}: {'; '.join(shown)}."
        findings = risk_findings(
            self._event, self._policy, "weakened-config", detail=detail, subject=subject, paths=[path]
        )
        if not can_block:
            for finding in findings:
                finding.action = min(finding.action, "warn", key=strictness)
        return findings

    def _add_to_listing(self, path: str) -> bool:
        """Whether the file is new to a listed folder. The next start then notices if it has gone."""
        for folder, (pattern, _) in watched.folders(self._event.start).items():
            listed = self._baselines.listing(folder)
            if listed is not None and path in watched.files_in(folder, pattern):
                self._baselines.save_listing(folder, sorted({*listed, path}))
                return path not in listed
        return False


def _add_record(
    outcome: Outcome, subject: str, source: str, difference: FileDifference, findings: list[Finding]
) -> None:
    outcome.records.append(
        {
            "type": "config-change",
            "source": source,
            "subject": subject,
            "difference": difference,
            "findings": findings,
        }
    )


def _notice(findings: list[Finding], consequence: str) -> str:
    for finding in findings:
        if not finding.lifted_by and strictness(finding.action) >= strictness("warn"):
            lines = [f"Handrail [{finding.rule}] {finding.reason}", finding.detail, consequence]
            return "\n".join(filter(None, [*lines, finding.instead]))
    return ""
