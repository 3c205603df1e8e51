"""Match a policy's compiled patterns, importing `re` only when a match is possible."""

from __future__ import annotations

from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, TypedDict, Union

    class Regex(TypedDict):
        regex: str
        literals: list[str]
        written: str

    class PathPattern(Regex):
        negated: bool
        anchor: str
        folders: list[str]  # without an anchor, what it is relative to, from the project's root
        base: str  # the folder or file below which every match lies

    # Plain text to equal; a glob cut at its stars; or any other pattern as it was `written`,
    # which unless it is a glob has a `regex`, and `literals` of which every match holds one.
    Pattern = Union[str, list[str], Mapping[str, Any]]

SECONDS_PER_PATTERN = 0.5
_too_slow: set[str] = set()


class SlowPatternError(HandrailError):
    def __init__(self, written: str) -> None:
        super().__init__(f"the pattern {written!r} took more than {SECONDS_PER_PATTERN} s")


def glob(text: str) -> Pattern:
    """Compile a glob for whole values, in which a star also matches a slash."""
    if "?" in text or "]" in text.partition("[")[2]:
        return {"written": text}
    return text.split("*") if "*" in text else text


def matches(pattern: Pattern, text: str) -> bool:
    if isinstance(pattern, str):
        return pattern == text
    if isinstance(pattern, list):
        return _matches_pieces(pattern, text)
    if "regex" not in pattern:
        if not text.startswith(pattern["written"].replace("?", "*").replace("[", "*").partition("*")[0]):
            return False
        from fnmatch import fnmatchcase

        return fnmatchcase(text, pattern["written"])
    if pattern["literals"] and not any(map(text.lower().__contains__, pattern["literals"])):
        return False
    if pattern["regex"] not in _too_slow:
        import re

        with Limit(SECONDS_PER_PATTERN):
            return re.search(pattern["regex"], text) is not None
        _too_slow.add(pattern["regex"])
    raise SlowPatternError(pattern["written"])


def matches_any(patterns: Iterable[Pattern], text: str) -> bool:
    return any(matches(pattern, text) for pattern in patterns)


def is_listed(globs: Iterable[str], name: str) -> bool:
    """For a list in `[names]`."""
    return matches_any(map(glob, globs), name)


def listed_under(entries: Iterable[str], key: str) -> list[str]:
    """For a list in `[names]` whose entries are `KEY:VALUE,VALUE`."""
    found = (entry.partition(":")[2] for entry in entries if entry.startswith(f"{key}:"))
    return [value for values in found for value in values.split(",")]


def _matches_pieces(pieces: list[str], text: str) -> bool:
    start, end = len(pieces[0]), len(text) - len(pieces[-1])
    if start > end or not text.startswith(pieces[0]) or not text.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        start = text.find(piece, start, end)
        if start < 0:
            return False
        start += len(piece)
    return True
