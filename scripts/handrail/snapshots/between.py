"""Changes that no call has reported: the user's own, a background command's, or a killed call's."""

from __future__ import annotations

import os
import time

from handrail.snapshots.changes import file_changes, lost_repositories
from handrail.snapshots.changes.elsewhere import Elsewhere
from handrail.snapshots.changes.ref_changes import History
from handrail.snapshots.inputs import ToolCall
from handrail.snapshots.storage.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.snapshot import Snapshot
    from handrail.snapshots.storage.records import FileChange
    from handrail.snapshots.transaction import Transaction

SUBJECT = "(between calls)"


def record(
    transaction: Transaction,
    last: Snapshot,
    now: Snapshot,
    changes: list[FileChange],
    unfinished: tuple[str, str, str] | None,
) -> Record | None:
    """Returns the record if a background command may have caused a loss."""
    comparison, history = file_changes.Comparison(transaction, ToolCall()), History(transaction, last, now)
    for change in changes:
        change.what = comparison.what_happened(change.path, change.before, change.after)
    suspects = [
        change for change in changes if file_changes.is_worth_telling(change, transaction.settings.names)
    ]
    suspects = suspects and file_changes.not_generated(suspects, transaction.settings)
    for change in Elsewhere(transaction, last, now, (), history.committed).missing(suspects):
        # Whoever edits a file by hand may well replace most of it.
        change.is_loss = change.what != "replaced" or bool(unfinished or transaction.state.background)
    for change in changes:
        if change.what not in ("emptied", "reverted"):
            change.after = None  # It may be somebody's newer work.
    call, session, subject = unfinished or transaction.state.background or (os.urandom(8).hex(), "", "")
    found = Record(call, session, f"(during or after) {subject}" if subject else SUBJECT, time.time())
    found.files = [change for change in changes if change.is_loss or unfinished]
    found.refs = [change for change in history.changes if change.is_loss]
    lost_repositories.add_to(found, transaction, last, now)
    if not found.files and not found.refs:
        return None
    whole = transaction.store.read(found.id) or Record(call, session, found.subject, found.time)
    # A file that was lost twice comes back twice, the earlier content beside the later.
    whole.files, whole.refs, whole.is_undone = found.files + whole.files, found.refs + whole.refs, False
    transaction.add(whole)
    return found if found.has_loss and subject and not unfinished else None
