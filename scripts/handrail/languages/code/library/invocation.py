"""A call of a library function, as its model sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Optional, Protocol

from handrail.effects.markers import UNKNOWN
from handrail.languages.code.values import Closure, Handle, Record, Value, as_items, as_text
from handrail.languages.script import Script

if TYPE_CHECKING:
    from handrail.languages.call_table import ModelName


class Caller(Protocol):
    """What a model may ask of the evaluator."""

    script: Script
    code: str
    raises_errors: bool
    glob_uses: int
    handles: list[Handle]
    declared_arguments: list[Invocation]

    def apply(self, callee: Value, values: list[Value]) -> Value: ...

    def run_code(self, code: str) -> None: ...

    def leave_out(self, values: list[Value]) -> None: ...


class Invocation:
    """A method's receiver is its first argument."""

    def __init__(self, caller: Caller, values: list[Value]) -> None:
        self.caller = caller
        self.script = caller.script
        self.values = values
        self.arguments = [value for value in values if not isinstance(value, (Record, Closure))]
        self.options = dict(entry for value in values if isinstance(value, Record) for entry in value.entries)
        self.callback = next((value for value in values if isinstance(value, Closure)), None)

    def value(self, index: int, *keywords: str, default: Value = UNKNOWN) -> Value:
        if index < len(self.arguments):
            return self.arguments[index]
        return self.option(*keywords, default=default)

    def option(self, *keywords: str, default: Value = UNKNOWN) -> Value:
        return next((self.options[keyword] for keyword in keywords if keyword in self.options), default)

    def text(self, index: int, *keywords: str, default: Value = UNKNOWN) -> str:
        return as_text(self.value(index, *keywords, default=default))

    def texts(self) -> list[str]:
        """Every argument, with lists flattened."""
        return [as_text(item) for argument in self.arguments for item in as_items(argument)]

    def hand_to_block(self, value: Value) -> Value:
        if self.callback:
            self.caller.apply(self.callback, [value])
        return value


Models = dict["ModelName", Callable[[Invocation], Optional[Value]]]
