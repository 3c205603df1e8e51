"""The secrets that are written or copied into a file that git would track."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.base.repositories import repository_root
from handrail.base.spelling import real_path
from handrail.effects.contents import File, written_by
from handrail.effects.disk import written_paths
from handrail.effects.markers import is_known
from handrail.effects.on_files import PathEffect, Read, Transfer, backwards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection
    from handrail.guards.tools.leaks.search import Search, Secret


class Written:
    def __init__(self, search: Search, trace: Trace, inspection: Inspection) -> None:
        self._search = search
        self._trace = trace
        self._inspection = inspection
        self._exposed: dict[str, bool] = {}

    def secrets(self, effect: PathEffect) -> Iterator[Secret]:
        targets = list(filter(repository_root, _real(written_paths(effect))))
        if not targets or (isinstance(effect, Transfer) and all(map(self._is_exposed, effect.paths))):
            return
        if any(map(os.path.isdir, effect.paths)) and not self._source_files(targets, None):
            return  # A build copies large folders into ignored ones.
        for content in written_by(effect):
            if not (found := list(self._search.secrets(content, content.path or targets[0]))):
                continue
            holders = [*targets, *filter(self._is_exposed, [content.path])]
            old = "\n".join(each.text for path in holders for each in File(path, None).contents())
            for target in targets:
                path = _arrival(effect, content.path, target)
                new = [replace(each, path=path, line=0) for each in found if each.value not in old]
                yield from self._staying(new, path, effect) if new else ()

    def _staying(self, secrets: list[Secret], path: str, effect: PathEffect) -> list[Secret]:
        """The rest of the line may blank the values, or have git ignore the file."""
        changes = (each for each in reversed(self._trace.all(PathEffect)) if not isinstance(each, Read))
        last = next(each for each in changes if effect in backwards(each))
        if not self._source_files([path], last):
            return []
        if last is effect:
            return secrets
        final = "\n".join(map(self._search.text, File(path, last).contents()))
        return [each for each in secrets if each.value in final]

    def _is_exposed(self, path: str) -> bool:
        """Whether it is in the project's source already, so that a copy exposes nothing more."""
        real = "".join(_real([path]))
        if not real or repository_root(real) != repository_root(self._inspection.event.project):
            return False
        if real not in self._exposed:  # One question to git serves the whole line.
            paths = [real, *_real(path for each in self._trace.all(Transfer) for path in each.paths)]
            self._exposed |= dict.fromkeys(paths, False) | dict.fromkeys(
                self._source_files(paths, None), True
            )
        return self._exposed[real]

    def _source_files(self, paths: list[str], history: PathEffect | None) -> list[str]:
        from handrail.redaction.known.secret_files import is_real_env_file
        from handrail.workspace.additions import trackable

        others = [path for path in paths if not is_real_env_file(path, self._inspection.policy.names)]
        return trackable(self._inspection.workspace.git, others, history)


def _real(paths: Iterable[str]) -> list[str]:
    return [real_path(each) for each in paths if each[:1] == "/" and is_known(each) and "\0" not in each]


def _arrival(effect: PathEffect, origin: str, target: str) -> str:
    """Where a file of a copied folder ends up."""
    folder = os.path.normpath(effect.paths[0]) if isinstance(effect, Transfer) else ""
    return target + origin[len(folder) :] if folder and origin.startswith(folder + "/") else target
