"""A text as the built-in rules read it: without colours, escaped line breaks or earlier placeholders."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from handrail.redaction import keywords, secret_names
from handrail.redaction.candidates import Candidates
from handrail.redaction.characters import ONLY_WORDS
from handrail.redaction.characters import Span as Span
from handrail.redaction.known.variables import KnownValues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from typing_extensions import TypeAlias

Spans: TypeAlias = "Iterator[Span]"
# Each replacement is as long as its escape, so that offsets stay as they are.
ESCAPES = {"n": "\r\n", "r": "\r\r", "t": " \t"}
ESCAPED_COLOURS = ("\\u001b[", "\\x1b[", "\\033[")
COLOUR = r"(?:\x1b|\\u001b|\\x1b|\\033)\[[0-9;:]{0,40}[mK]"
LINE_REACH = 400
# From here on, each pass over the text counts.
LARGE_TEXT = 100_000
WORDS_AT_ONCE = 8192  # in bytes
# Many keywords hold one of these, so one pass serves them all.
SHARED_PARTS = (*secret_names.STEMS, b"login", b"connect")
# One byte is found ten times faster than several, which pays if it is less than one in RARE of the text.
RARE_BYTES = (b"$", b"@", b"%", b"q", b"z", b"j", b"{", b"\\", b"4", b"*")
RARE, SAMPLE_STEP = 1500, 101


class ScannedText:
    """`raw`, `text` and `folded` share their offsets. Only `raw` keeps backslash escapes."""

    def __init__(self, text: str, placeholders: list[Span], known: KnownValues, inside_key: bool) -> None:
        self.known = known
        self.inside_key = inside_key
        self._cuts: list[int] = []
        self._removed = [0]
        if placeholders:
            text = splice(text, [(start, end, "*" * (end - start)) for start, end in placeholders])
        if "\x1b" in text or ("\\" in text and any(start in text for start in ESCAPED_COLOURS)):
            text = self._without_colours(text)
        self.raw = text
        self.text = unescape(text)
        self.folded = keywords.fold(self.text)
        self.candidates = Candidates(self.text, self.folded)
        self._words: set[bytes] | None = None
        self._joined_words = b""
        self._rarity: dict[bytes, bool] = {}
        self._positions: dict[bytes, list[int]] = {}

    def positions(self, wanted: Iterable[bytes]) -> list[int]:
        """Where these keywords are. Several finders want the same ones, so each is sought once."""
        return sorted(position for keyword in wanted for position in self._positions_of(keyword))

    def holds(self, keyword: bytes) -> bool:
        if len(self.folded) < LARGE_TEXT or not keyword:
            return keyword in self.folded
        return bool(self._positions_of(keyword))

    def words(self) -> set[bytes]:
        """The distinct runs of letters and digits, in lower case."""
        if self._words is None:
            self._words, spaced, end = set(), self.folded.translate(ONLY_WORDS) + b" ", 0
            while (start := end) < len(spaced) - 1:  # In parts, which stay in the processor's cache.
                end = spaced.find(b" ", min(start + WORDS_AT_ONCE, len(spaced) - 1))
                self._words.update(spaced[start:end].split())
        return self._words

    def may_hold(self, text: str) -> bool:
        """Never false for a part of `raw`. The words of a large text are far fewer, so they are searched."""
        if len(self.raw) < LARGE_TEXT:
            return True
        self._joined_words = self._joined_words or b" ".join(self.words())
        longest = max(keywords.fold(text).translate(ONLY_WORDS).split(), key=len, default=b"")
        return longest[1:] in self._joined_words  # The first letter may have been an escape's.

    def _positions_of(self, keyword: bytes) -> list[int]:
        if keyword not in self._positions:
            if part := self._part_of(keyword):
                starts = [position - keyword.find(part) for position in self._positions_of(part)]
                self._positions[keyword] = [
                    at for at in starts if at >= 0 and self.folded.startswith(keyword, at)
                ]
            else:
                self._positions[keyword] = keywords.positions([keyword], self.folded)
        return self._positions[keyword]

    def _part_of(self, keyword: bytes) -> bytes:
        """A part that is quicker to find than the keyword, or nothing."""
        if len(self.folded) < LARGE_TEXT or len(keyword) == 1:
            return b""
        if shared := next((part for part in SHARED_PARTS if part in keyword and part != keyword), b""):
            return shared
        return next((byte for byte in RARE_BYTES if byte in keyword and self._is_rare(byte)), b"")

    def _is_rare(self, byte: bytes) -> bool:
        if byte not in self._rarity:
            sample = self.folded[::SAMPLE_STEP]
            self._rarity[byte] = sample.count(byte) * RARE < len(sample)
        return self._rarity[byte]

    def original(self, start: int, end: int) -> Span:
        """Where a span lies in the text that was given."""
        if not self._cuts:
            return start, end
        first, last = bisect_right(self._cuts, start), bisect_left(self._cuts, end)
        return start + self._removed[first], end + self._removed[last]

    def line_before(self, position: int) -> str:
        return self.text[max(position - LINE_REACH, 0) : position].rpartition("\n")[2]

    def _without_colours(self, text: str) -> str:
        import re

        for code in re.finditer(COLOUR, text):
            self._cuts.append(code.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(code[0]))
        return re.sub(COLOUR, "", text)


def unescape(text: str) -> str:
    first, *rest = text.split("\\")
    return "".join([first, *(ESCAPES.get(piece[:1], "\\" + piece[:1]) + piece[1:] for piece in rest)])


def splice(text: str, edits: list[tuple[int, int, str]]) -> str:
    """Replace spans that are sorted and do not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in edits:
        pieces += text[done:start], replacement
        done = end
    return "".join(pieces) + text[done:]
