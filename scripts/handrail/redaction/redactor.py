"""Find the secrets in a text and replace them."""

from __future__ import annotations

from handrail.redaction import placeholder, values
from handrail.redaction.finders.registry import LEARNED
from handrail.redaction.known.variables import KnownValues
from handrail.redaction.matches import Evidence, Match, resolve, unite
from handrail.redaction.scanned_text import splice
from handrail.redaction.triggered import MAX_CHARACTERS as MAX_CHARACTERS
from handrail.redaction.triggered import TriggeredRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.rules import Names
    from handrail.redaction.triggered import SecretTable, Skip

    Redacted = tuple[str, list[Match]]


class Redactor:
    def __init__(self, table: SecretTable, names: Names, project: str, session: str) -> None:
        self._table = table
        self.hints = table["hints"]
        self.known = KnownValues(project, session, table["files"], names)
        self._session = session
        self._key = b""

    def find(
        self, text: str, skip: Skip | None = None, inside_key: bool = False, evidence: Sequence[Evidence] = ()
    ) -> list[Match]:
        """`skip(rule_id)` lifts a rule. `inside_key` says that the text starts within a private key."""
        rules = TriggeredRules(self._table, text, self.known, inside_key)
        matches = _not_lifted([*rules.run_with_views(forgiven=skip), *rules.printed(evidence)], skip)
        if self._learn(text, matches):
            matches += _not_lifted(rules.run(forgiven=skip, only_finder=LEARNED), skip)
        return resolve(matches, rules.placeholders)

    def redact(
        self, text: str, skip: Skip | None = None, inside_key: bool = False, evidence: Sequence[Evidence] = ()
    ) -> Redacted:
        """The text with its secrets hidden, and every match, the report-only ones too."""
        matches = self.find(text, skip, inside_key, evidence)
        return self._replace(text, [match for match in matches if match.hides]), matches

    def mask(self, text: str) -> str:
        """For logs and messages: report-only rules hide too, and a rule that fails is passed over."""
        rules = TriggeredRules(self._table, text, self.known, False)
        return self._replace(
            text, unite(rules.run_with_views(forgiven=lambda rule: True), rules.placeholders)
        )

    def placeholder_digest(self, secret: str) -> str:
        self._key = self._key or placeholder.session_key(self._session)
        return placeholder.digest(secret, self._key)

    def _learn(self, text: str, matches: list[Match]) -> bool:
        """Whether there was a new value that only its surroundings gave away. A plain word never counts."""
        is_new = False
        found = (
            text[each.start : each.end] for each in matches if each.hides and not (each.high or each.variable)
        )
        for value in dict.fromkeys(found):
            if (
                self.known.learned.has_room
                and values.is_distinctive(value)
                and not self.known.is_plain_name(value)
            ):
                is_new = self.known.learned.add(value) or is_new
        return is_new

    def _replace(self, text: str, matches: list[Match]) -> str:
        if not matches:
            return text
        edits = [(m.start, m.end, self._placeholders(m.kind, text[m.start : m.end])) for m in matches]
        return splice(text, edits)

    def _placeholders(self, kind: str, secret: str) -> str:
        """One placeholder on each line of the secret, so that line numbers hold."""
        written = placeholder.make(kind, self.placeholder_digest(secret))
        lines = [(line.rstrip("\r"), line) for line in secret.split("\n")]
        return "\n".join((content and written) + line[len(content) :] for content, line in lines)


def _not_lifted(matches: list[Match], skip: Skip | None) -> list[Match]:
    lifted = set(filter(skip, dict.fromkeys(match.rule for match in matches))) if skip else set()
    return [match for match in matches if match.rule not in lifted]
