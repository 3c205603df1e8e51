"""What a snapshot needs to know of a call, from its effects."""

from __future__ import annotations

import os

from handrail.effects.disk import written_paths
from handrail.effects.effect import Run
from handrail.effects.markers import is_known
from handrail.effects.on_files import (
    ChangeMode,
    Copy,
    Delete,
    MakeFolder,
    Move,
    Overwrite,
    PathEffect,
    Read,
    Transfer,
    Write,
)
from handrail.effects.on_git import ApplyStash, Discard, ExportPatch, GitEffect, MoveRefs
from handrail.guards.tools.losses import LossFinding, may_lose
from handrail.host.payload import Event
from handrail.snapshots.inputs import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from handrail.base.outcome import Outcome
    from handrail.base.rules import Names
    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.host.payload import ToolKind
    from handrail.snapshots.inputs import Method

_METHODS: dict[ToolKind, Method] = {"edit": "edit", "write": "write"}


def describe(event: Event, names: Names, trace: Trace | None, outcome: Outcome) -> ToolCall:
    effects = [each for each in (trace.all(PathEffect) if trace else ()) if each.source.is_local]
    runs = [each.source for each in (trace.all(Run) if trace else ()) if each.source.is_local]
    losses = [loss for each in outcome.findings if isinstance(each, LossFinding) for loss in each.losses]
    commits: dict[str, list[str]] = {}
    for loss in losses:
        if loss.commits or loss.stashes:
            commits.setdefault(loss.repository, []).extend([*loss.commits, *loss.stashes.values()])
    named = [path for effect in effects for path in _changed_by(effect)]
    at_risk = [path for loss in losses for path in loss.files if is_known(path)]
    folders = [event.cwd, *(effect.cwd for effect in effects if isinstance(effect, GitEffect))]
    early = effects[: max((index for index, each in enumerate(effects) if may_lose(each)), default=0)]
    return ToolCall(
        event.call_id or os.urandom(8).hex(),
        event.session,
        _outline(event, runs),
        key=event.command_key,
        method=_METHODS.get(event.tool_kind, "command"),
        paths=_worth_saving(named, event, names),
        at_risk=_worth_saving(at_risk, event, names),
        destinations=[
            each.destination for each in effects if isinstance(each, Transfer) and is_known(each.destination)
        ]
        + [path for path in named if not os.path.lexists(path)],
        inputs=_real(path for effect in effects for path in _taken_by(effect, event.project)),
        outputs=_real(
            path for effect in effects for path in written_paths(effect) if not isinstance(effect, MakeFolder)
        ),
        folders=[os.path.realpath(folder) for folder in dict.fromkeys(folders) if is_known(folder)],
        commits=commits,
        pushes=any(run.pushes for run in runs),
        aborts=any(isinstance(each, Discard) and each.only_if == "merging" for each in effects),
        filled=_real(_filled(effects)),
        early_moves=dict(_moves(early)),
        pops_early=any(isinstance(each, ApplyStash) and each.drops for each in early),
        resets_early=any(isinstance(each, MoveRefs) and each.leaves for each in early),
    )


def _outline(event: Event, runs: list[Source]) -> str:
    """A command may hold a secret, and to look for one here would slow every call."""
    if event.command and runs:
        return ", ".join(dict.fromkeys(f"{run.program} ..." for run in runs if is_known(run.program)))
    return f"{event.tool} {event.path.removeprefix(event.project + '/')}".strip()


def _real(paths: Iterable[str]) -> list[str]:
    return [os.path.realpath(path) for path in dict.fromkeys(paths) if is_known(path) and "\0" not in path]


def _taken_by(effect: PathEffect, project: str) -> list[str]:
    if isinstance(effect, ExportPatch):
        return [project]
    is_read = isinstance(effect, Read) and (not effect.is_guess or effect.source.passes_on)
    return effect.paths if is_read or isinstance(effect, Transfer) else []


def _filled(effects: list[PathEffect]) -> Iterator[str]:
    """An archive that is unpacked writes `FOLDER/*`."""
    if not any(isinstance(each, Move) for each in effects):
        yield from (each.destination for each in effects if isinstance(each, Copy))
        written = (path for each in effects if isinstance(each, Write) for path in each.paths)
        yield from (path.removesuffix("/*") for path in written if path.endswith("/*"))


def _moves(effects: list[PathEffect]) -> Iterator[tuple[str, str]]:
    for move in (each for each in effects if isinstance(each, Move)):
        for path in move.paths:
            if "\0" not in path + move.destination:
                yield os.path.realpath(path), os.path.realpath(move.destination)


def _changed_by(effect: PathEffect) -> Iterator[str]:
    """A link itself goes when it is deleted or replaced, and the file that it leads to when it is written."""
    paths = effect.paths if isinstance(effect, (Write, Overwrite, Delete, Move, ChangeMode)) else []
    if isinstance(effect, Transfer):
        paths.append(effect.destination)
    takes_folders = isinstance(effect, Delete) or (isinstance(effect, Transfer) and effect.mirrors)
    for path in filter(is_known, paths):
        if "\0" in path or (os.path.isdir(path) and not os.path.islink(path) and not takes_folders):
            continue
        folder, name = os.path.split(path)
        yield (
            os.path.realpath(path)
            if name in ("", ".", "..")
            else os.path.join(os.path.realpath(folder), name)
        )
        if isinstance(effect, (Write, Overwrite, Copy)) and not os.path.isdir(path):
            yield os.path.realpath(path)


def _worth_saving(paths: Iterable[str], event: Event, names: Names) -> list[str]:
    """Not what lies in a temp folder, nor a device or a system folder."""
    unique = list(dict.fromkeys(paths))
    if all(path.startswith(event.project + "/") for path in unique):
        return unique
    from handrail.workspace.zones import Zones

    zones = Zones(event.project, event.cwd, names)
    return [
        path
        for path in unique
        if zones.classify(path) in ("project", "outside") and not path.startswith(("/proc/", "/sys/"))
    ]
