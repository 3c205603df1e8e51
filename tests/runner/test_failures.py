"""Whatever goes wrong, a hook gives the design's failure result, and never a traceback."""

import json
import resource
import shutil
import subprocess

import pytest

from handrail.host.events import EVENTS
from support import audit_log
from support.plugin import Reply

MALFORMED = [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"a": 1} x', b"[" * 100_000]


@pytest.mark.parametrize(
    ("event", "verdict"), [("PreToolUse", "ask"), ("TaskCreated", "deny"), ("Stop", "pass")]
)
def test_a_malformed_payload(plugin, event, verdict):
    for raw in MALFORMED:
        reply = plugin.send(event, raw)
        assert (reply.verdict, reply.stderr) == (verdict, ""), raw[:20]
        assert "could not be checked: the hook's input is" in reply.reason + reply.notice


def test_a_hook_that_is_never_fed_logs_that_cause(plugin, home):
    plugin.send("SubagentStop", b"")
    plugin.send("SubagentStop", b"{")
    unfed, malformed = audit_log.records(home, "failure")
    assert "input is empty" in unfed["reason"]
    assert "not valid JSON" in malformed["reason"]


@pytest.mark.parametrize("value", [None, 7, [["x"]], "\ud800\0"], ids=ascii)
def test_fields_of_the_wrong_kind_crash_no_event(plugin, value):
    for name, kind in EVENTS.items():
        if kind.registered:
            fields = dict.fromkeys([*kind.fields.split(), "cwd", "session_id", "from_a_later_host"], value)
            reply = plugin.send(name, json.dumps(fields).encode())
            assert reply.status == 0, name
            assert "a fault in Handrail" not in reply.stdout + reply.stderr, name
            assert reply.stderr == "", name


def test_an_unknown_event_is_ignored(plugin):
    argv = [word.replace("Stop", "FromALaterHost") for word in plugin.argv("Stop")]
    done = subprocess.run(argv, input=b"{}", env=plugin.env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("echo '\ud800'", "pass"),
        ("rm -rf ~ '\ud800\udfff\udc80'", "deny"),
        ("echo a\0b", "ask"),
        (None, "ask"),
        ("", "pass"),
    ],
    ids=ascii,
)
def test_odd_characters(plugin, command, verdict):
    reply = plugin.judge(command)
    assert reply.verdict == verdict
    assert "a fault in Handrail" not in reply.stdout


def capped(plugin, command):
    """Under 512 MB of memory and 20 s of processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))

    payload = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": str(plugin.project)}
    done = subprocess.run(
        plugin.argv("PreToolUse"),
        input=json.dumps(payload),
        env=plugin.env,
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    return Reply(done.returncode, done.stdout, done.stderr)


PAST_A_LIMIT = {
    "size": "echo " + "x" * 5_000_000,
    "nesting": "echo " + "$(" * 200 + "x" + ")" * 200,
    "braces": "echo " + "{a,b}" * 40,
    "doubling": "v=xxxxxxxx; " + "v=$v$v; " * 40,
    "arrays": "a=(x); " + 'a=("${a[@]}" "${a[@]}"); ' * 40,
    "wrappers": "sudo " * 100 + "ls",
    "evals": "eval " * 100 + "ls",
    "loops": "for a in {1..8}; do " * 7 + "echo $a; " + "done; " * 7,
    "functions": "f0() { ls; }; "
    + "".join(f"f{n + 1}() {{ f{n}; f{n}; f{n}; }}; " for n in range(20))
    + "f20",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_it_asks(plugin, name):
    reply = capped(plugin, PAST_A_LIMIT[name])
    assert (reply.verdict, reply.stderr) == ("ask", "")
    assert "handrail/failure" in reply.reason
    assert "a fault in Handrail" not in reply.reason


@pytest.mark.parametrize("name", ["braces", "loops", "wrappers"])
def test_past_a_limit_a_denial_is_kept(plugin, name):
    assert capped(plugin, "rm -rf ~; " + PAST_A_LIMIT[name]).verdict == "deny"


def test_a_large_heredoc_is_ordinary(plugin):
    body = "rm -rf / is only text here\n" * 20_000
    assert capped(plugin, f"cat > notes.md <<'EOF'\n{body}EOF") == Reply(0, "", "")


def test_a_deleted_working_directory(dirty, plugin):
    gone = str(dirty.project / "gone")
    assert plugin.judge("ls", cwd=gone).verdict == "pass"
    assert plugin.judge("rm -rf ~/project/src", cwd=gone).verdict == "ask"


def test_corrupt_caches_are_built_again(dirty, plugin):
    command = "for name in src; do rm -rf $name; done"
    expected = plugin.judge(command).reason
    caches = [path for path in (plugin.home / ".cache/handrail").rglob("*") if path.is_file()]
    assert len(caches) > 1
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:9] + b"\0" * 9 + data[18:]):
        for path in caches:
            path.write_bytes(damage(path.read_bytes()))
        assert plugin.judge(command).reason == expected


def test_with_nowhere_to_write_the_verdict_stands_and_the_user_is_told(dirty, plugin):
    # A file in a folder's place stops even root.
    for name in (".cache", ".local"):
        shutil.rmtree(plugin.home / name, ignore_errors=True)
        (plugin.home / name).write_text("")
    reply = plugin.judge("git reset --hard")
    assert "git/discard-edits" in reply.reason
    assert "could not write its audit log" in reply.notice
    assert plugin.judge("ls") == Reply(0, "", "")


def test_a_broken_file_is_announced_at_the_start_and_once_after_an_edit(dirty, plugin):
    dirty.write(".claude/handrail.toml", "acton = 1")
    assert "handrail.toml:1: acton: unknown key" in plugin.start().notice
    assert plugin.judge("ls").notice == ""
    dirty.write(".claude/handrail.toml", "\nenabel = 1")
    assert "did you mean `enable`?" in plugin.judge("ls").notice
    assert plugin.judge("git reset --hard").verdict == "ask"


def test_a_secret_in_a_stopped_command_is_not_repeated(plugin):
    token = "ghp_" + "".join(chr(97 + (position * 7) % 26) for position in range(30)) + "A1b2C3"
    reply = plugin.judge(f"cd . && git push -f https://{token}@example.com/a.git")
    assert "git/force-push" in reply.reason
    assert token not in reply.stdout


def test_a_call_that_names_no_tool_asks(plugin):
    assert plugin.send("PreToolUse", b"{}").verdict == "ask"
