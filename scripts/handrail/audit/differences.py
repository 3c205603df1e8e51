"""What changed between two states of a file, and what of that weakens protection."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from handrail.audit import file_states, masking, watched
from handrail.audit.chain import Record
from handrail.audit.file_states import Entry, FileState

if TYPE_CHECKING:
    from handrail.base.outcome import FileDifference

_OF_FILE = ("created", "modified", "deleted")
_OF_ENTRY = ("added", "changed", "removed")


def describe(before: FileState | None, after: FileState, losses: list[str]) -> FileDifference:
    """`before` is None for a file that was never seen."""
    change = "first-seen" if before is None else _kind(before["hash"], after["hash"], _OF_FILE)
    before = before or file_states.ABSENT
    changes = [_change(old, new) for old, new in _pairs(before, after)]
    return {
        "change": change,
        "hash_before": before["hash"],
        "hash_after": after["hash"],
        "problem": after["problem"],
        "changes": changes,
        "changes_omitted": max(len(changes) - masking.MAX_ITEMS, 0) or None,
        "weakens": losses,
    }


def weakenings(source: str, before: FileState, after: FileState) -> list[str]:
    if source in (watched.POLICY_SOURCE, watched.TRUST_SOURCE) or before["hash"] == after["hash"]:
        return []
    if after["problem"] == file_states.TOO_LARGE:
        return [f"the file {after['problem']}, so it could not be checked"]
    if after["problem"]:
        # Claude Code skips a file that it cannot read.
        lost = weakenings(source, before, file_states.ABSENT)
        return [f"the file {after['problem']}, so {loss}" for loss in lost]
    found = (new.get("if_added") or old.get("if_removed") for old, new in _pairs(before, after))
    return list(dict.fromkeys(filter(None, found)))


def _pairs(before: FileState, after: FileState) -> Iterator[tuple[Entry, Entry]]:
    """The entries that differ. An empty one is absent."""
    for entry_id in {**before["entries"], **after["entries"]}:
        old, new = before["entries"].get(entry_id, {}), after["entries"].get(entry_id, {})
        if old.get("hash") != new.get("hash"):
            yield old, new


def _kind(old: object, new: object, words: tuple[str, str, str]) -> str:
    came, changed, went = words
    if not new:
        return went
    return changed if old else came


def _change(old: Entry, new: Entry) -> Record:
    path = (new or old)["path"]
    return {
        "key": ".".join(key if re.fullmatch(r"[\w@$/*-]+", key) else json.dumps(key) for key in path),
        "change": _kind(old, new, _OF_ENTRY),
        **{name: entry["value"] for name, entry in (("before", old), ("after", new)) if entry},
    }
