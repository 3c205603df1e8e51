"""Tokens for compound statements.

What a word means depends on where it stands, so the heads of `for`, `case` and the like are read here.
Whether the tokens come in a valid order is for the grammar to say.
"""

from __future__ import annotations

from handrail.shell.syntax.conditions import read_condition
from handrail.shell.syntax.cursor import COMMAND, REDIRECT, WORD, unexpected
from handrail.shell.syntax.expansions import read_arithmetic_test
from handrail.shell.syntax.scanner import Scanner
from handrail.shell.syntax.tree import Command, Word
from handrail.shell.syntax.words import read_word

CLOSERS = {"(": ")", "{": "}", "if": "fi", "while": "done", "until": "done", "case": "esac"}
LOOP_BODY_CLOSERS = {"do": "done", "{": "}"}
OPENERS = frozenset((*CLOSERS, "for", "select", "[["))
SYNONYMS = {"select": "for", ";|": ";;&"}


def read_reserved(scanner: Scanner, token: str) -> None:
    """Read the reserved word or operator that comes next, with whatever belongs to it."""
    if token in ("!", "time"):
        _read_pipeline_prefix(scanner, token)
    elif token == "(" and (test := read_arithmetic_test(scanner)):
        scanner.emit("((", test)
        _read_redirects(scanner)
    elif token in CLOSERS.values():
        _close(scanner, token)
    else:
        scanner.take(token)
        scanner.emit(SYNONYMS.get(token, token))
        if token in CLOSERS:
            _await(scanner, CLOSERS[token])
        if token in READ_AFTER:
            READ_AFTER[token](scanner)


def _await(scanner: Scanner, closer: str) -> None:
    scanner.budget.descend()
    scanner.unit.awaited.append(closer)


def _close(scanner: Scanner, closer: str) -> None:
    if scanner.unit.awaited[-1:] != [closer]:
        raise unexpected(closer)
    scanner.unit.awaited.pop()
    scanner.budget.ascend()
    scanner.take(closer)
    scanner.emit("esac" if scanner.is_zsh and closer == "}" else closer)  # zsh.py reads all other braces.
    _read_redirects(scanner)


def _read_redirects(scanner: Scanner) -> None:
    redirects = list(iter(scanner.read_redirect, None))
    if redirects and scanner.sees_word():
        raise unexpected(read_word(scanner).source)
    for redirect in redirects + scanner.read_error_pipe():
        scanner.emit(REDIRECT)
        scanner.emit(WORD, redirect)


def _read_pipeline_prefix(scanner: Scanner, first: str) -> None:
    """Any run of `!` and `time` becomes one `!`, or nothing."""
    previous = next((kind for kind, _ in reversed(scanner.unit.tokens) if kind != "\n"), "")
    if previous in ("|", "|&", "coproc"):
        if first == "!":
            raise unexpected(first)
        scanner.read_command()  # Here `time` is the program of that name.
        return
    negated = False
    while (word := scanner.bare_word()) in ("!", "time"):
        scanner.budget.spend()
        negated ^= word == "!"
        for expected in ("!",) if word == "!" else ("time", "-p", "--"):
            scanner.take_bare_word(expected)
            scanner.skip_blanks()
    if negated:
        scanner.emit("!")
    if not scanner.peek() or scanner.next_operator() in ("\n", ";"):
        scanner.emit(COMMAND, Command((), (), ()))


def _read_test(scanner: Scanner) -> None:
    scanner.emit("condition", read_condition(scanner))
    scanner.emit("]]")
    _read_redirects(scanner)


def _read_loop_head(scanner: Scanner) -> None:
    scanner.skip_blanks()
    if test := read_arithmetic_test(scanner):
        scanner.emit("for ((", test)
    else:
        _read_loop_words(scanner)
    if scanner.skip_blanks() in (";", "\n"):
        scanner.take_operator(scanner.peek())
        scanner.emit(";")
    scanner.skip_lines()
    opener = scanner.bare_word()
    if opener not in LOOP_BODY_CLOSERS:
        raise unexpected(opener or scanner.peek())
    scanner.take(opener)
    scanner.emit(opener)
    _await(scanner, LOOP_BODY_CLOSERS[opener])


