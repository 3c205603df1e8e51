"""A hook's input, as an Event."""

from __future__ import annotations

import os
from _json import make_scanner
from zlib import crc32

from handrail.base import projects
from handrail.base.errors import HandrailError
from handrail.base.text import well_formed
from handrail.host.events import EVENTS, EventKind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, Literal

    ToolKind = Literal["read", "search", "edit", "write", "fetch", "web-search", "skill", "other"]

MAX_PAYLOAD_BYTES = 64 << 20
SHELL_TOOLS = {"Bash": "bash", "Monitor": "bash", "PowerShell": "powershell"}
# An edit changes a part of a file, and a write replaces all of it.
TOOL_KINDS: dict[str, ToolKind] = {
    "Read": "read",
    "Grep": "search",
    "Glob": "search",
    "Edit": "edit",
    "MultiEdit": "edit",
    "NotebookEdit": "edit",
    "Write": "write",
    "WebFetch": "fetch",
    "WebSearch": "web-search",
    "Skill": "skill",
}
_PATH_FIELDS = {"NotebookEdit": "notebook_path", "Grep": "path", "Glob": "path"}
ID_FIELDS = ("session_id", "prompt_id", "tool_use_id", "agent_id", "task_id", "turn_id", "message_id")
NO_INPUT = "the hook's input is empty"
_UNKNOWN_KIND = EventKind("")
_SEPARATORS = dict.fromkeys(map(ord, "\"'`;|&()<>=,\\"), " ")


class Event:
    def __init__(self, payload: dict[str, Any], name: str = "") -> None:
        self.payload = payload
        self.name = name or self.text("hook_event_name")
        self.kind = EVENTS.get(self.name, _UNKNOWN_KIND)
        self.session = self._path_at("session_id")
        self.tool = self.text("tool_name")
        self.tool_kind = TOOL_KINDS.get(self.tool, "other")
        self.is_file_tool = self.tool_kind in ("read", "search", "edit", "write")
        self.changes_file = self.tool_kind in ("edit", "write")
        self.is_mcp = self.tool.startswith("mcp__")
        self.cwd = self._path_at("cwd")
        if not os.path.isabs(self.cwd):
            self.cwd = os.environ.get("CLAUDE_PROJECT_DIR") or os.environ.get("PWD") or "/"
        self.start = projects.start(self.cwd)  # Claude Code reads its own settings here.
        self.project = projects.root(self.start)
        self.ids = {name: self.text(name) for name in ID_FIELDS if self.text(name)}
        self.call_id = self.text("tool_use_id")  # the same before and after one tool call
        self.input: Any = payload.get("tool_input")  # as the host spells it
        self.was_interrupted = True in (self.field("is_interrupt"), self.field("tool_response.interrupted"))
        self.new_cwd = self._path_at("new_cwd")
        self.is_in_subagent = "agent_id" in self.ids
        self.shell = SHELL_TOOLS.get(self.tool, "")  # "" for a tool that runs no command
        self.command = self.text("tool_input.command") if self.shell else ""
        self.source = self.text("source")
        self.prompt = self.text("prompt").strip()
        # False for a prompt that a Monitor or the like sends. The host may leave `source` out.
        self.is_from_user = self.source in ("", "user", "sdk") and "<task-notification>" not in self.prompt
        self.reason = self.text("reason")
        self.message = self.text("message") or self.text("error")  # of a notification or a failure
        self.transcript = self.text("agent_transcript_path") or self.text("transcript_path")
        self.has_title = bool(self.text("session_title"))
        self.is_continuing_after_stop = self.field("stop_hook_active") is True

    @classmethod
    def of_command(cls, command: str, cwd: str, session: str = "", tool: str = "Bash") -> Event:
        """The event that the host would send before running this command."""
        call = {"tool_name": tool, "tool_input": {"command": command}}
        return cls({"hook_event_name": "PreToolUse", "cwd": cwd, "session_id": session, **call})

    def field(self, dotted: str) -> Any:
        """The value at a name such as `tool_input.command`, or None."""
        value: Any = self.payload
        for name in dotted.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def text(self, dotted: str) -> str:
        value = self.field(dotted)
        return value if isinstance(value, str) else ""

    def _path_at(self, dotted: str) -> str:
        """Such that the system accepts it. A path with a NUL names no file, and still names none."""
        return well_formed(self.text(dotted)).replace("\0", "\ufffd")

    def as_text(self, dotted: str) -> str:
        """Text as it is, a missing field as "", and any other value as JSON."""
        value = self.field(dotted)
        if value is None or isinstance(value, str):
            return value or ""
        import json

        return json.dumps(value, ensure_ascii=False)

    @property
    def path(self) -> str:
        """The absolute path that the event or its file tool is about, or ""."""
        field = _PATH_FIELDS.get(self.tool, "file_path")
        named = self._path_at(f"tool_input.{field}" if self.is_file_tool else field)
        return named and self.absolute(named)

    @property
    def command_key(self) -> str:
        """What starts a note on this command, which must not hold its text. Empty if there is none."""
        return self.command and f"{crc32(self.command.encode(errors='replace'))} "

    @property
    def command_words(self) -> set[str]:
        """Roughly split. They rule out most commands before the shell's reader is loaded for one."""
        return set(self.command.translate(_SEPARATORS).split())

    @property
    def simple_commands(self) -> list[list[str]]:
        """The words of each, as they look: enough to tell which files a plain `cat` has shown."""
        lines = self.command.replace("&&", "\n").replace(";", "\n").splitlines()
        return [[word.strip("'\"") for word in line.split()] for line in lines if line.strip()]

    def absolute(self, name: str) -> str:
        return os.path.join(self.cwd, os.path.expanduser(name))

    @property
    def task(self) -> dict[str, str]:
        """The title and description that this event gives a task. Empty if it gives none."""
        if self.name == "TaskCreated":
            return {"title": self.text("task_subject"), "description": self.text("task_description")}
        changed = {"title": "tool_input.subject", "description": "tool_input.description"}
        if self.tool != "TaskUpdate":
            return {}
        return {part: self.text(name) for part, name in changed.items() if self.field(name) is not None}

    @property
    def seconds(self) -> float | None:
        """How long the call ran, without any wait for the user's answer."""
        duration = self.field("duration_ms")
        return duration / 1000 if isinstance(duration, (int, float)) and 0 <= duration < 1e12 else None

    @property
    def runs_in_background(self) -> bool:
        """Whether the command is still running, in the background."""
        tasks = (self.text(f"tool_response.{key}") for key in ("backgroundTaskId", "taskId"))
        return bool(self.shell) and any(tasks)

    def as_json(self) -> bytes:
        import json

        return json.dumps(self.payload).encode()

    def with_input(self, *changes: Mapping[str, object]) -> Event:
        """The same call with these fields replaced, one table after the other."""
        merged = self.input
        for change in changes:
            merged = _merged(merged, change)
        event = Event({**self.payload, "tool_input": merged}, self.name)
        event.start, event.project = self.start, self.project
        return event

    def input_json(self) -> str:
        import json

        return json.dumps(self.input, sort_keys=True)

    def input_holds(self, text: str) -> bool:
        return text in str(self.field("tool_input"))

    @property
    def subject(self) -> str:
        """What a log reader would want to know of this event, in one value."""
        names = (
            "task_subject command_name directory new_cwd to_model mcp_server_name agent_type source reason"
        )
        return self.command or self.path or self.tool or next(filter(None, map(self.text, names.split())), "")


