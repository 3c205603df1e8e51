import shutil
import socket

import pytest

from support.installation import Programs, bare_python
from support.plugin import Plugin, data_folder


@pytest.fixture
def programs(tmp_path):
    """A machine with git, uv and a Python that has no pip."""
    programs = Programs(tmp_path / "the programs")
    programs.wrap("python3", bare_python(tmp_path / "python"))
    programs.add_installer("uv")
    return programs


@pytest.fixture
def new_session(home, project, programs, tmp_path_factory):
    """Makes sessions on that machine. They share a data folder, which starts empty."""

    def make(**arguments):
        plugin = Plugin(home, project, **arguments)
        plugin.env["PATH"] = str(programs.folder)
        plugin.env["UV_CACHE_DIR"] = str(tmp_path_factory.getbasetemp() / "uv-cache")
        return plugin

    return make


@pytest.fixture
def compiled(home, shared_set_up):
    """Bytecode in the data folder, which spares each set-up most of its time."""
    drafts = shutil.ignore_patterns("*.pyc.*")
    shutil.copytree(data_folder(shared_set_up) / "bytecode", data_folder(home) / "bytecode", ignore=drafts)


@pytest.fixture
def offline():
    """Settings whose only index refuses every connection."""
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{not_listening.getsockname()[1]}/simple"
        yield {
            **dict.fromkeys(["UV_DEFAULT_INDEX", "PIP_INDEX_URL"], index),
            **dict.fromkeys(["PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS"], ""),
            "PIP_CONFIG_FILE": "/dev/null",
            "UV_NO_CACHE": "1",
        }
