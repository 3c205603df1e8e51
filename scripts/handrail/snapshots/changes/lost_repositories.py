"""Repositories that are gone or were started afresh, as the changes by which their backups restore them."""

from __future__ import annotations

import os

from handrail.base import repositories
from handrail.base.locations import is_within
from handrail.snapshots.git import commits
from handrail.snapshots.git.refs import lines
from handrail.snapshots.snapshot import Version
from handrail.snapshots.storage.backups import Backup
from handrail.snapshots.storage.records import FileChange, RefChange
from handrail.workspace.zones import Zones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.snapshots.snapshot import Refs, Snapshot
    from handrail.snapshots.storage.records import Record
    from handrail.snapshots.transaction import Transaction


def add_to(
    record: Record,
    transaction: Transaction,
    before: Snapshot,
    now: Snapshot,
    destinations: Sequence[str] = (),
) -> None:
    """`destinations` are where the call has moved or copied something."""
    project, lost = transaction.store.project, set[str]()
    zones = Zones(project, project, transaction.settings.names.lists)
    for root, refs in before.refs.items():
        folder = transaction.state.git_folders.get(root) or repositories.common_folder(root)
        if folder in lost or not refs.tips or not _is_gone(root, folder, refs, now.refs.get(root)):
            continue
        backup = Backup.of(transaction.store, folder)
        changes, files = list(_ref_changes(root, refs, backup)), _lost_files(transaction, backup, folder)
        # Git does not work in a repository whose submodule has lost its folder.
        is_needed = is_within(project, root) or any(is_within(folder, each) for each in lost)
        # A clone has the remote's tags, and nothing tells them from its own.
        has_own_commits = any(each.is_loss and not each.name.startswith("refs/tags/") for each in changes)
        if not files or not (is_needed or (has_own_commits and zones.classify(root) != "disposable")):
            continue
        if not any(_has_all(each, refs) for each in _homes(folder, before, now, destinations)):
            lost.add(folder)
            record.refs = [*(each for each in record.refs if each.repository != root), *changes]
            record.files = list({each.path: each for each in (*files, *record.files)}.values())
    for change in record.files:
        change.is_loss |= change.path in lost


def _is_gone(root: str, folder: str, old: Refs, new: Refs | None) -> bool:
    """A worktree leaves its commits in the folder that it shares."""
    if new is None:
        return not all(os.path.exists(f"{folder}/{name}") for name in ("HEAD", "objects"))
    tips = set(old.tips.values())
    return tips.isdisjoint(new.tips.values()) and not any(commits.ids(root, list(tips)))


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
        change.is_head = name.startswith("refs/heads/") and tip == refs.tips.get("HEAD")
        parts = backup.parts_for(tip)
        change.packs = [part.digest for part in parts]
        # Branches share most of their history, so the paths of each pack are listed once.
        change.packed_paths = [path for part in parts if part.digest not in listed for path in part.paths]
        listed.update(change.packs)
        yield change


def _lost_files(transaction: Transaction, backup: Backup, folder: str) -> list[FileChange]:
    skeleton = backup.skeleton or {folder: Version(0, 0, skipped="its backup is missing")}
    lost = [
        FileChange(path, version, None) for path, version in skeleton.items() if not os.path.lexists(path)
    ]
    settings = f"{folder}/config"
    old, new = skeleton.get(settings), transaction.capture.files([settings], skeleton).get(settings)
    if old and new and not old.has_content_of(new):
        lost.append(FileChange(settings, old, None))
        lost[-1].what, lost[-1].is_loss = "replaced", True
    return lost


def _homes(folder: str, before: Snapshot, now: Snapshot, destinations: Sequence[str]) -> Iterator[str]:
    """The git folders that it may have become, if it or a folder above it was moved."""
    ends = ["", *(folder[at:] for at, character in enumerate(folder) if character == "/")]
    candidates = {each + end for each in destinations for end in ends}
    candidates.update(map(repositories.common_folder, now.refs.keys() - before.refs.keys()))
    candidates.update(path.removesuffix("/HEAD") for path in now.files if path.endswith("/HEAD"))
    return (each for each in candidates if os.path.isfile(f"{each}/HEAD"))


def _has_all(git_folder: str, refs: Refs) -> bool:
    found = lines("/", f"--git-dir={git_folder}", "cat-file", "--batch-check", given=list(refs.local_tips))
    return len(found) == len(refs.local_tips) and not any(line.endswith(" missing") for line in found)
