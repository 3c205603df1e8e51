"""The summary at Stop, and the reminder at the next start."""

import pytest

from support.agent import Agent
from support.secrets import github_token


def start(agent):
    return Agent(agent.project).fire("SessionStart", source="startup").notice


def test_it_tells_once_what_was_lost_saved_or_refused(agent):
    token = github_token()
    agent.unseen("rm notes.txt")
    agent.restore(agent.unseen("rm .env"))
    agent.write("try.py", "pass\n")
    agent.run("rm try.py")
    agent.begin(f"git push --force https://{token}@example.invalid/shop")
    agent.end(agent.begin("docker compose down -v"))
    first, _, third = (call["id"] for call in agent.calls())
    reply = agent.fire("Stop")
    *lines, refused = reply.notice.split("\n")
    assert (reply.verdict, agent.fire("Stop").stdout) == ("pass", "")
    assert lines == [
        "Handrail, since its last summary:",
        f"  Lost: notes.txt (deleted). Undo: handrail undo {first}",
        "  Lost and restored: .env (deleted).",
        f"  Saved: try.py. Undo: handrail undo {third}",
    ]
    assert refused.startswith("  Refused: git push --force")
    assert token not in refused


def test_it_says_nothing_after_ordinary_work(agent):
    agent.edit("notes.txt", "1", "one")
    agent.run("git add -A && git commit -qm Work")
    assert agent.fire("Stop").stdout == ""


def test_it_stays_short(agent):
    for number in range(9):
        agent.begin(f"git push --force origin b{number}")
    lines = agent.fire("Stop").notice.split("\n")
    assert (len(lines), lines[-1].startswith("  Earlier refusals: 5.")) == (6, True)


def test_it_finds_what_a_background_command_lost(agent):
    agent.end(agent.begin("./watch"), backgroundTaskId="b1")
    assert agent.fire("Stop").stdout == ""
    agent.user("rm notes.txt")
    assert "Lost: notes.txt" in agent.fire("Stop").notice


def test_a_loss_that_was_seen_or_undone_is_not_mentioned_again(agent):
    agent.unseen("rm notes.txt")
    agent.fire("Stop")
    agent.restore(agent.unseen("rm .env"))
    assert start(agent) == ""


def test_a_loss_in_a_run_that_was_killed_is_mentioned_once(agent):
    agent.unseen("rm notes.txt")
    assert "Lost: notes.txt (deleted). Undo:" in start(agent)
    assert start(agent) == ""


@pytest.mark.parametrize("variable", [("CLAUDE_CODE_ENTRYPOINT", "sdk-cli"), ("HANDRAIL_UNATTENDED", "1")])
def test_a_loss_that_nobody_watched_waits_for_somebody(agent, monkeypatch, variable):
    monkeypatch.setenv(*variable)
    agent.unseen("rm notes.txt")
    agent.fire("Stop")
    assert ["notes.txt" in start(agent) for _ in range(2)] == [True, False]
    monkeypatch.delenv(variable[0])
    assert ["notes.txt" in start(agent) for _ in range(2)] == [True, False]
