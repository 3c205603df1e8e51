"""What just would run."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from handrail.base.errors import UnreadableError
from handrail.effects.markers import UNKNOWN
from handrail.languages.budget import Budget
from handrail.languages.recipes import recipe_command

if TYPE_CHECKING:
    from handrail.base.rules import Language

MAX_DEPTH = 100
MAX_EXPANDED_CHARACTERS = 1_000_000

_STRING = r""""[^"]*"|'[^']*'|`[^`]*`"""
_ASSIGNMENT = re.compile(r"(?:(export|alias)\s+)?([\w-]+)\s*:=(.*)")
_HEADER = re.compile(rf"""@?([\w-]+)((?:\s(?:{_STRING}|[^:"'`])*)?):(?!=)([^#]*)""")
_FOLDER_SETTING = re.compile(r"""set\s+working-directory\s*:=\s*("[^"]*"|'[^']*')""")
_FOLDER_ATTRIBUTE = re.compile(r"""\[.*?\bworking-directory\s*[:(]\s*("[^"]*"|'[^']*')""")
_PARAMETER = re.compile(rf"([+*]?)\$?([\w-]+)(?:=({_STRING}|\([^()]*\)|[\w-]+))?")
_TERM = re.compile(rf"{_STRING}|[\w-]+(?:\([^()]*\))?|#.*|\S")
_SHEBANGS: dict[str, Language] = {"python": "python", "node": "javascript", "ruby": "ruby", "perl": "perl"}


class Recipe(NamedTuple):
    """One line of a recipe, or all of one that starts with #!."""

    language: Language
    code: str
    folder: str


class _Definition(NamedTuple):
    parameters: list[tuple[str, str, str]]
    dependencies: str
    body: list[str]
    folder: str


def recipes(text: str, arguments: Sequence[str], directory: str) -> list[Recipe]:
    """`arguments` are what follows just's own options: NAME=VALUE, then recipes with their arguments."""
    words = list(arguments)
    overrides: dict[str, str] = {}
    while words and "=" in words[0]:
        name, _, value = words.pop(0).partition("=")
        overrides[name] = value
    justfile = _Justfile(text, overrides, directory)
    words = words or list(justfile.recipes)[:1]
    while words and (recipe := justfile.recipes.get(words[0])):
        is_variadic = any(repeat for repeat, _, _ in recipe.parameters)
        end = len(words) if is_variadic else len(recipe.parameters) + 1
        justfile.run(words[:end], depth=0)
        del words[:end]
    return justfile.lines


class _Justfile:
    def __init__(self, text: str, overrides: dict[str, str], directory: str) -> None:
        self.recipes: dict[str, _Definition] = {}
        self.lines: list[Recipe] = []
        self._variables = {"justfile_directory()": directory, "home_directory()": "${HOME}", **overrides}
        self._finished: set[tuple[str, ...]] = set()
        self._budget = Budget(MAX_EXPANDED_CHARACTERS, "the justfile expands to more than {} characters")
        aliases: dict[str, str] = {}
        body: list[str] = []
        self._folder, folder = directory, ""
        for line in text.removeprefix("\ufeff").splitlines():
            if not line[:1].strip():
                body.append(line)
            elif match := _FOLDER_SETTING.match(line):
                self._folder = os.path.join(directory, match[1][1:-1])
            elif match := _FOLDER_ATTRIBUTE.match(line):
                folder = match[1][1:-1]
            elif (match := _ASSIGNMENT.match(line)) and match[1] == "alias":
                aliases[match[2]] = match[3].strip()
            elif match:
                self._variables.setdefault(match[2], self._evaluate(match[3], {}))
            elif match := _HEADER.match(line):
                body = []
                self.recipes[match[1]] = _Definition(_PARAMETER.findall(match[2]), match[3], body, folder)
                folder = ""
        self.recipes |= {alias: self.recipes[name] for alias, name in aliases.items() if name in self.recipes}

    def run(self, words: list[str], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(f"the justfile nests recipes more than {MAX_DEPTH} deep")
        if not words or words[0] not in self.recipes or tuple(words) in self._finished:
            return
        self._finished.add(tuple(words))
        recipe = self.recipes[words[0]]
        scope: dict[str, str] = {}
        for index, (repeat, name, default) in enumerate(recipe.parameters, 1):
            given = words[index:] if repeat else words[index : index + 1]
            scope[name] = " ".join(given) if given else self._evaluate(default, scope)
        before, _, after = recipe.dependencies.partition("&&")
        self._run_dependencies(before, scope, depth)
        body = textwrap.dedent("\n".join(recipe.body)).strip()
        self._budget.spend(len(body) + 1)
        body = re.sub(r"\{\{([^{}]*)\}\}", lambda match: self._evaluate(match[1], scope), body)
        self.lines += _lines(body, os.path.normpath(os.path.join(self._folder, recipe.folder)))
        self._run_dependencies(after, scope, depth)

    def _run_dependencies(self, text: str, scope: dict[str, str], depth: int) -> None:
        for dependency in re.findall(r"\([^()]*\)|[\w-]+", text):
            terms = _TERM.findall(dependency.strip("()"))
            self.run([*terms[:1], *(self._evaluate(term, scope) for term in terms[1:])], depth + 1)

    def _evaluate(self, expression: str, scope: dict[str, str]) -> str:
        values = [self._term(term, scope) for term in _TERM.findall(expression) if term[0] != "#"]
        self._budget.spend(sum(len(value or "") + 1 for value in values))
        return UNKNOWN if None in values else "".join(filter(None, values))

    def _term(self, term: str, scope: dict[str, str]) -> str | None:
        if term[0] in "\"'`":
            return f"$({term[1:-1]})" if term[0] == "`" else term[1:-1]
        if lookup := re.fullmatch(r"""env(?:_var)?\(["'](\w+)["']\)""", term):
            return f"${{{lookup[1]}}}"
        return scope.get(term, self._variables.get(term, {"/": "/", "+": ""}.get(term)))


def _lines(body: str, folder: str) -> list[Recipe]:
    if not body.startswith("#!"):
        lines = map(recipe_command, re.split(r"(?<!\\)\n", body))
        return [Recipe("shell", line, folder) for line in lines if line]
    shebang, _, script = body.partition("\n")
    languages = [language for program, language in _SHEBANGS.items() if program in shebang]
    return [Recipe(languages[0] if languages else "shell", script, folder)]
