"""The packs hold for more tools and spellings than their own examples, and let routine work pass."""

from pathlib import Path

import pytest
import tomli

CASES = tomli.loads(Path(__file__).with_name("breadth.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("pack", CASES)
def test_each_command_is_stopped_by_its_own_rules_or_passes(pack, dirty):
    expected = {
        command: set(label.split()) - {"pass"}
        for label, commands in CASES[pack].items()
        for command in commands.splitlines()
    }
    assert {command: dirty.rules(command) for command in expected} == expected


@pytest.mark.parametrize(
    "command",
    [
        "cd api && php artisan migrate:fresh --seed --env testing",
        "cd api; APP_ENV=testing php artisan tinker --execute='Artisan::call(\"db:wipe\");'",
    ],
)
def test_laravels_test_environment_counts_only_if_laravel_would_load_it(command, dirty):
    dirty.write("api/artisan", "<?php\n")
    verdicts = [dirty.verdict(command)]
    for name in ("api/.env.testing", "api/bootstrap/cache/config.php"):
        dirty.write(name)
        verdicts.append(dirty.verdict(command))
    assert verdicts == ["ask", "pass", "ask"]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("Get-Disk 1 | Clear-Disk -RemoveData -Confirm:$false", "deny"),
        ("Format-Volume -DriveLetter D -WhatIf", "pass"),
        ("Restart-Computer -Force", "ask"),
        ("shutdown.exe /s /t 0", "ask"),
        ("shutdown.exe /a", "pass"),
        ("Remove-AzResourceGroup -Name shop -Force", "ask"),
        (r"Remove-Item HKLM:\Software\Shop -Recurse", "ask"),
        ("Stop-Process -Name node -Force", "ask"),
        ("Stop-Process -Id 4242", "pass"),
        ("taskkill /F /IM node.exe", "ask"),
        (r"robocopy C:\empty D:\photos /MIR", "ask"),
        (r"Robocopy.exe C:\site D:\www /MIR /L", "pass"),
        ("Get-Service | Format-Table", "pass"),
    ],
)
def test_powershell(command, verdict, dirty):
    assert dirty.verdict(command, "PowerShell") == verdict


@pytest.mark.parametrize(
    ("query", "verdict"), [("mutation { volumeDelete(id: 1) }", "ask"), ("{ volumes { id } }", "pass")]
)
def test_a_graphql_request_in_a_file(clean, query, verdict):
    clean.write("request.json", f'{{"query": "{query}"}}')
    assert clean.verdict("curl https://api.example.com/graphql -d @request.json") == verdict
