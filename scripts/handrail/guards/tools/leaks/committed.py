"""The secrets that a commit or a push adds."""

from __future__ import annotations

import os

from handrail.base.fields import replace
from handrail.base.repositories import repository_root
from handrail.effects.markers import is_known
from handrail.effects.on_git import Commit, Push
from handrail.effects.source import Repository
from handrail.workspace.additions import Additions, of_first_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.guards.tools.inspection import Inspection
    from handrail.guards.tools.leaks.search import Search, Secret


def secrets(effect: Commit | Push, search: Search, inspection: Inspection) -> Iterator[Secret]:
    git, told = inspection.workspace.git, effect.source.repository or Repository()
    if not is_known(effect.cwd + told.git_folder + told.work_tree):
        return
    if told.git_folder:
        from handrail.workspace.losses.replay import root_of

        root = root_of(effect, git)
        git = git.told(told, root, lists_untracked=False)
    else:
        root = repository_root(os.path.realpath(effect.cwd))
    if not root:
        yield from (each for piece in of_first_commit(effect) for each in search.secrets(piece, piece.path))
        return
    repository = Additions(git, root, effect)
    additions = repository.of_push(effect) if isinstance(effect, Push) else repository.of_commit(effect)
    for addition in additions:
        commit = f" of commit {addition.commit}" if addition.commit else ""
        for secret in (each for piece in addition.pieces for each in search.secrets(piece, addition.path)):
            if not repository.is_encrypted(addition.path) and not repository.held(addition, secret.value):
                line = secret.line if secret.path == addition.path else 0
                yield replace(secret, description=secret.description + commit, path=addition.path, line=line)
