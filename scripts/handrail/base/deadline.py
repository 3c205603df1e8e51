"""Time limits that also interrupt a regular expression."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`: half a bare start.
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Python drops an exception that strikes within a finalizer, so the timer goes on until the block is left.
_REPEAT_SECONDS = 1


class Expired(BaseException):
    """Not an Exception, so that no library's handler can swallow it."""

    def __init__(self, limit: Limit) -> None:
        super().__init__(f"no answer within {limit.seconds:g} s")
        self.limit = limit


class Limit:
    """`with Limit(seconds) as limit:` leaves the block when time is up, and sets `limit.expired`.

    Limits nest: when an outer one ends first, the inner blocks are left too. Main thread only.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.expired = False

    def __enter__(self) -> Limit:
        self.end = time.monotonic() + self.seconds
        _signal.signal(_signal.SIGALRM, _interrupt)
        _active.append(self)
        _arm()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        del _active[_active.index(self) :]
        _arm()
        self.expired = isinstance(error, Expired) and error.limit is self
        return self.expired


_active: list[Limit] = []
os.register_at_fork(after_in_child=_active.clear)  # A child has no timer, and its own time.


def uncounted(step: Callable[[], str]) -> str:
    """Run a step that has a limit of its own, and stop the clock of the others meanwhile."""
    paused, began = _active[:], time.monotonic()
    _active.clear()
    try:
        return step()
    finally:
        for limit in paused:
            limit.end += time.monotonic() - began
        _active[:] = paused
        _arm()


def _soonest() -> Limit:
    return min(_active, key=lambda limit: limit.end)


def _arm() -> None:
    if _active:
        _signal.setitimer(_signal.ITIMER_REAL, max(_soonest().end - time.monotonic(), 0.001), _REPEAT_SECONDS)


def _interrupt(number: int, frame: object) -> None:
    if _active:
        raise Expired(_soonest())
