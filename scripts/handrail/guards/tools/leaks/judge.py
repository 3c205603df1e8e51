"""Report the secrets that each effect lets out. A kind of effect loads its module when it occurs."""

from __future__ import annotations

from handrail.base.errors import HandrailError
from handrail.base.text import name_first
from handrail.effects.effect import Send
from handrail.effects.on_files import Copy, Move, Overwrite, Write
from handrail.effects.on_git import Commit, Push
from handrail.guards.tools.leaks.search import Search, Secret
from handrail.guards.tools.leaks.written import Written
from handrail.policy.model import finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from handrail.base.rules import CommandRisk
    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection

_VERBS: dict[CommandRisk, str] = {
    "secret-sent": "Sends",
    "secret-committed": "Commits",
    "secret-pushed": "Pushes",
    "secret-in-source": "Writes",
}


def judge(trace: Trace, inspection: Inspection) -> None:
    search = Search(trace, inspection)
    written, committed = Written(search, trace, inspection), None
    for effect in trace.effects:
        if isinstance(effect, Send):
            from handrail.guards.tools.leaks import sent

            _report("secret-sent", effect.source, sent.secrets(effect, search, inspection), inspection)
        elif isinstance(effect, (Commit, Push)) and effect.source.is_local:
            from handrail.guards.tools.leaks.committed import Committed

            committed = committed or Committed(search, inspection.workspace.git)
            risk: CommandRisk = "secret-pushed" if isinstance(effect, Push) else "secret-committed"
            _report(risk, effect.source, committed.secrets(effect), inspection)
        elif isinstance(effect, (Write, Overwrite, Copy, Move)) and effect.source.is_local:
            _report("secret-in-source", effect.source, written.secrets(effect), inspection)


def _report(risk: CommandRisk, source: Source, secrets: Iterable[Secret], inspection: Inspection) -> None:
    """The search for `secrets` only starts here, and only if a rule wants them."""
    rules, found, cause = inspection.policy.risk_rules(risk), list[Secret](), ""
    try:
        found += secrets if rules else ()
    except HandrailError as error:
        cause = f"It was not searched for secrets, since {error}."
    if not found and not cause:
        return
    from handrail.guards.tools.command_rules import applied

    for rule in filter(None, (applied(rule, source, inspection) for rule in rules)):
        exception, paths = inspection.lift(rule, source, dict.fromkeys(each.path for each in found))
        named = dict.fromkeys(each.name(inspection.event.project) for each in found if each.path in paths)
        detail = f"{_VERBS[risk]} {name_first(list(named), 'secret')}." if named else cause
        inspection.report(finding(rule, detail=detail, subject=inspection.event.subject, lifted_by=exception))
