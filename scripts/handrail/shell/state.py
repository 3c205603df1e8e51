"""The state of a shell. Where a line may go on in several states, there is one Shell for each."""

from __future__ import annotations

from handrail.base.fields import Fields, replace
from handrail.effects.markers import UNKNOWN, UNSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Final, Literal

    from handrail.effects.on_files import PathEffect
    from handrail.effects.source import Machine, Source, Stream
    from handrail.programs.call import Value
    from handrail.shell.syntax.tree import Node

    Status = Literal["ok", "failed", "either", "likely"]

OK: Final = "ok"
FAILED: Final = "failed"
EITHER: Final = "either"
LIKELY: Final = "likely"  # counts as success, yet what would follow its failure is judged too
_OF_TRUTH: dict[bool | None, Status] = {True: OK, False: FAILED, None: EITHER}
MAX_STATES = 8
# Set by bash itself, and never the name of anything that matters.
_OWN_VARIABLES = {"$": "99999", "BASHPID": "99999", "PPID": "99998", "RANDOM": "31313", "IFS": " \t\n"}
_UNPREDICTABLE = "? ! - _ UID EUID SECONDS LINENO OSTYPE HOSTNAME BASH_VERSION".split()
# A variable of our own, with one character for each option that getopts has given.
OPTIONS_TAKEN = "getopts taken"


class Shell(Fields):
    cwd: str
    environment: Mapping[str, str]
    variables: Mapping[str, Value] = {}  # those that the line itself sets
    exported: frozenset[str] = frozenset()
    locals: frozenset[str] = frozenset()
    functions: Mapping[str, Node] = {}
    script: str = "bash"
    positional: tuple[str, ...] = ()
    options: frozenset[str] = frozenset()
    directories: tuple[str, ...] = ()
    traps: tuple[str, ...] = ()
    history: PathEffect | None = None
    # One entry for each save that has failed on the way here: the path that it did not make, or "".
    failed_saves: tuple[str, ...] = ()
    jump: str = ""  # break, continue, return or exit
    status: Status = OK
    before: Shell | None = None  # with LIKELY: the shell if the command had failed

    def lookup(self, name: str) -> Value | None:
        """None for a positional parameter that is not there."""
        if name in self.variables:
            return self.variables[name]
        if name in ("0", "BASH_SOURCE"):
            return self.script
        if name.isdigit():
            return self.positional[int(name) - 1] if int(name) <= len(self.positional) else None
        if name in ("@", "*"):
            return self.positional
        if name == "#":
            return str(len(self.positional))
        if name == "PWD":
            return self.cwd
        if name == "?" and self.status == FAILED and self.failed_saves:
            return "1"
        if name in _UNPREDICTABLE:
            return UNKNOWN
        return _OWN_VARIABLES.get(name) or self.environment.get(name, UNSET)

    @property
    def is_zsh(self) -> bool:
        return "zsh" in self.options

    @property
    def options_taken(self) -> int:
        return len(str(self.variables.get(OPTIONS_TAKEN, "")))

    def text(self, name: str) -> str:
        value = self.lookup(name) or ""
        return value if isinstance(value, str) else value[0]

    def assign(self, assignments: Mapping[str, Value], *, export: bool = False) -> Shell:
        if not assignments:
            return self
        exported = (
            self.exported.union(assignments) if export or "allexport" in self.options else self.exported
        )
        return replace(self, variables={**self.variables, **assignments}, exported=exported)

    def ending(self, status: Status) -> Shell:
        return replace(self, status=status)

    def deciding(self, truth: bool | None) -> Shell:
        """After a test, whose answer may not be known."""
        return self.ending(_OF_TRUTH[truth])

    def has_failed_to_save(self, start: Shell) -> bool:
        """Whether it has this status because a save has failed since that state."""
        return self.status == FAILED and len(self.failed_saves) > len(start.failed_saves)

    def returning_to(self, caller: Shell) -> Shell:
        """At the end of a function or a sourced file."""
        return replace(self, positional=caller.positional, jump="" if self.jump == "return" else self.jump)

    def child(self, cwd: str) -> Shell:
        """What a new process starts with."""
        inherited = {n: v for n, v in self.variables.items() if n in self.exported or n in self.environment}
        return Shell(cwd, self.environment, history=self.history, failed_saves=self.failed_saves).assign(
            inherited, export=True
        )

    def after_process(self, ends: list[Shell]) -> list[Shell]:
        """This shell when another process has ended in these states: only its effects and status remain."""
        states = [
            replace(self, history=end.history, failed_saves=end.failed_saves, status=end.status, before=self)
            for end in ends
        ]
        return merge(sorted(states, key=lambda state: state.status == FAILED))

    def is_like(self, other: Shell, names: Sequence[str]) -> bool:
        pairs = ((getattr(self, name), getattr(other, name)) for name in names)
        return all(own is others or own == others for own, others in pairs)


