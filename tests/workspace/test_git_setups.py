"""git as people configure it. Where a verdict rests on what git does, the test lets git do it."""

import hashlib
import shutil

import pytest

from support.agent import Agent

EDITS = {"git/discard-edits"}
UNTRACKED = {"git/clean"}


def agrees_with_git(judge, command, name):
    """Whether the verdict is to ask just if git really changes the file. Returns that verdict."""
    path, verdict = judge.project / name, judge.verdict(command)
    before = path.read_bytes()
    judge.git(*command.split()[1:])
    assert (verdict == "ask") == (not path.exists() or path.read_bytes() != before)
    return verdict


@pytest.fixture
def with_submodule(clean):
    clean.git("clone", ".", "../upstream")
    clean.git("submodule", "add", "../upstream", "lib")
    clean.git("commit", "-m", "Add lib")
    clean.write("lib/README.md", "edited\n")
    return clean


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("git checkout --recurse-submodules .", "ask"),
        ("git restore --recurse-submodules lib", "ask"),
        ("git -c submodule.recurse checkout -- .", "ask"),
        ("git restore --recurse-submodules src", "pass"),
        ("git checkout .", "pass"),
    ],
)
def test_submodules(with_submodule, command, verdict):
    assert agrees_with_git(with_submodule, command, "lib/README.md") == verdict


def test_recursing_by_a_setting(with_submodule):
    assert with_submodule.rules("git config submodule.recurse true && git reset --hard") == EDITS
    with_submodule.git("config", "submodule.recurse", "true")
    assert with_submodule.rules("git restore .") == EDITS
    for command in ("git restore --no-recurse-submodules .", "git -c submodule.recurse=false reset --hard"):
        assert with_submodule.verdict(command) == "pass", command


@pytest.fixture
def with_old_env(clean):
    """The branch `old` tracks a .env, which is ignored and has other content on main."""
    clean.git("switch", "-c", "old")
    clean.git("add", "--force", ".env")
    clean.git("commit", "-m", "Track .env")
    clean.git("switch", "main")
    clean.write(".env", "MINE=1\n")
    return clean


@pytest.mark.parametrize(
    "command",
    [
        "checkout old",
        "switch -",
        "merge old",
        "rebase old",
        "reset --hard old",
        "restore -s old .env",
        "pull . old",
    ],
)
def test_a_checkout_over_an_ignored_file(with_old_env, command):
    assert "Overwrites .env" in with_old_env.message(f"git {command}")
    assert agrees_with_git(with_old_env, f"git {command}", ".env") == "ask"


def test_checkouts_that_lose_nothing(with_old_env):
    for command in (
        "git checkout feature/wip",
        "git checkout old -- src",
        "git checkout --no-overwrite-ignore old",
        "cp .env .env.mine && git checkout old",
        "ssh host git pull",
    ):
        assert with_old_env.verdict(command) == "pass", command
    with_old_env.write(".env", with_old_env.git("show", "old:.env"))
    assert with_old_env.verdict("git checkout old") == "pass"


def test_only_force_overwrites_an_untracked_file(dirty):
    dirty.git("stash")
    dirty.write("src/wip.py", "mine\n")
    assert dirty.verdict("git checkout feature/wip") == "pass"
    assert agrees_with_git(dirty, "git checkout -f feature/wip", "src/wip.py") == "ask"


@pytest.mark.parametrize(("kept", "verdict"), [("docs", "ask"), ("src", "pass"), ("src/deep", "pass")])
def test_a_sparse_checkout_takes_ignored_files_with_their_folder(clean, kept, verdict):
    clean.write("src/.env")
    assert agrees_with_git(clean, f"git sparse-checkout set --cone {kept}", "src/.env") == verdict


def test_a_repository_apart_from_its_working_tree(clean):
    options = [f"--git-dir={clean.home}/.dotfiles", f"--work-tree={clean.home}"]
    clean.git("init", "--bare", "../.dotfiles")
    clean.git(*options, "add", f"{clean.home}/.bashrc")
    clean.git(*options, "commit", "-m", "Start")
    clean.git("config", "--global", "alias.wipe", "reset --hard")
    commands = [
        "git --git-dir=$HOME/.dotfiles --work-tree=$HOME reset --hard",
        "git --git-dir ~/.dotfiles --work-tree ~ wipe",
        "export GIT_DIR=~/.dotfiles GIT_WORK_TREE=~; git checkout -- ~/.bashrc",
        "cd && git --git-dir=.dotfiles --work-tree=. restore .",
    ]
    clean.write("README.md", "edited, in another repository\n")
    assert {clean.verdict(each) for each in commands} == {"pass"}
    clean.write("../.bashrc", "edited\n")
    assert all("edits in ~/.bashrc." in clean.message(each) for each in commands)
    assert "~/Documents/report.txt" in clean.message(
        "cd; git --git-dir=.dotfiles --work-tree=. clean -fd Documents"
    )


def test_a_bare_repository(dirty):
    dirty.git("clone", "--bare", ".", "../bare.git")
    for start in ("git -C ../bare.git", "cd ../bare.git/refs && git", "GIT_DIR=../bare.git git"):
        assert dirty.rules(f"{start} branch -D feature/wip") == {"git/drop-commits"}, start
    dirty.git("branch", "kept", "feature/wip", cwd="../bare.git")
    assert dirty.verdict("git --git-dir=../bare.git branch -D feature/wip") == "pass"


