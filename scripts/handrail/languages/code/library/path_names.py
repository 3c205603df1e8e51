"""Library functions that give paths, lists of files, and what the process starts with."""

from __future__ import annotations

import os

from handrail.effects.markers import UNKNOWN, is_known
from handrail.languages import strings
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import ENVIRONMENT, Items, Value, as_text
from handrail.languages.strings import EVERY_DEPTH, EVERY_NAME, WILD, as_glob, join, parent, resolve

_PARENTS = 8


def _parents(call: Invocation) -> Value:
    paths = [call.text(0)]
    for _ in range(_PARENTS):
        paths.append(parent(paths[-1]))
    return Items(tuple(paths[1:]))


def _expand_path(call: Invocation) -> Value:
    path = resolve(call.text(1, default=""), call.script.expand_user(call.text(0)))
    return os.path.normpath(path) if is_known(path) else path


def _environment_variable(call: Invocation) -> Value:
    value = call.script.variable(call.text(0))
    return strings.with_default(value, call.text(1, "default")) if len(call.values) > 1 else value


def _argv(call: Invocation, *first: str) -> Value:
    return Items((*first, *call.script.process.arguments))


def _listing(call: Invocation, *names: str) -> Value:
    return Items((call.hand_to_block(join(*names)),))


def _glob(call: Invocation) -> Value:
    return _listing(call, as_text(call.option("cwd", "root_dir", "base", default="")), as_glob(call.text(0)))


def _glob_at_home(call: Invocation) -> Value:
    """Perl's glob takes several patterns, and knows ~."""
    return Items(tuple(as_glob(call.script.expand_user(pattern)) for pattern in call.text(0).split()))


def _entry(call: Invocation) -> str:
    return UNKNOWN if UNKNOWN in call.text(0, default=".") else EVERY_NAME


def _walk(call: Invocation) -> Value:
    names = Items((EVERY_NAME,))
    return Items((Items((join(call.text(0), EVERY_DEPTH), names, names)),))


def _exists(call: Invocation) -> None:
    """Such a test does not pick files by name, so it leaves a glob whole."""
    if WILD in call.text(0):
        call.caller.glob_uses -= 1


MODELS: Models = {
    "join": lambda call: UNKNOWN if isinstance(call.value(0), Items) else join(*call.texts()),
    "resolve": lambda call: resolve(*call.texts() or ["."]),
    # As in `new URL("../dist", import.meta.url)`.
    "resolve_url": lambda call: resolve(parent(call.text(1)) if call.values[1:] else "", call.text(0)),
    "parent": lambda call: parent(call.text(0)),
    "parents": _parents,
    "expand_user": lambda call: call.script.expand_user(call.text(0)),
    "expand_path": _expand_path,
    "home": lambda call: call.script.variable("HOME"),
    "working_directory": lambda call: call.script.cwd,
    "temporary": lambda call: call.hand_to_block(call.script.temporary_folder()),
    "environment": lambda call: ENVIRONMENT,
    "environment_variable": _environment_variable,
    "script": lambda call: call.script.path,
    "script_directory": lambda call: parent(call.script.path),
    "arguments": _argv,
    "script_and_arguments": lambda call: _argv(call, call.script.path),
    # Node leaves the script out when the code is inline.
    "program_script_and_arguments": lambda call: _argv(call, "node", *{call.script.path} - {UNKNOWN}),
    "main_module": lambda call: "__main__",
    "python": lambda call: "python3",
    "glob": _glob,
    "glob_in": lambda call: _listing(call, call.text(0), as_glob(call.text(1))),
    "glob_below": lambda call: _listing(call, call.text(0), EVERY_DEPTH, as_glob(call.text(1))),
    "glob_at_home": _glob_at_home,
    "list_names": lambda call: _listing(call, _entry(call)),
    "list_paths": lambda call: _listing(call, call.text(0, default="."), _entry(call)),
    "walk": _walk,
    "exists": _exists,
}
