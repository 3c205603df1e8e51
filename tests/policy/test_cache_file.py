import pytest

from handrail.policy import cache_file

SECTIONS = {f"program {number}": b"table %d" % number for number in range(2000)}


def unexpected():
    raise AssertionError("the file is whole")


@pytest.fixture
def path(tmp_path):
    cache_file.write(str(tmp_path / "policy"), SECTIONS)
    return tmp_path / "policy"


def test_a_reader_keeps_its_version_when_the_file_is_replaced(path):
    reader = cache_file.Reader(str(path), unexpected)
    cache_file.write(str(path), dict.fromkeys(SECTIONS, b"newer"))
    assert {name: reader.section(name) for name in SECTIONS} == SECTIONS
    assert reader.section("program unknown") is None


@pytest.mark.parametrize("start", [0, 100, 3000, 20_000, -30])
@pytest.mark.parametrize("damage", [b"\0" * 24, b"\xff" * 24, None])
def test_damage_anywhere_has_the_policy_compiled_once_more(path, start, damage):
    content, rebuilt = path.read_bytes(), []
    path.write_bytes(content[:start] + (damage + content[start + len(damage) :] if damage else b""))
    reader = cache_file.Reader(str(path), lambda: rebuilt.append(1) or SECTIONS)
    assert {name: reader.section(name) for name in SECTIONS} == SECTIONS
    assert rebuilt == [1]
