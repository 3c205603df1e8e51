"""Library functions that run commands or code."""

from __future__ import annotations

import re

from handrail.effects.effect import Hazard
from handrail.effects.markers import DOWNLOAD, UNKNOWN
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import Items, Reference, Value, as_items, as_text, bounded

# Signs that the code stops when a command fails.
_CHECKS_STATUS = re.compile(
    r"check|returncode|\$\?|\b(?:die|exit|abort|assert|raise|throw|await|exec\w*Sync|if)\b"
)
_SHELL = re.compile(r"(?:\S*/)?(?:ba|da|k|z)?sh\s*")


def start(call: Invocation, command: Value) -> None:
    """A list is a program and its arguments; a string is for the shell."""
    argv = [as_text(item) for item in as_items(command)]
    folder = as_text(call.option("cwd", "chdir", default=""))
    stdin = as_text(call.option("input", "stdin_data", default=""))
    call.script.stops_on_failure = bool(_CHECKS_STATUS.search(call.caller.code))
    if command == DOWNLOAD:
        call.script.run_download()
    elif not argv or argv[0][:1] in ("", UNKNOWN):
        if command == UNKNOWN and not (source := call.script.source).in_script:
            detail = f"What `{source.program}` would run is not known beforehand."
            call.script.process.take(Hazard(source, "unknown-target", detail))
    elif isinstance(command, Items) and call.option("shell") is not True:
        call.script.run_program(argv, "" if stdin == UNKNOWN else stdin, folder)
    else:
        call.script.run_shell(" ".join(argv), "" if stdin == UNKNOWN else stdin, folder)


def _run_program(call: Invocation) -> None:
    start(call, Items((call.value(0), *as_items(call.value(1, "args", default=Items(()))))))


def _run_code(call: Invocation) -> None:
    if call.text(0) == DOWNLOAD:
        call.script.run_download()
    else:
        call.caller.run_code(call.text(0))


def _pipe(call: Invocation) -> None:
    text, command = call.text(0), call.text(1)
    if call.value(1) == Reference("getline") or _SHELL.fullmatch(command):
        start(call, text)
    elif UNKNOWN not in command:
        call.script.run_shell(command, stdin=text + "\n")


MODELS: Models = {
    "run": lambda call: start(call, call.value(0, "args", "cmd", "command")),
    "run_words": lambda call: start(call, bounded(*call.texts()) if call.arguments[1:] else call.value(0)),
    # In the exec family, the second word is only the name that the program sees.
    "run_named": lambda call: start(call, Items((call.value(0), *call.texts()[2:]))),
    "run_program": _run_program,
    "run_code": _run_code,
    "pipe": _pipe,
}
