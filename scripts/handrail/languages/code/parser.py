"""Read statements from tokens: definitions, conditions, loops and imports."""

from __future__ import annotations

from collections.abc import Callable

from handrail.languages.call_table import Table
from handrail.languages.code import nodes
from handrail.languages.code.expressions import ARGUMENT, OPERAND, ExpressionReader
from handrail.languages.code.nodes import NOTHING, Assign, Block, Branch, Function, Loop, Name, Node
from handrail.languages.code.tokens import Token, tokenise

_DECLARATIONS = ("const", "let", "var", "my", "our", "local")


def parse(source: str, table: Table) -> Node:
    reader = _EndReader if table.has_end else _BraceReader
    return reader(tokenise(source, table), table).statements()


class _BraceReader(ExpressionReader):
    _shifted = 0

    def statements(self, *stops: str) -> Block:
        statements = []
        while self.peek().kind != "end" and not self.sees(*stops):
            start = self.index
            statement = self._statement()
            if self.index == start:
                self.advance()
            else:
                statements.append(statement)
        return Block(statements)

    def _statement(self) -> Node:
        if self.peek().kind == "{":
            # It may be the block of a case, a catch or an awk pattern.
            return Branch(NOTHING, self.inside(self.advance()).statements(), NOTHING)
        if not self.table.has_end and self.accept("case"):
            return Branch(NOTHING, self.statements("case", "default"), NOTHING)
        statement = self.expression()
        if not self.table.has_bare_calls or (self.table.has_sigils and self._follows_block(statement)):
            return statement
        if self.sees("if", "unless", "while", "until"):
            return Branch(self._test(self.advance().text, self.expression()), statement, NOTHING)
        if self.accept("for", "foreach"):
            return Loop(Name("$_"), self.expression(), statement)
        return statement

    def _follows_block(self, statement: Node) -> bool:
        return self.peek(-1).kind == "{" and isinstance(statement, (Block, Branch, Loop, Assign))

    def construct(self) -> Node | None:
        token = self.peek()
        read = self._keywords().get(token.text) if token.kind == "name" else None
        if read is None:
            return None
        self.advance()
        return read()

    def _keywords(self) -> dict[str, Callable[[], Node | None]]:
        keywords: dict[str, Callable[[], Node | None]] = {
            **dict.fromkeys(("if", "unless"), self._conditional),
            **dict.fromkeys(("while", "until", "switch"), self._repetition),
            **dict.fromkeys(("for", "foreach"), self._loop),
            **dict.fromkeys(_DECLARATIONS, self._declaration),
            **dict.fromkeys(("break", "continue"), lambda: nodes.Leave(None)),
            self.table.definition: self._definition,
            "class": self._class,
            "return": self._return,
            "try": self._try,
        }
        if self.table.has_arrows:
            keywords["import"] = self._import
        if self.table.has_bare_calls:
            keywords["next"] = keywords["break"]
        if self.table.has_topic:
            keywords["shift"] = self._shift
        if self.table.has_print_statement:
            keywords["print"] = keywords["printf"] = self.print_statement
            keywords["getline"] = self._getline
        return keywords

    def trailing_block(self) -> list[Node]:
        return []

    def body(self) -> Node:
        self.skip_newline()
        return self.inside(self.advance()).statements() if self.peek().kind == "{" else self._statement()

    def _condition(self) -> Node:
        return self.inside(self.advance()).statements() if self.peek().kind == "(" else NOTHING

    def _test(self, keyword: str, condition: Node) -> Node:
        return nodes.negation(condition) if keyword in ("unless", "until") else condition

    def _conditional(self) -> Node:
        test = self._test(self.peek(-1).text, self._condition())
        then = self.body()
        self.accept(";")
        self.skip_newline()
        if self.accept("elsif", "elseif"):
            return Branch(test, then, self._conditional())
        return Branch(test, then, self.body() if self.accept("else") else NOTHING)

    def _try(self) -> Node | None:
        """Its `catch` and `finally` are read as the next statements."""
        if self.peek().kind != "{":
            self.index -= 1
            return None
        body = self._statement()
        handler = next((self.peek(ahead) for ahead in range(4) if self.peek(ahead).kind == "{"), self.peek())
        return nodes.caught_unless(" ".join(token.text for token in handler.children), body)

    def _repetition(self) -> Node:
        return Loop(NOTHING, nodes.opaque(self._condition()), self.body())

    def _loop(self) -> Node:
        self.accept("await", *_DECLARATIONS)
        target: Node = Name(self.advance().text if self.peek().kind == "name" else "$_")
        header = self.inside(self.advance())
        if not self.table.has_topic:
            header.accept(*_DECLARATIONS)
            target = header.expression(OPERAND if self.table.has_arrows else ARGUMENT)
        if header.accept("as"):
            return Loop(header.expression(), target, self.body())
        if self.table.has_topic or header.accept("of"):
            return Loop(target, nodes.Elements([nodes.Spread(item) for item in header.items()]), self.body())
        return Loop(target, nodes.opaque(header.statements()), self.body())

    def _declaration(self) -> Node:
        first = self._declarator()
        others = []
        while self.table.has_arrows and self.accept(","):
            self.skip_newline()
            others.append(self._declarator())
        return Block([first, *others]) if others else first

    def _declarator(self) -> Node:
        is_list = self.peek().kind == "("
        target = nodes.Elements(self.inside(self.advance()).items()) if is_list else self.expression(OPERAND)
        if self.sees(":"):  # A type.
            while not self.sees("=", ";") and self.peek().kind not in ("newline", "end"):
                self.advance()
        if not self.accept("="):
            return Assign(target, NOTHING)
        self.skip_newline()
        return Assign(target, self.expression(ARGUMENT))

    def _return(self) -> Node:
        return nodes.Leave(NOTHING if self.sees("if", "unless") else self.expression())

    def _getline(self) -> Node:
        target = Name(self.advance().text) if self.peek().kind == "name" else NOTHING
        return Block([Assign(target, NOTHING), Name("getline")])

    def _shift(self) -> Node:
        self._shifted += 1
        return nodes.Member(Name("@_"), nodes.Text(str(self._shifted - 1)))

    def _function(self) -> Function:
        """From the name's end to the body's, past any types."""
        parameters = None
        while self.peek().kind not in ("{", "end") and not self.sees(";"):
            token = self.advance()
            if token.kind == "(" and parameters is None:
                parameters = self.parameters(token.children)
        return Function(parameters or [("*@_", NOTHING)], self.body())

    def _definition(self) -> Node:
        self.accept("*", "&")
        if self.peek().kind != "name":
            return self._function()
        return Assign(Name(self.advance().text), self._function())

    def _class(self) -> Node:
        name = self.peek().text
        while self.peek().kind not in ("{", "end"):
            self.advance()
        members, methods = self.inside(self.advance()), {}
        while (token := members.advance()).kind != "end":
            if token.kind == "name" and members.peek().kind == "(":
                methods[token.text] = members._function()
        return nodes.class_definition(name, methods)

    def _import(self) -> Node | None:
        if self.peek().kind == "(" or self.sees("."):
            self.index -= 1
            return None
        targets: list[Node] = []
        while self.peek().kind not in ("string", "end"):
            token = self.advance()
            if token.kind == "{":
                renamed = [Token("symbol", ":") if child.text == "as" else child for child in token.children]
                targets += type(self)(renamed, self.table).items(are_pairs=True)
            elif token.kind == "name" and token.text not in ("as", "from", "type"):
                targets.append(Name(token.text))
        module = nodes.module("".join(piece.text for piece in self.advance().children))
        return Block([Assign(target, module) for target in targets])


