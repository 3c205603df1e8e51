"""How the host runs a Bash command. None of this is documented, so each answer may be "unknown".

It starts `SHELL -c "<CLAUDE_ENV_FILE's text> && eval '<command>' && ..."`, with standard output and
standard error appending to `.../tasks/<id>.output`, and reads that file when the shell has ended.
"""

from __future__ import annotations

import fcntl
import os
import stat
import sys

from handrail.base import files, locations
from handrail.host.events import EventKind
from handrail.host.payload import Event

_FAILED_COMMAND = EventKind("", failure="withhold")
_EVALUATED = r""" && eval '([^']*(?:'"'"'[^']*)*)'(?: \\?< /dev/null)? && pwd -P """
_MAX_PATH_BYTES = 1024
_MAX_PROFILE_BYTES = 8 << 20
# A longer function is a program in its own right, as nvm is.
_MAX_DEFINITION = 2000
# How an alias, a function of bash and one of zsh start and end in the host's copy of the profile.
_DEFINITIONS = (("\nalias -- {}=", "\n"), ("\neval $'{} () ", "\n"), ("\n{} () {{\n", "\n}\n"))


class Profile:
    """The user's aliases and functions. The host writes them to a file for its first command to source."""

    def __init__(self) -> None:
        self._text: str | None = None

    def definition(self, name: str) -> str:
        """Shell text that defines the name, or ""."""
        if self._text is None:
            self._text = _newest_profile()
        for opener, closer in _DEFINITIONS:
            if (start := self._text.find(opener.format(name))) >= 0:
                text, is_closed, _ = self._text[start + 1 : start + _MAX_DEFINITION].partition(closer)
                return text + closer if is_closed else ""
        return ""


def _newest_profile() -> str:
    """Nothing says which conversation a file belongs to."""
    try:
        with os.scandir(os.path.join(locations.claude_config(), "shell-snapshots")) as entries:
            newest = max(entries, key=lambda entry: entry.stat().st_mtime_ns, default=None)
        return (newest and files.read_text(newest.path, _MAX_PROFILE_BYTES)) or ""
    except (OSError, OverflowError):
        return ""


def is_call(event: Event) -> bool:
    return event.tool == "Bash"


def start_with(line: str) -> bool:
    """Have every later shell run the line first, after the earlier lines. False if this event cannot."""
    if path := os.environ.get("CLAUDE_ENV_FILE"):
        with open(path, "a+", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.seek(0)
            others = file.read().replace(f"\n{line}\n", "")
            file.truncate(0)
            file.write(f"{others}\n{line}\n")
    return bool(path)


def output_file(descriptor: int) -> str:
    """The path of the host's own output file, if that is what the descriptor writes to, else ""."""
    try:
        status = os.fstat(descriptor)
        path = _path_of(descriptor)
        is_that_file = stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.stat(path))
    except OSError:
        return ""
    folder, name = os.path.split(path)
    return path if is_that_file and os.path.basename(folder) == "tasks" and name.endswith(".output") else ""


def starting_command(session: str, cwd: str, shell_text: str) -> Event:
    """An event that the host lacks: the user has said yes, and the command has yet to run."""
    call = {"tool_name": "Bash", "tool_input": {"command": command_in(shell_text)}}
    event = Event({"session_id": session, "cwd": cwd, **call}, "CommandStart")
    event.kind = EventKind("")
    return event


def failed_command(session: str, cwd: str, command: str, output: str) -> Event:
    """Another: a failing command's output, while it can still be changed."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
    event = Event({"session_id": session, "cwd": cwd, **call}, "ExitTrap")
    event.kind = _FAILED_COMMAND
    return event


def output_of(rewritten: dict[str, str]) -> str:
    """The text in a rewritten result of `failed_command`."""
    return rewritten["stdout"]


def evaluation_of(command: str) -> str:
    """How a command stands in the text that the host gives the shell."""
    return " && eval '" + command.replace("'", "'\"'\"'") + "' "


def command_in(shell_text: str) -> str:
    import re

    quoted = re.search(_EVALUATED, shell_text)
    return quoted[1].replace("'\"'\"'", "'") if quoted else ""


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(_MAX_PATH_BYTES)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")
