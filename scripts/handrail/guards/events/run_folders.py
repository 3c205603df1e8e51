"""The folders in which a rule's program runs, and which program that is in each."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from handrail.base import files, git, patterns
from handrail.base.locations import is_within, upwards
from handrail.base.rules import EventRule, Names
from handrail.guards.events import checkout, turns
from handrail.host.payload import Event

GIT_SECONDS = 20


def find(rule: EventRule, event: Event, names: Names) -> list[str]:
    own = checkout.folder_for(rule, event)
    since = turns.began(event.session) if rule.after_changes and event.name in ("Stop", "SubagentStop") else 0
    if not since and (own or not rule.subfolders):
        return [own] if own else []
    top = os.path.normpath(os.path.join(checkout.folder(event), rule.folders[-1]))
    changed = _changed_folders(top, since, names)
    elsewhere = [folder for folder in changed if not (own and is_within(folder, own))]
    found = [own] if len(elsewhere) < len(changed) else []
    if rule.subfolders:
        found += _outermost_fits(rule, event, top, elsewhere, names)
    return found


def command(rule: EventRule, folder: str, top: str) -> Sequence[str]:
    """A workspace keeps its lock file above its packages, so the nearest folder with such a file decides."""
    for each in upwards(folder, top) if is_within(folder, top) else [folder]:
        for marker, argv in rule.run_by_file.items():
            if _is_marked(each, marker):
                return argv
    return rule.run


def _is_marked(folder: str, marker: str) -> bool:
    """White space does not count, since each formatter has its own."""
    name, _, wanted = marker.partition(":")
    path = os.path.join(folder, name)
    if not wanted:
        return os.path.exists(path)
    text = files.read_text(path, checkout.MAX_MARKER_BYTES) or ""
    return "".join(wanted.split()) in "".join(text.split())


def _outermost_fits(rule: EventRule, event: Event, top: str, folders: list[str], names: Names) -> list[str]:
    """At or above each of the folders. An outer folder's program is taken to cover what is inside it."""
    skipped = [*names.cache_folders, *names.output_folders, *names.sample_folders, ".*"]
    fits: dict[str, bool] = {}
    for folder in folders:
        candidate = top
        for name in folder[len(top) :].split("/")[1:]:
            if patterns.is_listed(skipped, name):
                break
            candidate = os.path.join(candidate, name)
            if candidate not in fits:
                fits[candidate] = checkout.fits(rule, event, candidate)
            if fits[candidate]:
                break
    return sorted(filter(fits.__getitem__, fits))


def _changed_folders(top: str, since: int, names: Names) -> list[str]:
    """Those in which a file was written, made, renamed or deleted. The last two show on the folder itself."""
    paths = list(_files(top, names))
    folders = {os.path.dirname(path) for path in paths} | {top}
    changed = {folder for folder in folders if _changed(folder, since)}
    return sorted(changed | {os.path.dirname(path) for path in paths if _changed(path, since)})


def _changed(path: str, since: int) -> bool:
    try:
        return os.lstat(path).st_ctime_ns >= since
    except OSError:
        return _changed(os.path.dirname(path), since)  # It is gone.


def _files(top: str, names: Names) -> Iterator[str]:
    """All that git does not ignore; without git, all that is in no cache."""
    try:
        listed = git.run(top, "ls-files", "-z", "-co", "--exclude-standard", seconds=GIT_SECONDS)
    except git.GitUnavailableError:
        listed = None
    if listed is None:
        caches = [*names.cache_folders, ".git"]
        for folder, inner, filenames in os.walk(top):
            inner[:] = [name for name in inner if not patterns.is_listed(caches, name)]
            yield from (os.path.join(folder, name) for name in filenames)
        return
    for name in filter(None, os.fsdecode(listed).split("\0")):
        path = os.path.normpath(os.path.join(top, name))
        is_repository = not os.path.islink(path) and os.path.exists(os.path.join(path, ".git"))
        yield from _files(path, names) if is_repository and path != top else [path]
