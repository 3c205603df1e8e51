"""The inside of `[[ ... ]]`, which bashlex's grammar takes as a single token."""

from __future__ import annotations

from handrail.shell.syntax import words
from handrail.shell.syntax.cursor import unexpected
from handrail.shell.syntax.expansions import read_group
from handrail.shell.syntax.tree import Part, Test, Text, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.syntax.scanner import Scanner

UNARY = frozenset("-" + letter for letter in "abcdefghknoprstuvwxzGLNORS")
BINARY = ("=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef")


def read_condition(scanner: Scanner) -> Test:
    """All up to and including the `]]`."""
    found: list[Word] = []
    unmatched = 0
    while True:
        scanner.skip_lines()
        if (prefix := _next_token(scanner)) in ("!", "("):
            unmatched += prefix == "("
            found.append(_take(scanner, prefix))
            continue
        found += _read_comparison(scanner)
        while scanner.skip_lines() == ")" and unmatched:
            unmatched -= 1
            found.append(_take(scanner, ")"))
        token = _next_token(scanner)
        if token == "]]" and not unmatched:
            scanner.take(token)
            return Test(tuple(found))
        if token not in ("&&", "||"):
            raise unexpected(token or scanner.peek())
        found.append(_take(scanner, token))


def _read_comparison(scanner: Scanner) -> list[Word]:
    first = _read_operand(scanner)
    if first.source in UNARY:
        return [first, _read_operand(scanner)]
    scanner.skip_blanks()
    operator = _next_token(scanner)
    if operator not in BINARY:
        return [first]
    taken = _take(scanner, operator)
    return [first, taken, _read_regex(scanner) if operator == "=~" else _read_operand(scanner)]


def _read_operand(scanner: Scanner) -> Word:
    word = words.read_word(scanner)
    if word.source == "]]":
        raise unexpected("]]")
    return word


def _read_regex(scanner: Scanner) -> Word:
    """A word in which `|` and parentheses are ordinary characters."""
    scanner.skip_blanks()
    start = scanner.at
    parts: list[Part] = []
    while True:
        if scanner.peek() == "(":
            parts += read_group(scanner, "(", ")")
        elif scanner.take("|"):
            parts.append(Text("|", False))
        elif scanner.sees_word():
            parts += words.finish_word(scanner, scanner.at, []).parts
        elif parts:
            return words.make_word(parts, scanner.source_since(start))
        else:
            raise unexpected(scanner.peek())
        scanner.budget.spend()


def _next_token(scanner: Scanner) -> str:
    return scanner.next_operator() or scanner.bare_word()


def _take(scanner: Scanner, operator: str) -> Word:
    scanner.budget.spend()
    scanner.take(operator)
    return words.plain_word(operator)
