"""Which files a command reaches: by another spelling, from an archive, past a limit, or not at all."""

import os
import tarfile
import unicodedata
import zipfile

import pytest

from handrail.effects.on_files import Move
from handrail.policy import load
from handrail.shell.expand import globs
from handrail.shell.reader import Reader
from handrail.workspace import find
from support.policies import write_policy

UNSAVED = {"filesystem/unsaved-work"}


@pytest.fixture
def folding(dirty, monkeypatch):
    """As on a Mac's disk, a name is found in any case and in any Unicode form."""
    lstat, listdir = os.lstat, os.listdir

    def fold(name):
        return unicodedata.normalize("NFD", name).casefold()

    def find_path(path):
        if not isinstance(path, str) or not fold(path).startswith(fold(f"{dirty.home}/")):
            return path
        folder, name = os.path.split(path)
        try:
            names = listdir(folder := find_path(folder))
        except OSError:
            names = []
        return os.path.join(folder, next((each for each in names if fold(each) == fold(name)), name))

    for name, real in {"lstat": lstat, "stat": os.stat, "listdir": listdir, "access": os.access}.items():
        monkeypatch.setattr(
            os, name, lambda path, *more, real=real, **named: real(find_path(path), *more, **named)
        )
    return dirty


def test_a_name_counts_as_the_disk_spells_it(folding):
    folding.write(unicodedata.normalize("NFD", "café.txt"))
    assert "Deletes .env," in folding.message("rm .ENV")
    for command in ("rm -rf SRC", "rm café.txt", "echo > Src/App.py", "rm ../PROJECT/notes.txt"):
        assert folding.rules(command) == UNSAVED, command
    assert folding.rules("cd SRC && git checkout .") == {"git/discard-edits"}
    assert folding.rules("cat ~/.SSH/ID_ED25519") == {"credentials/ssh-keys"}
    assert folding.verdict("mv notes.txt NOTES.txt; rm readme.md; rm -rf BUILD") == "pass"


def test_where_case_matters_another_spelling_is_another_file(dirty):
    if os.path.exists(dirty.project / ".GIT"):
        pytest.skip("this disk folds case")
    assert dirty.verdict("rm .ENV; rm -rf SRC") == "pass"


def test_a_path_that_does_not_exist_is_free_unless_it_may_appear(dirty):
    assert dirty.verdict("rm -f /opt/nothing/here; sudo rm -rf /var/lib/nothing/*") == "pass"
    assert dirty.rules("sudo mount /dev/sdb1 /mnt/disk && rm -rf /mnt/disk/*") == {
        "filesystem/outside-project"
    }
    assert dirty.verdict("rm -rf /usr/nothing") == "deny"


@pytest.fixture
def archives(dirty):
    dirty.git("archive", "--output=../old.tar.gz", "HEAD")
    dirty.git("archive", "--output=../old.zip", "HEAD")
    dirty.git("archive", "--output=../inside.tar", "--prefix=v1/", "HEAD")
    with (
        tarfile.open(dirty.home / "same.tar", "w") as tar,
        zipfile.ZipFile(dirty.home / "same.zip", "w") as zipped,
    ):
        tar.add(dirty.project / "src", "src")
        zipped.write(dirty.project / "src/app.py", "src/app.py")
    dirty.write("../damaged.tar")
    return dirty


