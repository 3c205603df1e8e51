"""Read a word into typed parts. Its rarer pieces are in `expansions`, which is imported on demand."""

from __future__ import annotations

from handrail.shell.syntax.cursor import (
    METACHARACTERS,
    NAME_CHARACTERS,
    WORD_STOPS,
    is_name,
    unclosed,
    unexpected,
)
from handrail.shell.syntax.tree import Assignment, Parameter, Part, Substitution, Text, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.syntax.scanner import Scanner

SPECIAL_PARAMETERS = frozenset("0123456789@*#?-$!")
EXTGLOB_MARKS = ("?", "*", "+", "@", "!")

# Where an expansion stands. ARGUMENT is in the braces of "${x:-...}": its parts do not count as quoted,
# yet the double quotes around it still decide what single quotes and backslashes mean.
BARE, QUOTED, HEREDOC, ARGUMENT = range(4)


def make_word(parts: list[Part], source: str) -> Word:
    """A word whose neighbouring texts of equal quotedness are joined."""
    if len(parts) == 1:
        return Word((parts[0],), source)
    merged: list[Part] = []
    run: list[str] = []
    for position, part in enumerate(parts, 1):
        if not isinstance(part, Text):
            merged.append(part)
            continue
        run.append(part.value)
        following = parts[position] if position < len(parts) else None
        if not (isinstance(following, Text) and following.quoted == part.quoted):
            merged.append(Text("".join(run), part.quoted))
            run = []
    return Word(tuple(merged), source)


def plain_word(text: str) -> Word:
    return Word((Text(text, False),), text)


def read_word(scanner: Scanner) -> Word:
    """The word that has to come next."""
    following = scanner.skip_blanks()
    if not scanner.sees_word() and not (scanner.is_zsh and following == "("):
        raise unexpected(following)
    return finish_word(scanner, scanner.at, [])


def finish_word(scanner: Scanner, start: int, parts: list[Part]) -> Word:
    while True:
        character = scanner.peek()
        if character not in WORD_STOPS:
            scanner.budget.spend()
            parts.append(Text(scanner.take_until(WORD_STOPS), False))
        elif character not in METACHARACTERS:
            parts += read_quoting(scanner, BARE)
        elif scanner.sees_process_substitution():
            parts.append(read_process_substitution(scanner))
        elif scanner.is_zsh and parts == [Text("=", False)] and scanner.take("("):
            parts = [Substitution("<(", scanner.read_unit(")"), False)]
        elif character == "(" and _opens_group(scanner, parts) and not scanner.sees("()"):
            from handrail.shell.syntax.expansions import read_group

            parts += read_group(scanner, "(", ")")
        elif character == "<" and scanner.number_range():
            scanner.take(scanner.number_range())
            parts.append(Text("[0-9]*", False))  # Any number is taken to be in the range.
        else:
            parts = _leave_closing_brace(scanner, parts) if scanner.is_zsh else parts
            return make_word(parts, scanner.source_since(start))


def _leave_closing_brace(scanner: Scanner, parts: list[Part]) -> list[Part]:
    """In `{print a}` the last character of the word closes the block."""
    last = parts[-1] if parts else None
    if (
        not isinstance(last, Text)
        or last.quoted
        or not last.value.endswith("}")
        or parts == [Text("}", False)]
    ):
        return parts
    bare = "".join(part.value for part in parts if isinstance(part, Text) and not part.quoted)
    if bare.count("}") <= bare.count("{") or scanner.text[scanner.at - 1] != "}":
        return parts
    scanner.at -= 1
    return [*parts[:-1], Text(last.value[:-1], False)]


def _opens_group(scanner: Scanner, parts: list[Part]) -> bool:
    last = parts[-1] if parts else None
    if scanner.is_zsh:
        return not (isinstance(last, Text) and last.value.endswith("="))
    return isinstance(last, Text) and not last.quoted and last.value.endswith(EXTGLOB_MARKS)


