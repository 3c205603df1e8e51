"""Read names and values from an env file or a file like it. No one program's syntax is followed.

Programs disagree on where a value ends, so each of the usual readings gives a value.
"""

from __future__ import annotations

from handrail.base import files
from handrail.redaction.characters import NAME_CHARACTERS, QUOTES

MAX_CHARACTERS = 16_000_000
MAX_LINES_OF_VALUE = 100
LONGEST_COMPOUND = 2000
SCHEMES = ("bearer", "basic", "token")
# These take a name and a value with only a space between.
SETTERS = ("set ", "setenv ", "ENV ")

Pairs = list[tuple[str, str]]


def read(path: str) -> tuple[str, bool]:
    """The text up to the limit, and whether that is all."""
    if not files.has_content(path):
        return "", True
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_CHARACTERS), not file.read(1)
    except OSError:
        return "", True


def parse(content: str) -> Pairs:
    """A commented-out variable counts: its secret is usually still valid."""
    found = _json_pairs(content) if content.lstrip().startswith("{") else _line_pairs(content.split("\n"))
    return [*found, *(pair for name, value in found for pair in _parts(name, value))]


def _json_pairs(content: str) -> Pairs:
    pieces = content.replace("\\\\", "\1").replace('\\"', "\0").split('"')
    strings = [piece.replace("\0", '"').replace("\1", "\\").replace("\\/", "/") for piece in pieces[1::2]]
    found = []
    for name, between, value in zip(strings, pieces[2::2], strings[1:]):
        is_pair = between.strip() == ":" or (between.strip() == "," and name.startswith("--"))
        found.append((name if is_pair else "", value))
    return found


def _line_pairs(lines: list[str]) -> Pairs:
    found = []
    for number, line in enumerate(lines, 1):
        name, value = _split(line.lstrip("# \t"))
        if not name:
            continue
        value = value[1:] if value.startswith("$'") else value
        if not value.startswith(QUOTES):
            found.append((name, value.partition(" #")[0].partition("\t#")[0].rstrip()))
            continue
        quote = value[0]
        value, closed, rest = (value[1:].replace('\\"', "\0") if quote == '"' else value[1:]).partition(quote)
        found += (name, value.replace("\0", '"')), ("", rest)
        if not closed:
            below = lines[number : number + MAX_LINES_OF_VALUE]
            found += [(name, more) for more in _further_lines(below, quote)]
    return found


def _split(line: str) -> tuple[str, str]:
    """Whatever stands before the name, such as `export`, `declare -x` or a registry's URL, is dropped."""
    lead, operator, value = line.partition("=")
    if ": " in lead.lstrip(":"):
        lead, operator, value = line.partition(": ")
    elif not operator and line.startswith(SETTERS):
        lead, operator, value = line.rstrip().rpartition(" ")
    elif not operator and "://" in line:
        return "URL", line.strip()
    if "${" in lead:  # A default, as in `: "${NAME:=value}"`.
        value = value.partition("}")[0]
    lead = lead.rstrip(" \t\"'?:")
    return (lead[len(lead.rstrip(NAME_CHARACTERS)) :], value.strip()) if operator else ("", "")


def _parts(name: str, value: str) -> Pairs:
    """Shorter readings of a value, and the settings inside it, as in a connection string."""
    if value.isalnum() or len(value) > LONGEST_COMPOUND:
        return []
    words = value.split()
    found = []
    if len(words) > 1 and words[-2].lower() in SCHEMES:
        found.append((name or "token", words[-1]))
    elif value.startswith("${") and ":-" in value:
        found.append((name, value.partition(":-")[2].removesuffix("}")))
    elif words and (
        words[1:2] in ([], ["&&"], ["\\"]) or words[0].endswith(";") or "=" in words[-1].rstrip("=")
    ):
        first = words[0].rstrip(";,")
        found += [(name, each) for each in {first, first.partition("#")[0], *first.split(",")} - {value}]
    if "=" in value.rstrip("="):
        settings = value.replace(" = ", "=").translate(str.maketrans(";&?", "   ")).split()
        found += [(inner, text.strip("\"',}")) for inner, text in map(_split, settings) if inner]
    return found


def _further_lines(lines: list[str], quote: str) -> list[str]:
    """Those of a value that goes on to a closing quote, if they could be generated."""
    for count, line in enumerate(lines):
        last, closed, rest = line.partition(quote)
        if closed:
            found = [each.strip() for each in (*lines[:count], last)]
            return [] if rest.partition("#")[0].strip() else [each for each in found if " " not in each]
    return []
