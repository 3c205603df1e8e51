"""Read a command into its effects. This is the way into shell/."""

from __future__ import annotations

import os

from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError
from handrail.base.fields import Fields
from handrail.effects.effect import Run, Unread
from handrail.effects.source import Source
from handrail.shell.evaluator import HAS_PROFILE
from handrail.shell.run.call_context import CallContext
from handrail.shell.run.interpreter import Interpreter
from handrail.shell.state import Frame, Shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from handrail.base.rules import Names, Program
    from handrail.effects.trace import Trace
    from handrail.programs.context import Follow

# Part of the event's deadline, so that what was followed by then is still judged.
SECONDS_TO_FOLLOW = 3


class Reader(Fields):
    cwd: str
    environment: Mapping[str, str]
    programs: Callable[[str], list[Program]]  # the declarations for a program's name
    names: Names
    ask_git: Callable[..., str]
    profile: Callable[[str], str] | None = None  # the text by which the user's shell defines a name

    def shell(self, command: str) -> Trace:
        """As the user's shell would take it: bash, or zsh."""
        program = self.environment.get("CLAUDE_CODE_SHELL") or self.environment.get("SHELL", "")
        options = frozenset([HAS_PROFILE, "zsh"] if "zsh" in os.path.basename(program) else [HAS_PROFILE])
        shell = Shell(self.cwd, self.environment, options=options)
        return self._read(lambda interpreter: interpreter.run_process(command, shell, Frame([], [])))

    def powershell(self, command: str) -> Trace:
        return self._read(lambda each: self._context(each, "powershell").follow_script("powershell", command))

    def call(self, name: str, follow: Follow) -> Trace:
        """The call of a tool, which may run commands as any program may."""

        def run(interpreter: Interpreter) -> None:
            context = self._context(interpreter, name)
            context.take(Run(context.call))
            follow(context.call, context)

        return self._read(run)

    def _context(self, interpreter: Interpreter, name: str) -> CallContext:
        shell, frame = Shell(self.cwd, self.environment), Frame([], [])
        return CallContext(interpreter, interpreter.source([name], shell, frame), shell, frame)

    def _read(self, run: Callable[[Interpreter], object]) -> Trace:
        interpreter = Interpreter(self.programs, self.ask_git, self.names, self.profile)
        try:
            with Limit(SECONDS_TO_FOLLOW):
                run(interpreter)
                return interpreter.trace
            cause = f"it was not read within {SECONDS_TO_FOLLOW} s"
        except HandrailError as error:
            cause = str(error)
        except RecursionError:
            cause = "it is nested too deeply"
        interpreter.trace.effects.append(Unread(Source("", self.cwd), cause))
        return interpreter.trace
