"""Which files or commands a secret in a result came from, so that an `[except.*]` can lift its rule."""

from __future__ import annotations

import os

from handrail.base.outcome import Outcome
from handrail.base.session import Journal
from handrail.effects.effect import Run, Unread
from handrail.effects.markers import is_known
from handrail.effects.on_files import Read, Transfer
from handrail.guards.exceptions import lifted_by
from handrail.guards.tools.inspection import Inspection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.base.rules import Rule
    from handrail.effects.trace import Trace
    from handrail.host.payload import Event
    from handrail.policy.model import Policy

# A command that reads more files than this is not lifted by their paths.
MAX_FILES = 2000


def remember_start(event: Event, trace: Trace) -> None:
    """Afterwards, the host only tells the folder in which the command ended."""
    if any(run.source.changes_folder for run in trace.all(Run)):
        Journal(event.session, "start-folders").add(event.command_key + event.cwd)


class Origin:
    """Nothing is lifted unless all the output can be accounted for. `path` is its file, if that is known."""

    def __init__(self, event: Event, path: str = "") -> None:
        self._event = event
        self._path = path or event.path
        self._trace: Trace | None = None

    def lifted_by(self, policy: Policy, rule: Rule, paths: tuple[str, ...] | None) -> str:
        """`paths` are the files of one part of the result. None stands for all that the call read."""
        if paths is None and self._event.command:
            return self._lifted_in_command(Inspection(self._event, policy, Outcome()), rule)
        if paths is None:
            paths = (self._path,) if self._path and not os.path.isdir(self._path) else ()
        return lifted_by(policy, rule, paths)

    def _lifted_in_command(self, inspection: Inspection, rule: Rule) -> str:
        """Each program must be lifted itself, or only show files that are."""
        if self._trace is None:
            key, starts = self._event.command_key, Journal(self._event.session, "start-folders").read()
            start = next((each[len(key) :] for each in reversed(starts) if each.startswith(key)), "")
            self._trace = inspection.read(start, variables={})  # A variable may hold any secret.
        exception, paths = "", []
        for effect in self._trace.effects:
            prints_more = isinstance(effect, Run) and not effect.source.shows_only_files
            if by_command := inspection.lift(rule, effect.source)[0]:
                exception = by_command
            elif prints_more or isinstance(effect, Unread):
                return ""
            elif isinstance(effect, Transfer) or (isinstance(effect, Read) and not effect.is_guess):
                paths += effect.paths
        if not paths:
            return exception
        return lifted_by(inspection.policy, rule, _files(paths)) if all(map(is_known, paths)) else ""


def _files(paths: list[str]) -> list[str]:
    """Those at or below the paths, or none if they are too many."""
    files = [path for path in paths if os.path.lexists(path) and not os.path.isdir(path)]
    for top in filter(os.path.isdir, paths):
        for folder, _, names in os.walk(top):
            files += [os.path.join(folder, name) for name in names]
            if len(files) > MAX_FILES:
                return []
    return files
