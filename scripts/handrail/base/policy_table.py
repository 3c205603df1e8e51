"""A table of a policy file, with its keys as typed attributes. The classes are in rules.py."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PolicyTable:
    """It adopts the compiled table as it is, so it costs next to nothing, and `vars` gives the table back."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.__dict__ = table


def list_of(inner: type[PolicyTable], key: str) -> Any:
    return property(lambda outer: [inner(table) for table in vars(outer).get(key, ())])


def map_of(inner: type[PolicyTable], key: str) -> Any:
    return property(lambda outer: {name: inner(table) for name, table in vars(outer).get(key, {}).items()})
