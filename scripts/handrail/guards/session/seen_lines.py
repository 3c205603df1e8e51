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
    from collections.abc import Callable, Iterator

MAX_FILE_BYTES = 4 << 20
_MOST_FILES = 100
_JOURNALS = "seen-lines"  # one for each file, with its path and lists of checksums
# A formatter changes these, and the line is still the one that was read.
_LAYOUT = dict.fromkeys(map(ord, " \t\r'\",;\ufeff"))


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    """PostToolUse. Only lines that are in a file will count, so the call need not be read exactly."""
    if event.is_mcp:
        paths, written = _of_mcp_call(event, policy)
    else:
        paths, written = tool_output.possible_files(event, policy.names.viewers), _written(event)
    if paths:
        outcome.writes.append(lambda: _remember(event, paths, written))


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
    seen = _seen(_journal(event, path).read())
    lost = _checksums(replaced(current)) - _checksums(new_text) - seen
    if not lost:
        return False
    # A notebook's cell is also seen as the lines of its JSON.
    whole = _checksums(current) - seen
    return all(lost - each and whole - each for each in (set(), *_of_moved_files(event)))


def _of_moved_files(event: Event) -> Iterator[set[str]]:
    """What was seen of each file that is no longer where it was read."""
    for journal in Journal.all_in(event.session, _JOURNALS):
        entries = journal.read()
        if any(os.path.isabs(entry) and not os.path.lexists(entry) for entry in entries):
            yield _seen(entries)


def _seen(entries: list[str]) -> set[str]:
    return {checksum for entry in entries if not os.path.isabs(entry) for checksum in entry.split()}


def _of_mcp_call(event: Event, policy: Policy) -> tuple[list[str], str]:
    """The files that it has read or written, and the text that it wrote."""
    from handrail.effects.on_files import Read, Write
    from handrail.effects.source import Source, text_of
    from handrail.host.mcp_call import McpCall
    from handrail.programs.mcp import Reading

    effects = list(Reading(McpCall(event), policy.tools()).on_files(Source(event.tool, event.cwd)))
    named = (each for each in effects if isinstance(each, (Read, Write)) and each.source.is_local)
    paths = [path for each in named for path in each.paths][:_MOST_FILES]
    written = (text_of([text]) for each in effects if isinstance(each, Write) for text in each.inserts)
    return list(filter(os.path.isfile, paths)), "\n".join(written)


def _remember(event: Event, paths: list[str], written: str) -> None:
    try:
        texts = [*tool_output.shown(event), written]
        if cells := tool_output.notebook_cells(event):
            texts += [*cells, files.read_text(event.path, MAX_FILE_BYTES) or ""]
        if seen := " ".join(sorted(_checksums("\n".join(texts)[:MAX_FILE_BYTES]))):
            for path in paths:
                _journal(event, path).add(event.absolute(path), seen, once=True)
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

    return Journal(event.session, _JOURNALS, f"{crc32(os.fsencode(real_path(path))):x}")
