"""Cmdlet names and parameters, without their aliases and abbreviations."""

from __future__ import annotations

from typing import NamedTuple

from handrail.languages.powershell.names import ALIASES, SWITCHES, SYNONYMS, VALUED, VERBS
from handrail.languages.script import Script
from handrail.languages.strings import as_glob
from handrail.languages.windows import as_path


class Argument(NamedTuple):
    values: list[str]
    parameter: str = ""  # In lower case, without its dash.


def cmdlet_name(word: str) -> str | None:
    """None for a native program."""
    name = word.lower().rpartition("\\")[2]
    verb, _, noun = name.partition("-")
    return ALIASES.get(name) or (name if verb in VERBS and noun.isalnum() else None)


class Parameters:
    def __init__(self, script: Script, arguments: list[Argument], piped: list[str]) -> None:
        self.script = script
        self.named: dict[str, list[str]] = {}
        self.piped = piped
        self._positional: list[list[str]] = []
        awaited = ""
        for values, parameter in arguments:
            name, colon, _ = parameter.partition(":")
            name = SYNONYMS.get(name, name)
            name = next((full for full in (*SWITCHES, *VALUED) if name and full.startswith(name)), name)
            if awaited and not name:
                self.named[awaited] = values
            elif not name:
                self._positional.append(values)
            elif not (colon and values == ["false"]):
                self.named[name] = values if colon else []
            awaited = name if name in VALUED and not colon else ""

    def take(self, *names: str) -> list[str]:
        """The value of a named parameter, or else of the next positional one."""
        for name in names:
            if name in self.named:
                return self.named[name]
        return self._positional.pop(0) if self._positional else []

    def paths(self) -> list[str]:
        if "literalpath" in self.named:
            return [as_path(self.script, path) for path in self.named["literalpath"]]
        return [as_glob(as_path(self.script, path)) for path in self.take("path", "filepath")]

    def rest(self) -> list[str]:
        return [value for values in self._positional for value in values]
