"""Windows' cmd.exe, with its own commands on files. Every command of a line is taken to run."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from handrail.effects.markers import UNKNOWN
from handrail.effects.on_files import Copy, Move
from handrail.languages.script import Script
from handrail.languages.strings import EVERY_DEPTH, EVERY_NAME, as_glob, join, plain
from handrail.languages.windows import as_path, program_name, variable

_TOKEN = re.compile(r'&&?|\|\|?|\n|\d?>&\d|\d?>>?|<|[()]|(?:"[^"\n]*"?|\^.|[^\s&|<>()"])+')
_START = re.compile(r"(?is)(?:/+[adqsuev](?::\w+)?\s*)*/+[ck]\s*(.*)")
_SWITCHES = re.compile(r"(?:/+[A-Za-z-](?::?-?[A-Za-z])?)+")
_LOOP_VARIABLE = re.compile(r"%%?(?:~\w*)?[A-Za-z]\b")


def run(script: Script, arguments: Sequence[str]) -> None:
    """Windows hands a program one line, in which an argument with a space is put in quotes."""
    words = [f'"{each}"' if " " in each else each for each in map(plain, arguments)]
    if not (start := _START.fullmatch(" ".join(words))):
        return
    # `cmd /?`: a line that starts with a quote loses that one and its last, unless they hold a program.
    is_program = re.match(r'(?i)"(?:(?! [/-])[^"&|<>])*\.(?:exe|bat|cmd)"', start[1])
    line = start[1] if is_program else re.sub(r'(?s)^"(.*)"', r"\1", start[1])
    script.admit(line)
    line = re.sub(r"(?i)\bfor\b[^()]*\bin\s*\([^()]*\)", "", line)
    outer, command = script.cwd, list[str]()
    for token in [*_TOKEN.findall(re.sub(r"%(\w+)%", lambda name: variable(script, name[1]), line)), "&"]:
        if token[0] not in "&|\n()":
            command.append(token)
        elif command:
            script.stops_on_failure = token == "&&"
            _run_command(script, command)
            command = []
    script.cwd = outer


def _run_command(script: Script, tokens: list[str]) -> None:
    words, remaining = [], iter(tokens)
    for token in remaining:
        if re.fullmatch(r"\d?>>?|<", token):
            _redirect(script, token, as_path(script, _unquoted(next(remaining, "nul"))))
        elif not re.fullmatch(r"\d?>&\d", token):
            words.append(_unquoted(token))
    line = re.sub(
        r"(?i)^@?(?:(?:if(?:\0not)?\0(?:exist|defined|errorlevel)\0[^\0]*|do|else|call)(?:\0|$))*",
        "",
        "\0".join(words),
    )
    name, *arguments = line.split("\0")
    name, slash, attached = (
        name.partition("/") if name.partition("/")[0].lower() in _COMMANDS else (name, "", "")
    )
    if act := _COMMANDS.get(name.lower()):
        given = [slash + attached, *arguments]
        switches = set(re.findall(r"/(\w)", "".join(filter(_SWITCHES.fullmatch, given)).lower()))
        paths = [as_path(script, each) for each in given if each and not _SWITCHES.fullmatch(each)]
        # To cmd, *.* also matches names without a dot.
        act(script, [as_glob(re.sub(r"\*\.\*$", "*", path)) for path in paths], switches)
    elif name and name.lower() not in ("echo", "rem", "set", "if"):
        script.run_program([program_name(script, name), *arguments])


def _unquoted(token: str) -> str:
    return _LOOP_VARIABLE.sub(UNKNOWN, re.sub(r'"|\^(.)', r"\1", token))


def _redirect(script: Script, operator: str, path: str) -> None:
    if path.lower() == "nul":
        return
    actions = {"<": script.read, ">>": script.edit, ">": script.overwrite}
    actions[operator.lstrip("0123456789")](path)


def _remove_folders(script: Script, paths: list[str], switches: set[str]) -> None:
    if "s" in switches:
        for path in paths:
            script.delete(path, recursive=True)


def _delete_files(script: Script, paths: list[str], switches: set[str]) -> None:
    for path in paths:
        folder, name = (path, EVERY_NAME) if script.is_folder(path) else os.path.split(path)
        script.delete(join(folder, EVERY_DEPTH if "s" in switches else "", name), recursive=False)


def _transfer(kind: type[Move | Copy], script: Script, paths: list[str]) -> None:
    """Where the target is no folder, each file in turn takes its name."""
    if paths:
        script.transfer(kind, paths[:1], "".join(paths[1:2]) or ".", may_collide=True)


def _rename(script: Script, paths: list[str], switches: set[str]) -> None:
    if len(paths) == 2 and plain(paths[1]) == paths[1]:
        script.transfer(Move, paths[:1], join(os.path.dirname(paths[0]), paths[1]))


_COMMANDS: dict[str, Callable[[Script, list[str], set[str]], None]] = {
    **dict.fromkeys(("rd", "rmdir"), _remove_folders),
    **dict.fromkeys(("del", "erase"), _delete_files),
    **dict.fromkeys(("ren", "rename"), _rename),
    **dict.fromkeys(("md", "mkdir"), lambda script, paths, _: script.make_folders(paths)),
    **dict.fromkeys(("cd", "chdir", "pushd"), lambda script, paths, _: script.enter(" ".join(paths))),
    "move": lambda script, paths, _: _transfer(Move, script, paths),
    "copy": lambda script, paths, _: _transfer(Copy, script, paths),
    "type": lambda script, paths, _: script.read("".join(paths[:1])),
}
