"""Whose database an `artisan` call reaches."""

from __future__ import annotations

import os
import re

from handrail.effects import disk
from handrail.effects.markers import UNKNOWN, absolute, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call

_DEFAULT = "default"
_ADDRESS = re.compile(
    r"""(?m)^[ \t]*(?:export )?(DB_(?:CONNECTION|HOST|PORT|DATABASE|URL)|DATABASE_URL) *= *["']?([^\s"'#]+)"""
)


def environment(call: Call) -> str:
    """The one that the call names, if its own env file takes effect and leads away from `.env`'s database."""
    name = "".join(call.values("--env")[-1:]) or call.variable("APP_ENV", "")
    root = os.path.dirname(absolute(call.cwd, call.argv[0]))
    if not name:
        return _DEFAULT
    if not call.is_local or not is_known(root + name):
        return UNKNOWN
    own, usual, cached = (
        disk.text_or(UNKNOWN, os.path.join(root, file), call.history)
        for file in (f".env.{name}", ".env", "bootstrap/cache/config.php")
    )
    is_read = is_known(own) and cached == UNKNOWN
    return name if is_read and not _is_same_database(own, usual) else _DEFAULT


def _is_same_database(own: str, usual: str) -> bool:
    """A setting that one file leaves out may default to the other's value. Not so the database's name."""
    first, second = (dict(_ADDRESS.findall(text.replace("localhost", "127.0.0.1"))) for text in (own, usual))
    if not second:
        return "APP_ENV=local" in own
    return all(first[key] == second[key] for key in first.keys() & second.keys()) and all(
        first.get(key) == second.get(key) for key in ("DB_DATABASE", "DB_URL", "DATABASE_URL")
    )
