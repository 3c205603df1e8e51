"""Parameter expansion: `$name`, and `${name...}` with its operators."""

from __future__ import annotations

from handrail.base import patterns
from handrail.effects.listings import Items
from handrail.effects.markers import UNKNOWN, UNSET, is_known
from handrail.shell.expand import zsh
from handrail.shell.expand.pieces import EXPANDED, NEXT, QUOTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.expand.pieces import Expanding, Piece
    from handrail.shell.syntax.tree import Parameter, Word

# Trimming tries every length, so it is only done for values of a path's size.
MAX_TRIMMED_CHARACTERS = 1024


def expand(parameter: Parameter, expander: Expanding) -> list[Piece]:
    index = _index(parameter.index, expander) if parameter.index else None
    is_list = parameter.name in ("@", "*") or index in ("@", "*")
    if parameter.operator in ("", ":-", ":"):
        expander.evaluator.trace.expanded.add(parameter.name)
    if expander.shell.is_zsh:
        return _expand_in_zsh(parameter, index, is_list, expander)
    items = _items(parameter.name, index, is_list, expander)
    return _pieces(parameter, items, is_list, "*" in (parameter.name, index), expander)


def _index(word: Word, expander: Expanding) -> str:
    """It is arithmetic, as in `${files[i + 1]}`."""
    text = expander.text(word)
    if text in ("@", "*") or text.isdecimal() or "," in text:
        return text
    from handrail.shell.expand import arithmetic

    number, expander.shell = arithmetic.evaluate(text, expander.shell)
    return UNKNOWN if number is None else str(number)


def _expand_in_zsh(
    parameter: Parameter, index: str | None, is_list: bool, expander: Expanding
) -> list[Piece]:
    """An array is all its items, counted from 1, and a value is neither split nor taken as a glob."""
    is_array = isinstance(expander.shell.lookup(parameter.name), tuple)
    joins = parameter.quoted and "@" not in (parameter.name, index, *parameter.flags)
    if "ksharrays" in expander.shell.options:
        is_array = False
    elif index and index.isdecimal():
        index = str(int(index) - 1) if is_array and int(index) else UNKNOWN
    is_list = is_list or (is_array and index is None)
    if parameter.inner:
        pieces = expander.pieces([parameter.inner])
        items = "".join("\0" if kind == NEXT else text for text, kind in pieces).split("\0")
        is_list = is_list or len(items) > 1
        items = items if index in (None, "@") else [UNKNOWN]
    elif not parameter.name:
        items = [UNKNOWN]
    elif index and "," in index:
        items = _items(parameter.name, None, True, expander)
        items, is_list = zsh.take_range(items, index) if is_array else [UNKNOWN], True
    else:
        items = _items(parameter.name, index, is_list, expander)
    if parameter.flags:
        items, is_list = zsh.apply_flags(items, parameter.flags), True
    pieces = _pieces(parameter, items, is_list, joins and not parameter.flags, expander)
    if "shwordsplit" in expander.shell.options or not set("=~").isdisjoint(parameter.flags):
        return pieces
    return [(text, QUOTED if kind == EXPANDED and text else kind) for text, kind in pieces]


def _pieces(
    parameter: Parameter, items: list[str], is_list: bool, joins: bool, expander: Expanding
) -> list[Piece]:
    operator, argument = parameter.operator, parameter.argument
    kind = QUOTED if parameter.quoted else EXPANDED

    if operator.lstrip(":") in ("-", "=", "+", "?"):
        # Expanded whether it is used or not, so that a command inside is always judged.
        pieces = expander.pieces(argument.parts if argument else ())
        is_missing = items in ([], [UNSET]) or (operator[0] == ":" and items == [""])
        if operator[-1] != "?" and is_missing != (operator[-1] == "+"):
            if operator[-1] == "=":
                expander.shell = expander.shell.assign({parameter.name: "".join(text for text, _ in pieces)})
            return [(text, how if how in (QUOTED, NEXT) else kind) for text, how in pieces] or [("", kind)]
        if is_missing:
            items = [UNKNOWN] if operator[-1] == "?" else []
    elif operator:
        items = _operate(parameter, items, is_list, expander)
    if "nounset" in expander.shell.options:
        items = [UNKNOWN if item == UNSET else item for item in items]
    if not is_list or joins:
        return [(" ".join(items), kind)]
    return [piece for item in items for piece in (("", NEXT), (item, kind))][1:]


