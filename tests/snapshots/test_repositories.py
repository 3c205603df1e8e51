"""A `.git` that a program deletes comes back with its branches and history."""

import gzip
import os
import subprocess
import time
from pathlib import Path

import pytest

from handrail.base import git
from handrail.base.fields import replace
from handrail.snapshots import background
from handrail.snapshots.git import packs, unpushed
from handrail.snapshots.storage import pruning
from handrail.snapshots.storage.backups import Backup
from handrail.snapshots.storage.state import State

PUSH = "git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main"
PRUNE = "git reflog expire --expire=now HEAD main; git gc -q --prune=now"
# A remote with a tag on its branch, and one that is on none.
UPSTREAM = (
    "git init -q -b main ../up; (cd ../up; git config uploadpack.allowFilter true; "
    "for n in 1 2 3; do echo $n > f; git add f; git commit -qm $n; git tag -am $n v$n; done; "
    "git reset -q HEAD~)"
)
STATE = (
    "git fsck --no-dangling; git for-each-ref | grep -v /HEAD; git log --graph --branches --format=%H; "
    "git stash list; git status -sb; git remote -v"
)


@pytest.fixture(autouse=True)
def background_without_a_fork(monkeypatch):
    monkeypatch.setattr(background, "start", background.work)


@pytest.fixture
def packed(monkeypatch):
    """The objects of each pack that is read."""
    found, read = [], packs.Objects.read
    monkeypatch.setattr(packs.Objects, "read", lambda self: found.append(set(self.names)) or read(self))
    return found


def commit(name, content="$RANDOM"):
    return f"echo {content} >> {name}; git add {name}; git commit -qm {name}"


def clone(options):
    return f"{UPSTREAM}; rm -rf .git; git clone -qn {options} file://$PWD/../up x; mv x/.git .; git reset -q"


def noise(name, size):
    return f"head -c {size} /dev/urandom > {name}; git add {name}; git commit -qm {name}"


@pytest.mark.parametrize(
    "history",
    [
        "true",
        f"{commit('a')}; git tag -am First v1; git tag light topic; git stash -uq; git pack-refs --all",
        f"{PUSH}; git tag pushed; git push -q --tags; {commit('a')}",
        f"{PUSH}; git push -q origin topic; git stash clear",
        f"{PUSH}; git switch -q --detach; {commit('a')}",
        f"{clone('--depth 1')}; {commit('a')}",
        f"{clone('--depth 1 -b v1')}; {commit('a')}",
        f"{clone('--filter=blob:none')}; {commit('a')}",
        f"{clone('--filter=tree:0')}; {commit('a')}",
        "git stash -uq; git sparse-checkout set docs",
        f"{UPSTREAM}; git -c protocol.file.allow=always submodule -q add ../up; git commit -qm Up",
    ],
    ids="alone tags partly-pushed pushed detached shallow of-a-tag blobless treeless sparse module".split(),
)
def test_it_comes_back_as_it_was(agent, history):
    agent.user(f"set -e; {history}")
    before = agent.user(STATE)
    call = agent.unseen("rm -rf .git")
    assert ".git (deleted)" in call.told_user and "no copy" not in call.told_user
    agent.restore(call)
    assert agent.user(STATE) == before


def test_one_with_reftable(bare_agent):
    if subprocess.run(["git", "init", "-q", "--ref-format=reftable"], capture_output=True).returncode:
        pytest.skip("needs git 2.45")
    before = bare_agent.user(f"{commit('a')}; {STATE}")
    bare_agent.restore(bare_agent.unseen("rm -rf .git"))
    assert bare_agent.user(STATE) == before


def test_one_that_loses_only_its_objects(fresh):
    before = fresh.user(f"{PUSH}; {commit('a')}; {STATE}")
    fresh.restore(fresh.unseen("rm -rf .git/objects"))
    assert fresh.user(STATE) == before


