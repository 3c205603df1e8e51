"""Hide the secrets in nested tables and lists, where a password may be known only by its field's name."""

from __future__ import annotations

from handrail.redaction import secret_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Hide = Callable[[str], str]
    Field = Callable[[dict[str, Any], str], object]

LONGEST_NAMED_VALUE = 4096
LONGEST_NAME = 200


class Walker:
    """For a format with rules of its own, `hide_key` stands in for `hide` on keys, and
    `own_field(table, key)` gives a field's new value, or None to leave the field to the walker.
    """

    def __init__(self, hide: Hide, hide_key: Hide | None = None, own_field: Field | None = None) -> None:
        self._hide = hide
        self._hide_key = hide_key or hide
        self._own_field = own_field

    def walk(self, value: object, name: str = "") -> Any:
        """A copy of the same shape. `name` is the name under which the value is held."""
        if isinstance(value, dict):
            return {self._hide_key(key): self._field(value, key, name) for key in value}
        if isinstance(value, list) and _is_named_pair(value):
            return [self.walk(value[0]), self.walk(value[1], value[0])]
        if isinstance(value, list):
            return [self.walk(item, _option(before) or name) for before, item in zip([None, *value], value)]
        return self._text(value, name) if value and isinstance(value, str) else value

    def _field(self, table: dict[str, Any], key: str, parent: str) -> object:
        if self._own_field and (changed := self._own_field(table, key)) is not None:
            return changed
        return self.walk(table[key], _name_of(table, key, parent))

    def _text(self, text: str, name: str) -> str:
        hidden = self._hide(text)
        if hidden != text or not name or len(text) > LONGEST_NAMED_VALUE or "\n" in text:
            return hidden
        quote = "'" if '"' in text else '"'
        opening = f'"{name}": {quote}'
        hidden = self._hide(opening + text + quote)
        if hidden.startswith(opening):
            return hidden[len(opening) :].removesuffix(quote)
        return hidden.partition('": ' + quote)[2].removesuffix(quote) or hidden


def _is_named_pair(items: list[object]) -> bool:
    """As a header in ["x-api-key", "..."]."""
    name = items[0] if len(items) == 2 else None
    return (
        isinstance(name, str)
        and name.replace("-", "_").isidentifier()
        and bool(secret_names.of_argument(name))
    )


def _option(item: object) -> str:
    """As in ["--password", "..."]."""
    return (
        item
        if isinstance(item, str) and item.startswith("--") and item[2:].replace("-", "_").isidentifier()
        else ""
    )


def _name_of(table: dict[str, Any], key: str, parent: str) -> str:
    if key.lower() == "key" and secret_names.of_key_below(parent):
        return "api_key"
    if not key.lower().endswith("value"):
        return key
    fields = {field: str(text) for field, text in table.items() if isinstance(text, (str, bool))}
    given = secret_names.of_value(
        {field: text for field, text in fields.items() if len(text) <= LONGEST_NAME}
    )
    return max(given or key, key, parent, key=secret_names.rank)
