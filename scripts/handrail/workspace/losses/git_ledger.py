"""Take git's effects on a ledger: staging, commits, stashes, and the commands that discard."""

from __future__ import annotations

import os

from handrail.base.fields import Fields
from handrail.base.locations import folders_above, is_within
from handrail.base.repositories import repository_root
from handrail.base.spelling import real_path
from handrail.effects import on_git
from handrail.effects.markers import is_known
from handrail.workspace import merges
from handrail.workspace.losses import checkouts, ignoring
from handrail.workspace.losses.ledger import is_in_any
from handrail.workspace.losses.refs import Refs, is_new

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from handrail.effects.on_git import GitEffect, Work
    from handrail.workspace.losses.holdings import Entry
    from handrail.workspace.losses.ledger import Ledger


class Dropped(Fields):
    work: Mapping[str, Work] = {}
    stashes: Mapping[str, str] = {}  # those that were there before the line, with their commits
    tips: Mapping[str, str] = {}  # commits that no ref is at any more, with the ref that was


class GitLedger:
    """One repository. It asks git nothing until an effect needs the answer."""

    def __init__(self, ledger: Ledger, root: str) -> None:
        self._ledger = ledger
        self._entries = ledger.entries
        self.root = root
        self._git = ledger.resolver.workspace.git
        self.refs = Refs(self._git, root, ledger.resolver.workspace.names.lists.main_branches)
        self._pushed: list[str] = []  # stashes that the line makes, newest first
        self._stashes: dict[str, str] | None = None  # those that were there before
        self._applied: dict[str, int] = {}  # each with the depth from which that may have failed, or 0
        self._effects_taken = 0

    def apply(self, effect: GitEffect) -> Dropped:
        self._effects_taken += 1
        self._entries.reach(effect)
        self.refs.reach(effect)
        take = _TAKERS.get(type(effect))
        return (take(self, effect) if take and self.takes_place(effect) else None) or Dropped()

    def takes_place(self, effect: GitEffect) -> bool:
        """Some effects depend on the repository's state or settings."""
        if not isinstance(effect, (on_git.Discard, on_git.Clean, on_git.MoveRefs, on_git.DeleteRefs)):
            return True
        if effect.only_if == "merging":
            return merges.is_under_way(self.root)
        if effect.only_if == "recursing":
            return bool(self._git.submodules(self.root) and self._git.is_on(self.root, "submodule.recurse"))
        if effect.only_if == "unforced":
            return self._git.is_on(self.root, "clean.requireForce") is False
        return effect.only_if != "detached" or not self._git.line(
            self.root, "symbolic-ref", "--quiet", "HEAD"
        )

    def _covered(self, effect: GitEffect, work: Sequence[Work]) -> Callable[[Entry, str], bool]:
        """Tells whether a copy is of this work, in a tree that the effect reaches, and in its pathspecs."""
        pathspecs = self._ledger.resolver.pathspecs(effect, self.root)
        only_nested = isinstance(effect, on_git.Discard) and effect.in_submodules
        also_nested = isinstance(effect, on_git.Clean) and effect.repositories
        kinds = _kinds(effect, work)

        def is_covered(entry: Entry, copy: str) -> bool:
            if not is_within(copy, self.root) or not pathspecs.match(copy):
                return False
            if self._work_at(entry, copy) not in kinds:
                return False
            return also_nested or self._is_nested(copy) == only_nested

        return is_covered

    def _work_at(self, entry: Entry, copy: str) -> Work:
        """An edited file that was copied or moved to a new name is untracked there, and the reverse."""
        is_new_file = entry.work == "edit" and copy not in entry.tracked_at and not os.path.lexists(copy)
        if is_new_file:
            return "untracked"
        is_carried = entry.work == "untracked" and copy != entry.path
        holder = next(filter(os.path.isfile, (copy, os.path.dirname(copy))), "") if is_carried else ""
        return "edit" if holder and self._git.tracks_anything_in(self.root, holder) else entry.work

    def _is_nested(self, path: str) -> bool:
        return len(repository_root(path)) > len(self.root)

    def _affected(self, effect: GitEffect, work: Sequence[Work]) -> Iterator[tuple[Entry, set[str]]]:
        is_covered = self._covered(effect, work)
        # A copy of one of these may count as the other.
        kinds = _kinds(effect, [*work, "edit", "untracked"] if {"edit", "untracked"} & {*work} else work)
        for entry in self._entries.near(self._tops(effect), kinds):
            if covered := {copy for copy in entry.copies if is_covered(entry, copy)}:
                yield entry, covered

    def _tops(self, effect: GitEffect) -> Iterable[str]:
        return self._ledger.resolver.pathspecs(effect, self.root).tops

    def _stage(self, effect: on_git.Stage) -> None:
        for entry, _ in self._affected(effect, effect.work):
            self._entries.change(entry, entry.copies, "edit" if effect.is_intent else "staged")

    def _unstage(self, effect: on_git.Unstage) -> None:
        for entry, _ in self._affected(effect, ["staged"]):
            relative = os.path.relpath(entry.path, self.root)
            is_in_head = self._git.try_to_ask(self.root, "ls-tree", "--name-only", "HEAD", "--", relative)
            self._entries.change(entry, entry.copies, "edit" if is_in_head else "untracked")

    def _unmark(self, effect: on_git.Unmark) -> None:
        for entry, _ in self._affected(effect, effect.work):
            self._entries.change(entry, entry.copies, "edit")

    def _commit(self, effect: on_git.Commit) -> None:
        commit = f"commit {self._effects_taken}"
        self.refs.commit(commit)
        for entry, _ in self._affected(effect, ["staged", "edit"] if effect.with_edits else ["staged"]):
            self._entries.change(entry, [commit])

    def _stash(self, effect: on_git.Stash) -> None:
        self._pushed.insert(0, f"stash {self._effects_taken}")
        for entry, covered in self._affected(effect, effect.work):
            kept = entry.copies if effect.keeps_staged and entry.work == "staged" else entry.copies - covered
            self._entries.change(entry, [*kept, self._pushed[0]])

    def _export(self, effect: on_git.ExportPatch) -> None:
        for entry, _ in self._affected(effect, effect.work):
            self._entries.change(entry, [*entry.copies, effect.file])

    def _apply_stash(self, effect: on_git.ApplyStash) -> None:
        for stash in self._named_stashes(effect)[:1]:
            self._applied[stash] = effect.unchecked_until if effect.is_in_doubt else 0
            for entry in self._entries.near([stash]):
                if stash in entry.copies:
                    self._entries.change(entry, [*entry.copies, entry.path])
            if effect.drops and not effect.is_in_doubt:
                self._forget([stash], effect)

    def _drop_stash(self, effect: on_git.DropStash) -> Dropped:
        return self._forget(self._named_stashes(effect), effect)

    def _named_stashes(self, effect: GitEffect) -> list[str]:
        number = "".join(effect.names).removeprefix("stash@{").removesuffix("}")
        if number.isdecimal() and int(number) < len(self._pushed):
            return [self._pushed[int(number)]]
        if self._stashes is None:
            commits = self._git.line(self.root, "rev-list", "--walk-reflogs", "refs/stash", "--").split()
            self._stashes = {f"stash@{{{position}}}": commit for position, commit in enumerate(commits)}
        stashes = [*self._pushed, *self._stashes]
        return stashes[int(number) :][:1] if number.isdecimal() else stashes

    def _forget(self, stashes: list[str], effect: GitEffect) -> Dropped:
        self._pushed = [stash for stash in self._pushed if stash not in stashes]
        old = self._stashes or {}
        gone = {stash: old.pop(stash) for stash in stashes if stash in old}
        applied = {stash for stash, until in self._applied.items() if not 0 < until <= effect.depth}
        unapplied = {stash: commit for stash, commit in gone.items() if stash not in applied}
        return Dropped(self._ledger.remove(stashes, lambda entry, copy: copy in stashes), unapplied)

    def _discard(self, effect: on_git.Discard) -> Dropped | None:
        name = effect.unless_ref
        is_switch = name and is_known(name) and self._entries and self.refs.exists(name)
        if is_switch:
            return None
        return Dropped(self._ledger.remove(self._tops(effect), self._covered(effect, effect.work)))

    def _clean(self, effect: on_git.Clean) -> Dropped:
        if "ignored" not in effect.work and effect.previous:
            ignoring.apply_changed_rules(self._ledger, effect, self.root, self.refs)
        nested: list[Work] = ["edit", "staged"] if effect.repositories else []
        is_covered = self._covered(effect, [*effect.work, *nested, "repository"])
        submodules, cwd = self._git.submodules(self.root), real_path(effect.cwd)

        def is_removed(entry: Entry, copy: str) -> bool:
            if not is_covered(entry, copy) or any(is_within(copy, folder) for folder in submodules):
                return False
            # The history of another tool, such as `.jj`, is ignored.
            is_spared = entry.work in nested or (entry.work == "repository" and "ignored" not in effect.work)
            if (is_spared and not self._is_nested(copy)) or copy == os.path.join(self.root, ".git"):
                return False
            folder = os.path.dirname(copy)
            if not effect.filter.admits(os.path.relpath(copy, self.root)):
                return False
            return effect.folders or folder == cwd or self._git.tracks_anything_in(self.root, folder)

        return Dropped(self._ledger.remove([self.root], is_removed))

    def _check_out(self, effect: on_git.CheckOut) -> Dropped | None:
        if not any(entry.work in effect.work for entry in self._entries.near([self.root], effect.work)):
            return None
        paths = checkouts.overwritten(effect, self.root, self._ledger.resolver)
        return Dropped(
            self._ledger.remove(
                paths, lambda entry, copy: entry.work in effect.work and is_in_any(copy, paths)
            )
        )

    def _narrow(self, effect: on_git.NarrowCheckout) -> Dropped:
        kept = [
            os.path.normpath(os.path.join(real_path(effect.cwd), name))
            for name in effect.names
            if is_known(name)
        ]

        def is_removed(entry: Entry, copy: str) -> bool:
            if (
                entry.work != "ignored"
                or not is_within(copy, self.root)
                or any(is_within(copy, each) for each in kept)
            ):
                return False
            folders = list(folders_above(copy, self.root))
            outside = [folder for folder in folders if not any(is_within(each, folder) for each in kept)]
            return bool(outside) and self._git.tracks_anything_in(self.root, outside[-1])

        return Dropped(self._ledger.remove([self.root], is_removed))

    def _switch(self, effect: on_git.SwitchBranch) -> None:
        self.refs.switch("".join(self._ledger.resolver.names(effect)[:1]))

    def _hold(self, effect: on_git.HoldCommits) -> None:
        self.refs.hold(self._ledger.resolver.names(effect), effect.by)

    def _delete_refs(self, effect: on_git.DeleteRefs) -> Dropped:
        return self._drop_tips(self.refs.move(self._ledger.resolver.names(effect), None))

    def _move_refs(self, effect: on_git.MoveRefs) -> Dropped | None:
        names = self._ledger.resolver.names(effect)
        if effect.only_if_new and any(map(self.refs.exists, names)):
            return None
        left = self.refs.move(names, effect.to)
        if not effect.leaves:
            return self._drop_tips(left)
        # After a soft or mixed reset, what those commits held is in the working tree alone.
        for entry in self._entries.near(left):
            if not entry.copies.isdisjoint(left):
                self._entries.change(entry, [entry.path], effect.leaves)
        old = {tip for tip in left if not is_new(tip)}
        if self.refs.orphans(old, unless_squashed=False):
            changed = self.refs.files_differing_from_head(old)
            self._entries.add((os.path.join(self.root, name), effect.leaves) for name in changed)
        return None

    def _drop_tips(self, left: dict[str, str]) -> Dropped:
        old = {tip: ref for tip, ref in left.items() if not is_new(tip)}
        return Dropped(self._ledger.remove(left, lambda entry, copy: copy in left), tips=old)


