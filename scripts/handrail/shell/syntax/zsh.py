"""The compound statements that zsh lets be written in more ways than bash. See zshmisc(1).

bashlex's grammar has no rules for them, so each is read whole and becomes one token, like a simple command.
"""

from __future__ import annotations

from handrail.shell.syntax import tree
from handrail.shell.syntax.cursor import COMMAND, unclosed, unexpected
from handrail.shell.syntax.expansions import read_arithmetic_test, read_array
from handrail.shell.syntax.words import plain_word, read_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.shell.syntax.scanner import Scanner

_JOINERS = ("&&", "||", "|", "|&", "!")
_SEPARATORS = (";", "\n", "&")
_CLOSERS = ("}", "do", "done", "then", "elif", "else", "fi", "end", "esac", ")", ";;", ";&", ";|")


def read_statement(scanner: Scanner, keyword: str) -> None:
    scanner.take(keyword)
    node = _READERS[keyword](scanner)
    redirects = [*iter(scanner.read_redirect, None), *scanner.read_error_pipe()]
    scanner.emit(COMMAND, tree.Redirected(node, tuple(redirects)) if redirects else node)


def read_function(scanner: Scanner, names: list[tree.Word]) -> tree.Node:
    """One without a name runs at once, with the words that follow it."""
    scanner.take("()")
    scanner.skip_lines()
    body = _read_group(scanner) if scanner.take("{") else _read_list(scanner, _ends_command)
    if names:
        definitions = tuple(tree.Function(name.literal or name.source, body) for name in names)
        return tree.Sequence(definitions) if names[1:] else definitions[0]
    name = f"anonymous-{scanner.at}"
    call = tree.Command((), (plain_word(name), *_read_words(scanner)), ())
    return tree.Sequence((tree.Function(name, body), call))


def _read_list(scanner: Scanner, ends: Callable[[str, str], bool]) -> tree.Node:
    """Up to a closing word, or until `ends` holds for the last token and the next operator."""

    def is_over(last: str) -> bool:
        following = scanner.next_operator()
        if last in _JOINERS:
            return False
        return (following or scanner.bare_word()) in _CLOSERS or (bool(last) and ends(last, following))

    return scanner.read_part(is_over)


def _ends_command(last: str, following: str) -> bool:
    return following in _SEPARATORS


def _ends_condition(last: str, following: str) -> bool:
    """In `if [[ -f a ]] cat a`, a command follows another with no operator between them."""
    return last not in _SEPARATORS and following in ("", "(")


def _read_until(scanner: Scanner, closer: str) -> tree.Node:
    body = _read_list(scanner, lambda last, following: False)
    _expect(scanner, closer)
    return body


def _expect(scanner: Scanner, word: str) -> None:
    if not scanner.take_bare_word(word):
        following = scanner.next_operator() or scanner.bare_word()
        raise unexpected(following) if scanner.peek() else unclosed(word)


def _read_words(scanner: Scanner, *stops: str) -> list[tree.Word]:
    words = []
    while scanner.skip_blanks() and scanner.sees_word() and scanner.bare_word() not in ("}", *stops):
        words.append(read_word(scanner))
    return words


def _read_group(scanner: Scanner) -> tree.Node:
    return _read_until(scanner, "}")


def _read_block(scanner: Scanner) -> tree.Node:
    body = _read_group(scanner)
    scanner.skip_blanks()
    if not scanner.take_bare_word("always"):
        return body
    scanner.skip_lines()
    _expect(scanner, "{")
    return tree.Always(body, _read_group(scanner))


def _skip_separators(scanner: Scanner) -> None:
    while scanner.skip_lines() == ";" and scanner.next_operator() == ";":
        scanner.advance()


def _read_body(scanner: Scanner) -> tree.Node:
    _skip_separators(scanner)
    if scanner.take_bare_word("do"):
        return _read_until(scanner, "done")
    return _read_group(scanner) if scanner.take("{") else _read_list(scanner, _ends_command)


def _read_for(scanner: Scanner, read_body: Callable[[Scanner], tree.Node] = _read_body) -> tree.Node:
    scanner.skip_blanks()
    if test := read_arithmetic_test(scanner):
        return tree.Loop(test, read_body(scanner))
    names = [read_word(scanner), *_read_words(scanner, "in", "do", "{")]
    scanner.skip_lines()
    words = None
    if scanner.take_bare_word("in"):
        words = tuple(_read_words(scanner))
    elif scanner.take("("):
        words = read_array(scanner).elements
    return tree.For(" ".join(name.literal or name.source for name in names), words, read_body(scanner))


def _read_until_end(scanner: Scanner) -> tree.Node:
    _skip_separators(scanner)
    return _read_body(scanner) if scanner.bare_word() in ("do", "{") else _read_until(scanner, "end")


def _read_repeat(scanner: Scanner) -> tree.Node:
    count = read_word(scanner)
    rounds = tree.Word(
        (tree.Text("{1..", False), tree.Arithmetic(count), tree.Text("}", False)), count.source
    )
    return tree.For("-", (rounds,), _read_body(scanner))


def _read_while(scanner: Scanner, *, until: bool = False) -> tree.Node:
    return tree.Loop(_read_list(scanner, _ends_condition), _read_body(scanner), until)


def _read_if(scanner: Scanner) -> tree.Node:
    branches: list[tuple[tree.Node, tree.Node]] = []
    has_braces = False
    while not branches or scanner.take_bare_word("elif"):
        condition = _read_list(scanner, _ends_condition)
        if has_braces := scanner.take("{"):
            branches.append((condition, _read_group(scanner)))
            scanner.skip_blanks()
        elif scanner.take_bare_word("then"):
            branches.append((condition, _read_list(scanner, lambda last, following: False)))
        else:
            return tree.If((*branches, (condition, _read_list(scanner, _ends_command))), None)
    if scanner.take_bare_word("else"):
        in_braces = has_braces and scanner.skip_lines() == "{" and scanner.take("{")
        return tree.If(tuple(branches), _read_until(scanner, "}" if in_braces else "fi"))
    if not has_braces:
        _expect(scanner, "fi")
    return tree.If(tuple(branches), None)


_READERS: dict[str, Callable[[Scanner], tree.Node]] = {
    "{": _read_block,
    "for": _read_for,
    "select": _read_for,
    "foreach": lambda scanner: _read_for(scanner, _read_until_end),
    "repeat": _read_repeat,
    "while": _read_while,
    "until": lambda scanner: _read_while(scanner, until=True),
    "if": _read_if,
    "function": lambda scanner: read_function(scanner, _read_words(scanner, "{")),
    "()": lambda scanner: read_function(scanner, []),
}
