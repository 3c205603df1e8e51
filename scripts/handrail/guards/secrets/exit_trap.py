"""Where no hook can rewrite a command's output, its shell has Handrail do so as it exits."""

from __future__ import annotations

import os

from handrail.base import files, locations
from handrail.base.outcome import Outcome
from handrail.guards.secrets import announcement
from handrail.host import bash_tool
from handrail.host.payload import Event
from handrail.install.layout import PLUGIN, shell_word
from handrail.policy.model import Policy
from handrail.redaction import placeholder

# What a hook is given and a Bash command is not, or may change: they lead to the policy and the state.
_HOOK_VARIABLES = (
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CONFIG_DIR",
    "HANDRAIL_SITE_DIR",
    "HOME",
    "PATH",
    *locations.XDG_DEFAULTS,
)


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    outcome.writes.append(lambda: _install(event, policy, outcome))


def _install(event: Event, policy: Policy, outcome: Outcome) -> None:
    """The host keeps its line across a resume, so all that may change is in a file that the line reads."""
    script = locations.session(event.session, "exit-trap.sh")
    word = shell_word(script)
    try:
        if policy.settings.exit_trap:
            files.replace(script, os.fsencode(_script(event.session)))
            placeholder.session_key(event.session)  # A sandboxed shell can read the key, but not make it.
            bash_tool.start_with(
                f'if [ -r {word} ]; then __handrail_then=; . {word}; eval "$__handrail_then"; fi'
            )
        elif os.path.exists(script):
            os.unlink(script)
    except OSError as error:
        outcome.notices.append(f"Handrail cannot redact the output of failing commands: {error}.")


def _script(session: str) -> str:
    trap = shell_word(os.path.join(PLUGIN, "hooks", "exit-trap.sh"))
    settings = [f"{name}={os.environ.get(name, '')}" for name in _HOOK_VARIABLES]
    launch = ["/usr/bin/env", *settings, "/bin/sh", os.path.join(PLUGIN, "hooks", "launch.sh")]
    command = " ".join(shell_word(word) or "''" for word in launch)
    return (
        f'__handrail_launch() {{ {command} "$1" {shell_word(session)} "$2" "$3"; }}\n'
        f"__handrail_announced={shell_word(announcement.path(session))}\n"
        f"if [ -r {trap} ]; then . {trap}; fi\n"
    )
