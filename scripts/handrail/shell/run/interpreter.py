"""Walk a syntax tree as bash would run it, in every state that it may reach. Nothing is run."""

from __future__ import annotations

from handrail.base.errors import HandrailError
from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.effect import Unread
from handrail.effects.listings import Printed
from handrail.effects.markers import UNKNOWN, show
from handrail.effects.on_files import Overwrite
from handrail.effects.source import Source, text_of
from handrail.shell.evaluator import Evaluator, TooManyCallsError
from handrail.shell.run import saves, simple_commands
from handrail.shell.state import EITHER, FAILED, LIKELY, OK, Frame, Shell, merge
from handrail.shell.syntax import parse, tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.source import Stream
    from handrail.shell.state import Status

_NEGATED: dict[Status, Status] = {OK: FAILED, FAILED: OK}
_parsed: dict[tuple[str, bool], tree.Node] = {}


class Interpreter(Evaluator):
    def run_text(self, text: str, shell: Shell, frame: Frame) -> list[Shell]:
        try:
            if (key := (text, shell.is_zsh)) not in _parsed:
                _parsed[key] = parse(text, is_zsh=shell.is_zsh)
            return self.run(_parsed[key], [shell], frame)
        except TooManyCallsError:
            raise
        except HandrailError as error:
            where = f"in what `{show(frame.caller.program)}` runs, " if frame.caller else ""
            unread = Unread(frame.caller or Source("bash", shell.cwd), where + show(str(error)))
            return [self.take(shell, unread).ending(EITHER)]

    def run_process(self, text: str, shell: Shell, frame: Frame) -> list[Shell]:
        return self._exit(self.run_text(text, shell, frame), frame)

    def run(self, node: tree.Node, shells: list[Shell], frame: Frame) -> list[Shell]:
        results = [shell for shell in shells if shell.jump]
        running = [shell for shell in shells if not shell.jump]
        if not running:
            return results
        if isinstance(node, tree.Sequence):
            return results + self._sequence(node, running, frame)
        if isinstance(node, tree.Chain):
            return results + self._chain(node, running, frame)
        for shell in running:
            ends = self._run_one(node, shell, frame)
            results += map(_exit_on_error, ends) if _is_checked(node) and not frame.is_tested else ends
        return merge(results)

    def branch(
        self, shells: list[Shell], on_failure: tree.Node | None, frame: Frame
    ) -> tuple[list[Shell], list[Shell]]:
        unlikely = [s.before for s in shells if s.status == LIKELY and s.before and not s.jump]
        if on_failure and unlikely:
            self.run(on_failure, unlikely, replace(frame, stdout=[]))
        succeeded = [s if s.status != EITHER else s.ending(OK) for s in shells if s.status != FAILED]
        return succeeded, [s.ending(FAILED) for s in shells if s.status in (FAILED, EITHER)]

    def substitute(self, part: tree.Substitution, shell: Shell, frame: Frame) -> tuple[str, Shell]:
        printed: Stream = []
        shell = self._subshell(part.body, shell, replace(frame, stdout=printed, is_tested=True))[0]
        if part.opener == "$(":
            text = text_of(printed).rstrip("\n")
            if UNKNOWN in text and any(isinstance(each, Source) and each.passes_on for each in printed):
                text += self.trace.marker(Printed([""], printed))
            return text, shell
        pipe = disk.new_name("/dev/fd/63")
        return pipe, self.take(shell, Overwrite(self.source([":"], shell, frame), [pipe], printed))

    def _run_one(self, node: tree.Node, shell: Shell, frame: Frame) -> list[Shell]:
        if isinstance(node, tree.Command):
            return simple_commands.run(self, node, shell, frame)
        if isinstance(node, tree.Pipeline):
            return self._pipeline(node, shell, frame)
        if isinstance(node, tree.Subshell):
            if not node.background:
                return self._subshell(node.body, shell, frame)
            return [
                each.ending(EITHER) for each in self._subshell(node.body, shell, replace(frame, forked=True))
            ]
        from handrail.shell.run import control_flow

        return control_flow.run(self, node, shell, frame)

    def _sequence(self, node: tree.Sequence, shells: list[Shell], frame: Frame) -> list[Shell]:
        for step in node.steps[:-1]:
            shells = saves.after_step(shells, self.run(step, shells, frame))
        return self.run(node.steps[-1], shells, frame) if node.steps else shells

    def _chain(self, node: tree.Chain, shells: list[Shell], frame: Frame) -> list[Shell]:
        tested = replace(frame, is_tested=True)
        shells = self.run(node.first, shells, tested)
        for position, (operator, following) in enumerate(node.rest, 1):
            succeeded, failed = self.branch(shells, following if operator == "||" else None, frame)
            going_on, skipping = (succeeded, failed) if operator == "&&" else (failed, succeeded)
            shells = merge(skipping) + self.run(
                following, going_on, frame if position == len(node.rest) else tested
            )
        return merge(shells)

    def _pipeline(self, node: tree.Pipeline, shell: Shell, frame: Frame) -> list[Shell]:
        if node.negated:
            frame = replace(frame, is_tested=True)
        *feeding, last = node.stages
        shells, broken = [shell], list[Shell]()
        for stage in feeding:
            piped = replace(frame, stdout=[], forked=True)
            shells = merge([after for each in shells for after in self._subshell(stage, each, piped)])
            if "pipefail" in shell.options:
                broken += [each for each in shells if each.has_failed_to_save(shell)]
                shells = [each for each in shells if not each.has_failed_to_save(shell)]
            frame = replace(frame, stdin=piped.stdout, forked=True)
        if feeding and not shell.is_zsh:
            shells = merge([after for each in shells for after in self._subshell(last, each, frame)] + broken)
        else:
            shells = self.run(last, shells, frame) + broken
        return [each.ending(_NEGATED.get(each.status, EITHER)) for each in shells] if node.negated else shells

    def _subshell(self, body: tree.Node, shell: Shell, frame: Frame) -> list[Shell]:
        inner = replace(shell, traps=()) if shell.traps else shell
        return shell.after_process(self._exit(self.run(body, [inner], frame), frame))

    def _exit(self, shells: list[Shell], frame: Frame) -> list[Shell]:
        for shell in shells:
            for trap in shell.traps:
                self.run_process(trap, replace(shell, jump="", traps=()), frame)
        return shells


def _is_checked(node: tree.Node) -> bool:
    """Whether `set -e` looks at its status. A compound statement fails only through a command inside."""
    return isinstance(node, (tree.Command, tree.Subshell)) or (
        isinstance(node, tree.Pipeline) and not node.negated
    )


def _exit_on_error(shell: Shell) -> Shell:
    is_fatal = shell.status == FAILED and "errexit" in shell.options and not shell.jump
    return replace(shell, jump="exit") if is_fatal else shell
