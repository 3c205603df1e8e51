from pathlib import Path

import pytest

from handrail.host import settings
from handrail.host.weakening import is_broad
from support import audit_log

WEAK = {"disableAllHooks": True}
DENY = {"permissions": {"deny": ["Read(.env)"]}}
GATE = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "check"}]}]}}


@pytest.fixture
def blocking(home, window):
    window.write(home / ".config/handrail/handrail.toml", b'[actions]\n"config/weakened" = "deny"\n')


@pytest.mark.parametrize(
    ("before", "after", "loss"),
    [
        ({}, WEAK, "all hooks are disabled"),
        ({}, {"enabledPlugins": {"handrail@handrail": False}}, "Handrail is disabled"),
        ({"enabledPlugins": {"handrail@acme": True}}, {}, "Handrail is disabled"),
        (DENY, {}, "a deny rule is removed: Read(.env)"),
        (DENY, None, "a deny rule is removed: Read(.env)"),
        (DENY, b"[]", "the file is not a JSON object, so a deny rule is removed: Read(.env)"),
        ({}, {"permissions": {"allow": ["Bash(*)"]}}, "a broad allow rule is added: Bash(*)"),
        ({}, {"permissions": {"defaultMode": "bypassPermissions"}}, "permission prompts are bypassed"),
        ({}, {"permissions": {"additionalDirectories": ["~"]}}, "the whole of ~ is opened"),
        ({}, GATE, "a PreToolUse hook is added or changed"),
        (GATE, {}, "a PreToolUse hook is removed or changed"),
        ({}, {"enabledMcpjsonServers": ["db"]}, "an MCP server is approved: db"),
        ({"sandbox": {"enabled": True}}, {}, "the sandbox is off"),
        (
            {},
            {"env": {"XDG_STATE_HOME": "/x"}},
            "XDG_STATE_HOME is set, which moves Handrail's policy or log",
        ),
    ],
)
def test_a_weakening_change_is_marked_and_told(home, window, shared, before, after, loss):
    window.write(shared, before)
    window.start()
    outcome = window.save(shared, after)
    [record] = audit_log.records(home)
    assert record["weakens"] == [loss]
    assert [(f["rule"], f["action"]) for f in record["findings"]] == [("config/weakened", "warn")]
    assert loss in outcome.told
    assert outcome.verdict != "deny"


def test_a_secret_rule_cannot_hide_a_weakening_change(home, project, window, shared):
    window.write(project / ".claude/handrail.toml", b"[secret.a]\nregex = 'disableAllHooks'\n")
    window.write(shared, {})
    window.start()
    assert "all hooks are disabled" in window.save(shared, WEAK).told


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (WEAK, {"disableAllHooks": False}),
        ({}, DENY),
        ({}, {"permissions": {"allow": ["Bash(npm test:*)"]}, "hooks": {"Stop": []}}),
        ({}, {"enabledPlugins": {"handrail@handrail": True, "other@handrail": False}}),
        ({"enabledPlugins": {"handrail@handrail": False}}, {}),
        ({"permissions": {"deny": ["A", "B"]}}, {"permissions": {"deny": ["B", "A"]}}),
        (GATE, {**GATE, "model": "a"}),
        ({"model": "a"}, b"{"),
    ],
)
def test_other_changes_pass_in_silence(home, window, shared, blocking, before, after):
    window.write(shared, before)
    window.start()
    outcome = window.save(shared, after)
    assert (outcome.verdict, outcome.told) == ("pass", "")
    assert "weakens" not in audit_log.records(home)[0]


def test_which_allow_rules_are_broad():
    broad = "Bash|Bash(*)|Bash(:*)|Bash(python3:*)|Bash(sh -c *)|Bash(sudo *)|Edit|Read(//**)|Read(~/**)"
    broad += "|WebFetch|mcp__*|PowerShell(*)"
    narrow = "Bash(terraform:*)|Bash(python -m pytest:*)|Bash(shellcheck *)|Bash(env)|Edit(/**)|Read(~/a/**)"
    narrow += "|WebFetch(domain:example.org)|mcp__db__query|WebSearch|("
    assert [rule for rule in broad.split("|") if not is_broad(rule)] == []
    assert [rule for rule in narrow.split("|") if is_broad(rule)] == []


def test_each_window_is_warned_of_a_change_that_is_recorded_once(home, window, other_window, shared):
    window.start()
    other_window.start()
    assert "all hooks are disabled" in window.save(shared, WEAK).told
    assert "all hooks are disabled" in other_window.notice(shared).told
    assert window.notice(shared).told == ""
    assert len(audit_log.records(home)) == 1


def test_each_window_blocks(home, window, other_window, shared, blocking):
    window.start()
    other_window.start()
    assert window.save(shared, WEAK).verdict == other_window.notice(shared).verdict == "deny"
    change, refusal = audit_log.records(home)
    assert (change["type"], change["findings"][0]["action"]) == ("config-change", "deny")
    assert (refusal["type"], refusal["ids"]) == ("finding", {"session_id": "second"})


def test_a_window_blocks_what_a_newer_one_started_with(window, other_window, shared, blocking):
    window.start()
    window.write(shared, WEAK)
    assert "now in effect" in other_window.start().told
    assert window.notice(shared).verdict == "deny"


def test_a_blocked_change_cannot_ride_in_on_another(home, window, shared, blocking):
    local = shared.with_name("settings.local.json")
    window.start()
    window.save(shared, WEAK)
    assert window.save(shared, {**WEAK, "model": "a"}).verdict == "deny"
    assert f"the blocked change to {shared}" in window.save(local, {"model": "b"}, "local_settings").told
    assert window.save(shared, {"model": "a"}).verdict == "pass"
    assert window.save(local, {"model": "c"}, "local_settings").verdict == "pass"
    assert len(audit_log.records(home)) == 5


@pytest.mark.parametrize("source", ["clear", "compact"])
def test_a_block_outlasts_a_cleared_conversation(window, other_window, shared, blocking, source):
    window.start()
    window.save(shared, WEAK)
    assert other_window.start(source).told == ""
    assert other_window.notice(shared).verdict == "deny"


def test_a_restart_says_that_a_blocked_change_took_effect(home, window, other_window, shared, blocking):
    window.start()
    window.save(shared, WEAK)
    outcome = other_window.start()
    assert "blocked before, and is now in effect" in outcome.told
    assert audit_log.records(home)[-1]["change"] == "took-effect"
    assert other_window.save(shared, {**WEAK, "model": "a"}).verdict == "pass"


def test_what_cannot_be_blocked_is_a_warning(home, project, window, blocking):
    window.start()
    managed = window.save(Path(settings.managed_file()), WEAK, "policy_settings")
    server = window.save(project / ".mcp.json", {"mcpServers": {"db": {"command": "db"}}}, "watched")
    assert managed.verdict == server.verdict == "pass"
    assert "an MCP server is added or changed: db" in server.told
    assert [record["findings"][0]["action"] for record in audit_log.records(home)] == ["warn", "warn"]


def test_an_exception_lifts_the_block(home, window, shared):
    policy = b"""[actions]\n"config/weakened" = "deny"
[except.shared]\nrules = ["config/weakened"]\npaths = [".claude/settings.json"]"""
    window.write(home / ".config/handrail/handrail.toml", policy)
    window.start()
    outcome = window.save(shared, WEAK)
    assert (outcome.verdict, outcome.told) == ("pass", "")
    assert audit_log.records(home)[0]["findings"][0]["exception"] == "user/shared"
