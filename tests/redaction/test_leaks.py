import pytest

from handrail.redaction import leaks
from handrail.redaction.known.secret_files import is_real_env_file
from support.secrets import built_in_names, github_token, key_lines, password, private_key


def test_only_certain_secrets_count_and_each_has_its_line(redactor):
    token = github_token()
    [leak] = leaks.find(redactor, f"a\npassword: {password()}\r\nclient({token})\n", "src/app.py")
    assert (leak.line, leak.rule, leak.description) == (3, "secrets/github-token", "github-token")


def test_in_an_env_file_every_secret_counts(redactor):
    for name, lines in [("prod.env", [2]), (".env.example", [])]:
        text = f"PORT=80\nDB_PASSWORD={password()}\nAPI_KEY=your-key-here\n"
        assert [leak.line for leak in leaks.find(redactor, text, name)] == lines


def test_dummies_pass_unless_they_are_known_values(redactor, tmp_path):
    real, key = github_token(), private_key(key_lines())
    (tmp_path / ".env").write_text(f"GITHUB_TOKEN={real}\n")
    text = f'FAKE_TOKEN = "{github_token()}"\nDUMMY_TOKEN = "{real}"\n'
    [leak] = leaks.find(redactor, text, str(tmp_path / "a.py"))
    assert (leak.line, leak.description) == (2, "github-token (GITHUB_TOKEN in .env)")
    assert leaks.find(redactor, key, str(tmp_path / "tests/server.pem")) == []
    assert leaks.find(redactor, key, str(tmp_path / "deploy/server.pem"))


@pytest.mark.parametrize(
    ("path", "is_env"),
    [
        ("a/.env", True),
        (".env.production.local", True),
        ("prod.env", True),
        (".dev.vars", True),
        (".env.example", False),
        ("example.env", False),
        ("prod.env.sample", False),
        ("env.example", False),
        ("src/env.ts", False),
        ("bin/env", False),
        ("config.example.json", False),
    ],
)
def test_a_template_is_no_env_file(path, is_env):
    assert is_real_env_file(path, built_in_names()) == is_env
