"""Values that were hidden earlier in the conversation. Only keyed hashes of them are stored.

A text is searched by its words: each value is filed under a short hash of its longest word.
"""

from __future__ import annotations

from handrail.base.session import Journal
from handrail.redaction import keywords, placeholder
from handrail.redaction.characters import ONLY_WORDS, Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SHORTEST, LONGEST = 8, 4096
MAX_NEW = 200  # in one event
MAX_KEPT = 2000
# So short that it tells next to nothing about the word.
WORD_HASH_BYTES = 2
VALUE_HASH_BYTES = 8
# A value may be joined to an option or an escape, as in `-pVALUE` and `%3DVALUE`.
LONGEST_LEAD = 2


class LearnedValues:
    def __init__(self, session: str) -> None:
        self._journal = Journal(session, "learned-values")
        self._session = session
        self._key = b""
        self._new: list[str] = []
        # By the length of the word, then its hash: the word's offset, the value's length and its hash.
        self._stored: dict[int, dict[str, list[tuple[int, int, str]]]] = {}
        if not session:
            return
        for entry in self._journal.read()[-MAX_KEPT:]:
            try:
                word_length, word_hash, offset, length, digest = entry.split()
                filed = self._stored.setdefault(int(word_length), {}).setdefault(word_hash, [])
                filed.append((int(offset), int(length), digest))
            except ValueError:
                continue

    @property
    def has_room(self) -> bool:
        return len(self._new) < MAX_NEW

    def add(self, value: str) -> bool:
        """Whether it is new. It stays in this process until `save`."""
        is_new = SHORTEST <= len(value) <= LONGEST and value not in self._new
        if is_new:
            self._new.append(value)
        return is_new

    def save(self) -> None:
        entries = []
        for value in self._new:
            words = keywords.fold(value).translate(ONLY_WORDS)
            if word := max(words.split(), key=len, default=b""):
                hashes = self._hash(word, WORD_HASH_BYTES), self._hash(_bytes(value), VALUE_HASH_BYTES)
                entries.append(f"{len(word)} {hashes[0]} {words.find(word)} {len(value)} {hashes[1]}")
        if entries:
            self._journal.add(*entries, once=True)

    def find(self, text: str, folded: bytes, words: Callable[[], set[bytes]]) -> list[Span]:
        found = [(at, at + len(value)) for value in self._new for at in keywords.positions([value], text)]
        for word in self._tails(words() if self._stored else set()):
            for offset, length, digest in self._stored[len(word)].get(self._hash(word, WORD_HASH_BYTES), ()):
                for position in keywords.positions([word], folded):
                    start = max(position - offset, 0)
                    if self._hash(_bytes(text[start : start + length]), VALUE_HASH_BYTES) == digest:
                        found.append((start, start + length))
        return found

    def _tails(self, words: set[bytes]) -> set[bytes]:
        """The words and their ends that are as long as a stored word."""
        leads = range(LONGEST_LEAD + 1)
        return {word[lead:] for word in words for lead in leads if len(word) - lead in self._stored}

    def _hash(self, data: bytes, size: int) -> str:
        self._key = self._key or placeholder.session_key(self._session)
        return placeholder.keyed_hash(data, self._key, size)


def _bytes(value: str) -> bytes:
    return value.encode("utf-8", "surrogatepass")