def test_an_archive_that_is_unpacked_over_edits(archives):
    for command in (
        "tar xzf ../old.tar.gz",
        "tar -xf ../old.tar.gz src",
        "cd .. && tar -xf old.tar.gz -C project",
        "cd .. && tar xfC old.tar.gz project",
        "tar xf ../inside.tar --strip-components 1",
        "cat ../old.tar.gz | tar xz",
        "tar xz < ../old.tar.gz",
        "unzip -oq ../old.zip",
        "7z x -y ../old.zip",
        "7z e ../old.zip -aoa -osrc",
        "jar xf ../old.zip",
        "ditto -x -k ../old.zip .",
        "pwsh -c 'Expand-Archive ../old.zip -DestinationPath . -Force'",
        "python3 -c 'import shutil; shutil.unpack_archive(\"../old.zip\")'",
        'python3 -c \'import tarfile\nwith tarfile.open("../old.tar.gz") as t: t.extractall(".")\'',
        "python3 -m zipfile -e ../old.zip .",
        "python -m tarfile --extract ../old.tar.gz",
        "unzip -oj ../old.zip -d src",
    ):
        assert "Overwrites edits in src/app.py." in archives.message(command), command
    for command in (
        "tar xf ../same.tar; unzip -o ../same.zip",
        "tar xf ../inside.tar; tar xf ../damaged.tar; tar xf ../missing.tar",
        "tar xf ../old.tar.gz README.md; tar xf ../old.tar.gz --exclude src",
        "tar xkf ../old.tar.gz; tar xf ../old.tar.gz -C build",
        "unzip ../old.zip; unzip -n ../old.zip; unzip -o ../old.zip -x 'src/*'",
        "7z x ../old.zip; 7z x -y -aos ../old.zip",
        "7z x -y ../old.zip -obuild; 7z x -y ../old.zip README.md",
        "pwsh -c 'Expand-Archive ../old.zip .'; jar tf ../old.zip; ditto -xk ../old.zip build",
        'python3 -c \'import zipfile; z=zipfile.ZipFile("../old.zip"); z.open("w"); z.extractall("build")\'',
        "git stash && tar xf ../old.tar.gz",
    ):
        assert archives.verdict(command) == "pass", command


def test_past_a_limit_the_message_names_it(dirty, monkeypatch):
    monkeypatch.setattr(globs, "MAX_GLOB_ENTRIES", 3)
    monkeypatch.setattr(find, "MAX_FIND_ENTRIES", 3)
    limit = "entries, which is past Handrail's limit. It may match edits in src/app.py."
    assert f"The glob reads more than 20,000 {limit}" in dirty.message("rm */*.py")
    assert f"The search reads more than 100,000 {limit}" in dirty.message("find . -name '*.md' -delete")
    assert "Deletes" not in dirty.message("rm */*.py")
    assert dirty.verdict("rm */*.md") == "pass"


def test_a_long_list_of_saves_is_followed_in_two_states(project):
    policy = load(str(project))
    reader = Reader(str(project), {}, policy.declarations, policy.names, None)
    trace = reader.shell("\n".join(f"mv {number}.txt {number}.md" for number in range(400)))
    assert len(trace.all(Move)) < 3 * 400


def test_a_loop_past_the_limit_pairs_each_source_with_its_target(clean):
    for number in range(250):
        clean.write(f"lab/{number}.txt")
    assert clean.verdict('for f in lab/*; do sed s/a/b/ "$f" > "$f.new" && mv "$f.new" "$f"; done') == "pass"
    assert clean.verdict('for f in lab/*; do echo a > "$f.new" && mv "$f.new" "$f"; done') == "ask"


def test_a_rule_for_files_that_exist(clean):
    write_policy(
        clean.home, "[path.applied]\npatterns = ['src/**']\nexisting = true\nreason = 'Add a new one.'"
    )
    assert clean.verdict("touch src/new.py; cp README.md src/; mkdir src/more") == "pass"
    assert clean.tool("Write", file_path="src/new.py", content="").verdict == "pass"
    assert clean.tool("Edit", file_path="src/app.py").verdict == "ask"
    assert {clean.verdict(each) for each in ("sed -i s/a/b/ src/*", "rm -r src", "git mv src/app.py a")} == {
        "ask"
    }


def test_restoring_a_protected_file_is_no_change_of_it(clean):
    write_policy(clean.home, "[path.locked]\npatterns = ['src/**']\naction = 'deny'\nreason = 'No.'")
    assert (
        clean.verdict("git restore src/app.py; git checkout -- src; git checkout HEAD src/app.py") == "pass"
    )
    for command in (
        "git checkout HEAD~1 -- src/app.py",
        "git restore -s feature/wip src/app.py",
        "git rm -f src/app.py",
    ):
        assert clean.verdict(command) == "deny", command
