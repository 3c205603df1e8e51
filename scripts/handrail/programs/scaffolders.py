"""Tools that start a project from a template."""

from __future__ import annotations

from handrail.effects.listings import Filtered, FolderEntries, LineFilter
from handrail.effects.markers import is_known
from handrail.effects.on_files import Delete
from handrail.programs.context import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers


def _create(call: Call, context: Context) -> None:
    """`npm create vite@6 . -- --overwrite` runs `create-vite . --overwrite`."""
    if len(call.operands) > 1:
        arguments = list(call.argv[call.argv.index(call.operands[1]) + 1 :])
        if "--" in arguments:
            arguments.remove("--")
        context.run_words(Child(call.cwd), [f"create-{call.operands[1]}", *arguments])


def _empty_folder(call: Call, context: Context) -> None:
    """All in the first operand goes, but for `.git`."""
    for folder in call.operands[:1]:
        if call.is_local and is_known(call.cwd + folder):
            entries = Filtered(FolderEntries(call, [folder], True), LineFilter([r"^\.git$"], inverts=True))
            context.take(Delete(call, [f"{folder}/{context.marker(entries)}"], True))
        else:
            context.take(Delete(call, [folder], True))


def _ask_to_empty_folder(call: Call, context: Context) -> None:
    if call.is_answered_yes:
        _empty_folder(call, context)


HANDLERS: Handlers = {
    "create": _create,
    "empty-folder": _empty_folder,
    "ask-to-empty-folder": _ask_to_empty_folder,
}
