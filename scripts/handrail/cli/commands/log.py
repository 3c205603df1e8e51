"""`handrail log`: list, follow, summarise and verify the audit log."""

from __future__ import annotations

import itertools
import os
import re
import sys
from datetime import datetime, timedelta, timezone
from typing import Any

import click

from handrail.audit import shipped
from handrail.audit.reader import Reader, Selection, own_log, stopped_only
from handrail.base.outcome import ACTIONS
from handrail.base.text import printable
from handrail.cli import log_view, output, verification_view
from handrail.host.events import EVENTS

TYPES = (
    "finding exception approval failure redaction permission-denied config-change pruned head-lost".split()
)
_EVENT = click.Choice(list(EVENTS), case_sensitive=False)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _moment(context: click.Context, parameter: click.Parameter, text: str | None) -> str:
    """As the records write a time. A bare date that ends a range includes its day."""
    if text is None:
        return ""
    try:
        if ago := re.fullmatch(r"(\d+) ?([smhdw])", text):
            moment = datetime.now(timezone.utc) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        else:
            moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
            if parameter.name == "until" and re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
                moment += timedelta(days=1)
        return moment.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError) as error:
        examples = "30m, 2h, 7d, 2030-01-31 or '2030-01-31 17:05'"
        raise click.BadParameter(f"`{printable(text)}` is not a time; write it like {examples}") from error


@click.command()
@click.argument("words", metavar="[verify] [FOLDER]", nargs=-1)
@click.option("--since", metavar="TIME", callback=_moment, help="From 30m, 2h or 7d ago, or a local date.")
@click.option("--until", metavar="TIME", callback=_moment, help="Up to this time, or through this day.")
@click.option(
    "--event", "events", metavar="NAME", multiple=True, type=_EVENT, help="At this event, such as PreToolUse."
)
@click.option(
    "--rule", "rules", metavar="GLOB", multiple=True, help="Of this rule or pack, such as 'git/*' or git."
)
@click.option("--action", "actions", multiple=True, type=click.Choice(ACTIONS[1:]), help="With this action.")
@click.option(
    "--type", "types", metavar="TYPE", multiple=True, type=click.Choice(TYPES), help=f"{', '.join(TYPES)}."
)
@click.option("--user", "users", metavar="NAME", multiple=True, help="Of this user.")
@click.option("--host", "hosts", metavar="NAME", multiple=True, help="From this machine.")
@click.option("--stopped", is_flag=True, help="Refusals, and questions after which the call did not run.")
@click.option("--project", metavar="FOLDER", help="Of projects in this folder. Default: all projects.")
@click.option("--session", metavar="ID", default="", help="Of the conversation whose id starts like this.")
@click.option(
    "-n", "--limit", metavar="N", type=click.IntRange(0), default=50, help="The last N (50), or 0 for all."
)
@click.option("-f", "--follow", is_flag=True, help="Go on printing new records, until Ctrl-C.")
@click.option("--summary", is_flag=True, help="Count all matching records by rule and by day.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON Lines, or one object for --summary and verify."
)
def log(
    words: tuple[str, ...], limit: int, follow: bool, summary: bool, as_json: bool, **filters: Any
) -> None:
    """Show or verify the audit log.

    Shows records oldest first, and exits with 0 even if nothing matches. Repeat a filter to match any of
    its values. `verify` checks that no record was altered or removed; it names each break and exits with 1.
    FOLDER holds logs that were shipped from other machines, to read in place of your own.

    \b
    Examples:
      handrail log --since 2h --action deny
      handrail log --rule 'git/*' --project .
      handrail log --type config-change --follow
      handrail log --json --limit 0 > audit.jsonl
      handrail log verify
      handrail log /srv/logs --summary --since 7d
      handrail log verify /srv/logs
    """
    is_verifying = words[:1] == ("verify",)
    folder = _folder(words[1:] if is_verifying else words)
    if is_verifying:
        if any(filters.values()) or follow or summary:
            raise click.UsageError("verify reads the whole log, and takes only --json")
        is_whole = (
            verification_view.shipped_logs(folder, as_json) if folder else verification_view.own_log(as_json)
        )
        sys.exit(0 if is_whole else 1)
    if follow and (summary or folder or filters["stopped"]):
        raise click.UsageError("--follow does not go with --summary, --stopped or a FOLDER")
    project, stopped = filters.pop("project"), filters.pop("stopped")
    selection = Selection(**filters, project=os.path.realpath(project) if project else "")
    logs = shipped.logs_in(folder) if folder else [own_log()]
    reader = Reader(logs, stopped_only(logs, selection) if stopped else selection)
    if summary:
        log_view.print_summary(reader.all(), as_json)
    else:
        records = itertools.chain(
            reader.last(limit) if limit else reader.all(), reader.follow() if follow else ()
        )
        log_view.print_records(records, as_json, with_origin=bool(folder))
    if reader.unreadable:
        output.line(f"Lines that are no records: {reader.unreadable}. Run `handrail log verify`.", err=True)


def _folder(words: tuple[str, ...]) -> str:
    if len(words) > 1:
        raise click.UsageError("give one FOLDER; the logs may lie at any depth in it")
    if words and not os.path.exists(words[0]):
        raise click.UsageError(f"`{printable(words[0])}` is neither `verify` nor a folder")
    return words[0] if words else ""
