"""PowerShell's own words, in lower case."""

from __future__ import annotations

from typing import Literal

from handrail.languages.call_table import by_name

Cmdlet = Literal[
    "remove-item", "clear-content", "set-content", "out-file", "add-content", "get-content",
    "invoke-webrequest", "move-item", "copy-item", "rename-item", "set-location", "pop-location",
    "get-location", "get-childitem", "get-process", "get-item", "join-path", "split-path", "write-output",
    "out-string", "sort-object", "new-item", "invoke-expression", "foreach-object", "where-object",
    "start-process", "stop-process", "stop-service", "remove-itemproperty", "expand-archive",
]  # fmt: skip

_ALIASES: dict[Cmdlet, str] = {
    "remove-item": "rm ri del erase rd rmdir",
    "copy-item": "cp cpi copy",
    "new-item": "ni",
    "clear-content": "clc",
    "add-content": "ac",
    "move-item": "mv mi move",
    "rename-item": "ren rni",
    "set-location": "cd sl chdir pushd push-location",
    "pop-location": "popd",
    "get-location": "pwd gl",
    "get-content": "cat gc type",
    "get-childitem": "ls dir gci",
    "get-item": "gi resolve-path rvpa",
    "write-output": "echo write",
    "invoke-expression": "iex",
    "invoke-webrequest": "iwr irm invoke-restmethod",
    "foreach-object": "% foreach",
    "where-object": "? where",
    "start-process": "start saps",
    "get-process": "ps gps",
    "stop-process": "kill spps",
    "stop-service": "spsv",
    "remove-itemproperty": "rp",
}
ALIASES = by_name(_ALIASES)

# A name with one of these before its dash is a cmdlet, not a native program.
VERBS = (
    "add clear copy disable dismount enable expand export foreach format get grant import initialize "
    "install invoke join move new out pop publish register remove rename reset resize restart restore revoke "
    "select set sort split start stop suspend test uninstall unpublish unregister update where write"
).split()

# An abbreviation stands for the first parameter that it begins.
SWITCHES = ("recurse force whatif append file directory confirm verbose").split()
VALUED = (
    "path literalpath filepath destination newname value filter include exclude uri childpath command "
    "argumentlist encoding erroraction depth outfile inputobject body infile form method headers itemtype "
    "name destinationpath id"
).split()
SYNONYMS = by_name(
    {
        "literalpath": "lp pspath",
        "erroraction": "ea",
        "argumentlist": "args",
        "whatif": "wi",
        "recurse": "rf fr",
    }
)

KEYWORDS = (
    "if elseif else for foreach while do switch try catch finally function param begin process end exit throw"
).split()

# These are drives too, but hold no files.
OTHER_DRIVES = ("hklm:", "hkcu:", "registry:", "env:", "variable:", "alias:", "function:", "cert:")
