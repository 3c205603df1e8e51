import json
import shutil
import time
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from handrail.audit import reader, writer
from handrail.cli.group import handrail
from support import audit_log
from support.environment import REPOSITORY


@pytest.fixture(autouse=True)
def version_1(home, monkeypatch):
    """Records 2 to 4 are of 1 January 2026 at noon UTC, and 5 to 9 of the day after."""
    shutil.copytree(REPOSITORY / "tests/audit/version-1", audit_log.folder(home))
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC-2")
        time.tzset()
        yield
    time.tzset()


def log(*args):
    return CliRunner().invoke(handrail, ["log", *args], catch_exceptions=False)


def numbers(result):
    return [json.loads(line)["seq"] for line in result.output.splitlines() if line.startswith("{")]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ("", [2, 3, 4, 5, 6, 7, 8, 9]),
        ("--limit 0", [2, 3, 4, 5, 6, 7, 8, 9]),
        ("--limit 6", [4, 5, 6, 7, 8, 9]),
        ("--since 2026-01-02", [5, 6, 7, 8, 9]),
        ("--until 2026-01-01", [2, 3, 4]),
        ("--until 2026-01-01T13:59", []),
        ("--until 2026-01-01T12:01:00Z", [2, 3, 4]),
        ("--since 1m", []),
        ("--since 9000w -n 1", [9]),
        ("--event taskcreated --event PostToolUse", [5, 6]),
        ("--rule git/* --rule config/weakened", [2, 3, 9]),
        ("--rule git --rule config/weakened", [2, 3, 9]),
        ("--action ask", [2, 7]),
        ("--type redaction", [5]),
        ("--project /home/dev/blog/", [5, 6]),
        ("--project /home/dev/bl", []),
        ("--session session-b", [5, 6]),
    ],
)
def test_filters(args, expected):
    result = log("--json", *args.split())
    assert (result.exit_code, numbers(result)) == (0, expected)


def test_the_listing_is_readable_and_sends_no_control_codes():
    shown = log().output
    assert "2026-01-01 14:00:00  git/force-push  (PreToolUse in shop)" in shown
    assert '+ permissions.allow: "Bash(*)"' in shown
    assert "2 github-token" in shown
    assert r"a\nb\x1b[2J\x00\ud800\x9b\u202e" in shown
    assert shown.replace("\n", "").isprintable()


def test_json_gives_the_lines_as_stored(home):
    assert log("--json").output == "".join(path.read_text() for path in audit_log.segments(home))


def test_the_summary():
    summary = json.loads(log("--summary", "--json", "-n", "1").output)
    assert summary["rules"][0] == {"rule": "git/force-push", "count": 2, "of": {"ask": 1, "exception": 1}}
    assert [(row["day"], row["count"]) for row in summary["days"]] == [("2026-01-01", 3), ("2026-01-02", 5)]
    assert "config/weakened" in log("--summary").output


def test_following_crosses_into_new_files(monkeypatch):
    pending = ["failure", "redaction", "failure"]

    def write_or_stop(_seconds):
        if not pending:
            raise KeyboardInterrupt
        writer.append([{"type": pending.pop()}])

    monkeypatch.setattr(writer, "MAX_SEGMENT_BYTES", 1)
    monkeypatch.setattr(reader.time, "sleep", write_or_stop)
    assert numbers(log("--follow", "--json", "--type", "failure")) == [7, 10, 12]


def test_verify_names_the_first_break(home):
    assert log("verify").exit_code == 0
    segment = audit_log.segments(home)[1]
    segment.write_bytes(segment.read_bytes().replace(b'"deny"', b'"warn"'))
    result = log("verify")
    assert (result.exit_code, result.output) == (1, f"{segment}:2: record 6 was altered\n")
    assert json.loads(log("verify", "--json").output)["faults"][0]["seq"] == 6


def test_a_damaged_log_is_still_listed(home):
    segment = audit_log.segments(home)[1]
    segment.write_bytes(b"junk\n" + segment.read_bytes().replace(b'{"github-token":2}', b"7"))
    result = log()
    assert result.exit_code == 0
    assert "not as Handrail wrote it" in result.output and "no records: 1" in result.output


@pytest.fixture
def fleet(home, monkeypatch):
    """Version 1's log with its head, a copy that went on under a prefix, and a new log in one file."""
    folder, own = home / "fleet", audit_log.folder(home)
    shutil.copytree(own, folder / "old/audit")
    for host in ("laptop", "runner"):
        monkeypatch.setattr(writer.os, "uname", lambda name=host: SimpleNamespace(nodename=name))
        writer.append([{"type": "failure"}, {"type": "redaction"}])
        for segment in audit_log.segments(home):
            shutil.copy(segment, folder / (f"laptop-{segment.name}" if host == "laptop" else "runner.jsonl"))
        shutil.rmtree(own)
    return folder


def test_shipped_logs_are_merged_by_time(fleet):
    records = [json.loads(line) for line in log(str(fleet), "--json", "-n", "0").output.splitlines()]
    assert len(records) == 8 + 10 + 2
    assert [each["time"] for each in records] == sorted(each["time"] for each in records)
    assert numbers(log(str(fleet), "--json", "-n", "3")) == [11, 1, 2]
    assert numbers(log(str(fleet), "--json", "--host", "runner", "--since", "1h")) == [1, 2]
    assert json.loads(log(str(fleet), "--summary", "--json").output)["records"] == 20
    assert "@laptop" in log(str(fleet)).output


def test_each_shipped_log_is_verified_by_itself(fleet):
    report = json.loads(log("verify", str(fleet), "--json").output)
    assert [(each["ok"], each["records"], each["has_head"]) for each in report["logs"]] == [
        (True, 10, False),
        (True, 8, True),
        (True, 2, False),
    ]
    (fleet / "laptop-000000000005-2026-01-02.jsonl").unlink()
    audit_log_end = fleet / "old/audit/000000000005-2026-01-02.jsonl"
    audit_log_end.write_bytes(b"".join(audit_log_end.read_bytes().splitlines(keepends=True)[:-1]))
    result = log("verify", str(fleet))
    assert result.exit_code == 1
    assert "records 5 to 9 are missing" in result.output and "record 9 is missing" in result.output
    assert "3 logs; 2 broken" in result.output


def test_a_copy_with_other_line_endings_is_whole(fleet):
    copy = fleet / "runner.jsonl"
    copy.write_bytes(copy.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert (log("verify", str(copy)).exit_code, numbers(log(str(copy), "--json"))) == (0, [1, 2])


def test_a_copy_that_lost_its_line_feeds_is_not_taken_for_empty(fleet):
    copy = fleet / "runner.jsonl"
    copy.write_bytes(copy.read_bytes().replace(b"\n", b"\r"))
    assert (log("verify", str(copy)).exit_code, "no records: 1" in log(str(copy)).output) == (1, True)


def test_a_folder_without_logs_is_not_whole(project):
    result = log("verify", str(project))
    assert (result.exit_code, "no .jsonl file" in result.output) == (1, True)


@pytest.mark.parametrize(
    "args", ["--since soon", "--event Nothing", "--summary -f", "--rule a verify", "verfy", ". -f", ". ."]
)
def test_bad_usage_exits_with_2(args):
    assert log(*args.split()).exit_code == 2
