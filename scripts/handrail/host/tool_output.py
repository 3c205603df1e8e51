"""The text in a tool's result. The host drops a rewrite of another shape, and sends the original."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.host.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

# Fields for which the host accepts only certain words.
_CHOICE_KEYS = {
    *("type", "mode", "status", "notText", "exitMeaning", "taskType", "edit_mode", "language"),
    *("mediaType", "media_type", "mimeType", "cellType", "cell_type", "old_cell_type", "output_type"),
    *("method", "action", "kind", "level", "severity", "verdict", "outcome", "role", "rel", "scope"),
}
_CHOICE_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ/_-"
_LONGEST_CHOICE = 20
# The host's own names for text, which say nothing about it.
_PLAIN_KEYS = ("stdout", "stderr", "content", "text", "source", "filePath", "filenames", "result", "prompt")
_LONGEST_PATH = 1024
_MOST_NAMES = 100
_LINES_ABOVE = 1000  # of each changed part of a file: more than any private key has


def withheld(event: Event, note: str) -> Any:
    """What to send in place of a result, or of displayed text, that could not be checked."""
    if event.name == "MessageDisplay":
        return note + "\n"
    if event.is_mcp:
        return note
    response = event.field("tool_response")
    if response is None or event.tool in ("Bash", "PowerShell"):
        return {"stdout": note, "stderr": "", "interrupted": False}
    return _withhold(response, note)


def printed(event: Event) -> list[str]:
    """What a command printed or a file holds, as against the host's other fields."""
    if event.is_mcp and isinstance(response := event.field("tool_response"), (list, str)):
        blocks = [response] if isinstance(response, str) else response
        return [str(block.get("text", "")) if isinstance(block, dict) else str(block) for block in blocks]
    return [event.text(f"tool_response.{field}") for field in ("stdout", "stderr", "file.content", "content")]


def shown(event: Event) -> list[str]:
    """What was printed, also without the JSON of a structured result and the line numbers of `cat -n`."""
    texts = printed(event)
    if event.is_mcp and texts and texts[0].startswith("{"):
        import json

        try:
            return texts + [each for each in json.loads(texts[0]).values() if isinstance(each, str)]
        except (ValueError, RecursionError):
            return texts
    if event.shell and "\t" in texts[0]:
        columns = (line.partition("\t") for line in texts[0].split("\n"))
        return texts + [rest for number, _, rest in columns if number.strip().isdecimal()]
    return texts


def possible_files(event: Event, viewers: Sequence[str]) -> list[str]:
    """Those whose lines a result may show. A command counts if it names one of these programs."""
    if not event.shell:
        return [event.path] if event.path and event.tool_kind != "search" else []
    words = [word for command in event.simple_commands for word in command][:_MOST_NAMES]
    if set(viewers).isdisjoint(words):
        return []
    folder, paths = "", list[str]()
    for word, following in zip(words, words[1:]):
        name = os.path.join(folder, os.path.expanduser(following.rstrip(")")))
        if word.lstrip("(") in ("cd", "pushd"):
            folder = name
        # The event's folder may be the one before the command's `cd`, or the one after it.
        named = {event.absolute(name), event.absolute(following)}
        paths += named
        if word in viewers and "*" in name and name.isprintable():
            from glob import glob

            paths += (path for each in named for path in glob(each)[:_MOST_NAMES])
    return list(filter(os.path.isfile, paths))


def notebook_cells(event: Event) -> list[str]:
    """The source of each cell that a Read has shown."""
    cells = event.field("tool_response.file.cells") or ()
    return [str(cell.get("source", "")) for cell in cells if isinstance(cell, dict)]


def plain_text(call: Event) -> str | None:
    """The result of a batch's call, if it is one text."""
    result = call.field("tool_response")
    return result if isinstance(result, str) else None


def is_refusal(call: Event) -> bool:
    """Whether the host found a call of a batch invalid, and did not make it."""
    return "<tool_use_error>" in call.as_text("tool_response")[:_LONGEST_PATH]


def batch(event: Event) -> list[Event]:
    """Each call of a PostToolBatch, with its result as the model would get it."""
    calls = event.field("tool_calls") or []
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise HandrailError("the hook's input has no list of tool calls")
    return [type(event)({**event.payload, **call}, event.name) for call in calls]


def searches_folder(event: Event) -> bool:
    """Whether each line of the result names its own file."""
    return event.tool == "Grep" and not os.path.isfile(event.path)


def by_file(text: str, cwd: str) -> list[tuple[str, tuple[str, ...]]]:
    """Grep's result in runs of lines, each with the files that it may be from."""
    from io import StringIO
    from itertools import groupby

    runs = groupby(StringIO(text, newline="\n"), lambda line: _files_of(line, cwd))
    return [("".join(lines), paths) for paths, lines in runs]


def _files_of(line: str, cwd: str) -> tuple[str, ...]:
    """A line starts with `path:`, or as context with `path-`, and a path may hold either mark."""
    names = (line[:end] for end, character in enumerate(line[:_LONGEST_PATH]) if character in ":-")
    return tuple(filter(os.path.isfile, (os.path.join(cwd, name) for name in names)))


class Result:
    """A tool's result, and what a walk through it must know of the host's own fields.

    `hide(text, above)` keeps the line count. For a part of a file, `above` is the text before it.
    """

    def __init__(self, event: Event, hide: Callable[[str, str], str]) -> None:
        self.value = event.field("tool_response")
        self._event = event
        self._hide = hide
        self._original = event.text("tool_response.originalFile").splitlines(True)

    def text(self, text: str) -> str:
        return text and self._hide(text, "")

    def key(self, key: str) -> str:
        """The host's own are short. A server's may be anything, such as a token."""
        return self.text(key) if len(key) > _LONGEST_CHOICE else key

    def own_field(self, table: dict[str, Any], key: str) -> object:
        """The new value of a field that the host defines, or None for any other."""
        value = table[key]
        if _is_fixed(table, key):
            return value
        if key == "lines" and "oldStart" in table and value:
            end = max(table["oldStart"] - 1, 0)
            above = "".join(self._original[max(end - _LINES_ABOVE, 0) : end])
            return self._hide("\n".join(value), above).split("\n")
        if key == "content" and isinstance(value, str) and table.get("startLine", 1) != 1:
            from handrail.host.mentions import read_lines

            return self._hide(value, read_lines(self._event.path, 1, table["startLine"] - 1))
        if key in _PLAIN_KEYS and isinstance(value, list) and all(isinstance(item, str) for item in value):
            return list(map(self.text, value))
        return self.text(value) if key in _PLAIN_KEYS and isinstance(value, str) else None


def _is_fixed(table: dict[str, Any], key: str) -> bool:
    """Whether the value is an image, a document or one of a few allowed words."""
    value = table[key]
    if not isinstance(value, str):
        return False
    if key in _CHOICE_KEYS:
        return len(value) <= _LONGEST_CHOICE and (key == "notText" or not value.strip(_CHOICE_LETTERS))
    if key == "data":
        return table.get("type") in ("base64", "image", "audio")
    if key == "stdout":
        return table.get("isImage") is True and value.startswith("data:image/")
    return key in ("base64", "image_data") or (key == "blob" and "uri" in table)


def _withhold(value: Any, note: str) -> Any:
    if isinstance(value, dict):
        return {
            key: item if _is_fixed(value, key) or key.endswith(("Path", "Id")) else _withhold(item, note)
            for key, item in value.items()
        }
    if isinstance(value, list):
        is_text = bool(value) and isinstance(value[0], str)
        return [note] if is_text else [_withhold(item, note) for item in value]
    return note if value and isinstance(value, str) else value
