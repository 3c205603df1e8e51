import base64
import os
import re
import subprocess
from urllib.parse import quote, quote_plus

import pytest

from handrail.base import projects
from handrail.redaction.known import env_files
from handrail.redaction.redactor import Redactor
from support.environment import git
from support.secrets import built_in_names, make, password


@pytest.mark.parametrize(
    "line",
    [
        "ACME_TOKEN={}",
        "\ufeffexport DB_PASSWORD='{}'\r",
        'API_KEY = "{}" # live',
        "SIGNING_SECRET={} # live",
        "# OLD_PASSWORD={}",
        "DATABASE_URL=postgres://app:{}@db/shop",
    ],
)
def test_a_value_from_an_env_file(redactor, tmp_path, line):
    value = password()
    (tmp_path / ".env.local").write_text(line.format(value) + "\n", encoding="utf-8")
    [match] = redactor.find(f"got {value}.")
    assert (match.kind, match.start, match.end) == ("known-value", 4, 4 + len(value))


def test_encoded_values(redactor, monkeypatch, tmp_path):
    value = make("plum {alnum:5}/tree+{alnum:5}")
    monkeypatch.setenv("ACME_SECRET", value)
    encoded = [base64.b64encode(f"{lead}{value}!".encode()).decode() for lead in ("", "a", "ab")]
    for form in [value, value.replace("/", "\\/"), quote(value), quote_plus(value), *encoded]:
        [match] = redactor.find(form)
        assert match.end - match.start >= len(form) - 8
    redactor.mask(value)
    assert not any(value.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DB_PASSWORD", "postgres"),
        ("DATABASE_URL", "postgres://app:t@db/shop"),
        ("USE_AUTH", "true"),
        ("SESSION_SECRET", "development"),
        ("API_KEY", "your-api-key-here"),
        ("TOKEN_URL", "https://example.com/oauth2/token"),
        ("SSH_AUTH_SOCK", "/tmp/ssh-Zk3pQ9vLx2/agent.41"),
        ("MAX_TOKENS", "12800000"),
        ("BUILD_ID", "k7Qx9ZpL2mN4vB"),
    ],
)
def test_what_is_no_secret(redactor, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert redactor.find(f"got {value}") == []


def test_templates_and_folders_are_not_read(redactor, tmp_path):
    value = password()
    (tmp_path / ".env.example").write_text(f"DB_PASSWORD={value}\n")
    (tmp_path / ".env").mkdir()
    assert redactor.find(value) == []


def test_a_large_file_is_read(redactor, tmp_path):
    value = password()
    (tmp_path / ".env").write_text(f"LOGO={'A' * 5_000_000}\nDB_PASSWORD={value}\n")
    assert redactor.find("anything") == []
    assert redactor.find(value)
    assert redactor.known.cut_files == []


@pytest.mark.parametrize(
    "filler", ["#" * 60_000, "".join(f"TOKEN_{n}=value-{n:08}\n" for n in range(1100))], ids=["size", "count"]
)
def test_a_file_past_a_limit_counts_up_to_there(redactor, tmp_path, monkeypatch, filler):
    monkeypatch.setattr(env_files, "MAX_CHARACTERS", 50_000)
    value = password()
    (tmp_path / ".env").write_text(f"DB_PASSWORD={value}\n{filler}")
    assert redactor.find(value)
    assert redactor.known.cut_files == [str(tmp_path / ".env")]


@pytest.mark.parametrize(
    "value", ["inventory_app", "my-shop-api", "shop_db2", "order_tracking_service_dev", "ShopFront2026"]
)
def test_a_plain_name_is_hidden_only_where_it_is_the_secret(redactor, tmp_path, value):
    (tmp_path / "src/ShopFront2026").mkdir(parents=True)
    content = f"DB_PASSWORD={value}\nDATABASE_URL=postgres://{value}:{value}@localhost/{value}\n"
    (tmp_path / ".env").write_text(content)
    assert redactor.find(f"from {value} import db\nDB_USER={value}\n/srv/{value}/main.py") == []
    matches = redactor.find(content)
    assert [(content[match.start - 1 : match.end], match.high) for match in matches] == [
        (f"={value}", False),
        (f":{value}", False),
    ]


@pytest.mark.parametrize(
    "value", ["Summer2024!", "correct-horse-battery", "correcthorsebattery", "sunshine1987", "xkq7vzjw"]
)
def test_a_chosen_password_is_hidden_everywhere_and_named(redactor, tmp_path, value):
    (tmp_path / ".env").write_text(f"DB_PASSWORD={value}\n")
    [match] = redactor.find(f"refused {value}")
    assert match.high
    assert match.description == "known-value (DB_PASSWORD in .env)"


@pytest.mark.parametrize(
    ("name", "is_known"),
    [("prod.env", True), ("api/.env", True), ("apps/web/.env.local", True), ("node_modules/.env", False)],
)
def test_where_files_are_sought(redactor, tmp_path, name, is_known):
    value = password()
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(f"DB_PASSWORD={value}\n")
    assert bool(redactor.find(value)) == is_known


def test_a_worktree_and_an_added_folder_give_values(built_in_table, tmp_path):
    main, worktree, added = (tmp_path / name for name in ("main", "worktree", "added"))
    added.mkdir()
    git(tmp_path, "init", "-q", "main")
    git(main, "commit", "-q", "--allow-empty", "-m", "Start")
    git(main, "worktree", "add", "-q", str(worktree))
    values = password(), password()
    for folder, value in zip((main, added), values):
        (folder / ".env").write_text(f"DB_PASSWORD={value}\n")
    projects.added_folders("session").add(str(added))
    matches = Redactor(built_in_table, built_in_names(), str(worktree), "session").find(" ".join(values))
    assert [match.variable for match in matches] == [f"DB_PASSWORD in {each}/.env" for each in (main, added)]


def test_a_value_of_several_lines(redactor, tmp_path):
    first, second = password(), password()
    content = f'SIGNING_SECRET="{first}\n{second}"\nUNCLOSED_KEY="a\nBUILD=k7Qx9ZpL2mN4vB\nNAME="shop"\n'
    (tmp_path / ".env").write_text(content)
    assert [content[match.start : match.end] for match in redactor.find(content)] == [first, second]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_base64_that_is_wrapped(redactor, monkeypatch, line_break):
    value = make("{alnum:100}")
    monkeypatch.setenv("ACME_SECRET", value)
    for lead in range(0, 60, 7):
        text = base64.encodebytes(f"{'.' * lead}{value} and the rest".encode()).decode()
        hidden = redactor.redact(text.replace("\n", line_break))[0]
        left = re.sub(r"\[REDACTED:[^]]*]|\s", "", hidden)
        assert hidden.count(line_break) == text.count("\n")
        assert len(left) - (lead + len(" and the rest")) * 4 // 3 <= 6


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".env", "export DB_PASSWORD=%s;"),
        (".env", "DB_PASSWORD=%s#prod"),
        (".env", 'declare -x DB_PASSWORD="%s"'),
        (".env", "export PORT=80 DB_PASSWORD=%s"),
        (".env", "DB_PASSWORD=${DB_PASSWORD:-%s}"),
        (".env", "DB_PASSWORD: %s"),
        (".env", "DB_PASSWORD=$'%s'"),
        (".env", "set -gx DB_PASSWORD %s"),
        (".env", 'CONNECTION="Server=db;Password=%s;Encrypt=true"'),
        (".env", "DB_PASSWORD=%s && echo loaded"),
        (".env", 'DB_PASSWORD="Bearer %s"'),
        (".envrc", "readonly DB_PASSWORD='%s'"),
        (".dev.vars", "DB_PASSWORD=%s"),
        ("deploy/eu/prod/.env", "DB_PASSWORD=%s"),
        (".npmrc", "//registry.example.com/:_password=%s"),
        ("infra/prod.auto.tfvars", 'db_password = "%s"'),
        (".mcp.json", '{"mcpServers":{"db":{"env":{"DB_PASSWORD":"%s"}}}}'),
        (".cursor/mcp.json", '{"mcpServers":{"db":{"args":["--password", "%s"]}}}'),
        (".mcp.json", '{"mcpServers":{"db":{"args":["postgres://app:%s@db/shop"]}}}'),
        ("config/master.key", "%s"),
    ],
)
def test_other_files_and_spellings(redactor, tmp_path, name, content):
    value = "Winter2031x"  # Too short to be found in pieces.
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(content % value + "\n")
    assert [(match.start, match.end) for match in redactor.find(f"got {value} back")] == [(4, 15)]


