"""Repositories that are gone, as the changes by which their backups bring them back."""

from __future__ import annotations

import os

from handrail.base import repositories
from handrail.snapshots.backups import Backup
from handrail.snapshots.records import FileChange, RefChange
from handrail.snapshots.refs import lines
from handrail.snapshots.snapshot import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.snapshots.records import Record
    from handrail.snapshots.snapshot import Refs, Snapshot
    from handrail.snapshots.transaction import Transaction


def add_to(
    record: Record,
    transaction: Transaction,
    before: Snapshot,
    now: Snapshot,
    destinations: Sequence[str] = (),
) -> None:
    """`destinations` are where the call has moved or copied something."""
    seen = set()
    for root in (each for each in before.refs if each not in now.refs):
        folder = transaction.state.git_folders.get(root) or repositories.common_folder(root)
        # A worktree leaves its commits in the folder that it shares.
        if folder in seen or os.path.exists(f"{folder}/HEAD"):
            continue
        seen.add(folder)
        refs, backup = before.refs[root], Backup.of(transaction.store, folder)
        changes = list(_ref_changes(root, refs, backup))
        is_the_projects = f"{transaction.store.project}/".startswith(f"{root}/")
        if not is_the_projects and not any(change.is_loss for change in changes):
            continue
        others = [repositories.common_folder(each) for each in now.refs if each not in before.refs]
        if not any(_has_all(each, refs) for each in (*others, *_arrivals(folder, destinations))):
            record.refs += changes
            _add_skeleton(record, backup, folder)


def _ref_changes(root: str, refs: Refs, backup: Backup) -> Iterator[RefChange]:
    """A fetch brings back the remotes' branches, and the tags on them."""
    listed: set[str] = set()
    on_branches = {tip for name, tip in refs.tips.items() if name.startswith("refs/heads/")}
    for name, tip in refs.tips.items():
        is_pushed = tip in backup.pushed or tip in refs.remote_tips
        if name.startswith("refs/remotes/") or (name.startswith("refs/tags/") and is_pushed):
            continue
        if name == "HEAD" and tip in on_branches:
            continue
        change = RefChange.of(root, name, refs)
        change.is_loss, change.with_repository = not is_pushed, True
        parts = backup.parts_for(tip)
        change.packs = [part.digest for part in parts]
        # Branches share most of their history, so the paths of each pack are listed once.
        change.packed_paths = [path for part in parts if part.digest not in listed for path in part.paths]
        listed.update(change.packs)
        yield change


def _add_skeleton(record: Record, backup: Backup, folder: str) -> None:
    skeleton = backup.skeleton or {folder: Version(0, 0, skipped="its backup is missing")}
    changes = {change.path: change for change in record.files}
    for path, version in skeleton.items():
        if path not in changes and not os.path.lexists(path):
            changes[path] = FileChange(path, version, None)
            changes[path].is_loss = path == folder
            record.files.append(changes[path])


def _arrivals(folder: str, destinations: Sequence[str]) -> Iterator[str]:
    """Where the folder is now, if it or a folder above it was moved."""
    ends = ["", *(folder[at:] for at, character in enumerate(folder) if character == "/")]
    return (each + end for each in destinations for end in ends if os.path.isfile(f"{each}{end}/HEAD"))


def _has_all(git_folder: str, refs: Refs) -> bool:
    found = lines("/", f"--git-dir={git_folder}", "cat-file", "--batch-check", given=list(refs.local_tips))
    return len(found) == len(refs.local_tips) and not any(line.endswith(" missing") for line in found)
