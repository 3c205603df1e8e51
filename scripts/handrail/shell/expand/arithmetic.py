"""Shell arithmetic on whole numbers. None stands for a number that is not known."""

from __future__ import annotations

import operator

from handrail.effects.markers import UNKNOWN, UNSET, is_marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.shell.state import Shell

_MAX_CHARACTERS = 200
_LARGEST = 1 << 62
# From the loosest to the tightest. Python divides as the shell does only where nothing is negative.
_LEVELS: list[dict[str, Callable[[int, int], int | None]]] = [
    {"||": lambda left, right: bool(left or right)},
    {"&&": lambda left, right: bool(left and right)},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {
        "*": operator.mul,
        "/": lambda left, right: left // right if left >= 0 < right else None,
        "%": lambda left, right: left % right if left >= 0 < right else None,
    },
]
_BINARY = {symbol: apply for level in _LEVELS for symbol, apply in level.items()}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=")
_STEPS = ("++", "--")
_SYMBOLS = {"<<", ">>", *_BINARY, *_ASSIGNMENTS, *_STEPS}


def evaluate(expression: str, shell: Shell) -> tuple[int | None, Shell]:
    """Its value, and the shell after its assignments."""
    tokens = _split(expression[:_MAX_CHARACTERS])
    reader = _Reader(tokens, shell)
    value = reader.sequence()
    # Whether an assignment after `&&` or `||` takes place is not worked out.
    is_conditional = reader.shell is not shell and not {"&&", "||"}.isdisjoint(tokens)
    if not reader.ahead and not is_conditional and len(expression) <= _MAX_CHARACTERS:
        return value, reader.shell
    changes = any(token in (*_ASSIGNMENTS, *_STEPS) for token in tokens)
    return None, shell.assign(dict.fromkeys(filter(str.isidentifier, tokens) if changes else (), UNKNOWN))


def _split(expression: str) -> list[str]:
    tokens = [""]
    for character in expression:
        joined = tokens[-1] + character
        if joined in _SYMBOLS or all(each.isalnum() or each == "_" or is_marker(each) for each in joined):
            tokens[-1] = joined
        else:
            tokens.append(character)
    return [token for token in tokens if token.strip()]


def _number(text: str) -> int | None:
    digits = text.removeprefix("-")
    is_plain = digits.isdecimal() and len(digits) < 19 and (digits == "0" or digits[0] != "0")
    return int(text) if is_plain else None


def _combine(left: int | None, symbol: str, right: int | None) -> int | None:
    value = None if left is None or right is None else _BINARY[symbol](left, right)
    return None if value is None or abs(value) > _LARGEST else int(value)


class _Reader:
    """It stops at the first token that it does not know."""

    def __init__(self, tokens: list[str], shell: Shell) -> None:
        self.ahead = tokens[::-1]
        self.shell = shell

    def sequence(self) -> int | None:
        value = self._assignment()
        while self._take(","):
            value = self._assignment()
        return value

    def _take(self, *tokens: str) -> str:
        return self.ahead.pop() if self.ahead and self.ahead[-1] in tokens else ""

    def _assignment(self) -> int | None:
        if len(self.ahead) < 2 or self.ahead[-2] not in _ASSIGNMENTS:
            return self._binary(0)
        name, symbol, value = self.ahead.pop(), self.ahead.pop()[:-1], self._assignment()
        return self._set(name, _combine(self._get(name), symbol, value) if symbol else value)

    def _binary(self, level: int) -> int | None:
        if level == len(_LEVELS):
            return self._operand()
        value = self._binary(level + 1)
        while symbol := self._take(*_LEVELS[level]):
            value = _combine(value, symbol, self._binary(level + 1))
        return value

    def _operand(self) -> int | None:
        if sign := self._take("+", "-", "!"):
            return _combine(0, "==" if sign == "!" else sign, self._operand())
        if self._take("("):
            value = self.sequence()
            return value if self._take(")") else None
        before, word = self._take(*_STEPS), self.ahead.pop() if self.ahead else ""
        if not word.isidentifier():
            return _number(word)
        value = self._get(word)
        if step := before or self._take(*_STEPS):
            stepped = self._set(word, _combine(value, step[0], 1))
            return stepped if before else value
        return value

    def _get(self, name: str) -> int | None:
        text = self.shell.text(name).strip()
        if text == UNSET or name in ("RANDOM", "BASHPID", "PPID"):
            return None
        return _number(text or "0")

    def _set(self, name: str, value: int | None) -> int | None:
        self.shell = self.shell.assign({name: UNKNOWN if value is None else str(value)})
        return value
