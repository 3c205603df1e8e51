import os
import pwd
import secrets

import pytest

from handrail import __version__, policy
from handrail.audit import masking, recorder
from handrail.base.errors import HandrailError
from handrail.base.outcome import Finding, Outcome
from handrail.host.payload import Event
from support import audit_log
from support.command_line import write


def record(project, *findings, records=(), with_policy=True):
    payload = {"session_id": "s1", "tool_use_id": "t1", "tool_name": "Bash", "cwd": str(project)}
    outcome = Outcome()
    outcome.findings += findings
    outcome.records += records
    recorder.record(Event(payload, "PreToolUse"), policy.load(str(project)) if with_policy else None, outcome)


def test_a_finding_with_all_its_members(home, project):
    record(project, Finding("a/b", "deny", "Why.", detail="What.", subject="ls", origin="x.toml"))
    [written] = audit_log.records(home)
    assert {name: written[name] for name in written.keys() - {"time", "prev", "hash"}} == {
        "version": 1,
        "seq": 1,
        "type": "finding",
        "event": "PreToolUse",
        "project": str(project),
        "tool": "Bash",
        "ids": {"session_id": "s1", "tool_use_id": "t1"},
        "action": "deny",
        "rule": "a/b",
        "origin": "x.toml",
        "reason": "Why.",
        "detail": "What.",
        "subject": "ls",
        "user": pwd.getpwuid(os.getuid()).pw_name,
        "host": os.uname().nodename,
        "handrail_version": __version__,
        "policy_hash": policy.load(str(project)).hash,
    }


def test_a_user_without_an_account_is_a_number(home, project, monkeypatch):
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    record(project, Finding("a/b", "deny", ""))
    assert audit_log.records(home)[0]["user"] == str(os.getuid())


def test_the_policys_hash_follows_its_content_alone(home):
    def hash_of(name, text):
        write(home / name / ".claude/handrail.toml", text)
        return policy.load(str(home / name)).hash

    first = hash_of("a", 'actions."git/*" = "deny"')
    assert hash_of("b", '# The same.\r\n[actions]\r\n"git/*"="deny"\r\n') == first
    assert hash_of("c", 'actions."cloud/*" = "deny"') != first


def test_every_kind_is_a_record(home, project):
    findings = [Finding("a/b", action, "") for action in ("ask", "warn", "log")]
    findings += [Finding("a/b", "deny", "", lifted_by="user/ok"), Finding("handrail/failure", "ask", "")]
    record(project, *findings, records=[{"type": "redaction", "kinds": {"github-token": 2}, "subject": "x"}])
    written = audit_log.records(home)
    assert [each["type"] for each in written] == ["finding"] * 3 + ["exception", "failure", "redaction"]
    assert (written[3]["exception"], written[5]["kinds"]) == ("user/ok", {"github-token": 2})


def test_a_secret_is_redacted_before_it_is_cut(home, project):
    token = "ghp_" + secrets.token_hex(18)
    command = "x " * (masking.MAX_TEXT // 2 - 10) + token + " y" * 100
    record(
        project,
        Finding("a/b", "deny", token, subject=command),
        records=[{"type": "x", "a": [{token: token}]}],
    )
    assert token[4:14] not in audit_log.stored_text(home)
    assert len(audit_log.records(home)[0]["subject"]) == masking.MAX_TEXT


def test_any_text_survives_as_one_line_of_ascii(home, project):
    text = "a\0b\ud800c\x1b[2J\n\u2028é\x7f"
    record(project, Finding("a/b", "deny", "", subject=text))
    line = audit_log.segments(home)[0].read_text(encoding="ascii")
    assert line[:-1].isprintable()
    assert audit_log.records(home)[0]["subject"] == text


@pytest.mark.parametrize("fault", [None, HandrailError, ZeroDivisionError, "hang"])
def test_without_a_redactor_the_text_is_left_out(home, project, monkeypatch, fault):
    def mask_for(*_):
        while fault == "hang":
            pass
        raise fault("broken")

    monkeypatch.setattr(masking, "mask_for", mask_for)
    monkeypatch.setattr(recorder, "MASKING_SECONDS", 0.05)
    finding = Finding("a/b", "deny", "private", detail="private", subject="private")
    change = {"type": "config-change", "source": "mcp", "subject": "x", "findings": [finding]}
    change["difference"] = {"changes": ["private"]}
    try:
        record(project, finding, records=[change], with_policy=bool(fault))
    except ZeroDivisionError:
        assert fault is ZeroDivisionError
    first, second = audit_log.records(home)
    assert (first["rule"], first["text_withheld"], second["findings"][0]["rule"]) == ("a/b", True, "a/b")
    assert "private" not in audit_log.stored_text(home)
