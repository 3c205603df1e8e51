"""Programs whose output can be told without running them. It is worked out when something needs it."""

from __future__ import annotations

import os

from handrail.effects.filters import Filter, ripgrep_filter
from handrail.effects.listings import Branches, FilesBelow, Filtered, FolderEntries, Items, LineFilter
from handrail.effects.markers import DOWNLOAD, UNKNOWN, absolute, is_known, is_number
from handrail.effects.on_files import Copy
from handrail.programs import processes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.effects.listings import Search
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Follow, Handlers

_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\0": "\0", "\\'": "'", '\\"': '"'}

# With no other options than these, line_filters.py gives the exact output.
_PLAIN_OPTIONS = {"grep": {"-e", "-E", "-F", "-h", "-i", "-v"}, "sed": {"-e", "-E", "-r", "-n"}}
_MAX_NUMBERS = 1_000


def _printer(output: Callable[[Call, Context], str]) -> Follow:
    def follow(call: Call, context: Context) -> None:
        call.prints = lambda: output(call, context)

    return follow


def _text_printer(output: Callable[[Call, Context], str]) -> Follow:
    def follow(call: Call, context: Context) -> None:
        call.prints = lambda: output(call, context)
        call.prints_nothing = not call.stdin and set(call.argv[1:]) <= {"", "-n", "/dev/null"}

    return follow


def _name_printer(convert: Callable[[Call, str], str]) -> Follow:
    def output(call: Call, context: Context) -> str:
        name = (call.operands or [UNKNOWN])[0]
        return convert(call, name) + "\n" if is_known(name) and "\0" not in name else UNKNOWN

    return _printer(output)


def _unescape(escaped: str) -> str:
    pieces = escaped.split("\\\\")
    for escape, character in _ESCAPES.items():
        pieces = [piece.replace(escape, character) for piece in pieces]
    return "\\".join(pieces)


def _echo(call: Call, context: Context) -> str:
    words, options = list(call.argv[1:]), ""
    while words and words[0].startswith("-") and words[0][1:] and not words[0][1:].strip("neE"):
        options += words.pop(0)
    line = _unescape(" ".join(words)) if "e" in options else " ".join(words)
    return line if "n" in options else line + "\n"


def _printf(call: Call, context: Context) -> str:
    words = list(call.argv[2:] if call.argv[1:2] == ["--"] else call.argv[1:])
    if not words:
        return ""
    first, *formats = _unescape(words.pop(0)).replace("%%", "\x01").split("%")
    printed = []
    for start in range(0, max(len(words), 1) if formats else 1, len(formats) or 1):
        arguments = words[start : start + len(formats)] + [""] * len(formats)
        printed += [first, *map(_formatted, formats, arguments)]
    return "".join(printed).replace("\x01", "%")


def _formatted(piece: str, argument: str) -> str:
    """`piece` is what follows a percent sign."""
    rest = piece.lstrip("0123456789")
    width = piece[: len(piece) - len(rest)]
    if rest[:1] not in ("s", "d", "b", "q") or len(width) > 3 or (width and not is_known(argument)):
        return UNKNOWN
    return argument.rjust(int(width or 0), "0" if width[:1] == "0" else " ") + rest[1:]


def _print(call: Call, context: Context) -> str:
    """zsh's."""
    if call.has("-f", "-P", "-v"):
        return UNKNOWN
    return ("\n" if call.has("-l", "-N") else " ").join(call.operands) + ("" if call.has("-n") else "\n")


def _sequence(call: Call, context: Context) -> str:
    words = [word for word in call.argv[1:] if word != "-w"]
    if not 0 < len(words) < 4 or not all(map(is_number, words)):
        return UNKNOWN
    first, step = int(words[0]) if words[1:] else 1, int(words[1]) if words[2:] else 1
    numbers = range(first, int(words[-1]) + (1 if step > 0 else -1), step or 1)
    width = max(len(words[0]), len(words[-1])) if call.has("-w") else 0
    # BSD's counts down by itself, where GNU's prints nothing.
    if not 0 < len(numbers) <= _MAX_NUMBERS:
        return UNKNOWN
    return "".join(f"{number:0{width}}\n" for number in numbers)


def _content(call: Call, context: Context, name: str) -> str:
    return call.input() if name == "-" else context.read_or(UNKNOWN, name)


def _cat(call: Call, context: Context) -> str:
    return "".join(_content(call, context, name) for name in call.operands or ["-"])


def _concatenate(call: Call, context: Context) -> None:
    _text_printer(_cat)(call, context)
    _pack_into_output(call, context)


def _pack_into_output(call: Call, context: Context) -> None:
    """The file that it writes holds each of the others, as an archive would."""
    names = [name for name in call.operands if name != "-"]
    if names and (files := [file for file in context.output_files if not file.startswith("/dev/")]):
        context.take(*(Copy(call, [name], f"{files[0]}/{os.path.basename(name)}", False) for name in names))
        context.succeed()


