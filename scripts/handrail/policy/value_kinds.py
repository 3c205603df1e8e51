"""The kinds of value in a policy file. Each checks and compiles a value, and describes itself."""

from __future__ import annotations

import json
import re
import shlex
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from handrail.base import patterns
from handrail.base.literals import required_literals
from handrail.policy.problems import Position, suggest

Json = dict[str, Any]
# A value is named by its type and not quoted, since it may hold a secret.
_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    int: "a number",
    float: "a decimal number",
    list: "a list",
    dict: "a table",
}


class Value:
    """Any value of the Python types in `accepts`."""

    accepts: tuple[type, ...] = (str,)
    noun = "text"
    json_type: str | list[str] = "string"

    def read(self, value: Any, where: Position) -> Any:
        if type(value) not in self.accepts:
            found = _TYPE_NAMES.get(type(value), "a date")
            where.report(f"expected {self.noun}, found {found}{self.hint(value)}")
            return None
        try:
            return self.compile(value, where)
        except ValueError as error:
            where.report(str(error))
            return None

    def hint(self, value: Any) -> str:
        """For a value of the wrong type."""
        if isinstance(value, list):
            return "; give one, in single brackets if it is a table's header"
        if isinstance(value, dict):
            return "; quote a key that holds a dot"
        if dict in self.accepts:
            return "; a rule's keys go below a header with its name, as in [command.deploy]"
        if str in self.accepts:
            return "; put it in quotes"
        return "; write it without quotes" if isinstance(value, str) else ""

    def compile(self, value: Any, where: Position) -> Any:
        return value

    def schema(self) -> Json:
        return {"type": self.json_type}


class Boolean(Value):
    accepts, noun, json_type = (bool,), "true or false", "boolean"


class Scalar(Value):
    accepts, noun, json_type = (str, bool, int, float), "a plain value", ["string", "boolean", "number"]


class Example(Value):
    """Text, or a table that stands for a payload."""

    accepts: tuple[type, ...] = (str, dict)
    noun, json_type = "text or a table", ["string", "object"]

    def compile(self, value: Any, where: Position) -> Any:
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise ValueError("JSON has no dates, `nan` or `inf`; put the value in quotes") from error
        return value


class InputValue(Example):
    """Any value that JSON can hold."""

    accepts: tuple[type, ...] = (str, bool, int, float, list, dict)
    noun = "a value"
    json_type = ["string", "boolean", "number", "array", "object"]  # noqa: RUF012


class Count(Value):
    accepts, json_type = (int,), "integer"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most
        self.noun = f"a whole number from {least} to {most}"

    def compile(self, value: int, where: Position) -> int:
        if not self.least <= value <= self.most:
            raise ValueError(f"expected {self.noun}, found {value}")
        return value

    def schema(self) -> Json:
        return {**super().schema(), "minimum": self.least, "maximum": self.most}


class Choice(Value):
    def __init__(self, choices: Collection[str], noun: str = "") -> None:
        self.choices = choices
        self.noun = noun or f"one of {', '.join(choices)}"

    def compile(self, value: str, where: Position) -> str:
        if value not in self.choices:
            raise ValueError(f"`{value}` is not allowed here; {suggest(value, self.choices)}")
        return value

    def schema(self) -> Json:
        return {"enum": list(self.choices)}


class Shaped(Value):
    """Text of a certain form."""

    def __init__(self, regex: str, noun: str) -> None:
        self.regex, self.noun = regex, noun

    def compile(self, value: str, where: Position) -> Any:
        if not re.fullmatch(self.regex, value):
            raise ValueError(f"expected {self.noun}")
        return value


class Flag(Shaped):
    """`--force`, or with a glob for its value, `--method=DELETE`."""

    def __init__(self) -> None:
        super().__init__(r"-[^\s=]+(=.*)?", "a flag such as --force or --method=DELETE")

    def compile(self, value: str, where: Position) -> list[Any]:
        name, equals, wanted = super().compile(value, where).partition("=")
        return [name, patterns.glob(wanted) if equals else None]


class Glob(Value):
    noun = "a glob"

    def compile(self, value: str, where: Position) -> Any:
        return patterns.glob(value)


class CommandWord(Glob):
    def compile(self, value: str, where: Position) -> Any:
        if value.startswith("-"):
            flag = re.split(r"[\s=]", value)[0]
            raise ValueError(f"`{flag}` is a flag, and flags may stand anywhere; move it to `flags`")
        if value.split() != [value]:
            raise ValueError('expected one word; write each word by itself, as in ["make", "deploy"]')
        return super().compile(value, where)


class CommandLine(Value):
    noun = "a command, each word a glob"

    def compile(self, value: str, where: Position) -> list[Any]:
        if not value.strip():
            raise ValueError("the command is empty")
        return [patterns.glob(word) for word in shlex.split(value)]


class Regex(Value):
    noun = "a regular expression"

    def compile(self, value: str, where: Position) -> Any:
        if "\b" in value:
            raise ValueError(r"in double quotes, TOML reads \b as a backspace; use single quotes")
        try:
            with warnings.catch_warnings():
                # Such a pattern means something else, or fails, in another Python.
                warnings.simplefilter("error")
                re.compile(value)
            return {"regex": value, "literals": required_literals(value), "written": value}
        except (re.error, OverflowError, RecursionError, Warning) as error:
            raise ValueError(f"not a valid regular expression: {error}") from error


