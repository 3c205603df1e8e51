"""Write and NotebookEdit ask before they replace unsaved text that the agent has not read."""

import json

import pytest

from handrail import policy
from handrail.base.outcome import Outcome
from handrail.guards.session import seen_lines
from handrail.host import synthetic

LINES = [f"point {number}\n" for number in range(9)]


def show(judge, tool, response, **tool_input):
    fields = {"tool_name": tool, "tool_input": tool_input, "tool_response": response}
    outcome = Outcome()
    seen_lines.inspect(
        synthetic.event("PostToolUse", str(judge.cwd), "test", **fields),
        policy.load(str(judge.project)),
        outcome,
    )
    for write in outcome.writes:
        write()


def read(judge, lines):
    show(judge, "Read", {"type": "text", "file": {"content": "".join(lines)}}, file_path="plan.md")


def rewrite(judge, name="plan.md", content="# New\n"):
    return {finding.rule for finding in judge.tool("Write", file_path=name, content=content).deciding}


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("notes.txt", {"filesystem/unsaved-work"}),
        ("src/app.py", {"filesystem/unsaved-work"}),
        (".env", {"filesystem/ignored-data"}),
        ("~/.bashrc", {"filesystem/outside-project"}),
        ("README.md", set()),
        ("build/app.js", set()),
        ("new.txt", set()),
    ],
)
def test_a_file_that_was_not_read(dirty, name, rules):
    assert rewrite(dirty, name) == rules


def test_a_file_must_be_read_in_full_and_as_it_is_now(dirty):
    dirty.write("plan.md", "".join(LINES))
    read(dirty, LINES[:5])
    assert (
        "Read all of the file first"
        in dirty.tool("Write", file_path="plan.md", content="").deciding[0].instead
    )
    assert not rewrite(dirty, content="".join(LINES[5:]))
    show(dirty, "Bash", {"stdout": "".join(LINES[5:])}, command="tail -n 4 plan.md")
    assert not rewrite(dirty)
    dirty.write("plan.md", "".join(f"  {line}" for line in LINES).replace("\n", "\r\n"))
    assert not rewrite(dirty)
    dirty.write("plan.md", "".join(LINES) + "a new point\n")
    assert rewrite(dirty)
    show(dirty, "Edit", {}, file_path="plan.md", old_string="point 8", new_string="point 8\na new point")
    assert not rewrite(dirty)


@pytest.mark.parametrize(
    ("command", "margin"), [("cat *.md", ""), ("cat -n plan.md", "     7\t"), ("nl plan.md", "     7\t")]
)
def test_a_viewer_may_take_a_glob_or_number_the_lines(dirty, command, margin):
    dirty.write("plan.md", "".join(LINES))
    assert rewrite(dirty)
    show(dirty, "Bash", {"stdout": "".join(margin + line for line in LINES)}, command=command)
    assert not rewrite(dirty)


def test_a_cell_of_a_notebook(dirty):
    cells = [{"id": "a", "source": ["x = 1\n", "y = 2"]}, {"id": "b", "source": []}]
    dirty.write("n.ipynb", json.dumps({"cells": cells}, indent=1))

    def verdict(cell, mode):
        return dirty.tool(
            "NotebookEdit", notebook_path="n.ipynb", cell_id=cell, edit_mode=mode, new_source="z"
        ).verdict

    assert [verdict("a", "replace"), verdict("cell-0", "delete")] == ["ask", "ask"]
    assert [verdict("a", "insert"), verdict("b", "replace")] == ["pass", "pass"]
    show(
        dirty,
        "Read",
        {"type": "notebook", "file": {"cells": [{"source": "x = 1\ny = 2"}]}},
        file_path="n.ipynb",
    )
    assert verdict("a", "replace") == "pass"
    assert not rewrite(dirty, "n.ipynb")


def test_a_file_that_was_read_and_then_moved(dirty):
    plan = dirty.write("plan.md", "".join(LINES))
    read(dirty, LINES)
    dirty.write("other.md", "".join(LINES))
    assert rewrite(dirty, "other.md")
    plan.rename(dirty.project / "moved.md")
    assert not rewrite(dirty, "moved.md")
    assert rewrite(dirty, "notes.txt")


@pytest.mark.parametrize(
    "command", ["cd docs/new && cat plan.md", "(cd docs; cd new; cat plan.md)", "cd docs && cat new/*.md"]
)
def test_a_file_that_was_shown_after_a_cd(dirty, command):
    dirty.write("docs/new/plan.md", "".join(LINES))
    show(dirty, "Bash", {"stdout": "".join(LINES)}, command=command)
    assert not rewrite(dirty, "docs/new/plan.md")


def test_a_notebook_that_was_shown_as_json(dirty):
    text = json.dumps({"cells": [{"id": "a", "source": ["x = 1"]}]}, indent=1)
    dirty.write("fit.ipynb", text)
    edit = {"notebook_path": "fit.ipynb", "cell_id": "a", "new_source": "y = 2"}
    assert dirty.tool("NotebookEdit", **edit).verdict == "ask"
    show(dirty, "Bash", {"stdout": text}, command="cat fit.ipynb")
    assert dirty.tool("NotebookEdit", **edit).verdict == "pass"
