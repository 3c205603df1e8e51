"""A position in shell text, and the limits on reading it."""

from __future__ import annotations

from handrail.base.errors import UnreadableError

MAX_CHARACTERS = 4_000_000
MAX_DEPTH = 40
MAX_TOKENS = 150_000  # Operators, words and the pieces of words.
CHARACTERS_PER_TOKEN = 64  # The price of text that has to be read a second time.
TOKENS_PER_HEREDOC_LINE = 0.25

CONTINUATION = "\\\n"
METACHARACTERS = " \t\n;&|()<>"
QUOTING = "\\'\"$`"
WORD_STOPS = METACHARACTERS + QUOTING
NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
LOOKAHEAD = 80  # A run is measured in slices: slicing all the rest each time would be quadratic.

# The kinds of token that are not spelt as in the text.
COMMAND, WORD, REDIRECT = "<command>", "<word>", "<redirect>"
TOKEN_NAMES = {"": "end of text", "\n": "line break", COMMAND: "command", WORD: "word", REDIRECT: "redirect"}


class MalformedError(UnreadableError):
    """Bash would report an error here too."""


def unexpected(token: str) -> MalformedError:
    shown = TOKEN_NAMES.get(token, f"`{token[:40]}`")
    return MalformedError(f"shell syntax error: unexpected {shown}")


def unclosed(closer: str) -> MalformedError:
    return MalformedError(f"shell syntax error: a closing `{closer}` is missing")


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


class Budget:
    """What one parse has used, across all the texts nested in it."""

    def __init__(self) -> None:
        self.depth = 0
        self.tokens = 0.0

    def spend(self, tokens: float = 1) -> None:
        self.tokens += tokens
        if self.tokens > MAX_TOKENS:
            raise UnreadableError(f"the shell text has more than {MAX_TOKENS:,} tokens")

    def spend_on_rereading(self, characters: int) -> None:
        self.spend(characters // CHARACTERS_PER_TOKEN)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError(f"the shell text is nested more than {MAX_DEPTH} levels deep")

    def ascend(self) -> None:
        self.depth -= 1


class Cursor:
    """Like bash, it sees through a backslash and line break anywhere, even inside `&&` or a name."""

    def __init__(self, text: str, budget: Budget, is_zsh: bool) -> None:
        self.text = text
        self.is_zsh = is_zsh
        self.budget = budget
        self.at = 0
        self._masks: dict[str, str] = {}

    def peek(self) -> str:
        """The next character, or "" at the end."""
        at = self.at
        while (character := self.text[at : at + 1]) == "\\" and self.text.startswith(CONTINUATION, at):
            self.budget.spend()
            at = self.at = at + len(CONTINUATION)
        return character

    def advance(self) -> str:
        character = self.peek()
        self.at += len(character)
        return character

    def take(self, expected: str) -> bool:
        """Move past `expected` if it comes next."""
        start = self.at
        for character in expected:
            if self.advance() != character:
                self.at = start
                return False
        return True

    def sees(self, expected: str) -> bool:
        start = self.at
        found = self.take(expected)
        self.at = start
        return found

    def take_raw(self) -> str:
        """The character after a backslash, which never starts a continuation."""
        character = self.text[self.at : self.at + 1]
        self.at += len(character)
        return character

    def take_until(self, stops: str) -> str:
        """Move to the next of several characters. One `find` in a masked copy does it without `re`."""
        mask = self._masks.get(stops)
        if mask is None:
            mask = self.text + stops[0]
            for stop in stops[1:]:
                mask = mask.replace(stop, stops[0])
            self._masks[stops] = mask
        start, self.at = self.at, mask.find(stops[0], self.at)
        return self.text[start : self.at]

    def take_run(self, alphabet: str) -> str:
        pieces = []
        while (character := self.peek()) and character in alphabet:
            ahead = self.text[self.at : self.at + LOOKAHEAD]
            pieces.append(ahead[: len(ahead) - len(ahead.lstrip(alphabet))])
            self.at += len(pieces[-1])
        return "".join(pieces)

    def take_name(self) -> str:
        return self.take_run(NAME_CHARACTERS)

    def bare_word(self) -> str:
        """The next word if it has no quotes or expansions, as a reserved word must. Does not move."""
        start = self.at
        pieces = [self.take_until(WORD_STOPS)]
        while (following := self.peek()) not in WORD_STOPS:
            pieces.append(self.take_until(WORD_STOPS))
        is_whole = following in METACHARACTERS and not self.sees_process_substitution()
        self.at = start
        return "".join(pieces) if is_whole else ""

    def take_bare_word(self, expected: str) -> bool:
        return self.bare_word() == expected and self.take(expected)

    def sees_process_substitution(self) -> bool:
        return (character := self.peek()) in ("<", ">") and self.sees(character + "(")

    def sees_word(self) -> bool:
        if (character := self.peek()) not in METACHARACTERS:
            return True
        return character in ("<", ">") and (self.sees_process_substitution() or bool(self.number_range()))

    def number_range(self) -> str:
        """zsh's glob `<1-20>`, if it comes next. Does not move."""
        if not self.is_zsh or self.peek() != "<":
            return ""
        bounds, closer, _ = self.text[self.at + 1 : self.at + LOOKAHEAD].partition(">")
        return f"<{bounds}>" if closer and bounds.strip("0123456789") == "-" else ""

    def skip_blanks(self) -> str:
        """Move past blanks and a comment, and return the character that follows."""
        if (character := self.peek()) not in (" ", "\t", "#"):
            return character
        self.take_run(" \t")
        if self.peek() == "#":
            self.take_until("\n")
        return self.peek()

    def source_since(self, start: int) -> str:
        end = self.at
        while self.text.endswith(CONTINUATION, start, end):
            end -= len(CONTINUATION)
        return self.text[start:end]
