"""`handrail log verify`: report on each chain, and return whether all are whole."""

from __future__ import annotations

from handrail.audit import folder, shipped
from handrail.audit.verification import Report, verify
from handrail.cli import output


def own_log(as_json: bool) -> bool:
    report = verify()
    if as_json:
        output.print_json(_as_json(report))
    elif report.faults:
        _print_faults(report)
    elif report.records:
        output.line(f"The chain is {_whole(report)}.")
    else:
        output.line(f"There are no records in {folder.directory()}.")
    return not report.faults


def shipped_logs(path: str, as_json: bool) -> bool:
    checked = [(log, verify(log)) for log in shipped.logs_in(path)]
    broken = sum(1 for _, report in checked if report.faults)
    records = sum(report.records for _, report in checked)
    if as_json:
        logs = [{"log": log.name, "has_head": bool(log.head), **_as_json(report)} for log, report in checked]
        output.print_json({"ok": not broken, "records": records, "logs": logs})
        return not broken
    for log, report in checked:
        if report.faults:
            _print_faults(report)
        else:
            output.line(f"{log.name}: {_whole(report) if report.records else 'no records'}")
    output.line(
        f"{output.count(records, 'record')} in {output.count(len(checked), 'log')}; {broken:,} broken."
    )
    if headless := sum(1 for log, _ in checked if not log.head):
        output.line(
            f"{headless:,} came without {folder.HEAD_NAME}, so records cut off the end would not show."
        )
    return not broken


def _as_json(report: Report) -> dict[str, object]:
    faults = [{"seq": each.seq, "message": each.message, "place": each.location} for each in report.faults]
    end = {"last_seq": report.end.seq, "last_hash": report.end.hash}
    return {"ok": not faults, "records": report.records, "faults": faults, **end}


def _print_faults(report: Report) -> None:
    for fault in report.faults:
        output.line(f"{fault.location}: {fault.message}")


def _whole(report: Report) -> str:
    return f"whole, through record {report.end.seq} with hash {report.end.hash}"
