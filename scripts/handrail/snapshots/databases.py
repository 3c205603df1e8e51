"""SQLite databases: a copy that is not torn, and whether rows were lost."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from handrail.base import files
from handrail.snapshots.storage.store import remove

_SECONDS = 0.5
_DONE = 101  # SQLITE_DONE


def consistent_copy(path: str, draft: str) -> bytes:
    """Copying the file misses what is in its log, and may meet a writer. Empty if it stays locked."""
    end = time.monotonic() + _SECONDS

    def give_up_late(status: int, remaining: int, total: int) -> None:
        if status != _DONE and time.monotonic() > end:
            raise sqlite3.OperationalError("database is locked")

    files.replace(draft, b"")
    try:
        with closing(_open(path, "mode=ro")) as source, closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            source.backup(copy, progress=give_up_late, sleep=0.02)
        return Path(draft).read_bytes()
    except sqlite3.Error:
        return b""
    finally:
        remove(draft)


def has_lost_rows(before: bytes, after: bytes, draft: str) -> bool:
    """Whether a table was dropped or mostly emptied. One that was renamed has its rows in a new table."""
    old, new = _row_counts(before, draft), _row_counts(after, draft)
    arrived = [count for table, count in new.items() if table not in old]
    return any(2 * new.get(table, 0) < count and count not in arrived for table, count in old.items())


def _row_counts(content: bytes, draft: str) -> dict[str, int]:
    files.replace(draft, content)
    # Virtual tables have no pages, and keep their rows in tables whose names begin with theirs.
    tables = """SELECT name FROM sqlite_master AS t
        WHERE type = 'table' AND rootpage AND name NOT LIKE 'sqlite_%'
        AND NOT EXISTS (SELECT 1 FROM sqlite_master AS v WHERE v.type = 'table' AND NOT v.rootpage
        AND t.name LIKE v.name || '_%')"""
    try:
        with closing(_open(draft, "immutable=1")) as database:
            quoted = [name.replace('"', '""') for (name,) in database.execute(tables)]
            return {name: database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for name in quoted}
    except sqlite3.Error:
        return {}
    finally:
        remove(draft)


def _open(path: str, options: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(os.path.abspath(path)).as_uri()}?{options}", uri=True, timeout=0.1)