def test_a_random_value_in_an_env_file_needs_no_telling_name(redactor, tmp_path):
    mixed, in_hex, release = make("k7Q{alnum:30}"), make("{hex:32}"), make("{hex:40}")
    (tmp_path / ".env").write_text(f"MAILGUN={mixed}\nWEATHER={in_hex}\nRELEASE={release}\n")
    text = f"got {mixed} {in_hex} WEATHER={in_hex} RELEASE={release}"
    found = [(text[match.start - 1 : match.end], match.high) for match in redactor.find(text)]
    assert found == [(f" {mixed}", False), (f"={in_hex}", False)]


def test_a_new_file_is_found_after_the_listings_were_cached(built_in_table, tmp_path):
    project, value = tmp_path / "project", password()
    (project / "a/b").mkdir(parents=True)
    for folder in (project, project / "a", project / "a/b"):
        os.utime(folder, (0, 0))
    assert Redactor(built_in_table, built_in_names(), str(project), "one").find(value) == []
    (project / "a/b/.env").write_text(f"DB_PASSWORD={value}\n")
    assert Redactor(built_in_table, built_in_names(), str(project), "one").find(value)


def test_long_pieces_are_hidden_and_short_ones_are_not(redactor, monkeypatch):
    value = make("acme-live-api-k7Q{alnum:40}")
    monkeypatch.setenv("ACME_API_KEY", value)
    for piece in (value[:30], value[20:33], value[-12:]):
        assert [(match.start, match.end, match.high) for match in redactor.find(f"<{piece}>")] == [
            (1, len(piece) + 1, False)
        ]
    assert redactor.find(f"{value[:15]} {value[-8:]}") == []


