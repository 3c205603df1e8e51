"""All that a call would do."""

from __future__ import annotations

from handrail.effects import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from handrail.effects.effect import Effect
    from handrail.effects.listings import Listing

    Kind = TypeVar("Kind", bound=Effect)


class Trace:
    """Where a line may go several ways, it has the effects of each. `previous` links those of one way."""

    def __init__(self, *effects: Effect) -> None:
        self.effects = list(effects)
        self.listings: dict[str, Listing] = {}
        self.exports: dict[str, object] = {}
        self.expanded: set[str] = set()  # the variables whose values are put into words

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def marker(self, listing: Listing) -> str:
        """A character that stands for any one name of the listing."""
        marker = chr(markers.FIRST_LISTING + len(self.listings))
        if not markers.is_marker(marker):
            return markers.UNKNOWN
        self.listings[marker] = listing
        return marker
