"""The rarer pieces of a word: `${...}`, arithmetic, backticks, arrays and bracketed groups."""

from __future__ import annotations

from handrail.shell.syntax import words
from handrail.shell.syntax.cursor import QUOTING, MalformedError, unclosed
from handrail.shell.syntax.tree import Arithmetic, Array, Parameter, Part, Substitution, Test, Text, Word
from handrail.shell.syntax.words import ARGUMENT, BARE, HEREDOC, QUOTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.syntax.scanner import Scanner

LONG_OPERATORS = (":-", ":=", ":+", ":?", "##", "%%", "//", "/#", "/%", "^^", ",,", "~~")
VALUE_OPERATORS = (":-", ":=", ":+", "-", "=", "+")
PREFIX_OPERATORS = {"#": "length", "!": "indirect"}
ZSH_MODIFIERS = "htreluqaAP"
ENCLOSED_STOPS = QUOTING + "()[]}<>"


def read_dollar_form(scanner: Scanner, context: int) -> Part:
    """What follows the `$` of `${`, `$((`, `$[` or `$'`."""
    if arithmetic := read_arithmetic(scanner):
        return arithmetic
    opener = scanner.advance()
    if opener == "(":
        return Substitution("$(", scanner.read_unit(")"), context in (QUOTED, HEREDOC))
    if opener == "[":
        return Arithmetic(read_enclosed(scanner, "[", "]", ARGUMENT))
    if opener == "{":
        return _read_parameter(scanner, context)
    from handrail.shell.syntax.escapes import decode

    return Text(decode(_read_escaped_until(scanner, "'", removable="")), True)


def read_arithmetic(scanner: Scanner) -> Arithmetic | None:
    """`((...))`, or None without moving: `((a); b)` turns out to be two subshells."""
    start, heredoc_count = scanner.at, len(scanner.heredocs)
    if start in scanner.not_arithmetic or not scanner.take("(("):
        return None
    expression = read_enclosed(scanner, "(", ")", ARGUMENT)
    if scanner.take(")"):
        return Arithmetic(expression)
    scanner.budget.spend_on_rereading(scanner.at - start)
    scanner.not_arithmetic.add(start)
    scanner.at = start
    del scanner.heredocs[heredoc_count:]
    return None


def read_arithmetic_test(scanner: Scanner) -> Test | None:
    arithmetic = read_arithmetic(scanner)
    return Test.of_arithmetic(arithmetic.expression) if arithmetic else None


def _read_parameter(scanner: Scanner, context: int) -> Parameter:
    if scanner.peek() in (" ", "\t", "\n", "|"):
        raise MalformedError("`${ ...; }` is an error before bash 5.3, and is not supported")
    flags = _read_zsh_flags(scanner) if scanner.is_zsh else ""
    operator = _read_prefix_operator(scanner)
    name = scanner.take_name() or _read_special_name(scanner)
    is_nested = scanner.is_zsh and not name and scanner.peek() in ("$", '"')
    inner = words.read_quoting(scanner, BARE)[-1] if is_nested else None
    index = read_enclosed(scanner, "[", "]", BARE) if scanner.take("[") else None
    argument = None
    if not scanner.take("}"):
        operator = operator or _read_operator(scanner)
        # Quotes in a pattern work as usual, even when the whole expansion is in double quotes.
        is_inside_quotes = context != BARE and operator in VALUE_OPERATORS
        argument = read_enclosed(scanner, "", "}", ARGUMENT if is_inside_quotes else BARE)
    return Parameter(name, context in (QUOTED, HEREDOC), operator, argument, index, flags, inner)


def _read_zsh_flags(scanner: Scanner) -> str:
    enclosed = read_enclosed(scanner, "(", ")", BARE).source if scanner.take("(") else ""
    return enclosed + scanner.take_run("=~^+")


def read_bare_zsh_parameter(scanner: Scanner, quoted: bool) -> Part:
    """zsh takes an index and modifiers without braces too, as in `$files[1]:h`."""
    flags, is_length, name = scanner.take_run("=~^+"), scanner.take("#"), scanner.take_name()
    if is_length:
        return Parameter(name, quoted, "length") if name else Parameter("#", quoted)
    if not name:
        return Text("$" + flags, quoted)
    index = read_enclosed(scanner, "[", "]", BARE) if scanner.take("[") else None
    modifiers = []
    while modifier := next((letter for letter in ZSH_MODIFIERS if scanner.take(":" + letter)), ""):
        modifiers.append(modifier)
    if not modifiers:
        return Parameter(name, quoted, index=index, flags=flags)
    return Parameter(name, quoted, ":", words.plain_word(":".join(modifiers)), index, flags)


