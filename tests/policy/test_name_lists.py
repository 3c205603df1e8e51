"""What a user adds to a list in `[names]` changes the verdict, unless it could loosen a locked rule."""

import pytest

from handrail import policy
from support.secrets import github_token, password


@pytest.mark.parametrize(
    ("line", "command", "before", "after"),
    [
        ('temp-folders = ["/scratch"]', "ssh host rm -rf /scratch/run", {"filesystem/remote-files"}, set()),
        ('cache-roots = ["~/mirror"]', "rm -rf ~/mirror/old", {"filesystem/outside-project"}, set()),
        ('leftover-files = ["*.part"]', "rm ~/mirror/old/a.part", {"filesystem/outside-project"}, set()),
        ('cache-queries = ["where"]', 'rm -rf "$(tool where)"', {"shell/unknown-target"}, set()),
        ('lock-files = ["app.py"]', "git checkout -- src/app.py", {"git/discard-edits"}, set()),
        ('env-files = ["vars"]', "chmod 777 vars", set(), {"permissions/broad"}),
        ('key-folders = ["mirror"]', "chmod 644 ~/mirror/old/a.part", set(), {"permissions/broad"}),
    ],
)
def test_an_added_name_counts(files, dirty, line, command, before, after):
    dirty.write("../mirror/old/a.part")
    assert dirty.rules(command) == before
    files.user(f"[names]\n{line}\n")
    assert dirty.rules(command) == after


@pytest.mark.parametrize("name", [".env", ".env.local", "prod.env", ".dev.vars"])
def test_every_env_file_is_kept_from_everyones_writes(dirty, name):
    assert dirty.rules(f"chmod 666 {name}") == {"permissions/broad"}


@pytest.mark.parametrize("name", [".env.example", ".env.dist", "sample.env"])
def test_a_template_holds_nothing_to_keep_from_them(dirty, name):
    assert dirty.rules(f"chmod 777 {name}") == set()


@pytest.mark.parametrize("line", ["scp -r {0} host:", "tar czf a.tgz {0} && scp a.tgz host:"])
def test_a_folder_of_packages_is_not_searched_when_it_is_sent_along(files, dirty, line):
    for folder in "app/node_modules", "site/deps":
        dirty.write(f"{folder}/lib/index.js", f"const token = '{github_token()}'\n")
    assert (dirty.verdict(line.format("app")), dirty.verdict(line.format("site"))) == ("pass", "ask")
    files.user('[names]\npackage-folders = ["deps"]\n')
    assert dirty.verdict(line.format("site")) == "pass"


def test_a_script_is_read_in_the_language_of_an_added_ending(files, dirty):
    dirty.write("wipe.pyw", "import shutil\nshutil.rmtree('src')\n")
    files.user('[names]\nscript-endings = ["pyw:python"]\n')
    assert dirty.rules("./wipe.pyw") == {"filesystem/unsaved-work"}


def test_a_rule_knows_an_added_program_with_its_version(files, dirty):
    rule = '[command.no-gems]\nargv = ["gem", "install"]\n'
    files.user(rule)
    assert dirty.rules("gem3.2 install rake") == set()
    files.user(rule + '[names]\nversioned-programs = ["gem"]\n')
    assert dirty.rules("gem3.2 install rake") == {"user/no-gems"}


@pytest.mark.parametrize(
    ("lock", "refused"),
    [
        ("audit/retention-days", set()),
        ("git/force-push", {"script-endings"}),
        ("git/clean", {"script-endings", "main-branches"}),
        ("secrets/*", {"script-endings", "template-words"}),
        ("*", {"script-endings", "main-branches", "template-words"}),
    ],
)
def test_a_lock_forbids_only_the_additions_that_could_loosen_its_rule(files, lock, refused):
    lists = ["script-endings", "main-branches", "template-words", "key-files"]
    files.site(f'lock = ["{lock}"]\n')
    files.user("[names]\n" + "".join(f'{name} = ["added"]\n' for name in lists))
    names = vars(policy.load(files.root).names)
    assert {name for name in lists if "added" not in names[name.replace("-", "_")]} == refused


def test_a_branch_that_was_squashed_into_an_added_main_branch_is_free(files, dirty):
    dirty.git("stash")
    dirty.git("switch", "-c", "develop")
    dirty.git("merge", "--squash", "feature/wip")
    dirty.git("commit", "-m", "Squashed")
    dirty.git("switch", "main")
    assert dirty.rules("git branch -D feature/wip") == {"git/drop-commits"}
    files.user('[names]\nmain-branches = ["develop"]\n')
    assert dirty.rules("git branch -D feature/wip") == set()


def test_a_lock_on_one_rule_keeps_a_user_from_making_its_file_a_template(files, dirty):
    value = password()
    dirty.write(".env.staging", f"DB_PASSWORD={value}\n")

    def is_hidden():
        return value not in policy.load(files.root).redactor("").mask(value)

    assert is_hidden()
    files.user('[names]\ntemplate-words = ["staging"]\n')
    assert not is_hidden()
    files.site('lock = ["secrets/env-file"]\n')
    assert is_hidden()
