"""A scaffolder that clears its folder is judged by what the folder holds. Nothing is run."""

import pytest

CLEARING = [
    "npm create vite@latest {} -- --template vanilla --overwrite",
    "npm init vite -- --overwrite -t react {}",
    "pnpm create vite {} --overwrite",
    "npx -y create-vite@6 --template vue {} --overwrite",
    "npm create vue@latest -- --force --default {}",
    "yarn create tauri-app {} -y -f",
    "cargo create-tauri-app --force -t vanilla {}",
    "vue create -f -d {}",
    "laravel new {} --force",
    "npx giget gh:example/starter {} --force-clean",
]


@pytest.mark.parametrize("command", CLEARING)
def test_unsaved_work_is_asked_about_and_a_new_folder_is_not(dirty, command):
    assert dirty.rules(command.format("src")) == {"filesystem/unsaved-work"}
    assert dirty.verdict(command.format("web")) == "pass"


def test_hidden_files_go_but_the_repository_stays(clean):
    command = CLEARING[0].format(".")
    assert clean.rules(command) == {"filesystem/ignored-data"}
    (clean.project / ".env").unlink()
    assert clean.verdict(command) == "pass"


@pytest.mark.parametrize(
    "command", ["npm create vite@latest . -- --template vue", "npm init -y", "npm create"]
)
def test_without_the_flag_nothing_is_cleared(dirty, command):
    assert dirty.verdict(command) == "pass"


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("npx @vue/cli@5 create src --default --force", "ask"),
        ("npx giget gh:owner/template app.py --cwd src --force-clean", "ask"),
        ("npx giget gh:owner/template fresh --force-clean --ignore src", "pass"),
        ("laravel new src --force", "ask"),
        ("laravel new . --force", "pass"),
    ],
)
def test_the_folder_is_the_one_that_the_tool_takes(dirty, command, verdict):
    assert dirty.verdict(command) == verdict
