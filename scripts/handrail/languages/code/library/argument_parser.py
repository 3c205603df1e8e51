"""Python's argparse, so that a script is judged by the options that it is given."""

from __future__ import annotations

from handrail.effects.markers import UNKNOWN, is_known
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import Record, Value, as_text, merge
from handrail.languages.strings import known

_NONE = ""  # Like None and False, it is false and equals no other text.


def _parse(call: Invocation) -> Value:
    """What is left out of the result counts as unknown."""
    given = call.script.process.arguments
    if len(call.arguments) > 1 or not all(map(is_known, given)):
        return UNKNOWN
    words = [piece for word in given for piece in (word.split("=", 1) if word[:2] == "--" else [word])]
    values: dict[str, Value] = {}
    is_first = True
    for declared in call.caller.declared_arguments:
        names = [known(text) or "" for text in declared.texts()[1:]]
        name = known(as_text(declared.option("dest"))) or max(names, key=len, default="").lstrip("-")
        if not name:  # set_defaults, or subcommands that are not stored
            values.update(dict.fromkeys(declared.options, UNKNOWN))
            is_first = False
            continue
        if names and all(each.startswith("-") for each in names):
            value = _option(declared, names, words)
        else:
            value, is_first = _first(declared, words) if is_first else UNKNOWN, False
        name = name.replace("-", "_")
        values[name] = merge([values.get(name, value), value])
    return Record(tuple(values.items()))


def _first(declared: Invocation, words: list[str]) -> Value:
    """The first positional argument or subcommand, if no option comes before it."""
    if all(word.startswith("-") for word in words):
        return declared.option("default", default=_NONE)
    return UNKNOWN if words[0].startswith("-") or "nargs" in declared.options else words[0]


def _option(declared: Invocation, names: list[str], words: list[str]) -> Value:
    action = as_text(declared.option("action", default="store"))
    if action not in ("store", "store_true") or "nargs" in declared.options:
        return UNKNOWN
    if values := [following for word, following in zip(words, [*words[1:], UNKNOWN]) if word in names]:
        return True if action == "store_true" else values[-1]
    if any(_may_spell(word, name) for word in words for name in names):
        return UNKNOWN
    return declared.option("default", default=_NONE)


def _may_spell(word: str, name: str) -> bool:
    """As an abbreviation, or in a cluster of letters."""
    if word.startswith("--"):
        return name.startswith(word)
    return word.startswith("-") and not name.startswith("--") and name[1:] in word


MODELS: Models = {
    "declare_argument": lambda call: call.caller.declared_arguments.append(call),
    "parse_arguments": _parse,
}
