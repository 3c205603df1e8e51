"""What deleting, overwriting, moving or copying would lose."""

from __future__ import annotations

import os

from handrail.base import patterns
from handrail.base.fields import replace
from handrail.base.locations import folders_above, is_within
from handrail.effects import disk
from handrail.effects.markers import (
    ANY_NAME,
    MAX_FIND_ENTRIES,
    MAX_GLOB_ENTRIES,
    PAST_FIND_LIMIT,
    PAST_GLOB_LIMIT,
    UNSET,
    is_known,
    show,
)
from handrail.effects.on_files import Delete, Move, Overwrite, Transfer, Write
from handrail.workspace.losses.ledger import Ledger
from handrail.workspace.losses.loss import Loss, of_path, of_work, verb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.base.rules import CommandRisk
    from handrail.effects.on_files import PathEffect
    from handrail.effects.on_git import Work
    from handrail.workspace.resolver import PathResolver, ResolvedPath
    from handrail.workspace.unsaved import Workspace
    from handrail.workspace.zones import Zone

_ZONE_RISKS: dict[Zone, CommandRisk] = {
    "system": "system-files",
    "home": "home-directory",
    "device": "device",
}
_LIMITS = {
    PAST_GLOB_LIMIT: f"The glob reads more than {MAX_GLOB_ENTRIES:,}",
    PAST_FIND_LIMIT: f"The search reads more than {MAX_FIND_ENTRIES:,}",
}


def losses(effect: PathEffect, resolver: PathResolver) -> Iterator[Loss]:
    if isinstance(effect, Write):  # Appending loses nothing, except on a disk.
        devices = (resolved.path for resolved in resolver.of(effect) if resolver.zone(resolved) == "device")
        yield from (of_path("device", "Writes to {}.", path) for path in devices)
        return
    if isinstance(effect, Move):
        yield from _of_moving(effect, resolver)
    yield from _of_destroying(effect, resolver)


def _of_destroying(effect: PathEffect, resolver: PathResolver) -> Iterator[Loss]:
    workspace, regions = resolver.workspace, []
    for resolved in Ledger(resolver).regions(effect):
        zone = resolver.zone(resolved)
        if zone == "disposable" and not is_within(workspace.zones.project, resolved.path):
            if effect.previous and resolved.is_real:  # The line may have put something of worth there.
                regions.append(resolved.path)
        elif not resolved.is_exact and not _is_worth_guessing(effect, resolved, workspace):
            continue
        elif not resolved.is_here or not resolved.path:
            yield from _of_unseen(effect, resolved, zone, workspace)
        elif loss := _of_zone(effect, resolved, zone) or _of_hidden(effect, resolved, workspace):
            yield loss
        elif _LIMITS.keys().isdisjoint(resolved.written):
            regions.append(resolved.path)
        else:
            yield from _of_unlisted(effect, resolved, resolver)
    if isinstance(effect, Delete) and _is_all_of_home(regions, workspace.zones.home):
        yield of_path("home-directory", "Deletes everything in {}.", workspace.zones.home)
    elif regions:
        named = regions if all(map(is_known, effect.names)) else ()
        yield from of_work(effect, _lost(effect, regions, resolver), named, workspace)


def _lost(effect: PathEffect, regions: list[str], resolver: PathResolver) -> dict[str, Work]:
    ledger = Ledger(resolver)
    if ledger.only_updates(effect):
        return {}
    sources = ledger.add_all_that_reaches(regions, effect)
    if not ledger.entries:
        return {}
    from handrail.workspace.losses.earlier_effects import Replay

    Replay(ledger).up_to(effect, sources)
    lost = ledger.apply(effect, regions)
    return {
        path: work for path, work in lost.items() if not _is_output(effect, path, work, resolver.workspace)
    }


def _is_output(effect: PathEffect, path: str, work: Work, workspace: Workspace) -> bool:
    """A script overwrites what it generates, and a task such as `make clean` deletes it if it is ignored."""
    if not effect.source.in_script or effect.source.is_inline or work in ("outside", "repository"):
        return False
    if work == "ignored" and workspace.is_data(path):
        return False
    if not _is_removal(effect) and not _only_empties(effect):
        return True
    return work == "ignored" and any(each.runs_tasks for each in effect.source.lineage())


