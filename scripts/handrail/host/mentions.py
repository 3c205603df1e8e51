"""The files that the host attaches to a prompt for its `@path` mentions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from handrail.base import files

# Far more than the host attaches of one file.
MAX_CHARACTERS = 4 << 20
_MENTION = re.compile(r'(?:^|(?<=[\s。、？！]))@(?:"([^"]+)"|(\S+))')  # noqa: RUF001
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_LINES = re.compile(r"L(\d{1,9})(?:-(\d{1,9}))?")
# The host ends a bare mention at its last ASCII word character.
_UP_TO_LAST_WORD = re.compile(r".*\w", re.ASCII)


def attached(prompt: str, cwd: str) -> Iterator[tuple[str, str]]:
    """The absolute path of each mentioned file, and the text that would be sent."""
    for quoted, bare in dict.fromkeys(_MENTION.findall(prompt)):
        trimmed = _UP_TO_LAST_WORD.match(bare)
        for mention in dict.fromkeys([quoted or bare, trimmed[0] if trimmed else ""]):
            name, _, fragment = mention.partition("#")
            path = os.path.join(cwd, os.path.expanduser(name.replace("\0", "")))
            lines = _LINES.fullmatch(fragment)
            span = (int(lines[1]), int(lines[2] or lines[1])) if lines else ()
            if text := read_lines(path, *span):
                yield os.path.normpath(path), text


def imported(text: str, folder: str) -> Iterator[tuple[str, str]]:
    """The files that a CLAUDE.md in this folder imports. A mention within code is none."""
    return attached(_CODE.sub(" ", text), folder)


def read_lines(path: str, first: int = 1, last: int | None = None) -> str:
    """Lines of a regular file, counted from 1, or "" if it cannot be read."""
    if not files.has_content(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            lines = file.read(MAX_CHARACTERS).split("\n")
    except OSError:
        return ""
    return "\n".join(lines[max(first - 1, 0) : last]) + "\n"
