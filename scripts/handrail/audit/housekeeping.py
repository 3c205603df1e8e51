"""Remove what has expired from the state and cache folders."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator

from handrail.audit import baselines, writer
from handrail.base import files, locations, session
from handrail.policy import versioned_json

CACHE_DAYS = 30
# Long, since a project without its baselines cannot tell what changed while it was closed.
BASELINE_DAYS = 180
_DRAFT_ENDINGS = (".tmp", ".new")


def tidy(current_session: str, retention_days: int) -> None:
    """A retention of 0 keeps all records, transcripts and baselines."""
    writer.prune(retention_days)
    session.prune(current_session)
    expired = [*_abandoned_drafts(), *files.unchanged_for(locations.cache("policy"), CACHE_DAYS)]
    if retention_days:
        expired += files.unchanged_for(locations.state("transcripts"), retention_days)
        unused = files.unchanged_for(locations.state(baselines.FOLDER), max(retention_days, BASELINE_DAYS))
        expired += [path for path in unused if path.endswith(".json")]
    for path in filter(os.path.isfile, expired):
        versioned_json.remove(path)


def _abandoned_drafts() -> Iterator[str]:
    """What a hook was writing when it was killed, a day ago or more."""
    for root in (locations.state(), locations.cache()):
        for folder in [root, *glob.glob(os.path.join(glob.escape(root), "*", ""))]:
            yield from (path for path in files.unchanged_for(folder, 1) if path.endswith(_DRAFT_ENDINGS))