def _read_prefix_operator(scanner: Scanner) -> str:
    """The `#` of `${#name}`, but not of `${#}` or `${#:-0}`, where it is the name. Likewise `!`."""
    start = scanner.at
    operator = PREFIX_OPERATORS.get(scanner.advance(), "")
    after_prefix = scanner.at
    has_name = operator and (scanner.take_name() or (_read_special_name(scanner) and scanner.take("}")))
    scanner.at = after_prefix if has_name else start
    return operator if has_name else ""


def _read_special_name(scanner: Scanner) -> str:
    is_expansion = scanner.sees("$(") or scanner.sees("${")
    return scanner.advance() if scanner.peek() in words.SPECIAL_PARAMETERS and not is_expansion else ""


def _read_operator(scanner: Scanner) -> str:
    for operator in LONG_OPERATORS:
        if scanner.take(operator):
            return operator
    # An unknown operator fails only if it is reached, and scripts do keep branches for zsh.
    return "invalid" if scanner.peek() in QUOTING else scanner.advance()


def read_group(scanner: Scanner, opener: str, closer: str) -> list[Part]:
    """Brackets in which blanks and operators are part of the word, as in `@(a|b)`."""
    scanner.take(opener)
    return [Text(opener, False), *read_enclosed(scanner, opener, closer, BARE).parts, Text(closer, False)]


def read_enclosed(scanner: Scanner, opener: str, closer: str, context: int) -> Word:
    """All up to the matching `closer`, which is passed but left out. Without an `opener`, nothing nests."""
    scanner.budget.descend()
    start = scanner.at
    parts: list[Part] = []
    unmatched = 0
    # In an ARGUMENT, single quotes hide brackets and double quotes, but they stay and stop no expansion.
    hidden = False
    while (character := scanner.peek()) != closer or unmatched or hidden:
        if not character:
            raise unclosed("'" if hidden else closer)
        scanner.budget.spend()
        if character == "'" and context == ARGUMENT:
            hidden = not hidden
            parts.append(Text(scanner.advance(), False))
        elif hidden and (character == '"' or scanner.sees("$'")):
            parts.append(Text(scanner.advance(), False))
        elif character in QUOTING:
            parts += words.read_quoting(scanner, context)
        elif context == BARE and closer != "]" and scanner.sees_process_substitution():
            parts.append(words.read_process_substitution(scanner))
        else:
            unmatched += 0 if hidden else (character == opener) - (character == closer)
            parts.append(Text(scanner.advance() + scanner.take_until(ENCLOSED_STOPS), False))
    word = words.make_word(parts, scanner.source_since(start))
    scanner.advance()
    scanner.budget.ascend()
    return word


def read_backticks(scanner: Scanner, context: int) -> Substitution:
    body = _read_escaped_until(scanner, "`", removable='\\$`"' if context == QUOTED else "\\$`")
    scanner.budget.descend()
    node = scanner.nested(body).read_unit()
    scanner.budget.ascend()
    return Substitution("$(", node, context in (QUOTED, HEREDOC))


def _read_escaped_until(scanner: Scanner, closer: str, removable: str) -> str:
    """Raw text up to an unescaped `closer`. A backslash before one of `removable` is dropped."""
    pieces = [scanner.take_until("\\" + closer)]
    while (character := scanner.take_raw()) != closer:
        escaped = scanner.take_raw()
        if not escaped:
            raise unclosed(closer)
        scanner.budget.spend()
        pieces.append(escaped if escaped in removable else character + escaped)
        pieces.append(scanner.take_until("\\" + closer))
    return "".join(pieces)


def read_array(scanner: Scanner) -> Array:
    """The rest of `(a b [key]=c)`."""
    elements = []
    while (character := scanner.skip_lines()) != ")":
        if not character:
            raise unclosed(")")
        if character == "[":
            start = scanner.at
            elements.append(words.finish_word(scanner, start, read_group(scanner, "[", "]")))
        else:
            elements.append(words.read_word(scanner))
    scanner.advance()
    return Array(tuple(elements))
