"""Turn words into arguments as bash does: braces, `~`, parameters, substitutions, splitting, globs."""

from __future__ import annotations

import os

from handrail.base.errors import UnreadableError
from handrail.base.fields import Fields, replace
from handrail.effects.listings import GlobMatches
from handrail.effects.markers import UNKNOWN, UNSET, is_known
from handrail.shell.expand import globs
from handrail.shell.expand.pieces import BARE, EXPANDED, NEXT, QUOTED, as_pattern
from handrail.shell.syntax.tree import Arithmetic, Array, Parameter, Substitution, Text, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from handrail.programs.call import Value
    from handrail.shell.evaluator import Evaluator
    from handrail.shell.expand.pieces import Piece
    from handrail.shell.state import Frame, Shell
    from handrail.shell.syntax.tree import Part

MAX_ARGUMENTS = 100_000
MAX_VALUE_CHARACTERS = 8 << 20
_SPECIAL = frozenset("*?[{~(^")


class Expander(Fields):
    """Expands the words of one command. `shell` follows what the expansions themselves do."""

    evaluator: Evaluator
    shell: Shell
    frame: Frame

    def arguments(self, words: Iterable[Word]) -> list[str]:
        arguments: list[str] = []
        for word in words:
            parts = word.parts
            if all(
                isinstance(part, Text) and (part.quoted or _SPECIAL.isdisjoint(part.value)) for part in parts
            ):
                arguments.append(word.literal or "")
                continue
            for alternative in self._alternatives(parts):
                for field in self._fields(self.pieces(alternative)):
                    arguments += self._glob(field)
                if len(arguments) > MAX_ARGUMENTS:
                    raise UnreadableError(f"it expands to more than {MAX_ARGUMENTS:,} arguments")
        return arguments

    def command(self, words: Sequence[Word]) -> list[str]:
        if not (self.shell.is_zsh and words and words[0].literal == "noglob"):
            return self.arguments(words)
        options = self.shell.options
        self.shell = replace(self.shell, options=options | {"noglob"})
        arguments = self.arguments(words[1:])
        self.shell = replace(self.shell, options=options)
        return arguments

    def text(self, word: Word) -> str:
        """Without splitting or globbing, as in an assignment."""
        return "".join(" " if kind == NEXT else text for text, kind in self.pieces(word.parts))

    def pattern(self, word: Word) -> str:
        """For fnmatch: a quoted wildcard matches only itself."""
        return as_pattern(self.pieces(word.parts))

    def number(self, expression: Word) -> int | None:
        from handrail.shell.expand import arithmetic

        parts = [Text(UNKNOWN, True) if _is_random(part) else part for part in expression.parts]
        text = self.text(Word(tuple(parts), expression.source))
        value, self.shell = arithmetic.evaluate(text, self.shell)
        return value

    def value(self, word: Word) -> Value:
        last = word.parts[-1] if word.parts else None
        if not isinstance(last, Array):
            return self.text(word)
        items = tuple(self.arguments(last.elements))
        return (UNKNOWN,) if any(each.source.startswith("[") for each in last.elements) else items

    def pieces(self, parts: Sequence[Part]) -> list[Piece]:
        pieces: list[Piece] = []
        for position, part in enumerate(parts):
            if isinstance(part, Text):
                pieces += self._text(part, position == 0, position == len(parts) - 1)
            elif isinstance(part, Parameter):
                from handrail.shell.expand import parameters

                pieces += parameters.expand(part, self)
            elif isinstance(part, Substitution):
                printed, self.shell = self.evaluator.substitute(part, self.shell, self.frame)
                pieces.append((printed, QUOTED if part.quoted else EXPANDED))
            elif isinstance(part, Arithmetic):
                number = self.number(part.expression)
                pieces.append((UNKNOWN if number is None else str(number), QUOTED))
            elif isinstance(part, Array):
                for word in part.elements:
                    self.text(word)  # for the substitutions inside
                pieces.append((UNKNOWN, QUOTED))
        if sum(len(text) for text, _ in pieces) > MAX_VALUE_CHARACTERS:
            raise UnreadableError(f"a value in it grows past {MAX_VALUE_CHARACTERS >> 20} MB")
        return pieces

    def _alternatives(self, parts: Sequence[Part]) -> Iterable[Sequence[Part]]:
        for at, part in enumerate(parts):
            if isinstance(part, Parameter) and "^" in part.flags:  # zsh's `${^names}.txt`
                items = [
                    [Text(item, True)] for item in self.arguments([Word((replace(part, flags=""),), "")])
                ]
                rests = list(self._alternatives(parts[at + 1 :]))
                return ([*parts[:at], *item, *rest] for item in items for rest in rests)
        bare = "".join(part.value for part in parts if isinstance(part, Text) and not part.quoted)
        if "{" not in bare or not ("," in bare or ".." in bare):
            return [parts]
        from handrail.shell.expand import braces

        return braces.expand([self._bound(part) for part in parts] if self.shell.is_zsh else parts)

    def _bound(self, part: Part) -> Part:
        """zsh expands the `$n` of `{1..$n}` before the braces."""
        if not isinstance(part, (Parameter, Arithmetic)):
            return part
        text = self.text(Word((part,), ""))
        return Text(text, False) if text.isdecimal() else part

    def _text(self, part: Text, is_first: bool, is_last: bool) -> list[Piece]:
        if part.quoted:
            return [(part.value, QUOTED)]
        name, equals, value = part.value.partition("=")
        if not (equals and name.isidentifier()):
            name, equals, value = "", "", part.value
        prefix, slash, rest = value.partition("/")
        if not (is_first and prefix.startswith("~") and (slash or is_last)):
            return [(part.value, BARE)]
        return [(name + equals, BARE), (self._tilde(prefix), QUOTED), (slash + rest, BARE)]

    def _tilde(self, prefix: str) -> str:
        variable = {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(prefix)
        # With HOME unset, bash asks the password database.
        if variable and (variable != "HOME" or self.shell.text("HOME") not in ("", UNSET)):
            return self.shell.text(variable)
        return os.path.expanduser(prefix) if is_known(prefix) else UNKNOWN

    def _fields(self, pieces: list[Piece]) -> Iterator[list[Piece]]:
        separators = self.shell.text("IFS")
        cuts = dict.fromkeys(map(ord, separators), "\0")
        field: list[Piece] = []
        for text, kind in pieces:
            chunks = text.translate(cuts).split("\0") if kind == EXPANDED else [text]
            for position, chunk in enumerate(["", ""] if kind == NEXT else chunks):
                if position and field:
                    yield field
                    field = []
                if chunk or kind == QUOTED:
                    field.append((chunk, kind))
        if field:
            yield field

    def _glob(self, field: list[Piece]) -> list[str]:
        text = "".join(chunk for chunk, _ in field)
        is_pattern = any(kind != QUOTED and not set("*?[(^").isdisjoint(chunk) for chunk, kind in field)
        if not is_pattern or text == "[" or self.frame.machine != "local" or "noglob" in self.shell.options:
            return [text]
        pattern, shell = as_pattern(field), self.shell
        if not self.evaluator.trace.listings.keys().isdisjoint(pattern):
            source = self.evaluator.source([":"], shell, self.frame)
            return [self.evaluator.trace.marker(GlobMatches(source, [pattern]))]
        may_vanish = is_known(shell.cwd + pattern)
        unmatched = [] if may_vanish and "nullglob" in shell.options else [text]
        if not shell.is_zsh:
            return globs.expand(pattern, shell.cwd, shell.history, shell.options) or unmatched
        from handrail.shell.expand import zsh

        pattern, qualifiers = zsh.split_qualifiers(pattern, is_extended="extendedglob" in shell.options)
        options = (
            ["globstar", "dotglob"] if "D" in qualifiers or "globdots" in shell.options else ["globstar"]
        )
        names = globs.expand(pattern, shell.cwd, shell.history, options)
        names = [name for name in names if zsh.qualifies(os.path.join(shell.cwd, name), qualifiers)]
        return names or ([] if "N" in qualifiers and may_vanish else unmatched)


def _is_random(part: Part) -> bool:
    """Elsewhere it stands for a name that no file has."""
    return isinstance(part, Parameter) and part.name in ("RANDOM", "$")