class _EndReader(_BraceReader):
    """Ruby, whose blocks run from a keyword to `end`."""

    _is_in_header = False

    def _keywords(self) -> dict[str, Callable[[], Node | None]]:
        inherited = {word: read for word, read in super()._keywords().items() if word not in _DECLARATIONS}
        return {**inherited, "module": self._class, "begin": self.body, "case": self.body}

    def body(self) -> Node:
        """What follows `when` or `rescue` may or may not run."""
        stops = ("end", "when", "else", "rescue")
        parts: list[Node] = [self.statements(*stops)]
        while self.sees(*stops[1:]):
            start, keyword = self.index, self.advance().text
            parts.append(Branch(NOTHING, self.statements(*stops), NOTHING))
            if keyword == "rescue":
                handler = " ".join(self.peek(back).text for back in range(start - self.index, 0))
                parts[0] = nodes.caught_unless(handler, parts[0])
        self.accept("end")
        return Block(parts)

    def _condition(self) -> Node:
        self._is_in_header = True
        condition = self.expression()
        self._is_in_header = False
        self.accept("then", "do")
        return condition

    def _conditional(self) -> Node:
        test = self._test(self.peek(-1).text, self._condition())
        then = self.statements("end", "else", "elsif")
        if self.accept("elsif"):
            return Branch(test, then, self._conditional())
        self.accept("else")
        return Branch(test, then, self.body())

    def _loop(self) -> Node:
        target = Name(self.advance().text)
        self.accept("in")
        return Loop(target, self._condition(), self.body())

    def _definition(self) -> Node:
        name = self.advance().text
        if self.accept("."):
            name = self.advance().text
        parameters = self.parameters(self.advance().children) if self.peek().kind == "(" else []
        function = Function(parameters, self.expression() if self.accept("=") else self.body())
        method = Name(".new" if name == "initialize" else f".{name}")
        return Block([Assign(method, function), Assign(Name(name), function)])

    def _class(self) -> Node:
        self.advance()
        return self.body()

    def trailing_block(self) -> list[Node]:
        if self.peek().kind == "{":
            return [self.inside(self.advance())._block()]
        return [self._block()] if not self._is_in_header and self.accept("do") else []

    def _block(self) -> Function:
        names: list[Token] = []
        if self.accept("|"):
            while not self.accept("|") and self.peek().kind != "end":
                names.append(self.advance())
        return Function(self.parameters(names) or [("_1", NOTHING)], self.body())