@pytest.mark.parametrize(("mark", "verdict"), [("--skip-worktree", "pass"), ("--assume-unchanged", "ask")])
def test_edits_that_git_does_not_report(clean, mark, verdict):
    clean.git("update-index", mark, "README.md")
    assert clean.verdict("rm README.md") == "pass"
    clean.write("README.md", "mine alone\n")
    for command in ("rm README.md", "git commit -am Save && rm README.md"):
        assert clean.rules(command) == {"filesystem/unsaved-work"}, command
    assert agrees_with_git(clean, "git reset --hard", "README.md") == verdict


@pytest.mark.parametrize("mark", ["skip-worktree", "assume-unchanged"])
def test_git_sees_an_edit_once_its_mark_is_gone(clean, mark):
    clean.git("update-index", f"--{mark}", "README.md")
    clean.write("README.md", "mine alone\n")
    unmark = f"git update-index --no-{mark} README.md"
    assert clean.rules(f"{unmark} && git reset --hard") == {"git/discard-edits"}
    assert clean.verdict(f"{unmark} && git stash && git reset --hard") == "pass"
    assert (
        agrees_with_git(clean, "git checkout --ignore-skip-worktree-bits -- README.md", "README.md") == "ask"
    )


def test_cleaning_without_force(dirty):
    assert dirty.verdict("git clean -d; git -c clean.requireForce=true clean -d") == "pass"
    assert dirty.rules("git -c clean.requireForce=no clean") == UNTRACKED
    dirty.git("config", "clean.requireForce", "false")
    assert agrees_with_git(dirty, "git clean -d", "notes.txt") == "ask"


def test_a_reftable_is_vital(clean):
    clean.write(".git/reftable/tables.list")
    assert clean.rules("rm -r .git/reftable") == {"filesystem/repository"}


def test_a_detached_head_in_a_reftable(clean):
    if "ref-format" not in clean.git("help", "--config") and "RefFormat" not in clean.git("help", "--config"):
        pytest.skip("this git has no reftable")
    clean.git("clone", "--ref-format=reftable", ".", "table")
    clean.git("commit", "--allow-empty", "-m", "On main", cwd="table")
    assert clean.verdict("git -C table switch --detach HEAD~1") == "pass"
    clean.git("switch", "--detach", cwd="table")
    clean.git("commit", "--allow-empty", "-m", "Try", cwd="table")
    assert clean.rules("git -C table switch main") == {"git/drop-commits"}


def test_the_history_of_jujutsu(clean):
    clean.write(".jj/.gitignore", "/*\n")
    clean.write(".jj/repo/op_store/1")
    assert clean.rules("rm -rf .jj") == {"filesystem/repository"}
    assert clean.verdict("git clean -fd") == "pass"
    assert agrees_with_git(clean, "git clean -fdx -e .env", ".jj/repo/op_store/1") == "ask"


def test_a_shell_alias_runs_at_the_top(dirty):
    dirty.git("config", "alias.tidy", "!rm notes.txt")
    assert dirty.rules("cd src && git tidy") == {"filesystem/unsaved-work"}


def test_a_new_mode_or_other_line_endings_are_no_work(clean):
    (clean.project / "src/app.py").chmod(0o755)
    (clean.project / "README.md").write_bytes(b"# Sample\r\n")
    assert clean.verdict("git reset --hard") == "pass"
    clean.write("src/app.py", "edited\n")
    assert "edits in src/app.py." in clean.message("git reset --hard")


def test_an_unchanged_file_of_git_lfs(clean):
    content = "weights\n"
    digest = hashlib.sha256(content.encode()).hexdigest()
    clean.write("model.bin", f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 8\n")
    clean.write(".gitattributes", "*.bin filter=lfs\n")
    clean.git("add", ".")
    clean.git("commit", "-m", "Add a pointer")
    clean.git("config", "filter.lfs.clean", "false")
    clean.write("model.bin", content)
    assert clean.verdict("git reset --hard") == "pass"
    clean.write("model.bin", "retrained\n")
    assert clean.rules("git reset --hard") == EDITS


def test_a_repository_of_another_owner(clean, monkeypatch):
    script = f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shutil.which("git")} "$@"\n'
    clean.write("../bin/git", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{clean.home}/bin", prepend=":")
    assert clean.rules("git reset --hard") == {"shell/unknown-target"}
    assert clean.verdict("git -c 'safe.directory=*' reset --hard") == "pass"
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert clean.verdict("git reset --hard; rm README.md") == "pass"


def test_paths_from_a_file_or_from_answers(dirty):
    dirty.write("edited.txt", "README.md\r\nsrc/app.py\r\n")
    dirty.write("saved.txt", "README.md\n")
    for command in (
        "git restore --pathspec-from-file edited.txt",
        "git checkout HEAD --pathspec-from-file=edited.txt",
        "echo src | git restore --pathspec-from-file=-",
        "git restore --pathspec-from-file missing.txt",
        "yes | git restore -p",
        "yes | git checkout -p src",
    ):
        assert dirty.rules(command) == EDITS, command
    for command in (
        "git restore --pathspec-from-file saved.txt",
        "git restore -p",
        "yes | git checkout -p README.md",
    ):
        assert dirty.verdict(command) == "pass", command


def test_undo_covers_an_aborted_merge_that_kept_no_result_of_its_own(clean, set_up_home, monkeypatch):
    monkeypatch.chdir(clean.project)
    agent, readme = Agent(clean.project), clean.project / "README.md"
    agent.user("git switch -qc other && echo theirs > README.md && git commit -qam theirs")
    agent.user("git switch -q - && echo ours > README.md && git commit -qam ours")
    agent.user("git merge -s resolve other; echo resolved by hand > README.md && git add README.md")
    call = agent.run("git merge --abort")
    assert readme.read_text() == "ours\n"
    agent.restore(call)
    assert readme.read_text() == "resolved by hand\n"
