"""One tokeniser for the languages other than Python. Brackets and interpolations become nested tokens."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from handrail.languages.call_table import Table, by_name
from handrail.languages.code.nodes import UnparsableError

if TYPE_CHECKING:
    from handrail.languages.call_table import QuoteStyle


class Token(NamedTuple):
    kind: str  # name, symbol, newline, text, string, command, pattern, or an opening bracket
    text: str = ""
    children: Sequence[Token] = ()
    spaced: bool = False


_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SYMBOL = re.compile(r"\.\.\.|[=!]==?|=[>~]|->|::|[?&]\.|(?:&&|\|\||\?\?)=?|\+\+|--|<<|>>|[-+*/.<>]=|\S")
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])*/[a-z]*")
_QUOTE_OPERATOR = re.compile(r"(%[a-zA-Z]?|[a-z]{1,2})([^\w\s=,;)\]}])")
_SECOND_OPENER = re.compile(r"\s*(\S)")
_ANGLE_GLOB = re.compile(r"<([^\s<>=]+)>")
_BEFORE_OPERAND = {"return", "typeof", "case", "when", "if", "unless", "while", "and", "or", "not", "split"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def tokenise(source: str, table: Table) -> list[Token]:
    return _Scanner(source, table).tokens(closer="")


class _Scanner:
    def __init__(self, source: str, table: Table) -> None:
        self._source = source
        self._table = table
        self._position = 0
        self._after_heredoc = 0
        self._blank = re.compile(rf"(?:[^\S\n]|\\\n|{table.comment})+", re.DOTALL | re.MULTILINE)
        self._name = re.compile(table.name)
        self._heredoc = re.compile(table.heredoc)
        self._quote_operators = by_name(table.quote_operators)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._source, self._position)
        if match:
            self._position = match.end()
        return match

    def tokens(self, closer: str) -> list[Token]:
        tokens = [Token("newline")]
        while True:
            spaced = bool(self._take(self._blank))
            character = self._source[self._position : self._position + 1]
            if character in ("", ")", "]", "}"):
                if character != closer:
                    raise UnparsableError
                self._position += 1
                return tokens[1:]
            if character == "\n":
                self._position = max(self._position + 1, self._after_heredoc)
                if not self._table.has_sigils and tokens[-1].kind != "newline":
                    tokens.append(Token("newline"))
            else:
                tokens.append(self._token(character, tokens[-1], spaced)._replace(spaced=spaced))

    def _token(self, character: str, previous: Token, spaced: bool) -> Token:
        if character in "([{":
            self._position += 1
            return Token(character, children=self.tokens(_CLOSERS[character]))
        if character in self._table.quotes:
            self._position += 1
            return self._quoted(self._table.quotes[character], character)
        if heredoc := self._take(self._heredoc):
            return self._heredoc_body(heredoc["tag"], self._table.quotes[heredoc["quote"] or '"'])
        if self._expects_operand(previous, spaced) and (token := self._operand()):
            return token
        if name := self._take(self._name):
            return Token("name", name[0])
        symbol = self._take(_SYMBOL)
        assert symbol
        return Token("symbol", symbol[0])

    def _expects_operand(self, previous: Token, spaced: bool) -> bool:
        if previous.kind != "name":
            is_postfix = previous.text in ("++", "--", "->")
            return previous.kind in ("symbol", "newline", "{") and not is_postfix
        is_attached = not self._source[self._position + 1 : self._position + 2].isspace()
        is_argument = self._table.has_bare_calls and previous.text[0].isalpha() and spaced and is_attached
        return is_argument or previous.text in _BEFORE_OPERAND

    def _operand(self) -> Token | None:
        """The literals that start like an operator or a name."""
        if self._take(_REGEX):
            return Token("pattern")
        if self._table.has_topic and (glob := self._take(_ANGLE_GLOB)):
            pattern = _Scanner(glob[1], self._table)._quoted("template", "")
            return Token("(", children=[Token("name", "glob"), Token("(", children=[pattern])])
        match = _QUOTE_OPERATOR.match(self._source, self._position)
        if not match or match[1] not in self._quote_operators:
            return None
        self._position = match.end()
        style = self._quote_operators[match[1]]
        token = self._quoted(style, match[2])
        if style == "substitution":
            opener = self._take(_SECOND_OPENER) if match[2] in _CLOSERS else None
            self._quoted(style, opener[1] if opener else match[2])
        return token

    def _heredoc_body(self, tag: str, style: QuoteStyle) -> Token:
        start = self._source.find("\n", max(self._position, self._after_heredoc)) + 1
        end = re.compile(rf"^[ \t]*{tag}(?=[;,)]|$)", re.MULTILINE).search(self._source, start)
        if not start or not end:
            raise UnparsableError
        self._after_heredoc = end.end()
        return _Scanner(self._source[start : end.start()], self._table)._quoted(style, "")

    def _quoted(self, style: QuoteStyle, opener: str) -> Token:
        pieces = self._pieces(style, opener)
        if style == "words":
            words = "".join(piece.text for piece in pieces).split()
            return Token("[", children=[Token("text", word) for word in words])
        kinds = {"command": "command", "pattern": "pattern", "substitution": "pattern"}
        return Token(kinds.get(style, "string"), children=pieces)

    def _pieces(self, style: QuoteStyle, opener: str) -> list[Token]:
        """Read to the closing delimiter, or to the end if there is no opening one."""
        closer = _CLOSERS.get(opener, opener)
        is_template = style in ("template", "command")
        interpolation = self._table.interpolation if is_template else "(?!)"
        delimiters = f"[{re.escape(opener + closer)}]" if opener else r"\Z"
        special = re.compile(rf"\\(?P<escaped>.)|(?P<code>{interpolation})|{delimiters}", re.DOTALL)
        pieces, depth = [], 1
        while match := special.search(self._source, self._position):
            pieces.append(Token("text", self._source[self._position : match.start()]))
            self._position = match.end()
            if match["code"]:
                pieces.append(Token("(", children=self._interpolated(match["code"])))
            elif escaped := match["escaped"]:
                is_kept = style == "raw" and escaped not in ("\\", opener, closer)
                pieces.append(Token("text", match[0] if is_kept else _ESCAPES.get(escaped, escaped)))
            else:
                depth += -1 if match[0] == closer else 1
                if depth == 0:
                    return pieces
                pieces.append(Token("text", match[0]))
        raise UnparsableError

    def _interpolated(self, start: str) -> list[Token]:
        if start.endswith("{"):
            return self.tokens("}")
        return tokenise(f"${start[2:-1]}" if start.startswith("${") else start, self._table)
