"""Deleting branches on a remote. The commands are judged, never run."""

import pytest

from support.agent import tree

UNFETCHED = {"git/delete-unfetched-branch"}


@pytest.fixture
def clone(clean):
    """Its remote has `merged`, which it has fetched, and `theirs`, which it has not."""
    clean.git("init", "--bare", "../remote")
    clean.git("remote", "add", "origin", "../remote")
    clean.git("push", "origin", "main", "main:merged")
    clean.git("branch", "theirs", "main", cwd="../remote")
    return clean


def test_a_branch_that_was_never_fetched_asks(clone):
    commands = [
        "git push origin --delete theirs",
        "git push -d origin merged refs/heads/theirs",
        "git push origin main :theirs",
        "git push ../remote :merged",
        "git fetch && git push origin :theirs",
        "for name in merged theirs; do git push origin -d $name; done",
        "git branch theirs; git push origin -d theirs",
    ]
    assert [each for each in commands if clone.rules(each) != UNFETCHED] == []
    assert "git fetch origin" in clone.message(commands[0])


def test_what_the_clone_has_passes(clone):
    clone.git("tag", "v1")
    clone.git("branch", "pushed")
    for command in ("switch -c pruned", "switch main", "branch -d pruned"):
        clone.git(*command.split())
    commands = [
        "git push origin --delete merged",
        "git branch -d pushed && git push origin -d pushed",
        "git tag -d v1 && git push origin :v1",
        "git push origin :refs/tags/v0",
        "git push origin --delete tag nightly",
        "git push origin --delete v2.0.1 pruned heads/merged",
        "git branch -r --merged | grep merged | sed 's/origin\\///' | xargs -n1 git push origin --delete",
        "git push origin trial && git push origin -d trial",
        "git push --dry-run origin :theirs",
        "git push origin :",
        "git push no-such-remote :theirs",
    ]
    assert [each for each in commands if clone.verdict(each) != "pass"] == []


def test_nothing_in_the_clone_shows_that_others_have_pushed_since_the_fetch(clone):
    """For the row in docs/threat-model.md."""
    before = tree(clone.project, with_git=True)
    theirs = clone.git("commit-tree", "-p", "merged", "-m", "Theirs", "merged^{tree}", cwd="../remote")
    clone.git("branch", "-f", "merged", theirs.strip(), cwd="../remote")
    assert tree(clone.project, with_git=True) == before
    assert clone.verdict("git push origin -d merged") == "pass"


def test_the_advised_fetch_ends_the_question(clone):
    clone.git("fetch", "origin", "theirs:refs/remotes/origin/theirs")
    assert clone.verdict("git push origin -d theirs") == "pass"


@pytest.mark.parametrize(
    "command",
    [
        "git push --prune origin 'refs/heads/*'",
        "git push --mirror",
        "gh api -X DELETE repos/a/b/git/refs/heads/x",
    ],
)
def test_other_ways_to_delete_one_ask(clone, command):
    assert clone.verdict(command) == "ask"
