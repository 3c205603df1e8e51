"""The real paths that an effect acts on."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.fields import Fields
from handrail.base.locations import is_within
from handrail.base.spelling import real_path
from handrail.effects.history import Index
from handrail.effects.markers import absolute, is_known, known_prefix, show
from handrail.effects.on_files import ChangeMode, Copy, Delete, Link, Overwrite, Read, Transfer, Write
from handrail.effects.on_git import ApplyStash, Discard, ExportPatch, GitEffect, MoveRefs
from handrail.workspace.listed_names import Listings
from handrail.workspace.pathspecs import Pathspecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from handrail.effects.on_files import PathEffect
    from handrail.effects.trace import Trace
    from handrail.workspace.unsaved import Workspace
    from handrail.workspace.zones import Zone


class ResolvedPath(Fields):
    """`path` is real if `is_here`. Unless `is_exact`, it stands for something unknown below it."""

    written: str
    path: str
    is_exact: bool
    is_here: bool

    @property
    def is_real(self) -> bool:
        return self.is_here and self.is_exact


class PathResolver:
    def __init__(self, trace: Trace, workspace: Workspace, towards: Sequence[str] | None = None) -> None:
        self.trace = trace
        self.workspace = workspace
        self._listings = Listings(trace, workspace, towards)
        self.resolve = self._listings.resolve
        self.changes = Index(self._changed_paths)
        self.arrivals = Index(self._filled_paths)
        # A later effect replays the earlier ones, so each is worked out once.
        self._located: dict[tuple[PathEffect, str], list[ResolvedPath]] = {}
        self._transfers: dict[PathEffect, list[tuple[str, str]]] = {}
        self._pathspecs: dict[PathEffect, Pathspecs] = {}

    def names(self, effect: PathEffect) -> list[str]:
        return [each for name in effect.names for each in self.resolve(name)]

    def of(self, effect: PathEffect, names: Sequence[str] | None = None) -> Iterator[ResolvedPath]:
        follow = isinstance(effect, (Read, Write, Overwrite, Copy, ChangeMode))
        for name in effect.names if names is None else names:
            if (effect, name) not in self._located:
                paths = (absolute(effect.cwd, each) for each in self.resolve(name) if each)
                self._located[effect, name] = [
                    each for p in paths for each in locate(effect, p, follow=follow)
                ]
            yield from self._located[effect, name]

    def pathspecs(self, effect: GitEffect, root: str) -> Pathspecs:
        if effect not in self._pathspecs:
            self._pathspecs[effect] = Pathspecs(self.names(effect), effect.cwd, root)
        return self._pathspecs[effect]

    def transfers(self, effect: Transfer) -> list[tuple[str, str]]:
        """Each real source, or "" if it is unknown, with its real destination."""
        if effect not in self._transfers:
            self._transfers[effect] = list(self._ends(effect))
        return self._transfers[effect]

    def _ends(self, effect: Transfer) -> Iterator[tuple[str, str]]:
        written = effect.names[0]
        # A destination folder was joined with the marker; each item keeps only its base name there.
        is_joined = not is_known(written) and effect.to.endswith("/" + written)
        folder = effect.to.removesuffix(written)
        for source, to in self._listings.resolve_together(written, folder if is_joined else effect.to):
            origin = next((each.path for each in self.of(effect, [source]) if each.is_real), "")
            ends = self.of(effect, [to + os.path.basename(source) if is_joined else to])
            yield from ((origin, end.path) for end in ends if end.is_real)

    def named_files(self, effect: PathEffect) -> list[str]:
        """The real paths, if it discards work at paths that are all written out. Else nothing."""
        if not isinstance(effect, Discard) or effect.source.repository:
            return []
        if not all(is_known(name) and set("*?[:").isdisjoint(name) for name in effect.names):
            return []
        paths = [each.path for each in self.of(effect) if each.is_real]
        return paths if len(paths) == len(effect.names) and not any(map(os.path.isdir, paths)) else []

    def _changed_paths(self, effect: PathEffect) -> list[str]:
        """The real paths at which it may add or remove a copy of some work."""
        if isinstance(effect, GitEffect):
            return self.named_files(effect) or ["/"]
        if isinstance(effect, Transfer):
            return [path for pair in self.transfers(effect) for path in pair if path]
        appends = isinstance(effect, Write) and effect.content is not None
        if appends or isinstance(effect, (Delete, Overwrite)):
            return [each.path for each in self.of(effect) if each.is_real]
        return []

    def _filled_paths(self, effect: PathEffect) -> list[str]:
        """The real paths to which it may bring a copy of some work."""
        if isinstance(effect, Transfer):
            return [to for _, to in self.transfers(effect)]
        if isinstance(effect, ExportPatch):
            return [effect.file]
        return (
            ["/"]
            if isinstance(effect, ApplyStash) or (isinstance(effect, MoveRefs) and effect.leaves)
            else []
        )

    def zone(self, resolved: ResolvedPath) -> Zone:
        if not resolved.path:
            return "outside"
        zones = self.workspace.zones
        classify = zones.classify if resolved.is_here else zones.classify_by_name
        # /tmp is the system's, while whatever is in it is not.
        if not resolved.is_exact and classify(os.path.join(resolved.path, "any")) == "disposable":
            return "disposable"
        return classify(resolved.path)


def locate(effect: PathEffect, written: str, *, follow: bool) -> Iterator[ResolvedPath]:
    """`follow` is about a link in the last part. Nothing for a path that ends with its container."""
    source, is_exact = effect.source, is_known(written)
    path = written if is_exact else os.path.dirname(known_prefix(written))
    if not path or source.machine == "remote":
        yield ResolvedPath(written, path and os.path.normpath(path), is_exact, source.is_local)
    elif not source.is_local:
        yield from _through_mounts(source.mounts, written, os.path.normpath(path), is_exact)
    else:
        # These would lead to the hook's own streams.
        is_stream = path.startswith(("/dev/std", "/dev/fd/", "/proc/self/"))
        real = path if is_stream else real_path(path, follow=follow or not is_exact)
        real = _through_new_links(effect, real, follow=follow or path.endswith("/"))
        for each in [real] if is_exact else _narrow(real, written[len(path) :].lstrip("/").partition("/")[0]):
            yield ResolvedPath(written, each, is_exact, is_here=True)


def _narrow(folder: str, name: str) -> list[str]:
    """What in a folder could have a name of which a part is known, such as `report-$DAY.txt`."""
    pieces = show(name).split("…")
    if not any(pieces) or not os.access(folder, os.R_OK) or not os.path.isdir(folder):
        return [folder]
    return [os.path.join(folder, each) for each in os.listdir(folder) if patterns.matches(pieces, each)]


def _link_path(effect: PathEffect) -> list[str]:
    if isinstance(effect, Link) and is_known(effect.cwd + effect.to + effect.names[0]):
        return [real_path(effect.destination, follow=False)]
    return []


_LINKS = Index(_link_path)


def _through_new_links(effect: PathEffect, path: str, *, follow: bool) -> str:
    for earlier in _LINKS.at_or_above(path, effect.previous):
        (link,) = _link_path(earlier)
        if follow or path != link:
            behind = real_path(os.path.join(os.path.dirname(link), earlier.names[0]) + path[len(link) :])
            return _through_new_links(earlier, behind, follow=follow)
    return path


def _through_mounts(
    mounts: Mapping[str, str], written: str, path: str, is_exact: bool
) -> Iterator[ResolvedPath]:
    if "*" in path:
        path, is_exact = os.path.dirname(path.partition("*")[0]), False
    for inside, folder in mounts.items():
        if is_within(path, inside) or is_within(inside, path):
            is_here = bool(folder) and is_known(folder)
            real = real_path(folder + path[len(inside) :]) if is_here else path
            yield ResolvedPath(written, real, is_exact, is_here)
