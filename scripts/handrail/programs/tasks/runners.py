"""The tasks of make, just and the package managers."""

from __future__ import annotations

import os

from handrail.effects import disk
from handrail.effects.markers import absolute, is_assignment, is_known, quote
from handrail.programs.context import wrapped_by
from handrail.programs.scripts import language_by_ending
from handrail.programs.tasks.task_files import TaskFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.programs.arguments import Arguments
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_RUN = ("run", "run-script", "rum", "urn")
_NPM_SHORTHANDS = {"test": "test", "t": "test", "start": "start", "stop": "stop", "restart": "restart"}
_WITHOUT_SCRIPTS = ("--ignore-scripts", "--dry-run", "--lockfile-only", "--package-lock-only")


def _make(call: Call, context: Context) -> None:
    files = TaskFiles(call, context)

    def read(name: str) -> str | None:
        return files.read(absolute(call.cwd, name)) or None

    def modified(name: str) -> float | None:
        """None for what make would make anew. A folder's time changes too easily to rely on."""
        path = absolute(call.cwd, name)
        is_there = is_known(path) and os.path.isfile(path) and not disk.may_be_gone(path, call.history)
        return os.path.getmtime(path) if is_there and not call.has("-B", "--always-make") else None

    names = call.values("-f", "--file", "--makefile") or call.declaration.task_files or ()
    if text := next(filter(None, map(read, names)), None):
        from handrail.languages import makefile

        given = dict(operand.split("=", 1) for operand in call.operands if is_assignment(operand))
        goals = [
            operand for operand in call.operands if not is_assignment(operand) and not operand.isdecimal()
        ]
        environment = {k: v for k, v in call.variables.items() if isinstance(v, str) and is_known(v)}
        files.run(
            call.cwd,
            makefile.recipes(text, goals, {"CURDIR": call.cwd, **given}, read, environment, modified),
        )


def _just(call: Call, context: Context) -> None:
    files = TaskFiles(call, context)
    if path := files.nearest(call.cwd, call.values("-f", "--justfile") or call.declaration.task_files or ()):
        from handrail.languages import justfile

        folder = call.cwd if call.has("-d", "--working-directory") else os.path.dirname(path)
        for recipe in justfile.recipes(files.read(path), call.operands, folder):
            files.run(recipe.folder, [recipe.code], recipe.language)


def _package_manager(call: Call, context: Context) -> None:
    files, words = TaskFiles(call, context), _script_words(call)
    selectors, command = _workspace_command(call, context, words)
    if selectors and command:
        from handrail.programs.tasks import workspaces

        line = " ".join(map(quote, (call.program, *command)))
        for folder in workspaces.select(call.cwd, selectors, files):
            files.run(folder, [line])
    elif _installs(call) or (words and not (call.program == "bun" and call.operands[0] in ("test", "build"))):
        _run_own_scripts(call, files, words)
    is_installed_program = words and call.program != "npm" and not call.values("-e", "--eval")
    if is_installed_program and not context.is_finished and not files.is_running:
        is_file = call.program == "bun" and language_by_ending(words[0], context) == "javascript"
        context.run_words(wrapped_by(call), ["node", *words] if is_file else words)


def _run_own_scripts(call: Call, files: TaskFiles, words: list[str]) -> None:
    if path := files.nearest(call.cwd, ["package.json"]):
        from handrail.programs.tasks import package_json

        package = package_json.load(path, files)
        if words:
            lines = package_json.script_lines(
                package, words[0], words[1:], alone=call.has("--ignore-scripts")
            )
        else:
            lines = package_json.install_lines(package)
        files.run(os.path.dirname(path), lines)


def _script_words(call: Call) -> list[str]:
    """The script's name and its arguments."""
    if not call.operands or call.operands[0] in (call.declaration.own_commands or ()):
        return []
    first = call.operands[0]
    if call.program == "npm":
        # npm keeps flags for itself, unless they follow `--`.
        shorthand = [_NPM_SHORTHANDS[first]] if first in _NPM_SHORTHANDS else []
        return shorthand + call.operands[1:] if shorthand or first in _RUN else []
    names = call.operands[1:] if first in _RUN else call.operands
    return [word for word in call.argv[call.argv.index(names[0], 1) :] if word != "--"] if names else []


def _installs(call: Call) -> bool:
    is_bare_yarn = call.program == "yarn" and len(call.argv) == 1
    is_install = is_bare_yarn or call.operands in (["install"], ["i"], ["ci"])
    return is_install and not call.has(*_WITHOUT_SCRIPTS)


def _workspace_command(call: Call, context: Context, words: list[str]) -> tuple[list[str], Sequence[str]]:
    """The selectors of other packages, and the arguments with which the program runs in each."""
    if call.program == "yarn" and call.operands[:1] == ["workspace"]:
        return call.operands[1:2], call.argv[call.argv.index("workspace") + 2 :]
    if call.program == "yarn" and call.operands[:1] == ["workspaces"] and "run" in call.operands:
        return call.values("--include") or ["*"], call.argv[call.argv.index("run") :]
    if not words:
        return [], []
    own: Arguments = call
    if call.program != "npm":  # The others hand what follows a script's name to the script.
        own = context.parse(*call.argv[: call.argv.index(words[0], 1)])
    selectors = [] if "-ws" in own.argv else own.values("-w", "--workspace", "--filter", "-F")
    if not selectors and (own.has("-r", "--recursive", "--workspaces", "--ws") or "-ws" in own.argv):
        selectors = ["*"]
    return selectors, ["run", words[0], "--", *words[1:]]


HANDLERS: Handlers = {"make": _make, "just": _just, "package-manager": _package_manager}
