"""Where the copies of unsaved work are, at one point of a line."""

from __future__ import annotations

from handrail.base.fields import Fields, replace
from handrail.base.locations import upwards
from handrail.effects.on_git import Commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from handrail.effects.on_files import PathEffect
    from handrail.effects.on_git import Work

# Most lines search once or twice, which is cheaper than to make the index.
_SEARCHES_WITHOUT_INDEX = 6


class Entry(Fields):
    """The unsaved work of one file. Its `copies` are paths, `stash N` and `commit N`."""

    path: str
    work: Work
    copies: frozenset[str]
    tracked_at: frozenset[str]  # `git mv` adds to these
    unmade: frozenset[str] = frozenset()  # the copies that a failed save did not make
    # Saves may have failed to take it from its path. The run in which all fail tells if it is lost there.
    was_left: bool = False


class Holdings:
    """Where a save may have failed, a file has one entry for each place in which its work may be."""

    def __init__(self) -> None:
        self.by_path: dict[str, Entry] = {}
        self._all: list[Entry] = []
        self._index: dict[str, dict[Work, dict[Entry, None]]] = {}
        self._left: dict[str, Entry] = {}
        self._searches = 0
        self._unchecked_until = 0
        self._is_commit = False
        self._if_failed: list[tuple[int, Entry, Entry]] = []

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, unsaved: Iterable[tuple[str, Work]]) -> None:
        for path, work in unsaved:
            if path not in self.by_path:
                self.by_path[path] = Entry(path, work, frozenset([path]), frozenset([path]))
                self._admit(self.by_path[path])

    def near(self, tops: Iterable[str], kinds: Collection[Work] | None = None) -> list[Entry]:
        """The entries with a copy at or below one of these, and perhaps others."""
        self._searches += 1
        if self._searches <= _SEARCHES_WITHOUT_INDEX:
            return list(self._all)
        if self._searches == _SEARCHES_WITHOUT_INDEX + 1:
            for entry in self._all:
                self._file(entry)
        groups = (pair for top in tops for pair in self._index.get(top, {}).items())
        return list(
            {entry: None for work, group in groups if kinds is None or work in kinds for entry in group}
        )

    def change(self, entry: Entry, copies: Iterable[str], work: Work | None = None) -> None:
        copies = frozenset(copies)
        # Or each of many commits would take again all that the earlier ones may have left staged.
        is_retried = entry.was_left and self._is_commit
        if self._unchecked_until and not copies <= entry.copies and not is_retried:
            self._if_failed.append((self._unchecked_until, entry, replace(entry)))
        for key in self._keys(entry):
            del self._index[key][entry.work][entry]
        entry.copies, entry.work, entry.unmade = copies, work or entry.work, entry.unmade - copies
        self._file(entry)

    def reach(self, effect: PathEffect) -> None:
        """Before each effect: from here on, the saves that nothing has checked may not have taken place."""
        self._unchecked_until = effect.unchecked_until if effect.is_in_doubt else 0
        self._is_commit = isinstance(effect, Commit)
        due = [each for each in self._if_failed if each[0] <= effect.depth]
        self._if_failed = (
            [each for each in self._if_failed if each[0] > effect.depth] if due else self._if_failed
        )
        for _, saved, unsaved in due:
            unsaved.unmade |= saved.copies - unsaved.copies
            unsaved.was_left |= unsaved.path in unsaved.copies
            self._allow(unsaved, saved)

    def _allow(self, unsaved: Entry, saved: Entry) -> None:
        """An entry stands for any that has all of its copies, since what takes those takes its own."""
        if unsaved.copies <= saved.copies and unsaved.was_left == saved.was_left:
            self.change(saved, unsaved.copies)
            saved.unmade = unsaved.unmade
            return
        if unsaved.path in unsaved.copies:
            left = self._left.get(unsaved.path)
            if left and left.copies and left.copies <= unsaved.copies and left.work == unsaved.work:
                return
            self._left[unsaved.path] = unsaved
        self._admit(unsaved)

    def _admit(self, entry: Entry) -> None:
        self._all.append(entry)
        self._file(entry)

    def _file(self, entry: Entry) -> None:
        for key in self._keys(entry):
            self._index.setdefault(key, {}).setdefault(entry.work, {})[entry] = None

    def _keys(self, entry: Entry) -> set[str]:
        is_indexed = self._searches > _SEARCHES_WITHOUT_INDEX
        return {key for copy in entry.copies for key in upwards(copy)} if is_indexed else set()
