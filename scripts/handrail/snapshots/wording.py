"""Changes and losses, in words."""

from __future__ import annotations

from handrail.base import locations
from handrail.base.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.snapshots.storage.records import FileChange, Record, RefChange, What

_WHAT: dict[What, str] = {
    "deleted": "deleted",
    "emptied": "emptied",
    "replaced": "replaced",
    "reverted": "edits discarded",
    "rows-deleted": "rows deleted",
    "edited": "edited",
    "mode-changed": "mode changed",
}
_TOO_MANY = "there are more files than `undo-max-files`"
_MAX_NAMED = 5


def show(path: str, project: str) -> str:
    """As the user would name it."""
    if project not in ("", "/", locations.home()) and path.startswith(project + "/"):
        return printable(path[len(project) + 1 :])
    home = locations.home()
    return printable("~" + path[len(home) :] if locations.is_within(path, home) else path)


def of_file(change: FileChange, project: str) -> str:
    what = "staged version dropped" if change.is_staged else _WHAT[change.what]
    lacking = f"; no copy, since {change.before.skipped}" if change.before.skipped else ""
    return f"{show(change.path, project)} ({what}{lacking})"


def of_ref(change: RefChange, project: str) -> str:
    where = (
        "" if locations.is_within(project, change.repository) else f" in {show(change.repository, project)}"
    )
    lacking = ""
    if change.is_loss and not change.packs:
        lacking = "; no copy" if change.with_repository else "; no copy, so only until git prunes it"
    return f"{printable(change.label)}{where} (was {change.commit[:7]}{lacking})"


def of_losses(record: Record, project: str) -> str:
    """Refs go first, but a lost `.git` before its own. It stands for the files in it."""
    files = sorted((each for each in record.files if each.is_loss), key=lambda each: each.path.count("/"))
    gone = [change for change in files if change.path.endswith("/.git")]
    folders = tuple(f"{change.path}/" for change in gone)
    refs = [of_ref(change, project) for change in record.refs if change.is_loss]
    others = [of_file(change, project) for change in files if not f"{change.path}/".startswith(folders)]
    return listed([*(of_file(change, project) for change in gone), *refs, *others])


def by_reason(reasons: dict[str, str], omitted: list[str]) -> dict[str, list[str]]:
    """The paths that were not saved. `omitted` are folders with more files than the cap."""
    skipped = {_TOO_MANY: [f"{folder}/*" for folder in omitted]} if omitted else {}
    for path, reason in reasons.items():
        if reason:
            skipped.setdefault(reason, []).append(path)
    return skipped


def of_skipped(reason: str, paths: list[str], project: str) -> str:
    return f"{listed([show(path, project) for path in paths])}: {reason}"


def listed(items: Sequence[str]) -> str:
    more = len(items) - _MAX_NAMED
    return ", ".join(items[:_MAX_NAMED]) + (f" and {more:,} more" if more > 0 else "")
