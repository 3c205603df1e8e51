"""Shell values are plain strings. A marker stands in for each piece that is not known.

Markers are high surrogates, which no command and no file name can hold. So they pass through
concatenation, quoting and a second parse like any other character.
"""

from __future__ import annotations

import os

UNKNOWN = "\ud800"
UNSET = "\ud801"  # a variable that nothing has set, so it may well be empty
DOWNLOAD = "\ud802"  # text from the network
ANY_NAME = "\ud803"  # whatever is in a folder that was not worth listing
PAST_GLOB_LIMIT = "\ud804"  # whatever is in a folder, at any depth, that was too large for a glob
PAST_FIND_LIMIT = "\ud805"  # the same for a find
SECRET = "\ud80e"  # a secret that cannot be seen from here
FIRST_LISTING = 0xD810  # from here on, each marker is any one item of a Listing
LAST_MARKER = "\udbff"
MAX_GLOB_ENTRIES = 20_000
MAX_FIND_ENTRIES = 100_000


def is_marker(character: str) -> bool:
    return UNKNOWN <= character <= LAST_MARKER


def is_known(text: str) -> bool:
    return text.isascii() or not any(map(is_marker, set(text)))


def known_prefix(text: str) -> str:
    return next((text[:position] for position, c in enumerate(text) if is_marker(c)), text)


def show(text: str) -> str:
    if is_known(text):
        return text
    return "".join("…" if is_marker(c) else c for c in text)


def absolute(cwd: str, name: str) -> str:
    """Not normalised, since `..` depends on links. A name that starts unknown may be absolute."""
    return name if is_marker(name[:1]) else os.path.join(cwd, name)


def quote(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def is_number(text: str) -> bool:
    """A whole one that a shell can hold."""
    return text.removeprefix("-").isdecimal() and len(text) < 19


def is_assignment(text: str) -> bool:
    name, equals, _ = text.partition("=")
    return bool(equals) and name.isascii() and name.isidentifier()
