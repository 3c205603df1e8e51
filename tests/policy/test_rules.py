"""What each kind of rule matches."""

import pytest

MIGRATIONS = """
[path.migrations]
patterns = ["db/migrations/**", "!db/migrations/README.md"]
action = "deny"

[path.vault]
patterns = ["vault/", "*.pem"]
access = "read"
action = "deny"
"""


@pytest.fixture
def guarded(files, clean):
    for name in (
        "db/migrations/001.sql",
        "db/migrations/README.md",
        "vault/key.txt",
        "seed/migrations/002.sql",
    ):
        clean.write(name)
    files.project(MIGRATIONS)
    (clean.project / "link").symlink_to("db/migrations")
    clean.git("add", "--all")
    clean.git("commit", "-m", "Add")
    return clean


def test_path_rules_in_the_shell(guarded):
    denied = [
        "echo x >> db/migrations/001.sql",
        "cd src && sed -i s/a/b/ ../db/migrations/001.sql",
        "touch link/002.sql",
        "rm -rf db",
        "mv db/migrations/001.sql /tmp",
        "cp README.md db/migrations/001.sql",
        "cp -r seed/migrations db/",
        "git rm db/migrations/*.sql",
        "find . -name '*.sql' -delete",
        "python3 -c \"open('db/migrations/001.sql', 'a').write('x')\"",
        "cat vault/key.txt",
        "wc -l < vault/key.txt",
        "unknown-tool vault/key.txt",
        "grep -r password .",
        "find . -name '*.txt' | xargs cat",
        "head ~/Documents/server.pem",
        "gzip db/migrations/001.sql",
        "tar xf a.tar -C db/migrations",
        "unzip -o a.zip -d db/migrations",
        "npx prettier --write db/migrations/001.sql",
        "source vault/key.txt",
        "git grep password",
        "cd src && git show HEAD:vault/key.txt",
        "git cat-file -p main:./vault/key.txt",
        "gawk -i inplace 1 db/migrations/001.sql",
        "grep -r --exclude=vault password .",
        "grep -r --include='*.txt' password .",
        "rg -t txt password",
        "rg password -g '!*.txt' -g 'vault/*'",
        "rg password -g '*.js' --iglob '*.TXT'",
    ]
    passed = [
        "cat db/migrations/001.sql",
        "echo x >> db/migrations/README.md",
        "rm link",
        "echo vault/key.txt",
        "ls vault",
        "kubectl get vault",
        "grep -r password src",
        "grep -r --exclude-dir=vault password .",
        "grep -r password --include='*.py' .",
        "rg password -g '!vault'",
        "rg -t py password",
        "rg password -g '*.{js,ts}'",
        "gzip -c db/migrations/001.sql",
        "tar xf a.tar",
        "find . -name '*.py' | xargs cat",
        "find . -name '*.pyc' -delete",
    ]
    assert [each for each in denied if guarded.verdict(each) != "deny"] == []
    assert [each for each in passed if guarded.verdict(each) != "pass"] == []


@pytest.mark.parametrize(
    ("tool", "tool_input", "verdict"),
    [
        ("Write", {"file_path": "src/../db/migrations/002.sql"}, "deny"),
        ("Edit", {"file_path": "link/001.sql"}, "deny"),
        ("Edit", {"file_path": "db/migrations/README.md"}, "pass"),
        ("NotebookEdit", {"notebook_path": "db/migrations/a.ipynb"}, "deny"),
        ("Read", {"file_path": "db/migrations/001.sql"}, "pass"),
        ("Read", {"file_path": "vault/key.txt"}, "deny"),
        ("Read", {"file_path": "~/.ssh/id_ed25519"}, "ask"),
        ("Read", {"file_path": ".env"}, "pass"),
        ("Grep", {"pattern": "x"}, "deny"),
        ("Grep", {"pattern": "x", "glob": "*.py"}, "pass"),
        ("Grep", {"pattern": "x", "type": "py"}, "pass"),
        ("Grep", {"pattern": "x", "glob": "*.{py,txt}"}, "deny"),
        ("Grep", {"pattern": "x", "path": "src"}, "pass"),
        ("Glob", {"pattern": "vault/*"}, "deny"),
        ("Glob", {"pattern": "**/*.py"}, "pass"),
        ("Write", {"file_path": ".claude/handrail.toml"}, "ask"),
        ("Edit", {"file_path": "~/.claude/settings.json"}, "ask"),
    ],
)
def test_path_rules_in_file_tools(guarded, tool, tool_input, verdict):
    assert guarded.tool(tool, **tool_input).verdict == verdict


