"""Stop before the host sends a secret in a CLAUDE.md, or in a file that one imports."""

from __future__ import annotations

import os

from handrail.base import files
from handrail.base.outcome import Finding, Outcome
from handrail.base.session import Journal
from handrail.host import instructions
from handrail.host.payload import Event
from handrail.policy.model import Policy

_MAX_BYTES = 4 << 20
_NO_COMMANDS = "Until then, type no !command: it would send the file, and no hook can stop that."


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    if event.name == "SessionStart":
        _at_start(event, policy, outcome)
    elif event.name == "UserPromptSubmit":
        _at_prompt(event, policy, outcome)
    else:
        _at_files(event, policy, outcome, instructions.touched_by(event))


def _at_start(event: Event, policy: Policy, outcome: Outcome) -> None:
    """The host keeps what it reads now, so mending the file helps only after /clear."""
    leaks = _leaks(event, policy, instructions.at_start(event.start))
    held = _held(event)
    outcome.writes.append(held.take)
    if leaks:
        outcome.writes.append(lambda: held.add(*(f"{path}\n{kinds}" for path, kinds in leaks.items())))
    # A !command sends them with no prompt before it, so the user must know at once.
    for found in _findings(event, policy, leaks):
        if found.action == "deny" and not found.lifted_by:
            outcome.notices.append(f"Handrail: {found.detail} {found.instead} {_NO_COMMANDS}")


def _at_prompt(event: Event, policy: Policy, outcome: Outcome) -> None:
    leaks = {path: kinds for path, _, kinds in (entry.rpartition("\n") for entry in _held(event).read())}
    _stop(event, policy, outcome, leaks, list(leaks))
    if "@" in event.prompt:
        from handrail.host.mentions import attached

        _at_files(event, policy, outcome, [path for path, _ in attached(event.prompt, event.cwd)])


def _at_files(event: Event, policy: Policy, outcome: Outcome, paths: list[str]) -> None:
    if nested := [file for path in paths for file in instructions.beside(path, event.start)]:
        sent = _sent(event).read()
        if new := [file for file in nested if file not in sent]:
            leaks = _leaks(event, policy, new)
            _stop(event, policy, outcome, leaks, [*new, *leaks])


def _stop(event: Event, policy: Policy, outcome: Outcome, leaks: dict[str, str], sending: list[str]) -> None:
    """What once went out, clean or on purpose, stops nothing again."""

    def remember() -> None:
        if not outcome.is_stopped:
            _sent(event).add(*sending, once=True)

    if sending:
        outcome.findings += _findings(event, policy, leaks)
        outcome.writes.append(remember)


def _findings(event: Event, policy: Policy, leaks: dict[str, str]) -> list[Finding]:
    findings = []
    for path in sorted(leaks.keys() - _sent(event).read()):
        from handrail.guards.events.conditions import file_findings

        findings += file_findings(event, policy, "secret-in-instructions", path, f"holds: {leaks[path]}")
    return findings


def _leaks(event: Event, policy: Policy, paths: list[str]) -> dict[str, str]:
    """The kinds of secret in each of these files, and in those that they import with @."""
    from handrail.guards.secrets.scan import Scan, name_kinds

    leaks, seen = {}, set()
    waiting = [(path, files.read_text(path, _MAX_BYTES) or "") for path in paths]
    while waiting:
        path, text = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        if secrets := Scan(event, policy, path).find(text, only_high=True):
            leaks[path] = name_kinds(secrets)
        if "@" in text:
            from handrail.host.mentions import imported

            waiting += imported(text, os.path.dirname(path))
    return leaks


def _held(event: Event) -> Journal:
    return Journal(event.session, "instructions-with-secrets")


def _sent(event: Event) -> Journal:
    return Journal(event.session, "sent-instructions")
