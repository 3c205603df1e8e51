"""The tree that every language is parsed to. It keeps only what decides which calls run, and on what."""

from __future__ import annotations

import re
from typing import NamedTuple, Union


class UnparsableError(Exception):
    """The code is not valid in its language, as far as Handrail knows that language."""


class Text(NamedTuple):
    text: str


class Name(NamedTuple):
    name: str


class Member(NamedTuple):
    """An attribute or a subscript."""

    owner: Node
    key: Node


class Call(NamedTuple):
    """Keyword arguments are a last argument that is a Pairs. An operator is a call of its symbol."""

    callee: Node
    arguments: list[Node]


class Elements(NamedTuple):
    elements: list[Node]


class Spread(NamedTuple):
    value: Node


class Pairs(NamedTuple):
    pairs: list[tuple[str, Node]]


class Assign(NamedTuple):
    target: Node
    value: Node
    is_local: bool = True


class Function(NamedTuple):
    parameters: list[tuple[str, Node]]  # Each with its default. The name of a variadic one starts with *.
    body: Node


class Block(NamedTuple):
    statements: list[Node]


class Branch(NamedTuple):
    test: Node
    then: Node
    otherwise: Node


class Caught(NamedTuple):
    """An error in it does not end the script."""

    body: Node


class Loop(NamedTuple):
    target: Node
    iterable: Node
    body: Node


class Leave(NamedTuple):
    """A return has a value. A break or continue has none."""

    value: Node | None


Node = Union[
    Text, Name, Member, Call, Elements, Spread, Pairs, Assign, Function, Block, Branch, Caught, Loop, Leave
]

NOTHING = Block([])

_ENDS_SCRIPT = re.compile(r"\b(?:raise|throw|return|exit|abort|die|continue|break)\b")


def caught_unless(handler: str, body: Node) -> Node:
    """`handler` is the text that an error in the body leads to."""
    return body if _ENDS_SCRIPT.search(handler) else Caught(body)


def operation(symbol: str, *operands: Node) -> Call:
    return Call(Name(symbol), list(operands))


def with_keywords(arguments: list[Node], keywords: list[tuple[str, Node]]) -> list[Node]:
    return [*arguments, Pairs(keywords)] if keywords else arguments


def negation(test: Node) -> Call:
    return operation("!", test)


def template(*pieces: Node) -> Call:
    return operation("<template>", *pieces)


def opaque(*operands: Node) -> Call:
    """The operands are evaluated, and the result is unknown."""
    return operation("<opaque>", *operands)


def module(name: str) -> Call:
    return operation("<import>", Text(name))


def both(left: Node, right: Node) -> Branch:
    return Branch(left, right, operation("<false>"))


def class_definition(name: str, methods: dict[str, Function]) -> Block:
    """A class stands for its constructor. A method is a variable whose name starts with a dot."""
    named = [(f".{each}", function) for each, function in methods.items()]
    named += [(name, methods[each]) for each in ("__init__", "constructor", "__construct") if each in methods]
    return Block([Assign(Name(each), function) for each, function in named])
