"""The effects that judges of undo, output and placeholders get in place of a call's words."""

import pytest

from handrail import policy
from handrail.base.outcome import Outcome
from handrail.effects.effect import Run
from handrail.guards.tools.inspection import Inspection
from handrail.host.payload import Event
from handrail.programs import derived_effects


@pytest.fixture
def read(home):
    def trace(command):
        event = Event.of_command(command, str(home))
        return Inspection(event, policy.load(str(home)), Outcome()).read(variables={})

    return trace


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("handrail undo", [("", [], False)]),
        ("~/bin/handrail undo 3f9a a.txt --yes", [("3f9a", ["a.txt"], False)]),
        ("handrail --project ../shop undo 3f9a", [("3f9a", [], True)]),
        ("python3 -m handrail.cli undo 3f9a", [("3f9a", [], False)]),
        ("sh /plugin/hooks/launch.sh command_line undo 3f9a", [("3f9a", [], False)]),
        ("handrail undo --list", []),
        ("git undo", []),
    ],
)
def test_an_undo_is_known_however_it_is_started(read, command, expected):
    restores = derived_effects.restores(read(command))
    assert [(each.record, each.names, each.names_project) for each in restores] == expected


@pytest.mark.parametrize("command", ["./dev db undo", "./scripts/test", "bin/whoami"])
def test_a_script_is_followed_although_undo_knows_a_program_of_its_name(dirty, command):
    dirty.write(command.split()[0], "#!/bin/sh\ngit reset --hard\n")
    assert dirty.rules(command) == {"git/discard-edits"}


@pytest.mark.parametrize(
    ("command", "pushes"),
    [("git -C api push -f", True), ("gh -R a/b pr merge 3", True), ("git stash push", False)],
)
def test_what_pushes(read, command, pushes):
    assert any(run.source.pushes for run in read(command).all(Run)) == pushes


def test_only_a_variable_whose_value_is_used_counts_as_expanded(read):
    assert read("""echo "$A" ${B:-x} ${C:0:4} ${#D} ${E:+set} '$F'""").expanded == {"A", "B", "C"}


def test_a_search_names_what_a_later_stage_prints(read):
    *_, cut = derived_effects.prints(read("grep TOKEN vars | cut -d= -f2"), [])
    assert "TOKEN" in cut.words
    assert not cut.adds_text


def test_a_wrapper_hands_its_words_on(read, home):
    wrapper, inner = derived_effects.receives(read("A=1 timeout 5 deploy now"), str(home))
    assert (wrapper.texts, inner.texts[:2], inner.variables["A"]) == ((), ("deploy", "now"), "1")
