"""Find the plain text that a regular expression cannot match without. Runs when a policy is compiled."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

if sys.version_info >= (3, 11):
    from re import _parser  # type: ignore[attr-defined]
else:
    import sre_parse as _parser


@cache
def required_literals(regex: str) -> list[str]:
    """Lower-case strings of which every match holds at least one. Empty if nothing is certain."""
    return _required(_parser.parse(regex))


def _required(items: Any) -> list[str]:
    choices: list[list[str]] = []
    run = ""
    nodes: list[tuple[Any, Any]] = [*items, (None, None)]
    for operator, argument in nodes:
        if operator is _parser.LITERAL and argument < 128:
            run += chr(argument).lower()
            continue
        if run:
            choices.append([run])
        run = ""
        if operator is _parser.SUBPATTERN:
            choices.append(_required(argument[3]))
        elif operator in (_parser.MAX_REPEAT, _parser.MIN_REPEAT) and argument[0] > 0:
            choices.append(_required(argument[2]))
        elif operator is _parser.BRANCH:
            branches = [_required(branch) for branch in argument[1]]
            if all(branches):
                choices.append(sorted({literal for branch in branches for literal in branch}))
    return max(filter(None, choices), key=lambda choice: min(map(len, choice)), default=[])
