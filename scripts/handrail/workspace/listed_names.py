"""Put the real names in place of a listing's marker."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.locations import is_within
from handrail.base.repositories import repository_root
from handrail.base.spelling import real_path
from handrail.effects import listings as kinds
from handrail.effects.markers import ANY_NAME, absolute, is_known
from handrail.shell.expand import globs
from handrail.workspace import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from handrail.effects.trace import Trace
    from handrail.workspace.unsaved import Workspace


class Listings:
    """With `towards`, lists only what is needed to tell whether one of those paths is named."""

    def __init__(self, trace: Trace, workspace: Workspace, towards: Sequence[str] | None = None) -> None:
        self._trace = trace
        self._workspace = workspace
        self._towards = towards
        self._listed: dict[str, list[str]] = {}

    def resolve(self, name: str) -> list[str]:
        """The names that a name with markers of listings stands for."""
        return [each for each, _ in self.resolve_together(name, "")]

    def resolve_together(self, name: str, other: str) -> list[tuple[str, str]]:
        """A marker in both stands for the same item, as in `mv $file.tmp $file`."""
        if not (marker := _first_marker(self._trace, name)):
            return [(name, other)]
        if marker not in self._listed:
            self._listed[marker] = list(self._items(self._trace.listings[marker]))
        filled = ((name.replace(marker, item), other.replace(marker, item)) for item in self._listed[marker])
        return [pair for names in filled for pair in self.resolve_together(*names)]

    def _items(self, listing: kinds.Listing) -> Iterable[str]:
        if isinstance(listing, kinds.Filtered):
            return (item for item in self._items(listing.listing) if _passes(listing.filter, item))
        if isinstance(listing, kinds.Items):
            return listing.items
        if isinstance(listing, kinds.FoundFiles):
            return self._found(listing)
        if isinstance(listing, (kinds.FolderEntries, kinds.FilesBelow)):
            return (item for name in listing.names or ["."] for item in _in_folder(listing, name))
        if isinstance(listing, kinds.GlobMatches):
            cwd, resolved = listing.source.cwd, self.resolve(listing.names[0])
            return (name for each in resolved for name in globs.expand(each, cwd, None, ()) or [each])
        if isinstance(listing, kinds.UnpackedOver):
            from handrail.workspace import archives

            return archives.replaced_files(listing, self._workspace)
        assert isinstance(listing, kinds.Search)
        folder = real_path(listing.source.cwd)
        return self._from_git(listing, folder) if repository_root(folder) else ()

    def _found(self, listing: kinds.FoundFiles) -> Iterator[str]:
        is_output = self._towards is None and find.only_finds_output(listing, self._workspace.names)
        for start in (each for name in listing.names for each in self.resolve(name)):
            path = absolute(listing.source.cwd, start)
            is_here = is_known(path) and listing.source.is_local
            zone = self._workspace.zones.classify(real_path(path)) if is_here else "outside"
            if is_here and (self._towards is not None or (zone == "project" and not is_output)):
                yield from find.walk(listing, start, self._enters)
            elif not is_output or (zone == "system" and "/tmp" not in path):
                # Elsewhere the search could be vast, and what it finds is at risk whatever it is.
                yield os.path.join(start, ANY_NAME)

    def _enters(self, folder: str) -> bool:
        if self._towards is None:
            return not self._workspace.names.is_cache(os.path.basename(folder))
        real = real_path(folder)
        return any(is_within(path, real) for path in self._towards)

    def _from_git(self, listing: kinds.Search, folder: str) -> list[str]:
        git, root = self._workspace.git, repository_root(folder)
        wanted_names = [
            each for spec in listing.names if spec != "." for each in (spec, spec.rstrip("/") + "/*")
        ]
        if isinstance(listing, kinds.Branches):
            question = ("for-each-ref", "--format=%(refname:lstrip=2)", *listing.conditions, "refs/heads")
            listed = git.line(folder, *question).split()
            wanted_names = [each.removeprefix("refs/heads/") or "*" for each in listing.names]
        elif isinstance(listing, kinds.IndexedFiles):
            listed = (git.try_to_ask(folder, "ls-files", "-z", *listing.selection) or "").split("\0")[:-1]
        else:
            # `git diff` and `ls-files --modified` would run filters, so the edits come from the status.
            assert isinstance(listing, kinds.ChangedFiles)
            wanted = ("conflict", "resolution", *(() if listing.only_conflicts else ("edit", "staged")))
            changed = self._workspace.all_uncommitted(root)
            listed = [os.path.relpath(path, folder) for path, work in changed if work in wanted]
        compiled = list(map(patterns.glob, wanted_names))
        return [name for name in listed if not compiled or patterns.matches_any(compiled, name)]


def roots(trace: Trace, name: str, cwd: str) -> list[str]:
    """The folders and files within which a name with markers lies, found without listing anything."""
    marker = _first_marker(trace, name)
    listing = trace.listings.get(marker)
    while isinstance(listing, kinds.Filtered):
        listing = listing.listing
    if isinstance(listing, kinds.Items):
        return [root for item in listing.items for root in roots(trace, name.replace(marker, item), cwd)]
    if isinstance(listing, kinds.GlobMatches):
        return roots(trace, listing.names[0].partition("*")[0], listing.source.cwd)
    if not isinstance(listing, kinds.Search):
        return [absolute(cwd, name)]
    folders = listing.names if isinstance(listing, kinds.FoundFiles) else [".", *listing.names]
    return [absolute(listing.source.cwd, folder) for folder in folders]


def _first_marker(trace: Trace, name: str) -> str:
    return "" if is_known(name) else next((each for each in name if each in trace.listings), "")


def _passes(grep: kinds.LineFilter, item: str) -> bool:
    results = [find.search("(?i)" + regex if grep.ignores_case else regex, item) for regex in grep.regexes]
    return not is_known(item) or None in results or any(results) != grep.inverts


def _in_folder(listing: kinds.FolderEntries | kinds.FilesBelow, name: str) -> list[str]:
    path = absolute(listing.source.cwd, name)
    if not os.path.isdir(path):
        return [name]
    if isinstance(listing, kinds.FilesBelow):
        return [os.path.join(name, ANY_NAME)]
    if not listing.enters_folders or not os.access(path, os.R_OK):
        return [name]
    return [child for child in find.children(path) if listing.with_hidden or child[0] != "."]
