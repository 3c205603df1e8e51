"""What is told after a call, and that undo makes it good."""

import sqlite3
from contextlib import closing

import pytest

from handrail.snapshots.changes import elsewhere
from support.agent import tree
from support.secrets import github_token


def is_back(before, project):
    return before.items() <= tree(project).items()


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("rm notes.txt", "notes.txt (deleted)"),
        ("rm notes.txt; false", "notes.txt (deleted)"),
        (": > .env", ".env (emptied)"),
        ("echo A=1 > .env", ".env (replaced)"),
        ("sed -i 's/=.*/=changeme/' .env", ".env (replaced)"),
        ("rm notes.txt && mkdir notes.txt", "notes.txt (deleted)"),
        ("rm -r private && echo text > private", "private/design.md (deleted)"),
        ("sed -i '6,$d' notes.txt", "notes.txt (replaced)"),
        ("rm -r private", "private/design.md (deleted)"),
        ("git checkout -q -- src", "src/app.py (edits discarded)"),
        ("git show HEAD:src/app.py | sed s/line/row/ > src/app.py", "src/app.py (replaced)"),
        ("git stash -uq && git stash drop -q", "notes.txt (deleted)"),
        ("git clean -qfdx", ".env (deleted)"),
        ("ln -sf README.md notes.txt", "notes.txt (replaced)"),
        ("git commit -qam wip && git reset -q --hard HEAD~", "src/app.py (edits discarded)"),
        ("mv README.md notes.txt", "notes.txt (replaced)"),
    ],
)
def test_a_loss_is_told_and_undone(agent, command, told):
    before = tree(agent.project)
    call = agent.unseen(command)
    [listed] = agent.calls()
    assert told in call.told_user
    assert f"undo {listed['id']}" in call.told_user
    assert f"undo {listed['id']} --yes" in call.told_model
    agent.restore(call)
    lost = {name for name, _ in before.items() - tree(agent.project).items()}
    assert lost <= {"build", "build/app.js", "README.md"}


@pytest.mark.parametrize(
    "command",
    [
        "echo more >> notes.txt",
        "sed -i s/thought/idea/ notes.txt",
        "sort -r -o notes.txt notes.txt",
        "tr a-z A-Z < notes.txt > t && mv t notes.txt",
        "sed -i 1,10d notes.txt",
        "sed -i s/FEATURE_1=on/FEATURE_1=off/ .env",
        "iconv -t utf-16 notes.txt > t && mv t notes.txt",
        "sed -i 's/my unsaved edit/another way/' src/app.py",
        "sed -i 1,190d src/app.py",
        "mv notes.txt private/",
        "mv private build/",
        "mv notes.txt ../",
        "mv notes.txt ideas.txt && echo more >> ideas.txt",
        "cat notes.txt >> private/design.md && rm notes.txt",
        "split -l 10 notes.txt part- && rm notes.txt",
        "gzip notes.txt",
        "tar czf all.tgz notes.txt private && rm -r notes.txt private",
        "git stash -q",
        "git stash -aq",
        "git stash pop -q",
        "git add -A && git commit -qm all",
        "git switch -qc other && git add -A && git commit -qm all && git switch -q main",
        "git add notes.txt && rm notes.txt",
        "git commit -q --amend -am Other",
        "git merge -q topic && git branch -qd topic",
        "git merge -q --squash topic && git commit -qm Squashed && git branch -qD topic",
        "git branch -m topic renamed",
        "rm -r build",
        "rm README.md",
        "chmod 644 .env",
    ],
)
def test_nothing_is_said_when_nothing_is_lost(agent, command):
    call = agent.run(command)
    assert (call.told_user, call.told_model) == ("", "")


ROWS = "python3 -c \"import sqlite3; sqlite3.connect('test.db').executescript('CREATE TABLE t AS SELECT 1')\""


