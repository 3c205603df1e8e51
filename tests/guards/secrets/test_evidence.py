"""Commands and files that exist to show a secret, and values that stay hidden. No command is run."""

import pytest

from support.policies import write_policy
from support.secrets import make, password


def shown(plugin, command, output):
    response = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
    reply = plugin.fire(
        "PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_response=response
    )
    assert reply.stderr == ""
    return reply.specific.get("updatedToolOutput", response)["stdout"]


@pytest.mark.parametrize(
    ("command", "output", "value"),
    [
        ("op read op://dev/db/password", "%s\n", "sunflower"),
        ("cd infra && terraform output db_password", '"%s"\n', "Summer2024!"),
        ("kubectl get secret db -o jsonpath='{.data.x}' | base64 -d; echo", "%s\n", "{hex:32}"),
        ("ssh build 'sudo cat /run/secrets/db'", "%s", "k7Q{alnum:15}"),
        ("docker exec db sh -c 'echo $POSTGRES_PASSWORD'", "%s\n", "k7Q{alnum:15}"),
        ('echo "using $(vault kv get -field=value kv/db)"', "using %s\n", "k7Q{alnum:15}"),
        ("vault kv get kv/shop", "Key    Value\n---    -----\nstripe    %s\n", "{hex:32}"),
        ("git status -s; gh auth token", " M app.py\n%s\n", "k7Q{alnum:15}"),
        ("cat -n config/master.key", "     1\t%s\n", "{hex:32}"),
        ("cat ../other/.env", "PORT=80\nMAILGUN=%s\n", "{hex:32}"),
        ("cat ../other/.env", "MAILGUN='%s'\n", "{alnum:10}!$^{alnum:12}"),
        ("cat < config/master.key", "%s\n", "{hex:32}"),
        ("grep API_KEY /etc/shop.conf | cut -d= -f2", "%s\n", "{hex:32}"),
        ("pass stripe", "%s\nlogin: ann\n", "k7Q{alnum:15}"),
        ("psql -tAc 'select api_key from shops'", "%s\n", "{hex:32}"),
        ("mysql -Ne 'select id, s.access_token as t from shops s'", "7\t%s\n", "{hex:40}"),
        ("sqlite3 a.db 'select name,api_token,id from shops'", "Shop4you2|%s|3\n", "k7Q{alnum:15}"),
        ("psql -At <<< \"select value from settings where name = 'smtp_password'\"", "%s\n", "k7Q{alnum:15}"),
        ("mongosh --eval 'db.shops.findOne().apiKey'", "%s\n", "{hex:32}"),
        ("sed -n 's/^API_TOKEN=//p' /etc/shop.conf", "%s\n", "{hex:32}"),
        ("grep -oP '(?<=password=).*' /etc/shop.conf", "%s\n", "k7Q{alnum:15}"),
        ("node -p process.env.API_KEY", "%s\n", "{hex:32}"),
    ],
)
def test_what_the_command_prints_is_hidden(plugin, command, output, value):
    value = make(value)
    before, _, after = output.partition("%s")
    hidden = shown(plugin, command, output % value)
    assert hidden.startswith(before + "[REDACTED:") and hidden.endswith("]" + after)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("terraform output -raw bucket", "shop-{lower:12}\n"),
        ("printenv GIT_COMMIT", "{hex:40}\n"),
        ("op read op://dev/db/username", "inventory_app\n"),
        ("op read op://dev/db/password", "[ERROR] 2031/04/05 could not read secret: not signed in\n"),
        ('echo "${API_TOKEN:+present}"', "present\n"),
        ('curl -H "Authorization: $(op read op://a/b/token)" https://x.example', '{"job": "{hex:32}"}\n'),
        ("source .env && git rev-parse HEAD", "{hex:40}\n"),
        ('curl -H "Authorization: $TOKEN" https://x.example | jq -r .sha', "{hex:40}\n"),
        ("grep -rn password src | cut -d: -f1", "src/Login2Form.tsx\n"),
        ("sha256sum < config/master.key", "{hex:64}  -\n"),
        ("pass git rev-parse HEAD", "{hex:40}\n"),
        ("psql -tAc 'select id from api_keys where token is not null'", "{uuid}\n"),
        ("psql -tAc 'select count(api_key) from shops'", "1204331\n"),
        ("mysql --password -Ne 'select sha from builds'", "{hex:40}\n"),
        ("grep -o 'getToken[A-Za-z0-9]*' src/app.js", "getTokenV2Async\n"),
        ("cut -d= -f1 .env", "S3_BUCKET\nOAUTH2_CLIENT\n"),
        ("cat .env", "RELEASE={hex:40}\nTENANT_ID={uuid}\n"),
        ("sha256sum config/master.key", "{hex:64}  config/master.key\n"),
    ],
)
def test_near_misses_are_shown(plugin, command, output):
    output = make(output)
    assert shown(plugin, command, output) == output


@pytest.mark.parametrize(
    ("command", "is_hidden"), [("sh show.sh", True), ("make show", True), ("sh check.sh", False)]
)
def test_a_command_inside_a_script(plugin, project, command, is_hidden):
    (project / "show.sh").write_text("op read op://dev/db/password\n")
    (project / "check.sh").write_text("echo Checking the token\n./build\n")
    (project / "Makefile").write_text("show:\n\t@sh show.sh\n")
    value = password()
    assert plugin.judge(command).verdict == "pass"
    assert (value not in shown(plugin, command, value + "\n")) == is_hidden


def test_reading_a_file_that_is_a_secret(plugin, home):
    value, path = make("{hex:32}"), str(home / "elsewhere/master.key")
    response = {"type": "text", "file": {"filePath": path, "content": value, "startLine": 1}}
    reply = plugin.fire(
        "PostToolUse", tool_name="Read", tool_input={"file_path": path}, tool_response=response
    )
    assert reply.specific["updatedToolOutput"]["file"]["filePath"] == path
    assert value not in reply.stdout


def test_users_declare_their_own(plugin, home, project):
    write_policy(
        home, "[secret.keys]\nprinted-by = [{ argv = ['keytool2', 'show'] }]\nfiles = ['conf/*.pin']\n"
    )
    printed, stored = password(), password()
    (project / "conf").mkdir()
    (project / "conf/db.pin").write_text(stored + "\n")
    assert shown(plugin, "keytool2 list", printed) == printed
    assert shown(plugin, "keytool2 show db", printed).startswith("[REDACTED:keys:")
    assert stored not in plugin.redact(f"refused {stored}")


def test_an_exception_lifts_it(plugin, home):
    write_policy(home, "[except.own]\nrules = ['secrets/*']\ncommands = ['op read op://demo/*']\n")
    value = password()
    assert shown(plugin, "op read op://demo/db", value) == value
    assert plugin.redact(value) == value


def test_a_value_that_was_hidden_once_stays_hidden(plugin, home):
    value, with_symbols = password(), make("k7{alnum:4}#{alnum:6}!^{alnum:3}")
    first = plugin.redact(
        f"password: {value}\nsmtp_pass: '{with_symbols}'\nDB_PASSWORD=sunflower\nthen {value}"
    )
    assert value not in first
    later = plugin.redact(f"run -p{value} ({with_symbols}) sunflower")
    assert later.count("[REDACTED:learned-value:") == 2 and later.endswith("]) sunflower")
    assert plugin.fire("UserPromptSubmit", prompt=f"Try {value}").verdict == "pass"
    assert not any(value.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    plugin.session = "another"
    assert plugin.redact(value) == value
