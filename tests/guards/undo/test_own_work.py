"""Save, tell and go on: for the agent's own work, and for rules whose action is `save`."""

import json
import time

import pytest
from click.testing import CliRunner

from handrail.cli.group import handrail
from support.agent import Agent, tree
from support.command_line import CommandLine, write

EDIT = ("edit", "src/app.py", "line 7 ", "an attempt ")
SEVEN_FILES = [("write", f"parts/{number}.py", f"x = {number}\n") for number in range(7)]


def play(agent, steps):
    for step in steps:
        method, *arguments = ("run", step) if isinstance(step, str) else step
        getattr(agent, method)(*arguments)


@pytest.mark.parametrize(
    ("steps", "command"),
    [
        ([EDIT], "git restore src/app.py"),
        ([EDIT], "cp README.md src/app.py"),
        ([EDIT, "git add -A", ("edit", "src/app.py", "line 9 ", "another ")], "git reset --hard"),
        ([("user", "echo mine >> README.md"), EDIT], "git checkout -- src"),
        ([EDIT, "git stash -q", "git stash pop -q"], "git restore src/app.py"),
        ([("unseen", "echo formatted | tee -a README.md src/app.py")], "git checkout -- ."),
        ([("unseen", "for n in 1 2 3 4 5 6 7; do echo $n > made$n.txt; done")], "git clean -fd"),
        ([("write", "try.py", "pass\n"), "mv try.py other.py"], "rm other.py"),
        (SEVEN_FILES, "rm -r parts"),
        ([("user", "touch -t 202001010000 src/app.py"), "cp -Rp src copy"], "rm -r copy"),
        (
            [
                ("user", "touch -t 202001010000 src/app.py; tar cf ../a.tar src"),
                "mkdir x; tar xf ../a.tar -C x",
            ],
            "rm -r x",
        ),
        ([("user", "echo mine > mine.txt"), "cp mine.txt copy.txt"], "rm copy.txt"),
        ([("user", "seq 9 > mine.txt"), "cp mine.txt ../../n", "tac ../../n > copy.txt"], "rm copy.txt"),
        ([("write", "try.py", "a\nb\n"), "mv try.py ../../n", "tac ../../n > other.py"], "rm other.py"),
        ([("user", "echo mine > mine.txt"), EDIT, "rm mine.txt"], "git restore src/app.py"),
        ([("user", "echo mine > a.txt"), EDIT], "mv a.txt b.txt && git restore src/app.py"),
    ],
)
def test_the_agents_files_go_unasked_and_come_back(fresh, steps, command):
    play(fresh, steps)
    before = tree(fresh.project)
    call = fresh.run(command)
    assert call.verdict == "pass"
    assert call.told_user.count("undo") == call.told_model.count("undo") == 1
    assert "permissionDecision" not in call.replies[0].specific
    fresh.restore(call)
    assert before.items() <= tree(fresh.project).items()


@pytest.mark.parametrize(
    ("steps", "command"),
    [
        (["git switch -qc try", EDIT, "git commit -qam Try && git switch -q main"], "git branch -D try"),
        ([EDIT, "git commit -qam Try", "git commit -q --amend -m Again"], "git reset --hard HEAD~"),
        ([EDIT, "git stash -q", "git stash apply -q"], "git stash drop"),
    ],
)
def test_the_agents_commits_go_unasked(fresh, steps, command):
    play(fresh, steps)
    call = fresh.run(command)
    assert (call.verdict, call.told_user.count("Handrail")) == ("pass", 1)
    assert "failed" not in fresh.restore(call)


MINE = ("user", "echo mine >> src/app.py")
MY_FILE = ("user", "seq -f 'mine %g' 9 > a.txt")
MY_BRANCH = ("user", "git switch -qc b && seq 9 >> README.md && git commit -qam Mine && git switch -q main")


