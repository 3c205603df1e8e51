"""The builtins that change the shell itself. Each returns the states after it."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.effect import Hazard
from handrail.effects.listings import Items
from handrail.effects.markers import UNKNOWN, UNSET, absolute, is_known
from handrail.effects.on_files import Read
from handrail.effects.source import text_of
from handrail.programs.scripts import STDIN, read_script
from handrail.shell.evaluator import deeper
from handrail.shell.run.call_context import CallContext, run_program
from handrail.shell.run.predicates import Condition
from handrail.shell.state import EITHER, FAILED, LIKELY, OK, OPTIONS_TAKEN
from handrail.shell.syntax import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from handrail.effects.source import Stream
    from handrail.programs.call import Call, Value
    from handrail.shell.state import Shell

_OPTION_LETTERS = {"e": "errexit", "u": "nounset", "f": "noglob", "a": "allexport"}


def _change_directory(call: Call, context: CallContext) -> list[Shell]:
    shell, stack = context.shell, context.shell.directories
    call.changes_folder = True
    if call.program == "popd":
        target, stack = stack[-1] if stack else UNKNOWN, stack[:-1]
    else:
        target = call.operands[0] if call.operands else shell.text("HOME")
        target = shell.text("OLDPWD") if target == "-" else target
        stack = (*stack, shell.cwd) if call.program == "pushd" else stack
    path = absolute(shell.cwd, target)
    if is_known(path):
        path = os.path.realpath(path) if call.has("-P") else os.path.normpath(path)
    moved = replace(shell.assign({"OLDPWD": shell.cwd}), cwd=path, directories=stack)
    if not call.is_local or not is_known(path) or disk.is_directory(path, shell.history):
        return [replace(moved, status=LIKELY, before=shell)]
    # An earlier command may make the folder. If none does, the rest of the line runs here.
    return [moved.ending(OK), shell.ending(FAILED)]


def _lines(call: Call) -> list[str]:
    return (call.input() if call.stdin else UNKNOWN).replace("\0", "\n").splitlines()


def _map_file(call: Call, context: CallContext) -> list[Shell]:
    return [context.shell.assign({(call.operands or ["MAPFILE"])[-1]: tuple(_lines(call))}).ending(OK)]


def _read(call: Call, context: CallContext) -> list[Shell]:
    names = call.operands or ["REPLY"]
    rows = [line.split(None, len(names) - 1) for line in _lines(call)]
    assigned: dict[str, Value] = dict.fromkeys(call.values("-a"), UNKNOWN)
    for position, name in enumerate(names):
        items = [row[position].strip() if position < len(row) else UNKNOWN for row in rows if row]
        if not items or (len(names) > 1 and context.shell.text("IFS").strip()):
            items = [UNKNOWN]
        assigned[name] = items[0] if len(items) == 1 else context.marker(Items(items))
    return [context.shell.assign(assigned).ending(EITHER)]


def assign_printed(call: Call, context: CallContext) -> list[Shell]:
    """`printf -v NAME FORMAT ARGUMENTS`."""
    name, *words = call.argv[2:] if call.argv[1] == "-v" else [call.argv[1][2:], *call.argv[2:]]
    printed: Stream = []
    run_program(context.evaluator, ["printf", *words], context.shell, replace(context.frame, stdout=printed))
    value = UNKNOWN if "[" in name else text_of(printed)
    return [context.shell.assign({name.partition("[")[0]: value}).ending(OK)]


def _get_options(call: Call, context: CallContext) -> list[Shell]:
    shell, words = context.shell, list(call.argv[3:] or context.shell.positional)
    if len(call.argv) < 3 or not is_known("".join([call.argv[1], *words])):
        return [shell.assign(dict.fromkeys([*call.argv[2:3], "OPTARG", "OPTIND"], UNKNOWN)).ending(EITHER)]
    import getopt

    try:
        options, operands = getopt.getopt(words, call.argv[1].lstrip(":"))
    except getopt.GetoptError:
        options, operands = [("-?", "")], []
    taken = shell.options_taken
    if taken >= len(options):
        return [
            shell.assign({OPTIONS_TAKEN: "", "OPTIND": str(len(words) - len(operands) + 1)}).ending(FAILED)
        ]
    flag, value = options[taken]
    return [
        shell.assign({OPTIONS_TAKEN: "." * (taken + 1), call.argv[2]: flag[1], "OPTARG": value}).ending(OK)
    ]


def _set(call: Call, context: CallContext) -> list[Shell]:
    shell, words = context.shell, list(call.argv[1:])
    if not words:
        context.frame.stdout.append(call)
    while words and words[0][:1] in ("-", "+") and words[0] != "--":
        word = words.pop(0)
        names = {_OPTION_LETTERS[letter] for letter in word if letter in _OPTION_LETTERS}
        if "o" in word and words:
            names.add(words.pop(0))
        shell = replace(shell, options=shell.options | names if word[0] == "-" else shell.options - names)
    if words:
        shell = replace(shell, positional=tuple(words[1:] if words[0] == "--" else words))
    return [shell.ending(OK)]


def _shell_options(call: Call, context: CallContext) -> list[Shell]:
    options = context.shell.options
    if call.has("-s"):
        options = options.union(call.operands)
    elif call.has("-u"):
        options = options.difference(call.operands)
    return [replace(context.shell, options=options, status=EITHER)]


def _zsh_options(call: Call, context: CallContext) -> list[Shell]:
    names = {name.lower().replace("_", "") for name in call.operands}
    options = context.shell.options | names if call.program == "setopt" else context.shell.options - names
    return [replace(context.shell, options=options, status=OK)]


def _emulate(call: Call, context: CallContext) -> list[Shell]:
    options = context.shell.options
    if call.operands[:1] in (["sh"], ["ksh"], ["bash"]) and not call.has("-c"):
        options = options | {"shwordsplit", "ksharrays"}
    return [replace(context.shell, options=options, status=OK)]


def _shift(call: Call, context: CallContext) -> list[Shell]:
    count, positional = (call.operands or ["1"])[0], context.shell.positional
    remaining = positional[int(count) :] if count.isdecimal() else positional and (UNKNOWN,)
    return [replace(context.shell, positional=remaining, status=OK)]


def _let(call: Call, context: CallContext) -> list[Shell]:
    from handrail.shell.expand import arithmetic

    value, shell = arithmetic.evaluate(",".join(call.argv[1:]), context.shell)
    return [shell.deciding(None if value is None else value != 0)]


def _unset(call: Call, context: CallContext) -> list[Shell]:
    functions = {name: body for name, body in context.shell.functions.items() if name not in call.operands}
    return [replace(context.shell.assign(dict.fromkeys(call.operands, "")), functions=functions, status=OK)]


def _source(call: Call, context: CallContext) -> list[Shell]:
    shell, name = context.shell, (call.operands or [""])[0]
    if name not in STDIN:
        context.take(Read(call, [name]))
    text = call.input() if name in STDIN else read_script(call, context, name, is_shell=True)
    if not text or context.is_running(name) or context.objects_to_download(text):
        return [shell.ending(EITHER)]
    frame = replace(deeper(context.frame, call, name), in_script=True)
    start = replace(shell.assign({"BASH_SOURCE": name}), positional=tuple(call.argv[2:]) or shell.positional)
    ends = context.evaluator.run_text(text, start, frame)
    return [end.assign({"BASH_SOURCE": shell.text("BASH_SOURCE")}).returning_to(shell) for end in ends]


def _eval(call: Call, context: CallContext) -> list[Shell]:
    text = " ".join(call.argv[1:]).removeprefix("-- ")
    # `eval "$(tool init)"` is how tools set up a shell, so only an unset variable is a cause to ask.
    if text.strip() == UNSET and not call.in_script:
        context.take(Hazard(call, "unknown-target", "What `eval` would run is not known beforehand."))
    if context.objects_to_download(text):
        return [context.shell.ending(EITHER)]
    return context.evaluator.run_text(text, context.shell, deeper(context.frame, call))


def _trap(call: Call, context: CallContext) -> list[Shell]:
    shell = context.shell
    if len(call.operands) > 1 and call.operands[0] not in ("", "-", *shell.traps):
        shell = replace(shell, traps=(*shell.traps, call.operands[0]))
        exits = "exit" in call.operands[0].replace(";", " ").split()
        if exits and {"ERR", "ZERR"}.intersection(call.operands):
            shell = replace(shell, options=shell.options | {"errexit"})
    return [shell.ending(OK)]


def _alias(call: Call, context: CallContext) -> list[Shell]:
    definitions = (operand.partition("=") for operand in call.operands if "=" in operand)
    aliases = {
        name: parse(f'{text.rstrip("; ")} "$@"', is_zsh=context.shell.is_zsh) for name, _, text in definitions
    }
    return [replace(context.shell, functions={**context.shell.functions, **aliases}, status=OK)]


def _test(call: Call, context: CallContext) -> list[Shell]:
    words = call.argv[1:-1] if call.program == "[" else call.argv[1:]
    return Condition(context.shell, context.frame).test(list(words))


def _constant(call: Call, context: CallContext) -> list[Shell]:
    """A script uses these as switches. On a typed line, what they seem to skip is judged anyway."""
    if call.program == "false":
        return [context.shell.ending(FAILED if call.in_script else EITHER)]
    return [replace(context.shell, status=OK if call.in_script else LIKELY, before=context.shell)]


def _jump(call: Call, context: CallContext) -> list[Shell]:
    shell, code = replace(context.shell, jump=call.program), (call.operands or [UNKNOWN])[0]
    if not is_known(code):  # Most often the last status.
        return [shell.ending(FAILED if shell.status == FAILED and shell.failed_saves else EITHER)]
    return [shell.ending(OK if code == "0" else FAILED)]


BUILTINS: dict[str, Callable[[Call, CallContext], list[Shell]]] = {
    **dict.fromkeys(("cd", "pushd", "popd"), _change_directory),
    **dict.fromkeys(("mapfile", "readarray"), _map_file),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("test", "["), _test),
    **dict.fromkeys(("true", "false", ":"), _constant),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    "read": _read,
    "getopts": _get_options,
    "set": _set,
    "shopt": _shell_options,
    **dict.fromkeys(("setopt", "unsetopt"), _zsh_options),
    "emulate": _emulate,
    "shift": _shift,
    "let": _let,
    "unset": _unset,
    "eval": _eval,
    "trap": _trap,
    "alias": _alias,
}
