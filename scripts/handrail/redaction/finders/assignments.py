"""Find values that are given to secret-like names, in any configuration format or language."""

from __future__ import annotations

from bisect import bisect_left

from handrail.redaction import secret_names, values
from handrail.redaction.characters import ALNUM, DIGITS, classes
from handrail.redaction.finders import env_lines
from handrail.redaction.scanned_text import LINE_REACH, ScannedText, Span, Spans

NAME = classes(n=ALNUM + "_-")
LONGEST_NAME = 80
LONGEST_OPERATOR = 6  # with its quotes
SHORTEST_MEMBER = 16
SHORTEST_FIELD = 8
# A record with a secret value has a secret-like name, or one of these.
RECORD_MARKS = (b"secure", b"concealed", b"sensitive", b"masked", b"encrypted", b"keyname")
# The name above a secret `key` has one of these.
PARENT_MARKS = tuple(word.encode() for word in secret_names.SECRET_KEYS)
PLURALS = (b"keys", b"tokens", b"secrets", b"passwords", b"credentials", b"creds")


def find(scanned: ScannedText) -> Spans:
    after_names = list(_after_names(scanned))
    yield from after_names
    yield from _in_value_fields(scanned, sorted(start for start, _ in after_names))
    yield from env_lines.find(scanned)


def _after_names(scanned: ScannedText) -> Spans:
    hits = scanned.positions(secret_names.STEMS)
    marks = scanned.folded.translate(NAME) + b" " if hits else b""
    done = 0
    fruitless: set[int] = set()  # Logs repeat themselves.
    for hit in hits:
        if hit < done:
            continue
        start, done = marks.rfind(b" ", 0, hit) + 1, marks.find(b" ", hit)
        if done - start > LONGEST_NAME or not _may_have_value(scanned.folded, done):
            continue
        rank = secret_names.rank(scanned.text[start:done])
        if rank == secret_names.SESSION:
            rank = _qualified_rank(scanned, marks, start, done)
        if rank == secret_names.NOTHING:
            continue
        surroundings = hash((scanned.line_before(start), scanned.raw[start : done + LINE_REACH]))
        if surroundings in fruitless:
            continue
        if spans := _values(scanned, marks, start, done, rank):
            yield from spans
            done = max(done, spans[-1][1])
        else:
            fruitless.add(surroundings)


def _may_have_value(folded: bytes, end: int) -> bool:
    return not folded.startswith((b".", b";", b")", b"["), end) or folded.startswith((b"[]", b". "), end)


def _values(scanned: ScannedText, marks: bytes, start: int, end: int, rank: int) -> list[Span]:
    is_plural = scanned.folded.endswith(PLURALS, start, end)
    if is_plural and b"n" * SHORTEST_MEMBER in marks[end : end + LINE_REACH]:
        from handrail.redaction.finders import groups

        if members := groups.members(scanned.text, start, end):
            return members
    from handrail.redaction.finders.layouts import Layout
    from handrail.redaction.finders.notation import Assignment

    spans = Assignment(scanned, start, end, rank).secrets()
    if rank < secret_names.TOKEN and not scanned.text[start:end].isupper():
        return spans
    layout = Layout(scanned, start, end, rank)
    return sorted({*spans, *layout.secrets(), *(layout.like(spans[0]) if spans else ())})


def _in_value_fields(scanned: ScannedText, found: list[int]) -> Spans:
    """A field called `value` takes its name from the fields beside it, or from the one above.

    A record is slow to read, so that is left out where no name is near, or the value was `found` already.
    """
    telling = _TellingNames(scanned)
    for start in scanned.positions([b"value"]):
        end = start + len("value")
        operator = scanned.folded[end : end + 24].lstrip(b"\\\"' ")
        if not operator.startswith((b":", b"=")) or _has_within(found, end, end + LONGEST_OPERATOR):
            continue
        if (
            _is_literal(value := _value_after(scanned, end))
            and telling.is_near(start)
            and values.is_password(value)
        ):
            from handrail.redaction.finders.notation import Assignment
            from handrail.redaction.finders.sibling_fields import Record

            start -= len(lead := scanned.text[max(start - 20, 0) : start]) - len(lead.rstrip(ALNUM + "_"))
            record = Record(scanned, start)
            rank = max(
                secret_names.rank(secret_names.of_value(record.fields())), secret_names.rank(record.parent)
            )
            if rank >= secret_names.MAYBE:
                yield from Assignment(scanned, start, end, rank).secrets()