@pytest.mark.parametrize(
    ("steps", "command"),
    [
        ([MINE, EDIT], "git restore src/app.py"),
        ([EDIT, MINE], "git restore src/app.py"),
        ([EDIT, MINE, "ls", ("edit", "src/app.py", "line 9 ", "more ")], "git restore src/app.py"),
        ([EDIT, ("user", "echo mine >> README.md")], "git reset --hard"),
        ([MINE, ("unseen", "sed -i s/line/row/ src/app.py")], "git restore src/app.py"),
        ([MINE, "git stash -q", "git stash pop -q"], "git restore src/app.py"),
        ([MINE, "git stash -q", EDIT, "git commit -qam Try", "git stash apply -q"], "git restore src/app.py"),
        ([MINE, "git stash -q", "git stash apply -q"], "git stash drop"),
        ([MINE, "git switch -qc try && git commit -qam Try && git switch -q main"], "git branch -D try"),
        ([MINE, ("user", "git commit -qam Mine"), "git reset -q HEAD~"], "git restore src/app.py"),
        (
            [MINE, ("user", "git commit -qam Mine"), "git commit -q --amend -m Other"],
            "git reset --hard HEAD~",
        ),
        ([("user", "echo mine > a.txt"), "mv a.txt b.txt && echo more >> b.txt"], "rm b.txt"),
        ([("user", "echo mine > a.txt"), "gzip a.txt"], "rm a.txt.gz"),
        ([("user", "echo mine > a.txt"), "cp a.txt b.txt", "rm a.txt"], "rm b.txt"),
        ([("user", "echo mine > ../a.txt; sleep 0.05"), ("unseen", "mv ../a.txt .")], "rm a.txt"),
        ([("write", "evals/a.json", "{}\n"), ("user", "echo mine > evals/b.txt")], "rm -r evals"),
        ([("begin", "make all"), MINE, "touch a.txt"], "git restore src/app.py"),
        ([EDIT, "git stash -q"], "git stash drop"),
        (SEVEN_FILES, "git clean -fd"),
        ([*SEVEN_FILES, ("unseen", "sed -i s/x/y/ parts/*")], "git clean -fd"),
        ([("write", ".env", "A=1\n")], "rm .env"),
        ([("write", "../plan.md", "a plan\n")], "rm ../plan.md"),
        ([("unseen", "head -c 11000000 /dev/zero | tr '\\0' x > big.txt")], "rm big.txt"),
        ([MY_FILE, "cp -p a.txt b.txt", "rm a.txt"], "rm b.txt"),
        ([MY_FILE, EDIT], "mv a.txt src/app.py; git restore src/app.py"),
        ([MINE, "git stash -q", ("write", "README.md", "x\n")], "git stash pop && git reset --hard"),
        ([MINE, "git commit -qam Mine", EDIT], "git reset -q HEAD~ && git restore src/app.py"),
        ([MINE, "git commit -qam Mine", EDIT, "git reset -q HEAD~"], "git restore src/app.py"),
        (
            [MINE, "git commit -qam Mine", EDIT, "git commit -qam Try", "git reset -q HEAD~2"],
            "git restore src/app.py",
        ),
        ([MY_BRANCH, "git merge -q --squash b", "git branch -D b"], "git reset --hard"),
        ([MINE, "git diff > mine.patch", "git apply -R mine.patch"], "rm mine.patch"),
        ([MY_FILE, "tar czf a.tgz a.txt", "rm a.txt"], "rm a.tgz"),
        ([MY_FILE, "cat a.txt README.md > b.txt", "rm a.txt"], "rm b.txt"),
        ([MY_FILE, "mv a.txt ../../n", "echo more >> ../../n; mv ../../n b.txt"], "rm b.txt"),
        ([MY_FILE, "mkdir build; sort -r a.txt > build/n", "rm a.txt", "cp build/n b.txt"], "rm b.txt"),
        ([MY_FILE, "mv a.txt ../../n", "mv ../../n ../../m", "tac ../../m > b.txt"], "rm b.txt"),
        (
            [MINE, "git diff > ../../p; git checkout .", EDIT, "git commit -qam Try", "git apply ../../p"],
            "git restore src/app.py",
        ),
        ([EDIT], "git restore src/app.py && git push --force"),
    ],
)
def test_the_rest_still_asks(fresh, steps, command):
    play(fresh, steps)
    assert fresh.begin(command).verdict == "ask"


@pytest.mark.parametrize(
    ("steps", "command", "verdict"),
    [
        ([EDIT], "git restore src/app.py", "save"),
        ([("unseen", "echo output > made.txt")], "git clean -f", "save"),
        ([EDIT, "git commit -qam Try"], "git reset --hard HEAD~", "save"),
        ([EDIT, MINE], "git restore src/app.py", "ask"),
        ([EDIT], "git restore src/app.py && git push --force", "ask"),
        ([("unseen", "head -c 11000000 /dev/zero | tr '\\0' x > big.txt")], "rm big.txt", "ask"),
    ],
)
def test_explain_says_what_the_hook_does_and_keeps_nothing(fresh, store, steps, command, verdict):
    play(fresh, steps)
    before = tree(store.folder)
    explained = CliRunner().invoke(handrail, ["explain", "--json", command])
    assert json.loads(explained.stdout)["verdict"] == verdict
    assert tree(store.folder) == before
    assert fresh.begin(command).verdict == verdict.replace("save", "pass")


