"""The model sees placeholders. It must not write one where the real secret belongs."""

from __future__ import annotations

import os
import re
from collections import Counter
from typing import Literal

from handrail.base import files
from handrail.base.outcome import Outcome
from handrail.base.patterns import is_listed
from handrail.base.rules import Names
from handrail.effects.on_files import Overwrite, Write
from handrail.effects.source import text_of
from handrail.effects.trace import Trace
from handrail.guards.events.conditions import file_findings, risk_findings
from handrail.guards.secrets import placeholder_uses
from handrail.host.payload import Event
from handrail.host.sent_input import input_texts
from handrail.host.tool_input import file_changes
from handrail.policy.model import Policy
from handrail.redaction import placeholder

Kind = Literal["document", "template", "settings", "code"]

MAX_FILE_BYTES = 16 << 20
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|<!--|/\*)|^\s*(?:;|\*|--\s)")
_WEB_ADDRESS = re.compile(r"https?://\S+")
_BEFORE_VALUE = re.compile(r"""(?:^[\s-]*|(?:[=:>]|\b(?:bearer|basic|token|password)\s)\s*)\\?["']?$""", re.I)
_ASSIGNED = re.compile(
    r"""(?:secret|token|passw(?:or)?d|key|credential|auth\w*)s?\\?["']?\]?(?:\s*:\s*\w+)?"""
    r"""\s*(?::?=|:|=>)\s*\\?["'`]?(?:bearer )?$|://[^\s/:@]*:$""",
    re.I,
)
_CONTEXT_CHARACTERS = 200


def inspect_file_tool(event: Event, policy: Policy, outcome: Outcome) -> None:
    for replaced, written in file_changes(event):
        _judge(event, policy, outcome, event.path, replaced, written)


def inspect_mcp_tool(event: Event, policy: Policy, outcome: Outcome, trace: Trace) -> None:
    writes = [each for each in trace.effects if isinstance(each, (Write, Overwrite)) and each.inserts]
    if not writes:
        _judge_fields(event, policy, outcome)
    for effect in writes:
        for path in filter(str.isprintable, effect.paths):
            _judge(event, policy, outcome, path, None, "\n".join(text_of([each]) for each in effect.inserts))


def _judge_fields(event: Event, policy: Policy, outcome: Outcome) -> None:
    """A placeholder that fills a field, or stands in an address to fetch, is meant as the value."""
    issued = set(placeholder.issued(event.session).read())
    texts = (text.removeprefix("Bearer ") for text in input_texts(event))
    values = (text for text in texts if placeholder.find(text) == [text] or _WEB_ADDRESS.fullmatch(text))
    if any(placeholder_uses.issued_in(text, issued) for text in values):
        detail = f"{event.tool} would get a placeholder as a value."
        outcome.findings += risk_findings(
            event, policy, "placeholder-write", detail=detail, subject=event.tool
        )


def inspect_command(event: Event, policy: Policy, outcome: Outcome, trace: Trace, paths: list[str]) -> None:
    """`paths` are the files that the command would write. Any of its text may end up in each."""
    contents = {
        path: text_of(effect.content)
        for effect in trace.effects
        if isinstance(effect, (Write, Overwrite)) and effect.content
        for path in effect.paths
    }
    appended = {path for each in trace.all(Write) if each.content for path in each.paths}
    appended -= {path for each in trace.all(Overwrite) for path in each.paths}
    for path in paths:
        if placeholder.find(contents.get(path, "")):
            _judge(event, policy, outcome, path, "" if path in appended else None, contents[path])
        else:
            _judge(event, policy, outcome, path, None, event.command, is_guess=True)


def _judge(
    event: Event,
    policy: Policy,
    outcome: Outcome,
    path: str,
    replaced: str | None,
    written: str,
    is_guess: bool = False,
) -> None:
    """`replaced` is the text that gives way to `written`, or None for the whole file.

    With `is_guess`, only some of `written` may reach the file.
    """
    if not placeholder.find(written):
        return
    current = files.read_text(path, MAX_FILE_BYTES) or ""
    replaced = current if replaced is None else replaced
    # As many as were there before are being kept or mended.
    added = _placeholders(written) - _placeholders(replaced)
    starts = [start for start, end in placeholder.spans(written) if written[start:end] in added]
    if not starts:
        return
    seen, matches = policy.redactor(event.session).redact(current)
    secrets = {current[match.start : match.end] for match in matches if match.hides}
    loses_secret = any(secret in replaced and secret not in written for secret in secrets)
    # Where a secret goes missing, the file holds settings, whatever its name.
    is_whole_file = not current and written.strip() in added  # as for `key.txt`
    kind: Kind = (
        "settings" if loses_secret or is_whole_file else _kind_of(os.path.realpath(path), policy.names)
    )
    issued = set(placeholder_uses.issued_in(written, set(placeholder.issued(event.session).read())))
    is_value = any(_is_value(written, at, kind, at in issued and not is_guess) for at in starts)
    if is_value or (loses_secret and added & _placeholders(seen)):
        result = "would lose a real secret" if loses_secret else "would get a placeholder as a value"
        outcome.findings += file_findings(event, policy, "placeholder-write", path, result)


def _placeholders(text: str) -> Counter[str]:
    return Counter(placeholder.find(text))


def _kind_of(path: str, names: Names) -> Kind:
    """By the last part of the name that tells, so that `.env.new` and `app.yml.tmp` are settings too."""
    parts = os.path.basename(path).lower().split(".")
    for part in reversed(parts[1:] or parts):
        if is_listed(names.document_endings, part):
            return "document"
        if part in names.example_words:
            return "template"
        if is_listed(names.settings_endings, part):
            return "settings"
    return "code"


def _is_value(text: str, start: int, kind: Kind, is_issued: bool) -> bool:
    """One that Handrail did not issue in this conversation may be an illustration, so it needs a name."""
    before = text[max(start - _CONTEXT_CHARACTERS, 0) : start].rpartition("\n")[2]
    if kind == "document" or _COMMENT.search(before):
        return False
    if is_issued:
        in_text = kind != "code" or any(text.count(quote, 0, start) % 2 for quote in ('"""', "'''"))
        in_text = in_text or any(before.count(quote) % 2 for quote in "\"'`")
        return not (in_text and placeholder_uses.is_prose(text, start))
    return kind != "template" and bool((_BEFORE_VALUE if kind == "settings" else _ASSIGNED).search(before))
