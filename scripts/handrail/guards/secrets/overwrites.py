"""The model never saw the secrets of a file such as `.env`, so writing the whole file would drop them."""

from __future__ import annotations

from handrail.base import files
from handrail.base.session import written_secrets
from handrail.effects.markers import is_known
from handrail.effects.on_files import Overwrite, Transfer, Write, backwards
from handrail.effects.source import text_of
from handrail.redaction.known import secret_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.base.outcome import Outcome
    from handrail.effects.trace import Trace
    from handrail.host.payload import Event
    from handrail.policy.model import Policy

MAX_FILE_BYTES = 16 << 20


def inspect(event: Event, policy: Policy, outcome: Outcome, trace: Trace) -> None:
    """Only text that the model typed out counts. What else replaces the file is judged as any loss is."""
    globs = [glob for each in policy.secret_table()["files"].values() for glob in each]

    def is_secret_file(path: str) -> bool:
        return secret_files.any_matches(globs, [path], policy.names)

    for effect in trace.effects:
        if isinstance(effect, (Write, Overwrite)) and effect.source.is_local:
            for path in filter(is_secret_file, effect.paths):
                written = text_of([*effect.inserts] or effect.content or [])
                _remember_own(event, policy, outcome, written)
                if event.tool_kind == "write" or _replaces_with_typed_text(effect, path, written):
                    _judge(event, policy, outcome, path, written)


def would_lose(event: Event, policy: Policy, path: str, written: str) -> bool:
    return policy.redactor(event.session).known.is_declared(path) and bool(
        _lost_lines(event, policy, path, written)
    )


def _replaces_with_typed_text(effect: Write | Overwrite, path: str, written: str) -> bool:
    is_copied = any(isinstance(each, Transfer) and path in each.paths for each in backwards(effect.previous))
    is_typed = bool(written.strip()) and is_known(written) and not effect.source.in_script
    return is_typed and not is_copied and isinstance(effect, Overwrite)


def _remember_own(event: Event, policy: Policy, outcome: Outcome, written: str) -> None:
    """What the model wrote itself, it knows."""
    redactor = policy.redactor(event.session)
    own = [redactor.placeholder_digest(written[each.start : each.end]) for each in redactor.find(written)]

    def remember() -> None:
        if outcome.verdict != "deny":
            written_secrets(event.session).add(*own, once=True)

    if own:
        outcome.writes.append(remember)


def _judge(event: Event, policy: Policy, outcome: Outcome, path: str, written: str) -> None:
    from handrail.guards.events.conditions import file_findings

    if lost := _lost_lines(event, policy, path, written):
        more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
        fault = f"would lose the secret on line {lost[0]}{more}"
        outcome.findings += file_findings(event, policy, "secret-overwrite", path, fault)


def _lost_lines(event: Event, policy: Policy, path: str, written: str) -> list[int]:
    from handrail.redaction.leaks import numbered

    redactor = policy.redactor(event.session)
    current, seen = files.read_text(path, MAX_FILE_BYTES) or "", written_secrets(event.session).read()
    found = numbered(current, [each for each in redactor.find(current) if each.hides])
    hidden = [(each.line, current[each.start : each.end]) for each in found]
    return [
        at for at, value in hidden if value not in written and redactor.placeholder_digest(value) not in seen
    ]