class RegexSource(Regex):
    """Checked here, and compiled by the redactor."""

    def compile(self, value: str, where: Position) -> str:
        super().compile(value, where)
        if re.fullmatch(value, ""):
            raise ValueError("this pattern matches empty text; require at least one character")
        return value


class ListOf(Value):
    """A list, or one item by itself."""

    def __init__(self, item: Value, *, may_be_empty: bool = True) -> None:
        self.item, self.may_be_empty = item, may_be_empty
        self.noun = f"list: {item.noun}"

    def read(self, value: Any, where: Position) -> list[Any]:
        if value == [] and not self.may_be_empty:
            where.report("the list is empty; add an entry or remove the key")
        return [self.item.read(item, where) for item in _as_list(value)]

    def schema(self) -> Json:
        return {"anyOf": [self.item.schema(), {"type": "array", "items": self.item.schema()}]}


class Argv(ListOf):
    """The program, then its subcommands. With `takes_path`, the program may be the end of a path."""

    def __init__(self, *, takes_path: bool) -> None:
        super().__init__(ListOf(CommandWord(), may_be_empty=False), may_be_empty=False)
        self.takes_path = takes_path

    def read(self, value: Any, where: Position) -> list[Any]:
        words = list(map(_as_list, _as_list(value)))
        if not self.takes_path and any("/" in str(word) for choices in words[:1] for word in choices):
            where.report("name the program by its base name, without folders")
        programs = [list(map(_program_glob, choices)) for choices in words[:1]]
        others = [[each for word in choices for each in _spellings(word)] for choices in words[1:]]
        return super().read(programs + others, where)


class MapOf(Value):
    """A table whose keys the user chooses."""

    accepts, noun, json_type = (dict,), "a table", "object"

    def __init__(self, item: Value) -> None:
        self.item = item

    def compile(self, value: Json, where: Position) -> Json:
        return {name: self.item.read(item, where / name) for name, item in value.items()}

    def schema(self) -> Json:
        return {"type": "object", "additionalProperties": self.item.schema()}


class Variables(MapOf):
    def compile(self, value: Json, where: Position) -> Json:
        for name in value:
            if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
                (where / name).report("a variable's name has letters, digits and _, and no digit first")
        return super().compile(value, where)


@dataclass(frozen=True)
class Key:
    value: Value
    meaning: str
    required: bool = False
    default: object = None


class Table(Value):
    accepts, noun, json_type = (dict,), "a table", "object"

    def __init__(self, keys: Mapping[str, Key], *, may_be_empty: bool = True) -> None:
        self.keys, self.may_be_empty = keys, may_be_empty

    def compile(self, value: Json, where: Position) -> Json:
        if not value and not self.may_be_empty:
            where.report(f"the table is empty; {suggest('', self.keys)}")
        for name in value:
            if name not in self.keys:
                (where / name).report(f"unknown key; {suggest(name, self.keys)}")
        for name, key in self.keys.items():
            if key.required and name not in value:
                where.report(f"`{name}` is missing. {key.meaning}")
        known = (name for name in value if name in self.keys)
        return {name: self.keys[name].value.read(value[name], where / name) for name in known}

    def schema(self) -> Json:
        keys = {name: {**key.value.schema(), "description": key.meaning} for name, key in self.keys.items()}
        required = [name for name, key in self.keys.items() if key.required]
        return {"type": "object", "properties": keys, "required": required, "additionalProperties": False}


class FieldTests(Value):
    """`a.b.glob = "x"` and so on, as one table of tests for each dotted field name."""

    accepts, noun, json_type = (dict,), "tests of payload fields", "object"

    def __init__(self, tests: Table) -> None:
        self.tests = tests

    def compile(self, value: Json, where: Position) -> Json:
        fields: Json = {}
        for name, inner in value.items():
            if not isinstance(inner, dict):
                (where / name).report(f'say how to test the field, as in {name}.equals = "..."')
                continue
            members = {key: each for key, each in inner.items() if isinstance(each, dict)}
            tests = {key: each for key, each in inner.items() if key not in members}
            if tests or not members:
                fields[name] = self.tests.read(tests, where / name)
            fields.update({f"{name}.{rest}": t for rest, t in self.compile(members, where / name).items()})
        return fields


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _program_glob(word: Any) -> Any:
    if not isinstance(word, str):
        return word
    if "/" not in word:
        return word.lower()
    path = word.removeprefix("./").removeprefix("~/")
    return "*/" + path.lstrip("/") if "/" in path or "*" in path else path.lower()


def _spellings(word: Any) -> list[Any]:
    """A script is the same with and without ./ in front."""
    is_file = isinstance(word, str) and re.fullmatch(r"[\w./-]+[./]\w+", word) and word[0] not in "/-"
    return [word.removeprefix("./"), "./" + word.removeprefix("./")] if is_file else [word]
