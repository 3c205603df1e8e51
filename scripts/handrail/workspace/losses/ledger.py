"""Follow unsaved work through the effects of a line, to see whether one takes its last copy."""

from __future__ import annotations

import os

from handrail.base.locations import folders_above, is_within
from handrail.effects import disk
from handrail.effects.filters import EVERY_FILE
from handrail.effects.on_files import Copy, Delete, Link, Move, Overwrite, Transfer, Write
from handrail.workspace.losses.holdings import Entry, Holdings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from handrail.effects.on_files import PathEffect
    from handrail.effects.on_git import Work
    from handrail.workspace.resolver import PathResolver, ResolvedPath


class Ledger:
    def __init__(self, resolver: PathResolver) -> None:
        self.resolver = resolver
        self.entries = Holdings()

    def add_all_that_reaches(self, regions: list[str], last: PathEffect) -> list[str]:
        """Add the work in the regions, and what the line leaves nowhere else. Returns where it is now."""
        # Each region is searched up to the effect that carries it on, so moves there and back make no circle.
        waiting, searched = [(region, last) for region in regions], dict[str, int]()
        has_removals = disk.removes_anything(last.previous)
        for region, until in waiting:
            if searched.get(region, -1) >= until.depth:
                continue
            searched[region] = until.depth
            if self._is_replaced_already(region, until, has_removals=has_removals):
                continue
            arrivals = self.resolver.arrivals.touching(region, until.previous) if has_removals else ()
            for effect in sorted(arrivals, key=lambda effect: -effect.depth):
                waiting += [(source, effect) for source in self._sources(effect, region, last)]
            self.entries.add(self.resolver.workspace.unsaved_below(region))
        return list(searched)

    def _is_replaced_already(self, file: str, last: PathEffect, *, has_removals: bool) -> bool:
        """Then what it held was weighed at that earlier step."""
        earlier = self.resolver.changes.latest_at(file, last.previous)
        if not earlier or os.path.isdir(file):
            return False
        arrival = next(self.resolver.arrivals.at_or_above(file, last.previous), None)
        if isinstance(earlier, Overwrite):
            is_archive = any(self.resolver.arrivals.below(file, last.previous))
            return not is_archive and (not arrival or arrival.depth < earlier.depth)
        if (
            not isinstance(earlier, Copy)
            or earlier is not arrival
            or has_removals
            or not os.path.isfile(file)
        ):
            return False
        source = next((source for source, to in self.resolver.transfers(earlier) if to == file), "")
        is_whole = earlier.replaces and earlier.filter is EVERY_FILE
        is_untouched = source and not self.resolver.changes.latest_at(source, earlier.previous)
        return bool(is_whole and is_untouched) and not self._carries_on(earlier, source, file)

    def only_updates(self, effect: PathEffect) -> bool:
        """As with `sed s/a/b/ file > new && mv new file`, which needs no look at what the file holds."""
        if not isinstance(effect, Transfer) or not effect.previous:
            return False
        ends = self.resolver.transfers(effect)
        return len(ends) == 1 and os.path.isfile(ends[0][1]) and self._is_filtered(effect, *ends[0]) is True

    def _sources(self, effect: PathEffect, region: str, last: PathEffect) -> Iterator[str]:
        """From where an effect fills the region with what is then gone there."""
        if not isinstance(effect, (Move, Copy)):
            return
        for source, to in self.resolver.transfers(effect):
            if not source or not (is_within(to, region) or is_within(region, to)):
                continue
            changes = self.resolver.changes.touching(source, last.previous)
            if isinstance(effect, Move) or any(isinstance(each, Delete) for each in changes):
                yield source + region[len(to) :] if is_within(region, to) else source

    def regions(self, effect: PathEffect) -> list[ResolvedPath]:
        """Where an effect on files may destroy something."""
        if isinstance(effect, Transfer):
            return list(self.resolver.of(effect, [effect.to])) if effect.replaces or effect.mirrors else []
        reaches_inside = isinstance(effect, Delete) and effect.recursive
        return [each for each in self.resolver.of(effect) if reaches_inside or not _is_real_folder(each)]

    def apply(self, effect: PathEffect, regions: list[str] | None = None) -> dict[str, Work]:
        """Take an effect on files, and return what it loses. `regions` overrides where it deletes."""
        lost: dict[str, Work] = {}
        self.entries.reach(effect)
        if self.entries and isinstance(effect, Transfer):
            for source, to in self.resolver.transfers(effect):
                lost |= self._transfer(effect, source, to)
        elif self.entries and isinstance(effect, (Delete, Overwrite)):
            hit = set(regions or (each.path for each in self.regions(effect) if each.is_real))
            lost = self.remove(hit, lambda entry, copy: is_in_any(copy, hit))
        return lost

    def remove(self, tops: Iterable[str], is_hit: Callable[[Entry, str], bool]) -> dict[str, Work]:
        """Take away the copies below `tops` that are hit, and return the work whose last copy that was."""
        lost = {}
        for entry in self.entries.near(tops):
            if hit := {copy for copy in entry.copies if is_hit(entry, copy)}:
                self.entries.change(entry, entry.copies - hit)
                if not entry.copies and not (entry.was_left and entry.path in hit):
                    lost[entry.path] = entry.work
        return lost

    def _transfer(self, effect: Transfer, source: str, to: str) -> dict[str, Work]:
        def is_taken(copy: str, top: str) -> bool:
            return is_within(copy, top) and effect.filter.admits(copy[len(top) :])

        def is_replaced(entry: Entry, copy: str) -> bool:
            if source == to or source in entry.unmade or not is_taken(copy, to):
                return False
            counterpart = source + copy[len(to) :]
            if os.path.isdir(copy) or (source and copy != to and not os.path.lexists(counterpart)):
                return effect.mirrors
            return effect.replaces and not (source and self._carries_on(effect, counterpart, copy))

        lost = self.remove([to], is_replaced)
        if source and not isinstance(effect, Link):
            for entry in self.entries.near([source]):
                if carried := {copy for copy in entry.copies if is_taken(copy, source)}:
                    arrived = {to + copy[len(source) :] for copy in carried}
                    kept = entry.copies - carried if isinstance(effect, Move) else entry.copies
                    self.entries.change(entry, kept | arrived)
                    if isinstance(effect, Move) and effect.stays_tracked:
                        entry.tracked_at |= arrived
        return lost

    def _carries_on(self, effect: Transfer, new: str, replaced: str) -> bool:
        """Whether the new file has the old one's content, or was filtered from it by this line."""
        import filecmp

        if (is_filtered := self._is_filtered(effect, new, replaced)) is not None:
            return is_filtered
        try:
            return filecmp.cmp(new, replaced, shallow=False)
        except OSError:
            return False

    def _is_filtered(self, effect: Transfer, new: str, replaced: str) -> bool | None:
        """None if the line has not written the new file."""
        for earlier in self.resolver.changes.at_or_above(new, effect.previous):
            if isinstance(earlier, (Write, Overwrite)) and earlier.content is not None:
                sources = (part for part in earlier.content if not isinstance(part, str))
                named = (path for each in sources for path in each.inputs())
                inputs = filter(
                    str.isprintable, (each for path in named for each in self.resolver.resolve(path))
                )
                existing = filter(os.path.exists, inputs)
                return os.path.exists(replaced) and any(os.path.samefile(path, replaced) for path in existing)
        return None


def _is_real_folder(resolved: ResolvedPath) -> bool:
    return resolved.is_real and os.path.isdir(resolved.path) and not os.path.islink(resolved.path)


def is_in_any(path: str, regions: set[str]) -> bool:
    return path in regions or not regions.isdisjoint(folders_above(path))
