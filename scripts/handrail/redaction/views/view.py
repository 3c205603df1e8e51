"""A text that is derived from the scanned one, and knows where each of its parts came from."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from handrail.redaction.scanned_text import Span


class View:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._starts = [0]
        self._spans: list[tuple[Span, ...]] = []
        self._is_whole: list[bool] = []

    @property
    def text(self) -> str:
        return "".join(self._texts)

    def add(self, text: str, *spans: Span, whole: bool = False) -> None:
        """Each span spells `text` at an even pace. With `whole`, a secret in it takes all of the span."""
        self._texts.append(text)
        self._starts.append(self._starts[-1] + len(text))
        self._spans.append(spans)
        self._is_whole.append(whole)

    def locate(self, start: int, end: int) -> list[Span]:
        """The spans of the scanned text that spell this part of the view."""
        found = []
        for part in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            if not (size := len(self._texts[part])):
                continue
            first, last = max(start - self._starts[part], 0), min(end - self._starts[part], size)
            if self._is_whole[part]:
                first, last = 0, size
            for left, right in self._spans[part]:
                width = right - left
                found.append((left + first * width // size, left + last * width // size))
        return found