def _kinds(effect: GitEffect, work: Sequence[Work]) -> set[Work]:
    kinds = set(work)
    if "edit" in work:
        spares_conflicts = isinstance(effect, on_git.Discard) and effect.spares_conflicts
        kinds.update(("resolution",) if spares_conflicts else ("resolution", "conflict"))
        if isinstance(effect, on_git.Discard):  # Nothing else notices such an edit.
            kinds.add("assumed")
    return kinds


_TAKERS: dict[type[GitEffect], Callable[[GitLedger, Any], Dropped | None]] = {
    on_git.Stage: GitLedger._stage,
    on_git.Unstage: GitLedger._unstage,
    on_git.Unmark: GitLedger._unmark,
    on_git.Commit: GitLedger._commit,
    on_git.Stash: GitLedger._stash,
    on_git.ExportPatch: GitLedger._export,
    on_git.ApplyStash: GitLedger._apply_stash,
    on_git.DropStash: GitLedger._drop_stash,
    on_git.Discard: GitLedger._discard,
    on_git.Clean: GitLedger._clean,
    on_git.CheckOut: GitLedger._check_out,
    on_git.NarrowCheckout: GitLedger._narrow,
    on_git.SwitchBranch: GitLedger._switch,
    on_git.HoldCommits: GitLedger._hold,
    on_git.DeleteRefs: GitLedger._delete_refs,
    on_git.MoveRefs: GitLedger._move_refs,
}
