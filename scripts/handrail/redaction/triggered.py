"""Run the rules whose keywords a text holds."""

from __future__ import annotations

import marshal

from handrail.base.errors import HandrailError
from handrail.redaction import keywords, placeholder
from handrail.redaction.finders.known_values import Occurrence
from handrail.redaction.finders.registry import FINDERS
from handrail.redaction.known.variables import KnownValues
from handrail.redaction.matches import Evidence, Match, kind_of
from handrail.redaction.scanned_text import ScannedText, Span
from handrail.redaction.views import registry as views

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import TypedDict

    from handrail.redaction.known.variables import Reading

    Skip = Callable[[str], bool]

    class Hint(TypedDict):
        """What lets a hook pass over most commands without following them."""

        rule: str
        files: list[str]
        commands: list[list[list[str]]]  # for each of its `printed-by`, the choices for each word

    class SecretTable(TypedDict):
        rows: list[bytes]  # each a marshalled (id, kind, high, action, method, regex or finder)
        # The rows' keywords: for the candidate tokens, the whole scanned text, and the text as it was given.
        in_words: keywords.Index
        in_scanned: keywords.Index
        in_original: keywords.Index
        hints: list[Hint]
        files: dict[Reading, list[str]]  # globs for those whose values are known


MAX_CHARACTERS = 32_000_000


class TriggeredRules:
    """One text, and the rules whose keywords it holds."""

    def __init__(self, table: SecretTable, text: str, known: KnownValues, inside_key: bool) -> None:
        if len(text) > MAX_CHARACTERS:
            raise HandrailError(f"the text is longer than {MAX_CHARACTERS:,} characters")
        self._table = table
        self.text = text
        self.placeholders = placeholder.spans(text)
        self.scanned = ScannedText(text, self.placeholders, known, inside_key)
        self.triggered = keywords.present(table["in_scanned"], self.scanned.folded, self.scanned.holds)
        if inside_key:  # The header that would trigger its rule came with an earlier text.
            self.triggered.update(keywords.present(table["in_scanned"], b" private key"))
        if self.scanned.candidates.folded:
            self.triggered.update(keywords.present(table["in_words"], self.scanned.candidates.folded))
        if any(table["in_original"]):
            self.triggered.update(keywords.present(table["in_original"], keywords.fold(text)))

    def run_with_views(self, forgiven: Skip | None) -> list[Match]:
        matches = self.run(forgiven)
        for view in views.of(self.scanned):
            inner = (
                TriggeredRules(self._table, view.text, self.scanned.known, False).run(forgiven)
                if view.text
                else []
            )
            for match in inner:
                matches += [
                    match.moved(*self.scanned.original(*span)) for span in view.locate(match.start, match.end)
                ]
        return matches

    def printed(self, evidence: Sequence[Evidence]) -> list[Match]:
        if not evidence:
            return []
        from handrail.redaction.finders import printed

        return [
            Match(
                self.scanned.original(*span),
                each.rule.id,
                kind_of(each.rule),
                False,
                each.rule.action,
                -1,
            )
            for each in evidence
            for span in printed.find(self.scanned, each)
        ]

    def run(self, forgiven: Skip | None, only_finder: str = "") -> list[Match]:
        """`forgiven(rule_id)` says whether that rule's failure is passed over."""
        matches = []
        for number in self.triggered:
            rule, kind, high, action, method, argument = marshal.loads(self._table["rows"][number])
            if only_finder and (method, argument) != ("finder", only_finder):
                continue
            try:
                for found in self._search(method, argument, number):
                    span = found.span if isinstance(found, Occurrence) else found
                    span = span if method == "exact" else self.scanned.original(*span)
                    matches.append(match := Match(span, rule, kind, high, action, number))
                    if isinstance(found, Occurrence):
                        match.variable, match.high = found.variable, high and found.certain
            except HandrailError:
                if not (forgiven and forgiven(rule)):
                    raise
        return [match for match in matches if match.start < match.end]

    def _search(self, method: str, argument: str, number: int) -> Iterable[Span | Occurrence]:
        if method == "finder":
            return FINDERS[argument].find(self.scanned)
        from handrail.redaction import regexes

        found = self.triggered[number]
        if method == "exact":
            return regexes.find_exact(argument, self.text)
        if method == "token":
            return regexes.find_tokens(argument, self.scanned.text, self.scanned.candidates.around(found))
        if method == "phrase":
            return regexes.find_phrases(argument, self.scanned, found)
        windows = self.scanned.candidates.around(found) if method == "detected-token" else None
        return regexes.find_detected(argument, self.scanned, found, windows)
