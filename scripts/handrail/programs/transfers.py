"""Programs that make, copy, move or link files, where the target depends on what exists."""

from __future__ import annotations

import os
import sys

from handrail.effects import disk
from handrail.effects.effect import Hazard
from handrail.effects.filters import Filter
from handrail.effects.markers import UNKNOWN, absolute
from handrail.effects.on_files import (
    ChangeMode,
    Copy,
    Delete,
    Link,
    MakeFolder,
    Mount,
    Move,
    Read,
    Transfer,
    Write,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_FORCE, _ASK, _NEVER = ("-f", "--force"), ("-i", "--interactive"), ("-n", "--no-clobber")


def _copy(call: Call, context: Context) -> None:
    _transfer(call, context, Copy, _replaces(call))


def _move(call: Call, context: Context) -> None:
    """The last of -f, -i and -n decides."""
    sources, target = _ends(call)
    if target == "/dev/null":
        context.take(Delete(call, sources, recursive=True))
        context.succeed()
        return
    last = next((flag for flag, _ in reversed(call.flags) if flag in (*_FORCE, *_ASK, *_NEVER)), "")
    _transfer(call, context, Move, (last in _FORCE and not _keeps_old_file(call)) or _replaces(call))


def _link(call: Call, context: Context) -> None:
    _transfer(call, context, Link, call.has(*_FORCE), into_folders=not call.has("-n"))


def _install(call: Call, context: Context) -> None:
    (_mkdir if call.has("-d", "--directory") else _copy)(call, context)


def _compare(call: Call, context: Context) -> None:
    context.fail_without([absolute(call.cwd, name) for name in call.operands])


def _mkdir(call: Call, context: Context) -> None:
    call.prints = ""
    context.take(MakeFolder(call, call.operands))
    context.succeed()


def _mount(call: Call, context: Context) -> None:
    context.take(Mount(call, call.operands[-1:]))


def _mktemp(call: Call, context: Context) -> None:
    parent = (call.values("-p", "--tmpdir") or [""])[-1]
    if not parent and (not call.operands or call.has("-t", "--tmpdir")):
        parent = disk.temporary_root(call.variable("TMPDIR"))
    template = os.path.join(parent, (call.operands or ["tmp"])[0].rstrip("X"))
    path = disk.new_name(absolute(call.cwd, template))
    call.prints = path + "\n"
    if call.has("-d", "--directory"):
        context.take(MakeFolder(call, [path]))
    context.succeed()


def _chmod(call: Call, context: Context) -> None:
    call.prints = ""
    names, mode = [name for name in call.operands if name != "-"], ""
    # A mode such as -x is read as a flag, and is then no operand.
    if len(names) > 1 and "/" not in names[0]:
        mode = names.pop(0)
    if mode.isdecimal() and mode[:-3] == "0":
        mode = mode[-3:]
    if names:
        context.take(ChangeMode(call, names, call.is_recursive, mode))


def _curl(call: Call, context: Context) -> None:
    sent = call.values("-d", "--data", "--data-binary", "--data-urlencode", "--json", "-F", "--form")
    context.take(Read(call, [value.partition("@")[2] for value in sent], is_guess=True))
    for name in (value.partition("@")[2] for value in sent):
        if "mutation" in (body := _request_body(context, name)):
            context.announce([*call.argv, "--data", body])
    if call.has("-O", "--remote-name"):
        _save_download(call, context)


def _request_body(context: Context, name: str) -> str:
    """A GraphQL request in a file meets the same rules as one on the line."""
    return context.read_or("", name) if name.endswith((".json", ".graphql", ".gql")) else ""


def _wget(call: Call, context: Context) -> None:
    if not call.has("-O", "--output-document"):
        _save_download(call, context)


def _save_download(call: Call, context: Context) -> None:
    context.take(Write(call, [url.partition("?")[0].rpartition("/")[2] for url in call.operands], [call]))
    context.succeed()


def _ends(call: Call) -> tuple[list[str], str]:
    """The sources, and the target."""
    folders = call.values("-t", "--target-directory")
    return (call.operands, folders[-1]) if folders else (call.operands[:-1], "".join(call.operands[-1:]))


def _transfer(
    call: Call, context: Context, kind: type[Transfer], replaces: bool, *, into_folders: bool = True
) -> None:
    sources, target = _ends(call)
    must_be_folder = call.has("-t", "--target-directory") or len(sources) > 1 or target.endswith("/")
    is_folder = must_be_folder or _is_folder(call, context, target)
    goes_inside = is_folder and into_folders and not call.has("-T", "--no-target-directory")
    for source in sources:
        to = os.path.join(target, _name_inside(call, source)) if goes_inside else target
        context.take(kind(call, [source], to, replaces))
    call.prints = ""
    context.succeed()


def _name_inside(call: Call, source: str) -> str:
    """After a slash, a Mac's own cp takes what the folder holds, and not the folder."""
    is_bsd = sys.platform == "darwin" and [each.program for each in call.lineage()][:2] != ["cp", "gcp"]
    takes_contents = is_bsd and call.program == "cp" and source.endswith("/")
    return "." if takes_contents else os.path.basename(source.rstrip("/"))


def _keeps_old_file(call: Call) -> bool:
    return call.has("-b", "--backup", "--attributes-only") and "off" not in call.values("--backup")


def _replaces(call: Call) -> bool:
    """A question is only answered if something is piped in."""
    return not _keeps_old_file(call) and not call.has(*_NEVER) and (not call.has(*_ASK) or bool(call.stdin))


def _rsync(call: Call, context: Context) -> None:
    *sources, target = call.operands or [""]
    call.filter = Filter(call.values("--exclude"))
    deletes = any(flag == "--del" or flag.startswith("--delete") for flag, _ in call.flags)
    mirrors = deletes and not call.has("-b", "--backup") and "0" not in call.values("--max-delete")
    if _is_remote(target):
        if mirrors and sources:
            context.take(Hazard(call, "remote-files", f"Deletes whatever the source lacks in {target}."))
        sources = []
    kind = Move if call.has("--remove-source-files") else Copy
    replaces = not call.has("--ignore-existing", "-b", "--backup")
    for source in sources:
        is_file = len(sources) == 1 and not any(_is_folder(call, context, end) for end in (source, target))
        name = "" if source.endswith("/") or is_file else os.path.basename(source.rpartition(":")[2])
        to = os.path.join(target, name) if name else target
        origin = UNKNOWN if _is_remote(source) else source
        context.take(kind(call, [origin], to, replaces, mirrors, _rsync_filter(call)))
    context.succeed()


def _rsync_filter(call: Call) -> Filter:
    """Filter rules count only if no other could overrule them."""
    if call.has("--delete-excluded"):
        return Filter()
    rules = call.values("-f", "--filter")
    are_certain = all(rule.startswith(("- ", "P ")) for rule in rules) and not call.has("--include")
    return Filter(call.values("--exclude") + [rule[2:] for rule in rules if are_certain])


def _is_folder(call: Call, context: Context, name: str) -> bool:
    return disk.is_directory(absolute(call.cwd, name), context.history)


def _is_remote(name: str) -> bool:
    return ":" in name.partition("/")[0]


HANDLERS: Handlers = {
    "copy": _copy,
    "move": _move,
    "link": _link,
    "install": _install,
    "rsync": _rsync,
    "compare": _compare,
    "mkdir": _mkdir,
    "mount": _mount,
    "mktemp": _mktemp,
    "chmod": _chmod,
    "curl": _curl,
    "wget": _wget,
}
