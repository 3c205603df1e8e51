"""A call's target: the cluster, account, workspace or branch that it acts on. Nothing is run to find it."""

from __future__ import annotations

import os
import re

from handrail.effects import disk
from handrail.effects.markers import UNKNOWN, absolute, is_known
from handrail.effects.on_files import SelectTarget, backwards
from handrail.effects.source import text_of
from handrail.programs import laravel
from handrail.programs.call import Call
from handrail.programs.git.head import pushed_branches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.programs.context import Context

_MAX_NESTING = 8


def of(call: Call) -> list[str]:
    """Empty for a program that declares no target. UNKNOWN if none of its sources gives one."""
    if call.stands_for:
        return of(call.stands_for)
    sources = call.declaration.target
    if not sources:
        return []
    if sources == ["@{push}"]:
        return pushed_branches(call)
    if sources == ["@{laravel}"]:
        return [laravel.environment(call)]
    readings = [call, *_as_other_user(call)]
    found = [_first(each, sources, 0) or UNKNOWN for each in readings]
    found += filter(None, (_value(call, source, 0) for source in call.declaration.further_targets or ()))
    return list(dict.fromkeys(found))


def select(call: Call, context: Context) -> None:
    """As `kubectl config use-context` does, the call writes its choice to the file that later calls read."""
    chosen, reader = "".join(call.select("sets_target")[:1]), call.copy()
    if program := call.declaration.sets_target_of:
        chosen, reader.declaration = chosen or UNKNOWN, context.parse(program).declaration
    files = [source for source in reader.declaration.target or () if source.startswith("<")]
    if files and chosen:
        context.take(
            SelectTarget(call, _paths(reader, files[0], 0)[:1], UNKNOWN if chosen == "-" else chosen)
        )
        context.succeed()


def _as_other_user(call: Call) -> Iterator[Call]:
    """The machine's settings decide whether sudo keeps the home and the variables, so both readings count."""
    for wrapper in call.lineage():
        if isinstance(wrapper, Call) and wrapper.declaration.switches_user:
            user = (wrapper.values("-u", "--user") or ["root"])[-1]
            reset = call.copy()
            reset.environment = {"HOME": os.path.expanduser(f"~{user}") if is_known(user) else UNKNOWN}
            reset.variables = {
                name: value for name, value in call.variables.items() if wrapper.variables.get(name) != value
            }
            yield reset


def _first(call: Call, sources: Sequence[str], depth: int) -> str:
    return next(filter(None, (_value(call, source, depth) for source in sources)), "")


def _value(call: Call, source: str, depth: int) -> str:
    if source.startswith("-"):
        return "".join(call.global_values("target", source)[-1:])
    if source.startswith("$"):
        return call.variable(source[1:], "")
    if source.startswith("<"):
        return next(filter(None, (_in_file(call, path, depth) for path in _paths(call, source, depth))), "")
    return _filled(call, source, depth)


def _filled(call: Call, text: str, depth: int) -> str:
    parts = call.declaration.target_parts or {}
    if depth > _MAX_NESTING:
        return UNKNOWN
    if text.startswith("~/"):
        text = call.variable("HOME") + text[1:]
    return re.sub(r"\{([\w-]+)\}", lambda name: _first(call, parts.get(name[1], ()), depth + 1), text)


def _paths(call: Call, source: str, depth: int) -> list[str]:
    """A variable such as KUBECONFIG may list several files."""
    names = filter(None, _filled(call, source[1:], depth).split(":"))
    return [os.path.normpath(absolute(call.cwd, name)) for name in names]


def _in_file(call: Call, path: str, depth: int) -> str:
    for effect in backwards(call.history):
        if isinstance(effect, SelectTarget) and path in effect.paths:
            return effect.target
    if not call.is_local or not is_known(path):
        return UNKNOWN
    try:
        text = text_of(disk.content(path, call.history) or []).removeprefix("\ufeff")
    except OverflowError:
        return UNKNOWN
    pattern = call.declaration.target_pattern
    if depth or not pattern or not is_known(text):
        return text.strip()
    found = re.search(pattern["regex"], text)
    return found[found.lastindex or 0].strip() if found else ""
