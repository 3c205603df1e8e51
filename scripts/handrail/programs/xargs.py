"""Programs that act on each of many names: xargs, parallel, and rimraf with its own globs."""

from __future__ import annotations

import os

from handrail.effects.listings import Items
from handrail.effects.markers import UNKNOWN, is_known, quote
from handrail.effects.on_files import Delete
from handrail.programs.context import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_MOST_FOLLOWED_SINGLY = 9
_PARTS_OF_NAME: dict[str, Callable[[str], str]] = {
    "{.}": lambda name: os.path.splitext(name)[0],
    "{/}": os.path.basename,
    "{//}": lambda name: os.path.dirname(name) or ".",
    "{/.}": lambda name: os.path.splitext(os.path.basename(name))[0],
}


def _xargs(call: Call, context: Context) -> None:
    placeholders = call.values("-I", "-J", "--replace")
    own_words = call.argv[: len(call.argv) - len(call.rest)]
    placeholders += [word[2:] for word in own_words if word.startswith("-i") and word[2:]]
    if call.has("-i", "--replace"):
        placeholders.append("{}")
    items = _items(
        call, context, whole_lines=bool(placeholders) or call.has("-0", "--null", "-d", "--delimiter")
    )
    child, command = Child(call.cwd, stdin=[]), call.rest or ["echo"]
    call.prints = ""
    if not placeholders:
        context.run_words(child, [*command, *items])
    else:
        for item in items if len(items) <= _MOST_FOLLOWED_SINGLY else [_any_of(context, items)]:
            context.run_words(child, [word.replace(placeholders[0], item) for word in command])
    context.may_fail()


def _parallel(call: Call, context: Context) -> None:
    words, child = list(call.rest), Child(call.cwd, stdin=[])
    cut = next((at for at, word in enumerate(words) if word in (":::", "::::")), len(words))
    command, items = words[:cut], [word for word in words[cut:] if word not in (":::", "::::")]
    if "::::" in words or not items:
        items = _items(call, context, whole_lines=True, files=items)
    forms = {(call.values("-I") or ["{}"])[-1]: str, **_PARTS_OF_NAME}
    if command and not any(form in word for word in command for form in forms):
        command.append(next(iter(forms)))
    escape = str if call.has("-q", "--quote") else quote
    for form, take in forms.items():
        if any(form in word for word in command):
            parts = [take(item) if take is str or is_known(item) else UNKNOWN for item in items]
            command = [word.replace(form, escape(_any_of(context, parts))) for word in command]
    if command and escape is str:
        context.run_words(child, command)
    else:
        context.run_text(child, " ".join(command) or "\n".join(items))
    context.may_fail()


def _rimraf(call: Call, context: Context) -> None:
    """It expands the globs that were quoted against the shell."""
    if names := [name for each in call.select("deletes") if "*" in each for name in context.glob(each)]:
        context.take(Delete(call, names, recursive=True))


def _items(call: Call, context: Context, *, whole_lines: bool, files: Sequence[str] = ()) -> list[str]:
    received = call.input() if call.stdin else UNKNOWN
    if names := files or call.values("-a", "--arg-file"):
        received = "\n".join(context.read_or("", name) or UNKNOWN for name in names)
    for delimiter in call.values("-d", "--delimiter"):
        received = received.replace(delimiter or "\n", "\n")
    lines = received.replace("\0", "\n").splitlines()
    if whole_lines:
        return [line for line in lines if line]
    return [word.strip("'\"") for word in " ".join(lines).split()]


def _any_of(context: Context, items: list[str]) -> str:
    return items[0] if len(items) == 1 else context.marker(Items(items))


HANDLERS: Handlers = {"xargs": _xargs, "parallel": _parallel, "rimraf": _rimraf}
