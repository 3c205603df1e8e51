"""Find a value that stands apart from its name: below it, later in its sentence or row, or before it.

No operator ties the two together, so the value must look generated.
"""

from __future__ import annotations

from handrail.redaction import secret_names, values
from handrail.redaction.characters import ALNUM, BARS
from handrail.redaction.finders import margins
from handrail.redaction.scanned_text import LINE_REACH, ScannedText, Span

MOST_WORDS_BETWEEN = 14
MOST_LINES_BETWEEN = 3
AROUND_VALUE = " \t\r\"'`*,\\" + BARS
RULE = " \t\r-=+`─━═│|┼├┤┌┐╭╮"
COMPARING = ("was", "now", "got", "not", "vs", "previously", "new", "old", "actual", "received")
# The labels of a value before and after a change.
OLD = ("old", "before", "from", "previous", "oldvalue", "old_value")
NEW = ("new", "after", "to", "current", "newvalue", "new_value")
AROUND_LABEL = str.maketrans(dict.fromkeys("\"'\\:=,{}[]()", " "))
MOST_FIELDS = 6
INTRODUCERS = ("is", "was", "to", "from", "as", "now")
# Between a name and a hexadecimal value, any other word could make the value a hash or an id.
ANNOUNCING = secret_names.vocabulary(
    "a again and as be been below changed copy created for from generated has here i is issued it keep make "
    "new not now once only received reset rotated safe save secure securely see set shown somewhere store "
    "stored successfully sure t the this to updated value was will won you your"
)


