"""Waive the question about a loss that can be undone and that nobody need mind: save, tell and go on."""

from __future__ import annotations

from handrail.base.outcome import Finding, Outcome
from handrail.guards.tools.losses import LossFinding
from handrail.guards.undo import notices, summary_notes
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.snapshots import wording
from handrail.snapshots.changes import dropped
from handrail.snapshots.own_work import AtRisk
from handrail.snapshots.storage.records import short_id
from handrail.workspace.unsaved import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.on_git import Work
    from handrail.snapshots.before import Started
    from handrail.snapshots.storage.state import OpenCall
    from handrail.snapshots.transaction import Transaction
    from handrail.workspace.losses.loss import Loss


class Waiver:
    def __init__(self, findings: list[Finding], record_id: str, saved: str) -> None:
        self._findings = findings
        self._record_id = record_id
        self._saved = saved

    def grant(self, event: Event, outcome: Outcome) -> None:
        """Only once the snapshot is on the disk."""
        for finding in self._findings:
            finding.action = "save"
        if not self._saved:
            return
        command = notices.command(self._record_id)
        news = f"Handrail saved {self._saved} before this call. To bring it back: {command}"
        outcome.notices.append(news)
        outcome.context.append(f"{news} --yes")
        summary_notes.note(event, "saved", self._saved, self._record_id)


def consider(
    event: Event,
    policy: Policy,
    asking: list[Finding],
    chosen: list[Finding],
    transaction: Transaction,
    started: Started,
) -> Waiver | None:
    """If anything is still to be asked, the question covers everything."""
    asked = [finding for finding in asking if isinstance(finding, LossFinding) and finding.losses]
    losses = [loss for finding in asked for loss in finding.losses]
    if len(asked) < len(asking) or not all(loss.is_complete for loss in losses):
        return None
    opened = started.opened
    if not _at_risk(opened, losses).is_saved(transaction.store, started.omitted):
        return None
    if opened.call.method != "command" and _is_own(losses, event, transaction, opened):
        return Waiver(list(asked), "", "")  # To rewrite its own file with a file tool is ordinary work.
    needing_cause = [loss for finding in asked if finding not in chosen for loss in finding.losses]
    if opened.call.method != "command" and needing_cause:
        return None
    if needing_cause and _brings_in_users_work(needing_cause, event, transaction, opened):
        return None
    workspace = Workspace(event.project, event.cwd, policy.names)
    if not _is_nobodys_concern(needing_cause, event, workspace, transaction, opened):
        return None
    paths = list(dict.fromkeys(path for loss in losses for path in loss.files))
    opened.announced = [*paths, *_commits(losses)]
    names = [name.removeprefix("refs/heads/") for loss in losses for name in (*loss.stashes, *loss.refs)]
    shown = [*dict.fromkeys(names), *(wording.show(path, event.project) for path in paths)]
    return Waiver(list(asked), short_id(opened.call.id), wording.listed(shown))


def _brings_in_users_work(
    losses: list[Loss], event: Event, transaction: Transaction, opened: OpenCall
) -> bool:
    """The snapshot shows whose work a file holds now, and not what the line puts there before the loss."""
    authorship, call = transaction.state.authorship, opened.call
    is_reached = any(path in loss.files for loss in losses for path in call.early_moves.values())
    moved = AtRisk(opened.snapshot, call.early_moves if is_reached else (), ())
    return (
        call.resets_early
        or (call.pops_early and bool(authorship.stashed))
        or not moved.is_own(authorship, event.session, is_sweep=False)
    )


def _is_nobodys_concern(
    losses: list[Loss], event: Event, workspace: Workspace, transaction: Transaction, opened: OpenCall
) -> bool:
    """The agent's own work, and ignored files that the call names. Never data, nor what is outside."""
    for loss in losses:
        if any(_must_ask(path, work, workspace) for path, work in loss.files.items()):
            return False
        if not all(dropped.is_spent(loss.repository, each, is_stash=True) for each in loss.stashes.values()):
            return False
    rest = [loss for loss in losses if loss.is_sweep or set(loss.files.values()) != {"ignored"}]
    return _is_own(rest, event, transaction, opened)


def _is_own(losses: list[Loss], event: Event, transaction: Transaction, opened: OpenCall) -> bool:
    is_sweep = any(loss.is_sweep and loss.risk.startswith("git-") for loss in losses)
    return _at_risk(opened, losses).is_own(transaction.state.authorship, event.session, is_sweep=is_sweep)


def _must_ask(path: str, work: Work, workspace: Workspace) -> bool:
    return work in ("outside", "repository") or (work == "ignored" and workspace.is_data(path))


def _at_risk(opened: OpenCall, losses: list[Loss]) -> AtRisk:
    return AtRisk(opened.snapshot, [path for loss in losses for path in loss.files], _commits(losses))


def _commits(losses: list[Loss]) -> list[str]:
    return [commit for loss in losses for commit in (*loss.commits, *loss.stashes.values())]
