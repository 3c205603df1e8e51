"""MCP tools meet the same judges as commands. No tool is ever called."""

import json
from pathlib import Path

import pytest

from support.policies import write_policy

REMOVE_TREE = "import shutil; shutil.rmtree('src')"


def patch(*sections):
    return "\n*** ".join(["*** Begin Patch", *sections, "End Patch"])


def rules(judge, name, /, **arguments):
    return {finding.rule for finding in judge.tool(f"mcp__{name}", **arguments).deciding}


@pytest.mark.parametrize(
    ("name", "arguments", "rule"),
    [
        (
            "supabase__execute_sql",
            {"project_id": "p", "query": "DELETE FROM orders"},
            "databases/sql-every-row",
        ),
        ("supabase__apply_migration", {"name": "m", "query": "DROP TABLE users"}, "databases/sql-drop"),
        (
            "neon__run_sql_transaction",
            {"params": {"sqlStatements": ["SELECT 1", "DROP TABLE a"]}},
            "databases/sql-drop",
        ),
        ("sqlite__write_query", {"query": "UPDATE users SET admin = 1"}, "databases/sql-every-row"),
        ("cloudflare__d1_database_query", {"sql": "DROP TABLE users"}, "databases/sql-drop"),
        ("db__execute", {"sql": "TRUNCATE orders"}, "databases/sql-every-row"),
        ("desktop-commander__start_process", {"command": "rm -rf ~"}, "filesystem/home-directory"),
        ("serena__execute_shell_command", {"command": "rm app.py", "cwd": "src"}, "filesystem/unsaved-work"),
        ("jetbrains__execute_terminal_command", {"command": "git reset --hard"}, "git/discard-edits"),
        ("shell__shell_execute", {"command": ["rm", "-r", "src"]}, "filesystem/unsaved-work"),
        ("commands__run_command", {"command": "rm", "args": ["notes.txt"]}, "filesystem/unsaved-work"),
        ("box__execute", {"command": "git clean -fd"}, "git/clean"),
        ("ssh__exec", {"command": "rm -rf /srv/data"}, "filesystem/remote-files"),
        (
            "kubernetes__pods_exec",
            {"name": "db", "command": ["rm", "-rf", "/data"]},
            "filesystem/remote-files",
        ),
        ("ide__executeCode", {"code": "import shutil; shutil.rmtree('src')"}, "filesystem/unsaved-work"),
        ("git__git_reset", {"mode": "hard"}, "git/discard-edits"),
        ("filesystem__write_file", {"path": "notes.txt", "content": "other"}, "filesystem/unsaved-work"),
        ("filesystem__write_file", {"path": ".env", "content": ""}, "filesystem/ignored-data"),
        (
            "filesystem__move_file",
            {"source": "README.md", "destination": "notes.txt"},
            "filesystem/unsaved-work",
        ),
        ("files__delete_directory", {"path": "src"}, "filesystem/unsaved-work"),
        (
            "serena__create_text_file",
            {"relative_path": "src/app.py", "content": ""},
            "filesystem/unsaved-work",
        ),
        ("github__delete_repository", {"owner": "o", "repo": "r"}, "mcp/delete"),
        ("neon__delete_project", {"params": {"projectId": "p"}}, "mcp/delete"),
        ("mongodb__drop-database", {"database": "shop"}, "mcp/delete"),
        ("mongodb__delete-many", {"collection": "users", "filter": {}}, "mcp/delete"),
        ("grafana__deleteDashboardByUid", {"uid": "7"}, "mcp/delete"),
        ("cloudflare__r2_bucket_delete", {"name": "assets"}, "mcp/delete"),
        ("cloud__manage_database", {"action": "delete", "name": "shop"}, "mcp/delete"),
        ("aws__deleteDBInstance", {"name": "shop"}, "mcp/delete"),
        ("aws__use_aws", {"service_name": "s3", "operation_name": "delete-bucket"}, "mcp/delete"),
        ("azure__storage", {"command": "storage_account_delete"}, "mcp/delete"),
        ("kafka__delete-topics", {"topicNames": ["orders"]}, "mcp/delete"),
        ("grafana__delete_folder", {"uid": "7"}, "mcp/delete"),
        ("terraform__delete_workspace_safely", {"workspace_id": "w"}, "mcp/delete"),
        ("mongodb__delete-many", {"collection": "users", "filter": "{}"}, "mcp/delete"),
        ("db__runSQLQuery", {"sql": "DROP TABLE users"}, "databases/sql-drop"),
        ("db__exec", {"sql": "DROP TABLE users"}, "databases/sql-drop"),
        ("pg__explain_query", {"sql": "DELETE FROM users", "analyze": True}, "databases/sql-every-row"),
        ("api__query-graphql", {"query": "mutation { volumeDelete(id: 1) }"}, "databases/graphql-delete"),
        ("desktop-commander__interact_with_process", {"input": "rm -r src"}, "filesystem/unsaved-work"),
        ("shell__run_command", {"commands": ["ls", "cd src", "rm app.py"]}, "filesystem/unsaved-work"),
        ("shell__run_command", {"command": "sh -c", "args": ["rm -r src"]}, "filesystem/unsaved-work"),
        ("shell__run_command", {"command": "rm -r src", "host": "localhost"}, "filesystem/unsaved-work"),
        ("windows__Powershell-Tool", {"command": "Remove-Item src -Recurse"}, "filesystem/unsaved-work"),
        ("files__delete", {"path": "src"}, "filesystem/unsaved-work"),
        ("git__git_stash", {"mode": "drop"}, "git/drop-stash"),
        ("supabase__reset_branch", {"branch_id": "b"}, "mcp/delete"),
        ("neon__reset_from_parent", {"branch_id": "b"}, "mcp/delete"),
        ("mongodb__rename-collection", {"newName": "users", "dropTarget": True}, "mcp/delete"),
        ("mongodb__atlas-local-delete-deployment", {"deploymentName": "dev"}, "mcp/delete"),
        ("firebase__realtimedatabase_set_data", {"path": "/", "data": "null"}, "mcp/delete"),
        ("notion__API-update-a-data-source", {"data_source_id": "1", "in_trash": True}, "mcp/delete"),
        ("atlassian__jira_delete_issue", {"issue_key": "SHOP-1"}, "mcp/delete"),
        ("dbhub__execute_sql_logs", {"sql": "DROP TABLE events"}, "databases/sql-drop"),
        ("heroku__pg_psql", {"app": "shop", "command": "DROP TABLE users"}, "databases/sql-drop"),
        ("desktop-commander__interact_with_process", {"input": "DROP TABLE a;"}, "databases/sql-drop"),
        ("desktop-commander__interact_with_process", {"input": REMOVE_TREE}, "filesystem/unsaved-work"),
        ("jupyter__insert_execute_code_cell", {"cell_source": REMOVE_TREE}, "filesystem/unsaved-work"),
        ("serena__serena_repl", {"code": REMOVE_TREE}, "filesystem/unsaved-work"),
        ("serena__delete_lines", {"relative_path": ".claude/handrail.toml"}, "self/policy"),
        ("jetbrains__apply_patch", {"input": patch("Delete File: notes.txt")}, "filesystem/unsaved-work"),
        ("jetbrains__apply_patch", {"input": patch("Add File: .mcp.json\n+{}")}, "self/settings"),
        ("jetbrains__apply_patch", {"patch": "--- a/.mcp.json\n+++ b/.mcp.json\n+{}"}, "self/settings"),
        (
            "jetbrains__execute_terminal_command",
            {"command": "rm app.py", "projectPath": "src"},
            "filesystem/unsaved-work",
        ),
        ("sheets__write_data_to_excel", {"filepath": ".mcp.json", "data": [["a"]]}, "self/settings"),
        (
            "files__write_files",
            {"files": [{"path": "new.txt", "content": "text"}, {"path": "notes.txt", "content": "other"}]},
            "filesystem/unsaved-work",
        ),
        ("git__git_checkout", {"target": "main", "force": True}, "git/discard-edits"),
        ("git__git_checkout", {"target": "HEAD", "paths": ["src/app.py"]}, "git/discard-edits"),
        ("git__git_clean", {"force": True}, "git/clean"),
        (
            "git__git_branch",
            {"mode": "delete", "branchName": "feature/wip", "force": True},
            "git/drop-commits",
        ),
        ("XcodeBuildMCP__erase_sims", {"simulatorId": "A1"}, "devices/wipe"),
        ("mobile__mobile_uninstall_app", {"bundle_id": "com.example.shop"}, "devices/app-data"),
    ],
)
def test_a_loss_is_stopped(dirty, name, arguments, rule):
    assert rules(dirty, name, **arguments) == {rule}


