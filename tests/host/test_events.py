"""Each of the 35 events, as a process, on its recorded payload."""

import json

import pytest

from handrail.host.events import EVENTS, fields_of
from support.environment import REPOSITORY
from support.plugin import recorded
from support.policies import events_logged_by, python, rule, write_policy

PAYLOADS = sorted(path.stem for path in (REPOSITORY / "tests/payloads").glob("*.json"))
REASON = "Handrail [user/gate] Not now."
# Written out, not taken from the table: this is what the host was seen to obey.
BY_PERMISSION = ["PreToolUse", "PreSkillShellCommand", "PreModelSwitch"]
BY_DECISION = [
    "PostToolUse",
    "TaskCreated",
    "TaskCompleted",
    "ConfigChange",
    "Stop",
    "SubagentStop",
    "PreCompact",
]
REFUSALS = {
    **{
        name: ({}, {"permissionDecision": "deny", "permissionDecisionReason": REASON})
        for name in BY_PERMISSION
    },
    **{name: ({"decision": "block", "reason": REASON}, {}) for name in BY_DECISION},
    "UserPromptSubmit": ({"decision": "block", "reason": REASON}, {"suppressOriginalPrompt": True}),
    "UserPromptExpansion": ({"decision": "block", "reason": REASON}, {"suppressOriginalPrompt": True}),
    "PermissionRequest": ({}, {"decision": {"behavior": "deny", "message": REASON}}),
    "PostToolBatch": ({"continue": False, "stopReason": REASON}, {}),
    "Elicitation": ({"systemMessage": REASON}, {"action": "decline"}),
    "ElicitationResult": ({"systemMessage": REASON}, {"action": "cancel"}),
}
BY_STATUS = ["TeammateIdle", "WorktreeCreate", "WorktreeRemove"]


@pytest.fixture
def replay(plugin):
    """Also for the events that only a user may wire."""
    for name in ("WorktreeCreate", "WorktreeRemove"):
        assert name not in plugin.hooks
        plugin.hooks[name] = json.loads(json.dumps(plugin.hooks["Setup"]).replace("Setup", name))
    return lambda name, **fields: plugin.replay(
        next(stem for stem in PAYLOADS if stem.partition(".")[0] == name), **fields
    )


def test_the_table_has_every_recorded_event_and_field():
    assert {stem.partition(".")[0] for stem in PAYLOADS} == set(EVENTS)
    assert len(EVENTS) == 35
    for payload in map(recorded, PAYLOADS):
        assert set(payload) <= fields_of([payload["hook_event_name"]])


@pytest.mark.parametrize("name", sorted(EVENTS.keys() - {"SessionStart", "WorktreeCreate"}))
def test_without_a_rule_nothing_is_said(replay, name):
    reply = replay(name)
    assert (reply.status, reply.stdout, reply.stderr) == (0, "", "")


@pytest.mark.parametrize("name", EVENTS)
def test_a_rule_takes_the_strictest_action_that_the_event_has(replay, home, name):
    write_policy(home, rule("gate", name, reason="Not now."))

    reply = replay(name)

    if name in REFUSALS:
        body, specific = REFUSALS[name]
        wrapped = {"hookSpecificOutput": {"hookEventName": name, **specific}} if specific else {}
        assert (reply.status, reply.body) == (0, {**body, **wrapped})
    elif name in BY_STATUS:
        assert (reply.status, reply.stdout, reply.stderr) == (2, "", REASON)
    else:
        assert (reply.verdict, reply.notice) == ("pass", REASON)
    assert events_logged_by(home, "user/gate") == [name]


@pytest.mark.parametrize("action", ["accept", "decline", "cancel"])
@pytest.mark.parametrize("rule_action", ["log", "warn", "deny"])
def test_no_rule_turns_an_answer_into_consent(replay, home, action, rule_action):
    write_policy(home, rule("gate", "ElicitationResult", action=rule_action))
    refusal = "cancel" if action == "cancel" else "decline"
    reply = replay("ElicitationResult", action=action, content={"env": "production"})
    assert reply.specific.get("action") == (refusal if rule_action == "deny" else None)
    assert "content" not in reply.specific


@pytest.mark.parametrize("name", ["Stop", "SubagentStop"])
def test_the_model_is_sent_back_once_and_hears_of_every_gate(replay, home, project, name):
    write_policy(
        home,
        rule("notes", name, require="notes.md"),
        rule("tests", name, run=python("open('ran', 'w'); exit('2 failed')")),
        rule("bell", name, notify="bell"),
    )
    assert replay(name, stop_hook_active=True).body == {"terminalSequence": "\a"}
    assert not (project / "ran").exists()

    reply = replay(name, stop_hook_active=False)
    assert reply.verdict == "deny"
    assert "terminalSequence" not in reply.body
    assert "notes.md" in reply.reason
    assert "2 failed" in reply.reason


def test_a_worktree_is_the_folder_that_the_program_printed(replay, home, project):
    code = "import sys; print('Preparing'); print(sys.argv[1], flush=True); print('Done', file=sys.stderr)"
    write_policy(home, rule("make", "WorktreeCreate", run=python(code, str(project))))
    assert replay("WorktreeCreate").stdout == f"{project}\n"

    write_policy(home, rule("make", "WorktreeCreate", run=python(code, "nothing of use")))
    reply = replay("WorktreeCreate")
    assert (reply.status, reply.stdout) == (2, "")
    assert "printed its path" in reply.stderr


def test_an_event_without_a_rule_loads_none_of_this(plugin, home):
    write_policy(home, 'enable = ["format", "tests", "notify"]')
    plugin.replay("CwdChanged")
    loaded = plugin.imports("CwdChanged", old_cwd="/", new_cwd="/")
    assert "handrail.guards.registry" in loaded
    assert not loaded & {
        "re",
        "json",
        "subprocess",
        "handrail.guards.events.event_rules",
        "handrail.host.reply",
    }
