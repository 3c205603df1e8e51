"""The reader of each language, which is loaded only when it is needed."""

from __future__ import annotations

from handrail.base.errors import UnreadableError
from handrail.base.importing import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    from handrail.base.rules import Language
    from handrail.languages.call_table import Table
    from handrail.languages.process import Process

TABLES: dict[Language, Callable[[], ModuleType]] = {
    "awk": lambda: import_module("handrail.languages.tables.awk"),
    "javascript": lambda: import_module("handrail.languages.tables.javascript"),
    "perl": lambda: import_module("handrail.languages.tables.perl"),
    "php": lambda: import_module("handrail.languages.tables.php"),
    "python": lambda: import_module("handrail.languages.tables.python"),
    "ruby": lambda: import_module("handrail.languages.tables.ruby"),
}


def _general(language: Language, code: str, process: Process) -> None:
    table: Table = TABLES[language]().TABLE
    if table.mentions_effect(code):
        from handrail.languages.code.evaluator import Evaluator

        Evaluator(table, process).follow(code)


def _python(language: Language, code: str, process: Process) -> None:
    is_notebook = process.script.endswith(".ipynb")
    has_magic = "= !" in code or any(line.lstrip()[:1] in ("!", "%") for line in code.splitlines())
    if is_notebook or has_magic:
        from handrail.languages import notebooks

        code = notebooks.of_notebook(code) if is_notebook else notebooks.of_cell(code)
    _general(language, code, process)


def _awk(language: Language, code: str, process: Process) -> None:
    if "system" in code or '|"' in code.replace(" ", ""):
        from handrail.languages import awk

        code = awk.assignments(code, process) + code
    _general(language, code, process)


def _cmd(language: Language, code: str, process: Process) -> None:
    from handrail.languages import cmd
    from handrail.languages.script import Script

    cmd.run(Script(process), [code, *process.arguments])


def _powershell(language: Language, code: str, process: Process) -> None:
    from handrail.languages.powershell.pipelines import Pipelines

    Pipelines(process).run_code(code)


READERS: dict[Language, Callable[[Language, str, Process], None]] = {
    **dict.fromkeys(TABLES, _general),
    "python": _python,
    "awk": _awk,
    "cmd": _cmd,
    "powershell": _powershell,
}


def follow(language: Language, code: str, process: Process) -> None:
    """Gives the process the code's effects. Raises UnreadableError for code that is past a limit."""
    try:
        READERS[language](language, code.removeprefix("\ufeff").replace("\r\n", "\n"), process)
    except RecursionError as error:
        raise UnreadableError("the script is nested too deeply to follow") from error
