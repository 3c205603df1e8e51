"""The secret-like variables of the environment and the project. Their values are only held in memory."""

from __future__ import annotations

import os

from handrail.base import projects
from handrail.redaction import secret_names, values
from handrail.redaction.known import env_files, secret_files
from handrail.redaction.known.learned import LearnedValues

SHORTEST = 8
SHORTEST_WORD = 14
MAX_VALUES = 1000  # of one file
MAX_PROJECT_FOLDERS = 300
SHORTEST_UNNAMED, LONGEST_UNNAMED = 20, 200
STEMS = ("cookie", *(stem.decode() for stem in secret_names.STEMS))

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from handrail.base.rules import Names

    # Which values of a file are secret: those with a secret-like name, long random ones too, or all it holds.
    Reading = Literal["named", "random", "whole"]


class Variable:
    """`file` is empty for one of the environment."""

    def __init__(self, name: str, value: str, rank: int, file: str) -> None:
        self.name = name
        self.value = value
        self.rank = rank
        self.file = file

    def is_secret(self) -> bool:
        value = self.value
        if self.rank == secret_names.NOTHING:
            return values.is_generated(value, may_be_hex=True)
        if values.is_look_alike(value) or (value.isdigit() and len(value) < SHORTEST_WORD):
            return False
        if self.rank == secret_names.MAYBE:
            return len(value) >= SHORTEST_WORD and values.is_random(value)
        if value.isalpha() and len(value) < SHORTEST_WORD:
            return values.is_random(value)
        return value.isdigit() or not values.is_common(value)


class KnownValues:
    """Read once, by the first text that needs them. `cut_files` were too large to be read whole."""

    def __init__(self, project: str, session: str, globs: dict[Reading, list[str]], lists: Names) -> None:
        self.lists = lists
        self.project = project
        self.cut_files: list[str] = []
        self.learned = LearnedValues(session)
        self._session = session
        self._globs = globs
        self._variables: list[Variable] | None = None

    def variables(self) -> list[Variable]:
        if self._variables is None:
            globs = [glob for each in self._globs.values() for glob in each]
            folders = projects.folders(self.project, self._session) if globs else []
            paths = dict.fromkeys(
                path for folder in folders for path in secret_files.below(folder, globs, self.lists)
            )
            self._variables = [variable for path in paths for variable in self._read(path)]
            self._variables += _candidates(list(os.environ.items()), "", False)
        return self._variables

    def is_declared(self, path: str) -> bool:
        """Whether a rule names the file as one that holds secrets."""
        return any(secret_files.matches(globs, path, self.lists) for globs in self._globs.values())

    def _read(self, path: str) -> list[Variable]:
        text, is_whole = env_files.read(path)
        file = path.removeprefix(self.project + "/")
        readings = [
            reading for reading, globs in self._globs.items() if secret_files.matches(globs, path, self.lists)
        ]
        found = _candidates(env_files.parse(text), file, readings != ["named"])
        if "whole" in readings and not found and len(words := text.split(None, 1)) == 1:
            value = words[0]
            is_value = len(value) >= SHORTEST and "=" not in value.rstrip("=")
            found = [Variable("the value", value, secret_names.PASSWORD, file)] if is_value else []
        if not is_whole or len(found) > MAX_VALUES:
            self.cut_files.append(path)
        return found[:MAX_VALUES]

    def is_plain_name(self, value: str) -> bool:
        """Whether the value also occurs as an ordinary word: an identifier, or a name in the project."""
        return not values.is_random(value) and (values.is_short_identifier(value) or self._names_file(value))

    def _names_file(self, value: str) -> bool:
        for _, (folder, folders, entries) in zip(range(MAX_PROJECT_FOLDERS), os.walk(self.project)):
            if any(value in (name, name.partition(".")[0]) for name in folder.split("/") + folders + entries):
                return True
            folders[:] = [name for name in folders if secret_files.is_searched(name, self.lists)]
        return False


def _candidates(assigned: env_files.Pairs, file: str, takes_random: bool) -> list[Variable]:
    """Those that may be secrets. Few occur in a text, so the full test waits until one does."""
    found = []
    for name, value in dict.fromkeys(assigned):
        if len(value) < SHORTEST:
            continue
        if "://" in value and "@" in value:
            found += [
                Variable(name, password, secret_names.PASSWORD, file) for password in _url_passwords(value)
            ]
        elif rank := _rank(name, value):
            found.append(Variable(name, value, rank, file))
        elif takes_random and _may_be_random(value) and not secret_names.is_public(name):
            found.append(Variable(name, value, secret_names.NOTHING, file))
    return [variable for variable in found if len(variable.value) >= SHORTEST]


def _rank(name: str, value: str) -> int:
    if not any(map(name.lower().__contains__, STEMS)) or name in ("PWD", "OLDPWD"):
        return secret_names.NOTHING
    if "/" in value and os.path.exists(value):
        return secret_names.NOTHING
    if (rank := secret_names.rank(name)) >= secret_names.MAYBE:
        return rank
    is_secret = name.isupper() and secret_names.mentions_secret(name) and not secret_names.is_public(name)
    return (
        secret_names.MAYBE
        if is_secret and values.is_generated(value, may_be_hex=True)
        else secret_names.NOTHING
    )


def _may_be_random(value: str) -> bool:
    return SHORTEST_UNNAMED <= len(value) <= LONGEST_UNNAMED and " " not in value and "://" not in value


def _url_passwords(url: str) -> list[str]:
    rest = url.partition("://")[2]
    start, end = values.url_password(rest) or (0, 0)
    if "%" not in rest[start:end]:
        return [rest[start:end]]
    from urllib.parse import unquote

    return [rest[start:end], unquote(rest[start:end])]