@pytest.mark.parametrize("change", ["git remote add other ../other", "echo exit >> .git/hooks/pre-push"])
def test_settings_and_hooks_come_back_as_they_last_were(fresh, change):
    fresh.unseen("touch .git/hooks/pre-push")
    fresh.unseen("true")
    show = "cat .git/config .git/hooks/pre-push"
    before = fresh.user(f"{change}; {show}")
    fresh.restore(fresh.unseen("rm -rf .git"))
    assert fresh.user(show) == before


def test_one_with_sha_256_and_a_hook(bare_agent):
    hook = "echo true > .git/hooks/pre-push; chmod +x .git/hooks/pre-push"
    bare_agent.user(f"git init -q --object-format=sha256; {hook}; {commit('a')}")
    before = bare_agent.user(STATE)
    bare_agent.restore(bare_agent.unseen("find . -mindepth 1 -delete"))
    assert bare_agent.user(f"git restore .; .git/hooks/pre-push && {STATE}") == before


def test_each_commit_is_packed_once_and_a_call_that_moves_no_ref_reads_nothing(agent, packed, monkeypatch):
    for step in (
        commit("a"),
        "git merge -q --no-edit topic",
        commit("b"),
        "git commit -q --amend -m B",
        "true",
    ):
        agent.unseen(step)
    head = agent.user("git rev-parse HEAD~ HEAD:src").split()
    assert [sum(each in pack for pack in packed) for each in head] == [1, 1]
    before = agent.user(STATE)
    with monkeypatch.context() as patch:
        patch.delattr(Backup, "__init__")
        assert agent.unseen("echo more >> notes.txt").told_user == ""
    agent.restore(agent.unseen("rm -rf .git"))
    assert agent.user(STATE) == before


def test_many_small_packs_become_one(fresh, store, monkeypatch):
    monkeypatch.setattr(unpushed, "MAX_PARTS", 2)
    for number in range(6):
        fresh.unseen(commit(f"file{number}"))
    before = fresh.user(STATE)
    call = fresh.unseen("rm -rf .git")
    assert len(Backup.all(store)[0].parts) <= 3
    fresh.restore(call)
    assert fresh.user(STATE) == before


def test_a_long_history_is_packed_in_the_background_and_side_branches_at_once(agent, store, monkeypatch):
    monkeypatch.setattr(unpushed, "WHILE_A_CALL_WAITS", replace(unpushed.WHILE_A_CALL_WAITS, size=20_000))
    agent.user(
        f"{noise('large', 50_000)}; git branch side $(git commit-tree -p HEAD -m Side 'HEAD^{{tree}}')"
    )
    with monkeypatch.context() as patch:
        patch.setattr(background, "start", lambda *arguments: None)
        agent.restore(agent.unseen(f"git branch -qD topic; {PRUNE}"))
        # The saved commit now lies between two that are not.
        agent.user(f"git merge -q side; {commit('a')}")
        assert State(store).behind
    agent.unseen("true")
    assert not State(store).behind
    before = agent.user(STATE)
    agent.restore(agent.unseen("rm -rf .git"))
    assert agent.user(STATE) == before


def test_a_history_over_the_cap_is_told_and_not_read_again(agent, configure, packed, monkeypatch):
    configure("version = 1\n[settings]\nundo-max-snapshot-mb = 1\n")
    agent.user(noise("large", 1_200_000))
    assert ".git: its unpushed commits are over the cap" in agent.unseen("true").told_user
    sized, size = [], packs.Objects.size
    monkeypatch.setattr(packs.Objects, "size", lambda self: sized.append(size(self)) or sized[-1])
    agent.unseen(commit("a"))
    agent.restore(agent.unseen(f"git reset -q HEAD~; rm a; git branch -qD topic; {PRUNE}"))
    assert max(sized) < 10_000
    assert "; no copy)" in agent.unseen("rm -rf .git").told_user


def test_a_program_that_starts_the_repository_afresh(agent):
    log = agent.user("git log --format=%H main topic --")
    call = agent.unseen("rm -rf .git; git init -q -b main; git add -A; git commit -qm Fresh")
    assert "branch main" in call.told_user
    agent.restore(call)
    assert agent.user("git log --format=%H --branches='main-undo-*' topic --") == log


