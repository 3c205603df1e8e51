"""Tell where a placeholder that Handrail issued would stand for its value, and where it is only quoted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from handrail.base.outcome import Outcome
from handrail.effects.effect import Hazard, Receive, Statement
from handrail.effects.source import Source
from handrail.effects.trace import Trace
from handrail.guards.tools import command_rules
from handrail.guards.tools.inspection import Inspection
from handrail.host.payload import Event
from handrail.policy.model import Policy
from handrail.programs import derived_effects
from handrail.redaction import placeholder, secret_names

_REACH = 200
_WORD_BEFORE = re.compile(r"(?<![\w=-])([A-Za-z][\w']*),? \(?\Z")
_TAKE_A_VALUE = ("bearer", "basic", "by", "echo")


def issued_in(text: str, issued: set[str]) -> list[int]:
    """Where each starts."""
    return [
        start for start, end in placeholder.spans(text) if placeholder.digest_in(text[start:end]) in issued
    ]


def is_prose(text: str, start: int) -> bool:
    """Whether it follows an ordinary word, as in "the server refused PLACEHOLDER"."""
    word = _WORD_BEFORE.search(text[max(start - _REACH, 0) : start])
    if not word or "_" in word[1] or len(word[1]) == 1:  # a setting's name
        return False
    return word[1].lower() not in _TAKE_A_VALUE and not secret_names.rank(word[1])


def judge_command(event: Event, policy: Policy, outcome: Outcome, trace: Trace) -> None:
    """The rule says which programs only pass text on."""
    issued = set(placeholder.issued(event.session).read())
    hazards = [
        Hazard(each.source, "placeholder", "The statement would hold a placeholder as a value.")
        for each in trace.all(Statement)
        if not event.shell and _stands_for_value(each.code, issued)
    ]
    for received in derived_effects.receives(trace, event.cwd):
        # An MCP tool's own fields are judged apart: most hold prose.
        if event.shell or received.source.caller:
            hazards += _hazards(received, issued)
    if hazards:
        command_rules.judge(Trace(*hazards), Inspection(event, policy, outcome))


def _hazards(received: Receive, issued: set[str]) -> Iterator[Hazard]:
    source = received.source
    if any(_stands_for_value(text, issued) for text in received.texts):
        yield Hazard(source, "placeholder", f"`{source.program}` would get a placeholder.")
    for name, value in received.variables.items():
        if _is_credential(name, value, issued):
            variable = Source("env", source.cwd)
            variable.caller = source
            yield Hazard(variable, "placeholder", f"{name} would be set to a placeholder.")


def _stands_for_value(text: str, issued: set[str]) -> bool:
    return any(not is_prose(text, start) for start in issued_in(text, issued))


def _is_credential(name: str, value: str, issued: set[str]) -> bool:
    """A variable may also hold a message, which is judged where it is used."""
    return (bool(secret_names.rank(name)) or " " not in value) and _stands_for_value(value, issued)