def _base64(call: Call, context: Context) -> str:
    import binascii

    encoded = _cat(call, context)
    if not is_known(encoded) or not call.has("-d", "-D", "--decode"):
        return call.unknown_output()
    try:
        return binascii.a2b_base64(encoded).decode()
    except ValueError:
        return UNKNOWN


def _select(call: Call, context: Context) -> str:
    """All of its input stands for any part of it."""
    received = call.input()
    return received if received and DOWNLOAD not in received else call.unknown_output()


def _filtered(call: Call, context: Context) -> str:
    """What a plain grep or sed prints of a known text, as in `eval "$(grep -v '^#' .env)"`."""
    passes, names = call.declaration.passes, call.select("reads")
    if (
        passes not in _PLAIN_OPTIONS
        or names[1:]
        or any(f not in _PLAIN_OPTIONS[passes] for f, _ in call.flags)
    ):
        return UNKNOWN
    text = _content(call, context, (names or ["-"])[0])
    if not text or not is_known(text):
        return UNKNOWN
    from handrail.programs import line_filters

    kept = line_filters.apply(passes, call, text)
    return kept and kept + "\n"


def _trim(call: Call, context: Context) -> str:
    """Names of branches are routinely stripped of their stars and spaces."""
    if call.input().startswith(processes.LISTED) and not any("/" in each for each in call.operands):
        return call.input()
    if is_known(exact := _filtered(call, context)):
        return exact
    listing = context.listing(call.input().strip())
    while isinstance(listing, Filtered):
        listing = listing.listing
    return call.input() if isinstance(listing, Branches) else call.unknown_output()


def _translate(call: Call, context: Context) -> str:
    """Given names, it only changes what separates them."""
    return call.input() if context.listing(call.input().strip()) else call.unknown_output()


def _listed(call: Call, context: Context, search: Search) -> str:
    is_visible = call.is_local and is_known(call.cwd + "".join(call.operands))
    return context.marker(search if is_visible else Items([UNKNOWN])) + "\n"


def _ls(call: Call, context: Context) -> str:
    entries = FolderEntries(call, call.operands or ["."], call.has("-a", "-A"), not call.has("-d"))
    return _listed(call, context, entries)


def _matching_lines(call: Call, context: Context) -> str:
    if call.input().startswith(processes.LISTED):
        return processes.narrowed(call)
    if call.has("-l", "-L", "--files-with-matches", "--files"):
        return _listed(call, context, FilesBelow(call, call.select("reads") or ["."]))
    if is_known(exact := _filtered(call, context)):
        return exact
    received = call.input()
    listing = (
        Items(received.splitlines()) if received and is_known(received) else context.listing(received.strip())
    )
    if not listing or call.has("-o", "-c"):
        return call.unknown_output()
    if not call.has("-F", "-w", "-x", "-f"):
        regexes = call.values("-e", "--regexp") or call.operands[:1]
        listing = Filtered(listing, LineFilter(regexes, call.has("-i"), call.has("-v", "--invert-match")))
    return context.marker(listing) + "\n"


def _grep(call: Call, context: Context) -> None:
    call.prints = lambda: _matching_lines(call, context)
    call.filter = Filter(call.values("--exclude-dir"), call.values("--exclude"), call.values("--include"))


def _ripgrep(call: Call, context: Context) -> None:
    call.prints = lambda: _matching_lines(call, context)
    if not call.has("--iglob", "--glob-case-insensitive", "--type-add"):
        call.filter = ripgrep_filter(call.values("-g", "--glob"), call.values("-t", "--type"), call.names)


def _real_path(call: Call, name: str) -> str:
    path = absolute(call.cwd, name)
    return os.path.realpath(path) if is_known(path) and call.is_local else path


def _base_name(call: Call, name: str) -> str:
    return os.path.basename(name.rstrip("/")).removesuffix("".join(call.operands[1:2]))


HANDLERS: Handlers = {
    "none": lambda call, context: None,
    "silent": _printer(lambda call, context: ""),
    "echo": _text_printer(_echo),
    "printf": _text_printer(_printf),
    "print": _printer(_print),
    "seq": _printer(_sequence),
    "cat": _concatenate,
    "compress": _pack_into_output,
    "base64": _printer(_base64),
    "select": _printer(_select),
    "tee": _printer(_select),
    "trim": _printer(_trim),
    "translate": _printer(_translate),
    "grep": _grep,
    "ripgrep": _ripgrep,
    "ls": _printer(_ls),
    "pwd": _printer(lambda call, context: call.cwd + "\n"),
    "dirname": _name_printer(lambda call, name: os.path.dirname(name.rstrip("/") or "/") or "."),
    "basename": _name_printer(_base_name),
    "realpath": _name_printer(_real_path),
    "which": _name_printer(lambda call, name: name),
    "printenv": _name_printer(lambda call, name: call.variable(name)),
}
