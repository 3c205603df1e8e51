"""Branches, tags and stashes that a call deleted or moved off their commits."""

from __future__ import annotations

import os

from handrail.base import repositories
from handrail.snapshots.git import commits, packs
from handrail.snapshots.git.checkouts import ask, split
from handrail.snapshots.git.refs import lines
from handrail.snapshots.storage.backups import Backup
from handrail.snapshots.storage.records import RefChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.snapshot import Pack, Refs
    from handrail.snapshots.storage.backups import Part
    from handrail.snapshots.transaction import Transaction

# Each takes several questions to git. Any further ref counts as lost.
_MAX_EXAMINED = 10
_MAX_FILES_COMPARED = 500
_REWRITES = ("commit (amend)", "rebase", "pull")


class Dropped:
    def __init__(self, root: str, old: Refs, new: Refs, *, pushes: bool) -> None:
        self._root = root
        self._old = old
        self._new = new
        self._holders = [commit for commit in new.tips.values() if commit not in new.messages]
        # Without a push, a remote's branch changes only because somebody else changed it.
        self._left = {
            name: commit
            for name, commit in old.tips.items()
            if new.tips.get(name) != commit and (pushes or not name.startswith("refs/remotes/"))
        }
        self.orphans = commits.only_in(root, self._left.values(), self._holders) if self._left else []

    def changes(self, transaction: Transaction) -> list[RefChange]:
        if not self._left:
            return []
        peeled = commits.ids(self._root, [f"{commit}^{{commit}}" for commit in self._left.values()])
        is_cut = len(self.orphans) > commits.MAX_COMMITS
        changes: list[RefChange] = []
        orphaned: list[RefChange] = []
        for (name, tip), commit in zip(self._left.items(), peeled):
            is_orphan = not commit or commit in self.orphans or is_cut
            is_told_by_branch = name == "HEAD" and list(self._left.values()).count(tip) > 1
            if is_told_by_branch or (name in self._new.tips and not is_orphan):
                continue
            changes.append(RefChange.of(self._root, name, self._old))
            if is_orphan:
                orphaned.append(changes[-1])
                changes[-1].is_loss = (
                    not commit or len(orphaned) > _MAX_EXAMINED or self._is_loss(changes[-1])
                )
        if orphaned:
            self._add_packs(orphaned, transaction)
        return changes

    def _is_loss(self, change: RefChange) -> bool:
        if change.name in self._new.tips and self._was_rewritten(change):
            return False
        return not is_spent(self._root, change.commit, is_stash=change.name == "refs/stash")

    def _was_rewritten(self, change: RefChange) -> bool:
        """By an amend or a rebase. A remote's branch then follows by a forced push."""
        if change.name.startswith("refs/remotes/"):
            tip = self._new.tips[change.name]
            names = [name for name, commit in self._new.tips.items() if commit == tip and "/heads/" in name]
        else:
            names = [change.name]
        for name in names[:1]:
            log = lines(self._root, "log", "-g", "-50", "--no-show-signature", "--format=%H %gs", name, "--")
            for later, entry in zip(log, log[1:]):
                if entry.startswith(change.commit) and not later.startswith(change.commit):
                    return later.partition(" ")[2].startswith(_REWRITES)
        return False

    def _add_packs(self, changes: list[RefChange], transaction: Transaction) -> None:
        """From the repository if it still has the commits, or else from the snapshot or the backup."""
        root, tips = self._root, [change.commit for change in changes]
        fresh = packs.save(root, tips, self._holders, transaction.capture, transaction.settings)
        backup = Backup.of(transaction.store, repositories.common_folder(root))
        bases = list({base for part in backup.parts for base in part.bases})
        present = set(commits.ids(root, bases)) if bases else set()
        for change in changes:
            if fresh and change.commit in self.orphans:
                change.packs, change.packed_paths = [fresh.digest], fresh.paths
                continue
            parts = backup.parts_for(change.commit, present)
            exact = [each for each in (fresh, *self._old.packs) if each and change.commit in each.commits]
            held: list[Pack | Part] = [*parts, *exact]
            change.packs = [each.digest for each in held]
            change.packed_paths = list({path for each in held for path in each.paths})


def is_spent(root: str, commit: str, *, is_stash: bool) -> bool:
    """Whether all that a stash or a branch changed is in the working tree or in HEAD."""
    bases = [f"{commit}^1"] if is_stash else lines(root, "merge-base", "HEAD", commit)
    if not bases:
        return False
    changed = _differences(root, bases[0], commit)
    if is_stash and commits.ids(root, [f"{commit}^3"])[0]:
        changed += _differences(root, "--root", f"{commit}^3")
    if len(changed) > _MAX_FILES_COMPARED:
        return False
    names = [each for old, new, name in changed for each in (old, new, f"HEAD:{name}")]
    contents = commits.contents(root, names)
    if not any(contents) and (changed or is_stash):
        return False  # Git gave no answer, or the stash has only staged changes.
    found = iter(contents)
    return all(
        _has_change(old, new, committed) or _has_change(old, new, _content_at(f"{root}/{name}"))
        for (_, _, name), old, new, committed in zip(changed, found, found, found)
    )


def _differences(root: str, old: str, new: str) -> list[tuple[str, str, str]]:
    output = ask(root, "diff-tree", "-r", "-z", "--no-commit-id", old, new)
    fields = split(output)
    return [(ids.split()[2], ids.split()[3], name) for ids, name in zip(fields[::2], fields[1::2])]


def _has_change(old: bytes, new: bytes, current: bytes) -> bool:
    had, has, now = (set(content.splitlines()) for content in (old, new, current))
    return current == new or (had != has and has - had <= now and now.isdisjoint(had - has))


def _content_at(path: str) -> bytes:
    try:
        if os.path.islink(path) or not os.path.isfile(path):
            return os.fsencode(os.readlink(path))
        with open(path, "rb") as file:
            return file.read(20 << 20)
    except OSError:
        return b""
