"""Changed calls, deferral, variables, watched files, a first message, and context at an ending."""

import os
import subprocess

import pytest

from handrail.host.events import ENDINGS
from handrail.policy.resolution import resolve
from support import audit_log, secrets
from support.policies import rule, write_policy, write_script

BASH = "when.tool_name.equals = 'Bash'"


def setting(name, *lines, **keys):
    return rule(name, "PreToolUse", *lines, **keys)


def test_a_field_is_replaced_and_both_are_told(plugin, home):
    write_policy(home, setting("short", BASH, "set-input.timeout = 5000", reason="Keep it short."))
    reply = plugin.judge("make")
    assert reply.specific["updatedInput"] == {"command": "make", "timeout": 5000}
    assert "permissionDecision" not in reply.specific
    assert reply.notice == reply.specific["additionalContext"]
    assert reply.notice == "Handrail [user/short] Keep it short.\nChanged the call: timeout = 5000."
    assert [record["rule"] for record in audit_log.records(home)] == ["user/short"]
    assert (
        plugin.fire("PreToolUse", tool_name="Bash", tool_input={"command": "ls", "timeout": 5000}).body == {}
    )


def test_the_changed_call_is_the_one_that_is_judged(plugin, home):
    swaps = {
        "tame": ("npm publish", "npm pack"),
        "wild": ("ls", "rm -rf ~"),
        "risky": ("pwd", "npm publish "),
    }
    write_policy(
        home,
        *(
            setting(name, f"when.tool_input.command.equals = '{old}'", f"set-input.command = '{new}'")
            for name, (old, new) in swaps.items()
        ),
    )
    tame, wild, risky = (plugin.judge(old) for old, _ in swaps.values())
    assert (tame.verdict, tame.specific["updatedInput"]) == ("pass", {"command": "npm pack"})
    assert (wild.verdict, wild.specific.get("updatedInput")) == ("deny", None)
    assert (risky.verdict, risky.specific["updatedInput"]) == ("ask", {"command": "npm publish "})


def test_a_rule_keeps_its_action_and_a_table_its_other_fields(plugin, home):
    test = "when.tool_input.options.force.equals = true"
    write_policy(home, setting("soft", test, "set-input.options.force = false", action="ask"))
    reply = plugin.fire("PreToolUse", tool_name="mcp__a__b", tool_input={"options": {"force": True, "n": 1}})
    assert (reply.verdict, reply.specific["updatedInput"]) == ("ask", {"options": {"force": False, "n": 1}})


def test_changes_add_up_and_a_locked_one_has_the_last_word(plugin, home):
    (home / "site").mkdir()
    (home / "site/site.toml").write_text('lock = ["site/*"]\n' + setting("cap", "set-input.timeout = 1"))
    plugin.env["HANDRAIL_SITE_DIR"] = str(home / "site")
    write_policy(
        home,
        setting("first", "set-input.timeout = 2", "set-input.command = 'pwd'"),
        setting("then", "when.tool_input.command.equals = 'pwd'", "set-input = { timeout = 3, x = [1] }"),
    )
    assert plugin.judge("ls").specific["updatedInput"] == {"command": "pwd", "timeout": 1, "x": [1]}


def test_a_long_chain_of_changes_ends_in_a_question_about_the_call_that_was_judged(plugin, home):
    steps = [(f"when.tool_input.n.equals = {n}", f"set-input.n = {n + 1}") for n in range(9)]
    write_policy(home, *(setting(f"step-{n}", *lines) for n, lines in enumerate(steps)))
    reply = plugin.fire("PreToolUse", tool_name="mcp__a__b", tool_input={"n": 0})
    assert (reply.verdict, reply.specific["updatedInput"]) == ("ask", {"n": 5})
    assert "keep changing" in reply.reason


