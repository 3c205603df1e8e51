"""Effects that few judges ask about, and that are therefore not in the trace of every call."""

from __future__ import annotations

from handrail.effects.effect import Print, Receive, Restore, Run, Statement
from handrail.effects.markers import is_known
from handrail.effects.on_files import Read
from handrail.effects.source import Source
from handrail.programs.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from handrail.effects.trace import Trace

_QUIET_BUILTINS = ": . source cd pushd popd export set true test [ echo printf".split()


def receives(trace: Trace, cwd: str) -> list[Receive]:
    """What a shell or a wrapper is handed counts where it is used."""
    calls = _calls(trace)
    callers = {call.caller for call in calls}
    return [
        Receive(call, () if call in callers else (*call.argv, call.input()), _scalars(call.variables))
        for call in calls
    ] or [Receive(Source("export", cwd), (), _scalars(trace.exports))]


def prints(trace: Trace, variables: Sequence[str]) -> list[Print]:
    """An argument that is not known may be the value of any of these variables."""
    read: dict[Source, list[str]] = {}
    for each in trace.all(Read):
        read.setdefault(each.source, []).extend(each.paths)
    calls = [call for call in _calls(trace) if call.declaration.language != "sql"]
    queries = [each for each in trace.all(Statement) if each.language == "sql"]
    rows = [printed for query in queries for printed in _rows(query)]
    return [_print(call, read.get(call, []), variables) for call in calls] + rows


def _rows(query: Statement) -> Iterator[Print]:
    from handrail.languages.statements import sql

    for columns in sql.columns(query.code) or [[]]:
        words = [name for names in columns for name in names]
        yield Print(query.source, words, files=(), searches=(), adds_text=True, columns=columns)


def restores(trace: Trace) -> Iterator[Restore]:
    for call in _calls(trace):
        if call.undoes and not call.has("--list"):
            record, *names = call.own_operands("undoes") or [""]
            yield Restore(call, record, names, names_project=call.has("--project"))


def _print(call: Call, read: list[str], variables: Sequence[str]) -> Print:
    piped = [part for part in call.stdin if not isinstance(part, str)]
    redirected = [path for part in piped if not isinstance(part, Call) for path in part.inputs()]
    # In `grep NAME FILE | cut -d= -f2`, the search names the value.
    greps = [part for part in piped if isinstance(part, Call) and part.declaration.passes == "grep"]
    searches = greps if call.declaration.passes in ("cut", "awk") else []
    words = [word for each in (call, *searches) for word in each.argv[1:] if is_known(word)]
    if call.declaration.passes == "sed":  # The flag of `s/NAME=//p` is no part of the name.
        words = [word.removesuffix("p") for word in words]
    if not all(map(is_known, call.argv)):
        words += variables
    files = [*read, *redirected] if call.shows_only_files else []
    return Print(call, words, files, searches, adds_text=not piped and call.program not in _QUIET_BUILTINS)


def _calls(trace: Trace) -> list[Call]:
    return [run.source for run in trace.all(Run) if isinstance(run.source, Call)]


def _scalars(variables: Mapping[str, object]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if isinstance(value, str)}
