"""What zsh adds to parameters and globs. See zshexpn(1)."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.effects.markers import UNKNOWN, absolute, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MODIFIERS: dict[str, Callable[[str], str]] = {
    "h": lambda text: os.path.dirname(text.rstrip("/") or "/") or ".",
    "t": lambda text: os.path.basename(text.rstrip("/")),
    "r": lambda text: text.rpartition(".")[0] if "." in os.path.basename(text) else text,
    "e": lambda text: text.rpartition(".")[2] if "." in os.path.basename(text) else "",
    "l": str.lower,
    "u": str.upper,
    "q": str,
}
_QUALIFIERS: dict[str, Callable[[str], bool]] = {
    ".": lambda path: os.path.isfile(path) and not os.path.islink(path),
    "/": lambda path: os.path.isdir(path) and not os.path.islink(path),
    "@": os.path.islink,
    "*": lambda path: os.path.isfile(path) and os.access(path, os.X_OK),
    "F": lambda path: any(folders or files for _, folders, files in os.walk(path)),
    "0": lambda path: not os.path.getsize(path),
}


def modify(text: str, modifiers: str, cwd: str) -> str:
    """As in `$file:h:t`."""
    for modifier in modifiers.split(":"):
        if not is_known(text + cwd):
            return UNKNOWN
        if modifier in ("a", "A", "P"):
            text = (os.path.normpath if modifier == "a" else os.path.realpath)(absolute(cwd, text))
        elif modifier.startswith(("s/", "gs/")):
            old, new, *_ = [*modifier.split("/")[1:], ""]
            text = text.replace(old, new, -1 if modifier[0] == "g" else 1)
        else:
            text = _MODIFIERS.get(modifier, lambda text: UNKNOWN)(text)
    return text


def apply_flags(items: list[str], flags: str) -> list[str]:
    """As in `${(f)lines}`. Those that only order the items or drop repeats change nothing here."""
    flags = flags.strip("=~^@oOuM")
    if flags == "f" or (flags[:1] == "s" and len(flags) > 3):
        return [piece for item in items for piece in item.split(flags[2:-1] or "\n") if piece]
    if flags[:1] == "j" and len(flags) > 2:
        return [flags[2:-1].join(items)]
    if flags in ("U", "L"):
        return [item.upper() if flags == "U" else item.lower() for item in items]
    return [UNKNOWN] if flags else items


def take_range(items: list[str], bounds: str) -> list[str]:
    """As in `$files[2,-1]`."""
    numbers = [bound.strip() for bound in bounds.split(",")]
    if not all(number.removeprefix("-").isdecimal() for number in numbers) or not is_known("".join(items)):
        return items
    first, last = (int(each) + len(items) + 1 if each[0] == "-" else int(each) for each in numbers[:2])
    return items[max(first - 1, 0) : max(last, 0)]


def filter_items(items: list[str], pattern: str, *, keeps_matches: bool) -> list[str]:
    """As in `${files:#*.md}`."""
    if not is_known("".join([pattern, *items])) or "(" in pattern:
        return items
    return [item for item in items if patterns.matches(patterns.glob(pattern), item) == keeps_matches]


def split_qualifiers(pattern: str, *, is_extended: bool) -> tuple[str, str]:
    """The pattern in bash's spelling, and the qualifiers at its end, as in `*(.D)`."""
    start, _, qualifiers = pattern.removesuffix(")").rpartition("(")
    if pattern.endswith(")") and start and "|" not in qualifiers:
        pattern = start
    else:
        qualifiers = ""
    if is_extended:  # What `~` excludes is taken to match all the same.
        pattern = pattern.partition("~")[0] or pattern
    parts = (
        pattern.replace("***/", "**/").replace("[(]", "\0").replace("(", "@(").replace("\0", "[(]").split("/")
    )
    return "/".join(
        f"!({part[1:]})" if is_extended and part[:1] == "^" else part for part in parts
    ), qualifiers


def qualifies(path: str, qualifiers: str) -> bool:
    """The kind of file, and whether it is empty. From any other qualifier on, every name may pass."""
    is_wanted = True
    for letter in "" if "," in qualifiers else qualifiers.removeprefix("#q").replace("L0", "0"):
        if letter == "^":
            is_wanted = not is_wanted
        elif letter not in _QUALIFIERS and letter not in "DN":
            break
        elif letter in _QUALIFIERS and os.path.exists(path) and _QUALIFIERS[letter](path) != is_wanted:
            return False
    return True
