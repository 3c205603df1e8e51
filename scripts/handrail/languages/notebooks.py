"""Turn a notebook, or IPython's `!` and `%` lines, into plain Python."""

from __future__ import annotations

import ast
import json
import re

from handrail.base.errors import UnreadableError

_SPECIAL_LINE = re.compile(r"^([ \t]*)(?:(\w+) *= *)?(!!?|%(?=[a-z]))((?:.*\\\n)*.*)", re.MULTILINE)
_HELP = re.compile(r"^(?:\?+[\w.]+|[\w.]+\?+) *$", re.MULTILINE)
_CELL_MAGIC = re.compile(r"\s*%%(\w+|!)(.*)\n?")
_INTERPOLATION = re.compile(r"(?<![${])\{([A-Za-z_][\w.]*)\}|\$([A-Za-z_]\w*)")
_SHELLS = ("bash", "sh", "sx", "system", "!")
_INTERPRETERS = ("perl", "ruby", "python", "python3")
# Line magics that are the program of the same name, or that run the rest of the line.
_ALIASES = ("rm", "rmdir", "mv", "cp", "mkdir", "cat", "pip", "conda")
_RUNNERS = {"sx": "", "system": "", "run": "python"}
_QUOTES = " \"'"
_RUN = "__import__('subprocess').run"


def of_notebook(text: str) -> str:
    try:
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        return _of_cells(["".join(cell["source"]) for cell in cells])
    except (ValueError, LookupError, TypeError) as error:
        raise UnreadableError("the notebook's cells could not be read") from error


def of_cell(code: str) -> str:
    return _of_cells([code])


def _of_cells(cells: list[str]) -> str:
    variables = set(re.findall(r"^(?:\s*for )? *(\w+) *(?:=|in\b)", "\n".join(cells), re.MULTILINE))
    return "\n".join(_of_cell(cell, variables) for cell in cells)


def _of_cell(code: str, variables: set[str]) -> str:
    if magic := _CELL_MAGIC.match(code):
        name, words, body = magic[1], magic[2].split(), code[magic.end() :]
        if name in _SHELLS:
            return f"{_RUN}({body!r}, shell=True)"
        if name in ("script", *_INTERPRETERS):
            return f"{_RUN}({words if name == 'script' else [name]!r}, input={body!r})"
        if name in ("writefile", "file") and words:
            return f"open({words[-1]!r}, {'a' if words[0] in ('-a', '--append') else 'w'!r}).write({body!r})"
        return _of_cell(body, variables) if name in ("time", "timeit", "capture", "prun") else ""
    if _is_python(code):
        return code
    return _SPECIAL_LINE.sub(lambda line: _of_line(line, variables), _HELP.sub("", code))


def _is_python(code: str) -> bool:
    """Its lines may start with those signs inside a string."""
    try:
        ast.parse(code)
    except (SyntaxError, ValueError, MemoryError):
        return False
    return True


def _of_line(line: re.Match[str], variables: set[str]) -> str:
    indent, target, sign, text = line.groups()
    start = f"{indent}{target} = " if target else indent
    name, _, rest = text.partition(" ")
    if sign == "%" and name in _RUNNERS:
        text = f"{_RUNNERS[name]} {rest}"
    elif sign == "%" and name == "cd":
        return f"{start}__import__('os').chdir({_template(rest.strip(_QUOTES), variables)})"
    elif sign == "%" and name not in _ALIASES:
        return start + (rest if name == "time" else "None")
    return f"{start}{_RUN}({_template(text, variables)}, shell=True)"


def _template(text: str, variables: set[str]) -> str:
    """IPython fills in `{name}`, and `$name` unless it is the shell's."""
    pieces, at = [], 0
    for found in _INTERPOLATION.finditer(text):
        if found[1] or found[2] in variables:
            pieces += [repr(text[at : found.start()]), f"str({found[1] or found[2]})"]
            at = found.end()
    return " + ".join([*pieces, repr(text[at:])])
