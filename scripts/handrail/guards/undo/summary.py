"""Stop: what was lost, saved or refused since the last summary. SessionStart: losses that nobody has seen."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.base.outcome import Outcome
from handrail.guards.undo import notices, summary_notes
from handrail.guards.undo.settings import settings_of
from handrail.host.payload import Event, is_driven_by_program
from handrail.policy.model import Policy, is_unattended
from handrail.snapshots import background, before
from handrail.snapshots.git import checkouts
from handrail.snapshots.scope import watched_folder
from handrail.snapshots.storage import unseen
from handrail.snapshots.storage.records import Record
from handrail.snapshots.storage.store import Store
from handrail.snapshots.transaction import Transaction

_MAX_LINES_OF_A_KIND = 4


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    step = _start if event.name == "SessionStart" else _close
    outcome.writes.append(lambda: step(event, policy, outcome))


def _close(event: Event, policy: Policy, outcome: Outcome) -> None:
    store, entries = Store.of(event.project), summary_notes.take(event)
    lost = [entry.call for entry in entries if entry.kind == "lost"]
    if any(entry.kind == "background" for entry in entries):
        summary_notes.note(event, "background")
        lost += _lost_in_background(store, policy)
    ran = {entry.call for entry in entries if entry.kind == "ran"}
    saved = [each for each in entries if each.kind == "saved" and store.read(each.call)]
    refused = [each.text for each in entries if each.kind == "stopped" and each.call not in ran]
    records = filter(None, map(store.read, dict.fromkeys(lost)))
    lines = [
        *_at_most([_loss(record, event, policy) for record in records], "losses"),
        *_at_most([f"Saved: {each.text}. Undo: {notices.command(each.call)}" for each in saved], "saves"),
        *_at_most([f"Refused: {text}" for text in dict.fromkeys(refused)], "refusals"),
    ]
    if lines:
        outcome.notices.append("\n  ".join(["Handrail, since its last summary:", *lines]))
    if is_watched(policy):
        for record_id in lost:
            unseen.discard(store, record_id)


def _lost_in_background(store: Store, policy: Policy) -> list[str]:
    try:
        with Transaction(store, settings_of(policy)) as transaction:
            if missed := before.catch_up(transaction):
                unseen.add(store, missed.id)
    except (OSError, HandrailError):
        return []  # The rest of the summary is still worth telling.
    return [missed.id] if missed else []


def _start(event: Event, policy: Policy, outcome: Outcome) -> None:
    store, top = Store.of(event.project), watched_folder(event.project)
    ids = unseen.take(store, is_watched=is_watched(policy)) if event.source != "compact" else []
    records = sorted(filter(None, map(store.read, ids)), key=lambda record: record.time)
    losses = [_loss(record, event, policy) for record in records if not record.is_undone]
    if lines := _at_most(losses, "losses"):
        outcome.notices.append("\n  ".join(["Handrail: an earlier run in this project lost work.", *lines]))
    if not policy.settings.undo:
        return
    try:
        if os.path.isdir(store.folder):
            with Transaction(store, settings_of(policy)):
                pass  # It prunes the store when that is due, which a call then need not wait for.
        if top and checkouts.count_tracked(top) > before.LARGE_FILES:
            background.start(store, settings_of(policy))
    except (OSError, HandrailError):
        pass  # The first call that needs the store says what is wrong with it.


def is_watched(policy: Policy) -> bool:
    return not is_unattended(policy) and not is_driven_by_program()


def _loss(record: Record, event: Event, policy: Policy) -> str:
    lost = notices.losses_in(record, event, policy)
    if record.is_undone:
        return f"Lost and restored: {lost}."
    can_undo = record.refs or any(each.is_loss and not each.before.skipped for each in record.files)
    return f"Lost: {lost}." + (f" Undo: {notices.command(record.id)}" if can_undo else "")


def _at_most(lines: list[str], noun: str) -> list[str]:
    if (more := len(lines) - _MAX_LINES_OF_A_KIND) <= 0:
        return lines
    where = "handrail log" if noun == "refusals" else "handrail undo --list"
    return [*lines[-_MAX_LINES_OF_A_KIND:], f"Earlier {noun}: {more}. `{where}` has them."]
