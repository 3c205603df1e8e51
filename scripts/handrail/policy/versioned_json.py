"""Small versioned JSON records in the state folder."""

from __future__ import annotations

import json
import os
from typing import Any

from handrail.base import files

VERSION = 1


def read(path: str) -> dict[str, Any]:
    """Empty if the record is missing, damaged or from a later version."""
    try:
        with open(path, encoding="utf-8") as file:
            record = json.load(file)
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and record.get("version") == VERSION else {}


def write(path: str, **fields: Any) -> None:
    files.replace(path, json.dumps({"version": VERSION, **fields}, indent=1).encode() + b"\n")


def remove(path: str) -> bool:
    """Whether there was a record."""
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