def test_replay_knows_whose_work_it_is(fresh, home):
    play(fresh, [EDIT])
    use = {"type": "tool_use", "name": "Bash", "input": {"command": "git restore src/app.py"}}
    entries = [
        {"type": "assistant", "sessionId": each, "message": {"content": [use]}}
        for each in (fresh.session, "other")
    ]
    write(home / "past.jsonl", "\n".join(map(json.dumps, entries)))
    printed = CliRunner().invoke(handrail, ["replay", "--json", str(home / "past.jsonl")]).stdout
    report = json.loads(printed[printed.index("{") :])  # Before click 8.2, the runner mixes stderr in.
    assert [(row["action"], row["examples"][0]["line"]) for row in report["rules"]] == [
        ("ask", 2),
        ("save", 1),
    ]


def test_another_conversations_work_is_not_the_agents(fresh):
    play(Agent(fresh.project), [EDIT])
    assert fresh.begin("git restore src/app.py").verdict == "ask"


def test_an_edit_while_the_question_waits_is_the_users(fresh):
    call = fresh.begin("./tidy")
    fresh.user("echo mine >> README.md")
    time.sleep(2.1)
    fresh.end(call, seconds=0.01)
    assert fresh.begin("git restore README.md").verdict == "ask"


def test_a_copy_that_does_not_read_back_asks(fresh, store, monkeypatch):
    play(fresh, [EDIT])
    monkeypatch.setattr(type(store.blobs), "read", lambda blobs, digest: None)
    assert fresh.begin("git restore src/app.py").verdict == "ask"


def test_with_undo_off_it_asks(fresh, configure):
    play(fresh, [EDIT])
    configure('settings.undo = false\nactions."git/discard-edits" = "save"')
    assert fresh.begin("git restore src/app.py").verdict == "ask"


@pytest.mark.parametrize("name", ["made.txt", ".env.local", "../outside.txt"])
def test_write_replaces_what_the_agent_made_in_silence(fresh, name):
    fresh.run(f"seq 50 > {name}")
    call = fresh.write(name, "other text\n")
    assert (call.verdict, call.told_user) == ("pass", "")


def test_a_named_ignored_file_goes_once_it_is_saved_unless_it_is_data(agent):
    assert [agent.begin(each).verdict for each in ("rm .env", "rm -r private")] == ["ask", "ask"]
    assert agent.begin(tool="Write", file_path="private/design.md", content="other\n").verdict == "ask"
    call = agent.run("rm private/design.md")
    assert (call.verdict, "saved private/design.md" in call.told_user) == ("pass", True)
    assert "restored" in agent.restore(call)


@pytest.mark.parametrize(
    ("rule", "command"),
    [
        ("git/discard-edits", "git reset --hard"),
        ("git/drop-stash", "git stash drop"),
        ("git/drop-commits", "git branch -D topic"),
        ("filesystem/*", "rm .env notes.txt"),
    ],
)
def test_save_lets_the_users_work_go(agent, configure, rule, command):
    configure(f'actions."{rule}" = "save"')
    call = agent.run(command)
    assert (call.verdict, "Handrail saved" in call.told_user) == ("pass", True)
    assert "restored" in agent.restore(call)


@pytest.mark.parametrize("setting", ['undo-exclude = ["app.py"]', "undo-min-free-mb = 10_000_000"])
def test_save_asks_without_a_whole_copy(agent, configure, setting):
    configure(f'actions."git/discard-edits" = "save"\nsettings.{setting}')
    assert agent.begin("git reset --hard").verdict == "ask"


def test_save_asks_for_a_folder_over_the_cap(agent, configure):
    configure('actions."filesystem/*" = "save"\nsettings.undo-max-files = 20')
    agent.user("mkdir ../many; for n in $(seq 90); do echo $n > ../many/$n; done")
    assert agent.begin("rm -r ../many").verdict == "ask"


def test_save_is_refused_where_no_copy_helps(project, configure):
    configure('actions."git/force-push" = "save"')
    done = CommandLine(project)("check")
    assert (done.status, "no copy can make good" in done.out + done.err) == (1, True)


def test_a_project_needs_trust_to_lower_a_rule_to_save_or_to_switch_undo_off(agent, store):
    write(
        agent.project / ".claude/handrail.toml", 'actions."git/discard-edits" = "save"\nsettings.undo = false'
    )
    call = agent.run("git reset --hard")
    assert (call.verdict, len(store.records())) == ("ask", 1)