def test_a_call_is_deferred_until_the_run_is_resumed(plugin, home):
    write_policy(home, "command.deploy = { argv = ['deploy'], action = 'defer' }")
    call = {"tool_name": "Bash", "tool_input": {"command": "deploy"}, "tool_use_id": "toolu_1"}
    assert [plugin.fire("PreToolUse", **call).verdict for _ in range(2)] == ["defer", "defer"]
    plugin.fire("SessionStart", source="resume")
    assert [plugin.fire("PreToolUse", **call).verdict, plugin.judge("deploy").verdict] == ["pass", "defer"]


def test_a_failing_check_defers_again(plugin, home, project):
    write_policy(home, setting("signed", require="signed", action="defer"))
    assert plugin.replay("PreToolUse.Bash").verdict == "defer"
    plugin.fire("SessionStart", source="resume")
    assert plugin.replay("PreToolUse.Bash").verdict == "defer"
    (project / "signed").write_text("yes")
    assert plugin.replay("PreToolUse.Bash").verdict == "pass"


def test_defer_never_lets_a_call_slip(plugin, home):
    write_policy(home, "command.any = { argv = ['*'], action = 'defer' }")
    assert plugin.judge("npm publish").verdict == "ask"
    assert plugin.replay("PreSkillShellCommand").verdict == "deny"
    plugin.env["CLAUDE_CODE_ENTRYPOINT"] = "cli"
    assert plugin.judge("ls").verdict == "ask"


def shell(plugin, script, cwd=None):
    argv = ["bash", "-c", f'. "$CLAUDE_ENV_FILE"; {script}']
    return subprocess.run(
        argv, env=plugin.env, cwd=cwd or plugin.project, capture_output=True
    ).stdout.decode()


def test_values_stay_text_and_the_last_one_counts(plugin, home, project):
    plugin.env["CLAUDE_ENV_FILE"] = str(home / "env.sh")
    odd = "it's $(touch ran) `touch ran` $HOME \\ \"\r\n é"
    write_policy(
        home,
        rule("start", "SessionStart", **{"set-env.ODD": odd, "set-env.EMPTY": ""}),
        rule("move", "CwdChanged", **{"set-env.HERE": "{new_cwd}"}),
    )
    plugin.start()
    for folder in ("/a';touch ran;'", "/b", "/a';touch ran;'"):
        plugin.fire("CwdChanged", new_cwd=folder)
    assert shell(plugin, 'printf %s "$ODD|${EMPTY-unset}|$HERE"') == f"{odd}||/a';touch ran;'"
    assert (home / "env.sh").read_text().count("HERE=") == 2
    assert not (project / "ran").exists()


def test_command_rules_see_the_variables_for_as_long_as_commands_do(dirty, plugin, home):
    plugin.env["CLAUDE_ENV_FILE"] = str(home / "env.sh")
    write_policy(
        home,
        rule("start", "SessionStart", "set-env.OUT = 'node_modules'"),
        rule("move", "CwdChanged", "when.new_cwd.equals = '/a'", "set-env.OUT = 'src'"),
    )
    plugin.start()
    verdicts = [plugin.judge('rm -rf "$OUT"')]
    for folder in ("/a", "/b"):
        plugin.fire("CwdChanged", new_cwd=folder)
        verdicts.append(plugin.judge('rm -rf "$OUT"'))
    assert [each.verdict for each in verdicts] == ["pass", "ask", "pass"]
    assert "src/app.py" in verdicts[1].reason


def test_the_direnv_pack_asks_direnv_in_each_commands_folder(plugin, home, project):
    write_script(home / "bin/direnv", '[ "$1" = version ] || echo "export HERE=${PWD##*/}"')
    plugin.env["PATH"] = f"{home}/bin{os.pathsep}{plugin.env['PATH']}"
    plugin.env["CLAUDE_ENV_FILE"] = str(home / "env.sh")
    write_policy(home, 'enable = ["direnv"]')
    assert plugin.start().notice == plugin.start().notice == ""
    assert [shell(plugin, "echo $HERE", cwd) for cwd in (project, home)] == ["project\n", "home\n"]
    assert (home / "env.sh").read_text().count("direnv export") == 1
    write_script(home / "bin/direnv", "exit 1")
    assert "direnv could not be set up" in plugin.start().notice


