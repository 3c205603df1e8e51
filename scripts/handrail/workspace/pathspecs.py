"""Match paths against git's pathspecs."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.spelling import real_path
from handrail.effects.markers import absolute, is_known, known_prefix

_NEGATIONS = (":!", ":^", ":(exclude)")


class Pathspecs:
    def __init__(self, specs: list[str], cwd: str, root: str) -> None:
        self._cwd = real_path(cwd)
        self._root = root
        negated = [spec.removeprefix(sign) for spec in specs for sign in _NEGATIONS if spec.startswith(sign)]
        wanted = [spec for spec in specs if not spec.startswith(_NEGATIONS)]
        if negated and not wanted:
            wanted = ["."]
        included = [pattern for spec in wanted for pattern in self._compile(spec)]
        self._excluded = [pattern for spec in negated for pattern in self._compile(spec)]
        self._exact = {pattern for pattern in included if isinstance(pattern, str)}
        self._globs = [pattern for pattern in included if not isinstance(pattern, str)]
        # All that matches is at or below one of these.
        self.tops = (
            [root] if any(set("*?[:") & set(spec) or not is_known(spec) for spec in wanted) else self._exact
        )

    def match(self, path: str) -> bool:
        is_included = path in self._exact or patterns.matches_any(self._globs, path)
        return is_included and not patterns.matches_any(self._excluded, path)

    def _compile(self, spec: str) -> list[patterns.Pattern]:
        start = self._root if spec.startswith((":/", ":(top)")) else self._cwd
        spec = spec.partition(")")[2] if spec.startswith(":(") else spec.removeprefix(":/")
        if not is_known(spec):
            spec = known_prefix(spec) + "*"
        if set("*?[").isdisjoint(spec):
            path = real_path(absolute(start, spec), follow=False)
            return [path, [path + "/", ""]]
        escaped = "".join(f"[{c}]" if c in "*?[" else c for c in start)
        glob = os.path.normpath(absolute(escaped, spec))
        return [os.path.normpath(absolute(start, spec)), patterns.glob(glob), patterns.glob(glob + "/*")]