@pytest.mark.parametrize(
    ("by_user", "earlier", "command"),
    [
        ("touch tsconfig.json; mkdir lib; seq 50 > lib/a1.js", "", "rm lib/*; seq 60 99 > lib/a2.js"),
        ("touch mkdocs.yml; mkdir site; seq 50 > site/a.html", "", "rm -r site"),
        (ROWS, "", "rm test.db"),
        ("echo PORT=3000 > .env", "", "sed -i s/3000/4000/ .env"),
        ("", "tar czf all.tgz notes.txt private", "rm -r notes.txt private"),
        ("", "gzip -k notes.txt", "rm notes.txt"),
        ("", "git stash apply -q", "git checkout -q README.md"),
        ("git show topic:topic.txt > topic.txt", "", "rm topic.txt"),
    ],
)
def test_what_is_generated_or_was_put_aside_earlier_is_no_loss(agent, by_user, earlier, command):
    agent.user(f"printf '%s\\n' lib site >> .git/info/exclude; {by_user}")
    agent.unseen(earlier or "true")
    assert agent.unseen(command).told_user == ""


def test_a_file_that_vanishes_during_the_search_does_not_hide_a_loss(agent, monkeypatch):
    monkeypatch.setattr(
        elsewhere.Elsewhere,
        "_not_in_git",
        lambda self, changes: (agent.project / "draft.txt").unlink() or changes,
    )
    assert "notes.txt (deleted)" in agent.unseen("rm notes.txt; echo x > draft.txt").told_user


def test_an_archive_of_an_older_version_does_not_hide_a_loss(agent):
    agent.run("tar czf all.tgz notes.txt")
    agent.user("sed -i s/thought/insight/ notes.txt")
    assert "notes.txt (deleted)" in agent.unseen("rm notes.txt").told_user


def test_giving_up_a_merge_or_deleting_a_clone_is_no_loss(agent):
    agent.run("git stash -q; git merge -q --no-commit --no-ff topic; git clone -q . copy")
    assert [agent.run(each).told_user for each in ("git merge --abort", "rm -rf copy")] == ["", ""]


def test_a_secret_in_a_stashs_message_is_hidden(agent):
    token = github_token()
    agent.user(f"git stash push -qm 'with {token}'")
    call = agent.unseen("git stash drop -q")
    shown = [call.told_user, call.told_model, agent.fire("Stop").notice, agent.undo("--list").output]
    shown += [agent.undo("--diff").output, agent.restore(call)]
    assert all("with [REDACTED" in text and token not in text for text in shown)
    assert token in agent.user("git stash list")


def test_an_ordinary_edit_can_be_undone_too(agent):
    before = tree(agent.project)
    calls = [agent.edit("notes.txt", "thought 1\n", "idea\n"), agent.edit("README.md", "Shop", "Store")]
    calls.append(agent.unseen("chmod 666 .env; chmod 700 private"))
    for call in calls:
        assert call.told_user == ""
        agent.restore(call)
    assert tree(agent.project) == before


def test_a_write_over_the_users_file_is_a_loss_but_over_the_agents_is_none(agent):
    assert "notes.txt (replaced)" in agent.write("notes.txt", "# Summary\n").told_user
    agent.write("plan.md", "the first plan\n")
    agent.unseen("echo 'what a program wrote' > report.md")
    for name in ("plan.md", "report.md"):
        call = agent.write(name, "something else\n")
        assert (call.verdict, call.told_user) == ("pass", "")


def test_the_agents_own_edit_is_worth_telling_of(fresh):
    fresh.edit("src/app.py", "line 7 ", "a fix ")
    assert "src/app.py (edits discarded)" in fresh.unseen("git stash -q; git stash drop -q").told_user


def test_what_a_program_generates_again_is_no_loss(fresh):
    fresh.unseen("seq 100 > generated.txt")
    assert fresh.unseen("seq 200 300 > generated.txt").told_user == ""


def test_line_endings_that_git_converts_are_still_in_the_stash(fresh):
    fresh.user(r"git config core.autocrlf input; printf 'one\r\ntwo\r\n' > README.md")
    assert fresh.run("git stash -q").told_user == ""