def read_assignment(scanner: Scanner) -> Assignment | Word:
    """An assignment, or else the word that stands in its place."""
    start = scanner.at
    name = scanner.take_name()
    parts: list[Part] = [Text(name, False)] if name else []
    if not is_name(name):
        return finish_word(scanner, start, parts)
    index = None
    if scanner.take("["):
        from handrail.shell.syntax.expansions import read_enclosed

        index = read_enclosed(scanner, "[", "]", BARE)
        parts += [Text("[", False), *index.parts, Text("]", False)]
    append = scanner.take("+=")
    if append or scanner.take("="):
        return Assignment(name, _read_value(scanner), append, index)
    return finish_word(scanner, start, parts)


def read_declaration(scanner: Scanner) -> Word:
    """An argument of `declare` and its kin, which may assign an array."""
    start = scanner.at
    word = read_word(scanner)
    name = word.source.partition("=")[0].partition("[")[0].removesuffix("+")
    if scanner.peek() == "(" and word.source.endswith("=") and is_name(name):
        value = _read_value(scanner)
        return make_word([*word.parts, *value.parts], scanner.source_since(start))
    return word


def _read_value(scanner: Scanner) -> Word:
    start = scanner.at
    if scanner.take("("):
        from handrail.shell.syntax.expansions import read_array

        return finish_word(scanner, start, [read_array(scanner)])
    return finish_word(scanner, start, [])


def read_process_substitution(scanner: Scanner) -> Substitution:
    opener = scanner.advance() + scanner.advance()
    return Substitution(opener, scanner.read_unit(")"), False)


def read_quoting(scanner: Scanner, context: int) -> list[Part]:
    """Whatever starts with the quote, backslash, dollar sign or backtick that comes next."""
    scanner.budget.spend()
    character = scanner.advance()
    if character == "\\":
        return [_read_escape(scanner, context)]
    if character == "'":
        text = scanner.take_until("'")
        if not scanner.take_raw():
            raise unclosed("'")
        return [Text(text, True)]
    if character == '"':
        return read_expanding_text(scanner, QUOTED)
    if character == "$":
        return _read_dollar(scanner, context)
    from handrail.shell.syntax.expansions import read_backticks

    return [read_backticks(scanner, context)]


def read_expanding_text(scanner: Scanner, context: int) -> list[Part]:
    """The rest of a double-quoted string, or the whole body of a heredoc."""
    closer = '"' if context == QUOTED else ""
    stops = "\\$`" + closer
    parts: list[Part] = []
    while (character := scanner.peek()) != closer:
        if not character:
            raise unclosed(closer)
        if character in stops:
            parts += read_quoting(scanner, context)
        else:
            parts.append(Text(scanner.take_until(stops), True))
    scanner.advance()
    return parts or [Text("", True)]


def _read_escape(scanner: Scanner, context: int) -> Text:
    character = scanner.take_raw()
    escapable = {BARE: character, QUOTED: '\\$`"', HEREDOC: "\\$`", ARGUMENT: '\\$`"}'}[context]
    return Text(character if character and character in escapable else "\\" + character, True)


def _read_dollar(scanner: Scanner, context: int) -> list[Part]:
    quoted = context in (QUOTED, HEREDOC)
    character = scanner.peek()
    if scanner.is_zsh and character and (character in NAME_CHARACTERS or character in "=~^+#"):
        from handrail.shell.syntax.expansions import read_bare_zsh_parameter

        return [read_bare_zsh_parameter(scanner, quoted)]
    if character in SPECIAL_PARAMETERS:
        return [Parameter(scanner.advance(), quoted)]
    if name := scanner.take_name():
        return [Parameter(name, quoted)]
    if not scanner.sees("((") and scanner.take("("):
        return [Substitution("$(", scanner.read_unit(")"), quoted)]
    if not quoted and scanner.take('"'):
        return read_expanding_text(scanner, QUOTED)
    if character in ("(", "{", "[") or (character == "'" and not quoted):
        from handrail.shell.syntax.expansions import read_dollar_form

        return [read_dollar_form(scanner, context)]
    return [Text("$", quoted)]