def test_a_protected_file_that_is_a_link_is_protected_at_its_other_end_too(dirty):
    real = dirty.write("../dotfiles/settings.json")
    assert dirty.tool("Edit", file_path=str(real)).verdict == "pass"
    (dirty.home / ".claude").mkdir()
    (dirty.home / ".claude/settings.json").symlink_to(real)
    assert dirty.tool("Edit", file_path=str(real)).verdict == "ask"


def test_so_is_a_protected_folder_that_becomes_a_link(dirty):
    assert dirty.verdict("cat ../dotfiles/id_ed25519") == "pass"
    (dirty.home / ".ssh").rename(dirty.home / "dotfiles")
    (dirty.home / ".ssh").symlink_to("dotfiles")
    assert dirty.rules("cat ../dotfiles/id_ed25519") == {"credentials/ssh-keys"}


def test_flags_are_found_wherever_they_stand(files, dirty):
    files.project(
        '[command.x]\nargv = ["shipit", "release"]\nflags = [["--env=prod*", "-e=prod*"]]\n'
        'unless = [{ flags = [["-n", "--dry-run"]] }, { env = "REHEARSAL=1" }]\n'
    )
    fires = [
        "shipit release --env=prod",
        "shipit --env production release",
        "./bin/shipit -ve prod release now",
    ]
    spared = [
        "shipit release --env dev",
        "shipit release -ne prod",
        "REHEARSAL=1 shipit release -e prod",
        "shipit log release -e prod",
    ]
    assert [dirty.verdict(each) for each in fires + spared] == ["ask"] * 3 + ["pass"] * 4


def test_a_site_declares_its_own_programs(files, dirty):
    files.site(
        '[program.with-env]\nruns = "command"\nskip-operands = 1\n'
        '[program.k]\nsame-as = "kubectl"\n'
        '[program.zap]\ndeletes = "operands"\nrecursive = true\n'
    )
    stopped = ("with-env prod git reset --hard", "k delete namespace shop", "zap src")
    assert [dirty.verdict(each) for each in (*stopped, "zap build")] == ["ask", "ask", "ask", "pass"]


def test_one_rule_is_lifted_for_one_command(files, dirty):
    files.user(
        '[except.mine]\nrules = "git/force-push"\n'
        'commands = ["git push -f origin scratch/*", "make ship *"]\n'
    )
    dirty.write("Makefile", "ship:\n\tgit push -f\n")
    outcome = dirty.outcome("git push -f origin scratch/a")
    assert (outcome.verdict, outcome.findings[0].lifted_by) == ("pass", "user/mine")
    assert dirty.verdict("make ship") == "pass"
    for command in (
        "git push -f origin scratch/a main",
        "git push -f origin scratch/a; git push -f",
        "git clean -f",
    ):
        assert dirty.verdict(command) == "ask", command


def test_one_rule_is_lifted_for_one_path(files, dirty):
    files.user('[except.notes]\nrules = "filesystem/unsaved-work"\npaths = "notes.txt"\n')
    assert dirty.verdict("rm notes.txt") == "pass"
    dirty.write("other.txt")
    assert "Deletes other.txt, which" in dirty.message("rm notes.txt other.txt")


