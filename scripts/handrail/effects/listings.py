"""Names that are costly to list. A marker stands for them, until something could be lost by them."""

from __future__ import annotations

from handrail.base.fields import Fields
from handrail.effects.filters import EVERY_FILE, Filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.effects.source import Source, Stream


class LineFilter(Fields):
    """A grep that the names pass through."""

    regexes: Sequence[str]
    ignores_case: bool = False
    inverts: bool = False


class Term(Fields):
    """A part of find's expression. `name` is and, or, not, or a primary such as -name."""

    name: str
    words: Sequence[str] = ()
    terms: Sequence[Term] = ()


class Listing(Fields):
    pass


class Items(Listing):
    items: Sequence[str]


class Printed(Items):
    """Adds no text. It marks where the unknown output of these commands stands."""

    stream: Stream


class Filtered(Listing):
    listing: Listing
    filter: LineFilter


class Search(Listing):
    """Names on the disk or in git. Only a find may be on another machine, or start at unknown names."""

    source: Source
    names: Sequence[str]  # where it looks


class FoundFiles(Search):
    """What reaches one action of a find."""

    expression: Term
    action: Term
    min_depth: int = 0
    max_depth: int | None = None
    follows_links: bool = False
    measures: bool = False  # its tests of size and age can be decided from the disk as it is now


class FolderEntries(Search):
    """As ls prints them."""

    with_hidden: bool = False
    enters_folders: bool = True


class FilesBelow(Search):
    """Any of the files, as `grep -l` may print them."""


class GlobMatches(Search):
    """`names` is one glob, which holds the markers of other listings."""


class Branches(Search):
    """`names` are globs for them, or none for all."""

    conditions: Sequence[str] = ()  # for git for-each-ref, such as --merged=HEAD


class ChangedFiles(Search):
    """`names` are pathspecs, or none for all."""

    only_conflicts: bool = False


class IndexedFiles(Search):
    """`names` are pathspecs, or none for all."""

    selection: Sequence[str] = ()  # for git ls-files, such as --others


class UnpackedOver(Search):
    """The files that an archive would replace with other content. `names` has the folder for it."""

    archive: str
    members: Sequence[str] = ()  # globs for those that are taken, or none for all
    filter: Filter = EVERY_FILE
    stripped: int | None = 0  # how many leading folders are left off; None for all
