"""Find the code that a call would run: inline, on stdin, or in a script."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects.markers import DOWNLOAD, absolute
from handrail.programs.arguments import STATEMENT_LANGUAGES
from handrail.programs.context import Child, wrapped_by
from handrail.programs.scripts import STDIN, language_by_ending, read_script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.base.rules import Language
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers


def _interpreter(call: Call, context: Context) -> None:
    """A call of an interpreter, or of a wrapper that was given no command."""
    language = call.declaration.language or "shell"
    options = _shell_options(call.program, [*(flag for flag, _ in call.flags), *call.values("-o")])
    child = replace(
        wrapped_by(call), options=options if call.declaration.language == "shell" else frozenset()
    )
    scripts = [name for name in call.select("script") if name not in STDIN]
    if inline := call.select("code"):
        if language == "shell":  # It takes the word after its code as $0.
            child = replace(child, script=(call.rest or ["sh"])[0], arguments=call.rest[1:])
        else:
            child = replace(child, arguments=[*call.select("script"), *call.rest])
        context.run_code(child, language, "\n".join(inline))
    elif not scripts:
        operands = call.operands[1:] if call.operands[:1] == ["-"] else call.operands
        context.run_code(replace(child, arguments=[*operands, *call.rest], stdin=[]), language, call.input())
    else:
        # Packs may name the script, as they do manage.py.
        if language != "shell" and context.parse(scripts[0]).is_declared:
            context.run_words(replace(child, prints=False, is_guess=True), [scripts[0], *call.rest])
        else:
            context.announce([scripts[0], *call.rest])
        _run_script(call, context, child, language, [scripts[0], *call.rest])


def _executable(call: Call, context: Context) -> None:
    """A program that is named by its path is followed if it is a script."""
    text = read_script(call, context, call.argv[0], is_shell=call.argv[0].endswith(".sh"))
    if not text or "\0" in text or (text.startswith(DOWNLOAD) and "." not in call.program):
        return
    shebang = text.partition("\n")[0][2:].split() if text.startswith("#!") else []
    names = [word for word in shebang if not word.startswith("-") and not word.endswith("/env")] or ["sh"]
    named = context.parse(names[0]).declaration.language
    # A runner such as uv goes by the file's name, and may itself stand in the first line.
    by_name = "python" if "uv" in names else language_by_ending(call.program, context)
    language = (named or by_name) if text.startswith("#!") else (by_name or named)
    if language and language not in STATEMENT_LANGUAGES:
        child = Child(call.cwd, options=_shell_options(os.path.basename(names[0]), shebang))
        _run_script(call, context, child, language, call.argv)


def _notebooks(call: Call, context: Context) -> None:
    """The kernel starts in the notebook's folder."""
    for path in (absolute(call.cwd, name) for name in call.operands if name.endswith(".ipynb")):
        _run_script(call, context, Child(os.path.dirname(path)), "python", [path])


def _shell_options(program: str, words: Sequence[str]) -> frozenset[str]:
    options = {"errexit", "pipefail"}.intersection(words) | {"zsh"}.intersection([program])
    if any(word[:1] == "-" and word[1:2] != "-" and "e" in word for word in words):
        options.add("errexit")
    return frozenset(options)


def _run_script(call: Call, context: Context, child: Child, language: Language, argv: Sequence[str]) -> None:
    name, *arguments = argv
    identity = " ".join((os.path.normpath(absolute(call.cwd, name)), *arguments))
    text = read_script(call, context, name, is_shell=language == "shell")
    if text is not None and not context.is_running(identity):
        child = replace(child, script=name, arguments=arguments, identity=identity, in_script=True)
        context.run_code(child, language, text)


HANDLERS: Handlers = {"interpreter": _interpreter, "executable": _executable, "notebooks": _notebooks}
