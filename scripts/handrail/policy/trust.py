"""Consent to the part of a project's file that loosens or runs something."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from handrail.base import locations
from handrail.policy import sources, versioned_json


@dataclass(frozen=True)
class Privilege:
    """One entry that needs consent: its key, its value as written, and what it does."""

    key: str
    written: Any
    effect: str


def digest(privileges: list[Privilege]) -> str:
    """Stored, so it must not change between releases: it covers only what the user wrote."""
    written = {privilege.key: privilege.written for privilege in privileges}
    return hashlib.sha256(json.dumps(written, sort_keys=True).encode()).hexdigest()


def grant(folder: str, privileges: list[Privilege]) -> None:
    owner = sources.owner(folder)
    versioned_json.write(sources.trust_file(owner), project=owner, sha256=digest(privileges))


def withdraw(folder: str) -> bool:
    """Whether there was consent to withdraw."""
    removed = [versioned_json.remove(sources.trust_file(holder)) for holder in sources.trust_holders(folder)]
    return any(removed)


def is_granted(folder: str, privileges: list[Privilege]) -> bool:
    records = (
        (holder, versioned_json.read(sources.trust_file(holder))) for holder in sources.trust_holders(folder)
    )
    return any((r.get("project"), r.get("sha256")) == (holder, digest(privileges)) for holder, r in records)


def is_in_trusted_directory(folder: str, directories: Sequence[str]) -> bool:
    trusted = [os.path.realpath(os.path.expanduser(directory)) for directory in directories]
    return any(locations.is_within(each, top) for each in sources.trust_holders(folder) for top in trusted)
