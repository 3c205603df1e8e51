"""What a tool's input says that the call would do."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.base.rules import Names
from handrail.base.text import well_formed
from handrail.effects.filters import ripgrep_filter
from handrail.effects.markers import UNKNOWN
from handrail.effects.on_files import Overwrite, Read, Write
from handrail.effects.source import Source
from handrail.effects.trace import Trace
from handrail.host.payload import Event

_LONGEST_GLOB = 1024


def command(event: Event) -> str:
    if not isinstance(event.field("tool_input.command"), str):
        raise HandrailError("the call has no command")
    return well_formed(event.command)


def with_command(text: str) -> dict[str, object]:
    return {"command": text}


def read_file_tool(event: Event, names: Names, *, overwrites: bool = False) -> Trace:
    """`overwrites` says that a writing tool would replace what the file holds, and not edit it."""
    source, path = Source(event.tool, event.cwd), event.path or event.cwd
    if event.changes_file:
        texts = [new for _, new in file_changes(event)]
        if overwrites:
            return Trace(Overwrite(source, [path], [UNKNOWN], inserts=texts))
        return Trace(Write(source, [path], inserts=texts))
    if event.tool == "Glob":
        # As a name, the pattern itself shows what is sought: `**/*.pem` matches a rule on `*.pem`.
        sought = os.path.expanduser(well_formed(event.text("tool_input.pattern")[:_LONGEST_GLOB]))
        folder = os.path.dirname(sought.replace("?", "*").replace("{", "*").partition("*")[0])
        return Trace(Read(source, [os.path.join(path, folder), os.path.join(path, sought)]))
    globs, types = event.text("tool_input.glob").split(), event.text("tool_input.type").split()
    source.filter = ripgrep_filter(globs, types, names)
    return Trace(Read(source, [path], recursive=event.tool == "Grep"))


def may_replace(event: Event) -> bool:
    """Whether the tool does away with text that its input does not quote."""
    is_cell_replaced = event.tool == "NotebookEdit" and event.text("tool_input.edit_mode") != "insert"
    return event.tool == "Write" or is_cell_replaced


def replaced_text(event: Event, current: str) -> str:
    """Of a file with this text, for a call that `may_replace`."""
    if event.tool == "Write":
        return current
    import json

    try:
        cells = json.loads(current)["cells"]
        named = {name: cell for at, cell in enumerate(cells) for name in (f"cell-{at}", cell.get("id"))}
        return "".join(named[event.text("tool_input.cell_id")]["source"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""  # The tool fails.


def file_changes(event: Event) -> list[tuple[str | None, str]]:
    """Pairs of the old text and the new. The old is None where the call does not quote it."""
    if event.tool in ("Edit", "MultiEdit"):
        edits = event.field("tool_input.edits") or [event.field("tool_input") or {}]
        return [(edit.get("old_string") or None, edit.get("new_string", "")) for edit in edits]
    if event.tool == "NotebookEdit":
        is_insert = event.text("tool_input.edit_mode") == "insert"
        return [("" if is_insert else None, event.text("tool_input.new_source"))]
    return [(None, event.text("tool_input.content"))] if event.tool == "Write" else []


def edited(event: Event, text: str) -> str:
    """A file's text after an Edit or a Write. Raises ValueError if the text lacks what an edit quotes."""
    if event.tool == "Write":
        return event.text("tool_input.content")
    for edit in event.field("tool_input.edits") or [event.field("tool_input")]:
        old, new = edit.get("old_string", ""), edit.get("new_string", "")
        if old not in text or (text and not old):
            raise ValueError("the edit does not fit the file")
        text = text.replace(old, new, -1 if edit.get("replace_all") else 1)
    return text
