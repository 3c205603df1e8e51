"""find and fd: their starting points, and a tree of tests and actions."""

from __future__ import annotations

from handrail.base.errors import UnreadableError
from handrail.effects.listings import FoundFiles, Term
from handrail.effects.on_files import Delete
from handrail.programs.context import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_FD_EXECUTORS = ("-x", "--exec", "-X", "--exec-batch")
_EXECUTORS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTERS = ("-print", "-print0", "-printf")
_NO_VALUE = frozenset(
    "-print -print0 -delete -prune -empty -true -false -ls -quit -depth -d -xdev -mount -follow -readable "
    "-writable -executable -nouser -nogroup -daystart -noleaf -ignore_readdir_race -nowarn -warn".split()
)
_OTHER_MEASURES = ("-daystart", "-follow")
_OR, _AND = ("-o", "-or", ","), ("-a", "-and")


def _find(call: Call, context: Context) -> None:
    _follow(call, context, _Expression(call.argv[1:]))


def _fd(call: Call, context: Context) -> None:
    """Followed as the find that finds at least as much."""
    cut = next((at for at, word in enumerate(call.argv) if word in _FD_EXECUTORS), len(call.argv))
    search, command = context.parse(*call.argv[:cut]), list(call.argv[cut + 1 :])
    pattern, *starts = search.operands or [""]
    if search.has("-g", "--glob"):
        tests = ["-iname", pattern]
    else:
        tests = ["-iregex", f".*({pattern.replace('^', '/')})[^/]*"]
    if extensions := search.values("-e", "--extension"):
        tests += ["(", *[word for each in extensions for word in ("-o", "-name", f"*.{each}")][1:], ")"]
    if command:
        tests += ["-exec", *command, *([] if any("{}" in word for word in command) else ["{}"]), ";"]
    _follow(call, context, _Expression([*starts, "-mindepth", "1", *tests]))


def _follow(call: Call, context: Context, find: _Expression) -> None:
    depths, printed = (find.number("-mindepth") or 0, find.number("-maxdepth")), ""
    # An earlier step of the line may have touched any file.
    measures = context.history is None and not any(term.name in _OTHER_MEASURES for term in find.primaries)
    for action in find.primaries:
        if action.name not in (*_EXECUTORS, *_PRINTERS, "-delete"):
            continue
        each = context.marker(
            FoundFiles(call, find.starts, find.root, action, *depths, find.follows_links, measures)
        )
        if action.name == "-delete":
            context.take(Delete(call, [each]))
        elif action.name in _EXECUTORS:
            words = [word.replace("{}", each) for word in action.words]
            _execute(Child(call.cwd, stdin=[]), words, context, reports_failure=find.reports_failure)
        else:
            printed += each + "\n"
    call.prints = printed
    context.may_fail()


class _Expression:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._words = list(reversed(arguments))
        self.primaries: list[Term] = []
        self.starts: list[str] = []
        self.follows_links = False
        self.reports_failure = False  # of a command that it runs: only with `+`
        while self._next() in ("-H", "-L", "-P", "-E", "-X", "-s", "-x", "-d", "-O2", "-O3", "--"):
            self.follows_links |= self._words.pop() in ("-H", "-L")
        while self._next() == "-f" and len(self._words) > 1:  # BSD's way to name a starting point
            self.starts.append(self._words[-2])
            del self._words[-2:]
        while self._words and self._next()[:1] != "-" and self._next() not in ("(", "!"):
            self.starts.append(self._words.pop())
        self.starts = self.starts or ["."]
        self.root = self._or()
        if not any(term.name in (*_EXECUTORS, *_PRINTERS, "-delete", "-ls") for term in self.primaries):
            self.primaries.append(Term("-print"))
            self.root = Term("and", terms=[self.root, self.primaries[-1]])

    def number(self, name: str) -> int | None:
        words = [word for term in self.primaries if term.name == name for word in term.words]
        return int(words[-1]) if words and words[-1].isdecimal() else None

    def _next(self) -> str:
        return self._words[-1] if self._words else ""

    def _or(self) -> Term:
        terms = [self._and()]
        while self._next() in _OR:
            self._words.pop()
            terms.append(self._and())
        return Term("or", terms=terms)

    def _and(self) -> Term:
        terms = []
        while self._words and self._next() not in (*_OR, ")"):
            if self._next() in _AND:
                self._words.pop()
            else:
                terms.append(self._primary())
        return Term("and", terms=terms)

    def _primary(self) -> Term:
        if not self._words:
            raise UnreadableError("find's expression ends too early")
        name = self._words.pop()
        if name in ("!", "-not"):
            return Term("not", terms=[self._primary()])
        if name == "(":
            inner = self._or()
            del self._words[-1:]
            return inner
        words: list[str] = []
        if name in _EXECUTORS:
            while self._words and self._next() != ";" and (self._next() != "+" or words[-1:] != ["{}"]):
                words.append(self._words.pop())
            self.reports_failure = self._next() == "+"
            del self._words[-1:]
        elif name not in _NO_VALUE and name.startswith("-") and self._words:
            words.append(self._words.pop())
        self.primaries.append(Term(name, words))
        return self.primaries[-1]


def _execute(child: Child, words: list[str], context: Context, *, reports_failure: bool) -> None:
    if reports_failure:
        context.run_words(child, words)
    else:
        context.ignoring_failure(lambda: context.run_words(child, words))


HANDLERS: Handlers = {"find": _find, "fd": _fd}
