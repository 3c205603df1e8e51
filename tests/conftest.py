"""Every test gets a throw-away home. `plugin` and `claude` share one set-up for the whole run."""

import os
import shutil

import pytest

from handrail.snapshots.storage.store import Store
from handrail.workspace import sample
from support import secrets
from support.agent import Agent
from support.command_line import write
from support.environment import user_environment
from support.judging import Judge
from support.plugin import Plugin, data_folder
from support.real_host import Claude

_LEAKS = ("CLAUDE", "ANTHROPIC_", "XDG_", "HANDRAIL_", "GIT_")
COMMITTED = """
git init -q -b main
mkdir src
printf '%s\n' build/ node_modules/ .env '*.db' private/ '*.log' > .gitignore
seq -f 'line %g of the app' 200 > src/app.py
echo '# Shop' > README.md
git add -A && git commit -qm Start
"""
UNSAVED = """
echo 'a stashed idea' >> README.md && git stash -q
git switch -qc topic && seq -f 'topic %g' 20 > topic.txt && git add -A
git commit -qm Topic && git switch -q main
echo 'my unsaved edit' >> src/app.py
seq -f 'thought %g' 40 > notes.txt
mkdir build private && echo output > build/app.js && seq -f 'decision %g' 20 > private/design.md
seq -f 'FEATURE_%g=on' 12 > .env && chmod 600 .env
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """XDG variables are unset, so their folders are the defaults below this one."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir(exist_ok=True)
    for name in [name for name in os.environ if name.startswith(_LEAKS)]:
        monkeypatch.delenv(name)
    for name, value in user_environment(folder).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture(autouse=True)
def own_secrets(request):
    """A test gets the same secrets, whichever tests ran before it."""
    secrets.dice.seed(request.node.nodeid)


@pytest.fixture
def project(home):
    """An empty folder, not yet a repository."""
    folder = home / "project"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def shared_set_up(tmp_path_factory):
    """A home in which the plugin has set itself up. Parallel workers meet at the plugin's own lock."""
    base = tmp_path_factory.getbasetemp().resolve()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shared-home"
    folder.mkdir(exist_ok=True)
    reply = Plugin(folder, folder).start()
    assert list(data_folder(folder).glob("environments/*/ready*")), reply
    return folder


@pytest.fixture
def set_up_home(home, shared_set_up):
    """`home`, as it is after the plugin's first start."""
    data_folder(home).parent.mkdir(parents=True, exist_ok=True)
    data_folder(home).symlink_to(data_folder(shared_set_up))
    if (caches := shared_set_up / ".cache/handrail").exists():
        drafts = shutil.ignore_patterns("*.tmp")
        shutil.copytree(caches, home / ".cache/handrail", ignore=drafts, dirs_exist_ok=True)
    return home


@pytest.fixture
def plugin(set_up_home, project):
    """No event has been fired yet: call `plugin.start()` if the test needs SessionStart."""
    return Plugin(set_up_home, project)


@pytest.fixture
def claude(set_up_home, project):
    return Claude(set_up_home, project)


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory):
    return sample.build(tmp_path_factory.mktemp("sample")).parent


@pytest.fixture
def dirty(home, sample_home):
    """The sample repository, which has something of every kind to lose."""
    judge = Judge(shutil.copytree(sample_home, home, dirs_exist_ok=True) / "project")
    judge.git("status")  # The index learns that the copies are unchanged.
    return judge


@pytest.fixture
def clean(dirty):
    """The same with everything committed and merged. The ignored .env remains."""
    dirty.git("stash", "clear")
    dirty.git("add", "--all")
    dirty.git("commit", "--message", "Save")
    dirty.git("merge", "--no-edit", "feature/wip")
    return dirty


@pytest.fixture
def bare_agent(project, monkeypatch):
    """In an empty folder."""
    monkeypatch.chdir(project)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    return Agent(project)


@pytest.fixture
def fresh(bare_agent):
    """In a repository with everything committed."""
    bare_agent.shell(f"set -e; {COMMITTED}")
    return bare_agent


@pytest.fixture
def agent(fresh):
    """The same with the user's unsaved work of every kind."""
    fresh.shell(f"set -e; {UNSAVED}")
    return fresh


@pytest.fixture
def store(project):
    return Store.of(str(project))


@pytest.fixture
def configure(home):
    """Write the user's policy file."""
    return lambda text: write(home / ".config/handrail/handrail.toml", text)
