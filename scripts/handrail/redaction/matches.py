"""What was found, and who wins where findings overlap."""

from __future__ import annotations

from handrail.base import locations
from handrail.base.rules import SecretRule
from handrail.redaction.characters import Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.rules import Action

REPORT_ONLY: tuple[Action, ...] = ("warn", "log")


class Match:
    """`rule` is the rule's id. Among overlapping matches, the lowest `precedence` names them all."""

    variable = ""  # of a known value, as in "DB_PASSWORD in .env"

    def __init__(self, span: Span, rule: str, kind: str, high: bool, action: Action, precedence: int) -> None:
        self.start, self.end = span
        self.rule = rule
        self.kind = kind
        self.high = high
        self.action = action
        self.precedence = precedence

    @property
    def hides(self) -> bool:
        return self.action not in REPORT_ONLY

    @property
    def description(self) -> str:
        return f"{self.kind} ({self.variable})" if self.variable else self.kind

    def moved(self, start: int, end: int) -> Match:
        match = Match((start, end), self.rule, self.kind, self.high, self.action, self.precedence)
        match.variable = self.variable
        return match


class Evidence:
    """Why a text is expected to hold a secret: `rule` names the command or the file that it is from."""

    def __init__(
        self, rule: SecretRule, rank: int, *, is_alone: bool, column_ranks: Sequence[int] = ()
    ) -> None:
        self.rule = rule
        self.rank = rank  # of the most secret-like name among the call's words
        self.is_alone = is_alone  # nothing else wrote to the text
        self.column_ranks = column_ranks  # if the text is the rows of a query
        self.is_bare = bool(rank) or not rule.needs_name  # a value may stand without its name


def kind_of(rule: SecretRule) -> str:
    """What a placeholder calls the secret."""
    return locations.file_name(rule.id.partition("/")[2])


def resolve(matches: list[Match], placeholders: list[Span]) -> list[Match]:
    """Sorted and apart. Placeholders stay whole, and a report-only match yields to a hiding one."""
    hiding = unite([match for match in matches if match.hides], placeholders)
    taken = sorted(placeholders + [(match.start, match.end) for match in hiding])
    reported = unite([match for match in matches if not match.hides], taken)
    return sorted(hiding + reported, key=lambda match: match.start)


def unite(matches: list[Match], taken: list[Span]) -> list[Match]:
    """Join overlapping matches, so that no end of either is left showing, and cut out what is taken."""
    united: list[Match] = []
    for match in sorted(matches, key=lambda match: match.start):
        if united and match.start < united[-1].end:
            earlier = united.pop()
            winner = min(earlier, match, key=lambda match: (not match.high, match.precedence))
            winner.variable = earlier.variable or match.variable
            match = winner.moved(earlier.start, max(earlier.end, match.end))
        united.append(match)
    return _outside(united, taken) if taken else united


def _outside(matches: list[Match], taken: list[Span]) -> list[Match]:
    waiting, parts = taken[::-1], []
    for match in matches:
        start = match.start
        while waiting and waiting[-1][0] < match.end:
            taken_start, taken_end = waiting[-1]
            parts.append(match.moved(start, taken_start))
            start = max(start, taken_end)
            if taken_end > match.end:
                break
            waiting.pop()
        parts.append(match.moved(start, match.end))
    return [part for part in parts if part.start < part.end]
