"""Give the scanner's tokens to bashlex's parser, and check that the tree holds them all."""

from __future__ import annotations

from functools import cache
from types import SimpleNamespace

from handrail.base.errors import UnreadableError
from handrail.shell.syntax import tables
from handrail.shell.syntax.cursor import COMMAND, REDIRECT, WORD, unexpected
from handrail.shell.syntax.reductions import action_for
from handrail.shell.syntax.tree import Command, Element, Node, Redirect, Sequence, Test, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from handrail.shell.syntax.scanner import Token

# bashlex's names for our tokens. A reserved word's is the word in capitals.
TERMINALS = {
    COMMAND: "ASSIGNMENT_WORD",  # The one terminal that can only be a simple command.
    WORD: "WORD",
    REDIRECT: "GREATER",
    "\n": "NEWLINE",
    ";": "SEMICOLON",
    "&": "AMPERSAND",
    "&&": "AND_AND",
    "||": "OR_OR",
    "|": "BAR",
    "|&": "BAR_AND",
    "!": "BANG",
    "(": "LEFT_PAREN",
    ")": "RIGHT_PAREN",
    "{": "LEFT_CURLY",
    "}": "RIGHT_CURLY",
    ";;": "SEMI_SEMI",
    ";&": "SEMI_AND",
    ";;&": "SEMI_SEMI_AND",
    "((": "ARITH_CMD",
    "for ((": "ARITH_FOR_EXPRS",
    "[[": "COND_START",
    "condition": "COND_CMD",
    "]]": "COND_END",
}
LEAVES = (Command, Test, Word, Redirect)


def build(tokens: list[Token]) -> Node:
    if all(kind == "\n" for kind, _ in tokens):
        return Sequence(())
    symbols = (
        SimpleNamespace(type=TERMINALS.get(kind, kind.upper()), kind=kind, value=value or kind)
        for kind, value in tokens
    )
    tree: Node = _parser().parse(lexer=SimpleNamespace(token=lambda: next(symbols, None)))
    if _count_leaves(tree) != sum(_count_leaves(value) for _, value in tokens):
        raise UnreadableError("a part of the shell text was lost in parsing")
    return tree


@cache
def _parser() -> Any:
    return tables.make_parser(action_for, _refuse)


def _refuse(symbol: object) -> NoReturn:
    raise unexpected(getattr(symbol, "kind", ""))  # The end of the text is not one of our tokens.


def _count_leaves(value: object) -> int:
    if isinstance(value, LEAVES):
        return 1
    if isinstance(value, Element):
        return sum(map(_count_leaves, value.values()))
    return sum(map(_count_leaves, value)) if isinstance(value, tuple) else 0
