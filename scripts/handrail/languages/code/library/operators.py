"""Operators, and library functions on strings, lists and functions."""

from __future__ import annotations

import re
import shlex

from handrail.effects.markers import DOWNLOAD, UNKNOWN, is_known
from handrail.languages.code import values
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import Items, Reference, Suffix, Value, as_items, as_text, bounded, truth
from handrail.languages.strings import WILD, concatenate, for_shell, known, with_default

_MODULE_SYNONYMS = {"fs/promises": "fs", "fs-extra": "fs", "graceful-fs": "fs", "path/posix": "path"}


def _load(call: Invocation) -> Value:
    name = (known(call.text(0)) or "").removeprefix("node:").removeprefix("npm:")
    return Reference(_MODULE_SYNONYMS.get(name, name)) if name else UNKNOWN


def _negate(value: Value) -> Value:
    return UNKNOWN if truth(value) is None else not truth(value)


def _either(call: Invocation) -> Value:
    holds = truth(call.value(0))
    if holds is None:
        return with_default(call.text(0), call.text(1))
    return call.value(0 if holds else 1)


def _holds(container: Value, item: str) -> Value:
    members = [known(as_text(member)) for member in as_items(container)]
    is_certain = isinstance(container, Items) and None not in (known(item), *members)
    return item in members if is_certain else UNKNOWN


def _equal(call: Invocation) -> Value:
    return _holds(Items((call.text(0),)), call.text(1))


def _is_in(call: Invocation) -> Value:
    container = call.value(1)
    if isinstance(container, Items) and container.items[:1] == (call.script.path,):
        container = Items(container.items[1:])  # An inline script's name is unknown, but it is no option.
    return _holds(container, call.text(0))


def _concatenate(call: Invocation) -> Value:
    if DOWNLOAD in call.values and len(call.values) > 1:
        return UNKNOWN
    return concatenate(*(_joined(" ", value) for value in call.values))


def _joined(separator: str, value: Value) -> str:
    return concatenate(*[text for item in as_items(value) for text in (separator, as_text(item))][1:])


def _add(call: Invocation) -> Value:
    if isinstance(call.value(0), Items):
        return _extend(call)
    return UNKNOWN if call.text(0).isdigit() else _concatenate(call)


def _append(call: Invocation) -> Value:
    listed = call.value(0)
    return bounded(*listed.items, *call.values[1:]) if isinstance(listed, Items) else UNKNOWN


def _extend(call: Invocation) -> Value:
    return bounded(*as_items(call.value(0)), *as_items(call.value(1)))


def _rest(call: Invocation) -> Value:
    listed, start = call.value(0), call.text(1)
    is_plain = start.isdecimal() and len(start) < 9 and len(call.arguments) == 2
    return Items(listed.items[int(start) :]) if isinstance(listed, Items) and is_plain else UNKNOWN


def _join_items(call: Invocation) -> Value:
    """Python's receiver is the separator, and JavaScript's is the list."""
    if isinstance(call.value(0), Items):
        return _joined(call.text(1), call.value(0))
    return _joined(call.text(0), call.value(1)) if isinstance(call.value(1), Items) else UNKNOWN


def _split(call: Invocation) -> Value:
    text, separator = call.text(0), known(call.text(1))
    if UNKNOWN in text or (len(call.arguments) > 1 and not (separator and is_known(text))):
        return UNKNOWN
    return bounded(*text.split(separator))


def _split_command(call: Invocation) -> Value:
    try:
        return bounded(*shlex.split(call.text(0))) if is_known(call.text(0)) else call.text(0)
    except ValueError:
        return UNKNOWN


def _format(call: Invocation, placeholder: str) -> Value:
    """The pattern's one group is the placeholder's name, or else empty."""
    template, *given = call.texts() or [UNKNOWN]
    pieces = re.split(placeholder, template)
    positional = iter(given)
    named = {**call.options, **{str(index): text for index, text in enumerate(given)}}
    pieces[1::2] = [as_text(named.get(n, UNKNOWN)) if n else next(positional, UNKNOWN) for n in pieces[1::2]]
    return concatenate(*pieces)


def _each(call: Invocation) -> Value:
    listed = call.value(0)
    if not call.callback or not isinstance(listed, Items):
        return UNKNOWN
    return Items(tuple(call.caller.apply(call.callback, [item]) for item in listed.items))


def _select(call: Invocation) -> Value:
    tested = zip(map(as_text, as_items(call.value(0))), as_items(_each(call)))
    return Items(tuple(values.narrow(path, test) if WILD in path else UNKNOWN for path, test in tested))


def _map_named(call: Invocation) -> Value:
    """The function comes first. PHP names it with a string."""
    function, listed = (*call.values, UNKNOWN, UNKNOWN)[:2]
    callee = Reference(function) if isinstance(function, str) else function
    return Items(tuple(call.caller.apply(callee, [item]) for item in as_items(listed)))


MODELS: Models = {
    "load": _load,
    "same": lambda call: call.value(0),
    "true": lambda call: True,
    "false": lambda call: False,
    "negate": lambda call: _negate(call.value(0)),
    "equal": _equal,
    "differ": lambda call: _negate(_equal(call)),
    "either": _either,
    "contains": lambda call: _holds(call.value(0), call.text(1)),
    "is_in": _is_in,
    "ends_with": lambda call: Suffix(call.text(1)) if known(call.text(1)) else UNKNOWN,
    "concatenate": _concatenate,
    "add": _add,
    "items": lambda call: Items(tuple(call.values)),
    "append": _append,
    "extend": _extend,
    "forget": lambda call: UNKNOWN,  # A change to a list that is not followed.
    "rest": _rest,
    "join_items": _join_items,
    "split": _split,
    "split_command": _split_command,
    "quote": lambda call: UNKNOWN if call.texts() == [UNKNOWN] else for_shell(call.texts()),
    "format_braces": lambda call: _format(call, r"\{(\w*)(?:[!:][^{}]*)?\}"),
    "format_percent": lambda call: _format(call, r"%(?:\((\w+)\))?[-\d.]*[a-z]"),
    "each": _each,
    "select": _select,
    "map_named": _map_named,
    "then": lambda call: call.caller.apply(call.values[-1], [call.value(0)]),
}