_OF_EFFECTS = ("history", "failed_saves")
_OF_SHELL = [name for name in Shell._names if name not in (*_OF_EFFECTS, "status", "before", "environment")]
_COMPARED = [*_OF_EFFECTS, *_OF_SHELL]


class Frame(Fields):
    """Where a piece of shell text runs."""

    stdin: Stream
    stdout: Stream
    caller: Source | None = None
    depth: int = 0  # of scripts, wrappers and other nested text
    active: tuple[str, ...] = ()  # functions and scripts being followed, against recursion
    in_script: bool = False
    is_inline: bool = False
    forked: bool = False
    is_tested: bool = False  # its status is looked at, so `set -e` leaves it alone
    machine: Machine = "local"
    mounts: Mapping[str, str] = {}


def merge(shells: list[Shell]) -> list[Shell]:
    """Join the states that are alike, and widen the rest if they are too many."""
    if len(shells) < 2:
        return shells
    distinct: list[Shell] = []
    for shell in shells:
        if (like := _position(shell, distinct, _COMPARED)) is None:
            distinct.append(shell)
        elif distinct[like].status != shell.status:
            distinct[like] = shell.ending(EITHER)
    if len(distinct) > MAX_STATES:
        failed = [shell for shell in distinct if shell.status == FAILED]
        distinct = thinned([shell for shell in distinct if shell.status != FAILED]) + thinned(failed)
    if len(distinct) <= MAX_STATES:
        return distinct
    folders = list(dict.fromkeys(shell.cwd for shell in distinct))[: MAX_STATES // 2]
    groups: dict[tuple[str, str, bool], list[Shell]] = {}
    for shell in distinct:
        cwd = shell.cwd if shell.cwd in folders else UNKNOWN
        groups.setdefault((cwd, shell.jump, shell.status == FAILED), []).append(shell)
    return [widened for (cwd, *_), group in groups.items() for widened in _widen(group, cwd)]


def _position(shell: Shell, shells: list[Shell], names: Sequence[str]) -> int | None:
    return next(
        (at for at, other in enumerate(shells[: MAX_STATES * 2]) if other.is_like(shell, names)), None
    )


def changes(shell: Shell) -> int:
    return shell.history.depth + 1 if shell.history else 0


def thinned(shells: list[Shell]) -> list[Shell]:
    """Of the states that differ only in their effects, the extremes."""
    groups: list[list[Shell]] = []
    for shell in shells:
        if (like := _position(shell, [group[0] for group in groups], _OF_SHELL)) is None:
            groups.append([shell])
        else:
            groups[like].append(shell)
    return [shell for group in groups for shell in _extremes(group)]


def _extremes(shells: list[Shell]) -> list[Shell]:
    """The states with the fewest and the most failed saves. The first stands for all between them."""
    ranked = sorted(shells, key=lambda shell: (len(shell.failed_saves), -changes(shell)))
    ends = {id(shell.history): shell for shell in (ranked[-1], ranked[0])}
    if len(shells) > len(ends) and ranked[0].history:
        ranked[0].history.stand_for_others()
    are_alike = len({shell.status for shell in shells}) == 1 or any(shell.failed_saves for shell in shells)
    return [shell if are_alike else shell.ending(EITHER) for shell in reversed(ends.values())]


def _widen(shells: list[Shell], cwd: str) -> list[Shell]:
    """The extremes, with every value on which any differ unknown."""
    variables: dict[str, Value] = {}
    for name in {name for shell in shells for name in shell.variables}:
        seen = {shell.variables.get(name) for shell in shells}
        variables[name] = shells[0].variables[name] if len(seen) == 1 else UNKNOWN
    return [replace(shell, cwd=cwd, variables=variables) for shell in _extremes(shells)]
