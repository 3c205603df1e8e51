"""Stop before the host quotes a secret in its reminder that a file changed."""

from __future__ import annotations

import os

from handrail.base import files, locations, session
from handrail.base.fields import Fields, replace
from handrail.base.locking import Lock
from handrail.base.outcome import Outcome
from handrail.host import reminders
from handrail.host.payload import TOOL_KINDS, Event
from handrail.policy.model import Policy

_MOST_FILES = 500
_ADVICE = (
    "Before anything else changes {}, Read it once (limit 1 is enough). Until then Claude Code would quote "
    "a change of it with its secrets, and Handrail would have to stop the turn."
)


class _Watch(Fields):
    tool: str  # the last to touch the file
    modified: int = 0
    lines: list[int] | None = None
    is_on: bool = False


class _Watches:
    """The host keeps them for each agent."""

    def __init__(self, event: Event) -> None:
        agent = locations.file_name(event.ids.get("agent_id", "main"))
        self._path = locations.session(event.session, f"watched-files-{agent}.v1")

    def read(self) -> dict[str, _Watch]:
        return {path: _Watch(**stored) for path, stored in (files.read_cache(self._path) or {}).items()}

    def update(self, changes: dict[str, _Watch]) -> None:
        with Lock(self._path + ".lock"):
            kept = [(path, watch) for path, watch in self.read().items() if path not in changes]
            newest = [*kept, *changes.items()][-_MOST_FILES:]
            files.write_cache(self._path, {path: vars(watch) for path, watch in newest})

    def clear(self) -> None:
        files.write_cache(self._path, {})


def inspect(event: Event, policy: Policy, outcome: Outcome) -> None:
    if event.name == "PostToolUse":
        _follow_call(event, policy, outcome)
    elif event.name == "SessionStart":
        outcome.writes.append(lambda: _restart(event))
    else:
        _check(event, policy, outcome)


def _follow_call(event: Event, policy: Policy, outcome: Outcome) -> None:
    watches = _Watches(event)
    if event.tool_kind == "read":
        outcome.writes.append(lambda: watches.update({os.path.normpath(event.path): _Watch(event.tool)}))
        return
    if event.tool in reminders.WRITING_TOOLS:
        paths = [os.path.normpath(event.path)]
    elif paths := reminders.shown_files(event):
        known = watches.read()
        paths = [path for path in paths if path not in known]
    paths = [path for path in paths if not reminders.is_spared(path)]
    for path in paths:
        if outcome.rewritten is not None or _is_env_file(path, policy):
            _advise(event, policy, outcome, path)
    if paths:
        outcome.writes.append(lambda: watches.update({path: _watch(path, event.tool) for path in paths}))


def _advise(event: Event, policy: Policy, outcome: Outcome, path: str) -> None:
    """A secret that the model wrote itself, such as a test's dummy, is no news to it."""
    secrets = _secrets(event, policy, path, _text(path))
    digest = policy.redactor(event.session).placeholder_digest
    if written := [digest(secret) for secret in secrets if event.input_holds(secret)]:
        outcome.writes.append(lambda: session.written_secrets(event.session).add(*written, once=True))
    # The user is likely to put a real value into an env file that the model has begun.
    if len(secrets) > len(written) or _is_env_file(path, policy):
        outcome.context.append(_ADVICE.format(path))


def _check(event: Event, policy: Policy, outcome: Outcome) -> None:
    watches, changes = _Watches(event), {}
    for path, watch in watches.read().items():
        if watch.is_on and _modified(path) > watch.modified:
            changes[path] = replace(watch, is_on=False)
            _check_file(event, policy, outcome, path, watch.lines or [])

    def end_watches() -> None:
        if outcome.verdict != "deny" or reminders.is_used_up_by(event):
            watches.update(changes)

    if changes:
        outcome.writes.append(end_watches)


def _check_file(event: Event, policy: Policy, outcome: Outcome, path: str, before: list[int]) -> None:
    text = _text(path)
    if not (secrets := _secrets(event, policy, path, text)):
        return
    quoted, written = reminders.quoted_lines(before, text), session.written_secrets(event.session).read()
    if leaks := {
        secret: kind
        for secret, kind in secrets.items()
        if policy.redactor(event.session).placeholder_digest(secret) not in written
        and any(line in quoted for line in secret.splitlines() if line)
    }:
        from handrail.guards.events.conditions import file_findings
        from handrail.guards.secrets.scan import name_kinds

        fault = f"holds: {name_kinds(leaks)}"
        outcome.findings += file_findings(event, policy, "secret-in-changed-file", path, fault)


def _restart(event: Event) -> None:
    """A resume compares a written file with what was written, and an edited one with what it finds."""
    watches, renewed = _Watches(event), {}
    if not (known := watches.read()):
        return
    watches.clear()
    if event.source == "resume":
        for path, watch in known.items():
            if TOOL_KINDS.get(watch.tool) == "write":
                renewed[path] = replace(watch, is_on=True)
            elif watch.tool in reminders.WRITING_TOOLS:
                renewed[path] = _watch(path, watch.tool)
        watches.update(renewed)


def _watch(path: str, tool: str) -> _Watch:
    return _Watch(tool, _modified(path), reminders.fingerprint(_text(path)), is_on=True)


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _text(path: str) -> str:
    try:
        return files.read_text(path, reminders.MAX_BYTES) or ""
    except OverflowError:
        return ""


def _is_env_file(path: str, policy: Policy) -> bool:
    from handrail.redaction.known.secret_files import is_real_env_file

    return is_real_env_file(path, policy.names)


def _secrets(event: Event, policy: Policy, path: str, text: str) -> dict[str, str]:
    from handrail.guards.secrets.scan import Scan

    return Scan(event, policy, path).find(text, only_high=True)