@pytest.mark.parametrize(
    ("at_once", "later"), [("git init -q -b new", "true"), ("true", "git init -q -b new")]
)
def test_a_new_repository_gets_the_pushed_commits_from_the_old_ones_remote(fresh, at_once, later):
    log = fresh.user(f"{PUSH}; {commit('a')}; git log --format=%H")
    call = fresh.unseen(f"rm -rf .git; {at_once}")
    fresh.user(later)
    assert "config.undo-" in fresh.restore(call)
    assert fresh.user("git log --format=%H; git remote") == log


def test_a_new_clone_keeps_its_history_and_its_tags(fresh):
    fresh.user(f"{clone('--depth 1')}; {commit('a')}")
    call = fresh.unseen("rm -rf .git")
    fresh.user("git clone -qn ../up x; mv x/.git .; git tag mine")
    fresh.restore(call)
    assert fresh.user("git rev-parse --is-shallow-repository; git tag -l mine") == "false\nmine\n"


def test_a_branch_that_the_remote_has_deleted_comes_back_while_its_commits_are_there(agent):
    tip = agent.user(
        f"{PUSH}; git push -q origin topic; git -C ../remote branch -qD topic; git rev-parse topic"
    )
    agent.restore(agent.unseen("rm -rf .git"))
    assert agent.user("git rev-parse topic") == tip


def test_a_project_that_is_a_linked_worktree(bare_agent):
    bare_agent.user(f"git init -q ../main; cd ../main; {commit('a')}; git worktree add -q ../project")
    bare_agent.user(commit("b"))
    before = bare_agent.user(STATE)
    bare_agent.restore(bare_agent.unseen("rm -rf ../main/.git"))
    assert bare_agent.user(STATE) == before


def test_without_the_remote_undo_says_what_to_do(agent):
    agent.user(f"{PUSH}; {commit('a')}")
    before = agent.user(STATE)
    call = agent.unseen("rm -rf .git")
    agent.user("mv ../remote ../away")
    failed = agent.undo(call.id, "--yes")
    assert (failed.exit_code, "fetch and undo again" in failed.output) == (1, True)
    agent.user("mv ../away ../remote")
    agent.restore(call)
    assert agent.user(STATE) == before


def test_only_undo_may_reach_a_remote(agent, monkeypatch):
    agent.user(f"{PUSH}; {commit('a')}")
    commands, start = [], git.Process.__init__
    monkeypatch.setattr(
        git.Process, "__init__", lambda *words, **named: commands.extend(words) or start(*words, **named)
    )
    call = agent.unseen("rm -rf .git")
    assert "will be fetched" in agent.undo(call.id, answer="n\n").output
    assert "fetch" not in commands and not (agent.project / ".git").exists()


def test_nested_repositories_and_submodules(fresh):
    fresh.user(
        f"git init -q ../library; (cd ../library; {commit('a')}); "
        f"git init -q private; (cd private; {commit('b')}); "
        "git -c protocol.file.allow=always submodule -q add ../library; git commit -qm Library; "
        f"cd library; {commit('c')}"
    )
    states = f"{STATE}; (cd private; {STATE}); cd library; {STATE}"
    before = fresh.user(states)
    fresh.restore(fresh.unseen("rm -rf .git private/.git"))
    assert fresh.user(states) == before


@pytest.mark.parametrize(
    ("setup", "command", "is_seen"),
    [
        (f"git init -q private; cd private; {commit('a')}", "mv private other", False),
        (f"git init -q private; cd private; {commit('a')}", "mv private ../elsewhere", True),
        ("git clone -q . private", "rm -rf private", False),
        (f"{UPSTREAM}; git clone -q ../up private; git -C private fetch -q --tags", "rm -rf private", True),
        (f"{UPSTREAM}; git clone -q --depth 1 -b v1 file://$PWD/../up private", "rm -rf private", True),
        ("true", "mv .git .git-old", False),
        ("rm -rf .git; git init -q", "rm -rf .git", False),
        ("git worktree add -q private", "git worktree remove private", False),
    ],
)
def test_a_repository_whose_commits_are_elsewhere_is_no_loss(fresh, setup, command, is_seen):
    fresh.user(setup)
    assert (fresh.run if is_seen else fresh.unseen)(command).told_user == ""


