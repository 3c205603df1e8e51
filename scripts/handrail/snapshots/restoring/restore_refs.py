"""Bring back stashes, branches and tags. That only adds: no ref that exists is moved."""

from __future__ import annotations

from handrail.base import git
from handrail.snapshots.git import refs
from handrail.snapshots.restoring import restore_repository
from handrail.snapshots.snapshot import stash_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.snapshots.restoring.restore import Action
    from handrail.snapshots.storage.blobs import Blobs
    from handrail.snapshots.storage.records import RefChange

_SECONDS = 60
_LACKING = "neither the repository nor the store has all its commits; if a remote has, fetch and undo again"


class RefStep:
    def __init__(self, change: RefChange, action: Action, target: str = "", why: str = "") -> None:
        self.change = change
        self.action = action
        self.target = target or change.name
        self.why = why
        self.caveat = ""


def plan(record_id: str, change: RefChange) -> RefStep:
    found = refs.read(change.repository, None)
    if not found and change.with_repository:
        return RefStep(change, "restore")
    if not found:
        return RefStep(change, "failed", why=f"{change.repository} is no longer a repository")
    tips = found.tips
    if change.name == "refs/stash":
        return RefStep(change, "intact" if stash_name(change.commit) in tips else "restore")
    name = change.name
    if name.startswith("refs/remotes/"):
        name = "refs/heads/" + name.split("/", 3)[-1]
    if tips.get(name) == change.commit:
        return RefStep(change, "intact", name)
    # A name is also taken by a ref below it or above it, as `fix` is by `fix/login`.
    if not any(f"{each}/".startswith(f"{name}/") or name.startswith(f"{each}/") for each in (*tips, "HEAD")):
        return RefStep(change, "restore", name)
    kind = "tags" if name.startswith("refs/tags/") else "heads"
    other = f"refs/{kind}/{name.split('/', 2)[-1].replace('/', '-')}-undo-{record_id}"
    return RefStep(change, "intact" if other in tips else "beside", other, "the name is in use")


def apply(blobs: Blobs, record_id: str, changes: list[RefChange]) -> list[RefStep]:
    """The oldest stash goes first, so that they keep their order."""
    steps: dict[RefChange, RefStep] = {}
    for root in dict.fromkeys(change.repository for change in changes):
        own = [change for change in reversed(changes) if change.repository == root]
        if not refs.read(root, None):
            steps.update(
                {each: RefStep(each, "failed", why=f"{root} is no longer a repository") for each in own}
            )
            continue
        lacking = [change for change in own if not _has(change)]
        for pack in filter(None, map(blobs.read, {digest for each in lacking for digest in each.packs})):
            git.run(root, "index-pack", "--stdin", seconds=_SECONDS, stdin=pack)
        if wanted := [each.commit for each in lacking if each.with_repository and not _has(each)]:
            restore_repository.fetch(root, record_id, wanted)
        steps.update({change: _take(plan(record_id, change)) for change in own})
        if restored := [each for each in own if each.with_repository and steps[each].action != "failed"]:
            restore_repository.finish(root, restored)
    return [steps[change] for change in changes]


def _take(step: RefStep) -> RefStep:
    change, root = step.change, step.change.repository
    if (step.action != "intact" or change.with_repository) and not _has(change):
        if not (change.with_repository and _has(change, "--filter=blob:none")):
            return RefStep(change, "failed", why=_LACKING)
        step.caveat = "it lacks files that are excluded from undo"
    if step.action == "intact":
        return step
    if change.name == "refs/stash":
        words = ["--create-reflog", "-m", change.message or "undo", "refs/stash", change.commit]
    else:
        words = ["-m", "handrail undo", step.target, change.commit, ""]
    if git.run(root, "update-ref", *words, seconds=_SECONDS) is None:
        return RefStep(change, "failed", why=f"git could not write {step.target}")
    return step


def _has(change: RefChange, *options: str) -> bool:
    """In a repository that is being put back, a ref or the commit graph may name objects that are missing."""
    sound = "--remotes" if change.with_repository else "--all"
    question = ("rev-list", "--objects", "--quiet", *options, change.commit, "--not", sound)
    return git.run(change.repository, "-c", "core.commitGraph=false", *question, seconds=_SECONDS) is not None
