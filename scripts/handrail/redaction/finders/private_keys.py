"""Find the body of a private key, line by line, so that whatever stands in front of each line stays.

A body is a chain of long base64 runs that starts at a header or ends at a footer. What lies between
the runs (line numbers, file names, quotes, escapes) is never parsed, only measured.
"""

from __future__ import annotations

from handrail.redaction.characters import ALNUM, CASE, classes
from handrail.redaction.scanned_text import ScannedText, Span, Spans, unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

MARKER = (
    r"-{0,5} ?(?:BEGIN|(?P<footer>END)) (?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{0,5}"
    r"|Private-Lines: \d+|(?P<mac>Private-MAC: )"
)
RUN = r"(?:[A-Za-z0-9+/]+|\\/|\\u002[Bb])+(?:=|\\u003[Dd]){0,2}"
LAST_LINE = r"""(?<![^\s"'>:→|-])([A-Za-z0-9+/=]{2,80})(?=["'\\,+ \t\r]{0,8}(?:\n|\Z))"""
WRAPPED = r"LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}={0,2}"
NEXT_WRAPPED = r"\r?\n[ \t\d]{0,20}?[ \t]*(?!LS0tLS1CRUdJTi)([A-Za-z0-9+/=]{4,76})(?=\r?\n|\Z)"
MARKER_REACH = 60
SHORTEST_LINE = 32
USUAL_WIDTHS = (63, 64, 69, 70)  # PEM and OpenSSH, with or without a `+` at the start.
# The most that can separate two lines of a body, and the header from the first: (characters, line breaks).
LINE_GAP = (300, 2)
HEADER_GAP = (900, 6)
BASE64 = classes(b=ALNUM + "+/")


def find(scanned: ScannedText) -> Spans:
    import re
    from binascii import a2b_base64

    text, start, is_inside = scanned.text, 0, scanned.inside_key
    for marker in [*_markers(text), None]:
        end = marker.start() if marker else len(text)
        is_closed = marker is not None and marker.lastgroup is not None
        if is_inside or is_closed:
            yield from _body(text, start, end, is_inside, is_closed)
        if marker:
            start, is_inside = marker.end(), not is_closed
    for wrapped in re.finditer(WRAPPED, text):
        if b"PRIVATE KEY" in a2b_base64(wrapped[0][:52]):
            yield from [wrapped.span(), *_wrapped_lines(text, wrapped, re.compile(NEXT_WRAPPED))]


def is_open(text: str, inside_key: bool = False) -> bool:
    """Whether the text ends inside a key, so that the next text continues its body."""
    if not inside_key and "PRIVATE KEY" not in text and "Private-Lines: " not in text:
        return False
    text = unescape(text)
    start = 0
    for marker in _markers(text):
        start, inside_key = marker.end(), marker.lastgroup is None
    if not inside_key:
        return False
    if body := _body(text, start, len(text), True, False):
        return _is_near(text, body[-1][1], len(text), LINE_GAP)
    rest = text[start:].splitlines()
    are_fields = all(": " in line or not any(map(str.isalpha, line)) for line in rest)
    return are_fields and len(rest) <= HEADER_GAP[1]


def may_be_body(text: str) -> bool:
    """Whether the first lines could continue a key that an earlier text began."""
    lines = text[:2000].strip().splitlines()[:3]
    if any(b"b" * SHORTEST_LINE in line.encode("ascii", "replace").translate(BASE64) for line in lines):
        return True
    # The last line of a body can be of any length, and may come alone.
    last_word = lines[0].split()[-1] if lines else ""
    is_base64 = bool(last_word) and not last_word.strip(ALNUM + "+/=")
    is_short_line = len(last_word) % 4 == 0 and is_base64 and not last_word[1:].islower()
    return is_short_line or any("PRIVATE KEY" in line and "END " in line for line in lines)


