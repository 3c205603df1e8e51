"""Undo's records, plans and diffs, for a person or a program."""

from __future__ import annotations

import difflib
import shlex
import stat
from collections.abc import Iterator, Sequence
from datetime import datetime

from handrail.base.text import shorten
from handrail.cli import output
from handrail.cli.command_mask import Mask
from handrail.guards.undo.settings import settings_of
from handrail.policy.model import Policy
from handrail.snapshots import wording
from handrail.snapshots.restoring.restore import Step
from handrail.snapshots.restoring.restore_refs import RefStep
from handrail.snapshots.snapshot import FOLDER, Version
from handrail.snapshots.storage.blobs import Blobs
from handrail.snapshots.storage.records import FileChange, Record
from handrail.snapshots.storage.store import Store

_MAX_SUBJECT = 200
_MAX_CHANGES_LISTED = 10
_MAX_LINES_COMPARED = 20_000
_LABELS = {
    "restore": ("restore", "restored"),
    "beside": ("beside", "beside"),
    "mode": ("chmod", "chmod"),
    "intact": ("in place", "in place"),
    "failed": ("cannot", "failed"),
}


def headline(record: Record, policy: Policy) -> str:
    return f"{record.id}  {_time(record):%Y-%m-%d %H:%M:%S}  {_subject(record, policy)}"


def print_list(records: list[Record], project: str, policy: Policy, as_json: bool) -> None:
    if as_json:
        output.print_json({"project": project, "calls": [_as_json(record, policy) for record in records]})
        return
    for record in records:
        output.line(headline(record, policy) + ("  (undone)" if record.is_undone else ""))
        files = [each for each in record.files if each.before.digest != FOLDER] or record.files
        rows = [(each.is_loss, _masked(wording.of_ref(each, project), policy)) for each in record.refs]
        rows += [(each.is_loss, wording.of_file(each, project)) for each in files]
        for is_loss, text in sorted(rows, key=lambda row: not row[0])[:_MAX_CHANGES_LISTED]:
            output.line(f"  {'lost' if is_loss else '    '}  {text}")
        if len(rows) > _MAX_CHANGES_LISTED:
            output.line(f"        and {len(rows) - _MAX_CHANGES_LISTED:,} more")
    if not records:
        output.line("No call has changed unsaved work there.", err=True)


def print_steps(
    steps: Sequence[Step], ref_steps: Sequence[RefStep], project: str, policy: Policy, *, is_done: bool
) -> None:
    for step in steps:
        text = wording.show(step.change.path, project) + ("/" if step.change.before.digest == FOLDER else "")
        if step.target != step.change.path:
            text += f" as {wording.show(step.target, project)}"
        output.line(
            f"  {_LABELS[step.action][is_done]:<9} {text}" + (f", since {step.why}" if step.why else "")
        )
    for each in ref_steps:
        text = f"{_masked(each.change.label, policy)} at {each.change.commit[:7]}"
        if each.target != each.change.name:
            text += f" as {each.target.split('/', 2)[-1]}"
        text += f", since {each.why}" if each.why else ""
        text += f", but {each.caveat}" if each.caveat else ""
        output.line(f"  {_LABELS[each.action][is_done]:<9} {text}")
        if is_done and each.action != "failed" and each.change.name.startswith("refs/remotes/"):
            remote, _, branch = each.change.name.removeprefix("refs/remotes/").partition("/")
            push = shlex.join(["git", "push", remote, f"{each.change.commit}:refs/heads/{branch}"])
            output.line(f"{'':<12}To put it back on the remote: {push}")
    if not is_done and any(each.change.with_repository for each in ref_steps):
        output.line("Commits that were pushed will be fetched from the repository's remotes.")


def print_diff(record: Record, store: Store, policy: Policy) -> None:
    output.line(headline(record, policy))
    excluded = settings_of(policy).excluded([change.path for change in record.files])
    for ref in record.refs:
        output.heading(_masked(wording.of_ref(ref, store.project), policy))
    for change in record.files:
        if change.before.digest != FOLDER:
            output.heading(wording.of_file(change, store.project))
            shown = ["It is excluded."] if change.path in excluded else _diff(change, store.blobs, policy)
            output.lines("\n".join(shown))


def _diff(change: FileChange, blobs: Blobs, policy: Policy) -> Iterator[str]:
    if change.after and change.after.mode != change.before.mode:
        yield f"Mode {stat.filemode(change.before.mode)} became {stat.filemode(change.after.mode)}."
    old, new = _content(change.before, blobs), _content(change.after, blobs)
    if old is None or new is None:
        yield "The store has no copy to compare."
    elif b"\0" in old + new or max(old.count(b"\n"), new.count(b"\n")) > _MAX_LINES_COMPARED:
        yield f"{len(old):,} bytes became {len(new):,}."
    else:
        # Each side is redacted whole, since a line of a private key shows nothing by itself.
        texts = [content.decode(errors="replace") for content in (old, new)]
        mask = Mask(policy, "\n".join(texts))
        before, after = (mask(text).splitlines() for text in texts)
        yield from difflib.unified_diff(before, after, "before", "after", lineterm="")


def _content(version: Version | None, blobs: Blobs) -> bytes | None:
    return b"" if version is None or version.digest == FOLDER else blobs.read(version.digest)


def _as_json(record: Record, policy: Policy) -> dict[str, object]:
    return {
        "id": record.id,
        "tool_use_id": record.call,
        "session_id": record.session,
        "time": _time(record).isoformat(timespec="seconds"),
        "call": _subject(record, policy),
        "loss": record.has_loss,
        "undone": record.is_undone,
        "files": [
            {
                "path": each.path,
                "change": each.what,
                "staged": each.is_staged,
                "loss": each.is_loss,
                "saved": not each.before.skipped,
            }
            for each in record.files
        ],
        "refs": [
            {
                "repository": each.repository,
                "name": each.name,
                "commit": each.commit,
                "loss": each.is_loss,
                "saved": bool(each.packs),
            }
            for each in record.refs
        ],
    }


def _subject(record: Record, policy: Policy) -> str:
    return shorten(_masked(record.subject, policy), _MAX_SUBJECT)


def _masked(text: str, policy: Policy) -> str:
    return Mask(policy, text)(text)


def _time(record: Record) -> datetime:
    return datetime.fromtimestamp(record.time).astimezone()
