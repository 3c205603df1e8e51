"""`handrail undo` and its options."""

import gzip
import shutil
from pathlib import Path

import pytest

from handrail.cli import diagnosis
from support.agent import tree
from support.environment import REPOSITORY
from support.secrets import github_token


def test_alone_it_offers_the_last_loss_and_asks(agent):
    agent.unseen("rm .env")
    agent.unseen("rm notes.txt")
    agent.edit("README.md", "Shop", "Store")
    for answer in ("n\n", ""):
        declined = agent.undo(answer=answer)
        assert (declined.exit_code, "restore   notes.txt" in declined.output) == (1, True)
        assert not (agent.project / "notes.txt").exists()
    assert agent.undo(answer="y\n").exit_code == 0
    assert (agent.project / "notes.txt").exists()
    assert "restored  .env" in agent.undo("--yes").output
    assert "no loss to undo" in agent.undo("--yes").output


def test_paths_narrow_it_from_any_folder(agent, monkeypatch):
    call = agent.unseen("rm -r notes.txt private")
    monkeypatch.chdir(agent.project / "src")
    agent.restore(call, "../private/")
    assert ((agent.project / "private/design.md").exists(), (agent.project / "notes.txt").exists()) == (
        True,
        False,
    )
    assert "did not change app.py" in agent.undo(call.id, "app.py", "--yes").output
    monkeypatch.delenv("CLAUDE_PROJECT_DIR")
    monkeypatch.chdir(agent.project.parent)
    agent.restore(call)
    assert (agent.project / "notes.txt").exists()


def test_the_list_marks_losses_and_hides_secrets(agent):
    token = github_token()
    agent.edit("README.md", "Shop", "Store")
    call = agent.run(f"./tidy --token {token}", really="rm notes.txt")
    shown = agent.undo("--list").output
    assert "  lost  notes.txt (deleted)" in shown
    assert "        README.md (edited)" in shown
    assert "README" not in agent.undo("--list", "notes.txt").output
    [listed] = agent.calls("notes.txt")
    assert token not in shown + str(listed)
    assert (listed["tool_use_id"], listed["loss"], listed["undone"]) == (call.id, True, False)
    path = str(agent.project / "notes.txt")
    assert listed["files"] == [
        {"path": path, "change": "deleted", "staged": False, "loss": True, "saved": True}
    ]


def test_a_secret_in_a_command_is_not_stored(agent, store):
    token = github_token()
    agent.run(f"./tidy --token {token}", really="rm notes.txt")
    agent.begin(f"./refused --token {token}")
    assert not any(token.encode() in (content or b"") for _, content in tree(store.folder).values())
    assert agent.calls()[0]["call"].startswith("./tidy --token [REDACTED")


def test_the_diff_is_redacted_and_restores_nothing(agent):
    token = github_token()
    agent.user(rf"printf 'TOKEN={token}\n\033[2J\n' >> .env")
    call = agent.unseen("echo A=1 > .env")
    shown = agent.undo(call.id, "--diff").output
    assert ("-FEATURE_1=on" in shown, "+A=1" in shown, "-TOKEN=[REDACTED:" in shown) == (True, True, True)
    assert token not in shown
    assert "\033" not in shown
    assert (agent.project / ".env").read_text() == "A=1\n"


def test_newer_work_stays_and_the_old_version_goes_beside_it(agent):
    notes = (agent.project / "notes.txt").read_text()
    call = agent.unseen("rm notes.txt; echo A=1 > .env")
    agent.user("echo newer > notes.txt; echo B=2 >> .env")
    agent.restore(call)
    after = tree(agent.project)
    agent.restore(call)
    assert tree(agent.project) == after
    assert (after["notes.txt"][1], after[".env"][1]) == (b"newer\n", b"A=1\nB=2\n")
    assert [path.read_text() for path in agent.project.glob("notes.undo-*.txt")] == [notes]
    [secrets] = agent.project.glob("undo-*/.env")
    assert (secrets.read_text()[:9], secrets.stat().st_mode & 0o777) == ("FEATURE_1", 0o600)
    assert ".env" not in agent.user("git status --short --untracked-files=all")


def test_an_undo_can_be_undone(agent):
    call = agent.unseen("echo other > notes.txt; chmod 755 notes.txt")
    after_the_call = tree(agent.project)
    again = agent.restore(call).split()[-1]
    assert agent.undo(again, "--yes").exit_code == 0
    assert tree(agent.project) == after_the_call


def test_the_agents_own_undo_is_not_announced_as_a_loss(agent):
    lost = agent.unseen("seq 100 > notes.txt")
    call = agent.begin(f"handrail undo {lost.id} --yes && make")
    agent.restore(lost)
    assert (call.verdict, agent.end(call).told_user) == ("pass", "")


