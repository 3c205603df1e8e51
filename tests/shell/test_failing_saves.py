"""A save counts only if its failure would stop what follows. The commands are judged, never run."""

import random
from types import SimpleNamespace

import pytest

MOVE, REMOVE = "Move-Item src/* kept", "Remove-Item src -Recurse"
COMMIT, RESET = "git commit -am wip", "git reset --hard"
COPY_TREE = "copytree('src', 'old')"


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        (f"{MOVE}; {REMOVE}", "ask"),
        (f"Copy-Item src ../kept -Recurse\n{REMOVE}", "ask"),
        (f"Get-ChildItem src | % {{ Move-Item $_ kept }}; {REMOVE}", "ask"),
        (f"$ErrorActionPreference = 'Stop'; {MOVE} -ea SilentlyContinue; {REMOVE}", "ask"),
        (f"{MOVE} || Write-Host failed; {REMOVE}", "ask"),
        (f"{COMMIT}; {RESET}", "ask"),
        (f"$ErrorActionPreference = 'Stop'; {COMMIT}; {RESET}", "ask"),
        ('cmd /c "move src/* kept & rd /s /q src"', "ask"),
        (f"try {{ {MOVE} -ea Stop }}\ncatch {{ Write-Host failed }}\n{REMOVE}", "ask"),
        (f"try {{ {MOVE} -ea Stop }} catch {{ exit 1 }}; {REMOVE}", "pass"),
        (f"try {{ {MOVE} -ea Stop; {REMOVE} }} catch {{ Write-Host failed }}", "pass"),
        (f"{MOVE} -ErrorAction Stop; git status; {REMOVE}", "pass"),
        (f"{MOVE} -ErrorAction Stop; {REMOVE}", "pass"),
        (f"$ErrorActionPreference = 'Stop'; {MOVE}; {REMOVE}", "pass"),
        (f"{MOVE} && {REMOVE}", "pass"),
        (f"{MOVE}; if ($?) {{ {REMOVE} }}", "pass"),
        (f"{MOVE} || exit 1; {REMOVE}", "pass"),
        (f"{COMMIT} && {RESET}", "pass"),
        (f"{COMMIT}; if ($LASTEXITCODE -ne 0) {{ exit 1 }}; {RESET}", "pass"),
        ('cmd /c "move src/* kept && rd /s /q src"', "pass"),
    ],
)
def test_powershell(command, verdict, dirty):
    dirty.write("kept/note.txt")
    assert dirty.verdict(command, "PowerShell") == verdict


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (f"import os; os.system('{COMMIT}'); os.system('{RESET}')", "ask"),
        (
            f"import subprocess as s; s.check_call('{COMMIT}', shell=True); s.run('{RESET}', shell=True)",
            "pass",
        ),
        ("import shutil; shutil.move('src/app.py', 'app.py'); shutil.rmtree('src')", "pass"),
        (f"from shutil import *; {COPY_TREE}; rmtree('src')", "pass"),
        ("import os, shutil; shutil.copy('notes.txt', 'src'); os.remove('notes.txt')", "pass"),
        ("from shutil import *; copytree('src', 'a', ignore=ignore_patterns('*.o')); rmtree('src')", "pass"),
        ("from shutil import *; copytree('src', 'a', ignore=ignore_patterns('*.py')); rmtree('src')", "ask"),
        ("from shutil import *; copytree('src', 'a', ignore=choose); rmtree('src')", "ask"),
        (f"from shutil import *\ntry: {COPY_TREE}\nexcept OSError: pass\nrmtree('src')", "ask"),
        (f"from shutil import *\ntry: {COPY_TREE}\nexcept OSError: raise\nrmtree('src')", "pass"),
        (f"from shutil import *\ntry: {COPY_TREE}; rmtree('src')\nexcept OSError: pass", "pass"),
        (f"from shutil import *\ntry: {COPY_TREE}\nfinally: rmtree('src')", "ask"),
    ],
)
def test_python(code, verdict, dirty):
    assert dirty.verdict(f'python3 -c "{code}"') == verdict