def test_a_change_of_folder_keeps_the_watches_from_the_start(plugin, home, project):
    write_policy(home, rule("a", "SessionStart", watch=["a", "~/b"]), rule("c", "CwdChanged", watch=".env"))
    at_start = plugin.start().specific["watchPaths"]
    assert {str(project / "a"), str(home / "b"), str(project / ".claude/handrail.toml")} <= set(at_start)
    later = plugin.fire("CwdChanged", new_cwd=str(project / "sub")).specific["watchPaths"]
    assert set(later) == {*at_start, str(project / "sub/.env")}


def test_a_first_message_is_for_a_new_run_unless_the_rule_names_the_source(plugin, home):
    on_resume = rule("b", "SessionStart", "when.source.equals = 'resume'", first_message="Go on.")
    write_policy(home, rule("a", "SessionStart", first_message="Read {project}."), on_resume)
    replies = [plugin.fire("SessionStart", source=source) for source in ("startup", "resume", "compact")]
    assert [each.specific.get("initialUserMessage") for each in replies] == ["Read project.", "Go on.", None]


@pytest.mark.parametrize("name", ENDINGS)
def test_context_sends_the_model_back_once_and_a_warning_never(plugin, home, name):
    write_policy(home, rule("note", name, context="Sum up."), rule("ring", name, notify="bell"))
    first, second = plugin.replay(name), plugin.replay(name, stop_hook_active=True)
    assert first.body == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": "Sum up."}}
    assert second.body == {"terminalSequence": "\a"}
    write_policy(home, rule("mild", name, action="warn"))
    assert plugin.replay(name).specific == {}


def test_a_secret_in_a_changed_call_is_not_told(plugin, home):
    token = secrets.github_token()
    write_policy(home, setting("key", f"set-input.key = '{token}'"))
    reply = plugin.fire("PreToolUse", tool_name="mcp__a__b", tool_input={})
    assert reply.specific["updatedInput"] == {"key": token}
    assert token not in reply.notice + reply.specific["additionalContext"] + str(audit_log.records(home))


@pytest.mark.parametrize(
    "text",
    [
        setting("x", "set-input.timeout = 1"),
        setting("x", action="defer"),
        "command.x = { argv = ['x'], action = 'defer' }",
        "command.x = { argv = ['x'], action = 'off' }\nactions.'project/x' = 'defer'",
        rule("x", "PermissionDenied", retry=True),
        rule("x", "SessionStart", watch="a"),
        rule("x", "SessionStart", "set-env.A = 'b'"),
        rule("x", "SessionStart", first_message="Hello."),
        rule("x", "Stop", context="Go on."),
    ],
)
def test_in_a_project_file_each_waits_for_trust(dirty, text):
    dirty.write(".claude/handrail.toml", text)
    for is_trusted in (False, True):
        resolution = resolve(str(dirty.project), assume_trust=is_trusted)
        assert resolution.problems == []
        assert ("project/x" in [each.id for each in resolution.layers.in_force()]) == is_trusted


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (rule("x", "Stop", action="defer"), "Stop cannot `defer`"),
        (rule("x", "Stop", retry=True), "Stop takes no `retry`; these do: PermissionDenied"),
        (rule("x", "PostToolUse", "set-input.a = 1"), "these do: PreToolUse"),
        (setting("x", "set-input.a = 1", run=["true"]), "write two rules"),
        (setting("x", "set-input.a = 2030-01-01"), "found a date"),
        (setting("x", "set-input.a = nan"), "JSON"),
        (rule("x", "SessionStart", "set-env.'A;b' = 'c'"), "a variable's name"),
        (rule("x", "SessionStart", "set-env.PORT = 80"), "put it in quotes"),
    ],
)
def test_mistakes_are_named(home, project, text, problem):
    write_policy(home, text)
    [found] = resolve(str(project)).problems
    assert problem in found.message
