"""Find the earlier changes to a path, without going through all of a long line again."""

from __future__ import annotations

import os
from itertools import takewhile

from handrail.base.locations import upwards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from handrail.effects.on_files import PathEffect

_UPWARDS: dict[str, list[str]] = {}


class _Table:
    def __init__(self) -> None:
        self.size = 0
        self.at: dict[str, list[PathEffect]] = {}
        self.below: dict[str, list[PathEffect]] = {}

    def add(self, effect: PathEffect, paths: set[str]) -> None:
        for path in paths:
            self.at.setdefault(path, []).append(effect)
        for parent in {folder for path in paths for folder in _upwards(os.path.dirname(path))}:
            self.below.setdefault(parent, []).append(effect)
        self.size += 1


class Index:
    """`paths_of` gives the normalised paths under which a change is found. Each search ends at `last`."""

    def __init__(self, paths_of: Callable[[PathEffect], Iterable[str]]) -> None:
        self._paths_of = paths_of

    def at_or_above(self, path: str, last: PathEffect | None) -> Iterator[PathEffect]:
        """The latest first. Each costs the same, however many come before it."""
        for table, depth in self._tables(last):
            lists = [table.at[folder] for folder in _upwards(path) if folder in table.at] if table.at else []
            while found := [each for listed in lists if (each := _latest(listed, depth))]:
                yield (effect := max(found, key=lambda effect: effect.depth))
                depth = effect.depth - 1

    def at_or_below(self, path: str, last: PathEffect | None) -> Iterator[PathEffect]:
        for table, depth in self._tables(last):
            yield from _up_to(table.at.get(path, ()), depth)
            yield from _up_to(table.below.get(path, ()), depth)

    def below(self, path: str, last: PathEffect | None) -> Iterator[PathEffect]:
        for table, depth in self._tables(last):
            yield from _up_to(table.below.get(path, ()), depth)

    def latest_at(self, path: str, last: PathEffect | None) -> PathEffect | None:
        found = (_latest(table.at.get(path, ()), depth) for table, depth in self._tables(last))
        return next(filter(None, found), None)

    def touching(self, path: str, last: PathEffect | None) -> set[PathEffect]:
        return {*self.at_or_above(path, last), *self.at_or_below(path, last)}

    def _tables(self, last: PathEffect | None) -> Iterator[tuple[_Table, int]]:
        while last and (strand := last.strand):
            table = strand.tables.get(self) or strand.tables.setdefault(self, _Table())
            for effect in strand.effects[table.size : last.depth - strand.effects[0].depth + 1]:
                table.add(effect, set(self._paths_of(effect)))
            yield table, last.depth
            last = strand.before


def _upwards(path: str) -> list[str]:
    return _UPWARDS.get(path) or _UPWARDS.setdefault(path, upwards(path))


def _up_to(effects: Sequence[PathEffect], depth: int) -> Iterable[PathEffect]:
    return takewhile(lambda effect: effect.depth <= depth, effects) if effects else ()


def _latest(effects: Sequence[PathEffect], depth: int) -> PathEffect | None:
    """The last that is no deeper than this. The bisect module would add to every call's imports."""
    low, high = 0, len(effects)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if effects[middle].depth <= depth else (low, middle)
    return effects[low - 1] if low else None
