"""Unattended mode, through the hooks."""

import pytest

from support import audit_log
from support.policies import write_policy

FORCE = "git push --force origin main"
SETTING = "[settings]\nunattended = true\n"


def test_a_question_becomes_a_refusal_with_its_reason_and_advice(plugin, home):
    write_policy(home, 'enable = ["notify"]')
    plugin.env["HANDRAIL_UNATTENDED"] = "0"
    question = plugin.judge(FORCE)
    plugin.env["HANDRAIL_UNATTENDED"] = "1"
    refusal = plugin.judge(FORCE)
    assert (question.verdict, refusal.verdict) == ("ask", "deny")
    assert "Instead:" in question.reason
    assert refusal.reason.startswith(question.reason)
    assert "nobody can be asked" in refusal.reason
    assert audit_log.records(home, "finding")[-1]["action"] == "deny"
    assert [plugin.judge("git status").verdict, plugin.replay("Stop").verdict] == ["pass", "pass"]
    assert "nobody can be asked" not in plugin.judge("handrail trust --yes").reason


@pytest.mark.parametrize("raw", [b"{", b'{"tool_name": "Bash", "tool_input": {"command": "if ("}}'])
def test_what_cannot_be_checked_does_not_wait_either(plugin, raw):
    assert plugin.send("PreToolUse", raw).verdict == "ask"
    plugin.env["HANDRAIL_UNATTENDED"] = "true"
    assert plugin.send("PreToolUse", raw).verdict == "deny"


def test_a_project_switches_it_on_at_once_and_off_only_with_trust(plugin, home, project):
    path = project / ".claude/handrail.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(SETTING)
    reply = plugin.judge(FORCE)
    assert (reply.verdict, reply.notice) == ("deny", "")
    write_policy(home, SETTING)
    path.write_text(SETTING.replace("true", "false"))
    reply = plugin.judge(FORCE)
    assert reply.verdict == "deny"
    assert "holds back settings.unattended" in reply.notice


@pytest.mark.parametrize("action", ["ask", "deny"])
def test_a_glob_makes_no_gate_of_a_rule_that_replies_or_logs(plugin, home, action):
    write_policy(home, f'enable = ["notify", "lifecycle-log"]\n[actions]\n"*" = "{action}"')
    stop = plugin.replay("Stop")
    assert (stop.verdict, "Finished" in stop.body["terminalSequence"]) == ("pass", True)
    assert plugin.replay("SubagentStop").verdict == "pass"
    assert plugin.judge(FORCE).verdict == action


def test_its_id_still_does(plugin, home):
    write_policy(home, 'enable = ["notify"]\n[actions]\n"notify/finished" = "deny"')
    assert plugin.replay("Stop").verdict == "deny"
