"""Whatever is damaged in the data folder heals by itself."""

import resource
import secrets
import shutil
import subprocess

import pytest

from support.installation import is_fully_working

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.fixture
def session(new_session):
    session = new_session()
    assert session.start().notice == ""
    return session


def assert_guards(session):
    password = secrets.token_hex(16)
    assert is_fully_working(session)
    assert session.redact(f"DB_PASSWORD={password}\n").startswith("DB_PASSWORD=[REDACTED:")
    assert session.fire("UserPromptSubmit", prompt="Hello").stdout == ""


def test_damaged_bytecode_is_compiled_again(session, programs):
    shutil.rmtree(session.data / "bytecode")
    subprocess.run(
        session.argv("PostToolUse"),
        input=b"{}",
        env=session.env,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert_guards(session)

    [runner] = session.data.rglob("handrail/runner.*.pyc")
    size = runner.stat().st_size
    for path in session.data.rglob("*.pyc"):
        path.write_bytes(path.read_bytes()[:200] + bytes(50))
    assert_guards(session)
    assert (runner.stat().st_size, programs.installs) == (size, ["uv"])


def test_a_damaged_package_is_installed_again(session, programs):
    [packages] = session.data.glob("environments/*/packages")
    driver = packages / "bashlex/yacc.py"
    driver.write_bytes(bytes(driver.stat().st_size))
    assert is_fully_working(session)

    shutil.rmtree(packages / "bashlex")
    assert is_fully_working(session)

    # This one would still import, and find nothing.
    (packages / "detect_secrets/plugins/aws.py").write_text("")
    assert session.start().notice == ""
    assert (packages / "detect_secrets/plugins/aws.py").read_text()
    assert programs.installs == ["uv"] * 4


def test_garbage_in_place_of_everything_is_cleared_away(session):
    for path in list(session.data.iterdir()):
        if path.is_dir():
            shutil.rmtree(path)
            path.write_text("garbage")
        else:
            path.unlink()
            (path / "garbage").mkdir(parents=True)
    assert_guards(session)
    assert subprocess.run([session.data / "handrail", "--version"], capture_output=True).returncode == 0
