"""Make values fit to be stored: redacted first, and only then shortened."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from handrail.base.text import shorten
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.redaction.structured import Walker

Mask = Callable[[str], str]
MAX_TEXT = 2000
MAX_ITEMS = 200


def mask_for(event: Event, policy: Policy) -> Mask:
    from handrail.redaction.redactor import Redactor

    return cache(Redactor(policy.secret_table(), policy.names, event.project, event.session).mask)


def masked(value: object, mask: Mask) -> Any:
    """The value as JSON can hold it, with every key and string masked and shortened."""
    hidden = Walker(mask).walk(_as_json(value, str))
    return _as_json(hidden, lambda text: shorten(text, MAX_TEXT))


def _as_json(value: object, write: Mask) -> object:
    if isinstance(value, dict):
        return {write(key): _as_json(item, write) for key, item in list(value.items())[:MAX_ITEMS]}
    if isinstance(value, (list, tuple)):
        return [_as_json(item, write) for item in value[:MAX_ITEMS]]
    is_finite = isinstance(value, float) and abs(value) < float("inf")
    return value if value is None or is_finite or isinstance(value, int) else write(str(value))
