"""Turn shell text into tokens. A whole simple command is one token, its heredocs and substitutions read."""

from __future__ import annotations

from handrail.shell.syntax import words
from handrail.shell.syntax.cursor import COMMAND, Budget, Cursor, is_name, unclosed
from handrail.shell.syntax.tree import Assignment, Command, Node, Redirect, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.shell.syntax.heredocs import Heredoc

    # An operator, a reserved word, COMMAND, WORD or REDIRECT, with the value that it carries.
    Token = tuple[str, object]

CONTROL_OPERATORS = frozenset(("\n", ";", "&", "&&", "||", "|", "|&"))
REDIRECT_OPERATORS = frozenset(("<", ">", ">>", ">|", "<>", "<&", ">&", "&>", "&>>", "<<", "<<-", "<<<"))
REDIRECT_STARTS = frozenset("<>&{0123456789")
OPERATORS = CONTROL_OPERATORS | REDIRECT_OPERATORS | {"(", ")", ";;", ";&", ";;&"}
RESERVED_WORDS = frozenset(
    ("!", "[[", "]]", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for")
) | {"function", "if", "in", "select", "then", "time", "until", "while"}
DECLARERS = frozenset(("alias", "declare", "eval", "export", "let", "local", "readonly", "typeset"))
ZSH_KEYWORDS = frozenset(("for", "foreach", "function", "if", "repeat", "select", "until", "while"))


class Unit:
    """A script, or the body of a substitution, while it is being read."""

    def __init__(self, closer: str) -> None:
        self.closer = closer
        self.tokens: list[Token] = []
        self.awaited: list[str] = []  # What will close each open compound statement.


class Scanner(Cursor):
    def __init__(
        self, text: str, build: Callable[[list[Token]], Node], budget: Budget, is_zsh: bool = False
    ) -> None:
        super().__init__(text, budget, is_zsh)
        self.build = build
        self.unit = Unit("")
        self.heredocs: list[Heredoc] = []
        self.not_arithmetic: set[int] = set()  # Where a `((` has turned out to open subshells.

    def nested(self, text: str) -> Scanner:
        """A scanner for text that bash reads twice: the inside of backticks or of a heredoc."""
        self.budget.spend_on_rereading(len(text))
        return Scanner(text, self.build, self.budget, self.is_zsh)

    def emit(self, kind: str, value: object = None) -> None:
        self.budget.spend()
        self.unit.tokens.append((kind, value))

    def read_unit(self, closer: str = "") -> Node:
        """The commands up to the `)` of a substitution, or up to the end of the text."""
        outer_unit, outer_heredocs = self.unit, self.heredocs
        unit = self.unit = Unit(closer)
        self.heredocs = []
        if closer:
            self.budget.descend()
        while (character := self.skip_blanks()) != closer or unit.awaited:
            if not character:
                raise unclosed(unit.awaited[-1] if unit.awaited else closer)
            self._read_token()
        if closer:
            self.advance()
            self.budget.ascend()
        outer_heredocs += self.heredocs
        self.unit, self.heredocs = outer_unit, outer_heredocs
        return self.build(unit.tokens)

    def read_part(self, is_over: Callable[[str], bool]) -> Node:
        """Commands inside a statement. `is_over` is given the kind of the last token, or ""."""
        outer, unit = self.unit, Unit(self.unit.closer)
        self.unit = unit
        self.budget.descend()
        while self.skip_blanks() and (unit.awaited or not is_over(unit.tokens[-1][0] if unit.tokens else "")):
            self._read_token()
        self.budget.ascend()
        self.unit = outer
        return self.build(unit.tokens)

    def _zsh_keyword(self, word: str) -> str:
        """`{` needs no blank after it."""
        if word in ZSH_KEYWORDS:
            return word
        return next((opener for opener in ("{", "()") if self.sees(opener)), "")

    def _read_token(self) -> None:
        operator = self.next_operator()
        reserved = "" if operator else self.bare_word()
        if self.is_zsh and (keyword := self._zsh_keyword(reserved)):
            from handrail.shell.syntax import zsh

            zsh.read_statement(self, keyword)
        elif operator in CONTROL_OPERATORS:
            self.take_operator(operator)
            self._emit_control(operator)
        elif operator in REDIRECT_OPERATORS or not (operator or reserved in RESERVED_WORDS):
            self.read_command()
        else:
            from handrail.shell.syntax.compounds import read_reserved

            read_reserved(self, operator or reserved)

    def _emit_control(self, operator: str) -> None:
        is_spare = (
            self.is_zsh and operator == ";" and (self.unit.tokens or [(";", None)])[-1][0] in (";", "\n")
        )
        self.emit("\n" if is_spare else operator)

    def next_operator(self) -> str:
        """The operator that comes next, or "". Does not move."""
        if self.sees_word():
            return ""
        if self.is_zsh and self.sees(";|"):
            return ";|"
        start = self.at
        operator = ""
        while (character := self.advance()) and operator + character in OPERATORS:
            operator += character
        self.at = start
        return operator

    def take_operator(self, operator: str) -> None:
        self.take(operator)
        if self.is_zsh and operator == "&" and self.peek() in ("!", "|"):
            self.advance()  # It disowns the job.
        if operator == "\n":
            waiting, self.heredocs = self.heredocs, []
            for heredoc in waiting:
                heredoc.read_body(self)

    def skip_lines(self) -> str:
        """Like skip_blanks, where line breaks mean nothing."""
        while (character := self.skip_blanks()) == "\n":
            self.budget.spend()
            self.take_operator("\n")
        return character

    def read_command(self) -> None:
        assignments: list[Assignment] = []
        arguments: list[Word] = []
        redirects: list[Redirect] = []
        while True:
            if redirect := self.read_redirect():
                redirects.append(redirect)
            elif not self._sees_argument(is_first=not arguments):
                break
            elif arguments:
                declares = arguments[0].source in DECLARERS
                arguments.append(words.read_declaration(self) if declares else words.read_word(self))
            elif isinstance(element := words.read_assignment(self), Word):
                arguments.append(element)
            else:
                self.budget.spend()
                assignments.append(element)
        if self.is_zsh and arguments and self.sees("()"):
            from handrail.shell.syntax import zsh

            self.emit(COMMAND, zsh.read_function(self, arguments))
        elif self.peek() == "(" and len(arguments) == 1 and not assignments and not redirects:
            from handrail.shell.syntax.compounds import read_function_head

            read_function_head(self, arguments[0])
        else:
            redirects += self.read_error_pipe()
            self.emit(COMMAND, Command(tuple(assignments), tuple(arguments), tuple(redirects)))

    def _sees_argument(self, *, is_first: bool) -> bool:
        """In zsh a glob may start with a group, and `}` closes a block wherever it stands."""
        if not self.is_zsh:
            return self.sees_word()
        if self.peek() == "(":
            return not (is_first or self.sees("()") or self.sees("( )"))
        return self.sees_word() and not (self.peek() == "}" and self.bare_word() == "}")

    def read_error_pipe(self) -> list[Redirect]:
        """`|&` is short for `2>&1 |`: this gives the redirect, and the pipe is the next token."""
        return [Redirect("2", ">&", words.plain_word("1"))] if self.sees("|&") else []

    def read_redirect(self) -> Redirect | None:
        if self.skip_blanks() not in REDIRECT_STARTS:
            return None
        start = self.at
        descriptor = self._read_descriptor()
        operator = self.next_operator()
        if operator not in REDIRECT_OPERATORS or (descriptor and operator.startswith("&")):
            self.at = start
            return None
        self.take(operator)
        if self.is_zsh and ">" in operator and self.peek() in ("!", "|"):
            self.advance()  # It overrides noclobber.
        closes = operator.endswith("&") and self.skip_blanks() == "-"
        target = words.plain_word(self.advance()) if closes else words.read_word(self)
        if operator not in ("<<", "<<-"):
            return Redirect(descriptor, operator, target)
        from handrail.shell.syntax.heredocs import Heredoc

        self.heredocs.append(Heredoc(descriptor, operator, target))
        return self.heredocs[-1].redirect

    def _read_descriptor(self) -> str:
        """Digits or `{name}`, which count as a descriptor if an operator follows at once."""
        word = self.bare_word()
        is_descriptor = (word.isascii() and word.isdigit()) or (
            word[:1] + word[-1:] == "{}" and is_name(word[1:-1])
        )
        return word if is_descriptor and self.take(word) else ""