def _operate(parameter: Parameter, items: list[str], is_list: bool, expander: Expanding) -> list[str]:
    if parameter.operator == "length":
        length = len(items if is_list else "".join(items))
        return [str(length) if all(map(is_known, items)) else UNKNOWN]
    if parameter.operator == "indirect" and is_list:
        return list(map(str, range(len(items)))) if all(map(is_known, items)) else [UNKNOWN]
    if parameter.operator == "indirect":
        return [expander.shell.text(items[0]) if len(items) == 1 and is_known(items[0]) else UNKNOWN]
    pattern = expander.pattern(parameter.argument) if parameter.argument else ""
    if parameter.operator == ":" and expander.shell.is_zsh and pattern[:1].isalpha():
        return [zsh.modify(item, pattern, expander.shell.cwd) for item in items]
    if parameter.operator == ":" and expander.shell.is_zsh and pattern[:1] == "#":
        return zsh.filter_items(items, pattern[1:], keeps_matches="M" in parameter.flags)
    if parameter.operator == ":" and is_list:
        return _slice(items if parameter.index else [expander.shell.script, *items], pattern)
    return [_transform(item, parameter.operator, pattern, expander) for item in items]


def _items(name: str, index: str | None, is_list: bool, expander: Expanding) -> list[str]:
    value = expander.shell.lookup(name)
    items = [value] if isinstance(value, str) else list(value or ())
    if is_list:
        return items
    if index is None:
        return items[:1]
    if not all(map(is_known, items)):
        return [UNKNOWN]
    if not index.removeprefix("-").isdecimal():
        is_array = isinstance(value, tuple) and expander.shell.text(name)
        return [expander.evaluator.trace.marker(Items(items)) if is_array else UNKNOWN]
    return items[int(index) :][:1]


def _slice(items: list[str], bounds: str) -> list[str]:
    numbers = [bound.strip(" ()") for bound in bounds.split(":")]
    if not all(number.removeprefix("-").isdecimal() for number in numbers):
        return [UNKNOWN]
    return items[int(numbers[0]) :][: int(numbers[1]) if numbers[1:] else None]


def _transform(text: str, operator: str, pattern: str, expander: Expanding) -> str:
    if not is_known(text + pattern) or len(text) > MAX_TRIMMED_CHARACTERS:
        return _transform_unknown(text, operator, pattern, expander)
    if operator[0] in "#%":
        return _trim(text, operator, pattern)
    if operator == ":":
        return "".join(_slice(list(text), pattern))
    if operator in ("^^", ",,"):
        return text.upper() if operator == "^^" else text.lower()
    old, _, new = pattern.partition("/")
    if operator in ("/", "//") and old and set("*?[#%").isdisjoint(old):
        return text.replace(old, new, 1 if operator == "/" else -1)
    return UNKNOWN


def _transform_unknown(text: str, operator: str, pattern: str, expander: Expanding) -> str:
    trace = expander.evaluator.trace
    listing = trace.listings.get(text)
    if isinstance(listing, Items) and all(map(is_known, listing.items)):
        changed = [_transform(item, operator, pattern, expander) for item in listing.items]
        return trace.marker(Items(changed))
    return UNKNOWN


def _trim(text: str, operator: str, pattern: str) -> str:
    compiled = patterns.glob(pattern)
    lengths = range(len(text) + 1)
    for length in lengths if len(operator) == 1 else reversed(lengths):
        cut = length if operator[0] == "#" else len(text) - length
        removed, kept = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if patterns.matches(compiled, removed):
            return kept
    return text
