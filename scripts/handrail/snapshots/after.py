"""When a call has ended: record what it changed, what of that is lost, and whose work the rest is."""

from __future__ import annotations

import os
import time

from handrail.snapshots.authorship import TICK_NS, USER
from handrail.snapshots.changes import file_changes
from handrail.snapshots.git import commits
from handrail.snapshots.scope import top_of, watched_folder
from handrail.snapshots.snapshot import Snapshot
from handrail.snapshots.storage.records import FileChange, Record
from handrail.snapshots.storage.state import OpenCall
from handrail.snapshots.storage.store import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.snapshots.changes.ref_changes import History
    from handrail.snapshots.transaction import Transaction

# The hook starts some time after the call has ended.
_HOOK_DELAY_NS = 2_000_000_000


class CallEnd:
    """`seconds` is how long the call ran, which leaves out any wait for the user's answer."""

    def __init__(self, transaction: Transaction, opened: OpenCall, seconds: float | None) -> None:
        self._transaction = transaction
        self._opened = opened
        self._call = opened.call
        self._before = opened.snapshot
        self._authorship = transaction.state.authorship
        self._end = time.time_ns()
        self._start = opened.time - TICK_NS
        if seconds is not None:
            self._start = max(self._start, self._end - int(seconds * 1e9) - _HOOK_DELAY_NS)

    def record(self, masked_command: Callable[[], str], *, runs_in_background: bool = False) -> Record:
        """It is stored if it has any change."""
        transaction, call, before = self._transaction, self._call, self._before
        record = Record(call.id, call.session, call.subject, self._start / 1e9)
        now = transaction.look(before, None, [path for path in call.paths if not os.path.isdir(path)])
        record.files = self._file_changes(now)
        history = self._history(now)
        if suspects := [change for change in record.files if self._may_be_loss(change)]:
            now = self._find_losses(suspects, now, history)
        if history:
            record.refs = history.changes
        if any(change.is_loss for change in record.refs) or before.refs.keys() - now.refs.keys():
            now = self._add_lost_repositories(record, now)
        self._attribute(record, now, history)
        if record.files or record.refs or runs_in_background:
            record.subject = masked_command() or call.subject
        if record.files or record.refs:
            transaction.add(record)
        if runs_in_background:
            transaction.state.background = (call.id, call.session, record.subject)
        self._close(now)
        return record

    def _file_changes(self, now: Snapshot) -> list[FileChange]:
        comparison, changes = (
            file_changes.Comparison(self._transaction, self._call),
            file_changes.changes(self._before, now),
        )
        for change in changes:
            change.what = comparison.what_happened(change.path, change.before, change.after)
        destroyed = {change.path for change in changes if change.what in file_changes.DESTRUCTIVE}
        now.staged = dict(now.staged)
        for path, version in self._before.staged.items():
            root = top_of(os.path.dirname(path)) or "/"
            if commits.ids(root, [f":0:{path[len(root) + 1 :]}"]) != [version.base]:
                del now.staged[path]
                changes.append(FileChange(path, version, None, is_staged=True))
                # Staging a newer version is an ordinary edit.
                newer = self._before.files.get(path)
                if newer and newer.worth == "unsaved" and path not in destroyed:
                    changes[-1].what = "edited"
        return changes

    def _history(self, now: Snapshot) -> History | None:
        if all(refs is self._before.refs.get(root) for root, refs in now.refs.items()):
            return None
        from handrail.snapshots.changes.ref_changes import History

        return History(self._transaction, self._before, now, pushes=self._call.pushes)

    def _may_be_loss(self, change: FileChange) -> bool:
        if not file_changes.is_worth_telling(change, self._transaction.settings.names):
            return False
        if change.after and self._transaction.state.restored.get(change.path) == change.after.digest:
            return False  # An undo did this, and has its own record.
        digest = change.before.digest
        if not self._authorship.is_own(digest, self._call.session):
            return True
        if self._call.method != "command":
            return False  # The agent rewrites its own work.
        is_output = not self._authorship.is_by_file_tool(digest)
        if is_output and self._call.aborts:
            return False  # Git wrote it, and can do so again.
        if change.what in ("replaced", "rows-deleted"):
            return not is_output and change.path not in self._call.paths
        folders = change.path.removeprefix(self._transaction.store.project).split("/")[:-1]
        return not is_output or not any(map(self._transaction.settings.names.is_output_folder, folders))

    def _find_losses(self, suspects: list[FileChange], now: Snapshot, history: History | None) -> Snapshot:
        from handrail.snapshots import before
        from handrail.snapshots.changes.elsewhere import Elsewhere

        transaction, blobs = self._transaction, self._transaction.store.blobs
        now = transaction.look(now, before.scan_for(transaction, self._call))
        committed = history.committed if history else set()
        elsewhere = Elsewhere(transaction, self._before, now, self._call.destinations, committed)
        missing = elsewhere.missing(file_changes.not_generated(suspects, transaction.settings))
        for change in self._not_set_aside(missing, now):
            content = blobs.read(change.before.digest)
            change.is_loss = not file_changes.is_program(content or b"")
            if content is None and change.before.has_copy:
                change.before.skipped = "its copy is damaged"
        return now

    def _not_set_aside(self, missing: list[FileChange], now: Snapshot) -> list[FileChange]:
        """An earlier call may have put the content in an archive, a patch or another file of the agent's."""
        from handrail.snapshots.changes.elsewhere import SetAside

        authorship, session = self._authorship, self._call.session
        own = [path for path, each in now.files.items() if authorship.is_own(each.digest, session)]
        aside = SetAside(self._transaction, now.files)
        users = [change for change in missing if not authorship.is_own(change.before.digest, session)]
        authorship.hand_over(aside.holders(users, own))
        return [change for change in missing if not aside.archives_with(change)]

    def _add_lost_repositories(self, record: Record, now: Snapshot) -> Snapshot:
        from handrail.snapshots import before
        from handrail.snapshots.changes import lost_repositories

        if self._before.refs.keys() - now.refs.keys():  # A scan finds one that has only moved.
            now = self._transaction.look(now, before.scan_for(self._transaction, self._call))
        lost_repositories.add_to(record, self._transaction, self._before, now, self._call.destinations)
        return now

    def _attribute(self, record: Record, now: Snapshot, history: History | None) -> None:
        """If any of the user's work left its place, anything new may be made of it."""
        authorship, call = self._authorship, self._call
        orphans = [commit for each in history.orphans.values() for commit in each] if history else []
        has_own_history = all(authorship.is_own(commit, call.session) for commit in orphans)
        moved = [change for change in record.files if change.what in file_changes.DESTRUCTIVE]
        is_mixed = any(
            change.before.worth == "unsaved" and authorship.holds_users_work(change.before, call.session)
            for change in moved
        )
        if authorship.follow_content(call, self._before):
            is_mixed = True
            authorship.hand_over(now.files[path].digest for path in call.outputs if path in now.files)
        if has_own_history and not is_mixed:
            watched = [*call.paths, *self._opened.scanned] if call.method == "command" else list(call.paths)
            author = (call.session, call.method != "command")
            authorship.add_window(self._start, self._end, author, watched, list(call.filled))
            if history and self._opened.scanned and all(self._is_own(each, orphans) for each in history.new):
                for digest in (*(commit.id for commit in history.new), *history.committed):
                    authorship.authors.setdefault(digest, (call.session, False))
        authorship.observe(self._before, now)
        if history and not has_own_history:
            self._hand_over_what_held(history, now)

    def _hand_over_what_held(self, history: History, now: Snapshot) -> None:
        """Once the user's commit is gone, its changes may be only in these files, under the agent's."""
        authorship, session = self._authorship, self._call.session
        gone = [commit for root, ids in history.orphans.items() for commit in commits.describe(root, ids)]
        paths = {path for each in gone if not authorship.is_own(each.id, session) for path in each.blobs}
        authorship.hand_over(blob for each in gone for path, blob in each.blobs.items() if path in paths)
        authorship.hand_over(now.files[path].digest for path in paths if path in now.files)

    def _is_own(self, commit: commits.CommitInfo, rewritten: list[str]) -> bool:
        authorship, session, before = self._authorship, self._call.session, self._before
        return (bool(rewritten) or commit.authored >= self._start // 10**9) and not any(
            authorship.holds_users_work(before.files.get(path), session)
            or authorship.holds_users_work(before.staged.get(path), session)
            or (authorship.authors.get(blob) == USER and not authorship.is_own(blob, session))
            for path, blob in commit.blobs.items()
        )

    def _close(self, now: Snapshot) -> None:
        transaction, state, call = self._transaction, self._transaction.state, self._call
        # Another conversation may have seen more files since this call began.
        others = {path: each for path, each in state.snapshot.files.items() if path not in self._before.files}
        now.files = {**others, **now.files}
        for root, refs in now.refs.items():
            if refs is not self._before.refs.get(root):
                refs.stamp = []  # The next snapshot reads them again, and then packs what needs it.
        transaction.remember(now, watched_folder(transaction.store.project))
        if state.unfinished and state.unfinished[0] == call.id:
            state.unfinished = None
        remove(transaction.store.open_call_path(call.id))
