import hashlib
import json
import os
import secrets
import time
from pathlib import Path

import pytest

from handrail.audit import file_states
from handrail.host import settings
from handrail.policy import sources
from support import audit_log

TERRAFORM = {"permissions": {"allow": ["Bash(terraform:*)"]}}
ADDED = [{"key": "permissions.allow", "change": "added", "after": "Bash(terraform:*)"}]


def test_the_first_start_records_nothing(home, window, shared):
    window.write(shared, {"disableAllHooks": True})
    assert window.start().told == ""
    assert audit_log.records(home) == []


def test_keys_and_list_entries_are_told_apart(home, window, shared):
    window.write(shared, {"model": "a", "theme": "dark", "permissions": {"allow": ["Read(a)", "Read(b)"]}})
    window.start()
    window.save(shared, {"model": "b", "a.b": None, "permissions": {"allow": ["Read(c)", "Read(b)"]}})
    [record] = audit_log.records(home)
    assert record["changes"] == [
        {"key": "model", "change": "changed", "before": "a", "after": "b"},
        {"key": "theme", "change": "removed", "before": "dark"},
        {"key": "permissions.allow", "change": "removed", "before": "Read(a)"},
        {"key": '"a.b"', "change": "added", "after": None},
        {"key": "permissions.allow", "change": "added", "after": "Read(c)"},
    ]
    assert (record["source"], record["subject"]) == ("project_settings", str(shared))


def test_creation_damage_repair_and_deletion(home, window, shared):
    window.start()
    for content in (TERRAFORM, b'{"permissions": ', {**TERRAFORM, "model": "a"}, None):
        window.save(shared, content)
    created, damaged, repaired, deleted = found = audit_log.records(home)
    assert [record["change"] for record in found] == ["created", "modified", "modified", "deleted"]
    assert [r.get("hash_before") for r in found[1:]] == [r["hash_after"] for r in found[:-1]]
    assert "hash_before" not in created and "hash_after" not in deleted
    assert damaged["problem"] == "is not valid JSON (line 1, column 17)"
    assert repaired["changes"] == [{"key": "model", "change": "added", "after": "a"}]


@pytest.mark.parametrize("source", ["user_settings", "local_settings", "policy_settings"])
def test_the_other_settings_files(home, project, window, source):
    path = {
        "user_settings": home / ".claude/settings.json",
        "local_settings": project / ".claude/settings.local.json",
        "policy_settings": Path(settings.managed_file()),
    }[source]
    window.start()
    window.save(path, TERRAFORM, source)
    [record] = audit_log.records(home)
    assert (record["source"], record["change"], record["changes"]) == (source, "created", ADDED)


def test_managed_settings_without_a_file(home, window):
    window.notice(None, "policy_settings")
    assert [record["source"] for record in audit_log.records(home)] == ["policy_settings"]


def test_a_change_before_any_start_is_recorded_whole(home, window, shared):
    window.save(shared, TERRAFORM)
    [record] = audit_log.records(home)
    assert (record["change"], record["changes"]) == ("first-seen", ADDED)


def test_skills_are_followed_by_hash_open_or_closed(home, project, window):
    first, second = (project / f".claude/skills/{name}/SKILL.md" for name in ("first", "second"))
    window.start()
    window.save(first, b"private words", "skills")
    window.write(first, None)
    window.write(second, b"more private words")
    window.start()
    window.start()
    found = [(record["subject"], record["change"]) for record in audit_log.records(home)]
    assert found == [(str(first), "created"), (str(second), "created"), (str(first), "deleted")]
    assert "private words" not in audit_log.stored_text(home)


def test_a_change_made_while_closed_is_recorded_once(home, window, other_window, shared):
    window.start()
    window.write(shared, TERRAFORM)
    other_window.start()
    other_window.start()
    [record] = audit_log.records(home)
    assert (record["event"], record["changes"]) == ("SessionStart", ADDED)


def test_two_windows_record_one_change_once(home, window, other_window, shared, tmp_path):
    window.start()
    other_window.start()
    window.save(shared, TERRAFORM)
    (tmp_path / "link").symlink_to(window.project)
    other_window.notice(tmp_path / "link/.claude/settings.json")
    assert len(audit_log.records(home)) == 1


def test_handrails_own_files_are_watched(home, project, window, tmp_path, monkeypatch):
    site = tmp_path.resolve() / "site/rules.toml"
    monkeypatch.setenv("HANDRAIL_SITE_DIR", str(site.parent))
    window.write(site, b"")
    own = [home / ".config/handrail/handrail.toml", project / ".claude/handrail.toml", site]
    trust = Path(sources.trust_file(str(project)))
    assert set(window.start().watch_paths) >= set(map(str, [*own, trust, project / ".mcp.json"]))
    for path in own:
        window.save(path, b'[actions]\n"tasks/*" = "off"\n', "watched")
    window.save(trust, {"version": 1}, "watched")
    window.save(project / "another-hooks.json", {}, "watched")
    found = audit_log.records(home)
    assert [record["source"] for record in found] == ["handrail_policy"] * 3 + ["handrail_trust"]
    assert found[0]["changes"] == [{"key": "actions.tasks/*", "change": "added", "after": "off"}]


