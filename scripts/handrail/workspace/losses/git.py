"""What a git command would lose."""

from __future__ import annotations

import os

from handrail.base.repositories import repository_root
from handrail.base.spelling import real_path
from handrail.effects.history import Index
from handrail.effects.markers import is_known
from handrail.effects.on_files import Transfer
from handrail.effects.on_git import (
    CheckOut,
    Clean,
    Commit,
    DeleteRefs,
    Discard,
    GitEffect,
    MoveRefs,
    NarrowCheckout,
    Stash,
)
from handrail.effects.source import Repository
from handrail.workspace.losses import checkouts
from handrail.workspace.losses.earlier_effects import Replay, root_of
from handrail.workspace.losses.ledger import Ledger
from handrail.workspace.losses.loss import Loss, of_work
from handrail.workspace.resolver import PathResolver, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.on_git import Work
    from handrail.workspace.losses.git_ledger import Dropped, GitLedger

_CARRIERS = Index(lambda effect: ["/"] if isinstance(effect, (Transfer, MoveRefs)) else [])
_SAVES = Index(lambda effect: ["/"] if isinstance(effect, (Stash, Commit)) else [])


def losses(effect: GitEffect, resolver: PathResolver) -> Iterator[Loss]:
    source, told = effect.source, effect.source.repository or Repository()
    for folder in locate(effect, effect.cwd, follow=True):
        if resolver.zone(folder) == "disposable" and not told.git_folder:
            return
        if _is_seldom_a_loss(effect):
            continue
        if not folder.is_here:
            yield Loss("unknown-target", f"`{source}` runs where Handrail cannot ask git what it would lose.")
        elif not (folder.is_exact and is_known(told.git_folder + told.work_tree)) and not source.in_script:
            yield Loss("unknown-target", f"`{source}` runs in a folder that is not known beforehand.")
    if not (root := root_of(effect, resolver.workspace.git)):
        return
    if source.repository:
        git = resolver.workspace.git.told(told, root, lists_untracked=isinstance(effect, Clean))
        resolver = PathResolver(resolver.trace, resolver.workspace.with_git(git))
    yield from _in_repository(effect, Ledger(resolver), told.git_folder)


def _is_seldom_a_loss(effect: GitEffect) -> bool:
    """So seldom that it is no cause to ask where git cannot be asked."""
    return isinstance(effect, (CheckOut, NarrowCheckout)) or (
        isinstance(effect, Clean) and bool(effect.only_if)
    )


def _in_repository(effect: GitEffect, ledger: Ledger, git_folder: str) -> Iterator[Loss]:
    resolver, replay = ledger.resolver, Replay(ledger, git_folder)
    repository = replay.repository(effect)
    if not repository or not repository.takes_place(effect):
        return
    if effect.source.in_script and not all(map(is_known, resolver.names(effect))):
        return
    # Only a transfer or a reset brings work to a path that has none now.
    is_direct = isinstance(effect, Discard) and not any(_CARRIERS.at_or_below("/", effect.previous))
    is_nested = isinstance(effect, Discard) and effect.in_submodules
    files = resolver.named_files(effect) if is_direct and not is_nested else []
    if files and all(repository_root(file) == repository.root for file in files):
        ledger.entries.add(
            each for file in files for each in resolver.workspace.uncommitted(repository.root, file)
        )
    else:
        work = _work_to_follow(effect, repository.root, resolver, is_apart=bool(git_folder))
        reaches = resolver.pathspecs(effect, repository.root).match if is_direct else None
        ledger.entries.add(each for each in work if not reaches or reaches(each[0]))
    if not ledger.entries and (is_direct or isinstance(effect, CheckOut)):
        return
    repository, dropped = replay.ending_with(effect, files or None)
    named = set(map(real_path, filter(is_known, effect.paths)))
    yield from of_work(effect, dict(dropped.work), named, resolver.workspace)
    yield from _of_history(effect, dropped, repository, resolver)


def _work_to_follow(
    effect: GitEffect, root: str, resolver: PathResolver, *, is_apart: bool
) -> Iterator[tuple[str, Work]]:
    """With a repository apart from its working tree, git is not asked for what it does not track."""
    workspace = resolver.workspace
    if isinstance(effect, CheckOut):
        for path in checkouts.overwritten(effect, root, resolver):
            if is_apart:
                yield path, "untracked"
            else:
                yield from workspace.uncommitted(root, path)
        return
    # The line's own stashes and commits hold work that is in the working tree now.
    has_saved = any(_SAVES.at_or_below("/", effect.previous))
    has_files = is_apart or os.path.lexists(os.path.join(root, ".git"))
    if has_files and (has_saved or isinstance(effect, (Discard, Clean, NarrowCheckout))):
        roots = [root]
        for each in roots:
            yield from workspace.all_uncommitted(each)
            if isinstance(effect, Discard) and effect.in_submodules:
                roots += workspace.git.submodules(each)


def _of_history(
    effect: GitEffect, dropped: Dropped, repository: GitLedger, resolver: PathResolver
) -> Iterator[Loss]:
    root = repository.root
    if stashes := dropped.stashes:
        which = next(iter(stashes)) if len(stashes) == 1 else f"{len(stashes)} stashes"
        yield Loss("git-stashes", f"Drops {which}.", is_complete=True, repository=root, stashes=stashes)
    is_deletion = isinstance(effect, DeleteRefs)
    if dropped.tips and (commits := repository.refs.orphans(set(dropped.tips), unless_squashed=is_deletion)):
        count = "1 commit" if len(commits) == 1 else f"{len(commits)} commits"
        names = ", ".join(name.split("/", 2)[-1] for name in resolver.names(effect)[:3])
        wording = f"Drops {count} of {names} that no other branch, tag or remote holds."
        refs = {ref: tip for tip, ref in dropped.tips.items()}
        yield Loss("git-commits", wording, is_complete=True, repository=root, refs=refs, commits=commits)
