"""Which files of a folder a search, a copy or a cleaning takes in."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.rules import Names


class Filter(Fields):
    """A glob that is not understood lets every file through."""

    excluded: Sequence[str] = ()  # files or folders
    excluded_files: Sequence[str] = ()
    included: Sequence[str] = ()

    def admits(self, relative: str) -> bool:
        parts = relative.strip("/").split("/")
        if any(_names(glob, parts) for glob in self.excluded):
            return False
        if any(_fits(glob, parts[-1]) for glob in self.excluded_files):
            return False
        if not all(glob.isprintable() and set(glob).isdisjoint("{, ") for glob in self.included):
            return True
        # A glob may start above the folder, so only its last name is certain to count.
        return not self.included or any(_fits("*" + g.rpartition("/")[2], relative) for g in self.included)


EVERY_FILE = Filter()


def ripgrep_filter(globs: Sequence[str], types: Sequence[str], names: Names) -> Filter:
    """The last glob that matches decides, so only the exclusions at the end are certain."""
    included = [each for glob in globs if not glob.startswith("!") for each in _alternatives(glob)]
    included += [glob for name in types for glob in patterns.listed_under(names.ripgrep_types, name) or ["*"]]
    excluded = []
    for glob in reversed(globs):
        if not glob.startswith("!"):
            break
        excluded.append(glob[1:])
    return Filter(excluded, included=included)


def _alternatives(glob: str) -> list[str]:
    before, opened, rest = glob.partition("{")
    choices, _, after = rest.partition("}")
    return [before + each + after for each in choices.split(",")] if opened and "{" not in rest else [glob]


def _names(glob: str, parts: list[str]) -> bool:
    """Whether the glob names the path, or a folder above it."""
    names = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
    if not glob.startswith("/"):
        names += parts
    glob = glob.removeprefix("./").removeprefix("**/").removesuffix("/**").strip("/")
    return any(_fits(glob, name) for name in names)


def _fits(glob: str, name: str) -> bool:
    return patterns.matches(patterns.glob(glob), name)
