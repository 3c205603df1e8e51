"""What a database client would make of the text that it is sent."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from handrail.languages.statements import mongo, redis, sql

if TYPE_CHECKING:
    from handrail.base.rules import StatementLanguage

_SPLITTERS: dict[StatementLanguage, Callable[[str], list[str]]] = {
    "sql": sql.split,
    "mongo": mongo.split,
    "redis": redis.split,
}


def split(language: StatementLanguage, text: str) -> list[str]:
    """The statements, in a form that a simple regex can be trusted on.

    No comments, single spaces and empty string literals. Letter case is kept.
    """
    return _SPLITTERS[language](text.removeprefix("\ufeff"))
