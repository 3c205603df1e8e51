"""Losses that nobody is known to have read of. Each is an empty file, named by its record."""

from __future__ import annotations

import os

from handrail.base import files
from handrail.snapshots.storage.store import Store, names_in, remove

_MENTIONED = ".mentioned"


def add(store: Store, record_id: str) -> None:
    files.replace(store.working("unseen", record_id), b"")


def discard(store: Store, record_id: str) -> None:
    remove(store.working("unseen", record_id))


def take(store: Store, *, is_watched: bool) -> list[str]:
    """A start that nobody watches mentions each once, and leaves it for one that somebody does."""
    taken = []
    for name in names_in(store.working("unseen")):
        path = store.working("unseen", name)
        try:
            if is_watched:
                os.unlink(path)
            elif name.endswith(_MENTIONED):
                continue
            else:
                os.rename(path, path + _MENTIONED)
        except FileNotFoundError:
            continue  # Another start has taken it.
        taken.append(name.removesuffix(_MENTIONED))
    return taken
