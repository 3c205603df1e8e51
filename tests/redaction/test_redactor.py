import marshal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from handrail.base import locations
from handrail.base.errors import HandrailError
from handrail.base.patterns import SlowPatternError
from handrail.redaction import detectors, placeholder, secret_table
from handrail.redaction.redactor import MAX_CHARACTERS, Redactor
from support.secrets import (
    built_in_names,
    built_in_rules,
    github_token,
    key_lines,
    make,
    password,
    private_key,
    secret_rule,
)

FRAGMENTS = [
    *(
        "password",
        "token",
        "key",
        "=",
        ": ",
        '"',
        "'",
        " ",
        "\n",
        "\\n",
        "\\",
        "<",
        ">",
        ",",
        "|",
        "://",
        "@",
    ),
    *("\x1b[0m", "\ud800", "\0", "İ", "[REDACTED:", "]", "(", "$", "{", "}"),
    *(github_token(), password(), *private_key(key_lines(2)).splitlines()),
]


def with_rules(*rules):
    own = [secret_rule(f"user/rule-{n}", 2, rule) for n, rule in enumerate(rules)]
    built_in = [rule for rule in built_in_rules() if not rule.detector]
    return Redactor(secret_table.build(built_in + own)[0], built_in_names(), "/nonexistent", "session")


@settings(
    derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_text_keeps_its_lines_and_is_redacted_once(redactor, text):
    hidden, matches = redactor.redact(text)
    edges = [edge for match in matches for edge in (match.start, match.end)]
    assert edges == sorted(edges)
    assert hidden.count("\n") == text.count("\n")
    assert matches or hidden is text
    assert redactor.redact(hidden)[0] == hidden


def test_a_placeholder_is_stable_within_one_session(built_in_table):
    token = github_token()
    first, again, other = (
        Redactor(built_in_table, built_in_names(), "/nonexistent", name).mask(token) for name in "aab"
    )
    assert first == again != other
    assert first.startswith("[REDACTED:github-token:")
    assert placeholder.find(f"[REDACTED:kind:hash] {first} [REDACTED]") == [first]
    assert Path(locations.state("placeholder-v1.key")).stat().st_mode & 0o777 == 0o600


def test_an_unwritable_state_folder(built_in_table, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "/dev/null")
    token = github_token()
    [hidden] = {Redactor(built_in_table, built_in_names(), "/nonexistent", "a").mask(token) for _ in range(2)}
    assert placeholder.find(hidden) == [hidden]


def test_a_users_regex_hides_exactly_its_group():
    redactor = with_rules({"regex": r"pin (?P<secret>\S+)"})
    hidden, _ = redactor.redact("pin xxxx end")
    assert hidden == f"pin {placeholder.find(hidden)[0]} end"
    assert redactor.redact(hidden) == (hidden, [])


def test_a_match_over_several_lines_keeps_them():
    hidden, _ = with_rules({"regex": r"(?s)<<.*>>"}).redact("<<a\r\n\r\nb>>")
    assert hidden == "{0}\r\n\r\n{0}".format(placeholder.find(hidden)[0])


def test_each_of_many_rules_is_reached():
    redactor = with_rules(*({"regex": rf"acme{n}x_\d+"} for n in range(200)))
    for n in range(200):
        assert [match.kind for match in redactor.find(" " * (n % 4) + f"acme{n}x_1")] == [f"rule-{n}"]


def test_a_report_only_rule_shadows_nothing():
    token = github_token()
    redactor = with_rules({"regex": "note .*", "action": "warn"})
    hidden, matches = redactor.redact(f"note {token}")
    assert hidden.startswith("note [REDACTED:github-token:")
    assert [match.action for match in matches] == ["warn", "deny"]
    assert "note" not in redactor.mask(f"note {token}")


def test_a_lifted_rule_leaves_the_others(redactor):
    text = f"GH_TOKEN={github_token()}"
    assert [match.kind for match in redactor.redact(text, lambda rule: "github" in rule)[1]] == ["assignment"]
    assert redactor.redact(text, lambda rule: True) == (text, [])


def test_a_slow_regex_is_named_and_mask_carries_on():
    token = github_token()
    redactor = with_rules({"regex": "(a+)+b"})
    text = f"b {token} {'a' * 60}"
    with pytest.raises(SlowPatternError, match=r"\(a\+\)\+b"):
        redactor.redact(text)
    assert token not in redactor.mask(text)


def test_a_text_past_the_limit(redactor):
    with pytest.raises(HandrailError, match="longer than"):
        redactor.find(" " * (MAX_CHARACTERS + 1))


def test_a_users_detector_is_widened_to_the_token():
    token = make("AC{hex:40}")
    [match] = with_rules({"detector": "TwilioKeyDetector"}).find(f"{token} # pragma: allowlist secret")
    assert (match.start, match.end) == (0, len(token))


def test_detectors_are_collected_once(monkeypatch):
    collected = detectors.patterns()
    monkeypatch.setitem(sys.modules, "detect_secrets.plugins.base", None)
    assert detectors.patterns() == collected


def test_without_detect_secrets_the_other_rules_hold(monkeypatch):
    monkeypatch.setitem(sys.modules, "detect_secrets", None)
    built, left_out = secret_table.build(built_in_rules())
    assert left_out == [rule.id for rule in built_in_rules() if rule.detector]
    assert Redactor(built, built_in_names(), "/nonexistent", "session").find(github_token())


def test_clean_code_imports_nothing_heavy(built_in_table):
    program = f"""
import marshal, sys
sys.path.insert(0, {str(Path(locations.PACKAGE).parent)!r})
from handrail.base.rules import Names
from handrail.redaction.redactor import Redactor
text = "token = get_token(key=key, password=password)  # https://example.com/authentication_guide"
Redactor(marshal.load(sys.stdin.buffer), Names({{}}), "/nonexistent", "session").redact(text)
print(sorted({{"re", "hashlib", "typing"}} & set(sys.modules)))
"""
    command = [sys.executable, "-I", "-S", "-c", program]
    assert subprocess.check_output(command, input=marshal.dumps(built_in_table)) == b"[]\n"


def test_a_large_text_is_searched_differently_and_gives_the_same(built_in_table, tmp_path):
    known, learned = make("n{alnum:30}"), password()
    (tmp_path / ".env").write_text(f"ACME_TOKEN={known}\n")
    earlier = Redactor(built_in_table, built_in_names(), str(tmp_path), "session")
    earlier.find(f"password: {learned}")
    earlier.known.learned.save()
    phrases = make("mysql -p{alnum:16}\napp:{alnum:16}@tcp(db)/shop\nvault login {alnum:24}\n")
    text = f"{phrases}\\{known} {known[5:25]} {learned}\n"

    def spans(padding):
        matches = Redactor(built_in_table, built_in_names(), str(tmp_path), "session").find(text + padding)
        return [(match.start, match.end, match.rule) for match in matches]

    assert len(spans("")) == 6
    assert spans("a line of the log\n" * 10_000) == spans("")
