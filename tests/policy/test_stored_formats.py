"""version-1/ holds a policy file, and what the first release stored for it. Never rewrite them."""

import shutil
from pathlib import Path

import pytest

from handrail.base import locations
from handrail.policy import document, last_good, sources, trust
from handrail.policy.resolution import resolve_below

VERSION_1 = Path(__file__).parent / "version-1"
PROJECT = "/home/dev/shop"


@pytest.fixture
def written(files):
    shutil.copytree(VERSION_1 / "state", locations.state(), dirs_exist_ok=True)
    return document.read(str(VERSION_1 / "handrail.toml"), sources.PROJECT)


def test_the_policy_file_opens(files, dirty):
    files.project((VERSION_1 / "handrail.toml").read_text("utf-8"))
    files.trust()
    assert files.warnings() == ""
    assert dirty.rules("shopctl --env live make ship") == {"shop/ship"}
    assert dirty.rules("echo > src/generated/api.py") == {"shop/generated"}
    assert dirty.verdict("git reset --hard HEAD") == "pass"


def test_the_trust_record_opens(written, files):
    privileges = resolve_below(files.root, sources.PROJECT).layers.privileges(written)
    assert trust.is_granted(PROJECT, privileges)
    assert not trust.is_granted(PROJECT, privileges[1:])


def test_the_last_good_version_opens(written):
    assert last_good.recall(locations.project_policy(PROJECT), sources.PROJECT).content == written.content
