"""Aliases and functions from the user's profile, as Claude Code writes them down. Nothing is run."""

import pytest

ALIASES = """
alias -- g=git
alias -- gpristine='g reset --hard && g clean -dfx'
alias -- nuke='rm -rf'
alias -- lint='lint --fix'
alias -- rm='rm -i'
"""
FUNCTIONS = {
    "bash": """
eval $'sweep () \\n{ \\n    cd "$1" && nuke *\\n}' > /dev/null 2>&1
eval $'odd () \\n{ \\n    ) (\\n}' > /dev/null 2>&1
eval $'vague () \\n{ \\n    rm -rf "$(pick)"\\n}' > /dev/null 2>&1""",
    "zsh": """
sweep () {
\tcd "$1" && nuke *
}
odd () {
\t) (
}
vague () {
\trm -rf "$(pick)"
}""",
}


@pytest.fixture(params=FUNCTIONS)
def judge(request, dirty, monkeypatch):
    monkeypatch.setenv("SHELL", f"/bin/{request.param}")
    dirty.write(
        f"../.claude/shell-snapshots/snapshot-{request.param}-a.sh", FUNCTIONS[request.param] + ALIASES
    )
    return dirty


def test_they_are_followed(judge):
    assert judge.rules("gpristine") == {"git/discard-edits", "git/clean"}
    assert judge.rules("g push -f") == {"git/force-push"}
    for command in ("nuke notes.txt", "(sweep src)", "rm notes.txt"):
        assert judge.rules(command) == {"filesystem/unsaved-work"}, command
    assert "through `sweep src`" in judge.message("sweep src")


def test_they_raise_no_false_alarm(judge):
    commands = [
        "g status",
        "sweep build",
        "lint | cat",
        "odd",
        "vague",
        "sh -c gpristine",
        "command nuke src",
    ]
    assert [each for each in commands if judge.verdict(each) != "pass"] == []
