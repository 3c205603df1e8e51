"""Put files back. Nothing is deleted, and nothing newer than the call is overwritten."""

from __future__ import annotations

import os
import stat
import time

from handrail.base.errors import HandrailError, cause
from handrail.snapshots.capture import DATABASE_COMPANIONS, is_database
from handrail.snapshots.git import checkouts
from handrail.snapshots.scope import top_of
from handrail.snapshots.snapshot import FOLDER
from handrail.snapshots.storage.blobs import digest_of
from handrail.snapshots.storage.records import FileChange, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from handrail.snapshots.snapshot import Version
    from handrail.snapshots.storage.blobs import Blobs
    from handrail.snapshots.transaction import Transaction

    Action = Literal["restore", "beside", "mode", "intact", "failed"]

_DAMAGED = "its copy is missing or damaged"


class Step:
    def __init__(self, change: FileChange, action: Action, target: str = "", why: str = "") -> None:
        self.change = change
        self.action = action
        self.target = target or change.path
        self.why = why
        self.hides_folder = False  # the target's folder gets a .gitignore


def plan_all(blobs: Blobs, record_id: str, changes: list[FileChange]) -> list[Step]:
    """Folders come before what is in them."""
    steps: list[Step] = []
    new_folders: set[str] = set()
    for change in sorted(changes, key=lambda change: (change.is_staged, change.path)):
        step = _plan(blobs, record_id, change)
        if step.action == "beside" and _obstacle(change.path) in new_folders:
            step = Step(change, "restore")
        if step.action == "restore" and change.before.digest == FOLDER:
            new_folders.add(change.path)
        steps.append(step)
    return steps


def _plan(blobs: Blobs, record_id: str, change: FileChange) -> Step:
    path, before = change.path, change.before
    if before.skipped or (before.has_copy and blobs.read(before.digest) is None):
        return Step(
            change, "failed", why=f"it was not saved: {before.skipped}" if before.skipped else _DAMAGED
        )
    if obstacle := _obstacle(path):
        return _beside(change, record_id, f"{os.path.basename(obstacle)} is no longer a folder", obstacle)
    if _holds(path, before):
        mode = os.lstat(path).st_mode
        is_calls_doing = change.after is not None and mode == change.after.mode != before.mode
        return Step(change, "mode" if is_calls_doing and not stat.S_ISLNK(mode) else "intact")
    if why := _why_it_stays(change):
        return _beside(change, record_id, why)
    return Step(change, "restore")


def save_targets(transaction: Transaction, record_id: str, planned: list[Step]) -> Record:
    """Save what the steps would replace. Returns the record by which they can be undone."""
    undoing = Record(f"undo-{os.urandom(8).hex()}", "", f"handrail undo {record_id}", time.time())
    replaced = [step.change for step in planned if step.action in ("restore", "mode")]
    transaction.capture.allow(3600)
    copies = transaction.capture.files([change.path for change in replaced], {})
    saved = [change for change in replaced if change.path in copies and not copies[change.path].skipped]
    undoing.files = [FileChange(change.path, copies[change.path], change.before) for change in saved]
    if undoing.files:
        transaction.add(undoing)
    transaction.state.restored = {step.target: step.change.before.digest for step in planned}
    return undoing


def apply(blobs: Blobs, record_id: str, planned: list[Step], undoing: Record | None) -> list[Step]:
    """Each step is planned again as it is taken. Only what `undoing` has a copy of is overwritten."""
    copies = {change.path: change.before for change in undoing.files} if undoing else {}
    steps = [_take(blobs, record_id, each.change, copies) for each in planned]
    for step in reversed(steps):
        if step.change.before.digest == FOLDER and step.action in ("restore", "beside"):
            os.chmod(step.target, stat.S_IMODE(step.change.before.mode))
    return steps


def _take(blobs: Blobs, record_id: str, change: FileChange, copies: dict[str, Version]) -> Step:
    try:
        step, copy = _plan(blobs, record_id, change), copies.get(change.path)
        is_saved = copy is not None and _holds(change.path, copy)
        if step.action == "restore" and os.path.lexists(step.target) and not is_saved:
            step = _beside(change, record_id, "what is there now could not be saved")
        if step.action == "mode":
            os.chmod(step.target, stat.S_IMODE(change.before.mode))
        elif step.action in ("restore", "beside"):
            _write(step, blobs)
    except (OSError, HandrailError) as error:
        return Step(change, "failed", why=cause(error))
    return step


