"""Hide secrets in all that is said about one command."""

from __future__ import annotations

from contextlib import suppress

from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError
from handrail.policy.model import Policy
from handrail.redaction.redactor import Redactor

SECONDS = 3
WITHHELD = "[withheld: this text could not be checked for secrets]"
_HIDDEN = "[REDACTED:from-command:00000000]"
# Shorter values are also ordinary words and numbers.
_SHORTEST_REMEMBERED = 4


class Mask:
    """Remembers the secrets of `source`: in `PASSWORD=...; login $PASSWORD`, the call alone shows none."""

    def __init__(self, policy: Policy, source: str) -> None:
        self._redactor = Redactor(policy.secret_table(), policy.names, policy.project, "")
        self._secrets: list[str] | None = None
        with suppress(HandrailError), Limit(SECONDS):
            found = {source[match.start : match.end] for match in self._redactor.find(source)}
            long_enough = (secret for secret in found if len(secret) >= _SHORTEST_REMEMBERED)
            self._secrets = sorted(long_enough, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        if not text:
            return text
        if self._secrets is not None:
            with suppress(HandrailError), Limit(SECONDS):
                masked = self._redactor.mask(text)
                for secret in self._secrets:
                    masked = masked.replace(secret, _HIDDEN)
                return masked
        self._secrets = None  # Every further text could take as long.
        return WITHHELD
