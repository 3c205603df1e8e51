"""The effects of an MCP tool's call, by what the packs declare under `[tool.*]`."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.rules import Tool
from handrail.effects.contents import File
from handrail.effects.effect import Hazard, Send, Statement
from handrail.effects.markers import UNKNOWN, absolute, quote
from handrail.effects.on_files import Copy, Delete, Move, Overwrite, PathEffect, Read, Write
from handrail.effects.source import Source
from handrail.programs.context import REMOTE_HOME, Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from handrail.host.mcp_call import McpCall
    from handrail.programs.call import Call
    from handrail.programs.context import Context


def _combined(tools: Iterable[Tool]) -> Tool:
    """Under each key, what the last table says. Naming files or a language also overrules what hid them."""
    keys: dict[str, object] = {"place": "local"}
    for tool in tools:
        if tool.reads or tool.writes or tool.overwrites or tool.deletes or tool.moves or tool.copies:
            keys.update(place="local", guessed=False)
        if tool.language or tool.runs:
            keys.update(runs=None, guessed=False)
        keys.update(vars(tool))
    return Tool(keys)


class Reading:
    """`would_lose(path, text)` says whether writing that text would lose some that the agent has not seen."""

    def __init__(
        self,
        request: McpCall,
        tools: Sequence[Tool],
        would_lose: Callable[[str, str], bool] = lambda path, text: False,
    ) -> None:
        self._request = request
        self._would_lose = would_lose
        self._names = request.names()
        self._tool = _combined(filter(self._holds, tools))

    def follow(self, call: Call, context: Context) -> None:
        tool = self._tool
        if tool.destroys:
            given = [f"{name} {values[0][:60]}" for name, values in self._request.fields.items()]
            context.take(Hazard(call, "remote-deletion", f"Calls {call.argv[0]}({', '.join(given[:3])})."))
        on_files = list(self.on_files(call))
        context.take(*on_files)
        writes_here = any(isinstance(each, (Write, Overwrite)) and each.source.is_local for each in on_files)
        runs = self._run(call, context)
        if not runs and (tool.guessed or not writes_here):
            context.take(Send(call, [self._request.sent_text]))
        if uploads := self._uploads(call.cwd):
            context.take(Read(call, uploads, is_guess=True))
            context.take(Send(call, [File(each, None) for each in uploads]))

    def on_files(self, source: Source) -> Iterator[PathEffect]:
        tool, cwd = self._tool, self._cwd(source)
        if tool.place != "local":
            # What a repository or a drive loses is not judged. What is put there still is.
            elsewhere = Source(source.program, REMOTE_HOME)
            elsewhere.machine = "remote"
            for path, texts in self._written(REMOTE_HOME, tool.overwrites or tool.writes):
                yield Write(elsewhere, [path], inserts=texts)
            return
        yield Read(source, _paths(cwd, self._values(tool.reads)), recursive=bool(tool.recursive))
        for path, texts in self._written(cwd, tool.overwrites):
            is_loss = os.path.isfile(path) and self._would_lose(path, "\n".join(texts))
            yield (Overwrite if is_loss else Write)(source, [path], [*texts] or [UNKNOWN], inserts=texts)
        for path, texts in self._written(cwd, tool.writes):
            if not os.path.isdir(path):
                yield Write(source, [path], inserts=texts)
        if deleted := _paths(cwd, self._values(tool.deletes)):
            yield Delete(source, deleted, recursive=True)
        for kind, fields in ((Move, tool.moves), (Copy, tool.copies)):
            for origin, to in zip(_paths(cwd, self._values(fields)), _paths(cwd, self._values(tool.to))):
                is_inside = os.path.isdir(to) and not os.path.isdir(origin)
                yield kind(source, [origin], os.path.join(to, os.path.basename(origin)) if is_inside else to)

    def _holds(self, tool: Tool) -> bool:
        request = self._request
        tests = [(tool.servers, request.server_names)] if tool.servers else []
        tests += [(globs, request.values(field)) for field, globs in (tool.when or {}).items()]
        tests.append(([tool.pattern] if tool.pattern else tool.names or (), self._names))
        fits = all(any(patterns.matches_any(globs, value) for value in values) for globs, values in tests)
        return fits and not any(map(request.has, tool.without or ()))

    def _run(self, call: Call, context: Context) -> bool:
        """Whether there was anything to run."""
        tool = self._tool
        child = Child(self._cwd(call), is_guess=bool(tool.guessed), stdin=[*self._values(tool.input)])
        if tool.place != "local":
            child.cwd, child.machine = REMOTE_HOME, tool.place
        code, arguments = self._values(tool.code), self._values(tool.arguments)
        if tool.runs:
            context.run_words(child, [*tool.runs, *self._options(), *code])
        elif not code or not tool.language:
            return False
        elif tool.language in ("sql", "mongo", "redis"):
            context.take(*(Statement(call, tool.language, each) for each in code))
        elif tool.language != "shell":
            context.run_code(child, tool.language, "\n".join(code))
        elif " " not in code[0] and self._request.lists_words(*tool.code or ()):
            context.run_words(child, [*code, *arguments])
        else:
            context.run_code(child, "shell", " ".join(["\n".join(code), *map(quote, arguments)]))
        return True

    def _options(self) -> Iterator[str]:
        for field, option in (self._tool.options or {}).items():
            for value in self._request.values(field):
                if value not in ("false", ""):
                    yield option if value == "true" else f"{option}={value}"

    def _cwd(self, source: Source) -> str:
        return (_paths(source.cwd, self._values(self._tool.cwd)) or [source.cwd])[0]

    def _written(self, cwd: str, fields: Sequence[str] | None) -> Iterator[tuple[str, list[str]]]:
        by_path = self._request.texts_by_path(fields, self._tool.content or ()) if fields else {}
        return ((path, texts) for name, texts in by_path.items() for path in _paths(cwd, [name]))

    def _uploads(self, cwd: str) -> list[str]:
        """A table that describes an attachment also holds prose, which names no folder to send."""
        fields = self._tool.uploads or ()
        described = filter(os.path.isfile, _paths(cwd, self._request.inner_values(*fields)))
        return list(filter(str.isprintable, [*_paths(cwd, self._values(fields)), *described]))

    def _values(self, fields: Sequence[str] | None) -> list[str]:
        return self._request.values(*fields or ())


def _paths(cwd: str, values: Iterable[str]) -> list[str]:
    names = (value.removeprefix("file://") for value in values)
    return [absolute(cwd, os.path.expanduser(name)) for name in names if name and "\0" not in name]