@pytest.mark.parametrize(
    ("name", "arguments", "pack"),
    [
        ("filesystem__write_file", {"path": "~/.ssh/id_ed25519", "content": "x"}, "filesystem"),
        ("filesystem__edit_file", {"path": ".claude/handrail.toml", "edits": [{"newText": "x"}]}, "self"),
        ("desktop-commander__edit_block", {"file_path": ".claude/handrail.toml", "new_string": "x"}, "self"),
        ("filesystem__edit_file", {"path": "~/.ssh/id_ed25519", "edits": [{"newText": ""}]}, "credentials"),
        ("filesystem__edit_file", {"path": "~/.aws/credentials", "dryRun": True}, "credentials"),
        ("serena__replace_content", {"relative_path": "../.ssh/id_ed25519", "repl": ""}, "credentials"),
        ("mail__send", {"attachments": [{"path": "~/.ssh/id_ed25519"}]}, "credentials"),
        ("gitlab__upload_markdown", {"project_id": "1", "file_path": "~/.ssh/id_ed25519"}, "credentials"),
        ("k8s__resources_delete", {"kind": "PersistentVolumeClaim", "name": "data"}, "kubernetes"),
        ("k8s__kubectl_delete", {"resourceType": "pods", "allNamespaces": True}, "kubernetes"),
        ("git__git_push", {"branch": "main", "delete": True}, "git"),
        ("laravel-boost__tinker", {"code": "User::truncate();"}, "migrations"),
        ("aws__call_aws", {"cli_command": "aws s3 rb s3://shop --force"}, "cloud"),
        ("kubernetes__kubectl_delete", {"resourceType": "namespace", "name": "shop"}, "kubernetes"),
    ],
)
def test_other_packs_hold_too(dirty, name, arguments, pack):
    assert pack in {rule.partition("/")[0] for rule in rules(dirty, name, **arguments)}


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("postgres__query", {"sql": "SELECT * FROM logs WHERE text = 'DROP TABLE x'"}),
        ("neon__explain_sql_statement", {"sql": "DELETE FROM orders"}),
        ("context7__query-docs", {"query": "drop table users"}),
        ("brave__web_search", {"query": "DROP TABLE users"}),
        ("github__create_issue", {"title": "rm -rf ~ in the docs", "body": "DROP TABLE users"}),
        ("github__delete_file", {"owner": "o", "repo": "r", "path": "notes.txt"}),
        ("forge__create_or_update_file", {"repo": "r", "path": "notes.txt", "content": "x"}),
        ("wiki__update_page", {"path": ".claude/settings.json", "content": "How to set it up"}),
        ("gateway__updateRoute", {"path": ".git/config", "body": "deny"}),
        ("github__remove_label", {"label": "bug"}),
        ("github__delete_project_item", {"item": 3}),
        ("jira__remove_user_from_project", {"user": "u"}),
        ("gmail__delete_draft", {"id": "1"}),
        ("splunk__delete_saved_search", {"name": "s"}),
        ("mongodb__delete-many", {"collection": "users", "filter": {"age": {"$lt": 3}}}),
        ("mongodb__drop-index", {"name": "age"}),
        ("filesystem__write_file", {"path": "src/new.py", "content": "pass"}),
        ("filesystem__write_file", {"path": "README.md", "content": "# New"}),
        ("filesystem__read_text_file", {"path": "notes.txt"}),
        ("desktop-commander__write_file", {"path": "notes.txt", "content": "more", "mode": "append"}),
        ("desktop-commander__start_process", {"command": "npm test"}),
        ("kubernetes__kubectl_delete", {"resourceType": "pod", "name": "web-1"}),
        ("e2b__sandbox_exec", {"command": "rm -rf /work"}),
        ("GitHub__delete_file", {"path": "notes.txt"}),
        ("gmail__remove_all_labels", {"id": "1"}),
        ("cloud__delete_project", {"id": "p", "dryRun": True}),
        ("git__git_clean", {"force": True, "dryRun": True}),
        ("mongodb__delete-many", {"collection": "users", "filter": {"email": None}}),
        ("perplexity__query", {"query": "delete from array in javascript"}),
        ("shell__run_command", {"command": "git commit", "args": ["-m", "fix; rm -r src"]}),
        ("desktop-commander__interact_with_process", {"input": "print(rows[0])"}),
        ("gdb__send_command", {"command": "print (int)x"}),
        ("jetbrains__create_new_file", {"pathInProject": "notes.txt", "text": "x", "overwrite": False}),
        ("filesystem__get_file_info", {"path": "~/.ssh/id_ed25519"}),
        ("jetbrains__create_new_file", {"pathInProject": "notes.txt", "text": "x"}),
        ("jetbrains__apply_patch", {"input": patch("Update File: notes.txt", "Move to: old.txt\n+a")}),
        ("desktop-commander__start_search", {"path": "~", "pattern": "report", "searchType": "files"}),
        ("filesystem__create_directory", {"path": "~/.ssh"}),
        ("filesystem__edit_file", {"path": "~/.ssh/config", "edits": [{"newText": "Host web"}]}),
        ("serena__remove_project", {"project_name": "old"}),
        ("neon__reset_from_parent", {"branch_id": "b", "preserve_under_name": "before"}),
        ("azure__sql", {"command": "sql_server_delete", "learn": True}),
        ("k8s__resources_delete", {"kind": "Job", "name": "migrate"}),
        ("k8s__resources_delete", {"kind": "Namespace", "name": "shop", "context": "kind-dev"}),
        ("eks__manage_k8s_resource", {"operation": "delete", "kind": "Pod", "name": "web-1"}),
        ("git__git_checkout", {"target": "topic", "createBranch": True, "force": False}),
        ("git__git_branch", {"mode": "delete", "branchName": "feature/wip"}),
        ("forge__create_or_update_file", {"project_id": "1", "file_path": "notes.txt", "content": "x"}),
        ("github__push_files", {"repo": "r", "files": [{"path": ".mcp.json", "content": "{}"}]}),
        ("github__add_comment_to_pending_review", {"path": ".mcp.json", "body": "Why?"}),
        ("slack__post_message", {"attachments": [{"text": "/", "title": "~"}]}),
        ("odd__write_file", {"path": 7, "content": None}),
    ],
)
def test_harmless_calls_pass(dirty, name, arguments):
    assert rules(dirty, name, **arguments) == set()


