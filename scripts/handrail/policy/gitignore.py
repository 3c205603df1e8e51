"""Compile path patterns with pathspec, so that a hook can match them without it."""

from __future__ import annotations

import itertools
from typing import Any

from handrail.base.literals import required_literals
from handrail.policy.paths import ANCHORS
from handrail.policy.problems import Position, suggest
from handrail.policy.value_kinds import Value


class PathPattern(Value):
    noun = "a path pattern"

    def compile(self, value: str, where: Position) -> dict[str, Any] | None:
        """None if pathspec is missing: the rule is then left out, and the user is told."""
        try:
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern
        except ImportError:
            return None
        anchor, pattern = _split_anchor(value.removeprefix("!"))
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(pattern)
        if regex is None:
            raise ValueError("this matches nothing; escape a leading # with a backslash")
        names = pattern.strip("/").split("/") if "/" in pattern.rstrip("/") else []
        base = "/".join(itertools.takewhile(lambda name: not set(name) & set("*?[\\"), names))
        compiled = {"regex": regex, "literals": required_literals(regex), "written": value}
        return {**compiled, "negated": value.startswith("!"), "anchor": anchor, "folders": [""], "base": base}


def _split_anchor(pattern: str) -> tuple[str, str]:
    """The anchor is "" for the project, "/" for the project or the root, or one of ANCHORS."""
    first, slash, rest = pattern.partition("/")
    if first == "$CLAUDE_PROJECT_DIR":
        return "", "/" + (rest or "**")
    if first == "~" or first.startswith("$"):
        if first not in ANCHORS:
            raise ValueError(f"`{first}` is not a known folder; {suggest(first, ANCHORS)}")
        return first, "/" + (rest or "**")
    if "\0" in pattern:
        raise ValueError("a path cannot hold a NUL character")
    if ".." in pattern.split("/"):
        raise ValueError("a pattern cannot hold `..`; start it with ~/ or / for a path outside the project")
    if not slash and "\\" in pattern.replace("\\#", "").replace("\\!", "").replace("\\ ", ""):
        raise ValueError("separate folders with /, not with a backslash")
    if first == ".":
        return "", "/" + rest
    return ("/", "/" + rest.lstrip("/")) if slash and not first else ("", pattern)
