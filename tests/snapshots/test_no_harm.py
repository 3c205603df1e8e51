"""Saving never does harm, and a failure never counts as a save."""

import errno
import gzip
import os
import random
import shutil
import signal
import time
import traceback
from pathlib import Path

import pytest

from handrail.base import files
from handrail.snapshots import background, before
from handrail.snapshots.git import commits
from handrail.snapshots.inputs import MB
from handrail.snapshots.storage import pruning
from handrail.snapshots.storage.state import State
from handrail.snapshots.storage.store import Store
from support.agent import Agent, tree
from support.command_line import write
from support.environment import git

DAY = 86400


def saved(store):
    return [gzip.decompress(path.read_bytes()) for path in Path(store.blobs.folder).glob("*.gz")]


def in_child(work):
    if child := os.fork():
        return child
    status = 1
    try:
        work()
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


@pytest.mark.parametrize(
    ("command", "is_saved"),
    [
        ("git log --oneline | head -5", False),
        ("cd src && grep -rn line . 2>/dev/null | sort | uniq -c; test -f a && sed -n 1,5p app.py", False),
        ("find . -name '*.py' | xargs wc -l", False),
        ("[ -f a ] && cat a", False),
        ("make", True),
        ("git stash show --output=notes.txt", True),
        ("sed -n --in 1p notes.txt", True),
        ("./cat notes.txt", True),
        ("cat notes.txt > copy.txt", True),
        ("echo $(./generate)", True),
        ("sort -uo notes.txt README.md", True),
        ("uniq README.md notes.txt", True),
        ("git log --output=notes.txt", True),
        ("sed -n -i 1p notes.txt", True),
        ("sed -n '1w notes.txt\np' README.md", True),
        ("find . -name x -exec ./tidy {} +", True),
        ("ls | xargs ./tidy", True),
        ("PATH=./bin:$PATH ls", True),
        ("cat 'unclosed", True),
        ("rm -rf ~", False),
    ],
)
def test_only_a_call_that_is_known_to_read_or_is_denied_goes_without_a_snapshot(
    agent, store, command, is_saved
):
    assert os.path.exists(store.open_call_path(agent.begin(command).id)) == is_saved


def test_users_can_add_to_what_only_reads(agent, store, configure):
    configure('program.lint.read-only = true\nnames.read-only-tools = ["mcp__docs__*"]')
    for call in ({"command": "lint src"}, {"tool": "mcp__docs__search"}, {"tool": "Read", "file_path": "a"}):
        agent.begin(**call)
    assert not os.path.exists(store.folder)


@pytest.mark.parametrize("setting", ["core.splitIndex", "core.untrackedCache", "index.sparse"])
def test_saving_writes_nothing_in_the_repository_and_runs_nothing_of_its(agent, setting):
    agent.user(f"git config {setting} true; git add src; echo later >> src/app.py; git status")
    agent.user("echo '* filter=x diff=x' > .git/info/attributes; touch README.md")
    for key in ("filter.x.clean", "diff.x.textconv", "core.fsmonitor"):
        agent.user(f"git config {key} 'touch {agent.project}/ran #'")
    untouched = tree(agent.project, with_git=True)
    agent.end(agent.begin("git stash drop; git branch -D topic"))
    assert tree(agent.project, with_git=True) == untouched


def test_the_store_is_private(agent, store):
    agent.unseen("rm .env")
    modes = {mode & 0o077 for name, (mode, _) in tree(store.folder).items() if "indexes/" not in name}
    assert (modes, os.stat(os.path.dirname(store.folder)).st_mode & 0o777) == ({0}, 0o700)


def test_what_is_excluded_or_barred_from_reading_is_never_saved(agent, store, configure):
    configure(
        'settings.undo-exclude = ["notes.txt"]\npath.mine = { patterns = ["private/**"], access = ["read"] }'
    )
    call = agent.unseen("rm notes.txt private/design.md")
    assert "notes.txt (deleted; no copy, since it is excluded)" in call.told_user
    assert not any(b"thought" in content or b"decision" in content for content in saved(store))


def test_a_projects_rule_does_not_switch_undo_off_in_silence(agent):
    write(agent.project / ".claude/handrail.toml", 'path.all = { patterns = ["*.txt"], access = ["read"] }')
    first, second = agent.run("touch a"), agent.run("touch b")
    assert "does not cover notes.txt: the project's rule" in first.told_user
    assert second.told_user == ""


