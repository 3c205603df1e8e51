"""Library functions that read, change or delete files."""

from __future__ import annotations

import os
from collections.abc import Iterable

from handrail.effects.filters import EVERY_FILE, Filter
from handrail.effects.markers import DOWNLOAD, UNKNOWN, absolute
from handrail.effects.on_files import Copy, Move
from handrail.languages.code.library.commands import start
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import Handle, Items, Reference, Value, as_items, as_text
from handrail.languages.strings import EVERY_NAME, join, known, plain

_WEB = ("http://", "https://")


def _remove(call: Invocation, paths: Iterable[Value], recursive: bool) -> None:
    if call.option("noop", "dryRun") is not True:
        for path in paths:
            call.script.delete(as_text(path), recursive)


def _remove_first(call: Invocation, recursive: bool) -> None:
    _remove(call, as_items(call.value(0, "path")), recursive)


def _edit(call: Invocation, path: str) -> None:
    if path != UNKNOWN:
        call.script.edit(path)


def _overwrite(call: Invocation, path: str) -> None:
    if call.script.may_replace(path):
        call.script.empty(path)
    else:
        _edit(call, path)


def _copy(call: Invocation) -> None:
    """Into the target, if that is a folder."""
    target = call.text(1, "dst")
    for source in call.script.expand(*map(as_text, as_items(call.value(0, "src")))):
        is_folder = call.script.is_folder(target)
        _copy_to(call, source, join(target, os.path.basename(source.rstrip("/"))) if is_folder else target)


def _copy_to(call: Invocation, source: str, target: str, *, replaces: bool = True) -> None:
    script, left_out = call.script, call.option("ignore", "filter", default=Items(()))
    # What a function leaves out is not known, so nothing counts as copied.
    excluded = list(map(as_text, left_out.items)) if isinstance(left_out, Items) else ["*"]
    replaces = replaces and script.may_replace(target)
    script.read(source)
    if target != UNKNOWN:
        chosen = Filter(excluded) if excluded else EVERY_FILE
        copy = Copy(script.source, script.expand(source)[:1], plain(target), replaces, filter=chosen)
        script.stops_on_failure = call.caller.raises_errors
        script.attempt(copy)


def _copy_tree(call: Invocation, *, replaces: bool) -> None:
    _copy_to(call, call.text(0, "src"), call.text(1, "dst"), replaces=replaces)


def _unpack(call: Invocation) -> None:
    archive = as_text((as_items(call.value(0, "filename")) or (UNKNOWN,))[0])
    folder = call.text(1, "path", "extract_dir", default=".")
    if call.script.may_replace(folder) and "members" not in call.options:
        call.script.run_program(["zipfile", "-e", archive, folder])


def _truncate(call: Invocation) -> None:
    if call.text(0) != UNKNOWN and call.text(1, "length", default="0") == "0":
        call.script.empty(call.text(0))
    else:
        _edit(call, call.text(0))


def _write(call: Invocation) -> None:
    target, is_empty = call.value(0), call.text(1, "data") == ""
    if isinstance(target, Handle):
        target.is_written |= not is_empty
        target = absolute(target.cwd, target.path)
    elif call.options.keys() & {"flag", "mode", "append"} or call.value(2) == Reference("FILE_APPEND"):
        _edit(call, call.text(0))
    elif is_empty and call.text(0) != UNKNOWN:
        call.script.empty(call.text(0))
    else:
        _overwrite(call, call.text(0))
    call.script.insert(as_text(target), [call.text(1, "data")])


def _append(call: Invocation) -> None:
    _edit(call, call.text(0))
    call.script.insert(call.text(0), [call.text(1)])


def _open(call: Invocation, path: str, mode: str | None) -> Value:
    if path.startswith(_WEB):
        return DOWNLOAD
    if path == UNKNOWN:
        return UNKNOWN
    if mode and mode[0] == "w":
        _overwrite(call, path)
        call.caller.handles.append(Handle(path, call.script.cwd))
        return call.caller.handles[-1]
    if mode is None or set(mode.partition(":")[0]) & set("ax+"):
        call.script.edit(path)
        return Handle(path, call.script.cwd)
    call.script.read(path)
    return UNKNOWN


def _open_file(call: Invocation) -> Value:
    return call.hand_to_block(_open(call, call.text(0, "file"), known(call.text(1, "mode", default="r"))))


def _open_handle(call: Invocation) -> Value:
    """Perl's open, whose mode is an argument of its own or the start of the path."""
    if len(call.arguments) > 2:
        mode, path = call.text(1).partition(":")[0].strip(), call.text(2)
    else:
        path = call.text(1).lstrip("<>+| ")
        mode = call.text(1).removesuffix(path).strip()
    if "|" in mode or path.endswith("|"):
        start(call, Items(tuple(call.texts()[2:])) if len(call.arguments) > 3 else path.rstrip("| "))
        return UNKNOWN
    return _open(call, path, {">": "w", "<": "r", "": "r"}.get(mode, "a"))


def _move(call: Invocation) -> None:
    script, target = call.script, call.text(1, "dst", "target")
    script.stops_on_failure = call.caller.raises_errors
    for path in map(as_text, as_items(call.value(0, "src"))):
        if target in script.paths_read and not script.is_folder(target):  # An edit, by way of a draft.
            script.attempt(Move(script.source, script.expand(path)[:1], plain(target), replaces=False))
        else:
            script.transfer(Move, [path], target)


def _change_directory(call: Invocation) -> None:
    outer, call.script.cwd = call.script.cwd, call.script.folder(call.text(0, "path"))
    if call.callback:
        call.hand_to_block(call.text(0))
        call.script.cwd = outer


MODELS: Models = {
    "remove": lambda call: _remove_first(call, call.option("recursive", default=False) is not False),
    "remove_tree": lambda call: _remove_first(call, True),
    "remove_directory": lambda call: _remove_first(call, True) if call.option("recursive") is True else None,
    "remove_contents": lambda call: _remove(call, [join(call.text(0), EVERY_NAME)], True),
    "remove_each": lambda call: _remove(call, call.texts(), False),
    # 0 and 1 are Perl's old flags.
    "remove_each_tree": lambda call: _remove(call, [p for p in call.texts() if p not in ("0", "1")], True),
    "edit": _append,
    "redirect": lambda call: _edit(call, call.text(1)),
    "copy": _copy,
    "copy_tree": lambda call: _copy_tree(call, replaces=call.option("force", "overwrite") is not False),
    "copy_new_tree": lambda call: _copy_tree(call, replaces=call.option("dirs_exist_ok") is True),
    # In a list, so that its methods are not taken for those of a path.
    "open_archive": lambda call: Items((call.text(0, "file", "name"), UNKNOWN)),
    "unpack": _unpack,
    "truncate": _truncate,
    "write": _write,
    "read": lambda call: _open(call, call.text(0), "r"),
    "open_file": _open_file,
    "open_handle": _open_handle,
    "close": lambda call: None,
    "move": _move,
    # Path.replace takes one argument, and str.replace two.
    "replace_or_move": lambda call: _move(call) if len(call.arguments) == 2 else None,
    "change_directory": _change_directory,
}