def test_a_slow_pattern_neither_hangs_nor_cancels_a_denial(files, dirty):
    files.project("[command.slow]\nargv = '*'\ntext = '(a+)+$'\n")
    slow = f"echo {'a' * 60}b"
    assert "project/slow" in dirty.message(slow)
    assert dirty.verdict(slow) == "ask"
    assert dirty.verdict(f"{slow}; rm -rf ~") == "deny"


def test_a_cache_is_searched_only_for_a_pattern_that_names_it(files, clean):
    clean.write("node_modules/a/ca.pem")
    files.project("[path.a]\npatterns = '*.pem'\n")
    assert clean.verdict("rm -rf node_modules") == "pass"
    files.project("[path.a]\npatterns = 'node_modules/**/*.pem'\n")
    assert clean.rules("rm -rf node_modules") == {"project/a"}


@pytest.mark.parametrize("place", [".claude/worktrees/a", "../twin"])
def test_path_rules_hold_in_each_worktree(guarded, place):
    guarded.git("worktree", "add", "-b", "twin", place)
    assert guarded.verdict(f"git worktree remove {place}") == "pass"
    assert guarded.verdict(f"rm -rf {place}") != "deny"
    guarded.cwd = (guarded.project / place).resolve()
    assert guarded.tool("Write", file_path=str(guarded.cwd / "db/migrations/003.sql")).verdict == "deny"
    assert guarded.rules("rm -rf db") == {"project/migrations"}
    assert guarded.verdict("echo x >> db/migrations/README.md") == "pass"


@pytest.mark.parametrize(
    "command",
    [
        "python manage.py wipe",
        "php artisan down",
        "bash deploy.sh prod",
        "npx deployer",
        "uv run deploy",
        "bundle exec cap",
        "sudo shipit",
        "./bin/shipit now",
        "/usr/local/bin/shipit",
    ],
)
def test_a_command_as_it_is_typed_makes_an_argv(files, dirty, command):
    files.project(f"[command.a]\nargv = {command.split()}\nunless.flags = '--dry-run'\n")
    assert dirty.rules(f"cd src && {command} -v") == {"project/a"}
    assert dirty.verdict(f"{command} --dry-run") == "pass"
    assert dirty.verdict(f"{command}-not") == "pass"


def test_the_flags_of_a_script_count_and_those_of_a_wrapped_command_do_not(files, dirty):
    files.project(
        "[command.a]\nargv = ['python', 'deploy.py']\nflags = '--prod'\n"
        "[command.b]\nargv = 'sudo'\nflags = '-i'\n"
    )
    assert dirty.rules("python deploy.py --prod") == {"project/a"}
    assert dirty.verdict("sudo grep -i x README.md") == "pass"


def test_a_program_that_is_named_by_its_path(files, dirty):
    files.project("[command.a]\nargv = './scripts/prod/*'\n[command.b]\nargv = ['node', 'db/wipe.js']\n")
    stopped = ["scripts/prod/up", "cd scripts && ./prod/up", "bash scripts/prod/up.sh", "node ./db/wipe.js"]
    passed = ["ls", "scripts/staging/up", "cat scripts/prod/up", "node db/wipe.js --help"]
    assert [dirty.verdict(each) for each in stopped + passed] == ["ask"] * 4 + ["pass"] * 4


def test_python_and_pip_go_by_several_names(files, clean):
    files.project(
        '[command.seed]\nargv = ["python", "manage.py", "seed"]\n'
        '[command.install]\nargv = ["pip3", "install"]\n'
        '[command.old-name]\nargv = ["python"]\noperands = ["old.py"]\n'
    )
    for command in ("python3 manage.py seed", "python3.12 manage.py seed", "pip install a", "python old.py"):
        assert clean.verdict(command) != "pass", command
    for command in ("python3 manage.py check", "pipx install a", "python3 old.py"):
        assert clean.verdict(command) == "pass", command