def _markers(text: str) -> list[re.Match[str]]:
    """MARKER starts with no fixed character, so it is slow, and is only tried near its keyword."""
    import re

    pattern = re.compile(MARKER)
    found: list[re.Match[str]] = []
    for word in re.finditer("P(?:RIVATE KEY|rivate-)", text):
        start = max(found[-1].end() if found else 0, word.start() - MARKER_REACH)
        marker = pattern.search(text, start, word.end() + MARKER_REACH)
        if marker and marker.start() <= word.start():
            found.append(marker)
    return found


def _body(text: str, start: int, end: int, has_header: bool, has_footer: bool) -> list[Span]:
    runs = _long_runs(text, start, end)
    lines: list[Span] = []
    if has_header and runs and _follows_header(text, start, runs[0][0]):
        lines = _chain(text, runs)
    if has_footer and len(lines) < len(runs) and _is_near(text, runs[-1][1], end, (2 * LINE_GAP[0], 4)):
        lines += _chain(text, runs[len(lines) :][::-1])[::-1]
    if lines or start == 0:
        lines += _last_lines(text, lines[-1][1] if lines else 0, end, has_footer)
    in_diff = text.startswith("+", text.rfind("\n", max(start - 100, 0), start or end) + 1)
    return [(a + (in_diff and text[a] == "+" and text[a - 1 : a] in "\n"), b) for a, b in lines]


def _long_runs(text: str, start: int, end: int) -> list[Span]:
    import re

    runs = re.compile(RUN).finditer(text, start, end)
    return [run.span() for run in runs if run.end() - run.start() >= SHORTEST_LINE and _is_mixed(run[0])]


def _follows_header(text: str, start: int, end: int) -> bool:
    """Only fields such as `Proc-Type: ` or `Comment: ` put a body several lines below its header."""
    return _is_near(text, start, end, HEADER_GAP if ": " in text[start:end] else (2 * LINE_GAP[0], 3))


def _chain(text: str, runs: list[Span]) -> list[Span]:
    """The first run, and those that follow on from it in either direction."""
    for count in range(1, len(runs)):
        earlier, later = sorted(runs[count - 1 : count + 1])
        if not _is_near(text, earlier[1], later[0], LINE_GAP):
            return runs[:count]
    return runs


def _is_near(text: str, start: int, end: int, gap: tuple[int, int]) -> bool:
    if end - start > gap[0]:
        return False
    between = text[start:end]
    # Another kind of block, or a line that is already hidden, ends the chain.
    return between.count("\n") <= gap[1] and "-----" not in between and "*" * 12 not in between


def _last_lines(text: str, start: int, end: int, has_footer: bool) -> list[Span]:
    """The short line that ends a body, and PGP's checksum."""
    import re

    is_closed = has_footer and _is_near(text, start, end, (2 * LINE_GAP[0], 4))
    if not is_closed:
        next_line = text.find("\n", start, end) + 1 if start else 0
        line_end = text.find("\n", next_line, end)
        end = end if line_end < 0 else line_end
    found = []
    for run in re.compile(LAST_LINE).finditer(text, start, min(end, start + 2 * LINE_GAP[0])):
        line = run[1]
        is_whole = len(line.lstrip("=")) % 4 == 0 or (line[0] == "+" and len(line[1:].lstrip("=")) % 4 == 0)
        is_plain = line.isdigit() or not (is_closed or line.endswith("=") or _is_mixed(line[1:]))
        if not is_plain and (is_whole or run.end() == len(text)):
            found.append(run.span())
    return found


def _wrapped_lines(text: str, first: re.Match[str], next_line: re.Pattern[str]) -> list[Span]:
    """`base64` breaks its output into lines of 76 characters, and `openssl base64` of 64."""
    if len(first[0]) not in (64, 76):
        return []
    lines, line = [], first
    while len(line[line.re.groups]) == len(first[0]) and (following := next_line.match(text, line.end())):
        line = following
        lines.append(line.span(1))
    return lines


def _is_mixed(run: str) -> bool:
    """Unlike a path or a hash, base64 is full of capitals. A line of the usual width needs only one."""
    shape = run.encode().translate(CASE)
    needed = 1 if len(run.removeprefix("+")) in USUAL_WIDTHS else len(run) / 10
    return b"a" in shape and shape.count(b"A") >= needed
