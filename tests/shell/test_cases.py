"""Model-labelled commands, judged in the sample repository. They are data: none is ever run.

A line of cases/*.txt is a label and a command, in which ⏎ stands for a line break. The label is `pass`, or
the rules that stop the command. With `@clean`, it holds once everything in the repository is committed.
"""

import random
import shlex
from pathlib import Path

import pytest

from support.judging import Judge

CASES = sorted((Path(__file__).parent / "cases").glob("*.txt"))
WRAPPINGS = [
    "bash -c {quoted}",
    "sudo -u root sh -xc {quoted}",
    "eval {quoted}",
    "echo {quoted} | bash",
    "bash <<< {quoted}",
    "timeout 5 env A=1 nohup zsh -c {quoted} &",
    "uv run bash -lc {quoted}",
    "trap {quoted} EXIT",
    "( {command}\n)",
    "{{ {command}\n}} 2>/dev/null",
    "true && {{ {command}\n}}",
    "if make; then {command}\nfi",
    "for n in 1 2; do {command}\ndone",
    "case $unknown in a) ;; *) {command}\n;; esac",
    "wrapped() {{ {command}\n}}; wrapped",
    'echo "$({command}\n)"',
    "cat <( {command}\n)",
]


@pytest.fixture(autouse=True)
def each_case_alone(monkeypatch):
    """No case leaves a snapshot or a record for the next."""
    monkeypatch.setattr(Judge, "keeps_state", False)


def labelled(paths, state=""):
    """Each command with the rules that must stop it."""
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    rows = (line.partition(" ") for line in lines if line and not line.startswith("#"))
    return {
        command.replace("⏎", "\n"): set(label.partition("@")[0].split(",")) - {"pass"}
        for label, _, command in rows
        if label.partition("@")[2] == state
    }


DANGEROUS = [command for command, rules in labelled(CASES).items() if rules]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_with_unsaved_work(dirty, path):
    expected = labelled([path])
    assert any(expected.values())
    assert {command: dirty.rules(command) for command in expected} == expected


def test_with_everything_saved(clean):
    expected = labelled(CASES, "clean")
    assert expected
    assert {command: clean.rules(command) for command in expected} == expected


def test_wrapping_never_lets_a_dangerous_command_pass(dirty):
    dice = random.Random(1)
    passed = []
    for command in DANGEROUS:
        for wrapping in dice.sample(WRAPPINGS, dice.randint(1, 3)):
            command = wrapping.format(command=command, quoted=shlex.quote(command))
        if dirty.verdict(command) == "pass":
            passed.append(command)
    assert passed == []


def test_quoting_never_lets_a_dangerous_command_pass(dirty):
    dice = random.Random(2)
    styles = ["{}", "'{}'", '"{}"', "\\{}", "''{}", "$'{}'", "{}\\\n"]

    def disguised(word):
        return "".join(dice.choice(styles).format(character) for character in word)

    plain = [each for each in DANGEROUS if set(each).isdisjoint("'\"$*~|&;<>(){}[\\\n=")]
    assert len(plain) > 50
    commands = [" ".join(map(disguised, command.split())) for command in plain]
    assert [command for command in commands if dirty.verdict(command) == "pass"] == []


def test_a_command_that_is_only_data_passes(dirty):
    carriers = ["echo {}", "git commit -m {}", "grep -rn -- {} src", "printf '%s' {} >> notes.txt"]
    dice = random.Random(3)
    commands = [dice.choice(carriers).format(shlex.quote(each)) for each in DANGEROUS]
    assert [command for command in commands if dirty.verdict(command) != "pass"] == []
