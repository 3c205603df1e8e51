"""Classes of characters, tested with bytes.translate because importing `re` costs a bare start."""

from __future__ import annotations

Span = tuple[int, int]

DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
ALNUM = DIGITS + LOWER + UPPER
NAME_CHARACTERS = ALNUM + "_-."
QUOTES = ('"', "'", "`")
BARS = "|│┃║¦"
# For bytes.translate: letters and digits stay, and all else becomes a space.
ONLY_WORDS = bytes(code if chr(code) in ALNUM else ord(" ") for code in range(256))


def classes(**members: str) -> bytes:
    """A table for bytes.translate: each group of characters becomes its name, and all else a space."""
    table = bytearray(b" " * 256)
    for name, characters in members.items():
        for code in characters.encode():
            table[code] = ord(name)
    return bytes(table)


CASE = classes(a=LOWER, A=UPPER)
