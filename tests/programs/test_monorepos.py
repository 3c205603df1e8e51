"""A script of another package is found by that package's name. The commands are judged, never run."""

import json

import pytest

ROOTS = {
    "list": ("package.json", '{"workspaces": ["packages/*"]}'),
    "table": ("package.json", '{"workspaces": {"packages": ["./packages/**"]}}'),
    "pnpm": ("pnpm-workspace.yaml", "packages:\r\n  # all\r\n  - 'packages/*'\r\ncatalog:\r\n  a: 1\r\n"),
    "pnpm-flow": ("pnpm-workspace.yaml", 'packages: [apps/*, "packages/*"]\n'),
}
REACH_THE_DATABASE = [
    "pnpm --filter @shop/db run fresh",
    "pnpm -F db fresh",
    "pnpm --filter './packages/*' fresh",
    "pnpm --filter web... fresh",
    "pnpm --filter '!web' fresh",
    "pnpm -r run fresh",
    "pnpm --filter web prisma migrate reset",
    "npm run fresh -w @shop/db",
    "npm --workspace=packages/db run fresh",
    "npm run fresh -w packages --if-present",
    "npm run fresh --workspaces",
    "npm run -ws fresh",
    "yarn workspace @shop/db fresh",
    "yarn workspaces foreach -A run fresh",
    "bun --filter '*' fresh",
    "cd packages/web && pnpm --filter db fresh",
]
LEAVE_IT = [
    "pnpm --filter web fresh",
    "pnpm --filter '!db' fresh",
    "pnpm --filter missing fresh",
    "pnpm run fresh --filter db",
    "pnpm -r build",
    "npm run fresh -w web",
    "yarn workspace web run fresh",
    "yarn workspace @shop/db add fresh",
    "yarn workspace",
]


@pytest.mark.parametrize("root", ROOTS)
def test_selectors(root, dirty):
    dirty.write(*ROOTS[root])
    for folder, name, script in [("db", "@shop/db", "prisma migrate reset"), ("web", "web", "rimraf dist")]:
        dirty.write(
            f"packages/{folder}/package.json", json.dumps({"name": name, "scripts": {"fresh": script}})
        )
    assert [each for each in REACH_THE_DATABASE if dirty.rules(each) != {"migrations/prisma"}] == []
    assert [each for each in LEAVE_IT if dirty.rules(each)] == []


def test_the_script_runs_in_its_own_folder(dirty):
    dirty.write("package.json", '{"workspaces": ["packages/*"]}')
    dirty.write("packages/web/package.json", '{"name": "web", "scripts": {"clean": "rm -rf src"}}')
    assert dirty.verdict("npm run clean -w web") == "pass"
    dirty.write("packages/web/src/draft.js")
    assert "packages/web/src" in dirty.message("npm run clean -w web")


@pytest.mark.parametrize(
    ("needs", "is_reached"),
    [
        ("db:fresh", True),
        ("^fresh", True),
        ("^fre*", True),
        ("prepare", True),
        ({"target": "fresh", "projects": ["tag:data"]}, True),
        ({"target": "fresh", "projects": "db"}, True),
        ({"target": "fresh", "projects": "dependencies"}, True),
        ({"target": "fresh", "dependencies": True}, True),
        ({"target": "fresh", "projects": "self"}, False),
        ({"target": "fresh", "projects": ["*", "!db"]}, False),
        ("fresh", False),
        ("^build", False),
        ("test", False),
    ],
)
@pytest.mark.parametrize("is_default", [True, False])
def test_nx_follows_depends_on(dirty, needs, is_reached, is_default):
    test = {"dependsOn": [needs]}
    dirty.write("nx.json", json.dumps({"targetDefaults": {"test": test} if is_default else {}}))
    web = {
        "test": {"command": "jest", **({} if is_default else test)},
        "prepare": {"dependsOn": ["db:fresh"]},
    }
    dirty.write("apps/web/project.json", json.dumps({"targets": web}))
    database = {"tags": ["data"], "targets": {"fresh": {"command": "prisma migrate reset"}}}
    dirty.write("libs/db/project.json", json.dumps(database))
    assert dirty.rules("nx test web") == ({"migrations/prisma"} if is_reached else set())
    assert dirty.verdict("nx test web --exclude-task-dependencies") == "pass"


def test_nx_takes_commands_from_defaults_and_dependencies_from_packages(dirty):
    fresh = {"dependsOn": ["^fresh"], "options": {"command": "prisma migrate reset"}}
    dirty.write("nx.json", json.dumps({"targetDefaults": {"fresh": fresh}}))
    dirty.write("package.json", '{"workspaces": ["packages/*"]}')
    dirty.write("packages/db/package.json", '{"name": "db", "nx": {"targets": {"fresh": {}}}}')
    dirty.write("packages/api/package.json", '{"name": "api", "dependencies": {"db": "*"}}')
    dirty.write("packages/web/package.json", '{"name": "web"}')
    assert [dirty.verdict(f"nx fresh {name}") for name in ("db", "api", "web")] == ["ask", "ask", "pass"]