def _merged(old: object, new: object) -> object:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return {**old, **{name: _merged(old.get(name), value) for name, value in new.items()}}


def is_interactive() -> bool:
    """Whether Claude Code runs in a terminal, and not for `claude -p` or an SDK."""
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def is_driven_by_program() -> bool:
    """Whether an SDK runs Claude Code. Under `claude -p`, the entry point is sdk-cli."""
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


class Displayed:
    """One batch of the lines of an assistant's message."""

    def __init__(self, event: Event) -> None:
        self.text = event.text("delta")
        self.message = event.text("message_id")
        self.index: int = event.field("index") or 0
        self.is_last = bool(event.field("final"))


class _Decoding:
    """The settings of json.loads, for its C scanner: importing `json` costs a whole bare start."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def decode(raw: bytes) -> dict[str, Any]:
    if len(raw) > MAX_PAYLOAD_BYTES:
        raise HandrailError(f"the hook's input is larger than {MAX_PAYLOAD_BYTES >> 20} MB")
    text = raw.decode(errors="replace").strip("\ufeff \t\r\n")
    if not text:
        raise HandrailError(NO_INPUT)
    try:
        payload, end = make_scanner(_Decoding)(text, 0)  # type: ignore[arg-type]
    # Before 3.12 the scanner raises SystemError for bad input unless `json` was imported.
    except (ValueError, StopIteration, SystemError, RecursionError) as error:
        raise HandrailError("the hook's input is not valid JSON") from error
    if not isinstance(payload, dict) or end != len(text):
        raise HandrailError("the hook's input is not one JSON object")
    return payload
