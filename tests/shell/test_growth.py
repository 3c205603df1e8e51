"""The work for a long command grows as its lines do. Calls are counted, since time varies."""

import cProfile
import pstats

import pytest

from handrail.base import git
from support.judging import Judge

STEP = 30


@pytest.fixture
def files(dirty, monkeypatch):
    monkeypatch.setattr(Judge, "keeps_state", False)
    monkeypatch.setattr("handrail.shell.reader.SECONDS_TO_FOLLOW", 60)
    for number in range(4 * STEP):
        dirty.write(f"{number}.txt", f"{number}\n")
    return dirty


def command(line, count, last=""):
    return "\n".join([*map(line.format, range(count)), last])


def calls(judge, text, verdict):
    with cProfile.Profile() as profile:
        assert judge.verdict(text) == verdict
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    ("line", "last", "verdict"),
    [
        ("cp {0}.txt {0}.md && rm {0}.txt", "", "pass"),
        ("mkdir -p new/{0}; mv {0}.txt new/{0}", "rm -r new", "ask"),
        ("mv {0}.txt {0}.md", "", "pass"),
        ("mkdir -p new/{0}/a && cp README.md new/{0}", "", "pass"),
        ("cp {0}.txt README.md", "", "pass"),
        ("echo {0} >> log.md", "", "pass"),
        ("echo {0} > notes.txt; rm -f {0}.log", "", "ask"),
        ("sed s/{0}/a/ notes.txt > new && mv new notes.txt", "", "pass"),
        ("git checkout -- {0}.txt", "", "pass"),
        ("git reset --hard", "", "ask"),
        ("git commit -am {0} && git reset --hard", "", "pass"),
        ("git add {0}.txt && git commit -m {0}", "git reset --hard", "ask"),
        ("echo {0} > {0}.md; git add -A; git commit -m {0}", "", "pass"),
    ],
)
def test_a_late_line_costs_what_an_early_one_does(files, line, last, verdict):
    files.verdict(command(line, 10, last))  # It loads the modules.
    one, two, four = (calls(files, command(line, STEP * factor, last), verdict) for factor in (1, 2, 4))
    assert (four - two) / 2 < 1.1 * (two - one)


def test_git_is_not_started_for_each_file_that_is_added(files, monkeypatch):
    started, run = [], git.run
    monkeypatch.setattr(git, "run", lambda *words, **named: started.append(words) or run(*words, **named))
    assert files.verdict(command("git add {0}.txt && git commit -m {0}", 4 * STEP)) == "pass"
    assert 0 < len(started) < STEP
