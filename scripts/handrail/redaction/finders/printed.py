"""Find the secrets in a text that is expected to hold some, because of the command or file it is from."""

from __future__ import annotations

import re

from handrail.redaction import secret_names, values
from handrail.redaction.known.variables import SHORTEST_UNNAMED
from handrail.redaction.matches import Evidence
from handrail.redaction.scanned_text import ScannedText, Spans

# No store prints more. The other rules still read the rest.
MAX_CHARACTERS = 200_000
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
WORD = re.compile(r"[\w+/~-][\w+/.~-]{10,}[\w+/~-]={0,2}")
# A line with a name or a structure of its own.
NOT_BARE = re.compile(r"""[A-Z][A-Z0-9_]*=[^=]|[a-z_]+=[^=]|[{\[]["{]|[A-Z][A-Z0-9]*_\w+=?\Z|[#-] """)
SETTING = re.compile(r"""(?:export )?(\w+)=["']?([^\s"']{20,200})["']?""")
NAME = re.compile(r"[\w.-]+")
OPERATOR = re.compile(r"""(?:[=:|│\t]|  )[ \t"']*\Z""")


def find(scanned: ScannedText, evidence: Evidence) -> Spans:
    lines = list(LINE.finditer(scanned.text, 0, MAX_CHARACTERS))
    for line in lines:
        value = line[0].removesuffix(",").strip("\"'")
        if evidence.column_ranks[1:]:
            yield from _in_row(line, evidence)
        elif evidence.is_bare and not NOT_BARE.match(line[0]) and _is_secret(value, evidence, len(lines)):
            start = line.start() + line[0].find(value)
            yield start, start + len(value)
        elif (setting := SETTING.fullmatch(scanned.text, *line.span())) and _has_symbols(*setting.groups()):
            yield setting.span(2)
        elif evidence.is_alone or not evidence.is_bare:
            words = WORD.finditer(scanned.text, *line.span())
            yield from (word.span() for word in words if _is_secret_word(scanned, word, evidence))


def _in_row(line: re.Match[str], evidence: Evidence) -> Spans:
    """A database client prints its rows without a heading when it is told to."""
    cells, start = re.split(r"[|\t]", line[0]), line.start()
    for cell, rank in zip(cells, evidence.column_ranks):
        if rank and _is_secret(value := cell.strip(), evidence, lines=0):
            yield start + cell.find(value), start + cell.find(value) + len(value)
        start += len(cell) + 1


def _is_secret(line: str, evidence: Evidence, lines: int) -> bool:
    if "\t" in line or len(line) < values.SHORTEST_PASSWORD or values.is_look_alike(line):
        return False
    if not evidence.is_alone:
        return values.is_chosen(line) or values.is_generated(line, may_be_hex=False)
    if evidence.rank >= secret_names.SECRET and lines == 1 and " " not in line:
        return line.isdigit() or not values.is_common(line)
    return values.is_password(line) and (values.is_random(line) or not values.is_short_identifier(line))


def _has_symbols(name: str, value: str) -> bool:
    """Whether it is a generated password, which its symbols would cut into short words."""
    is_generated = values.randomness(value) >= 0.4 and values.is_password(value)
    return is_generated and not set("!#$%^&*").isdisjoint(value) and not secret_names.is_public(name)


def _is_secret_word(scanned: ScannedText, word: re.Match[str], evidence: Evidence) -> bool:
    before = scanned.text[max(word.start() - 100, 0) : word.start()].rpartition("\n")[2]
    is_value = bool(OPERATOR.search(before[-40:]))
    if not evidence.is_bare and not (is_value and len(word[0]) >= SHORTEST_UNNAMED):
        return False
    name = "".join(NAME.findall(before)[-1:])
    return not secret_names.is_public(name) and values.is_generated(word[0], is_value and evidence.is_alone)
