"""Redirects: the files that they open, and where a command's input and output then go."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.effect import Send
from handrail.effects.markers import UNKNOWN
from handrail.effects.on_files import Overwrite, Read, Write
from handrail.effects.source import Content, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.effects.source import Stream
    from handrail.shell.expand.expander import Expander
    from handrail.shell.state import Frame, Shell
    from handrail.shell.syntax.tree import Redirect

_APPENDS = (">>", "&>>", "<>")


class _InputFile(Source):
    def __init__(self, read: Read) -> None:
        super().__init__("<", read.cwd)
        self._read = read

    def output(self) -> str:
        read = self._read
        return disk.text_or(UNKNOWN, "".join(read.paths), read.previous) if read.source.is_local else UNKNOWN

    def contents(self) -> Iterator[Content]:
        from handrail.effects.contents import File

        if self._read.source.is_local:
            for path in self._read.paths:
                yield from File(path, self._read.previous).contents()

    def inputs(self) -> Iterator[str]:
        return map(os.path.normpath, self._read.paths)


def redirect(expander: Expander, redirects: Sequence[Redirect]) -> tuple[Shell, Frame]:
    frame = expander.frame
    for each in redirects:
        if each.operator in ("<<", "<<<", "<"):
            stdin = _input(expander, each, frame)
            if stdin and each.descriptor in ("", "0"):
                frame = replace(frame, stdin=stdin)
            continue
        written: Stream = []
        if names := _file(expander, each):
            source = expander.evaluator.source([":"], expander.shell, frame)
            kind = Write if each.operator in _APPENDS else Overwrite
            expander.shell = expander.evaluator.take(expander.shell, kind(source, names, written))
            if names[0].startswith(("/dev/tcp/", "/dev/udp/")):
                expander.evaluator.take(expander.shell, Send(source, written, names[0].split("/")[3:4]))
        if each.descriptor in ("", "1") and ">" in each.operator:
            frame = replace(frame, stdout=written)
    return expander.shell, frame


def _input(expander: Expander, redirect: Redirect, frame: Frame) -> Stream:
    if redirect.operator != "<":
        text = expander.text(redirect.target)
        return [text + "\n" if redirect.operator == "<<<" else text]
    if not (names := _file(expander, redirect)):
        return []
    read = Read(expander.evaluator.source([":"], expander.shell, frame), names)
    expander.evaluator.take(expander.shell, read)
    return [_InputFile(read)]


def _file(expander: Expander, redirect: Redirect) -> list[str]:
    """None for /dev/null, or for another descriptor."""
    names = expander.arguments([redirect.target])
    names = names if expander.shell.is_zsh and ">" in redirect.operator else names[:1]  # zsh writes them all.
    is_descriptor = redirect.operator[-1] == "&" and "".join(names).rstrip("-") in "0123456789"
    return [] if is_descriptor or names == ["/dev/null"] else names
