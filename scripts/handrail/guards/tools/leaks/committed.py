"""The secrets that a commit or a push adds."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.base.repositories import repository_root
from handrail.effects.markers import is_known
from handrail.effects.on_git import Commit, GitEffect, Push
from handrail.effects.source import Repository
from handrail.workspace.additions import Addition, Additions, of_first_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.guards.tools.leaks.search import Search, Secret
    from handrail.workspace.git import Git


class Committed:
    """Each repository of a line is read once, and each addition searched once."""

    def __init__(self, search: Search, git: Git) -> None:
        self._search = search
        self._git = git
        self._repositories: dict[tuple[str, str], Additions] = {}
        self._found: dict[Addition, list[Secret]] = {}

    def secrets(self, effect: Commit | Push) -> Iterator[Secret]:
        told = effect.source.repository or Repository()
        if not is_known(effect.cwd + told.git_folder + told.work_tree):
            return
        if not (repository := self._repository(effect, told)):
            for piece in of_first_commit(effect):
                yield from self._search.secrets(piece, piece.path)
            return
        for each in repository.of_push(effect) if isinstance(effect, Push) else repository.of_commit(effect):
            if each not in self._found:
                self._found[each] = list(self._new_in(each, repository))
            yield from self._found[each]

    def _repository(self, effect: GitEffect, told: Repository) -> Additions | None:
        if told.git_folder:
            from handrail.workspace.losses.earlier_effects import root_of

            root = root_of(effect, self._git)
        else:
            root = repository_root(os.path.realpath(effect.cwd))
        if root and (root, told.git_folder) not in self._repositories:
            git = self._git.told(told, root, lists_untracked=False) if told.git_folder else self._git
            self._repositories[root, told.git_folder] = Additions(git, root, told)
        return self._repositories.get((root, told.git_folder))

    def _new_in(self, addition: Addition, repository: Additions) -> Iterator[Secret]:
        commit = f" of commit {addition.commit}" if addition.commit else ""
        secrets = (each for piece in addition.pieces for each in self._search.secrets(piece, addition.path))
        for secret in secrets:
            if not repository.is_encrypted(addition.path) and not repository.held(addition, secret.value):
                line = secret.line if secret.path == addition.path else 0
                yield replace(secret, description=secret.description + commit, path=addition.path, line=line)
