"""Run the program of a rule's `run`."""

from __future__ import annotations

import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError, cause
from handrail.base.rules import EventRule, Names
from handrail.guards.events import checkout, run_folders
from handrail.host.events import FIELD_REFERENCE
from handrail.host.payload import Event
from handrail.policy.sources import BUILT_IN, PROJECT

# What an event that cannot wait leaves to all its programs, so that the result can still be logged.
HURRIED_SECONDS = 0.6
KEPT_BYTES = 64 << 10
SHOWN_CHARACTERS = 3000
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
_POLL_SECONDS = 0.05
_LARGEST_PIPE = 1 << 20
_PATH_FIELD = re.compile(r"(?:path|cwd|directory)\Z")
_STYLE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Result(NamedTuple):
    failure: str  # empty if the program succeeded
    output: str = ""  # the end of stdout and stderr, unredacted
    has_started: bool = True

    def report(self, mask: Callable[[str], str]) -> str:
        end = mask(self.output).strip()
        return end if len(end) <= SHOWN_CHARACTERS else "…" + end[-SHOWN_CHARACTERS:]

    @property
    def printed_folder(self) -> str:
        """The last line that names a folder. Messages on stderr may follow it."""
        lines = reversed(self.output.split("\n"))
        return next((line for line in lines if os.path.isabs(line) and os.path.isdir(line)), "")


class Programs:
    def __init__(self, event: Event, names: Names) -> None:
        self._event = event
        self._names = names
        self._end = time.monotonic() + (float("inf") if event.kind.can_wait else HURRIED_SECONDS)
        # The host ends a hook with a signal, which would not reach the program's own process group.
        for number in _ENDING_SIGNALS:
            signal.signal(number, lambda number, frame: sys.exit(128 + number))

    def run(self, rule: EventRule, folder: str) -> Result | None:
        """None if the payload lacks a field that the arguments name: there is nothing to run it on."""
        written = run_folders.command(rule, folder, checkout.folder(self._event))
        program = written[0]
        seconds = min(rule.timeout, max(self._end - time.monotonic(), 0))
        try:
            if (argv := _arguments(written, self._event)) is None:
                return None
            status, output = self._execute(argv, self._environment(rule, folder), seconds)
        except FileNotFoundError:
            where = "" if "/" in program else f" in {' or '.join([*self._project_bins(rule), 'PATH'])}"
            return Result(f"`{program}`, or its interpreter, was not found{where}.", has_started=False)
        except (OSError, ValueError, HandrailError) as error:
            return Result(f"`{program}` could not be started: {cause(error)}.", has_started=False)
        if status is None:
            return Result(f"`{program}` was stopped after {seconds:.3g} s.", output)
        ending = f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"
        return Result(f"`{program}` {ending}." if status else "", output)

    def _project_bins(self, rule: EventRule) -> Sequence[str]:
        """A repository must not put a program of its own in place of the site's or the user's."""
        return self._names.program_folders if rule.layer in (BUILT_IN, PROJECT) else ()

    def _environment(self, rule: EventRule, folder: str) -> dict[str, str]:
        # A new worktree has no packages of its own.
        roots = dict.fromkeys([folder, checkout.folder(self._event), self._event.start, self._event.project])
        bins = filter(
            os.path.isdir, (os.path.join(root, name) for root in roots for name in self._project_bins(rule))
        )
        return {**os.environ, "PATH": os.pathsep.join([*bins, *os.get_exec_path()]), "PWD": folder}

    def _execute(
        self, argv: list[str], environment: dict[str, str], seconds: float
    ) -> tuple[int | None, str]:
        """The exit status, or None if time ran out, and the end of the output."""
        tail = bytearray()
        with ExitStack() as cleanup:
            with _interruptions_deferred():
                process = cleanup.enter_context(self._start(argv, environment))
                cleanup.callback(_kill_if_running, process)
            with Limit(seconds):
                _follow(process, tail)
            return process.returncode, _as_text(tail)

    def _start(self, argv: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
        # Unlike a pipe, a file cannot stall either side. It has no name, and only the user can open it.
        with tempfile.TemporaryFile() as payload:
            payload.write(self._event.as_json() + b"\n")
            payload.seek(0)
            return subprocess.Popen(
                argv,
                cwd=environment["PWD"],
                env=environment,
                stdin=payload,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )


def _arguments(written: Sequence[str], event: Event) -> list[str] | None:
    argv = [os.path.expanduser(written[0])]
    for position, argument in enumerate(written[1:], 1):
        if reference := re.fullmatch(FIELD_REFERENCE, argument):
            name = reference[1]
            if event.field(name) is None:
                return None
            argument = event.as_text(name)
            if _PATH_FIELD.search(name):
                if not argument:
                    return None
                argument = event.absolute(argument)
            elif argument.startswith("-") and "--" not in written[:position]:
                raise HandrailError(
                    f'{name} starts with a dash, and no "--" before it in `run` ends the options'
                )
        argv.append(argument)
    return argv


@contextmanager
def _interruptions_deferred() -> Iterator[None]:
    """Else a program could start with nobody to end it. A signal mask would pass to the program."""
    arrived: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, frame: arrived.append(number))
        for number in (*_ENDING_SIGNALS, signal.SIGALRM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in arrived:
            signal.raise_signal(each)


def _kill_if_running(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


def _as_text(tail: bytearray) -> str:
    output = _STYLE_CODE.sub("", tail.decode(errors="replace"))
    if len(tail) >= KEPT_BYTES:
        # The first word may be the second half of a secret, which would not be recognised.
        output = re.sub(r"\A\S*\s", "", output)
    return re.sub(r"\r\n?", "\n", output)


def _follow(process: subprocess.Popen[bytes], tail: bytearray) -> None:
    """Ends with the program, even if something that it left running still holds the pipe."""
    assert process.stdout
    pipe, has_ended = process.stdout.fileno(), False
    while not has_ended:
        has_ended = process.poll() is not None
        if select.select([pipe], [], [], 0 if has_ended else _POLL_SECONDS)[0]:
            if not (chunk := os.read(pipe, _LARGEST_PIPE)):
                break
            tail += chunk
            del tail[:-KEPT_BYTES]
    process.wait()
