"""Split a program's arguments into flags and operands, by what the packs declare about it."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.rules import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.patterns import Pattern
    from handrail.base.rules import CallTest, Flag, ProgramKey


STATEMENT_LANGUAGES = ("sql", "mongo", "redis")
_FILE_KEYS: tuple[ProgramKey, ...] = ("reads", "writes", "overwrites", "deletes", "changes_permissions")
_TAKE_VALUES: tuple[ProgramKey, ...] = (
    "value_options",
    "shell_options",
    "chdir_options",
    "mount_options",
    "code",
    "script",
    "sends",
    "uploads",
    "target",
    "sets_target",
    *_FILE_KEYS,
)
_POSITIONS = {
    "operands": slice(None),
    "first": slice(1),
    "last": slice(-1, None),
    "all-but-first": slice(1, None),
    "all-but-last": slice(-1),
}
ANY_WORDS = [patterns.glob("**")]
_FOR_UNDO: set[ProgramKey] = {"read_only", "pushes", "undoes"}
_CHOOSING = {"argv", "flags", "operands", "layer"}
_UNDECLARED = Program({})
_MAX_SUBCOMMAND_DEPTH = 8
_ONLY_PRINT = ("--version", "-V", "-?")
_FALSE = ("false", "False", "0", "no", "none")


class Arguments:
    """`rest` is what a wrapper or an interpreter hands on: it is not searched for flags."""

    def __init__(self, argv: Sequence[str], programs: Sequence[Program]) -> None:
        self.argv: Sequence[str] = argv
        self.program = program_name(argv[0])
        self.flags: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        self.rest: Sequence[str] = ()
        self.rest_is_doubtful = False
        self.operands_before_dashes: int | None = None
        # Operands that follow an undeclared option, and so may be its value instead.
        self.doubtful: dict[int, str] = {}
        self._waiting = [each for each in programs if patterns.matches_any(each.argv[0], self.program)]
        self.is_known_program = any(map(_describes, self._waiting))
        self._declared: list[tuple[Program, int]] = []  # each with where its own operands start
        self._takes_value: set[str] = set()
        self._switches: set[str] = set()
        self._global_flags = 0  # how many come before the first operand
        self._single_dash = self._abbreviates = self._has_goals = False
        self._adopt_declarations()
        self._split()
        # Under each key, what the most specific declaration that holds for this call says.
        holding = [each for each, start in self._declared if self.has_all(each, start)]
        self.declaration = Program({key: value for each in holding for key, value in vars(each).items()})
        self.is_declared = any(map(_describes, holding))

    def has(self, *names: str) -> bool:
        return self.has_any([(name, None) for name in names])

    def has_any(self, flags: Sequence[Flag]) -> bool:
        """Each flag is a name, and a pattern for its value or None."""
        for name, wanted in flags:
            if wanted is not None:
                doubtful = [self.operands[at] for at, flag in self.doubtful.items() if self._is(flag, name)]
                if any(patterns.matches(wanted, value) for value in (*self.values(name), *doubtful)):
                    return True
            elif any(self._is(flag, name) and not self._is_off(flag, value) for flag, value in self.flags):
                return True
        return False

    def has_all(self, table: CallTest | Program, start: int) -> bool:
        """Whether the `flags` and `operands` of a rule or a declaration hold."""
        if not all(map(self.has_any, table.flags or ())):
            return False
        wanted = table.operands
        return not wanted or any(patterns.matches_any(wanted, each) for each in self.operands[start:])

    def values(self, *names: str) -> list[str]:
        return [v for flag, v in self.flags if v is not None and any(self._is(flag, name) for name in names)]

    def subcommand_values(self, *names: str) -> list[str]:
        """Only those after the subcommand: `git -C x switch -C y` means two things by -C."""
        return [
            value for flag, value in self.flags[self._global_flags :] if value is not None and flag in names
        ]

    def folders(self) -> list[str]:
        return self.global_values("chdir_options", *self.declaration.chdir_options or ())

    def global_values(self, key: ProgramKey, *options: str) -> list[str]:
        """Wherever the option stands, unless a subcommand below that of the key has its own use for it."""
        depth = self._with_key(key)[1]
        taken = {option for each, end in self._declared if end > depth for option in each.value_options or ()}
        return [
            value
            for position, (flag, value) in enumerate(self.flags)
            if value is not None and flag in options and (position < self._global_flags or flag not in taken)
        ]

    def match_words(self, words: Sequence[Sequence[Pattern]], start: int = 0) -> int | None:
        """Where the operands go on after these subcommand words, or None if they are not there."""
        if not words:
            return start
        if words[0] == ANY_WORDS:
            stop = min(len(self.operands), _MAX_SUBCOMMAND_DEPTH) + 1
            ends = (self.match_words(words[1:], position) for position in range(start, stop))
            return next((end for end in ends if end is not None), None)
        for position in range(start, len(self.operands)):
            if patterns.matches_any(words[0], self.operands[position]):
                end = self.match_words(words[1:], position + 1)
                if end is not None:
                    return end
            if position not in self.doubtful and not (self._has_goals and self._with_key("goals")[0].goals):
                break
        return None

    def own_operands(self, key: ProgramKey) -> list[str]:
        """The operands after the subcommand for which this key is declared."""
        return self.operands[self._with_key(key)[1] :]

    def select(self, key: ProgramKey) -> list[str]:
        """The arguments that the selectors under this key name."""
        if not (selectors := vars(self.declaration).get(key)):
            return []
        operands, selected = self.own_operands(key), []
        if key in _FILE_KEYS and not self.declaration.runs:
            operands = [*operands, *self.rest]  # awk's files follow its code
        for selector in selectors:
            if selector in _POSITIONS:
                selected += operands[_POSITIONS[selector]]
            elif selector[0] == "-":
                selected += self.values(selector)
            else:
                selected += [operand[len(selector) :] for operand in operands if operand.startswith(selector)]
        return selected

    @property
    def is_dry_run(self) -> bool:
        # The BSD rm takes a late --help for a file name, and deletes the rest.
        if self.has("--help") and not self.select("deletes"):
            return True
        if len(self.argv) == 2 and self.argv[1] in _ONLY_PRINT:
            return True
        declared = (flag for each, _ in self._declared for flag in each.dry_run or ())
        return any(self.has_any([flag]) and self._is_meant(flag[0]) for flag in declared)

    @property
    def is_recursive(self) -> bool:
        return self.declaration.recursive or self.has_any(self.declaration.recursive_flags or ())

    def _is_meant(self, name: str) -> bool:
        """Not the flag in `--dry-run false`, nor a letter of a value, as the -h in `-Lhome` is."""
        if len(name) == 2 and not any(_may_hold_switch(word, name) for word in self.argv):
            return False
        return not any(flag == name and self.operands[at] == "false" for at, flag in self.doubtful.items())

    def _with_key(self, key: ProgramKey) -> tuple[Program, int]:
        """The most specific declaration with this key that holds for the arguments read so far."""
        for found in reversed(self._declared):
            if key in vars(found[0]) and self.has_all(*found):
                return found
        return _UNDECLARED, 0

    def _is(self, flag: str, name: str) -> bool:
        if flag == name or (self._single_dash and flag.lstrip("-") == name.lstrip("-")):
            return True
        is_declared = flag in self._switches or flag in self._takes_value
        return self._abbreviates and len(flag) > 3 and name.startswith(flag) and not is_declared

    def _is_off(self, flag: str, value: str | None) -> bool:
        return value in _FALSE and flag not in self._takes_value

    def _adopt_declarations(self) -> None:
        for declaration in list(self._waiting):
            end = self.match_words(declaration.argv[1:])
            if end is None:
                continue
            self._waiting.remove(declaration)
            self._declared.append((declaration, end))
            self._takes_value.update(
                option for key in _TAKE_VALUES for option in vars(declaration).get(key, ())
            )
            self._switches.update(declaration.switches or ())
            self._takes_value.difference_update(declaration.switches or ())
            self._has_goals |= bool(declaration.goals)
            self._single_dash |= bool(declaration.single_dash)
            self._abbreviates |= bool(declaration.abbreviates)

    def _split(self) -> None:
        position, undeclared = 1, ""
        while position < len(self.argv):
            word = self.argv[position]
            position += 1
            if self.operands_before_dashes is None and word == "--":
                self.operands_before_dashes, undeclared = len(self.operands), ""
            elif self.operands_before_dashes is None and self._is_option(word):
                undeclared, wants_value = self._read_option(word)
                # In `-pSECRET -e`, the last letter only looks like an option that wants a value.
                is_cluster = self.flags[-1][0] != word
                following = self.argv[position : position + 1]
                if wants_value and following and not (is_cluster and self._is_option(following[0])):
                    self.flags[-1] = (self.flags[-1][0], self.argv[position])
                    position += 1
            elif self._starts_command(word):
                self.rest, self.rest_is_doubtful = self.argv[position - 1 :], bool(undeclared)
                return
            else:
                self._add_operand(word, undeclared)
                if self._ends_with_script():
                    self.rest = self.argv[position:]
                    return
                undeclared = ""

    def _is_option(self, word: str) -> bool:
        is_shell_option = word[:1] == "+" and self._with_key("language")[0].language == "shell"
        return len(word) > 1 and (word[0] == "-" or is_shell_option)

    def _read_option(self, word: str) -> tuple[str, bool]:
        """The option if nothing is known of it, and whether the next word is its value."""
        name, equals, value = word.partition("=")
        if word.startswith("--") or self._single_dash or name in self._takes_value or name in self._switches:
            self.flags.append((name, value if equals else None))
            if equals:
                return "", False
            if self._single_dash:
                name = next((s for s in (name[1:], "-" + name) if s in self._takes_value), name)
        else:
            for position, letter in enumerate(word[1:], 2):
                name = "-" + letter
                if name in self._takes_value and word[position:]:
                    self.flags.append((name, word[position:]))
                    return "", False
                self.flags.append((name, None))
        wants_value = name in self._takes_value
        return "" if wants_value or name in self._switches else name, wants_value

    def _add_operand(self, word: str, undeclared: str) -> None:
        if undeclared:
            self.doubtful[len(self.operands)] = undeclared
        if not self.operands:
            self._global_flags = len(self.flags)
        self.operands.append(word)
        if len(self.operands) <= _MAX_SUBCOMMAND_DEPTH:
            self._adopt_declarations()

    def _starts_command(self, word: str) -> bool:
        wrapper, start = self._with_key("runs")
        if not wrapper.runs or len(self.operands) - start < (wrapper.skip_operands or 0):
            return False
        # A subcommand of the wrapper's own, as in `dotenv run`, goes before a command of that name.
        depth = len(self.operands) + 1
        later = (each.argv[depth] for each in self._waiting if len(each.argv) == depth + 1)
        return bool(start) or not any(patterns.matches_any(choices, word) for choices in later)

    def _ends_with_script(self) -> bool:
        if self._with_key("language")[0].language in (None, *STATEMENT_LANGUAGES):
            return False
        if "first" in (self._with_key("script")[0].script or ()) and self.own_operands("script"):
            return True
        return "first" in (self._with_key("code")[0].code or ()) and bool(self.own_operands("code"))


def _describes(program: Program) -> bool:
    """That `test` only reads says nothing of a project's ./scripts/test."""
    keys = vars(program).keys()
    return keys.isdisjoint(_FOR_UNDO) or not keys - _FOR_UNDO <= _CHOOSING


def _may_hold_switch(word: str, name: str) -> bool:
    if word == name or name == "-h":
        return word == name
    is_cluster = word[:1] == "-" and word[1:].isalnum() and name[1] in word
    return is_cluster or word.startswith(name)


def program_name(word: str) -> str:
    """`prisma` for node_modules/.bin/prisma, prisma@5 and PRISMA.exe: a Mac's disk ignores case."""
    folder, _, name = word.lower().removesuffix(".exe").rpartition("/")
    if folder.startswith("@") and name.partition("@")[0] == "cli":  # the package @vue/cli
        return folder[1:]
    return name.partition("@")[0].partition("==")[0] or name