def test_forget_purges_every_copy(agent, store):
    agent.user(
        "echo 'a marked text' >> .env; echo 'a marked text' > private/x; git add -f private/x; git stash -q"
    )
    agent.unseen("echo B=2 >> .env; echo more >> notes.txt")
    agent.begin("./refused")
    assert "2 saved versions" in agent.undo("--forget", ".env").output
    agent.undo("--forget", "private")
    kept = [gzip.decompress(path.read_bytes()) for path in Path(store.blobs.folder).iterdir()]
    assert not any(b"a marked text" in content for content in kept)
    unpacked = agent.user(
        f"git init -q ../unpacked; cd ../unpacked; for each in {store.blobs.folder}/*; do "
        "gzip -dc $each | git unpack-objects; done; git cat-file --batch-all-objects --batch-check"
    )
    assert agent.user("git rev-parse HEAD").strip() in unpacked
    assert agent.user("git rev-parse stash:private/x").strip() not in unpacked
    assert (agent.calls(".env"), len(agent.calls("notes.txt"))) == ([], 1)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nonsense"], 1, "no record of a call 'nonsense'"),
        (["../../x"], 1, "no record"),
        ([], 1, "no loss to undo"),
        (["--list"], 0, "No call has changed"),
        (["--list", "--diff"], 2, "only one of"),
        (["--json"], 2, "goes with --list"),
        (["--forget", ""], 2, "one path"),
    ],
)
def test_bad_input_gets_a_clear_answer(agent, arguments, status, message):
    done = agent.undo(*arguments)
    assert (done.exit_code, message in done.output) == (status, True), done.output


def install(fixture, store):
    """As this project's store, with records that have not expired."""
    shutil.copytree(REPOSITORY / "tests/snapshots" / fixture, store.folder)
    for path in Path(store.folder).rglob("*.json"):
        text = path.read_text().replace("/home/dev/project", store.project)
        path.write_text(text.replace('"time": 1', '"time": 9'))


def test_a_store_that_release_0_2_0_wrote_opens_whole(bare_agent, store, project):
    install("release-0.2.0", store)
    bare_agent.user(
        "export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000'; "
        "git init -q -b main; echo .env > .gitignore; echo '# Shop' > README.md; "
        "git add -A; git commit -qm Start"
    )
    bare_agent.unseen("true")
    assert [(call["call"], call["loss"]) for call in bare_agent.calls()] == [
        ("./tidy", True),
        ("./reset", True),
    ]
    assert bare_agent.undo("4729aec0", "--yes").exit_code == 0
    assert tree(project)[".env"] == (0o100600, b"MODE=on\n")
    shown = bare_agent.user("git show topic:topic.txt stash:README.md; cat README.md")
    assert shown == "topic\n# Shop\nidea\n# Shop\nan edit\n"


def test_a_store_of_version_1_opens_whole(bare_agent, store, project):
    install("version-1", store)
    bare_agent.user("git init -q -b main")
    assert bare_agent.undo("toolu_fixture", "--yes").exit_code == 0
    assert tree(project) == {
        "notes.txt": (0o100600, b"thoughts\n"),
        "link": (0o120777, "notes.txt"),
        "empty": (0o40750, None),
    }
    assert bare_agent.user("git show topic:topic.txt") == "topic\n"


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("handrail undo --list notes.txt", "pass"),
        ("handrail undo {notes} --yes", "pass"),
        ("handrail undo {policy} --yes", "ask"),
        ("handrail undo --yes", "ask"),
        ("handrail undo $(./pick) --yes", "ask"),
        ("handrail undo {policy} README.md --yes", "pass"),
        ("handrail undo --forget .env", "deny"),
        ("~/.claude/plugins/data/handrail-inline/handrail undo --forget=.env", "deny"),
        ("handrail undo {notes} --diff", "deny"),
        ("zcat ~/.local/state/handrail/snapshots/*/blobs/*", "deny"),
        ("grep -r FEATURE ~/.local/state", "deny"),
        ("rm -rf ~/.local/state/handrail/snapshots", "deny"),
    ],
)
def test_what_the_agent_may_do(agent, command, verdict):
    agent.user("mkdir .claude; echo '# mine' > .claude/handrail.toml")
    notes, policy = agent.unseen("rm notes.txt"), agent.unseen("rm .claude/handrail.toml")
    assert agent.begin(command.format(notes=notes.id, policy=policy.id)).verdict == verdict


def test_the_doctor_shows_the_stores_size_and_health_and_what_it_skips(agent, store, configure, monkeypatch):
    monkeypatch.setattr(diagnosis, "_host_version", lambda: None)

    def check():
        return next(result for name, result in diagnosis.examine(str(agent.project)) if name == "undo")

    agent.unseen("rm notes.txt")
    assert (check().status, "1 call can be undone" in check().message) == ("ok", True)
    agent.user("truncate -s 11M video.mp4")
    assert (check().status, "skips video.mp4: it is larger than 10 MB" in check().message) == ("warn", True)
    shutil.rmtree(store.blobs.folder)
    assert "1 damaged record" in check().message
    configure("settings.undo = false")
    assert "switched off" in check().message
