"""Read expressions from tokens. Syntax that is not understood is stepped over, so its calls still count."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar

from handrail.languages.call_table import Table
from handrail.languages.code import nodes
from handrail.languages.code.nodes import NOTHING, Call, Function, Member, Name, Node, Pairs, Text, operation
from handrail.languages.code.tokens import Token

_COMPARISONS = "== === != !== eq ne =~ < > <= >= << >>"
_LEVELS = ("or and", "= += -= .= ||= ??=", "?", "|| ??", "&&", "|", _COMPARISONS, "+ - .", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, 1) for symbol in symbols.split()}
_SYNONYMS = {"===": "==", "eq": "==", "!==": "!=", "ne": "!=", "??": "||", "or": "||"}
_TRANSPARENT = ("await", "async", "new", "void", "export", "default", "@", "\\", "&")
_NOT_OPERANDS = {*_PRECEDENCE, *"if unless while until for foreach do then end else in".split()}
_END = Token("end")

ARGUMENT = _PRECEDENCE["="]
OPERAND = len(_LEVELS) + 1

Reader = TypeVar("Reader", bound="ExpressionReader")


class ExpressionReader(ABC):
    def __init__(self, tokens: Sequence[Token], table: Table) -> None:
        self.tokens = tokens
        self.table = table
        self.index = 0

    @abstractmethod
    def construct(self) -> Node | None:
        """What a keyword at this point begins."""

    @abstractmethod
    def trailing_block(self) -> list[Node]:
        """The block that follows a call, as a last argument."""

    @abstractmethod
    def body(self) -> Node: ...

    def peek(self, offset: int = 0) -> Token:
        return self.tokens[self.index + offset] if self.index + offset < len(self.tokens) else _END

    def advance(self) -> Token:
        self.index += 1
        return self.peek(-1)

    def sees(self, *texts: str) -> bool:
        return self.peek().text in texts and self.peek().kind != "text"

    def accept(self, *texts: str) -> bool:
        found = self.sees(*texts)
        if found:
            self.advance()
        return found

    def skip_newline(self) -> None:
        if self.peek().kind == "newline":
            self.advance()

    def inside(self: Reader, group: Token) -> Reader:
        return type(self)(group.children, self.table)

    def expression(self, level: int = 1) -> Node:
        left = self._unary()
        while True:
            if self.peek().kind == "newline" and self.peek(1).text in ("+", "?", "||", "&&"):
                self.advance()
            if self.sees(*_PRECEDENCE) and _PRECEDENCE[self.peek().text] >= level:
                left = self._binary(left, self.advance().text)
            elif self.table.has_print_statement and level <= _PRECEDENCE["+"] and self._sees_operand():
                left = nodes.template(left, self.expression(_PRECEDENCE["*"]))
            elif self.table.has_arrows and self.accept("as", "satisfies"):
                self._unary()
            else:
                return left

    def _binary(self, left: Node, symbol: str) -> Node:
        self.skip_newline()
        level = _PRECEDENCE[symbol]
        right = self.expression(ARGUMENT if level == ARGUMENT or symbol == "?" else level + 1)
        if symbol == "?":
            self.skip_newline()
            return nodes.Branch(left, right, self.expression(ARGUMENT) if self.accept(":") else NOTHING)
        if level == ARGUMENT:
            value = right if symbol == "=" else operation(symbol[:-1], left, right)
            return nodes.Assign(left, value, self.table.has_local_assignment)
        if symbol in ("&&", "and"):
            return nodes.both(left, right)
        return operation(_SYNONYMS.get(symbol, symbol), left, right)

    def _unary(self) -> Node:
        if self.accept("!") or (self.table.has_bare_calls and self.accept("not")):
            return nodes.negation(self._unary())
        if self.accept("...", "*"):
            return nodes.Spread(self._unary())
        if self.accept("-", "+", "++", "--", "typeof"):
            return nodes.opaque(self._unary())
        if self.accept(*_TRANSPARENT):
            return self._unary()
        return self.construct() or self._postfix(self._primary())

    def _primary(self) -> Node:
        if self.peek().kind in ("symbol", "newline", "end"):
            is_ruby_symbol = self.table.has_end and self.peek(1).kind == "name" and self.accept(":")
            return Text(self.advance().text) if is_ruby_symbol else NOTHING
        token = self.advance()
        if self.table.has_arrows and self._accept_arrow(token):
            return Function(self.parameters(token.children if token.kind == "(" else [token]), self._result())
        if token.kind == "name":
            return self._name(token.text)
        if token.kind in ("(", "[", "{"):
            return self._bracketed(token)
        if token.kind == "command":
            return operation("`", self._string(token))
        return {"text": Text(token.text), "string": self._string(token)}.get(token.kind, NOTHING)

    def _accept_arrow(self, token: Token) -> bool:
        if token.kind == "(" and self.sees(":"):  # A return type, perhaps with one type argument.
            self.index += next((length for length in (2, 5) if self.peek(length).text == "=>"), 0)
        return self.accept("=>")

    def _result(self) -> Node:
        self.skip_newline()
        return self.body() if self.peek().kind == "{" else self.expression(ARGUMENT)

    def _name(self, name: str) -> Node:
        if name.isdigit():
            return Text(name)
        if self.table.has_topic and name.startswith("@") and name != "@_":
            return Name(f"${name[1:]}")  # So that @list and $list[0] are one variable.
        return Name(name)

    def _string(self, token: Token, wrapper: str = "<template>") -> Node:
        pieces = [
            Text(piece.text) if piece.kind == "text" else operation(wrapper, self._bracketed(piece))
            for piece in token.children
        ]
        return pieces[0] if len(pieces) == 1 else nodes.template(*pieces)

    def _bracketed(self, group: Token) -> Node:
        items = self.inside(group).items(are_pairs=group.kind == "{")
        return items[0] if len(items) == 1 and group.kind != "[" else nodes.Elements(items)

    def items(self, are_pairs: bool = False) -> list[Node]:
        """Everything up to the end, with the keyed items gathered last."""
        items: list[Node] = []
        pairs: list[tuple[str, Node]] = []
        while self.peek() is not _END:
            start = self.index
            key, value = self._item()
            if self.index == start:
                self.advance()
            elif key or are_pairs:
                pairs.append((key or (value.name if isinstance(value, Name) else ""), value))
            else:
                items.append(value)
        return [*items, Pairs(pairs)] if pairs or are_pairs else items

    def _item(self) -> tuple[str, Node]:
        if self.peek(2).text == "=>":
            self.accept(":")
        key, following = self.peek(), self.peek(1)
        separators = (":",) if self.table.has_arrows else (":", "=>")
        if key.kind in ("name", "string") and following.kind == "symbol" and following.text in separators:
            self.index += 2
            self.skip_newline()
            return key.text or "".join(piece.text for piece in key.children), self.expression(ARGUMENT)
        is_method = (key.kind, following.kind, self.peek(2).kind) == ("name", "(", "{")
        if is_method and self.table.has_arrows and key.text != "function":
            self.index += 2
            return key.text, Function(self.parameters(following.children), self.body())
        return "", self.expression(ARGUMENT)

    def parameters(self, tokens: Sequence[Token]) -> list[tuple[str, Node]]:
        groups: list[list[Token]] = [[]]
        for token in tokens:
            if token.text == ",":
                groups.append([])
            elif token.kind != "newline":
                groups[-1].append(token)
        return [self._parameter(group) for group in groups if group]

    def _parameter(self, tokens: list[Token]) -> tuple[str, Node]:
        texts = [token.text for token in tokens]
        names = [text for text in texts if text.startswith("$")] or list(filter(str.isidentifier, texts))
        name = ("*" if texts[0] in ("...", "*") else "") + "".join(names[:1])
        default = tokens[texts.index("=") + 1 :] if "=" in texts else []
        return name, type(self)(default, self.table).expression()

    def _postfix(self, node: Node) -> Node:
        while node is not NOTHING:
            if self.peek().kind == "newline" and self.peek(1).text in (".", "?.", "&."):
                self.advance()
            following = self._member(node) or self._call(node)
            if following is None:
                break
            node = following
        return node

    def _member(self, owner: Node) -> Node | None:
        if self.accept(*(("->", "::") if self.table.has_sigils else (".", "?.", "&.", "::"))):
            return Member(owner, Text(self.advance().text)) if self.peek().kind == "name" else owner
        token = self.peek()
        if token.spaced or token.kind not in (("[", "{") if self.table.has_topic else ("[",)):
            return None
        self.advance()
        if token.kind == "{" and [child.text.isidentifier() for child in token.children] == [True]:
            return Member(owner, Text(token.children[0].text))
        return Member(owner, self.inside(token).expression())

    def _call(self, callee: Node) -> Node | None:
        token = self.peek()
        if token.kind == "(" and not (token.spaced and self.table.has_print_statement):
            return Call(callee, self.inside(self.advance()).items() + self.trailing_block())
        if token.kind == "string" and self.table.has_arrows and not token.spaced:
            return Call(callee, [self._string(self.advance(), wrapper="<quote>")])
        is_method = isinstance(callee, Member) and self.peek(-1).kind == "name"
        is_function = isinstance(callee, Name) and callee.name[0] not in "$@"
        if not self.table.has_bare_calls or not (is_method or is_function) or self.sees("::"):
            return None
        arguments = self._bare_arguments() + self.trailing_block()
        if not arguments and self.table.has_topic and self.peek(-1).text in ("unlink", "getcwd", "cwd"):
            arguments = [Name("$_")]
        is_lower_case = self.peek(-1).text.islower()
        return Call(callee, arguments) if arguments or (is_method and is_lower_case) else None

    def _sees_operand(self) -> bool:
        token = self.peek()
        if token.kind == "name":
            return token.text not in _NOT_OPERANDS
        return token.kind in ("string", "command", "pattern", "(", "[")

    def _bare_arguments(self) -> list[Node]:
        if not self._sees_operand():
            return []
        items = [self._item()]
        while self.accept(","):
            self.skip_newline()
            items.append(self._item())
        pairs = [(key, value) for key, value in items if key]
        return nodes.with_keywords([value for key, value in items if not key], pairs)

    def print_statement(self) -> Node:
        """In awk, what follows | or > is where the text goes."""
        callee = Name(self.peek(-1).text)
        if self.peek().kind == "(":
            arguments = self.inside(self.advance()).items()
        else:
            arguments = [self.expression(_PRECEDENCE["+"])]
            while self.accept(","):
                arguments += [Text(" ")] if callee.name == "print" else []
                arguments.append(self.expression(_PRECEDENCE["+"]))
        if self.sees("|", ">", ">>"):
            symbol = "|" if self.advance().text == "|" else "print.>"
            return operation(symbol, Call(callee, arguments), self.expression(_PRECEDENCE["+"]))
        return Call(callee, arguments)