def _of_unlisted(effect: PathEffect, resolved: ResolvedPath, resolver: PathResolver) -> Iterator[Loss]:
    """Past a limit, all in the folder may be meant that fits the last name of the glob."""
    marker = next(each for each in resolved.written if each in _LIMITS)
    last = resolved.written.rpartition(marker)[2].strip("/")
    glob = patterns.glob(last if last and is_known(last) and set(last).isdisjoint("(/") else "*")
    lost = {
        path: work
        for path, work in _lost(effect, [resolved.path], resolver).items()
        if work == "outside" or any(patterns.matches(glob, name) for name in path.split("/"))
    }
    for loss in of_work(effect, lost, (), resolver.workspace):
        at_risk = loss.wording.partition(" ")[2]
        wording = f"{_LIMITS[marker]} entries, which is past Handrail's limit. It may match {at_risk}"
        yield replace(loss, wording=wording, is_complete=False)


def _of_moving(move: Move, resolver: PathResolver) -> Iterator[Loss]:
    """Moving loses nothing, except what must stay where it is."""
    for resolved in resolver.of(move):
        zone = resolver.zone(resolved)
        if resolved.is_exact and zone in ("system", "home"):
            yield of_path(
                _ZONE_RISKS[zone] if resolved.is_here else "remote-files", "Moves {}.", resolved.path
            )
        elif zone == "outside" and resolved.is_here and os.path.isdir(resolved.path):
            to_temp = "disposable" in map(resolver.zone, resolver.of(move, [move.to]))
            if to_temp and any(resolver.workspace.unsaved_below(resolved.path)):
                yield of_path(
                    "outside-files", "Moves {} to a temp folder, which gets emptied.", resolved.path
                )


def _is_removal(effect: PathEffect) -> bool:
    return isinstance(effect, Delete) or (isinstance(effect, Transfer) and effect.mirrors)


def _only_empties(effect: PathEffect) -> bool:
    return effect.empties if isinstance(effect, Overwrite) else list(effect.names) == ["/dev/null"]


def _is_worth_guessing(effect: PathEffect, resolved: ResolvedPath, workspace: Workspace) -> bool:
    """A write to a computed name makes a new file, and a script has its reasons for what it deletes."""
    if not _is_removal(effect) or workspace.names.looks_disposable(workspace.zones.show(resolved.written)):
        return False
    could_be_root = resolved.written.rstrip("*") == UNSET + "/"
    return (
        not effect.source.in_script
        or could_be_root
        or any(each in resolved.written for each in (ANY_NAME, *_LIMITS))
    )


def _of_unseen(
    effect: PathEffect, resolved: ResolvedPath, zone: Zone, workspace: Workspace
) -> Iterator[Loss]:
    action = f"{verb(effect)} {show(resolved.written)}"
    destroys = _is_removal(effect) or _only_empties(effect)
    if resolved.is_here:
        yield Loss("unknown-target", f"{action}, a path that is not known beforehand.")
    elif zone == "device":
        yield Loss("device", f"{action}.")
    elif destroys and not workspace.names.looks_disposable(resolved.written):
        yield Loss("remote-files", f"{action}, where Handrail cannot see what it holds.")


def _of_hidden(effect: PathEffect, resolved: ResolvedPath, workspace: Workspace) -> Loss | None:
    """What cannot be seen may be there for root, or on a disk that is mounted by then."""
    if not isinstance(effect, Delete) or workspace.names.looks_disposable(resolved.path):
        return None
    folder = next(filter(os.path.isdir, folders_above(resolved.path)), "/")
    if os.access(folder, os.X_OK) and not disk.is_on_new_mount(resolved.written, effect.previous):
        return None
    return of_path("outside-files", "Deletes {}, which Handrail cannot see beforehand.", resolved.path)


def _of_zone(effect: PathEffect, resolved: ResolvedPath, zone: Zone) -> Loss | None:
    """What can be said of a path without looking at what is in it."""
    path = resolved.path
    if zone != "device" and not (zone in _ZONE_RISKS and (_is_removal(effect) or os.path.isfile(path))):
        return None
    if resolved.is_exact:
        return of_path(_ZONE_RISKS[zone], verb(effect) + " {}.", path)
    return of_path("outside-files", verb(effect) + " files in {}, outside the project.", path)


def _is_all_of_home(regions: list[str], home: str) -> bool:
    inside = {os.path.basename(path) for path in regions if os.path.dirname(path) == home}
    return len(inside) > 1 and inside.issuperset(name for name in os.listdir(home) if name[0] != ".")
