"""Keep the last valid version of each policy file, to stand in while the file is broken."""

from __future__ import annotations

import contextlib
import hashlib
import os

from handrail.base import locations
from handrail.policy import document, versioned_json
from handrail.policy.document import Document
from handrail.policy.problems import Position


def _record(path: str) -> str:
    return locations.state("last-good", hashlib.sha256(os.fsencode(path)).hexdigest()[:32] + ".json")


def remember(good: Document) -> None:
    path = good.path
    if versioned_json.read(_record(path)).get("policy") != good.written:
        with contextlib.suppress(OSError):
            versioned_json.write(_record(path), file=path, policy=good.written)


def forget(path: str) -> None:
    with contextlib.suppress(OSError):
        versioned_json.remove(_record(path))


def recall(path: str, layer: int) -> Document | None:
    written = versioned_json.read(_record(path)).get("policy")
    if not isinstance(written, dict):
        return None
    earlier = document.validate(written, Position(path), layer)
    return None if earlier.where.problems else earlier
