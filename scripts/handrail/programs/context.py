"""The protocol of a handler: `follow(call, context)`. The context is the shell, as a handler may use it."""

from __future__ import annotations

import os

from handrail.base.fields import Fields
from handrail.effects.markers import UNKNOWN, absolute, is_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Protocol

    from handrail.base.rules import Handler, Language, Names
    from handrail.effects.effect import Effect
    from handrail.effects.listings import Listing
    from handrail.effects.on_files import PathEffect
    from handrail.effects.source import Machine, Stream
    from handrail.programs.arguments import Arguments
    from handrail.programs.call import Call

    class Context(Protocol):
        """A call is finished once it has a status, or has run something that gives it one."""

        @property
        def is_finished(self) -> bool: ...

        @property
        def history(self) -> PathEffect | None:
            """The changes so far."""

        @property
        def output_files(self) -> list[str]:
            """Where the call's own redirect sends what it prints."""

        @property
        def names(self) -> Names: ...

        def take(self, *effects: Effect) -> None: ...

        def attempt(self, *effects: Effect) -> None:
            """As `take`, but the call may also fail at a save, and end there."""

        def succeed(self) -> None:
            """Later commands may count on the effects, or on a save if its failure would stop them."""

        def may_fail(self) -> None: ...

        def ignoring_failure(self, step: Callable[[], object]) -> None:
            """The call goes on, and may succeed, even if this step fails."""

        def fail_without(self, paths: Sequence[str]) -> None:
            """The call fails where an earlier step has failed to make one of these."""

        def marker(self, listing: Listing) -> str: ...

        def listing(self, marker: str) -> Listing | None: ...

        def parse(self, *argv: str) -> Arguments: ...

        def read_file(self, path: str) -> str | None:
            """None if it is not there. Raises OverflowError if it is too large."""

        def read_or(self, default: str, name: str) -> str:
            """A file that the call names, or the default if it is not there or too large."""

        def glob(self, pattern: str) -> list[str]:
            """`**` goes to any depth."""

        def ask_git(self, folder: str, *words: str) -> str: ...

        def is_running(self, identity: str) -> bool: ...

        def announce(self, argv: Sequence[str]) -> None:
            """Show the rules another spelling of the call, which is not followed."""

        def run_words(self, child: Child, *alternatives: Sequence[str]) -> None:
            """Run one command, which may start with assignments. Only the first alternative prints."""

        def run_text(self, child: Child, text: str) -> None: ...

        def run_code(self, child: Child, language: Language, code: str) -> None:
            """Unlike `run_text`, it objects to code that is downloaded or wholly unknown."""

    Follow = Callable[[Call, Context], None]
    Handlers = Mapping[Handler, Follow]

REMOTE_HOME = "/home/remote"


class Child(Fields):
    """A process that a call starts."""

    cwd: str
    script: str = ""  # as it is named, which is a shell's $0
    arguments: Sequence[str] = ()
    identity: str = ""  # by which `is_running` knows it, against recursion
    in_script: bool = False
    options: frozenset[str] = frozenset()  # a shell's, such as errexit; and zsh for that dialect
    stdin: Stream | None = None  # None for the call's own
    prints: bool = True  # its output is the call's
    is_guess: bool = False  # it may not run at all, so nothing after it counts on it
    machine: Machine | None = None  # None for the call's own
    mounts: Mapping[str, str] = {}
    variables: Mapping[str, str] = {}


def wrapped_by(call: Call) -> Child:
    """The process in which a wrapper or an interpreter runs what it is given."""
    if not call.declaration.place:
        return Child(call.cwd, variables=_changed_variables(call))
    specs = call.values(*call.declaration.mount_options or ())
    return Child(
        (call.folders() or [REMOTE_HOME])[-1],
        # Started elsewhere, a container's mounts are folders of that other machine.
        machine=call.declaration.place if call.is_local else "remote",
        mounts=dict(_mount(spec, call.start_cwd) for spec in specs),
        variables=dict(value.split("=", 1) for _, value in call.flags if value and is_assignment(value)),
    )


def _changed_variables(wrapper: Call) -> dict[str, str]:
    declared, unset = wrapper.declaration, []
    for each in declared.unsets or ():
        if each == "*":  # Without HOME, programs find the same folder in the user database.
            unset += [name for name in (*wrapper.environment, *wrapper.exported) if name != "HOME"]
        else:
            unset += wrapper.values(each) if each.startswith("-") else [each]
    variables = dict.fromkeys(unset, "")
    if declared.operand_variable:
        variables[declared.operand_variable] = "".join(wrapper.own_operands("runs")[:1])
    return variables


def _mount(spec: str, cwd: str) -> tuple[str, str]:
    """The folder in the container, and the host's folder or "" for a volume."""
    if "=" in spec:
        fields = dict(field.partition("=")[::2] for field in spec.split(","))
        source = fields.get("source") or fields.get("src", "")
        target = fields.get("target") or fields.get("destination") or fields.get("dst", "")
        is_read_only = "readonly" in fields or "ro" in fields
    else:
        source, target, options, *_ = [*spec.split(":"), "", ""]
        is_read_only = "ro" in options.split(",")
    if is_read_only or not source or not target:
        return UNKNOWN, ""
    is_folder = "/" in source or not source[0].isalnum()
    return os.path.normpath(target), absolute(cwd, source) if is_folder else ""
