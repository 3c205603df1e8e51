"""Once a line has taken away the rule that ignores a file, `git clean` takes that file too."""

from __future__ import annotations

import os

from handrail.base.locations import is_within
from handrail.effects import disk
from handrail.effects.on_files import Delete, Move, Overwrite, Transfer, Write
from handrail.effects.on_git import MoveRefs, RemoveTracked, SwitchBranch
from handrail.effects.source import text_of
from handrail.workspace.losses.refs import is_new

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.on_git import Clean
    from handrail.workspace.losses.ledger import Ledger
    from handrail.workspace.losses.refs import Refs


def apply_changed_rules(ledger: Ledger, clean: Clean, root: str, refs: Refs) -> None:
    entries = ledger.entries.by_path
    ignored = [path for path, entry in entries.items() if entry.work == "ignored" and is_within(path, root)]
    if not ignored:
        return
    texts: dict[str, str | None] = {}
    for path, name, pattern in ledger.resolver.workspace.git.ignore_rules(root, ignored):
        if name not in texts:
            texts[name] = _changed_text(ledger, clean, root, name, refs)
        if (text := texts[name]) is not None and pattern not in map(str.strip, text.splitlines()):
            ledger.entries.change(entries[path], entries[path].copies, "untracked")


def _changed_text(ledger: Ledger, clean: Clean, root: str, name: str, refs: Refs) -> str | None:
    """What a file of rules holds by then. None if it is as it is now."""
    path, resolver, has_new_head = os.path.join(root, name), ledger.resolver, False
    if any(isinstance(each, Write) and each.is_filtered for each in disk.changes_to(path, clean.previous)):
        return ""  # `sed -i` may take out any rule.
    for effect in resolver.changes.at_or_above(path, clean.previous):
        if isinstance(effect, RemoveTracked) and resolver.pathspecs(effect, root).match(path):
            return ""
        if isinstance(effect, Delete) or (isinstance(effect, Move) and disk.may_be_gone(path, effect)):
            return ""
        if isinstance(effect, Overwrite) or (isinstance(effect, Transfer) and disk.is_written(path, effect)):
            return text_of(disk.content(path, clean.previous) or [])
        is_reset = isinstance(effect, MoveRefs) and not effect.leaves and "HEAD" in effect.names
        has_new_head |= is_reset or isinstance(effect, SwitchBranch)
    git, entry = resolver.workspace.git, ledger.entries.by_path.get(path)
    if entry:  # It has unsaved changes, which may have been stashed or discarded.
        is_from_head = path not in entry.copies and not any(map(is_new, entry.copies))
    else:
        is_from_head = has_new_head and is_within(path, root) and git.tracks_anything_in(root, path)
    if not is_from_head:
        return None
    return "\n".join(
        git.line(root, "cat-file", "blob", f"{tip}:{name}") for tip in refs.real_tips("HEAD")[-1:]
    )