def test_undo_does_not_lock_the_repository_again(agent):
    agent.user("touch .git/index.lock")
    assert "src/app.py" in agent.restore(agent.run("rm -f .git/index.lock && git reset -q --hard"))
    assert not (agent.project / ".git/index.lock").exists()


def test_what_git_fails_to_give_does_not_count_as_saved(agent, configure, monkeypatch):
    configure('actions."git/discard-edits" = "save"')
    agent.user("git add src; echo later >> src/app.py")
    monkeypatch.setattr(commits, "ask", lambda *arguments, **options: b"")
    assert agent.begin("git reset --hard").verdict == "ask"


def test_two_conversations_at_once(agent, store):
    def converse(name):
        other = Agent(agent.project)
        for number in range(6):
            path = write(agent.project / f"{name}{number}.txt", f"{name} {number} " * 9)
            call = other.unseen(f"rm {path.name}")
            assert f"{path.name} (deleted)" in call.told_user
            other.restore(call, path.name)
            assert path.exists()

    agent.run("touch warm")
    children = [in_child(lambda name=name: converse(name)) for name in ("left", "right")]
    assert [os.waitpid(child, 0)[1] for child in children] == [0, 0]


def test_kills_at_random_moments(agent, store):
    chance, whole = random.Random(1), tree(agent.project)

    def work():
        while True:
            write(agent.project / "churn.txt", os.urandom(20_000).hex())
            agent.undo(agent.end(agent.begin("./step")).id, "--yes")
            call = agent.begin("./step")
            write(agent.project / "churn.txt", "")
            agent.undo(agent.end(call).id, "--yes")

    agent.run("touch churn.txt")
    for _ in range(15):
        child = in_child(work)
        time.sleep(chance.uniform(0.005, 0.25))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    assert len(store.records()) == len(store.record_ids())
    assert not list(agent.project.glob(".git/**/*.lock"))
    agent.restore(agent.unseen("rm -r notes.txt private .env; git checkout -q src"))
    assert whole.items() <= tree(agent.project).items()


@pytest.mark.parametrize("full", ["/snapshots/", "/blobs/"])
def test_a_full_disk_stops_no_call_is_said_once_and_saves_nothing(fresh, monkeypatch, full):
    def replace(path, content, real=files.replace):
        if full in path:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(path, content)

    monkeypatch.setattr(files, "replace", replace)
    first, second = fresh.write("a.txt", "one\n"), fresh.run("touch b.txt")
    third = fresh.run("touch c.txt")
    assert (first.verdict, second.verdict, third.told_user) == ("pass", "pass", "")
    assert (first.told_user + second.told_user).count("No space left") == 1
    assert fresh.begin("rm a.txt").verdict == "ask"


def test_a_failed_save_does_not_bring_back_an_older_version(agent, configure):
    agent.run("touch a.txt")
    agent.user("echo 'a newer thought' >> notes.txt")
    configure("settings.undo-min-free-mb = 10_000_000")
    call = agent.unseen("rm notes.txt")
    assert "beyond undo" in call.told_user
    assert (agent.undo(call.id, "--yes").exit_code, (agent.project / "notes.txt").exists()) == (1, False)


@pytest.mark.parametrize("part", ["blobs", "records", "working", "store.json", ""])
@pytest.mark.parametrize("damage", ["garbage", "empty", "gone"])
def test_a_damaged_store_heals(agent, store, part, damage):
    agent.edit("README.md", "Shop", "Store")
    top = Path(store.folder, part)
    for path in filter(Path.is_file, [top, *top.rglob("*")]):
        path.write_bytes(os.urandom(99) if damage == "garbage" else b"")
        if damage == "gone":
            path.unlink()
    whole = tree(agent.project)
    agent.restore(agent.unseen("rm -r notes.txt private; git checkout -q src"))
    assert tree(agent.project) == whole


def test_where_the_store_cannot_be_written_undo_still_adds(agent, monkeypatch):
    def refuse(path, flags):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    call = agent.unseen("rm .env; echo other > notes.txt")
    monkeypatch.setattr(files, "open_private", refuse)
    shown = agent.restore(call)
    assert ("restored  .env" in shown, "beside    notes.txt" in shown) == (True, True)
    assert (agent.project / "notes.txt").read_text() == "other\n"