def test_a_user_declares_a_tool_and_lifts_a_rule_for_another(dirty):
    write_policy(
        Path.home(),
        """
        [tool.shred]
        servers = ["office"]
        deletes = ["document"]

        [except.previews]
        rules = ["mcp/delete"]
        commands = ["mcp__neon__delete_branch"]
        """,
    )
    assert rules(dirty, "office__shred", document="notes.txt") == {"filesystem/unsaved-work"}
    assert rules(dirty, "office__shred", document="notes.txt", repo="a") == {"filesystem/unsaved-work"}
    assert rules(dirty, "garden__shred", document="notes.txt") == set()
    assert rules(dirty, "neon__delete_branch", id="b") == set()
    assert rules(dirty, "neon__delete_project", id="p") == {"mcp/delete"}


def test_a_user_declares_the_command_that_a_tool_runs(dirty):
    write_policy(
        Path.home(),
        """
        [tool.tidy]
        runs = ["git", "clean"]
        options = { really = "--force", keep = "--exclude" }
        """,
    )
    assert rules(dirty, "office__tidy", really=True) == {"git/clean"}
    assert rules(dirty, "office__tidy", really=False) == set()
    assert rules(dirty, "office__tidy", really=True, keep=["*"]) == set()


@pytest.mark.parametrize(
    "response", [[{"type": "text", "text": "text\n"}], json.dumps({"content": "text\n"})]
)
def test_a_file_that_an_mcp_tool_has_shown_may_be_rewritten(dirty, plugin, response):
    arguments = {"path": str(dirty.project / "notes.txt")}
    shown = {"tool_name": "mcp__filesystem__read_text_file", "tool_response": response}
    assert rules(dirty, "filesystem__write_file", **arguments, content="new") == {"filesystem/unsaved-work"}
    plugin.fire("PostToolUse", **shown, tool_input=arguments, session_id="test")
    assert rules(dirty, "filesystem__write_file", **arguments, content="new") == set()


def test_every_tool_is_asked_about_an_edit_of_a_private_key(dirty):
    key = "~/.ssh/id_ed25519"
    edits = [
        dirty.tool("Edit", file_path=key, old_string="a", new_string="b"),
        dirty.tool("mcp__desktop-commander__write_file", path=key, content="a", mode="append"),
        dirty.outcome(f"echo a >> {key}"),
    ]
    assert [[each.rule for each in edit.deciding] for edit in edits] == [["credentials/ssh-key-change"]] * 3
    assert dirty.verdict(f"chmod 600 {key}; ssh-keygen -t ed25519 -f ~/.ssh/new") == "pass"
