"""The shell as a script in another language sees it: the `Process` of languages/process.py."""

from __future__ import annotations

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.effect import Run
from handrail.effects.on_files import MakeFolder
from handrail.effects.source import text_of
from handrail.programs.context import Child
from handrail.shell.expand import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.effects.effect import Effect
    from handrail.effects.listings import Listing
    from handrail.effects.on_files import PathEffect
    from handrail.programs.call import Call
    from handrail.programs.context import Context
    from handrail.shell.evaluator import Evaluator
    from handrail.shell.state import Frame, Shell


class ScriptProcess:
    def __init__(
        self, context: Context, evaluator: Evaluator, call: Call, shell: Shell, frame: Frame, script: str
    ) -> None:
        self._context = context
        self._evaluator = evaluator
        self._call = call
        self._shell = shell
        self._frame = frame
        self.script = script
        self.arguments: Sequence[str] = shell.positional
        self.cwd = shell.cwd

    @property
    def history(self) -> PathEffect | None:
        return self._context.history

    def variable(self, name: str) -> str:
        return self._shell.text(name)

    def input(self) -> str:
        return text_of(self._frame.stdin)

    def options(self, name: str) -> list[str]:
        return self._call.values(name)

    def source(self, cwd: str, argv: Sequence[str] = ("",)) -> Call:
        shell = replace(self._shell, cwd=cwd, history=self.history)
        source = self._evaluator.source(argv, shell, self._frame)
        source.program, source.stdin = source.program or self._call.program, []
        return source

    def take(self, *effects: Effect) -> None:
        self._context.take(*effects)

    def attempt(self, *effects: Effect) -> None:
        self._context.attempt(*effects)

    def ignoring_failure(self, step: Callable[[], object]) -> None:
        self._context.ignoring_failure(step)

    def marker(self, listing: Listing) -> str:
        return self._context.marker(listing)

    def glob(self, pattern: str, cwd: str) -> list[str]:
        return globs.expand(pattern, cwd, self.history, ()) if self._frame.machine == "local" else []

    def temporary_folder(self) -> str:
        path = disk.new_name(disk.temporary_root(self.variable("TMPDIR")) + "/tmp")
        self.take(MakeFolder(self.source(self.cwd), [path]))
        return path

    def run_shell(self, text: str, cwd: str, stdin: str = "") -> None:
        self._context.run_text(Child(cwd, stdin=[stdin] if stdin else None, prints=False), text)

    def run_program(self, argv: Sequence[str], cwd: str, stdin: str = "") -> None:
        self._context.run_words(Child(cwd, stdin=[stdin] if stdin else None, prints=False), argv)

    def act_like(self, argv: Sequence[str], cwd: str) -> None:
        self.take(Run(self.source(cwd, argv), by_library=True))
