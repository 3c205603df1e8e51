"""The table of Claude Code's hook events. Validation, hooks.json and the docs all come from it."""

from __future__ import annotations

from handrail.base.fields import Fields
from handrail.base.outcome import ACTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Block = Literal["", "permission", "request", "decision", "halt", "decline", "exit"]
    Failure = Literal["proceed", "ask", "deny", "withhold"]

COMMON_FIELDS = (
    "session_id transcript_path cwd prompt_id permission_mode agent_id agent_type effort model "
    "context_window hook_event_name"
)
# How a rule names a field: `{tool_input.file_path}`.
FIELD_REFERENCE = r"\{([a-z_]+(?:\.\w+)*)\}"
# The keys of a rule that answer the host. Some need an entry in the event's `replies`.
LISTED_REPLY_KEYS = (
    "context",
    "title",
    "reload-skills",
    "set-input",
    "set-env",
    "retry",
    "watch",
    "first-message",
)
REPLY_KEYS = (*LISTED_REPLY_KEYS, "notify", "save-transcript")
# A reason or context sends the model back from these.
ENDINGS = ("Stop", "SubagentStop")
_TOOL = "tool_name tool_input tool_use_id mcp_server"
_TASK = "task_id task_subject task_description teammate_name team_name"
_STOP = "stop_hook_active last_assistant_message background_tasks session_crons"
_ELICIT = "mcp_server_name mode elicitation_id"
_SWITCH = (
    "from_model to_model requested_model source context_tokens prompt_cache_warm cache_ttl "
    "estimated_cache_write_usd pricing"
)


class EventKind(Fields):
    """One row."""

    fields: str
    accepts: str = ""  # its replies beside a no; `notice` means that it shows the user a `systemMessage`
    block: Block = ""  # how the host is told no, if it can be
    failure: Failure = "proceed"  # the result when Handrail cannot judge
    seconds: float = 8  # Handrail's own deadline, which a rule's `run` may add to if the event can wait
    registered: bool = True

    @property
    def replies(self) -> list[str]:
        return self.accepts.split()

    @property
    def actions(self) -> list[str]:
        possible = {
            "save": False,
            "defer": "defer" in self.replies,
            "ask": "ask" in self.replies,
            "deny": self.block,
        }
        return [action for action in ACTIONS if possible.get(action, True)]

    @property
    def can_wait(self) -> bool:
        return self.seconds >= 8


EVENTS = {
    "PreToolUse": EventKind(_TOOL, "ask defer context set-input notice", block="permission", failure="ask"),
    "PreSkillShellCommand": EventKind(
        f"{_TOOL} command_name command_source invoked_by", "notice", block="permission", failure="deny"
    ),
    "PermissionRequest": EventKind(f"{_TOOL} permission_suggestions", block="request"),
    "PermissionDenied": EventKind(f"{_TOOL} reason", "retry"),
    "PostToolUse": EventKind(
        f"{_TOOL} tool_response duration_ms", "context notice", block="decision", failure="withhold"
    ),
    "PostToolUseFailure": EventKind(f"{_TOOL} error is_interrupt duration_ms", "context notice"),
    "PostToolBatch": EventKind("tool_calls", "context notice", block="halt", failure="deny"),
    "MessageDisplay": EventKind("turn_id message_id index final delta", failure="withhold"),
    "UserPromptSubmit": EventKind(
        "prompt source session_title attachments", "context title notice", block="decision", failure="deny"
    ),
    "UserPromptExpansion": EventKind(
        "expansion_type command_name command_args command_source prompt", "context notice", block="decision"
    ),
    "TaskCreated": EventKind(_TASK, block="decision", failure="deny"),
    "TaskCompleted": EventKind(_TASK, block="decision"),
    "ConfigChange": EventKind("source file_path", block="decision"),
    "FileChanged": EventKind("file_path event", "set-env"),
    "SessionStart": EventKind(
        "source session_title seconds_since_last_response context_tokens prompt_cache_likely_expired "
        "estimated_cache_write_usd",
        "context title reload-skills first-message set-env watch notice",
    ),
    # The host gives all SessionEnd hooks 1.5 s together.
    "SessionEnd": EventKind("reason", seconds=1),
    # The host accepts context at Setup and Notification, but never sends it to the model.
    "Setup": EventKind("trigger", "set-env"),
    "Stop": EventKind(_STOP, "context notice", block="decision"),
    "StopFailure": EventKind("error error_details last_assistant_message"),
    "Interrupt": EventKind("source reason via"),
    "SubagentStart": EventKind("", "context"),
    "SubagentStop": EventKind(f"{_STOP} agent_transcript_path", "context", block="decision"),
    "TeammateIdle": EventKind("teammate_name team_name", block="exit"),
    "Notification": EventKind("message title notification_type"),
    "PreCompact": EventKind("trigger custom_instructions", block="decision"),
    "PostCompact": EventKind("trigger compact_summary"),
    "PreModelSwitch": EventKind(_SWITCH, "ask", block="permission"),
    "PostModelSwitch": EventKind(_SWITCH, "context notice"),
    "Elicitation": EventKind(f"{_ELICIT} message url requested_schema", block="decline"),
    "ElicitationResult": EventKind(f"{_ELICIT} action content", block="decline"),
    "InstructionsLoaded": EventKind(
        "file_path memory_type load_reason globs trigger_file_path parent_file_path"
    ),
    "CwdChanged": EventKind("old_cwd new_cwd", "set-env watch"),
    "DirectoryAdded": EventKind("directory source"),
    # A hook on these two replaces git's own behaviour, so only the user may wire them.
    "WorktreeCreate": EventKind("name", block="exit", failure="deny", registered=False),
    "WorktreeRemove": EventKind("worktree_path", block="exit", failure="deny", registered=False),
}


def fields_of(names: list[str]) -> set[str]:
    """The top-level fields that the payload of one of these events may have."""
    return {field for name in names for field in f"{COMMON_FIELDS} {EVENTS[name].fields}".split()}
