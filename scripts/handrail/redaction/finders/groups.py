"""Find the secrets in a list or a table that has a plural name, such as `api_keys` or `secrets`."""

from __future__ import annotations

import re
from collections.abc import Callable

from handrail.redaction import secret_names, values
from handrail.redaction.scanned_text import Span

OPENING = re.compile(r"""["']? ?[:=] ?(?P<bracket>[\[({])?""")
# What can stand in front of a line's indentation: a number, a diff's sign, grep's separators.
MARGIN = re.compile(r"[\d\s:+→-]")
MEMBER = re.compile(
    r"""(?<![\w+/.~])(?:(?P<name>[\w.-]{1,60})["']? ?[:=] ?["']?)?"""
    r"""(?P<value>\w[\w+/.~-]{19,400}={0,2})(?=["']?(?:[,\s\])}]|\Z))"""
)
FLAT = re.compile(r"[^\[\]{}()]{0,8000}")
WORDS = re.compile(r"""["']?(?:[\w+/.~-]{1,400}={0,2},){0,100}[\w+/.~-]{0,400}={0,2}["']?""")
LINE = re.compile(r"\r?\n([^\n]{0,600})")
MOST_LINES = 200


def members(text: str, start: int, end: int) -> list[Span]:
    """But for those whose names say that they are only about a secret."""
    return [
        member.span("value")
        for member in MEMBER.finditer(text, *_extent(text, start, end))
        if secret_names.ABOUT.isdisjoint(secret_names.words(member["name"] or ""))
        and secret_names.HARMLESS_KEYS.isdisjoint(secret_names.words(member["name"] or "")[-1:])
        and values.is_secret(member["value"], secret_names.MAYBE)
    ]


def _extent(text: str, start: int, end: int) -> Span:
    """Where the members of the group with this name are."""
    margin = text[max(start - 200, 0) : start].rpartition("\n")[2]
    if margin.endswith("[") and text.startswith("]", end):
        return end, _end_of_lines(text, end + 1, lambda line: "=" in line)
    if not (opening := OPENING.match(text, end)):
        return end, end
    if not opening["bracket"] and LINE.match(text, opening.end()):
        return opening.end(), _end_of_lines(text, opening.end(), lambda line: _is_child(line, margin))
    inside = (FLAT if opening["bracket"] else WORDS).match(text, opening.end())
    return inside.span() if inside else (end, end)


def _end_of_lines(text: str, position: int, belongs: Callable[[str], bool]) -> int:
    for _ in range(MOST_LINES):
        if not (line := LINE.match(text, position)) or not belongs(line[1]):
            break
        position = line.end()
    return position


def _is_child(line: str, margin: str) -> bool:
    """In YAML: indented further than the name, or an item of a list."""
    is_below = MARGIN.sub("", line[: len(margin)]) == MARGIN.sub("", margin)
    return is_below and line[len(margin) :].startswith((" ", "- "))
