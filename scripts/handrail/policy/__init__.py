"""From TOML files to one validated, layered, cached Policy."""

from __future__ import annotations

import marshal
import sys

from handrail import __version__
from handrail.base import locations
from handrail.policy import cache_file, sources
from handrail.policy.cache_file import Sections
from handrail.policy.model import Policy

_SECONDS_TO_WAIT = 3


def load(start: str) -> Policy:
    """Compiles only if a source has changed, or a package that was missing may have arrived."""
    path = locations.cache("policy", f"{sources.project_key(start)}.{sys.implementation.cache_tag}")
    # Taken first: an edit made while compiling then shows on the next call.
    stamp = [__version__, *sources.stamp(start)]
    return _cached(start, path, stamp) or _compile_in_turn(start, path, stamp)


def load_without_project_file(start: str) -> Policy:
    from handrail.policy import compiler, resolution

    return compiler.compile_policy(resolution.resolve_below(start, sources.PROJECT))


def _cached(start: str, path: str, stamp: list[object]) -> Policy | None:
    reader = cache_file.Reader(path, rebuild=lambda: _compile(start, path, stamp))
    stored = (reader.bucket("stamp") or {}).get("stamp")
    is_current = stored and marshal.loads(stored) in ((stamp, None), (stamp, sys.path))
    return Policy(reader.section) if is_current else None


def _compile_in_turn(start: str, path: str, stamp: list[object]) -> Policy:
    """If many hooks compiled at once, each could miss its deadline."""
    from contextlib import ExitStack, suppress

    from handrail.base.errors import HandrailError
    from handrail.base.locking import Lock

    with ExitStack() as turn:
        with suppress(OSError, HandrailError):
            turn.enter_context(Lock(path + ".lock", seconds=_SECONDS_TO_WAIT))
        return _cached(start, path, stamp) or Policy(_compile(start, path, stamp).get)


def _compile(start: str, path: str, stamp: list[object]) -> Sections:
    from handrail.policy import compiler, resolution

    resolved = resolution.resolve(start)
    sections = compiler.compile_sections(resolved)
    # A busy machine may be to blame for a lack of time, so the next call tries again.
    if not resolved.ran_out_of_time:
        lacking_in = sys.path if Policy(sections.get).incomplete or resolved.broken else None
        cache_file.write(path, {**sections, "stamp": marshal.dumps((stamp, lacking_in))})
    return sections
