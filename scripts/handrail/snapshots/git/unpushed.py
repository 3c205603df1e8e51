"""Bring a repository's backup up to date with the commits that no remote has. Each is packed once."""

from __future__ import annotations

import time

from handrail.base import repositories
from handrail.base.errors import HandrailError
from handrail.base.fields import Fields
from handrail.snapshots.git import commits, packs
from handrail.snapshots.git.checkouts import SECONDS
from handrail.snapshots.git.refs import on_remotes
from handrail.snapshots.inputs import MB
from handrail.snapshots.storage.backups import Backup, Part
from handrail.snapshots.storage.blobs import digest_of
from handrail.snapshots.storage.store import DAY_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.inputs import UndoSettings
    from handrail.snapshots.snapshot import Refs
    from handrail.snapshots.storage.store import Store
    from handrail.snapshots.transaction import Transaction

    Parents = dict[str, list[str]]

# Past this many parts, the small ones are packed again as one.
MAX_PARTS = 32


class Effort(Fields):
    commits: int
    objects: int
    size: int
    seconds: float  # for each question to git


WHILE_A_CALL_WAITS = Effort(commits=1000, objects=2000, size=2 * MB, seconds=SECONDS)
IN_THE_BACKGROUND = Effort(commits=1 << 30, objects=1 << 30, size=1 << 50, seconds=120)


def back_up(transaction: Transaction, root: str, refs: Refs) -> None:
    """What takes long is left to the background. In a large project, git walks a whole tree for any pack."""
    state = transaction.state
    state.git_folders[root] = repositories.common_folder(root)
    backup = Backup.of(transaction.store, state.git_folders[root])
    backup.save_skeleton(root, transaction.capture)
    backup.write()
    if backup.saved_tips == fingerprint(refs):
        return
    if state.is_large:
        state.behind.add(root)
        return
    update = Update(transaction.store, transaction.settings, root, refs, WHILE_A_CALL_WAITS)
    update.save(transaction)
    if not update.is_complete:
        state.behind.add(root)


def fingerprint(refs: Refs) -> set[str]:
    """Differs when other commits may be unpushed."""
    return {*refs.local_tips, *(f"^{tip}" for tip in refs.remote_tips)}


class Update:
    """It reads the new packs from git when it is made, which needs no lock."""

    def __init__(self, store: Store, settings: UndoSettings, root: str, refs: Refs, effort: Effort) -> None:
        self._settings = settings
        self._root = root
        self._refs = refs
        self._effort = effort
        self._git_folder = repositories.common_folder(root)
        self._parts = [
            part
            for part in Backup.of(store, self._git_folder).parts
            if not part.digest or store.blobs.holds(part.digest)
        ]
        # History must not crowd unsaved files out of the store.
        taken = sum(part.size for backup in Backup.all(store) for part in backup.parts if part.digest)
        self._room = min(settings.max_snapshot, settings.max_project // 4) - taken
        self._unpushed: set[str] = set()
        self._new: list[tuple[Part, bytes]] = []
        self.is_complete = True
        self._failure = ""  # that no later attempt is waiting to mend
        # Stashes and side branches go first and by themselves, since they are small and soon dropped.
        head, remotes = {refs.tips.get("HEAD", "")} - {""}, on_remotes(root, refs)
        for tips, holders in ((refs.local_tips, head | remotes), (head, remotes)):
            try:
                self._read(self._list(tips - holders, holders))
            except HandrailError as error:
                self.is_complete = False
                if effort is IN_THE_BACKGROUND:
                    self._failure = str(error)

    def save(self, transaction: Transaction) -> None:
        backup, state = Backup.of(transaction.store, self._git_folder), transaction.state
        for part, content in self._new:
            try:
                if part.digest:
                    transaction.capture.write(part.digest, content)
                backup.add(part)
            except HandrailError as error:
                self.is_complete, self._failure = False, str(error)
        needed = [part for part in backup.parts if not part.commits.isdisjoint(self._unpushed)]
        for part in needed:
            part.needed_at = time.time()
        if self.is_complete:
            # A call that is still running may have dropped the commits of the others.
            backup.parts = [part for part in backup.parts if time.time() - part.needed_at < DAY_SECONDS]
            backup.pushed, backup.saved_tips = self._refs.local_tips - self._unpushed, fingerprint(self._refs)
            state.unsaved_history.pop(self._git_folder, None)
        if not all(part.digest for part in needed):
            self._failure = "its unpushed commits are over the cap"
        if self._failure:
            state.unsaved_history[self._git_folder] = self._failure
        backup.write()

    def _list(self, tips: set[str], holders: set[str]) -> Parents:
        """An annotated tag counts as a child of its commit."""
        if not tips:
            return {}
        limit = f"--max-count={self._effort.commits + 1}"
        question = ("rev-list", "--ignore-missing", "--parents", limit, "--stdin")
        listed = packs.answer(self._root, question, commits.revisions(tips, holders), self._effort.seconds)
        parents = {commit: others for commit, *others in map(str.split, listed.decode().splitlines())}
        if len(parents) > self._effort.commits:
            raise HandrailError("there are too many commits")
        tags = [tip for name, tip in self._refs.tips.items() if name.startswith("refs/tags/")]
        peeled = commits.ids(self._root, [f"{tag}^{{commit}}" for tag in tags]) if tags and parents else []
        parents.update({tag: [each] for tag, each in zip(tags, peeled) if each in parents and each != tag})
        self._unpushed.update(parents)
        return parents

    def _read(self, parents: Parents) -> None:
        new = self._unsaved(set(parents))
        while new:
            bases = frozenset(parent for commit in new for parent in parents[commit]) - new
            part = self._read_part(new, bases)
            # It lacks the commits that are older than a base.
            new -= part.commits

    def _unsaved(self, unpushed: set[str]) -> set[str]:
        copies = [part for part in self._parts if part.digest]
        small = [part for part in copies if part.size < MB and part.commits <= unpushed]
        if len(small) > MAX_PARTS:
            copies = [part for part in copies if part not in small]
        new = unpushed.difference(*(part.commits for part in copies))
        too_large = [part for part in self._parts if not part.digest and part.size > self._room]
        return new.difference(*(part.commits for part in too_large if part.commits <= unpushed))

    def _read_part(self, new: set[str], bases: frozenset[str]) -> Part:
        objects = packs.Objects(
            self._root, commits.revisions(new, bases), self._settings, self._effort.seconds
        )
        if len(objects.names) > self._effort.objects or new.isdisjoint(objects.names):
            raise HandrailError("the commits cannot be packed now")
        part, content = Part(frozenset(new.intersection(objects.names)), bases, objects.size()), b""
        if part.size <= self._room:
            if part.size > self._effort.size:
                raise HandrailError("the pack is too large")
            content = objects.read()
            part.size = len(content)
        if part.size <= self._room:
            part.digest, part.paths = digest_of(content), objects.paths
            self._room -= part.size
        self._new.append((part, content))
        return part