def test_a_damaged_copy_is_not_restored(agent, store):
    call = agent.unseen("echo newer > notes.txt")
    for path in Path(store.blobs.folder).iterdir():
        path.write_bytes(gzip.compress(b"something else"))
    done = agent.undo(call.id, "--yes")
    assert (done.exit_code, "damaged" in done.output) == (1, True)
    assert (agent.project / "notes.txt").read_text() == "newer\n"


def test_a_store_of_a_later_release_is_left_alone(agent, store):
    agent.unseen("rm notes.txt")
    Path(store.folder, "store.json").write_text('{"version": 2}')
    whole = tree(store.folder)
    assert "later Handrail" in agent.run("touch a.txt").told_user
    assert tree(store.folder) == whole


def test_a_file_of_2_gb_is_not_read(agent, store):
    agent.user("truncate -s 2G video.mp4")
    spent = before.processor_time()
    first, moved, lost = (
        agent.run("touch a.txt"),
        agent.unseen("mv video.mp4 film.mp4"),
        agent.unseen("rm film.mp4"),
    )
    assert "does not cover video.mp4: it is larger than 10 MB" in first.told_user
    assert (moved.told_user, "film.mp4 (deleted; no copy" in lost.told_user) == ("", True)
    assert before.processor_time() - spent < 3
    assert pruning.size_of(store.folder) < MB


def test_a_file_that_cannot_be_saved_is_not_overwritten(agent):
    call = agent.unseen("truncate -s 0 notes.txt; truncate -s 11M notes.txt")
    assert "beside" in agent.restore(call)
    assert (agent.project / "notes.txt").stat().st_size == 11 * MB


@pytest.mark.parametrize("folder", [".", "dump"])
def test_100_000_untracked_files_do_not_crowd_out_the_rest(agent, store, monkeypatch, folder):
    monkeypatch.setattr(background, "start", lambda *arguments: None)
    seed = write(agent.project / folder / "seed.json", "{}")
    other = write(agent.project / folder / "other.json", "[]")
    for number in range(100_000):
        os.link(seed if number % 2 else other, seed.with_name(f"{number}.json"))
    assert "more files than" in agent.run("touch a.txt").told_user
    spent = before.processor_time()
    call = agent.begin("./tidy")
    assert before.processor_time() - spent < 1
    agent.shell("rm -r notes.txt private .env")
    agent.restore(agent.end(call))
    assert all((agent.project / name).exists() for name in ("notes.txt", "private/design.md", ".env"))
    assert len(State(store).snapshot.files) <= 2000


def test_a_large_project_is_scanned_in_the_background(agent, store, monkeypatch):
    monkeypatch.setattr(before, "LARGE_FILES", 1)
    whole = tree(agent.project)
    agent.fire("SessionStart", source="startup")
    deadline = time.monotonic() + 60
    while not State(store).snapshot.files and time.monotonic() < deadline:
        time.sleep(0.05)
    monkeypatch.setattr(background, "start", lambda *arguments: None)
    agent.restore(agent.unseen("rm -r notes.txt private"))
    assert tree(agent.project) == whole
    agent.edit("README.md", "Shop", "Store")
    assert agent.run("git restore README.md").verdict == "pass"
    agent.user("echo 'not scanned yet' >> README.md")
    agent.unseen("echo more >> README.md")
    call = agent.run("git checkout -- .")
    assert call.verdict == "ask"
    agent.restore(call)
    assert "not scanned yet" in (agent.project / "README.md").read_text()


def test_a_large_projects_branches_are_saved_in_the_background(agent, store, monkeypatch):
    monkeypatch.setattr(before, "LARGE_FILES", 1)
    monkeypatch.setattr(background, "start", background.work)
    agent.user("git branch trial $(git commit-tree -p HEAD -m Trial 'HEAD^{tree}')")
    agent.unseen("true")
    call = agent.unseen("git branch -D trial; git reflog expire --expire=now --all; git gc -q --prune=now")
    agent.restore(call)
    assert git(agent.project, "log", "-1", "--format=%s", "trial").strip() == "Trial"


def test_a_large_projects_commit_is_not_read_while_a_call_waits(fresh, monkeypatch):
    monkeypatch.setattr(before, "LARGE_FILES", 1)
    monkeypatch.setattr(background, "start", lambda *arguments: None)
    described = []
    monkeypatch.setattr(commits, "describe", lambda root, ids: described.extend(ids) or [])
    fresh.unseen("git rm -rq src; git commit -qm Gone")
    assert (fresh.unseen("true").told_user, described) == ("", [])


