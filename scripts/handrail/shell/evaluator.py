"""What expansions and commands need of the interpreter, which in turn needs them."""

from __future__ import annotations

from abc import ABC, abstractmethod

from handrail.base.errors import HandrailError, UnreadableError
from handrail.base.fields import replace
from handrail.effects.effect import Run
from handrail.effects.on_files import PathEffect, Read
from handrail.effects.trace import Trace
from handrail.programs.arguments import program_name
from handrail.programs.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.base.rules import Names, Program
    from handrail.effects.effect import Effect
    from handrail.shell.state import Frame, Shell
    from handrail.shell.syntax.tree import Node, Substitution

MAX_CALLS = 50_000
MAX_DEPTH = 24
HAS_PROFILE = "user's shell"  # among the options of that shell, and of no script's


class TooManyCallsError(HandrailError):
    def __init__(self) -> None:
        super().__init__(f"it runs more than {MAX_CALLS:,} commands")


class Evaluator(ABC):
    """Keeps the trace. `programs` gives a program's declarations; `ask_git(folder, *words)` git's answer."""

    def __init__(
        self,
        programs: Callable[[str], list[Program]],
        ask_git: Callable[..., str],
        names: Names,
        profile: Callable[[str], str] | None = None,
    ) -> None:
        self.trace = Trace()
        self.ask_git = ask_git
        self.names = names
        self._programs = programs
        self._profile = profile
        self.calls = 0

    def declarations(self, word: str) -> list[Program]:
        return self._programs(program_name(word))

    def from_profile(self, name: str, shell: Shell, frame: Frame) -> Node | None:
        """The user's alias or function. One that is named after a known program counts as that program."""
        if not self._profile or HAS_PROFILE not in shell.options or name in frame.active or "/" in name:
            return None
        if any(name in each.argv[0] for each in self.declarations(name)):
            return None
        if not (definition := self._profile(name)):
            return None
        # To define it is no effect of the call, even where that cannot be read.
        count = len(self.trace.effects)
        ends = self.run_text(definition, replace(shell, options=shell.options - {HAS_PROFILE}), frame)
        del self.trace.effects[count:]
        return ends[0].functions.get(name) if ends else None

    def source(self, argv: Sequence[str], shell: Shell, frame: Frame) -> Call:
        self.calls += 1
        if self.calls > MAX_CALLS:
            raise TooManyCallsError
        call = Call(argv, self.declarations(argv[0]), shell.cwd)
        call.variables, call.environment, call.history = shell.variables, shell.environment, shell.history
        call.stdin, call.caller, call.in_script = frame.stdin, frame.caller, frame.in_script
        call.exported, call.ask_git, call.names = shell.exported, self.ask_git, self.names
        call.machine, call.mounts, call.is_inline = frame.machine, frame.mounts, frame.is_inline
        return call

    def start(self, argv: Sequence[str], shell: Shell, frame: Frame) -> Call:
        call = self.source(argv, shell, frame)
        self.trace.effects.append(Run(call))
        return call

    def take(self, shell: Shell, effect: Effect) -> Shell:
        self.trace.effects.append(effect)
        if not isinstance(effect, PathEffect):
            return shell
        effect.follow(shell.history)
        return shell if isinstance(effect, Read) else replace(shell, history=effect)

    @abstractmethod
    def run(self, node: Node, shells: list[Shell], frame: Frame) -> list[Shell]: ...

    @abstractmethod
    def run_text(self, text: str, shell: Shell, frame: Frame) -> list[Shell]:
        """A part that cannot be read gives `Unread`, and the rest is still followed."""

    @abstractmethod
    def run_process(self, text: str, shell: Shell, frame: Frame) -> list[Shell]:
        """Run text as a shell's whole life, its traps included."""

    @abstractmethod
    def branch(
        self, shells: list[Shell], on_failure: Node | None, frame: Frame
    ) -> tuple[list[Shell], list[Shell]]:
        """The states that succeeded, and those that failed."""

    @abstractmethod
    def substitute(self, part: Substitution, shell: Shell, frame: Frame) -> tuple[str, Shell]:
        """What the substitution stands for, and the shell after it."""


def deeper(frame: Frame, call: Call, identity: str = "") -> Frame:
    """The frame for what a call runs."""
    if frame.depth >= MAX_DEPTH:
        raise UnreadableError(f"commands run one another more than {MAX_DEPTH} deep")
    active = (*frame.active, identity) if identity else frame.active
    return replace(frame, caller=call, depth=frame.depth + 1, active=active)