class _TellingNames:
    """The names that could make a record's value secret. Ask from the start of the text onwards."""

    def __init__(self, scanned: ScannedText) -> None:
        self._scanned = scanned
        self._hits = scanned.positions(secret_names.STEMS)
        self._next = 0

    def is_near(self, position: int) -> bool:
        start, end = max(position - LINE_REACH, 0), position + LINE_REACH
        self._next = bisect_left(self._hits, start, self._next)
        while self._next < len(self._hits) and self._hits[self._next] < end:
            if self._tells(self._hits[self._next]):
                return True
            self._next += 1
        return any(map(self._scanned.folded[start:end].__contains__, RECORD_MARKS))

    def _tells(self, hit: int) -> bool:
        lead = self._scanned.text[max(hit - LONGEST_NAME, 0) : hit]
        rest = self._scanned.text[hit : hit + LONGEST_NAME]
        name = (
            lead[len(lead.removesuffix(" ").rstrip(ALNUM + "_-./")) :]
            + rest[: len(rest) - len(rest.lstrip(ALNUM + "_-"))]
        )
        return secret_names.rank(name) >= secret_names.MAYBE


def _has_within(positions: list[int], start: int, end: int) -> bool:
    return bisect_left(positions, start) < bisect_left(positions, end)


def _value_after(scanned: ScannedText, end: int) -> str:
    line = scanned.text[end : end + 2 * LONGEST_NAME].partition("\n")[0]
    return line.lstrip("\\\"':=> ").partition('"')[0].partition("'")[0].rstrip("\\ \r,")


def _is_literal(value: str) -> bool:
    """A quick test, which ordinary code fails."""
    is_code = " " in value or value.endswith((")", "]", ":")) or value.startswith("self.")
    return len(value) >= SHORTEST_FIELD and not is_code


def _qualified_rank(scanned: ScannedText, marks: bytes, start: int, end: int) -> int:
    """The rank of a name such as `key` or `sid`, which means little without what stands before it."""
    before = scanned.line_before(start).lower()
    name = scanned.folded[start:end]
    if before.endswith(("?", "&", "&amp;", "\\u0026")) or name == b"sharedaccesssignature":
        return secret_names.SESSION
    if name != b"key":
        return secret_names.SESSION if "cookie" in before and b"sig" not in name else secret_names.NOTHING
    if not before.strip(" \t\"'+-→" + DIGITS) or before.endswith(('"', "'", "  ", "<")):
        return _rank_of_bare_key(scanned, start, end)
    if not before.endswith((".", " ", ":")):
        return secret_names.NOTHING
    # As in `stripe.api.key` and "API key".
    outer = max(marks.rfind(b" ", 0, start - 1) + 1, start - LONGEST_NAME)
    rank = secret_names.rank(scanned.text[outer:end])
    return rank if rank > secret_names.MAYBE else secret_names.NOTHING


def _rank_of_bare_key(scanned: ScannedText, start: int, end: int) -> int:
    """Most keys are hashes, ids and paths. An API's key is in both cases, or stands beside a login."""
    value = _value_after(scanned, end).partition("<")[0]
    above = scanned.folded[max(start - LINE_REACH, 0) : start]
    is_long = len(value) >= SHORTEST_MEMBER and _is_literal(value)
    if is_long and any(map(above.__contains__, PARENT_MARKS)) and values.is_password(value):
        from handrail.redaction.finders.sibling_fields import Record

        if rank := secret_names.of_key_below(Record(scanned, start).parent):
            return rank
    if not 28 <= len(value) <= LONGEST_NAME or not value.isalnum():
        return secret_names.NOTHING
    nearby = scanned.folded[max(start - LONGEST_NAME, 0) : start]
    is_mixed = value not in (value.lower(), value.upper())
    return (
        secret_names.MAYBE
        if is_mixed or b"username" in nearby or b"credential" in nearby
        else secret_names.NOTHING
    )
