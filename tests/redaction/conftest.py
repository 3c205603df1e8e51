import os

import pytest

from handrail.redaction import secret_table
from handrail.redaction.redactor import Redactor
from support.secrets import built_in_names, built_in_rules


@pytest.fixture(scope="session")
def built_in_table(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        return secret_table.build(built_in_rules())[0]


@pytest.fixture(autouse=True)
def bare_environment(tmp_path, monkeypatch):
    for name in os.environ.keys() - {"PATH"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def redactor(built_in_table, tmp_path):
    return Redactor(built_in_table, built_in_names(), str(tmp_path), "session")
