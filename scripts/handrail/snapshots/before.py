"""Take the snapshot for a call."""

from __future__ import annotations

import os
import time

from handrail.base.fields import Fields
from handrail.base.locations import is_within
from handrail.snapshots.changes import file_changes
from handrail.snapshots.git import checkouts, commits
from handrail.snapshots.inputs import ToolCall
from handrail.snapshots.scan import Scan
from handrail.snapshots.scope import top_of, watched_folder
from handrail.snapshots.storage.state import OpenCall, State
from handrail.snapshots.transaction import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.snapshot import Snapshot
    from handrail.snapshots.storage.records import Record

# A call does not wait for the scan of a project with more tracked files, or whose scan takes longer.
LARGE_FILES = 30_000
LARGE_SECONDS = 0.2
_SECONDS_TO_SAVE_WHEN_LARGE = 0.1
_MAX_PATHSPECS = 20


class Started(Fields):
    opened: OpenCall
    omitted: list[str]  # folders with more files than the cap
    unsaved_history: dict[str, str]  # git folders whose backup lacks commits, and why
    missed: Record | None  # a loss by a command that runs in the background


def start(transaction: Transaction, call: ToolCall) -> Started:
    """Save all that the call could destroy. It counts once `keep_open` has returned."""
    state, top = transaction.state, watched_folder(transaction.store.project)
    state.is_large = is_large(state, top)
    is_complete = not state.is_large
    if state.background and state.background[1] != call.session:
        state.background = None
    scan = scan_for(transaction, call)
    now, missed = update(transaction, scan, is_complete=is_complete)
    for root in filter(now.refs.__contains__, call.commits):
        from handrail.snapshots.git import packs

        if pack := packs.save_exactly(root, call.commits[root], transaction.capture, transaction.settings):
            now.refs[root].packs.append(pack)
    scanned = [folder for folder in {top, *scan.roots} if folder] if is_complete and not scan.omitted else []
    return Started(OpenCall(call, now, scanned), scan.omitted or state.omitted, state.unsaved_history, missed)


def is_large(state: State, top: str) -> bool:
    return bool(top) and (state.is_large or checkouts.count_tracked(top) > LARGE_FILES)


def keep_open(transaction: Transaction, opened: OpenCall) -> None:
    opened.time = time.time_ns()
    opened.write(transaction.store)
    transaction.state.unfinished = (opened.call.id, opened.call.session, opened.call.subject)


def catch_up(transaction: Transaction) -> Record | None:
    """Look for losses since the last call."""
    return update(transaction, scan_for(transaction, ToolCall()), is_complete=not transaction.state.is_large)[
        1
    ]


def scan_for(transaction: Transaction, call: ToolCall) -> Scan:
    state, project = transaction.state, transaction.store.project
    scan, started = (
        Scan(transaction.settings, state.indexes, transaction.store.working("indexes")),
        processor_time(),
    )
    deadline = time.monotonic() + checkouts.SECONDS
    top = watched_folder(project)
    if not state.is_large:
        scan.add_folder(project)
        state.is_large = processor_time() - started > LARGE_SECONDS or time.monotonic() > deadline
        state.omitted = list(scan.omitted)
    elif 0 < len(inside := [path for path in call.paths if is_within(path, top)]) <= _MAX_PATHSPECS:
        scan.add_folder(project, inside)
    for root in dict.fromkeys(map(top_of, call.folders)):
        if root and root != top and checkouts.count_tracked(root) <= LARGE_FILES:
            scan.add_folder(root)
    scan.add_named(call.paths, call.at_risk)
    if state.is_large or scan.omitted:
        transaction.capture.allow(_SECONDS_TO_SAVE_WHEN_LARGE)
    return scan


def update(transaction: Transaction, scan: Scan, *, is_complete: bool) -> tuple[Snapshot, Record | None]:
    state, last = transaction.state, transaction.state.snapshot
    now = transaction.look(last, scan)
    # What a whole scan no longer lists is in a commit by now.
    committed = [path for path in now.files if path not in scan.worth] if is_complete else []
    for path in committed:
        now.files[path].worth = "held"
    state.authorship.observe(last, now)
    missed = _record_missed(transaction, last, now)
    for path in committed:
        del now.files[path]
    if changed := [
        root
        for root, refs in now.refs.items()
        if refs is not last.refs.get(root) or root not in state.git_folders
    ]:
        from handrail.snapshots.git import unpushed

        for root in changed:
            unpushed.back_up(transaction, root, now.refs[root])
        _note_users_stashes(transaction, now)
    transaction.remember(now, watched_folder(transaction.store.project))
    return now, missed


def processor_time() -> float:
    return sum(os.times()[:4])


def _record_missed(transaction: Transaction, last: Snapshot, now: Snapshot) -> Record | None:
    suspect, transaction.state.unfinished = transaction.state.unfinished, None
    restored, transaction.state.restored = transaction.state.restored, {}
    changes = [
        each
        for each in file_changes.changes(last, now)
        if not each.after or each.after.digest != restored.get(each.path)
    ]
    if not suspect and not transaction.state.background:
        changes = [
            each for each in changes if not each.after or not each.after.size or each.after.worth == "held"
        ]
    has_dropped = any(
        root not in now.refs or refs.tips != now.refs[root].tips for root, refs in last.refs.items()
    )
    if not changes and not has_dropped:
        return None
    from handrail.snapshots import between

    return between.record(transaction, last, now, changes, suspect)


def _note_users_stashes(transaction: Transaction, now: Snapshot) -> None:
    authorship = transaction.state.authorship
    authorship.stashed = []
    for root, refs in now.refs.items():
        names = [
            stash + part for stash in refs.stashes if stash not in authorship.authors for part in ("", "^3")
        ]
        authorship.stashed += [path for commit in commits.describe(root, names) for path in commit.blobs]