def test_links_that_lead_outside_are_not_followed(agent, store, home):
    write(home / "Documents/design.md", "outside text\n")
    agent.user(
        "ln -s ../Documents folder-link; ln -s ../Documents/design.md file-link; ln -s loop loop; mkfifo pipe"
    )
    outside = tree(home / "Documents")
    agent.restore(agent.unseen("rm -r private folder-link file-link; ln -s ../Documents private"))
    assert b"outside text\n" not in saved(store)
    assert tree(home / "Documents") == outside
    assert os.readlink(agent.project / "folder-link") == "../Documents"
    assert (agent.project / "private/design.md").read_text().startswith("decision 1")


def test_undo_does_not_write_through_a_link_that_was_made_since(agent, home):
    write(home / "Documents/design.md", "outside text\n")
    call = agent.unseen("rm -r private")
    agent.user("ln -s ../Documents private")
    agent.restore(call)
    assert tree(home / "Documents").keys() == {"design.md"}
    assert (agent.project / "private/design.md").read_text() == "outside text\n"
    assert len([path for path in agent.project.glob("**/design.md") if "undo-" in str(path)]) == 1


def test_a_start_in_the_home_folder_saves_only_what_is_named(home, monkeypatch):
    monkeypatch.chdir(home)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(home))
    agent = Agent(home)
    agent.user("git init -q; echo diary > diary.txt; echo plan > plan.txt")
    call = agent.run("rm plan.txt")
    assert "only the files that a call names" in call.told_user
    assert saved(Store.of(str(home))) == [b"plan\n"]
    agent.restore(call)
    assert (home / "plan.txt").read_text() == "plan\n"


def test_a_store_inside_the_project_does_not_save_itself(agent, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(agent.project / "state"))
    for _ in range(2):
        agent.run("touch a.txt")
    assert not any("/handrail/" in path for path in State(Store.of(str(agent.project))).snapshot.files)


def test_without_git_the_folder_is_saved(agent, monkeypatch):
    whole, path = tree(agent.project), os.environ["PATH"]
    monkeypatch.setenv("PATH", "/nowhere")
    call = agent.begin("./tidy")
    shutil.rmtree(agent.project / "src")
    agent.restore(agent.end(call))
    monkeypatch.setenv("PATH", path)
    assert tree(agent.project) == whole


def test_200_small_edits_leave_under_5_mb(agent, store):
    for number in range(200):
        agent.edit("src/app.py", f"line {number + 1} ", f"row {number} ")
    assert (len(store.records()), pruning.size_of(store.folder) < 5 * MB) == (200, True)


def test_the_store_stays_under_its_cap_and_evicts_losses_last(agent, store, configure):
    configure("settings.undo-max-project-mb = 2")
    lost = agent.unseen("rm notes.txt")
    for _ in range(30):
        call = agent.unseen(
            "head -c 20000 /dev/urandom >> growing.bin; tail -c 200000 growing.bin > t; mv t growing.bin"
        )
        assert (call.told_user, pruning.size_of(store.folder) <= 2 * MB) == ("", True)
    assert len(store.records()) < 25
    agent.restore(lost)
    agent.restore(call)


def test_all_stores_together_stay_under_their_cap(home, configure, monkeypatch):
    configure("settings.undo-max-total-mb = 3")
    for number in range(6):
        project = write(home / f"project{number}/a.txt", "a").parent
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
        (project / "data.bin").write_bytes(os.urandom(800_000))
        assert "data.bin (deleted)" in Agent(project).unseen("rm data.bin").told_user
        assert pruning.size_of(str(home / ".local/state/handrail/snapshots")) <= 3 * MB


@pytest.mark.parametrize(("days", "kept"), [(6, [True, False]), (8, [True]), (31, [])])
@pytest.mark.parametrize("where", ["project", "other"])
def test_records_expire_also_if_nobody_returns_to_the_project(
    agent, store, home, monkeypatch, days, kept, where
):
    agent.unseen("rm notes.txt")
    agent.edit("README.md", "Shop", "Store")
    (home / where).mkdir(exist_ok=True)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(home / where))
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    Agent(home / where).run("touch a.txt")
    assert [record.has_loss for record in store.records()] == kept
    assert any(b"thought" in content for content in saved(store)) == bool(kept)
