"""Programs that pack and unpack files. An archive is followed as a folder that holds copies of them."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.filters import Filter
from handrail.effects.listings import UnpackedOver
from handrail.effects.markers import absolute, is_known
from handrail.effects.on_files import Copy, Delete, Move, Overwrite, Write
from handrail.effects.on_git import Discard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_KEEPS_OLD_FILES = (
    "-k",
    "--keep-old-files",
    "--skip-old-files",
    "--keep-newer-files",
    "--one-top-level",
    "--backup",
)
_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".gz", ".bz2", ".xz", ".zst", ".lz4")


def _tar(call: Call, context: Context) -> None:
    call.filter = Filter(call.values("--exclude"))
    letters = "".join(call.argv[1:2])  # options without a dash, as in `tar xf -`
    letters, operands = (letters, call.operands[1:]) if letters.isalpha() else ("", call.operands)
    # Each letter that takes a value takes the next operand.
    values = dict(zip((letter for letter in letters if letter in "fCbTX"), operands))
    operands = operands[len(values) :]
    archive = values.get("f") or "".join(call.values("-f", "--file")[-1:])
    only_prints = call.has("-O", "--to-stdout") or "O" in letters
    if (call.has("-x", "--extract", "--get") or "x" in letters) and not only_prints:
        folder, depth = values.get("C", "."), "".join(call.values("--strip-components", "--strip")[-1:])
        _unpack(call, context, folder)
        if not call.has(*_KEEPS_OLD_FILES) and "k" not in letters:
            stripped = int(depth) if depth.isdecimal() else 0
            _replace(UnpackedOver(call, [folder], archive, operands, call.filter, stripped), call, context)
            if "C" not in letters:
                _unpack_commit(call, context, operands)
    elif call.has("-c", "--create") or "c" in letters:
        # Packing again is routine. Another name is the old slip of leaving the archive's name out.
        is_slip = is_known(call.start_cwd + archive) and not archive.endswith(_SUFFIXES)
        _pack(call, context, archive, operands, removes=call.has("--remove-files"), is_slip=is_slip)


def _zip(call: Call, context: Context) -> None:
    archive, *sources = call.operands or [""]
    call.filter = Filter(call.values("-x"))
    _pack(call, context, archive, sources, removes=call.has("-m", "--move"), is_slip=False)


def _unzip(call: Call, context: Context) -> None:
    if call.has("-l", "-t", "-p", "-v", "-Z", "-c"):
        return
    folder, (archive, *members) = (call.values("-d") or ["."])[-1], call.operands or [""]
    _unpack(call, context, folder)
    # Otherwise it asks about each file, and takes the end of its input for a no.
    if (call.has("-o") or call.stdin) and not call.has("-n", "-B"):
        stripped = None if call.has("-j") else 0
        _replace(
            UnpackedOver(call, [folder], archive, members, Filter(call.values("-x")), stripped), call, context
        )


def _extract(call: Call, context: Context) -> None:
    """`ARCHIVE [FOLDER]`, as with `python -m zipfile -e` and `ditto -x`, which never ask."""
    if call.operands:
        archive, folder, *_ = *call.operands, "."
        _unpack(call, context, folder)
        _replace(UnpackedOver(call, [folder], archive), call, context)


def _seven_zip(call: Call, context: Context) -> None:
    """Its options hold their values, as in `-obuild`. Without a yes it asks about each file."""
    options = [word for word in call.argv[2:] if word.startswith("-")]
    archive, *members = [word for word in call.argv[2:] if not word.startswith("-")] or [""]
    folder = next((word[2:] for word in options if word.startswith("-o")), ".")
    _unpack(call, context, folder)
    if {"-y", "-aoa"} & {*options} and not {"-aos", "-aou", "-aot", "-so"} & {*options}:
        stripped = None if call.argv[1] == "e" else 0
        _replace(UnpackedOver(call, [folder], archive, members, stripped=stripped), call, context)


def _pack(
    call: Call, context: Context, name: str, sources: list[str], *, removes: bool, is_slip: bool
) -> None:
    if not sources:
        return
    if name == "-" and context.output_files:
        name, is_slip = context.output_files[0], False
    if name in ("", "-", "/dev/null"):
        if removes:
            context.take(Delete(call, sources, recursive=True))
            context.succeed()
        return
    archive = absolute(call.start_cwd, name)
    context.take(Overwrite(call, [archive]) if is_slip else Write(call, [archive], inserts=[call]))
    kind, chosen = Move if removes else Copy, Filter(call.values("--exclude", "-x"))
    if call.is_recursive or removes:
        for source in sources:
            to = os.path.join(archive, os.path.basename(source.rstrip("/")).strip("."))
            context.take(kind(call, [source], to, replaces=False, filter=chosen))
    context.succeed()


def _unpack(call: Call, context: Context, folder: str) -> None:
    """For the path rules, which also guard files that are not there yet."""
    context.take(Write(call, [os.path.join(folder, "*")]))


def _replace(unpacking: UnpackedOver, call: Call, context: Context) -> None:
    archive = absolute(call.start_cwd, unpacking.archive)
    if unpacking.archive in ("", "-"):
        archive = next(
            (path for each in call.stdin if not isinstance(each, str) for path in each.inputs()), ""
        )
    is_visible = call.is_local and all(
        map(is_known, (archive, call.cwd, *unpacking.names, *unpacking.members))
    )
    if is_visible and os.path.isfile(archive) and not disk.is_written(archive, call.history):
        context.take(Overwrite(call, [context.marker(replace(unpacking, archive=archive))], [call]))


def _unpack_commit(call: Call, context: Context, members: list[str]) -> None:
    """Unpacking a commit where it came from puts its files over the edited ones."""
    for archive in call.piped_from("git", "archive"):
        is_in_place = os.path.normpath(call.cwd) == os.path.normpath(archive.cwd)
        if is_in_place and not archive.has("--prefix", "--remote"):
            context.take(Discard(call, members or archive.operands[2:] or ["."], ["edit"]))
            context.succeed()


HANDLERS: Handlers = {"tar": _tar, "zip": _zip, "unzip": _unzip, "extract": _extract, "7z": _seven_zip}
