"""Read the record around a field, in JSON, YAML and their like: the other fields, and the name above it."""

from __future__ import annotations

import re

from handrail.redaction.finders import margins
from handrail.redaction.scanned_text import ScannedText

REACH = 600
MOST_LINES = 16
FIELD = re.compile(
    r"""(?<![\w.-])([\w.-]{1,40})\\?["']?\s{0,30}(?:=>|[:=]) {0,30}\\?["']?([^"'\r\n,{}\\]{0,120})"""
)
NESTED = re.compile(r"\{[^{}]*\}")
LAST_NAME = re.compile(r"""(?<![\w./-])([\w./-]{1,80})\\?["']?\s{0,4}(?:=>|[:=])?\s{0,4}\Z""")
SECTION = re.compile(r"(?m)^\s*(?:\[([\w. -]{1,80})\]|<([\w.-]{1,80})>)\s*$")


class Record:
    """`position` is where the field's own name starts."""

    def __init__(self, scanned: ScannedText, position: int) -> None:
        model = scanned.line_before(position).rstrip("\\\"'").removesuffix("- ")
        start = max(position - REACH, 0)
        above = scanned.raw[start:position].replace("\\n", " \n").split("\n")[-MOST_LINES:]
        below = scanned.raw[position : position + REACH].replace("\\n", " \n").split("\n")[:MOST_LINES]
        if model.startswith("+"):  # In a diff, the old value stands between the new one and its name.
            above = [line for line in above if not line.startswith("-")]
        if not FIELD.search(model.rpartition(":")[2]) and "{" not in model and model.strip():
            above = [margins.blank(line, model) for line in above]
            below[1:] = [margins.blank(line, model) for line in below[1:]]
        self._read(_flat("\n".join(above)), _flat("\n".join(below)))

    def _read(self, above: str, below: str) -> None:
        outside, brace, inside = above.rpartition("{")
        if brace:
            self._above, self._below = inside, below.partition("}")[0]
        else:
            outside, self._above, self._below = _block(above, below)
        named = LAST_NAME.search(outside[-100:].rstrip())
        sections = ["", *map("".join, SECTION.findall(above))]
        self.parent = named[1] if named else sections[-1]

    def fields(self) -> dict[str, str]:
        """Where nothing parts one record from the next, they end at a second field like this one."""
        own, *later = FIELD.findall(self._below) or [("", "")]
        found: dict[str, str] = {}
        for side in (FIELD.findall(self._above)[::-1], later):
            for key, value in side:
                if key == own[0]:
                    break
                found.setdefault(key, value.strip())
        return found


def _flat(text: str) -> str:
    """Without the records inside."""
    for _ in range(4):
        text = NESTED.sub("", text)
    return text


def _block(above: str, below: str) -> tuple[str, str, str]:
    """By indentation: the line above the record, and the record's text before and from the field."""
    *earlier, lead = above.split("\n")
    own, *later = below.split("\n")
    # A line number with one more digit shifts its line by one.
    column = len(lead.rstrip("\\\"'")) - 1
    before, after, parent = [lead], [own], ""
    while earlier and not before[0].lstrip().startswith("- ") and earlier[-1].strip():
        line = earlier.pop()
        if _indentation(line.replace("- ", "  ", 1)) < column:
            parent = line if line.rstrip().endswith(":") else ""
            break
        before.insert(0, line)
    for line in later:
        if _indentation(line) < column or line.lstrip().startswith("- ") or not line.strip():
            break
        after.append(line)
    return parent, "\n".join(before), "\n".join(after)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
