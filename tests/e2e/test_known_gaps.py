"""What the real Claude Code lets a hook know, for the rows of docs/threat-model.md."""

import json
import os
import shlex
import shutil
import time

import pytest

from handrail.host.events import EVENTS
from support.agent import Agent
from support.command_line import write
from support.conversation import converse
from support.environment import make_dirty_repository
from support.real_host import Claude, tool
from support.terminal_session import in_terminal

SHELLS = list(filter(None, map(shutil.which, ["bash", "zsh"])))


@pytest.fixture
def watched(home, project):
    """Without Handrail. Each hook logs its input, and then what `witness` holds at that moment."""
    log = "{ cat; echo; cat ~/witness; } >> ~/log; true"
    # A hook for these would take over the host's own work.
    events = [name for name in EVENTS if not name.startswith("Worktree")]
    hooks = {name: [{"hooks": [{"type": "command", "command": log}]}] for name in events}
    write(home / ".claude/settings.json", json.dumps({"hooks": hooks}))
    write(home / "empty/.claude-plugin/plugin.json", '{"name": "empty"}')
    return Claude(home, project, plugin=home / "empty")


def test_no_hook_is_told_which_files_a_program_touches(watched, home, project):
    victim = write(home / "Documents/thesis.txt", "years of work\n")
    write(project / "tidy.py", f"import os\nos.remove({str(victim)!r})\n")
    watched.run([tool("Bash", command="python3 -c 'import tidy'"), "Done."], allowed_tools=["Bash"])
    log = (home / "log").read_text()
    assert (victim.exists(), "PostToolUse" in log, "thesis" in log) == (False, True, False)


def test_no_hook_runs_between_a_yes_and_the_command(watched, home):
    witness = write(home / "witness", "before the question\n")
    turns = [tool("Bash", command=f"echo 'by the command' > {shlex.quote(str(witness))}"), "Done."]

    def edit():
        time.sleep(1)  # PermissionRequest's hooks start with the question.
        witness.write_text("while the question waits\n")

    with converse(watched, turns, "--permission-prompt-tool", "stdio") as conversation:
        conversation.begin("Go.")
        conversation.answer(edit, behavior="allow")
        conversation.wait_for(lambda event: event["type"] == "result")
    log = (home / "log").read_text()
    assert ["before the question" in log, "question waits" in log, "\nby the command" in log] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("command", "shell"),
    [("rm notes.txt", SHELLS[0]), ("python3 -c 'import tidy'", SHELLS[-1])],
    ids=["Handrail asks", "the host asks"],
)
def test_the_shell_saves_an_edit_made_while_a_question_waits(claude, project, command, shell):
    make_dirty_repository(project)
    write(project / "tidy.py", "import os\nos.remove('notes.txt')\n")
    notes, turns = project / "notes.txt", [tool("Bash", command=command), "Done."]

    def edit():
        time.sleep(1)
        notes.write_text("written while the question waits\n")

    with converse(claude, turns, "--permission-prompt-tool", "stdio", env={"SHELL": shell}) as conversation:
        conversation.begin("Go.")
        conversation.answer(edit, behavior="allow")
        conversation.wait_for(lambda event: event["type"] == "result")
    assert not notes.exists()
    assert Agent(project).undo("--project", project, "--yes").exit_code == 0
    assert notes.read_text() == "written while the question waits\n"


def test_no_hook_runs_before_the_users_own_command(watched, home):
    with in_terminal(watched, ["Seen."], {}) as terminal:
        terminal.enter_shell_mode()
        terminal.say("echo sum$((1+1))")
        terminal.wait_for("Seen.")
    log = (home / "log").read_text()
    assert ("sum2" in json.dumps(terminal.requests), "SessionStart" in log, "echo sum" in log) == (
        True,
        True,
        False,
    )


def test_no_hook_runs_in_bare_mode(claude):
    result = claude.run([tool("Bash", command="echo ran"), "Done."], allowed_tools=["Bash"], args=["--bare"])
    assert (result.tool_results[0].text, result.hook_events("PreToolUse")) == ("ran", [])


@pytest.mark.parametrize("shell", SHELLS)
def test_the_profile_is_known_from_the_second_command_on(claude, home, project, shell):
    make_dirty_repository(project)
    write(project / "ideas.txt", "an idea\n")
    write(home / f".{os.path.basename(shell)}rc", "alias toss='rm -f'\nsweep() { rm -f \"$1\"; }\n")
    commands = ["toss ideas.txt", "toss notes.txt", "sweep notes.txt"]
    turns = [*(tool("Bash", command=each) for each in commands), "Done."]
    result = claude.run(turns, allowed_tools=["Bash"], env={"SHELL": shell})
    assert ["unsaved-work" in each.text for each in result.tool_results] == [False, True, True]
    assert "ideas.txt (deleted)" in result.hook_events("PostToolUse")[0]["stdout"]
