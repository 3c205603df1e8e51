"""Which guards judge which event. An event imports only its own.

A guard is `inspect(event, policy, outcome)`. It adds to the outcome and writes nothing.
"""

from __future__ import annotations

from handrail.base.importing import import_module
from handrail.base.outcome import Outcome
from handrail.host.payload import Event
from handrail.policy.model import Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

_MODULES: dict[str, Callable[[], ModuleType]] = {
    "tools": lambda: import_module("handrail.guards.tools"),
    "tool_results": lambda: import_module("handrail.guards.secrets.tool_results"),
    "backstop": lambda: import_module("handrail.guards.secrets.backstop"),
    "display": lambda: import_module("handrail.guards.secrets.display"),
    "prompts": lambda: import_module("handrail.guards.secrets.prompts"),
    "exit_trap": lambda: import_module("handrail.guards.secrets.exit_trap"),
    "announcement": lambda: import_module("handrail.guards.secrets.announcement"),
    "changed_files": lambda: import_module("handrail.guards.secrets.changed_files"),
    "instructions": lambda: import_module("handrail.guards.secrets.instructions"),
    "skills": lambda: import_module("handrail.guards.secrets.skills"),
    "old_release": lambda: import_module("handrail.guards.session.old_release"),
    "seen_lines": lambda: import_module("handrail.guards.session.seen_lines"),
    "tasks": lambda: import_module("handrail.guards.tasks"),
    "config_audit": lambda: import_module("handrail.guards.config_audit"),
    "added_folders": lambda: import_module("handrail.guards.session.added_folders"),
    "turns": lambda: import_module("handrail.guards.events.turns"),
    "after_call": lambda: import_module("handrail.guards.undo.after_call"),
    "after_question": lambda: import_module("handrail.guards.undo.after_question"),
    "summary": lambda: import_module("handrail.guards.undo.summary"),
    "approvals": lambda: import_module("handrail.guards.session.approvals"),
    "deferral": lambda: import_module("handrail.guards.session.deferral"),
    "watch": lambda: import_module("handrail.guards.events.watch"),
    "denials": lambda: import_module("handrail.guards.denials"),
}
GUARDS = {
    "PreToolUse": ["tools", "instructions", "skills", "announcement"],
    "PreSkillShellCommand": ["tools"],
    "PermissionDenied": ["denials", "announcement"],
    "PostToolUse": ["after_call", "tool_results", "seen_lines", "approvals", "changed_files"],
    "PostToolUseFailure": ["after_call", "approvals"],
    "CommandStart": ["after_question"],
    "ExitTrap": ["tool_results"],
    "PostToolBatch": ["announcement", "backstop", "changed_files"],
    "MessageDisplay": ["display"],
    "UserPromptSubmit": ["instructions", "changed_files", "prompts", "turns"],
    "Stop": ["turns", "summary"],
    "TaskCreated": ["tasks"],
    "SessionStart": [
        "old_release",
        "exit_trap",
        "added_folders",
        "turns",
        "deferral",
        "config_audit",
        "summary",
        "changed_files",
        "instructions",
    ],
    "ConfigChange": ["config_audit", "added_folders"],
    "CwdChanged": ["watch"],
    "DirectoryAdded": ["added_folders"],
    "FileChanged": ["config_audit"],
    "PermissionRequest": ["announcement"],
    "Interrupt": ["announcement"],
    "UserPromptExpansion": ["skills"],
}
# These read state that all conversations share, so the runner locks it until it has written.
LOCKING_EVENTS = ("SessionStart", "ConfigChange", "FileChanged")


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    for name in GUARDS.get(event.name, ()):
        _MODULES[name]().inspect(event, policy, outcome)
