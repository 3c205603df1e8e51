"""What a rule does when it fires, beside its finding: context, a title, a notice and so on."""

from __future__ import annotations

import os

from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.base.rules import EventRule
from handrail.base.text import printable, shorten
from handrail.host import events, reply, variables
from handrail.host.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Callable

MAX_FIELD = 2000
MAX_LINE = 200
# What is left dangling in "{project}: {branch}" outside a repository.
_SEPARATORS = " :·|/@-"


def add(rule: EventRule, event: Event, outcome: Outcome, mask: Callable[[str], str]) -> None:
    # At an ending, context sends the model back, which must happen only once.
    if rule.context and not event.is_continuing_after_stop:
        outcome.context.append(_fill(rule.context, rule, event, mask))
    if rule.title and not event.has_title:
        outcome.title = _one_line(_fill(rule.title, rule, event, mask)).strip(_SEPARATORS)
    # Claude Code would send it again after each resume.
    if rule.first_message and (event.source == "startup" or "source" in rule.when):
        message = _fill(rule.first_message, rule, event, mask)
        outcome.first_message = f"{outcome.first_message}\n\n{message}".strip()
    outcome.reload_skills |= rule.reload_skills
    outcome.retry |= rule.retry
    if rule.watch:
        _watch(rule, event, outcome)
    if rule.set_env:
        values = {name: _fill(value, rule, event, mask) for name, value in rule.set_env.items()}
        outcome.writes.append(lambda: _export(rule, event, values, outcome))
    if rule.notify == "desktop":
        said = mask(event.message)
        text = f"{_project_name(event)}: {rule.reason or event.name} {said}"
        outcome.terminal = reply.desktop_notice(_one_line(text))
    elif rule.notify:
        outcome.terminal = outcome.terminal or reply.BELL
    if rule.save_transcript:
        outcome.slow_writes.append(lambda: _save_transcript(event, outcome, mask))


def describe_change(rule: EventRule) -> str:
    import json

    fields = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in rule.set_input.items())
    return f"Changed the call: {', '.join(fields)}."


def _watch(rule: EventRule, event: Event, outcome: Outcome) -> None:
    from handrail.guards.events import checkout, watch

    folder = event.new_cwd or checkout.folder_for(rule, event)
    watch.add(
        event, outcome, [os.path.normpath(os.path.join(folder, os.path.expanduser(p))) for p in rule.watch]
    )


def _export(rule: EventRule, event: Event, values: dict[str, str], outcome: Outcome) -> None:
    if not variables.export(event, values):
        outcome.notices.append(f"Handrail [{rule.id}] set no variable: Claude Code gave no CLAUDE_ENV_FILE.")


def _save_transcript(event: Event, outcome: Outcome, mask: Callable[[str], str]) -> None:
    from handrail.guards.events import transcript_copy

    try:
        transcript_copy.save(event.transcript, event.session, mask)
    except OSError as error:
        # Only a warning, even at an event whose failures deny: nothing went unchecked.
        outcome.findings.append(Finding(FAILURE_RULE, "warn", f"The transcript could not be saved: {error}."))


def _fill(template: str, rule: EventRule, event: Event, mask: Callable[[str], str]) -> str:
    """Braces around anything but a known name are ordinary text."""
    if "{" not in template:
        return template
    import re

    def value(reference: re.Match[str]) -> str:
        name = reference[1]
        if name == "project":
            return _project_name(event)
        if name == "branch":
            from handrail.guards.events import checkout

            return checkout.branch(event)
        if name.partition(".")[0] in events.fields_of(list(rule.on)):
            return shorten(mask(event.as_text(name)), MAX_FIELD)
        return reference[0]

    return re.sub(events.FIELD_REFERENCE, value, template)


def _project_name(event: Event) -> str:
    return os.path.basename(event.project)


def _one_line(text: str) -> str:
    return shorten(printable(" ".join(text.split())), MAX_LINE)