def _read_loop_words(scanner: Scanner) -> None:
    _emit_name(scanner, read_word(scanner))
    following = scanner.skip_blanks()
    if following == "{":
        raise unexpected(following)
    if following == "\n":
        scanner.skip_lines()
        scanner.emit("\n")
    if scanner.take_bare_word("in"):
        scanner.emit("in")
        while scanner.skip_blanks() and scanner.sees_word():
            scanner.emit(WORD, read_word(scanner))


def _read_case_head(scanner: Scanner) -> None:
    scanner.emit(WORD, read_word(scanner))
    if scanner.skip_lines() == ";" and scanner.is_zsh:
        scanner.advance()
        scanner.skip_lines()
    if scanner.is_zsh and scanner.take_bare_word("{"):
        scanner.unit.awaited[-1] = "}"
    elif not scanner.take_bare_word("in"):
        raise unexpected(scanner.bare_word() or scanner.peek())
    scanner.emit("in")
    _read_patterns(scanner)


def _read_patterns(scanner: Scanner) -> None:
    closer = "".join(scanner.unit.awaited[-1:])
    if closer != "esac" and not (scanner.is_zsh and closer == "}"):
        raise unexpected(scanner.unit.tokens[-1][0])
    scanner.skip_lines()
    if scanner.bare_word() == closer:
        return
    if not (scanner.is_zsh and _starts_with_group(scanner)):
        scanner.take("(")
    separator = "|"
    while separator == "|":
        scanner.emit(WORD, read_word(scanner))
        scanner.skip_blanks()
        separator = scanner.advance()
        if separator not in ("|", ")"):
            raise unexpected(separator)
        scanner.emit(separator)


def _starts_with_group(scanner: Scanner) -> bool:
    """As in `(a|b)c)`, where the first parenthesis is a part of the pattern."""
    start = scanner.at
    is_group = scanner.peek() == "(" and bool(read_word(scanner)) and scanner.peek() in (")", "|")
    scanner.budget.spend_on_rereading(scanner.at - start)
    scanner.at = start
    return is_group


def _read_function_name(scanner: Scanner) -> None:
    name = read_word(scanner)
    _read_empty_parentheses(scanner)
    _emit_function_name(scanner, name)


def read_function_head(scanner: Scanner, name: Word) -> None:
    """`name ()`, which is given to the grammar as `function name`."""
    if not _read_empty_parentheses(scanner):
        raise unexpected("(")
    scanner.emit("function")
    _emit_function_name(scanner, name)


def _emit_function_name(scanner: Scanner, name: Word) -> None:
    _emit_name(scanner, name)
    scanner.emit("\n")  # Or the grammar would take the `(` of a subshell body for that of `()`.


def _read_empty_parentheses(scanner: Scanner) -> bool:
    start = scanner.at
    for parenthesis in "()":
        scanner.skip_blanks()
        if not scanner.take(parenthesis):
            scanner.at = start
            return False
    return True


def _emit_name(scanner: Scanner, name: Word) -> None:
    # Bash never expands the name of a function or of a loop's variable.
    scanner.emit(WORD, name.literal or name.source)


def _skip_coprocess_name(scanner: Scanner) -> None:
    """The first word is a name only if a compound statement follows it."""
    scanner.skip_blanks()
    start = scanner.at
    name = scanner.bare_word()
    scanner.take(name)
    is_followed = scanner.skip_blanks() == "(" or scanner.bare_word() in OPENERS
    if name in OPENERS or not is_followed:
        scanner.at = start


READ_AFTER = {
    "[[": _read_test,
    "for": _read_loop_head,
    "select": _read_loop_head,
    "case": _read_case_head,
    ";;": _read_patterns,
    ";&": _read_patterns,
    ";;&": _read_patterns,
    ";|": _read_patterns,
    "function": _read_function_name,
    "coproc": _skip_coprocess_name,
}