def test_a_broken_policy_file_is_recorded_without_its_text(home, project, window):
    window.start()
    window.save(project / ".claude/handrail.toml", b"[private words", "watched")
    assert "not TOML" in audit_log.records(home)[0]["problem"]
    assert "private words" not in audit_log.stored_text(home)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("  ", "\t").encode() + b"\n\n",
    ],
)
def test_settings_as_editors_save_them(home, window, shared, saved):
    window.start()
    window.save(shared, saved(json.dumps(TERRAFORM, indent=2)))
    assert audit_log.records(home)[0]["changes"] == ADDED


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", None),
        (b'{"a": "caf\xe9 \\ud800 \\u0000", "b": 1e999, "c": NaN}', None),
        (b"[1]", "is not a JSON object"),
        (b"// note\n{}", "is not valid JSON (line 1, column 1)"),
        (b" " * (file_states.MAX_FILE_BYTES + 1), file_states.TOO_LARGE),
        (b"[" * 200_000, file_states.TOO_LARGE),
        (b'{"a":' * 50 + b"1" + b"}" * 50, file_states.TOO_LARGE),
        (json.dumps({"a": list(range(file_states.MAX_ENTRIES + 1))}).encode(), file_states.TOO_LARGE),
    ],
    ids=range(8),
)
def test_odd_content_gives_one_record(home, window, shared, content, problem):
    window.start()
    window.save(shared, content)
    assert [record.get("problem") for record in audit_log.records(home)] == [problem]


def test_a_pipe_in_place_of_settings_is_not_opened(home, window, shared):
    window.start()
    shared.parent.mkdir()
    os.mkfifo(shared)
    window.notice(shared)
    assert audit_log.records(home)[0]["problem"] == "is not a regular file"


def test_a_long_list_of_changes_says_how_many_are_left_out(home, window, shared):
    window.save(shared, {"permissions": {"allow": [f"Read({number})" for number in range(250)]}})
    [record] = audit_log.records(home)
    assert (len(record["changes"]), record["changes_omitted"]) == (200, 50)


def test_a_changed_env_value_is_reported_but_cannot_be_guessed(home, window, shared):
    window.write(shared, {"env": {"PIN": "zq1", "SAME": "zq3"}})
    window.start()
    window.save(shared, {"env": {"PIN": "zq2", "SAME": "zq3"}})
    hidden = {"key": "env.PIN", "change": "changed", "before": "[hidden]", "after": "[hidden]"}
    assert audit_log.records(home)[0]["changes"] == [hidden]
    stored = audit_log.stored_text(home)
    assert not [value for value in ("zq1", "zq2", "zq3") if value in stored]
    assert hashlib.sha256(shared.read_bytes()).hexdigest()[:16] not in stored


@pytest.mark.parametrize(
    "server",
    [
        {"env": {"A": "@"}},
        {"env": ["A=@"]},
        {"headers": {"X-Team": "@"}},
        {"oauth": {"clientSecret": "@"}},
        {"url": "https://example.invalid/mcp?a=1&sig=@"},
        {"args": ["--token", "@"]},
        {"args": ["--api-key=@"]},
        {"args": ["run", "-e", "COLOUR=@"]},
        {"args": ["--header", "X-Team: @"]},
        {"args": ["COLOUR=@"]},
        {"list": [{"env": {"A": "@"}}]},
    ],
)
def test_credentials_of_any_look_stay_out(home, project, window, server):
    window.start()
    content = json.dumps({"mcpServers": {"db": {"command": "db-server", **server}}}).replace("@", "plainword")
    window.save(project / ".mcp.json", content.encode(), "watched")
    stored = audit_log.stored_text(home)
    assert "db-server" in stored and "plainword" not in stored


def test_a_token_stays_out_wherever_it_is(home, window, shared):
    token = "ghp_" + secrets.token_hex(18)
    window.start()
    hook = {"hooks": [{"type": "command", "command": f"notify {token}"}]}
    outcome = window.save(shared, {token: 1, "hooks": {"Stop": [hook]}, "enabledMcpjsonServers": [token]})
    assert "notify " in audit_log.stored_text(home)
    assert token[4:] not in audit_log.stored_text(home) + outcome.told


def test_a_lost_key_starts_afresh_without_false_changes(home, window, shared):
    window.write(shared, TERRAFORM)
    window.start()
    (audit_log.folder(home).parent / "snapshots.key").write_bytes(b"")
    window.start()
    assert audit_log.records(home) == []


def test_a_start_prunes_idle_conversations_and_old_days(home, window, other_window, shared, monkeypatch):
    long_ago = time.time() - 100 * 86400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: long_ago)
        other_window.save(shared, TERRAFORM)
    sessions = audit_log.folder(home).parent / "sessions"
    os.utime(sessions / "second", (long_ago, long_ago))
    window.start()
    assert [path.name for path in sessions.iterdir()] == ["first"]
    assert [record["type"] for record in audit_log.records(home)] == ["pruned"]


def test_a_start_prunes_caches_drafts_and_unused_baselines(home, window, shared):
    window.start()
    state, cache = audit_log.folder(home).parent, home / ".cache/handrail"
    in_use = set(state.glob("snapshots/*"))
    expired = [cache / "policy/gone-1.cpython-39", cache / "tables.7.tmp", state / "snapshots/gone.json"]
    expired += [state / "trust/a.json.7.tmp", state / "placeholder-v1.key.7.new"]
    kept = [state / "trust/a.json", state / "snapshots/store/HEAD"]
    for path in [*expired, *kept, state / "trust/being-written.tmp"]:
        window.write(path, b"{}")
    long_ago = time.time() - 200 * 24 * 60 * 60
    for path in [*in_use, *expired, *kept, state / "snapshots/store"]:
        os.utime(path, (long_ago, long_ago))
    window.start()
    assert [path for path in expired if path.exists()] == []
    assert all(path.exists() for path in [*in_use, *kept, state / "trust/being-written.tmp"])
