"""Ask the workspace what the effects would lose. Most calls can lose nothing, and load none of it."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.base.outcome import Finding
from handrail.effects.on_files import ChangeMode, Delete, Overwrite, PathEffect, Transfer, Write
from handrail.effects.on_git import (
    CheckOut,
    Clean,
    DeleteOnRemote,
    DeleteRefs,
    Discard,
    DropStash,
    GitEffect,
    MoveRefs,
    NarrowCheckout,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection
    from handrail.workspace.losses.loss import Loss
    from handrail.workspace.resolver import PathResolver

_OF_PERMISSIONS = ("system-permissions", "broad-permissions")


class LossFinding(Finding):
    losses: Sequence[Loss] = ()  # all that it stands for, without the files that an exception lifts

    def at_risk(self) -> list[str] | None:
        if all(loss.risk in _OF_PERMISSIONS for loss in self.losses):
            return [self.detail]
        paths = [path for loss in self.losses for path in loss.files]
        # What a folder holds may change unseen.
        if not all(loss.is_complete for loss in self.losses) or any(map(os.path.isdir, paths)):
            return None
        commits = [commit for loss in self.losses for commit in (*loss.stashes.values(), *loss.commits)]
        return [*map(_version, paths), *commits]


def _version(path: str) -> str:
    if not os.path.lexists(path):
        return path
    status = os.lstat(path)
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def may_lose(effect: PathEffect) -> bool:
    if isinstance(effect, Write):
        return any(path.startswith("/dev/") for path in effect.paths)
    if isinstance(effect, (MoveRefs, DeleteRefs)):
        return effect.is_forced
    if isinstance(effect, GitEffect):
        return isinstance(effect, (Discard, Clean, DropStash, CheckOut, NarrowCheckout, DeleteOnRemote))
    return isinstance(effect, (Delete, Overwrite, Transfer, ChangeMode))


def find(trace: Trace, inspection: Inspection) -> Iterator[tuple[Source, Loss]]:
    if not (effects := list(filter(may_lose, trace.all(PathEffect)))):
        return
    from handrail.workspace.losses.loss import Loss
    from handrail.workspace.resolver import PathResolver

    resolver = PathResolver(trace, inspection.workspace)
    for effect in effects:
        source = effect.source
        try:
            yield from ((source, loss) for loss in _weigh(effect, resolver))
        except HandrailError as error:
            yield source, Loss("unknown-target", f"What `{source.program}` would lose is not known: {error}.")


def _weigh(effect: PathEffect, resolver: PathResolver) -> Iterator[Loss]:
    if isinstance(effect, ChangeMode):
        from handrail.workspace.losses import permissions

        return permissions.losses(effect, resolver)
    if isinstance(effect, DeleteOnRemote):
        from handrail.workspace.losses import remotes

        return remotes.losses(effect, resolver)
    if isinstance(effect, GitEffect):
        from handrail.workspace.losses import git

        return git.losses(effect, resolver)
    from handrail.workspace.losses import files

    return files.losses(effect, resolver)