@pytest.mark.parametrize(
    ("program", "code", "verdict"),
    [
        ("node -e", "fs.cpSync('notes.txt', 'a'); fs.rmSync('notes.txt')", "pass"),
        ("node -e", "await fs.promises.copyFile('notes.txt', 'a'); fs.rmSync('notes.txt')", "pass"),
        ("node -e", "fs.copyFile('notes.txt', 'a', () => {}); fs.rmSync('notes.txt')", "ask"),
        ("node -e", "try { fs.cpSync('notes.txt', 'a') } catch (e) {}; fs.rmSync('notes.txt')", "ask"),
        ("node -e", "try { fs.cpSync('notes.txt', 'a') } catch { throw 1 }; fs.rmSync('notes.txt')", "pass"),
        ("ruby -e", "FileUtils.cp_r('src', 'a'); FileUtils.rm_r('src')", "pass"),
        ("ruby -e", "begin; FileUtils.cp_r('src', 'a'); rescue; end; FileUtils.rm_r('src')", "ask"),
        ("php -r", "copy('notes.txt', 'a'); unlink('notes.txt');", "ask"),
        ("perl -e", "copy('notes.txt', 'a') or die; unlink('notes.txt');", "pass"),
    ],
)
def test_other_languages(program, code, verdict, dirty):
    assert dirty.verdict(f'{program} "{code}"') == verdict


@pytest.mark.parametrize(("sign", "verdict"), [("@", "pass"), ("@-", "ask")])
def test_a_recipe_that_ignores_failure(sign, verdict, dirty):
    dirty.write("Makefile", f"move:\n\t{sign}cp -r src old\n\trm -r src\n")
    assert dirty.verdict("make move") == verdict


@pytest.mark.parametrize(
    ("platform", "program", "verdict"),
    [("darwin", "cp", "ask"), ("darwin", "gcp", "pass"), ("linux", "cp", "pass")],
)
def test_a_slash_makes_bsd_copy_what_the_folder_holds(platform, program, verdict, dirty, monkeypatch):
    dirty.write("template/notes.txt", "other\n")
    monkeypatch.setattr("handrail.programs.transfers.sys", SimpleNamespace(platform=platform))
    assert dirty.verdict(f"{program} -R template/ .") == verdict


def test_a_pop_that_fails_in_a_long_line(dirty):
    dirty.git("stash", "clear")
    line = "git stash; for n in {1..20}; do cp README.md $n.md; done; git stash pop"
    assert dirty.rules(f"{line}; git stash drop") == {"git/drop-stash"}
    assert dirty.verdict(line) == "pass"


@pytest.mark.parametrize(
    ("steps", "last", "rule"),
    [
        (
            ["git branch a feature/wip && git branch -D feature/wip", "git branch b a"],
            "git branch -D a",
            "git/drop-commits",
        ),
        (["git stash", "git stash apply stash@{1}"], "git stash drop stash@{1}", "git/drop-stash"),
    ],
)
def test_one_save_of_history_that_fails_among_many(dirty, steps, last, rule):
    line = "; ".join([*steps, *(f"git tag {name}" for name in "cdef"), last])
    assert dirty.rules(line) == {rule}
    assert dirty.verdict(line.replace(";", " &&")) == "pass"
    assert dirty.verdict(line.replace(last, "git tag -d c")) == "pass"


def shuffling(dice):
    """A line that moves and copies notes.txt about, and then deletes something."""
    places, names, steps = ["notes.txt"], list("abcd"), []
    for _ in range(dice.randint(2, 4)):
        old, new = dice.choice(places), dice.choice(["build/", ""]) + names.pop()
        step = dice.choice(["mv {0} {1}", "cp {0} {1}", "cp {0} {1} && rm {0}"])
        places = [*(each for each in places if each != old or step == "cp {0} {1}"), new]
        steps += [step.format(old, new), dice.choice([";", ";", "&&"])]
    return " ".join([*steps, "rm -r", dice.choice(["build", "c", "d", *places])])


def test_two_runs_find_what_a_run_for_every_mix_of_failures_finds(dirty, monkeypatch):
    monkeypatch.setattr(dirty, "keeps_state", False)
    lines = [shuffling(random.Random(seed)) for seed in range(120)]
    monkeypatch.setattr("handrail.shell.state.MAX_STATES", 400)
    expected = {line: dirty.verdict(line) for line in lines}
    assert set(expected.values()) == {"ask", "pass"}
    monkeypatch.setattr("handrail.shell.state.MAX_STATES", 8)
    monkeypatch.setattr("handrail.shell.run.saves.LONG_HISTORY", 0)
    assert {line: dirty.verdict(line) for line in lines} == expected
