"""What an awk program starts with: the variables of its options, and the fields of its input."""

from __future__ import annotations

import re

from handrail.effects import disk
from handrail.effects.listings import Items
from handrail.effects.markers import UNKNOWN, absolute, is_assignment, is_known
from handrail.languages.process import Process


def assignments(code: str, process: Process) -> str:
    """As awk code. A field stands for its value on any one line."""
    given = [each for each in (*process.options("-v"), *process.arguments) if is_assignment(each)]
    values = dict(each.split("=", 1) for each in given)
    if fields := set(re.findall(r"\$(\d{1,3}|NF)\b", code)):
        separator = [
            None,
            *(each or "=" for each in process.options("-F")),
            *re.findall(r'\bFS *= *"([^"]+)"', code),
        ][-1]
        lines = _input(process).splitlines()
        for field in fields:
            items = list(dict.fromkeys(filter(None, (_field(line, field, separator) for line in lines))))
            values[f"${field}"] = items[0] if len(items) == 1 else process.marker(Items(items))
    escaped = {name: re.sub(r'["\\]', r"\\\g<0>", value) for name, value in values.items()}
    return "".join(f'{name} = "{value}"\n' for name, value in escaped.items())


def _input(process: Process) -> str:
    names = [each for each in process.arguments if not is_assignment(each) and each != "-"]
    texts = (disk.text_or(UNKNOWN, absolute(process.cwd, name), process.history) for name in names)
    return "\n".join(texts) or process.input() or UNKNOWN


def _field(line: str, field: str, separator: str | None) -> str:
    if field == "0" or (len(line) == 1 and not is_known(line)):
        return line
    if separator and len(separator) > 1 and separator != r"\t":  # It is a regex.
        return UNKNOWN
    parts = line.split(separator.replace(r"\t", "\t") if separator and separator != " " else None)
    return "".join(parts[-1:] if field == "NF" else parts[int(field) - 1 : int(field)])
