"""The files that git does not track, and that a checkout would write over."""

from __future__ import annotations

import os

from handrail.base.git import GitUnavailableError
from handrail.base.spelling import on_disk
from handrail.effects.markers import is_known
from handrail.workspace.blob_match import is_one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.on_git import CheckOut
    from handrail.workspace.resolver import PathResolver


def overwritten(checkout: CheckOut, root: str, resolver: PathResolver) -> set[str]:
    """Without an answer from git there are none, since nearly every change of branch is harmless."""
    if not is_known(checkout.revision):
        return set()
    try:
        added = resolver.workspace.git.added_files(
            root, "@{-1}" if checkout.revision == "-" else checkout.revision
        )
    except GitUnavailableError:
        return set()
    pathspecs = resolver.pathspecs(checkout, root)
    paths = ((os.path.join(root, name), blob) for name, blob in added.items())
    there = ((on_disk(path), blob) for path, blob in paths if os.path.lexists(path))
    return {path for path, blob in there if pathspecs.match(path) and not is_one_of(path, [blob])}