class Layout:
    def __init__(self, scanned: ScannedText, start: int, end: int, rank: int) -> None:
        self.name = scanned.text[start:end]
        self.before = scanned.line_before(start)
        self.rest, _, self.below = scanned.text[end : end + 2 * LINE_REACH].partition("\n")
        self.start = start
        self.end = end
        self.rank = rank

    def secrets(self) -> list[Span]:
        apart = self._before() or self._in_row() or self._in_sentence() or self._below() or self._inside()
        return apart + self._changed()

    def like(self, found: Span) -> list[Span]:
        """A second value of the same length soon after one, as in "VALUE (was VALUE)"."""
        words = self.rest[found[1] - self.end :].split()[:4] if found[0] > self.end else []
        for earlier, word in zip(["", *words], words):
            value = word.strip(AROUND_VALUE + "().")
            if (
                earlier.strip("(:") in COMPARING
                and len(value) == found[1] - found[0]
                and self._is_given(value)
            ):
                return self._spans([value])
        return []

    def _before(self) -> list[Span]:
        """As pytest explains: `where 'VALUE' = settings.api_key`."""
        lead = self.before.rstrip(ALNUM + "_.()")
        if not lead.endswith(("' = ", "' == ", '" == ')):
            return []
        lead = lead.rstrip("= ")
        value = lead[:-1].rpartition(lead[-1])[2]
        end = self.start - len(self.before) + len(lead) - 1
        return [(end - len(value), end)] if self._is_secret(value, may_be_hex=True) else []

    def _changed(self) -> list[Span]:
        """As in `password changed old=VALUE new=VALUE`, with any quotes and operators."""
        if not any(map(self.rest.lower().__contains__, OLD)):
            return []
        words = self.rest.translate(AROUND_LABEL).split()[:MOST_WORDS_BETWEEN]
        for at in range(len(words) - 3):
            old, first, new, second = words[at : at + 4]
            if old.lower() in OLD and new.lower() in NEW and ANNOUNCING.issuperset(words[:at]):
                return self._spans([value for value in (first, second) if self._is_given(value)])
        return []

    def _in_row(self) -> list[Span]:
        """The name fills a cell, and the value one further on."""
        row = self.rest.translate(str.maketrans(BARS, "\t" * len(BARS))).replace("  ", "\t\t")
        if not row.lstrip(" `").startswith("\t") or not self.name.isupper():
            return []
        cells = [cell.strip(AROUND_VALUE) for cell in row.split("\t")]
        return self._spans([cell for cell in cells if self._is_secret(cell, may_be_hex=False)][:1])

    def _in_sentence(self) -> list[Span]:
        """As in "The token was created: VALUE" and "Password changed from VALUE to VALUE"."""
        if not self.rest.startswith((" ", ". ", "' ", '" ')):
            return []
        words, found = self.rest.split()[: MOST_WORDS_BETWEEN + 1], []
        for count, word in enumerate(words[1:], 1):
            value = word.rstrip(".").strip(AROUND_VALUE)
            if words[count - 1].endswith(":") or words[count - 1] in INTRODUCERS:
                between = [each for each in words[:count] if each.strip(AROUND_VALUE) not in found]
                if self._is_announced(value, " ".join(between)):
                    found.append(value)
        return self._spans(found)

    def _below(self) -> list[Span]:
        """The name's line ends with the name or with a colon, and the value has a line to itself."""
        rest = self.rest.rstrip(AROUND_VALUE)
        if rest and (not rest.endswith(":") or rest.count(" ") > MOST_WORDS_BETWEEN):
            return []
        position = self.end + len(self.rest) + 1
        for line in self.below.split("\n")[: MOST_LINES_BETWEEN + 1]:
            if line.rstrip().endswith((":", ")", ";", "{")) and line.rstrip()[-2:-1].isalpha():
                break
            content = margins.blank(line, self.before)
            if content.strip(RULE):
                value = content.strip(AROUND_VALUE)
                start = position + content.find(value)
                return [(start, start + len(value))] if self._is_alone_below(value, rest) else []
            position += len(line) + 1
        return []

    def _inside(self) -> list[Span]:
        """The name opens a record, whose field `default` or `production` holds the value."""
        opening = self.rest.lstrip("\"':= ").rstrip()
        if not opening.startswith("{") and (opening or ":" not in self.rest):
            return []
        text, found = f"{self.rest}\n{self.below}".partition("}")[0], []
        indentation = len(self.before.rstrip("\"'"))
        for field in text.replace(",", "\n").replace("{", "\n").split("\n")[1 : MOST_FIELDS + 1]:
            key, _, value = field.replace(" = ", ": ").replace('":', ": ").rpartition(": ")
            name = key.split()[-1].strip("\"'") if key.strip() else ""
            if not opening and (not name or key.rfind(name) <= indentation):
                break
            value = value.strip(AROUND_VALUE)
            if len(value) >= values.SHORTEST_PASSWORD and self._holds_value(name) and self._is_given(value):
                found.append((self.end + text.find(value), self.end + text.find(value) + len(value)))
        return found

    def _holds_value(self, field: str) -> bool:
        if self.name.lower().endswith("passwords"):
            return secret_names.ABOUT.isdisjoint(secret_names.words(field))
        return secret_names.NEUTRAL.issuperset(secret_names.words(field) or [""])

    def _is_given(self, value: str) -> bool:
        return self._is_secret(value, may_be_hex=True) or (
            self.rank == secret_names.PASSWORD and values.is_chosen(value)
        )

    def _is_alone_below(self, value: str, rest: str) -> bool:
        is_option = self.name.startswith("-")
        if value.startswith("-") or value.endswith(":") or " " in value:
            return False
        if self.rank == secret_names.PASSWORD and (is_option or rest) and self._is_given(value):
            return not secret_names.is_public(rest) and secret_names.ABOUT.isdisjoint(
                secret_names.words(rest)[:1]
            )
        if rest:
            return self._is_announced(value, rest)
        if self.before.endswith(("+", "/")) or values.is_random(self.name):
            return False  # A line of base64.
        # A heading, or an item of a list of names.
        return self._is_secret(value, may_be_hex=is_option or len(secret_names.words(self.name)) > 1)

    def _is_announced(self, value: str, between: str) -> bool:
        if len(value) < values.SHORTEST_GENERATED:
            return False
        words = secret_names.words(between)
        if secret_names.is_public(between) or not secret_names.ABOUT.isdisjoint(words[:1] + words[-1:]):
            return False
        # The word after "for" names the owner.
        others = [word for word, earlier in zip(words, ["", *words]) if earlier != "for"]
        return self._is_secret(value, may_be_hex=ANNOUNCING.issuperset(others) and "for" not in words[-1:])

    def _is_secret(self, value: str, may_be_hex: bool) -> bool:
        return values.is_generated(value, may_be_hex) and values.is_secret(value, self.rank)

    def _spans(self, found: list[str]) -> list[Span]:
        starts = [self.end + self.rest.find(value) for value in found]
        return [(start, start + len(value)) for start, value in zip(starts, found)]
