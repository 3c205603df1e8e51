"""Programs that run another command: here, on another machine, or in a container."""

from __future__ import annotations

import os

from handrail.effects.markers import UNKNOWN, absolute, is_known
from handrail.programs.context import Child, wrapped_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers


def _wrapper(call: Call, context: Context) -> None:
    texts = call.values(*call.declaration.shell_options or ())
    words = call.rest if call.declaration.runs else ()
    if texts or call.declaration.runs == "shell":
        context.run_code(wrapped_by(call), "shell", " ".join(("\n".join(texts), *words)))
    elif words:
        if call.declaration.language == "python" and not context.parse(words[0]).is_declared:
            words = [_file_of_module(call, words[0]), *words[1:]]
        context.run_words(wrapped_by(call), words, *(words[at:] for at in _later_starts(call, context)))


def _after_dashes(call: Call, context: Context) -> None:
    """What follows an unknown program's `--` may be a command."""
    if call.operands_before_dashes is None or call.is_known_program or "/" in call.argv[0]:
        return
    words = call.operands[call.operands_before_dashes :]
    if words and "/" not in words[0]:
        context.run_words(Child(call.cwd, prints=False, is_guess=True), words)


def _keystrokes(call: Call, context: Context) -> None:
    """They may be meant for a shell."""
    context.run_text(Child(call.cwd, prints=False, is_guess=True), "\n".join(call.operands[1:]))


def _applescript(call: Call, context: Context) -> None:
    """The text that `do shell script` runs, or that `do script` types into Terminal."""
    import re

    code = "\n".join(call.values("-e")) or call.input()
    for text, is_joined in re.findall(r'do (?:shell )?script\s+"((?:[^"\\]|\\.)*)"(\s*&)?', code):
        command = re.sub(r'\\(["\\])', r"\1", text) + (UNKNOWN if is_joined else "")
        context.run_text(Child(call.cwd, prints=False, is_guess=True), command)


def _file_of_module(call: Call, module: str) -> str:
    """The project's own file that `python -m` would run, if there is one."""
    if not call.is_local or not is_known(call.cwd + module):
        return module
    stem = "./" + module.replace(".", "/")
    paths = (f"{stem}.py", f"{stem}/__main__.py")
    return next((path for path in paths if os.path.isfile(absolute(call.cwd, path))), module)


def _later_starts(call: Call, context: Context) -> list[int]:
    """Where else the command may start, if its first words may be the wrapper's own."""
    words = call.rest
    if context.parse(words[0]).is_declared and "@" not in words[0]:
        return []
    if "--" in words and call.operands_before_dashes is None:
        return [words.index("--")]
    # Each undeclared option may have taken the word after it, even the one counted as an image or a host.
    own_start = len(call.operands) - len(call.own_operands("runs"))
    doubts = call.rest_is_doubtful + sum(position >= own_start for position in call.doubtful)
    starts: list[int] = []
    for position, word in enumerate(words):
        if len(starts) == doubts or (starts and context.parse(words[starts[-1]]).is_declared):
            break
        if word.startswith("-") and not call.rest_is_doubtful:
            break  # The wrapper's own options are over.
        if position and not word.startswith("-"):
            starts.append(position)
    return starts


HANDLERS: Handlers = {
    "wrapper": _wrapper,
    "after-dashes": _after_dashes,
    "keystrokes": _keystrokes,
    "applescript": _applescript,
}