def test_an_mcp_tool_is_covered(agent):
    call = agent.begin(tool="mcp__files__tidy", folder=".")
    agent.shell("rm notes.txt")
    assert "notes.txt" in agent.end(call).told_user


def test_a_staged_version_comes_back_beside_the_file(agent):
    agent.user("git add src/app.py && sed -i '$d' src/app.py && echo 'a later idea' >> src/app.py")
    call = agent.run("git reset -q --hard")
    assert "staged version dropped" in call.told_user
    agent.restore(call)
    [beside] = (agent.project / "src").glob("app.undo-*.py")
    assert beside.read_text().endswith("my unsaved edit\n")
    assert (agent.project / "src/app.py").read_text().endswith("a later idea\n")
    assert agent.user("git diff --cached") == ""


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks(fresh, flag):
    fresh.user(f"git update-index {flag} README.md; echo 'my local setting' >> README.md")
    before = tree(fresh.project)
    fresh.restore(fresh.unseen("git show HEAD:README.md > README.md"))
    assert tree(fresh.project) == before


def test_output_by_name_is_saved_unless_git_ignores_it(fresh):
    fresh.user(
        "mkdir -p src/dist build; echo code > src/dist/plan.py; echo x | tee build/dev.sqlite build/a.js"
    )
    fresh.restore(fresh.unseen("rm -r src/dist build"))
    assert {"src/dist/plan.py", "build/dev.sqlite"} <= tree(fresh.project).keys()
    assert not (fresh.project / "build/a.js").exists()


@pytest.mark.parametrize(
    "making",
    [
        "git clone -q . ../origin && git -c protocol.file.allow=always submodule -q add ../origin inner",
        "git clone -q . inner",
        "git worktree add -q inner",
    ],
)
def test_a_repository_within_the_project(fresh, making):
    fresh.user(f"{making} && echo 'an edit in there' >> inner/README.md && echo new > inner/new.txt")
    before = tree(fresh.project)
    call = fresh.unseen("git -C inner checkout -q . && rm inner/new.txt")
    assert "inner/README.md" in call.told_user
    fresh.restore(call)
    assert tree(fresh.project) == before


def test_another_repository_in_which_the_call_works(fresh, home):
    fresh.user("git clone -q . ../other && echo 'an edit over there' >> ../other/README.md")
    before = tree(home / "other")
    fresh.restore(fresh.run("git -C ../other reset -q --hard"))
    assert tree(home / "other") == before


def test_a_folder_without_git(bare_agent, monkeypatch):
    bare_agent.user("mkdir -p docs node_modules; echo text > docs/a.md; echo x > node_modules/x.js")
    call = bare_agent.unseen("rm docs/a.md node_modules/x.js")
    monkeypatch.delenv("CLAUDE_PROJECT_DIR")
    monkeypatch.chdir(bare_agent.project / "docs")
    assert bare_agent.undo("--yes").exit_code == 0
    assert "x.js" not in call.told_user
    assert (bare_agent.project / "docs/a.md").read_text() == "text\n"


def test_named_files_outside_the_project(agent, home):
    agent.user(
        "mkdir -p ../Documents/tax; echo report > ../Documents/tax/2020.txt; echo 'alias a=b' > ../.bashrc"
    )
    before = tree(home / "Documents")
    call = agent.run("rm -r ../Documents/tax; echo > ../.bashrc")
    assert "~/Documents/tax/2020.txt (deleted)" in call.told_user
    agent.restore(call)
    assert (tree(home / "Documents"), (home / ".bashrc").read_text()) == (before, "alias a=b\n")


def test_a_repository_that_the_call_deletes_by_name(agent):
    log = agent.user("git log --all --oneline; git stash list; git status --short")
    agent.restore(agent.run("rm -rf .git"))
    assert agent.user("git log --all --oneline; git stash list; git status --short") == log