def xxd(data):
    rows = [(at, data[at : at + 16]) for at in range(0, len(data), 16)]
    return "".join(f"{at:08x}: {row.hex(' ', -2):40} {printable(row)}\n" for at, row in rows)


def hexdump(data):
    rows = [(at, data[at : at + 16]) for at in range(0, len(data), 16)]
    return "".join(
        f"{at:08x}  {row[:8].hex(' '):24} {row[8:].hex(' '):24} |{printable(row)}|\n" for at, row in rows
    )


def printable(row):
    return row.decode().replace("\n", ".")


def od(*options):
    return lambda data: subprocess.run(["od", *options], input=data, capture_output=True).stdout.decode()


@pytest.mark.parametrize("dump", [xxd, hexdump, od("-c"), od("-tx1"), od("-x"), od("-An", "-tx1")])
def test_a_dump_is_read_as_its_bytes(redactor, dump):
    value = make("{alnum:41}")
    lines = dump(f"# settings of the shop, for now\npassword: {value}".encode()).splitlines()
    hidden = redactor.mask("\n".join(lines) + "\n").splitlines()
    assert hidden[:2] == lines[:2]
    for line in hidden[2:6]:
        assert re.sub(r"\[REDACTED:[^]]*]|^[0-9a-f]{7,8}|[ :|]", "", line) in ("", "password")
