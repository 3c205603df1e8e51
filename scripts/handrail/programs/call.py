"""One call of a program, with its arguments expanded."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects.markers import DOWNLOAD, SECRET, UNKNOWN, UNSET, absolute, is_known, quote, show
from handrail.effects.source import ENVIRONMENT, Content, Source, contents_of, text_of
from handrail.programs.arguments import Arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
    from typing import Union

    from handrail.base.rules import Program
    from handrail.effects.on_files import PathEffect
    from handrail.effects.source import Stream

    Value = Union[str, tuple[str, ...]]  # of a variable

_SHOW_NO_FILES = ("cd", "pushd", "popd", "echo", "true", "test", "[")
# The shell may have variables that the hook lacks.
_UNSEEN_VARIABLES = dict.fromkeys(("API_KEY", "ACCESS_TOKEN", "AWS_SECRET_ACCESS_KEY", "DB_PASSWORD"), SECRET)
_SYSTEM_FOLDERS = ("", "/bin", "/usr/bin")
# With one of these set, other code may run under the program's name.
_SWAP_CODE = frozenset(("PATH", "LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "GIT_EXTERNAL_DIFF"))
_NEED_QUOTES = frozenset(" \t\n'\";&|<>()$`")


class Call(Arguments, Source):
    environment: Mapping[str, str] = {}
    exported: Collection[str] = ()
    history: PathEffect | None = None  # the changes before it
    stands_for: Call | None = None  # for an alias such as tofu: the call in the usual program's words
    _contents: list[Content] | None = None

    def __init__(self, argv: Sequence[str], programs: Sequence[Program], cwd: str) -> None:
        Arguments.__init__(self, argv, programs)
        self.start_cwd = self.cwd = cwd
        for folder in self.folders():
            self.cwd = absolute(self.cwd, folder)
        self.stdin: Stream = []
        self.ask_git: Callable[..., str] = lambda folder, *words: ""
        self.prints: str | Callable[[], str] | None = None  # as a handler has found

    @property
    def is_read_only(self) -> bool:
        is_installed = os.path.dirname(self.argv[0]) in _SYSTEM_FOLDERS
        return bool(self.declaration.read_only) and is_installed and _SWAP_CODE.isdisjoint(self.variables)

    @property
    def pushes(self) -> bool:
        return bool(self.declaration.pushes)

    @property
    def undoes(self) -> bool:
        return bool(self.declaration.undoes)

    def variable(self, name: str, default: str = UNSET) -> str:
        """As the program finds it in its environment."""
        if name not in self.exported and name not in self.environment:
            return default
        value = self.variables.get(name, self.environment.get(name, default))
        return value if isinstance(value, str) else "".join(value[:1])

    def input(self) -> str:
        return text_of(self.stdin)

    @property
    def is_answered_yes(self) -> bool:
        """Whether what is piped in may accept a question. Enter alone may."""
        refusals = (each for each in self.stdin if isinstance(each, Call) and each.argv[:2] == ["yes", "n"])
        answers = self.input().lower().split()
        is_refused = any(refusals) or (answers and all(each in ("n", "no", "q") for each in answers))
        return bool(self.stdin) and not is_refused

    def output(self) -> str:
        if not isinstance(self.prints, str):
            work_out, self.prints = self.prints or self.unknown_output, UNKNOWN  # It may read its own output.
            self.prints = work_out()
        return self.prints

    def unknown_output(self) -> str:
        if self.declaration.downloads or DOWNLOAD in self.input():
            return DOWNLOAD
        # `pip cache dir` and `go env GOCACHE` name a cache, wherever it is.
        names_cache = not self.stdin and " ".join(self.argv[1:]).lower().endswith(
            tuple(self.names.cache_queries)
        )
        return f"{UNKNOWN}/.cache\n" if names_cache else UNKNOWN

    @property
    def passes_on(self) -> bool:
        return bool(self.declaration.passes)

    def contents(self) -> Iterator[Content]:
        if self._contents is None:
            self._contents = []  # It may read its own output.
            self._contents = list({(each.text, each.path): each for each in self._passed_on()}.values())
        return iter(self._contents)

    def _passed_on(self) -> Iterator[Content]:
        passes = self.declaration.passes
        if passes == "environment" and not self.operands and not self.rest:
            variables = {**_UNSEEN_VARIABLES, **self.environment, **self.variables}
            yield Content("".join(f"{name}={value}\n" for name, value in variables.items()), ENVIRONMENT)
        elif passes in (None, "environment"):
            yield Content(self.output(), printer=None if is_known(self.output()) else self)
        elif passes == "all":
            yield from self._received()
        elif passes == "template":
            yield from (Content(self._filled_in(each.text)) for each in contents_of(self.stdin))
        elif passes:
            from handrail.programs import line_filters

            received = list(self._received()) or [Content("")]  # It may print its own arguments.
            for each in received:
                yield replace(each, text=line_filters.apply(passes, self, each.text), first_line=0)

    def _filled_in(self, template: str) -> str:
        """As by envsubst, whose operand may list the only variables to replace."""
        import re
        from string import Template

        names = set(re.findall(r"\w+", " ".join(self.operands) or template))
        return Template(template).safe_substitute({name: self.variable(name, "") for name in names})

    def _received(self) -> Iterator[Content]:
        from handrail.effects.contents import File

        names = self.operands if self.declaration.reads is None else self.select("reads")
        if not names or "-" in names:
            yield from contents_of(self.stdin)
        if self.is_local:
            chosen = self.without_packages(self.filter) if self.is_recursive else None
            for name in names:
                yield from File(absolute(self.cwd, name), self.history, chosen).contents()

    def inputs(self) -> Iterator[str]:
        if self.program == "git":
            return  # It prints a file as it was, or its changes.
        yield from (os.path.normpath(os.path.join(self.cwd, each)) for each in (*self.operands, *self.rest))
        for source in self.stdin:
            if not isinstance(source, str):
                yield from source.inputs()

    @property
    def runs_tasks(self) -> bool:
        return self.declaration.handler in ("make", "just", "package-manager", "turbo", "lerna", "nx")

    @property
    def shows_only_files(self) -> bool:
        if not all(is_known(part) for part in (*self.argv, *self.stdin) if isinstance(part, str)):
            return False
        if self.program in _SHOW_NO_FILES:
            return True
        declared = self.declaration
        is_viewer = declared.reads and not declared.language and not declared.downloads
        # An option may name a further file, as in --from-file=.env.
        hides_file = any(os.path.isfile(os.path.join(self.cwd, value or "")) for _, value in self.flags)
        return bool(
            is_viewer and not hides_file and (self.stdin or self.select("reads") or self.is_recursive)
        )

    def piped_from(self, program: str, subcommand: str) -> list[Call]:
        calls = (source for source in self.stdin if isinstance(source, Call))
        return [each for each in calls if (each.program, *each.operands[:1]) == (program, subcommand)]

    def copy(self) -> Call:
        copied = object.__new__(Call)
        copied.__dict__ = dict(self.__dict__)
        return copied

    def with_rest(self) -> Call:
        """The call as it is written: what it hands on counts among its own flags and operands."""
        whole, rest = self.copy(), Arguments([self.argv[0], *self.rest], [])
        whole.flags, whole.operands, whole.rest = self.flags + rest.flags, self.operands + rest.operands, ()
        shift = len(self.operands)
        whole.doubtful = {**self.doubtful, **{at + shift: flag for at, flag in rest.doubtful.items()}}
        return whole

    def __str__(self) -> str:
        return show(
            " ".join(word if word and _NEED_QUOTES.isdisjoint(word) else quote(word) for word in self.argv)
        )
