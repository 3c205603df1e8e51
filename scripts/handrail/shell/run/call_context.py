"""The shell as one call sees it: the `Context` of programs/context.py."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.effect import Hazard, Unread
from handrail.effects.markers import DOWNLOAD, absolute, is_assignment, is_known, is_marker
from handrail.effects.on_files import Overwrite, Transfer, Write
from handrail.effects.source import text_of
from handrail.programs import dispatch
from handrail.programs.arguments import Arguments
from handrail.programs.context import REMOTE_HOME, Child
from handrail.shell.evaluator import deeper
from handrail.shell.expand import globs
from handrail.shell.run import saves
from handrail.shell.state import EITHER, FAILED, LIKELY, Frame, Shell, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from handrail.base.rules import Language
    from handrail.effects.effect import Effect
    from handrail.effects.listings import Listing
    from handrail.effects.on_files import PathEffect
    from handrail.programs.call import Call
    from handrail.shell.evaluator import Evaluator


def run_program(evaluator: Evaluator, argv: Sequence[str], shell: Shell, frame: Frame) -> list[Shell]:
    context = CallContext(evaluator, evaluator.start(argv, shell, frame), shell, frame)
    dispatch.follow(context.call, context)
    if context.call.prints is not None or not context.child_has_printed:
        frame.stdout.append(context.call)
    if not context.is_finished:
        context.may_fail()
    return context.states


class CallContext:
    def __init__(self, evaluator: Evaluator, call: Call, shell: Shell, frame: Frame) -> None:
        self.evaluator = evaluator
        self.call = call
        self.shell = shell  # before the call
        self.frame = frame
        self.states = [shell]  # after what the call has done so far
        self.names = evaluator.names
        self.is_finished = False
        self.child_has_printed = False
        self._saves: list[Effect] = []

    @property
    def history(self) -> PathEffect | None:
        return self.states[0].history

    @property
    def output_files(self) -> list[str]:
        last = self.shell.history
        return (
            last.paths if isinstance(last, (Write, Overwrite)) and last.content is self.frame.stdout else []
        )

    def take(self, *effects: Effect) -> None:
        for effect in effects:
            self.states = [self._take(state, effect) for state in self.states]

    def _take(self, state: Shell, effect: Effect) -> Shell:
        if state.has_failed_to_save(self.shell):
            return state
        if saves.is_save(effect):
            self._saves.append(effect)
        # Putting back a copy that was never made fails too, and replaces nothing.
        if isinstance(effect, Transfer) and saves.lacks_any(state, effect.paths):
            return state
        # An effect is linked to what came before it, so each state needs its own.
        return self.evaluator.take(state, replace(effect))

    def attempt(self, *effects: Effect) -> None:
        starts, self._saves = self._running(), []
        self.take(*effects)
        failed = [saves.after_failure(self._saves, each) for each in starts if self._saves]
        self.states, self._saves = merge(self.states + failed), []

    def ignoring_failure(self, step: Callable[[], object]) -> None:
        starts = self._running()
        stopped, self.states = [each for each in self.states if each not in starts], starts
        if starts:
            step()
        self.states = saves.after_step(starts, merge([each.ending(EITHER) for each in self.states])) + stopped

    def _running(self) -> list[Shell]:
        return [each for each in self.states if not each.has_failed_to_save(self.shell)]

    def succeed(self) -> None:
        self.states = [replace(state, status=LIKELY, before=self.shell) for state in self.states]
        if self._saves:
            self.states.append(saves.after_failure(self._saves, self.shell))
        self._saves, self.is_finished = [], True

    def fail_without(self, paths: Sequence[str]) -> None:
        if saves.lacks_any(self.shell, paths):
            self.states, self.is_finished = [each.ending(FAILED) for each in self.states], True

    def may_fail(self) -> None:
        self.states = [
            each if each.has_failed_to_save(self.shell) else each.ending(EITHER) for each in self.states
        ]
        self.is_finished = True

    def marker(self, listing: Listing) -> str:
        return self.evaluator.trace.marker(listing)

    def listing(self, marker: str) -> Listing | None:
        return self.evaluator.trace.listings.get(marker)

    def parse(self, *argv: str) -> Arguments:
        return Arguments(argv, self.evaluator.declarations(argv[0]))

    def read_file(self, path: str) -> str | None:
        is_visible = self.call.is_local or path.startswith("/dev/fd/")
        stream = disk.content(path, self.shell.history) if is_visible else None
        return None if stream is None else text_of(stream)

    def read_or(self, default: str, name: str) -> str:
        try:
            text = self.read_file(absolute(self.call.cwd, name))
        except OverflowError:
            return default
        return default if text is None else text

    def glob(self, pattern: str) -> list[str]:
        return globs.expand(pattern, self.call.cwd, self.history, {"globstar"})

    def ask_git(self, folder: str, *words: str) -> str:
        return self.evaluator.ask_git(folder, *words)

    def is_running(self, identity: str) -> bool:
        return identity in self.frame.active

    def announce(self, argv: Sequence[str]) -> None:
        self.evaluator.start(argv, replace(self.shell, cwd=self.call.cwd), deeper(self.frame, self.call))

    def run_words(self, child: Child, *alternatives: Sequence[str]) -> None:
        def run(shell: Shell, frame: Frame) -> list[Shell]:
            ends = _run_command(self.evaluator, alternatives[0], shell, frame)
            for words in alternatives[1:]:
                ends = ends + _run_command(self.evaluator, words, shell, replace(frame, stdout=[]))
            return merge(ends)

        self._run(child, run)

    def run_text(self, child: Child, text: str) -> None:
        effects = self.evaluator.trace.effects
        start = len(effects)
        self._run(child, lambda shell, frame: self.evaluator.run_process(text, shell, frame))
        if child.is_guess:  # It may be no shell text at all.
            effects[start:] = [effect for effect in effects[start:] if not isinstance(effect, Unread)]

    def run_code(self, child: Child, language: Language, code: str) -> None:
        if self.objects_to_download(code):
            self.may_fail()
        elif language == "shell":
            words = code.split(None, 1)
            if (
                len(words) == 1
                and all(map(is_marker, words[0]))
                and not (child.in_script or self.call.in_script)
            ):
                detail = f"What `{self.call.program}` would run is not known beforehand."
                self.take(Hazard(self.call, "unknown-target", detail))
            self.run_text(child, code)
        elif code:
            self._run_script(child, language, code)

    def _run_script(self, child: Child, language: Language, code: str) -> None:
        path = child.script and os.path.normpath(absolute(child.cwd, child.script))

        def run(shell: Shell, frame: Frame) -> list[Shell]:
            # Typed on the line, these two stand in for xargs or the shell: what they hide is cause to ask.
            in_script = frame.in_script or language not in ("awk", "cmd")
            frame = replace(frame, in_script=in_script, is_inline=frame.is_inline or not frame.in_script)
            inner = CallContext(self.evaluator, self.call, shell, frame)
            inner.follow_script(language, code, path)
            return inner.states

        self._run(replace(child, prints=False), run)
        self.may_fail()

    def follow_script(self, language: Language, code: str, path: str = "") -> None:
        """Follow code in another language as this very process."""
        from handrail.languages import readers
        from handrail.shell.run.script_process import ScriptProcess

        script = path if is_known(path) else ""
        process = ScriptProcess(self, self.evaluator, self.call, self.shell, self.frame, script)
        readers.follow(language, code, process)

    def objects_to_download(self, code: str) -> bool:
        if is_download := code.lstrip().startswith(DOWNLOAD):
            detail = f"`{self.call.program}` would run what was downloaded, unread."
            self.take(Hazard(self.call, "downloaded-code", detail))
        return is_download

    def _run(self, child: Child, run: Callable[[Shell, Frame], list[Shell]]) -> None:
        frame = replace(
            deeper(self.frame, self.call, child.identity),
            stdin=self.frame.stdin if child.stdin is None else child.stdin,
            stdout=self.frame.stdout if child.prints else [],
            in_script=self.frame.in_script or child.in_script,
            is_inline=self.frame.is_inline and not child.in_script,
            is_tested=False,
        )
        if child.machine:
            frame = replace(frame, machine=child.machine, mounts=child.mounts)
        ends = []
        for state in self.states:  # make, npm and most scripts stop at a command that fails.
            is_stopped = state.has_failed_to_save(self.shell)
            ends += [state] if is_stopped else state.after_process(run(_start(child, state), frame))
        if not child.is_guess:
            self.states, self.is_finished = merge(ends), True
            self.child_has_printed |= child.prints


def _start(child: Child, parent: Shell) -> Shell:
    shell = (
        Shell(child.cwd, {"HOME": REMOTE_HOME}, history=parent.history)
        if child.machine
        else parent.child(child.cwd)
    )
    shell = replace(
        shell, script=child.script or "bash", positional=tuple(child.arguments), options=child.options
    )
    return shell.assign(child.variables, export=True)


def _run_command(evaluator: Evaluator, words: Sequence[str], shell: Shell, frame: Frame) -> list[Shell]:
    start = next(
        (at for at, word in enumerate(words) if not is_assignment(word) and word not in ("-", "--")), None
    )
    if start is None:
        return [shell]
    assigned = dict(word.split("=", 1) for word in words[:start] if "=" in word)
    return run_program(evaluator, words[start:], shell.assign(assigned, export=True), frame)
