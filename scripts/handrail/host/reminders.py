"""The host's reminder that a file changed, which no hook sees. All this is known by experiment.

The host watches a file from an Edit or a Write of it, or from a command that shows it, until it is Read.
When such a file changes, the next request holds the changed lines and their neighbours, once.
A prompt that is blocked uses the reminder up. A resume watches the files of Edits and Writes again.
"""

from __future__ import annotations

import os
from zlib import crc32

from handrail.host import releases
from handrail.host.payload import Event

WRITING_TOOLS = ("Write", "Edit", "MultiEdit")
# It gives no reminder for a larger file.
MAX_BYTES = 256 << 10
_NEIGHBOURS = 8
# The programs that start a watch, with the short options that they may have.
_SHOWING = {"cat": "n", "nl": "", "bat": "np", "batcat": "np"}
_SEARCHING = {**dict.fromkeys(["grep", "egrep", "fgrep"], "niwxEFGPHhABC"), "rg": "iSswxFnNHUPABC"}
_HARMLESS = ("echo", "printf", "true", ":")
_SPARES_NAMES_SINCE = "2.1.358"
_SPARED_STAGES = {"local", "dev", "development", "test", "staging", "prod", "production"}


def is_spared(path: str) -> bool:
    """Whether this release says only that the file changed, because its name suggests secrets."""
    release, name = releases.running(), os.path.basename(path)
    if not release or releases.is_before(release, _SPARES_NAMES_SINCE):
        return False
    is_of_a_stage = name.startswith(".env.") and _SPARED_STAGES.issuperset(name.split(".")[2:])
    return is_of_a_stage or name in (".env", "secrets.yaml") or name.endswith((".pem", ".key"))


def is_used_up_by(event: Event) -> bool:
    """Whether the host has made its reminders already, so that a block drops them."""
    return event.name == "UserPromptSubmit" and event.is_from_user and not event.prompt.startswith("/")


def shown_files(event: Event) -> list[str]:
    """The files of a command line that does nothing but show single files, without pipe or redirection."""
    if event.tool != "Bash" or any(mark in event.command for mark in "|<>"):
        return []
    shown = []
    for program, *words in event.simple_commands:
        if program in _HARMLESS:
            continue
        if not (path := _only_file(program, words, event)):
            return []
        shown.append(path)
    return shown


def _only_file(program: str, words: list[str], event: Event) -> str:
    allowed = _SHOWING.get(program, _SEARCHING.get(program))
    short_options = "".join(word[1:] for word in words if word[:1] == "-" and word[:2] != "--")
    if allowed is None or short_options.strip(allowed + "0123456789"):
        return ""
    paths = list(filter(os.path.isfile, map(event.absolute, words)))
    return os.path.normpath(paths[0]) if len(paths) == 1 else ""


def fingerprint(text: str) -> list[int]:
    """Enough of each line to tell that it changed, and too little to guess a secret from."""
    return [crc32(line) & 0xFFFF for line in text.encode(errors="replace").split(b"\n")]


def quoted_lines(before: list[int], text: str) -> str:
    """What the reminder would quote of a file whose fingerprint was `before`."""
    from difflib import SequenceMatcher

    lines = text.split("\n")
    hunks = SequenceMatcher(None, before, fingerprint(text)).get_grouped_opcodes(_NEIGHBOURS)
    return "\n".join(line for hunk in hunks for line in lines[hunk[0][3] : hunk[-1][4]])
