"""An event's outcome, as audit records."""

from __future__ import annotations

from handrail.audit import masking, writer
from handrail.audit.chain import Record
from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError
from handrail.base.outcome import FAILURE_RULE, Finding, Outcome
from handrail.host.payload import Event
from handrail.policy.model import Policy

MASKING_SECONDS = 2
# Handrail's own words and digests, which a user's secret pattern must not hide.
_VERBATIM = ("type", "action", "change", "hash_before", "hash_after", "policy_hash")
# Names and numbers: what is kept when nothing can be redacted.
_NOT_FREE_TEXT = (*_VERBATIM, "event", "project", "tool", "ids", "rule", "exception", "source", "kinds")


def record(event: Event, policy: Policy | None, outcome: Outcome) -> None:
    """Raises OSError or HandrailError if the log cannot be written."""
    context = {"event": event.name, "project": event.project, "tool": event.tool, "ids": event.ids}
    context["policy_hash"] = policy.hash if policy else ""
    entries = [_filled({"type": entry["type"], **context, **entry}) for entry in _entries(outcome)]
    records = [{**_without_free_text(entry), "text_withheld": True} for entry in entries]
    try:
        if policy:
            with Limit(MASKING_SECONDS):
                mask = masking.mask_for(event, policy)
                records = [_redacted(entry, mask) for entry in entries]
    except HandrailError:
        pass
    finally:
        # Even an unforeseen fault in the redactor costs only the text.
        writer.append(records)


def _entries(outcome: Outcome) -> list[Record]:
    """A change of settings also takes in the findings about its file, so that one change is one line."""
    entries: list[Record] = []
    apart = outcome.findings
    for entry in outcome.records:
        if entry["type"] != "config-change":
            entries.append(dict(entry))
            continue
        own = [finding for finding in apart if finding.subject == entry["subject"]]
        apart = [finding for finding in apart if finding not in own]
        file = {"type": entry["type"], "source": entry["source"], "subject": entry["subject"]}
        findings = list(map(_of_finding, [*entry["findings"], *own]))
        entries.append({**file, **entry["difference"], "findings": findings})
    return [*map(_of_finding, apart), *entries]


def _of_finding(finding: Finding) -> Record:
    kind = "failure" if finding.rule == FAILURE_RULE else "finding"
    return _filled(
        {
            "type": "exception" if finding.lifted_by else kind,
            "action": finding.action,
            "rule": finding.rule,
            "exception": finding.lifted_by,
            "origin": finding.origin,
            "reason": finding.reason,
            "detail": finding.detail,
            "subject": finding.subject,
        }
    )


def _filled(entry: Record) -> Record:
    return {name: value for name, value in entry.items() if value not in ("", None, [], {})}


def _redacted(entry: Record, mask: masking.Mask) -> Record:
    return {
        name: value if name in _VERBATIM else masking.masked(value, mask) for name, value in entry.items()
    }


def _without_free_text(entry: Record) -> Record:
    # The runner words the cause of a failure so that it quotes nothing that was being checked.
    names = (*_NOT_FREE_TEXT, "reason") if entry["type"] == "failure" else _NOT_FREE_TEXT
    kept = {name: value for name, value in entry.items() if name in names}
    if "findings" in entry:
        kept["findings"] = [_without_free_text(finding) for finding in entry["findings"]]
    return _redacted(kept, str)
