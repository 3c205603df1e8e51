"""Which lines of a file the agent has read or written. It may replace those; the others may be a loss.

A line is kept as a checksum, so the conversation's state holds no text of a file.
"""

from __future__ import annotations

import os
from zlib import crc32

from handrail.base import files
from handrail.base.outcome import Outcome
from handrail.base.session import Journal
from handrail.host import tool_output
from handrail.host.payload import Event
from handrail.policy.model import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_FILE_BYTES = 4 << 20
# A formatter changes these, and the line is still the one that was read.
_LAYOUT = dict.fromkeys(map(ord, " \t\r'\",;\ufeff"))


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    """PostToolUse. Only lines that are in a file will count, so the call need not be read exactly."""
    if paths := tool_output.possible_files(event, policy.names.viewers):
        outcome.writes.append(lambda: _remember(event, paths))


def would_replace_unseen(event: Event) -> bool:
    """For a call that `may_replace` a file which exists."""
    from handrail.host import tool_input

    return would_lose(event, event.path, _written(event), lambda text: tool_input.replaced_text(event, text))


def would_lose(event: Event, path: str, new_text: str, replaced: Callable[[str], str] = str) -> bool:
    """Whether a line would go that the agent has not seen. `replaced` gives the text that goes."""
    try:
        current = files.read_text(path, MAX_FILE_BYTES)
    except OverflowError:
        return True
    if current is None:
        return True
    lost = _checksums(replaced(current)) - _checksums(new_text)
    return bool(lost.difference(" ".join(_journal(event, path).read()).split()))


def _remember(event: Event, paths: list[str]) -> None:
    try:
        texts = [*tool_output.printed(event), _written(event)]
        if cells := tool_output.notebook_cells(event):
            texts += [*cells, files.read_text(event.path, MAX_FILE_BYTES) or ""]
        if seen := " ".join(sorted(_checksums("\n".join(texts)[:MAX_FILE_BYTES]))):
            for path in paths:
                _journal(event, path).add(seen, once=True)
    except (OSError, OverflowError):
        return  # Replacing the file may then be asked about, which is safe.


def _written(event: Event) -> str:
    if not event.changes_file:
        return ""
    from handrail.host import tool_input

    return "\n".join(new for _, new in tool_input.file_changes(event))


def _checksums(text: str) -> set[str]:
    lines = set(text.translate(_LAYOUT).encode(errors="replace").split(b"\n"))
    return {f"{crc32(line):x}" for line in lines if line}


def _journal(event: Event, path: str) -> Journal:
    from handrail.base.spelling import real_path  # Most calls show no file.

    return Journal(event.session, "seen-lines", f"{crc32(os.fsencode(real_path(path))):x}")
