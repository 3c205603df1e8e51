"""The cmdlets that act on files. Each gives what it sends down the pipeline, if that is known."""

from __future__ import annotations

import os
from collections.abc import Callable

from handrail.effects.effect import Send
from handrail.effects.listings import Printed
from handrail.effects.markers import DOWNLOAD, UNKNOWN
from handrail.effects.on_files import Copy, Move
from handrail.languages.powershell.names import Cmdlet
from handrail.languages.powershell.parameters import Parameters
from handrail.languages.script import Script
from handrail.languages.strings import EVERY_DEPTH, EVERY_NAME, WILD, as_glob, join, parent
from handrail.languages.windows import as_path


def _selected(paths: list[str], given: Parameters) -> list[str]:
    """The files below the paths that -Filter or -Include picks. -Exclude is taken to spare none."""
    patterns = given.named.get("filter") or given.named.get("include") or given.take() or [EVERY_NAME]
    depth = EVERY_DEPTH if "recurse" in given.named else ""
    selected = []
    for path in paths:
        folder, name = os.path.split(path) if WILD in path else (path, EVERY_NAME)
        names = map(as_glob, patterns) if name == EVERY_NAME else [name]
        selected += [join(folder, depth, each) for each in names]
    return selected


def _remove(script: Script, given: Parameters) -> None:
    paths = given.paths() + [as_glob(as_path(script, path)) for path in given.rest()] or given.piped
    for path in _selected(paths, given) if given.named.keys() & {"filter", "include"} else paths:
        script.delete(path, "recurse" in given.named)


def _each(act: Callable[[str], None], paths: list[str]) -> None:
    for path in paths:
        act(path)


def _set(script: Script, given: Parameters) -> None:
    paths = given.paths()
    content = given.take("value", "inputobject") or given.piped
    for path in paths:
        write(script, path, content, appends="append" in given.named)


def write(script: Script, path: str, content: list[str], appends: bool) -> None:
    if appends:
        script.edit(path)
    elif content and not any(content):
        script.empty(path)
    else:
        script.overwrite(path)
    script.insert(path, list(content))


def _add(script: Script, given: Parameters) -> None:
    given.named["append"] = []
    _set(script, given)


def _get(script: Script, given: Parameters) -> list[str]:
    paths = given.paths() or given.piped
    _each(script.read, paths)
    return [
        UNKNOWN
        + script.process.marker(Printed([""], [file for each in paths for file in script.files(each)]))
    ]


def _request(script: Script, given: Parameters) -> list[str]:
    urls = given.take("uri")
    texts = [*urls, *given.named.get("body", given.piped)]
    files = [file for name in given.named.get("infile", ()) for file in script.files(as_path(script, name))]
    script.process.take(Send(script.source, [*texts, *files], urls))
    return [DOWNLOAD]


def _transfer(kind: type[Move | Copy], script: Script, given: Parameters) -> None:
    paths = given.piped or given.paths() or [UNKNOWN]
    script.transfer(
        kind,
        paths,
        as_path(script, (given.take("destination") or ["."])[0]),
        may_collide="force" in given.named,
    )


def _rename(script: Script, given: Parameters) -> None:
    for path, name in zip(given.piped or given.paths(), given.take("newname")):
        script.transfer(Move, [path], join(os.path.dirname(path), name))


def _expand(script: Script, given: Parameters) -> None:
    """Without -Force it replaces nothing."""
    archives, folders = given.paths(), given.take("destination", "destinationpath")
    if archives and folders and "force" in given.named:
        script.run_program(["zipfile", "-e", archives[0], as_path(script, folders[0])])


def _join(script: Script, given: Parameters) -> list[str]:
    names = [*given.take("path"), *given.take("childpath"), *given.rest()]
    return [join(*(as_path(script, name) for name in names))]


_MODELS: dict[Cmdlet, Callable[[Script, Parameters], list[str] | None]] = {
    "remove-item": _remove,
    "clear-content": lambda script, given: _each(script.empty, given.paths() or given.piped),
    "set-content": _set,
    "out-file": _set,
    "add-content": _add,
    "get-content": _get,
    "invoke-webrequest": _request,
    "move-item": lambda script, given: _transfer(Move, script, given),
    "copy-item": lambda script, given: _transfer(Copy, script, given),
    "rename-item": _rename,
    "set-location": lambda script, given: script.enter((given.paths() or [script.home])[0]),
    "pop-location": lambda script, given: script.enter(script.process.cwd),
    "get-location": lambda script, given: [script.cwd],
    "get-childitem": lambda script, given: _selected(given.paths() or ["."], given),
    "get-process": lambda script, given: given.take("name") or (None if given.named else ["*"]),
    "expand-archive": _expand,
    "get-item": lambda script, given: given.paths(),
    "join-path": _join,
    "split-path": lambda script, given: None if "leaf" in given.named else list(map(parent, given.paths())),
    "write-output": lambda script, given: given.rest(),
    "out-string": lambda script, given: given.piped,
    "sort-object": lambda script, given: given.piped,
}
CMDLETS = {str(name): model for name, model in _MODELS.items()}  # A script may name any cmdlet.
