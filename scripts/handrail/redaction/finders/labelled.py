"""Find the tokens of vendors that no rule lists: a short label, then a long random body."""

from __future__ import annotations

from handrail.redaction import secret_names, values
from handrail.redaction.characters import ALNUM, LOWER, classes
from handrail.redaction.scanned_text import ScannedText, Spans
from handrail.redaction.word_lists import WORDS

# The ids of objects have the same form, but seldom more than 29 random characters.
SHORTEST_BODY, LONGEST_BODY = 32, 200
LONGEST_LABEL = 20
MARKS = classes(p=ALNUM, _="_-", j="/+=.\\~")
NOT_SECRET = frozenset(WORDS["not-secret"])
OBJECTS = secret_names.vocabulary("call chatcmpl event evt file item job msg org resp run task thread user")


def find(scanned: ScannedText) -> Spans:
    marks = scanned.folded.translate(MARKS)
    body_mark, position = b"_" + b"p" * SHORTEST_BODY, 0
    while (separator := marks.find(body_mark, position)) >= 0:
        position = separator + 1
        before = marks[max(separator - LONGEST_LABEL - 1, 0) : separator]
        after = marks[position : position + LONGEST_BODY]
        start = separator - len(before[len(before.rstrip(b"p_")) :].lstrip(b"_"))
        end = position + len(after) - len(after.lstrip(b"p"))
        if _stands_alone(scanned.text, marks, start, end) and _is_token(scanned, start, separator, end):
            yield start, end


def _stands_alone(text: str, marks: bytes, start: int, end: int) -> bool:
    """Not a part of a path, of a file's name or of encoded data."""
    lead = start - (text[start - 1 : start] in ("+", "-"))  # The mark of a diff's line.
    is_start = lead == 0 or marks[lead - 1 : lead] == b" " or text[lead - 1] == "="
    ends_sentence = text[end : end + 1] == "." and marks[end + 1 : end + 2] in (b"", b" ")
    return is_start and (marks[end : end + 1] in (b"", b" ") or ends_sentence or text[end] == "\\")


def _is_token(scanned: ScannedText, start: int, separator: int, end: int) -> bool:
    label, body = scanned.text[start:separator], scanned.text[separator + 1 : end]
    if not (1 < len(label) <= LONGEST_LABEL and label[0] in LOWER and label.islower()) or label in OBJECTS:
        return False
    if body in (body.lower(), body.upper()):
        return False  # A digest.
    name = secret_names.words(scanned.line_before(start)[-LONGEST_LABEL:])[-1:]
    if not NOT_SECRET.isdisjoint([*secret_names.words(label), *name]):
        return False
    return values.randomness(body) >= 0.35 and values.is_issued(body)
