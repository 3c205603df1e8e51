"""Follow a call by its declaration: the files that it touches, then what it runs or its handler finds."""

from __future__ import annotations

from handrail.effects.effect import Hazard
from handrail.effects.markers import DOWNLOAD
from handrail.effects.on_files import ChangeMode, Delete, Overwrite, Read, Write
from handrail.programs.arguments import STATEMENT_LANGUAGES
from handrail.programs.call import Call
from handrail.programs.context import Child
from handrail.programs.registry import handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.base.rules import Handler, ProgramKey
    from handrail.effects.effect import Effect
    from handrail.effects.source import Stream
    from handrail.programs.context import Context


def follow(call: Call, context: Context) -> None:
    name = call.argv[0]
    if isinstance(call.caller, Call) and call.caller.declaration.same_as:
        call.caller.stands_for = call
    if name.startswith((DOWNLOAD, "http://", "https://")):
        context.take(Hazard(call, "downloaded-code", "The command itself is downloaded."))
    # `uv run` and its like take a Python script by its bare name.
    if not call.is_declared and ("/" in name or (call.caller and name.endswith(".py"))):
        handler("executable")(call, context)
    if context.is_finished or call.is_dry_run:
        return
    if call.declaration.same_as:
        context.run_words(Child(call.start_cwd), _respelled(call))
        return
    context.take(*_declared_effects(call))
    if call.declaration.place == "new-container":
        from handrail.programs.containers import created_by

        context.take(created_by(call))
    if call.declaration.sets_target or call.declaration.sets_target_of:
        from handrail.programs import targets

        targets.select(call, context)
    for each in _handlers(call):
        if not context.is_finished:
            handler(each)(call, context)


def _respelled(call: Call) -> list[str]:
    arguments = list(call.argv[1:])
    for word in call.operands[: len(call.operands) - len(call.own_operands("same_as"))]:
        arguments.remove(word)
    return [*(call.declaration.same_as or ()), *arguments]


def _handlers(call: Call) -> Iterator[Handler]:
    """In order. The first that finishes the call is the last."""
    declared = call.declaration
    wraps = (call.rest and declared.runs) or call.values(*declared.shell_options or ())
    if wraps and declared.handler not in ("xargs", "parallel"):  # These add to the command that they wrap.
        yield "wrapper"
    if declared.handler:
        yield declared.handler
    if declared.language in STATEMENT_LANGUAGES:
        yield "database"
    elif declared.language or (declared.runs and call.stdin):
        yield "interpreter"
    elif "--" in call.argv:
        yield "after-dashes"


def _declared_effects(call: Call) -> Iterator[Effect]:
    def files(key: ProgramKey) -> list[str]:
        return [name for name in call.select(key) if name != "-"]

    recursive = call.is_recursive
    if call.declaration.reads is None:
        yield Read(call, call.operands, is_guess=True)
    elif call.declaration.reads:
        # A search with no operand reads the folder that it is in.
        default = ["."] if recursive and not call.stdin else []
        yield Read(call, call.select("reads") or default, recursive)
    writes_its_output = call.declaration.downloads or call.declaration.handler == "tee"
    content: Stream | None = [call] if writes_its_output else None
    if names := files("writes"):
        is_filtered = call.declaration.passes in ("sed", "awk")
        inserts: Stream = [call] if call.passes_on else [*call.argv[1:], *call.stdin]
        yield Write(call, names, content, recursive, inserts, is_filtered)
    if names := files("overwrites"):
        yield Overwrite(call, names, content, recursive, inserts=[call] if call.passes_on else [])
    if names := files("deletes"):
        yield Delete(call, names, recursive)
    if names := files("changes_permissions"):
        yield ChangeMode(call, names, recursive)
    if call.declaration.sends or call.declaration.uploads:
        from handrail.programs.sending import sent_by

        yield from sent_by(call)
