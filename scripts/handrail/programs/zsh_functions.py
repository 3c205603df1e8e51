"""zargs and zmv, which come with zsh. See zshcontrib(1)."""

from __future__ import annotations

import itertools
import re

from handrail.effects.markers import UNKNOWN, is_known, quote
from handrail.programs.context import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_ZARGS_VALUE_OPTIONS = ("-n", "-s", "-L", "-P", "-I", "--max-args", "--max-chars", "--max-procs")
_WILDCARD = re.compile(r"\*\*/|[*?]|\[[^]]+\]|<\d*-\d*>")
_AS_REGEX = {"**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]", "(": "(", ")": ")", "|": "|"}


def _zargs(call: Call, context: Context) -> None:
    """`zargs OPTIONS -- NAMES -- COMMAND` is xargs, with the names on the line."""
    words, options = list(call.argv[1:]), []
    while words and words[0].startswith("-") and (word := words.pop(0)) != "--":
        options += [word, words.pop(0)] if word in _ZARGS_VALUE_OPTIONS and words else [word]
    if "--" in words:
        cut = words.index("--")
        child = Child(call.cwd, stdin=["\0".join(words[:cut])])
        context.run_words(child, ["xargs", "-0", *options, *words[cut + 1 :]])


def _zmv(call: Call, context: Context) -> None:
    """The new name is shell text, in which `$f` is the old one and `$1` the pattern's first group."""
    if len(call.operands) != 2 or not call.is_local or not is_known("".join(call.operands)):
        return
    pattern, new_name = call.operands
    if call.has("-w", "-W"):
        pattern = _WILDCARD.sub(r"(\g<0>)", pattern)
    if call.has("-W"):
        numbers = itertools.count(1)
        new_name = _WILDCARD.sub(lambda _: f"${{{next(numbers)}}}", new_name)
    kinds = (program for flag, program in (("-C", "cp"), ("-L", "ln")) if call.has(flag))
    program = (call.values("-p", "-P") or [next(kinds, "mv")])[-1]
    # Without -f, zmv stops at a name that is taken.
    command = f'{program} {"-f" if call.has("-f") else "-n"} -- "$f" "{new_name}"'
    steps = [
        f"f={quote(name)} && set -- {' '.join(map(quote, groups))} && {command}"
        for name, groups in _matches(pattern, context)
    ]
    context.run_text(Child(call.cwd, options=frozenset(["zsh"]), prints=False), " && ".join(steps))


def _matches(pattern: str, context: Context) -> list[tuple[str, list[str]]]:
    """Each name, with what the groups match in it."""
    pieces = re.findall(rf"{_WILDCARD.pattern}|.", pattern, re.DOTALL)
    glob = re.sub(r"\([^()]*\|[^()]*\)|<\d*-\d*>", "*", pattern).replace("(", "").replace(")", "")
    names = context.glob(glob)
    try:
        regex = re.compile("".join(map(_as_regex, pieces)))
    except re.error:
        return []
    if not all(map(is_known, names)):
        return [(name, [UNKNOWN] * regex.groups) for name in names]
    return [(found[0], list(found.groups(""))) for found in map(regex.fullmatch, names) if found]


def _as_regex(piece: str) -> str:
    if piece in _AS_REGEX or len(piece) == 1:
        return _AS_REGEX.get(piece) or re.escape(piece)
    return r"\d+" if piece[0] == "<" else piece.replace("[!", "[^")


HANDLERS: Handlers = {"zargs": _zargs, "zmv": _zmv}
