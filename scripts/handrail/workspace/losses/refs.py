"""A repository's refs, as the effects of a line would leave them."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.effects.markers import is_known, known_prefix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.effects.on_git import GitEffect
    from handrail.workspace.git import Git


def is_new(tip: str) -> bool:
    return tip.startswith("commit ")


class Refs:
    """A ref is a list of tips: real commits, then `commit N` for each that the line itself makes."""

    def __init__(self, git: Git, root: str, main_branches: Sequence[str]) -> None:
        self._trunks = ["HEAD", *main_branches]
        self._git = git
        self._root = root
        self._loaded: dict[str, list[str]] | None = None
        self._head = "HEAD"
        self._depth = self._unchecked_until = 0
        # A tip that a save has given to a ref, with the depth from which that save may have failed.
        self._in_doubt: dict[tuple[str, str], int] = {}

    def reach(self, effect: GitEffect) -> None:
        self._depth = effect.depth
        self._unchecked_until = effect.unchecked_until if effect.is_in_doubt else 0

    def _point(self, name: str, tips: list[str]) -> None:
        for tip in set(tips).difference(self._tips.get(name, ())):
            self._in_doubt[name, tip] = self._unchecked_until
        self._tips[name] = tips

    @property
    def _tips(self) -> dict[str, list[str]]:
        if self._loaded is None:
            refs = self._git.refs(self._root)
            # Nobody looks for a commit in a stash, and it is soon dropped.
            self._loaded = {name: [commit] for name, commit in refs.items() if name != "refs/stash"}
            self._head = self._git.line(self._root, "symbolic-ref", "--quiet", "HEAD") or "HEAD"
            if self._head == "HEAD":
                self._loaded["HEAD"] = [self._git.resolve(self._root, "HEAD")]
        return self._loaded

    def exists(self, name: str) -> bool:
        return self._full_name(name) in self._tips

    def commit(self, commit: str) -> None:
        self._tips.setdefault(self._full_name("HEAD"), []).append(commit)

    def switch(self, name: str) -> None:
        tips = self._resolve(name)
        self._tips.pop("HEAD", None)
        self._head = f"refs/heads/{name}" if f"refs/heads/{name}" in self._tips else "HEAD"
        self._tips[self._head] = tips

    def hold(self, revisions: list[str], holder: str) -> None:
        held = [tip for revision in revisions for tip in self._resolve(revision)]
        name = self._full_name(holder)
        self._point(name, [*held, *self._tips.get(name, [])])

    def move(self, names: list[str], revision: str | None) -> dict[str, str]:
        """Point refs at a revision, or delete them. Returns the tips left behind, each with its ref."""
        commits = [] if revision is None else self._resolve(revision)
        before: dict[str, str] = {}
        for name in [each for pattern in names for each in self._matching(pattern)]:
            # git refuses to delete the branch that is checked out.
            if revision is not None or name != self._head or "HEAD" in names:
                before |= dict.fromkeys(self._tips.get(name, ()), name)
                self._point(name, list(commits))
        held = self._all_tips()
        return {tip: name for tip, name in before.items() if tip and tip not in held}

    def orphans(self, tips: set[str], *, unless_squashed: bool) -> list[str]:
        holders = {tip for tip in self._all_tips() if not is_new(tip)}
        orphans = self._git.commits_only_in(self._root, tips, holders)
        if not orphans or not unless_squashed:
            return orphans
        return self._git.commits_only_in(
            self._root, (tip for tip in tips if not self._is_squashed(tip)), holders
        )

    def files_differing_from_head(self, tips: set[str]) -> set[str]:
        pairs = ((head, tip) for head in self.real_tips("HEAD") for tip in tips)
        changed = {name for pair in pairs for name in self._git.changed_files(self._root, *pair)}
        return {name for name in changed if os.path.lexists(os.path.join(self._root, name))}

    def _is_squashed(self, tip: str) -> bool:
        """Whether the current or the main branch has every file that a branch changed, just as it left it."""
        for trunk in sorted({each for name in self._trunks for each in self.real_tips(name)}):
            base = self._git.line(self._root, "merge-base", trunk, tip)
            changed = base and self._git.changed_files(self._root, base, tip)
            if changed and changed.isdisjoint(self._git.changed_files(self._root, trunk, tip)):
                return True
        return False

    def _all_tips(self) -> set[str]:
        """Those that are certain to be held."""
        pairs = ((name, tip) for name, tips in self._tips.items() for tip in tips if tip)
        return {tip for name, tip in pairs if not 0 < self._in_doubt.get((name, tip), 0) <= self._depth}

    def real_tips(self, name: str) -> list[str]:
        return [tip for tip in self._tips.get(self._full_name(name), ()) if tip and not is_new(tip)]

    def _full_name(self, name: str) -> str:
        candidates = [name, *(f"refs/{kind}/{name}" for kind in ("tags", "heads", "remotes"))]
        found = next((candidate for candidate in candidates if candidate in self._tips), name)
        return self._head if name in ("HEAD", "@") else found

    def _matching(self, name: str) -> list[str]:
        if is_known(name):
            return [self._full_name(name)]
        return [ref for ref in self._tips if patterns.matches([known_prefix(name), ""], ref)]

    def _resolve(self, revision: str) -> list[str]:
        """Nothing for a revision that is not there yet, since it cannot be relied on to hold anything."""
        if not revision or not is_known(revision):
            return []
        name = revision.replace("^", "~").partition("~")[0]
        suffix = revision[len(name) :]
        tips = self._tips.get(self._full_name(name))
        if tips is None:
            return list(filter(None, [self._git.resolve(self._root, revision)]))
        tips, back = list(tips), _generations(suffix)
        while back and tips and is_new(tips[-1]):
            tips, back = tips[:-1], back - 1
            suffix = f"~{back}"
        if not suffix or back == 0 or not tips:
            return tips
        return list(filter(None, [self._git.resolve(self._root, tips[-1] + suffix)]))


def _generations(suffix: str) -> int | None:
    """How far back `~2` or `^^` goes. None for anything more involved."""
    if suffix[:1] == "~" and suffix[1:].isdecimal():
        return int(suffix[1:])
    return len(suffix) if not suffix.strip("~^") else None