def _write(step: Step, blobs: Blobs) -> None:
    version, folder = step.change.before, os.path.dirname(step.target)
    os.makedirs(folder, exist_ok=True)
    if step.hides_folder and not os.path.lexists(f"{folder}/.gitignore"):
        with open(f"{folder}/.gitignore", "x", encoding="ascii") as file:
            file.write("*\n")
    if version.digest == FOLDER:
        if os.path.lexists(step.target):
            os.unlink(step.target)  # The call put it in the folder's place, and it has been saved.
        os.mkdir(step.target, 0o700)
        return
    if (content := blobs.read(version.digest)) is None:
        raise HandrailError(_DAMAGED)
    draft = f"{folder}/.handrail-{os.urandom(4).hex()}.tmp"
    try:
        if stat.S_ISLNK(version.mode):
            os.symlink(content, draft)
        else:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as written:
                written.write(content)
            os.chmod(draft, stat.S_IMODE(version.mode))
        if os.path.isdir(step.target) and not os.path.islink(step.target):
            os.rmdir(step.target)
        os.replace(draft, step.target)
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def _why_it_stays(change: FileChange) -> str:
    path, after = change.path, change.after
    has_log = change.before.is_database and any(os.path.lexists(path + each) for each in DATABASE_COMPANIONS)
    if has_log or (change.before.is_database and is_database(path)):
        return "a program may have the database open"
    if not os.path.lexists(path):
        return ""
    if change.is_staged:
        return "this version was staged"
    if after is None or not after.digest or not _holds(path, after):
        return "it has changed since"
    return "it is a folder now" if after.digest == FOLDER and os.listdir(path) else ""


def _obstacle(path: str) -> str:
    """A link or a file where one of the path's folders was. Writing through a link could reach anywhere."""
    folder = ""
    for name in path.split("/")[1:-1]:
        folder += f"/{name}"
        if os.path.islink(folder) or (os.path.exists(folder) and not os.path.isdir(folder)):
            return folder
    return ""


def _beside(change: FileChange, record_id: str, why: str, obstacle: str = "") -> Step:
    """What git ignores must stay ignored, or the next `git add .` commits a secret."""
    original = obstacle or change.path
    if "/.git/" in original and not original.endswith("/.git/config"):
        return Step(change, "failed", why=why)
    folder, name = os.path.split(original)
    stem, extension = os.path.splitext(name)
    label, number = f"undo-{record_id}", 1
    while True:
        candidates = [f"{folder}/{stem}.{label}{extension}", f"{folder}/{name}.{label}"]
        candidates = [each for each in candidates if len(os.fsencode(os.path.basename(each))) <= 255]
        root = top_of(folder)
        ignored = checkouts.ignored(root, [original, *candidates]) if root else set()
        fitting = [each for each in candidates if each in ignored or original not in ignored]
        place = fitting[0] if fitting else f"{folder}/{label}/{name}"
        target = place + change.path[len(original) :]
        if not _obstacle(target) and (not os.path.lexists(target) or _holds(target, change.before)):
            step = Step(change, "intact" if os.path.lexists(target) else "beside", target, why)
            step.hides_folder = not fitting and original in ignored
            return step
        number += 1
        label = f"undo-{record_id}-{number}"


def _holds(path: str, version: Version) -> bool:
    """By reading it: git may overlook a file, and its times can be set."""
    try:
        status = os.lstat(path)
        if stat.S_IFMT(status.st_mode) != stat.S_IFMT(version.mode) or version.digest == FOLDER:
            return stat.S_ISDIR(status.st_mode) and version.digest == FOLDER
        if stat.S_ISLNK(status.st_mode):
            return digest_of(os.fsencode(os.readlink(path))) == version.digest
        if status.st_size != version.size:
            return False
        with open(path, "rb") as file:
            return digest_of(file.read()) == version.digest
    except OSError:
        return False
