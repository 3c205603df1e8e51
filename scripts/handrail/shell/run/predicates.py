"""Decide `test`, `[ ]` and `[[ ]]` where that can be done beforehand."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.fields import Fields
from handrail.effects import disk
from handrail.effects.markers import absolute, is_known, is_number, known_prefix
from handrail.shell.state import Frame, Shell

_ORDERS = {"-eq": (0,), "-ne": (-1, 1), "-lt": (-1,), "-le": (-1, 0), "-gt": (1,), "-ge": (0, 1)}
_FILE_TESTS = {"-e": os.path.exists, "-f": os.path.isfile, "-s": os.path.isfile, "-d": os.path.isdir}
_MAX_WORDS = 60


class Condition(Fields):
    """None stands for an answer that is only known when the line runs."""

    shell: Shell
    frame: Frame
    match_patterns: bool = False

    def test(self, words: list[str]) -> list[Shell]:
        truth = None if "(" in words or len(words) > _MAX_WORDS else self._truth(words)
        return [self.shell.deciding(truth)]

    def _truth(self, words: list[str]) -> bool | None:
        for connectives, decisive in ((("||", "-o"), True), (("&&", "-a"), False)):
            for position, word in enumerate(words[1:-1], 1):
                if word in connectives:
                    sides = [self._truth(words[:position]), self._truth(words[position + 1 :])]
                    if decisive in sides:
                        return decisive
                    return None if None in sides else not decisive
        if len(words) > 1 and words[0] == "!":
            truth = self._truth(words[1:])
            return None if truth is None else not truth
        if len(words) in (1, 2):
            return self._unary(words[0] if len(words) == 2 else "-n", words[-1])
        return self._binary(*words) if len(words) == 3 else None

    def _unary(self, operator: str, operand: str) -> bool | None:
        if operator in ("-n", "-z"):
            is_decided = known_prefix(operand) or is_known(operand)
            return bool(operand) == (operator == "-n") if is_decided else None
        path = absolute(self.shell.cwd, operand)
        if operator not in _FILE_TESTS or self.frame.machine != "local" or not operand or not is_known(path):
            return None
        # Any earlier command may make a file that is missing now.
        is_there = _FILE_TESTS[operator](path) and (operator != "-s" or os.path.getsize(path) > 0)
        return True if is_there and not disk.may_be_gone(path, self.shell.history) else None

    def _binary(self, left: str, operator: str, right: str) -> bool | None:
        if not is_known(left + right):
            return None
        if operator in ("=", "==", "!=") and "(" not in right:
            pattern = patterns.glob(right) if self.match_patterns else right
            return patterns.matches(pattern, left) != (operator == "!=")
        if operator in _ORDERS and is_number(left) and is_number(right):
            return (int(left) > int(right)) - (int(left) < int(right)) in _ORDERS[operator]
        return None
