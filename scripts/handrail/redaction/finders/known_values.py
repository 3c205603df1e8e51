"""Find known values wherever they appear, whole or in part, bare or encoded."""

from __future__ import annotations

from handrail.redaction import keywords, secret_names, values
from handrail.redaction.characters import ALNUM, classes
from handrail.redaction.known import encodings
from handrail.redaction.known.variables import Variable
from handrail.redaction.scanned_text import ScannedText, Span

BASE64 = classes(b=ALNUM + "+/", n="\r\n")
# What base64, openssl and their like print: lines of 60 to 76 characters, then a shorter one.
WRAPPED = r"(?:[A-Za-z0-9+/]{60,76}\r?\n)+[A-Za-z0-9+/=]*"
# Every piece that counts holds one of the stretches into which a value is cut.
SHORTEST_PIECE = 12
STRETCH = 6
MOST_STRETCHES = 40


class Occurrence:
    """One that is not `certain` could be something else, and is never of high confidence."""

    def __init__(self, span: Span, variable: Variable, *, certain: bool) -> None:
        self.span = span
        self.variable = f"{variable.name or 'a value'} in {variable.file or 'the environment'}"
        self.certain = certain


def find(scanned: ScannedText) -> list[Occurrence]:
    if not (variables := scanned.known.variables()):
        return []
    text, found = scanned.raw, []
    blocks = _wrapped_blocks(scanned)
    joined = " ".join(block for _, block in blocks).replace("\r", "").replace("\n", "")
    for variable in variables:
        forms = encodings.forms(variable.value, text)
        spans = [span for form in forms if scanned.may_hold(form) for span in _occurrences(form, text)]
        for form in filter(joined.__contains__, forms):
            spans += [span for start, block in blocks for span in _across_lines(form, start, block)]
        pieces = _pieces(variable.value, scanned) - set(spans)
        if (spans or pieces) and variable.is_secret():
            found += _judged(scanned, variable, spans, sorted(pieces))
    return found


def _judged(
    scanned: ScannedText, variable: Variable, spans: list[Span], pieces: list[Span]
) -> list[Occurrence]:
    is_named = variable.rank != secret_names.NOTHING
    # With no name to vouch for it, a value in one case may as well be a commit or an id.
    could_be_id = not is_named and not values.is_generated(variable.value, may_be_hex=False)
    if could_be_id or scanned.known.is_plain_name(variable.value):
        given = [span for span in spans if _is_given_as_secret(scanned, span, variable.name)]
        return [Occurrence(span, variable, certain=False) for span in given]
    whole = [Occurrence(span, variable, certain=is_named) for span in spans]
    return whole + [Occurrence(span, variable, certain=False) for span in pieces]


def _pieces(value: str, scanned: ScannedText) -> set[Span]:
    """Long random parts, as `cut` or a mask leaves them. All JWTs of an issuer start alike."""
    value = value.rpartition(".")[2] if value.startswith("eyJ") else value
    text = scanned.raw
    found: set[Span] = set()
    for offset in range(0, len(value) - STRETCH + 1, STRETCH)[:MOST_STRETCHES]:
        stretch = value[offset : offset + STRETCH]
        if len(value) > SHORTEST_PIECE and len(set(stretch)) > 2 and scanned.may_hold(stretch):
            found.update(_widened(value, offset, text, at) for at in keywords.positions([stretch], text))
    long_enough = (span for span in found if span[1] - span[0] >= SHORTEST_PIECE)
    return {(start, end) for start, end in long_enough if values.is_random(_body(text[start:end]))}


def _body(piece: str) -> str:
    """Without a vendor's prefix, which other tokens share."""
    longest = max(piece.replace("_", "-").split("-"), key=len)
    return piece if len(longest) >= SHORTEST_PIECE or values.randomness(piece) >= 0.45 else ""


def _widened(value: str, offset: int, text: str, position: int) -> Span:
    """As far as the text agrees with the value on both sides of this place in each."""
    before = _agreement(value[:offset][::-1], text[max(position - offset, 0) : position][::-1])
    return position - before, position + _agreement(value[offset:], text[position : position + len(value)])


def _agreement(one: str, other: str) -> int:
    differences = (count for count, pair in enumerate(zip(one, other)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _is_given_as_secret(scanned: ScannedText, span: Span, name: str) -> bool:
    """Whether it stands beside its name, or as the password of a URL."""
    before = scanned.line_before(span[0])
    if before.endswith(":") and scanned.text.startswith("@", span[1]):
        return "://" in before.rpartition(" ")[2]
    return before.rstrip(" \t=:>|\\\"'`]").lower().endswith(name.lower())


def _occurrences(form: str, text: str) -> list[Span]:
    return [(start, start + len(form)) for start in keywords.positions([form], text)]


def _wrapped_blocks(scanned: ScannedText) -> list[tuple[int, str]]:
    if not (hits := keywords.positions([b"b" * 60 + b"n"], scanned.folded.translate(BASE64))):
        return []
    import re

    pattern, blocks, done = re.compile(WRAPPED), [], 0
    for hit in hits:
        if hit >= done and (first := pattern.search(scanned.text, max(hit - 16, done), hit + 62)):
            block = pattern.match(scanned.text, first.start()) or first
            blocks.append((block.start(), block[0]))
            done = block.end()
    return blocks


def _across_lines(form: str, start: int, block: str) -> list[Span]:
    offsets = [start + offset for offset, character in enumerate(block) if character not in "\r\n"]
    joined = block.replace("\r", "").replace("\n", "")
    return [(offsets[first], offsets[last - 1] + 1) for first, last in _occurrences(form, joined)]