def test_one_in_a_temp_folder_is_no_loss(fresh, tmp_path):
    trial = tmp_path / "trial"
    fresh.user(f"git init -q {trial}; cd {trial}; {commit('a')}")
    assert fresh.run(f"git -C {trial} gc -q; rm -rf {trial}").told_user == ""


def test_one_that_is_named_is_told_as_a_whole(fresh):
    assert fresh.run("rm -rf .git").told_user.count(".git") == 1


def test_one_that_is_named_and_has_files_over_the_cap(agent, configure):
    configure("version = 1\n[settings]\nundo-max-file-mb = 1\n")
    agent.user(f"{noise('large', 1_200_000)}; git gc -q")
    before = agent.user("git log --all --format=%H; git stash list")
    agent.undo(agent.run("rm -rf .git").id, "--yes")
    assert agent.user("git cat-file -e HEAD:large && git log --all --format=%H; git stash list") == before


def test_one_that_goes_between_calls_is_listed(agent):
    before = agent.user(STATE)
    agent.unseen("true")
    agent.user("rm -rf .git")
    assert agent.undo("--yes").exit_code == 0
    assert agent.user(STATE) == before


def test_a_file_comes_back_without_the_repository_if_only_it_is_asked_for(agent):
    agent.restore(agent.unseen("rm -rf .git src"), "src/app.py")
    assert ((agent.project / "src/app.py").exists(), (agent.project / ".git").exists()) == (True, False)


def test_an_excluded_file_is_left_out_of_the_history(fresh, configure):
    configure('version = 1\n[settings]\nundo-exclude = ["vault"]\n')
    log = fresh.user(f"{commit('vault')}; git log --format=%H")
    assert "lacks files that are excluded" in fresh.restore(fresh.unseen("rm -rf .git"))
    assert fresh.user("git log --format=%H; git cat-file -e HEAD:vault || echo gone") == log + "gone\n"


def test_forget_purges_the_history_that_holds_a_file(agent, store):
    call = agent.unseen("rm -rf .git")
    agent.undo("--forget", "README.md")
    assert not any("README.md" in "".join(part.paths) for part in Backup.all(store)[0].parts)
    assert (agent.undo(call.id, "--yes").exit_code, agent.user("git for-each-ref")) == (1, "")


def test_the_history_is_saved_again_without_a_forgotten_file(fresh, configure):
    log = fresh.user(f"{commit('vault')}; git log --format=%H")
    fresh.unseen("true")
    configure('version = 1\n[settings]\nundo-exclude = ["vault"]\n')
    fresh.undo("--forget", "vault")
    fresh.restore(fresh.unseen("rm -rf .git"))
    assert fresh.user("git log --format=%H; git cat-file -e HEAD:vault || echo gone") == log + "gone\n"


@pytest.mark.parametrize("command", ["git remote remove origin", "rm -rf .git"])
def test_forget_purges_a_password_in_the_settings(fresh, store, command):
    password = os.urandom(12).hex()

    def copies():
        with os.scandir(store.blobs.folder) as blobs:
            return sum(password.encode() in gzip.decompress(Path(blob).read_bytes()) for blob in blobs)

    fresh.user(f"git remote add origin https://me:{password}@git.example.invalid/shop")
    fresh.unseen(command)
    assert copies() == 1
    fresh.undo("--forget", ".git/config")
    assert copies() == 0


def test_packs_outlast_pruning_and_go_a_day_after_a_push(fresh, store, monkeypatch):
    fresh.unseen("true")
    [part] = Backup.all(store)[0].parts
    tomorrow = time.time() + pruning.DAY_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    fresh.unseen(PUSH)
    assert store.blobs.holds(part.digest)
    fresh.unseen("true")
    assert not Backup.all(store)[0].parts
