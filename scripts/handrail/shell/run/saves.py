"""A save may fail. The line then goes on in a second state, in which it has not taken place."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.effects import disk
from handrail.effects.markers import is_known
from handrail.effects.on_files import Copy, Move, Transfer, backwards
from handrail.effects.on_git import ApplyStash, Commit, ExportPatch, HoldCommits, MoveRefs, Stash
from handrail.shell.state import FAILED, Shell, changes, thinned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from handrail.effects.effect import Effect

# After this many changes to files, two states are cheaper than one for each mix of failures.
LONG_HISTORY = 16


def is_save(effect: Effect) -> bool:
    """Whether a later command may count on it, and destroy the original."""
    if isinstance(effect, MoveRefs):
        return not (effect.is_forced or effect.is_certain)
    return isinstance(effect, (Copy, Move, Stash, ApplyStash, Commit, ExportPatch, HoldCommits))


def after_failure(saves: Sequence[Effect], start: Shell) -> Shell:
    goals = (each.destination for each in saves if isinstance(each, Transfer))
    unmade = [os.path.normpath(goal) for goal in goals if is_known(goal) and not os.path.lexists(goal)]
    return replace(start, status=FAILED, failed_saves=(*start.failed_saves, *(unmade or [""])))


def after_step(starts: list[Shell], ends: list[Shell]) -> list[Shell]:
    """The states in which to go on with a command that runs whatever their status.

    If a save has failed on the way, the run without failures notes that this step may have been cut short.
    """
    running = [shell for shell in ends if not shell.jump]
    if len(running) < 2:
        return ends
    whole = max((shell for shell in running if not shell.failed_saves), key=changes, default=None)
    first = max((changes(shell) for shell in starts if not shell.failed_saves and not shell.jump), default=0)
    if whole and _most_failures(running) > _most_failures(starts):
        for effect, _ in zip(backwards(whole.history), range(changes(whole) - first)):
            effect.unchecked_until = effect.unchecked_until or changes(whole)
    return thinned(ends) if max(map(changes, running)) > LONG_HISTORY else ends


def _most_failures(shells: list[Shell]) -> int:
    return max(len(shell.failed_saves) for shell in shells if not shell.jump)


def lacks_any(shell: Shell, paths: Sequence[str]) -> bool:
    """Whether one of them is a copy that was never made."""
    unmade = (path for path in map(os.path.normpath, paths) if path in shell.failed_saves)
    return any(not disk.is_written(path, shell.history) for path in unmade)
