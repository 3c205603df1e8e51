"""The stored states of files, which a change is measured against."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from handrail.audit import file_states, masking
from handrail.audit.file_states import FileState
from handrail.base import files, locations
from handrail.base.locking import Lock
from handrail.host.payload import Event
from handrail.policy import versioned_json
from handrail.policy.model import Policy

KEY_BYTES = 32
FOLDER = "snapshots"  # as version 1 named it


def lock() -> Lock:
    """Hold it while a Baselines is in use: of two windows, one is then the first to see a change."""
    return Lock(locations.state(FOLDER, "lock"))


class History(NamedTuple):
    """Of one file. `recorded` is what the log last said of it, to whichever window.

    `accepted` is what this conversation runs with. It stays behind while a change is blocked.
    """

    recorded: FileState | None
    accepted: FileState | None
    is_blocked: bool


class Baselines:
    """Changes stay in memory until `write`."""

    def __init__(self, event: Event, policy: Policy) -> None:
        self._session = event.session
        self._key_file = Path(locations.state("snapshots.key"))
        self._has_key = self._key_file.is_file() and self._key_file.stat().st_size == KEY_BYTES
        self._key = self._key_file.read_bytes() if self._has_key else os.urandom(KEY_BYTES)
        self._changed: dict[str, dict[str, Any]] = {}
        self._used: set[str] = set()
        self._mask = masking.mask_for(event, policy)

    def current(self, path: str, source: str, history: History) -> FileState:
        return file_states.read(path, source, history.recorded or file_states.ABSENT, self._key, self._mask)

    def history(self, path: str, *, of_session: bool = True) -> History:
        shared = self._read(self._shared(path))
        recorded = shared.get("recorded")
        own = self._read(self._own(path)) if of_session else {}
        if own:
            return History(recorded, own["accepted"], own["is_blocked"])
        return History(recorded, shared.get("before_block") or recorded, bool(shared.get("before_block")))

    def save_shared(self, path: str, history: History) -> None:
        before_block = history.accepted if history.is_blocked else None
        self._changed[self._shared(path)] = {"recorded": history.recorded, "before_block": before_block}

    def save_own(self, path: str, history: History) -> None:
        self._changed[self._own(path)] = {"accepted": history.accepted, "is_blocked": history.is_blocked}

    def listing(self, folder: str) -> list[str] | None:
        """The files last seen in a folder, or None if it was never listed."""
        return self._read(self._shared(folder + "/")).get("files")

    def save_listing(self, folder: str, paths: list[str]) -> None:
        self._changed[self._shared(folder + "/")] = {"files": paths}

    def write(self) -> None:
        if not self._has_key:
            files.replace(str(self._key_file), self._key)
        for path, fields in self._changed.items():
            versioned_json.write(path, **fields)
        for path in filter(os.path.exists, self._used):
            os.utime(path)  # Those that have long gone unused are pruned.

    def _read(self, path: str) -> dict[str, Any]:
        self._used.add(path)
        return self._changed.get(path) or versioned_json.read(path)

    def _name(self, path: str) -> str:
        # Keyed, so that baselines made with a lost key are not found, rather than found to differ.
        return file_states.digest(self._key, os.fsencode(path)) + ".json"

    def _shared(self, path: str) -> str:
        return locations.state(FOLDER, self._name(path))

    def _own(self, path: str) -> str:
        return locations.session(self._session, "settings", self._name(path))
