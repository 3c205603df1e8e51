"""Effects on files. Names are as written: relative to `cwd`, and perhaps with markers."""

from __future__ import annotations

from handrail.effects.effect import Effect
from handrail.effects.filters import EVERY_FILE, Filter
from handrail.effects.markers import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from handrail.effects.source import Source, Stream

_SHORT_STRAND = 8


class Strand:
    """Changes that follow one another. Where a line forks, each further way starts a new strand."""

    def __init__(self, before: PathEffect | None) -> None:
        self.effects: list[PathEffect] = []
        # It takes in the short strands before it, so a search has few to visit however often a line forks.
        while before and (earlier := before.strand):
            length = before.depth - earlier.effects[0].depth + 1
            if length > len(self.effects) + _SHORT_STRAND:
                break
            self.effects[:0], before = earlier.effects[:length], earlier.before
        self.before: PathEffect | None = before
        self.tables: dict[object, Any] = {}  # kept for history.Index


class _Linked:
    previous: PathEffect | None = None  # the last change before this effect
    depth = 0  # how many changes come before it
    strand: Strand | None = None  # for a change
    # If a save fails here or earlier in the same step, the line goes on with the change of this depth.
    unchecked_until = 0
    stands_for_others = False  # the runs in which that happens are not all followed by themselves


class PathEffect(Effect, _Linked):
    """An effect on files or on git. It comes after the changes that earlier ones made."""

    names: Sequence[str]

    @property
    def paths(self) -> list[str]:
        return [absolute(self.cwd, name) for name in self.names if name]

    def follow(self, previous: PathEffect | None) -> None:
        self.previous, self.depth = previous, previous.depth + 1 if previous else 0
        if not isinstance(self, Read):
            strand = previous.strand if previous else None
            self.strand = strand if strand and strand.effects[-1] is previous else Strand(previous)
            self.strand.effects.append(self)

    @property
    def is_in_doubt(self) -> bool:
        """Whether a judge must also reckon with its not taking place."""
        return self.stands_for_others and self.unchecked_until > 0

    def stand_for_others(self) -> None:
        for effect in backwards(self):
            if effect.stands_for_others:
                return
            effect.stands_for_others = True


def backwards(last: PathEffect | None) -> Iterator[PathEffect]:
    """This effect, and the changes before it."""
    while last:
        yield last
        last = last.previous


class Read(PathEffect):
    recursive: bool = False
    is_guess: bool = False  # operands of an unknown program: each counts only if it names a file


class Write(PathEffect):
    """Adds to a file or edits it."""

    content: Stream | None = None  # what is added, where that can be told
    recursive: bool = False
    inserts: Sequence[str | Source] = ()  # what it may put anywhere in the file
    is_filtered: bool = False  # the file passes through the source, as with `sed -i`


class Overwrite(PathEffect):
    """Replaces all that a file holds."""

    content: Stream | None = None
    recursive: bool = False
    inserts: Sequence[str | Source] = ()  # a part of the content, where the whole cannot be told

    @property
    def empties(self) -> bool:
        return all(not isinstance(part, str) and part.prints_nothing for part in self.content or ())


class Delete(PathEffect):
    recursive: bool = False


class MakeFolder(PathEffect):
    pass


class Mount(PathEffect):
    """Another file system appears here, with files that cannot be seen beforehand."""


class SelectTarget(PathEffect):
    """Names the file in which a program notes its choice of a cluster, an account or a workspace."""

    target: str


class ChangeMode(PathEffect):
    """Changes the mode, the owner or the access list."""

    recursive: bool = False
    mode: str = ""  # as chmod takes it


class Transfer(PathEffect):
    """One name goes to `to`, which is its new path and not the folder for it."""

    to: str
    replaces: bool = True
    mirrors: bool = False  # it also deletes what the source lacks
    filter: Filter = EVERY_FILE

    @property
    def destination(self) -> str:
        return absolute(self.cwd, self.to)


class Move(Transfer):
    stays_tracked: bool = False  # git follows it to its new name


class Copy(Transfer):
    pass


class Link(Transfer):
    pass
