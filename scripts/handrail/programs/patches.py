"""What `git apply`, `git am`, `patch` and `apply_patch` write, by the diffs that they are given."""

from __future__ import annotations

import os

from handrail.base.repositories import repository_root
from handrail.effects.contents import MAX_BYTES, File
from handrail.effects.effect import Unread
from handrail.effects.markers import absolute, is_known
from handrail.effects.on_files import Delete, Move, Read, Write
from handrail.effects.source import contents_of
from handrail.programs.context import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.effect import Effect
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers


def applied(call: Call, names: list[str], original: str = "") -> Iterator[Effect]:
    """`names` are those of the patches. With `original`, every change goes to that file."""
    if not call.is_local:
        return
    names = [name for name in names if name != "-"]
    yield Read(call, names)
    files = [File(absolute(call.cwd, name), call.history) for name in names]
    for patch in contents_of(files or call.stdin):
        if patch.is_too_large:
            yield Unread(call, f"{patch.path} is larger than {MAX_BYTES >> 20} MB")
        top = _top(call, patch.text)
        for name, added in _additions(patch.text, is_reversed=call.has("-R", "--reverse")):
            yield Write(call, [original or os.path.join(top, _stripped(call, name))], inserts=[added])


def _additions(patch: str, *, is_reversed: bool) -> Iterator[tuple[str, str]]:
    """Each file that the patch leaves in place, with its new lines."""
    sections: list[tuple[str, list[str]]] = []
    lines, sign = patch.split("\n"), "-" if is_reversed else "+"
    for line, following in zip(lines, [*lines[1:], ""]):
        if line.startswith("--- ") and following.startswith("+++ "):
            sections.append(((line if is_reversed else following)[4:].partition("\t")[0].strip('"\r'), []))
        elif sections and line.startswith(sign) and not line.startswith("+++ "):
            sections[-1][1].append(line[1:])
    return ((name, "\n".join(added)) for name, added in sections if name != os.devnull)


def _top(call: Call, patch: str) -> str:
    """To git, the names in a patch of its own kind start at the repository's root."""
    if call.program != "git":
        return ""
    is_from_root = "diff --git " in patch and is_known(call.cwd)
    root = repository_root(os.path.realpath(call.cwd)) if is_from_root else ""
    return os.path.join(root, *call.values("--directory")[-1:])


def _stripped(call: Call, name: str) -> str:
    """Without -p, git takes off one folder and patch all of them."""
    count = "".join(call.values("-p", "--strip")[-1:])
    default = 1 if call.program == "git" else -1
    return name.split("/", int(count) if count.isdecimal() else default)[-1]


def _apply_patch(call: Call, context: Context) -> None:
    """It takes a unified diff, or one with a heading such as `*** Delete File: PATH` for each file."""
    patch = "\n".join(call.operands) or call.input()
    sections = patch.split("\n*** ")[1:] if "*** Begin Patch" in patch else []
    if not sections:
        context.run_words(Child(call.cwd, stdin=[patch]), ["git", "apply"])
    updated = ""
    for section in sections:
        heading, *lines = section.split("\n")
        action, _, name = heading.strip().partition(": ")
        if action == "Delete File":
            context.take(Delete(call, [name]))
        elif action == "Move to":
            context.take(Move(call, [updated], name))
        if action in ("Add File", "Update File", "Move to"):
            updated, added = name, "\n".join(line[1:] for line in lines if line.startswith("+"))
            context.take(Write(call, [name], inserts=[added]))


HANDLERS: Handlers = {"apply-patch": _apply_patch}