def test_a_resolution_by_hand_where_git_keeps_no_auto_merge(fresh):
    fresh.user(
        "git switch -qc side; echo theirs > README.md; git commit -qam Side; git switch -q main; "
        "echo ours > README.md; git commit -qam Main; git merge -s resolve side; "
        "test ! -e .git/AUTO_MERGE && seq -f 'resolved by hand %g' 20 > README.md"
    )
    resolved = tree(fresh.project)
    call = fresh.run("git merge --abort")
    assert "README.md" in call.told_user
    fresh.restore(call)
    assert tree(fresh.project) == resolved


@pytest.mark.parametrize(
    "command", ["nx run web:inferred", "$(./pick) notes.txt", "sh tidy.sh", "an-alias-that-is-not-read"]
)
def test_what_cannot_be_read_is_covered_within_the_project(agent, command):
    agent.user("echo {} > nx.json; echo 'rm \"$(./pick)\"' > tidy.sh")
    whole = tree(agent.project)
    call = agent.run(command, really="rm notes.txt")
    assert "notes.txt (deleted)" in call.told_user
    agent.restore(call)
    assert tree(agent.project) == whole


@pytest.fixture
def database(agent):
    with closing(sqlite3.connect(agent.project / "app.db", isolation_level=None)) as connection:
        connection.execute("CREATE TABLE orders (id)")
        connection.executemany("INSERT INTO orders VALUES (?)", [(n,) for n in range(50)])
        yield connection


def count_orders(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT count(*) FROM orders").fetchone()[0]


@pytest.mark.parametrize("journal", ["delete", "wal"])
@pytest.mark.parametrize(
    ("statement", "is_loss"),
    [
        ("DROP TABLE orders", True),
        ("DELETE FROM orders WHERE id > 3", True),
        ("DELETE FROM orders WHERE id < 3", False),
        ("ALTER TABLE orders RENAME TO sales", False),
    ],
)
def test_a_live_database_is_copied_whole_and_restored_beside(agent, database, journal, statement, is_loss):
    database.execute(f"PRAGMA journal_mode = {journal}")
    database.execute("INSERT INTO orders VALUES (50)")
    call = agent.begin("./migrate")
    database.execute(statement)
    assert ("app.db (rows deleted)" in agent.end(call).told_user) == is_loss
    agent.restore(call)
    [beside] = agent.project.glob("app.undo-*.db")
    assert count_orders(beside) == 51


def test_an_old_log_is_not_put_beside_a_new_database(agent, database):
    database.execute("PRAGMA journal_mode = wal")
    database.execute("INSERT INTO orders VALUES (50)")
    call = agent.run("rm app.db app.db-wal app.db-shm")
    with closing(sqlite3.connect(agent.project / "app.db")) as new:
        new.execute("CREATE TABLE orders (id)")
    agent.restore(call)
    [beside] = agent.project.glob("app*undo*")
    assert not (agent.project / "app.db-wal").exists()
    assert (count_orders(agent.project / "app.db"), count_orders(beside)) == (0, 51)


def test_a_deleted_database_comes_back_byte_for_byte(agent, database):
    before = tree(agent.project)
    agent.restore(agent.unseen("rm app.db"))
    assert tree(agent.project) == before


def test_a_loss_by_a_background_command_is_told_at_the_next_call(agent):
    before = tree(agent.project)
    started = agent.end(agent.begin("./watch"), backgroundTaskId="b1")
    agent.user("rm notes.txt")
    assert "background may have destroyed" in agent.run("touch build/x").told_user
    agent.restore(started)
    assert is_back(before, agent.project)


def test_a_call_that_never_reports_its_end(agent):
    before, call = tree(agent.project), agent.begin("./tidy")
    agent.shell("rm notes.txt; : > .env; git checkout -q src")
    agent.restore(call)
    assert tree(agent.project) == before


def test_what_the_user_deletes_between_calls_is_listed_but_not_announced(agent):
    agent.run("touch a.txt")
    agent.user("rm notes.txt")
    assert agent.run("touch b.txt").told_user == ""
    [listed] = agent.calls("notes.txt")
    assert (listed["call"], listed["loss"]) == ("(between calls)", True)
