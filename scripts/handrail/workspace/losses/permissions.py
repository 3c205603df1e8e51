"""Which changes of owner or mode are hard to undo, or expose something."""

from __future__ import annotations

import os

from handrail.base.locations import is_within
from handrail.base.patterns import is_listed
from handrail.redaction.known.secret_files import is_real_env_file
from handrail.workspace.losses.loss import of_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.base.rules import Names
    from handrail.effects.on_files import ChangeMode
    from handrail.workspace.losses.loss import Loss
    from handrail.workspace.resolver import PathResolver

_USUAL_MODES = ("+x", "a+x", "u+x", "a+r", "644", "755", "600", "700")


def losses(effect: ChangeMode, resolver: PathResolver) -> Iterator[Loss]:
    workspace, mode = resolver.workspace, effect.mode
    names = workspace.names.lists
    if mode.isdecimal() and len(mode) == 4:
        mode = mode.removeprefix("0")
    wording = "Changes the owner or mode of {}" + (" and all below it." if effect.recursive else ".")
    for resolved in resolver.of(effect):
        path, zone = resolved.path, resolver.zone(resolved)
        if not path or zone == "disposable" or (effect.source.in_script and not resolved.is_exact):
            continue
        is_in_system = zone == "outside" and workspace.zones.is_in_system_tree(path)
        if is_in_system or zone in ("system", "home", "device"):
            is_private = is_listed(names.private_system_files, os.path.basename(path))
            if effect.recursive or mode not in _USUAL_MODES or is_private:
                yield of_path("system-permissions", wording, path)
        elif path.endswith(".sock") or not workspace.names.looks_disposable(workspace.zones.show(path)):
            # A folder as deep as /var/www/shop/storage is one application's own.
            is_own = path.count("/") > 3 and not is_within(path, workspace.zones.home)
            is_broad = _is_broad_in_project if zone == "project" or is_own else _is_broad_outside
            if is_broad(path, mode, effect.recursive, names):
                yield of_path("broad-permissions", wording, path)


def _is_broad_in_project(path: str, mode: str, is_recursive: bool, names: Names) -> bool:
    if _grants_everyone(mode, "w"):
        is_key = is_listed([*names.key_files, "*.sock"], os.path.basename(path))
        return is_recursive or is_key or is_real_env_file(path, names)
    return is_recursive and _locks_owner_out(mode) and os.path.isdir(path)


def _locks_owner_out(mode: str) -> bool:
    """A folder cannot be entered without x."""
    if mode.isdecimal():
        return int(mode.zfill(3)[-3]) not in (5, 7)
    who, _, rights = mode.partition("-")
    return mode == "a=" or ("X" not in mode and not {"r", "x"}.isdisjoint(rights) and who[:1] in ("a", "u"))


def _is_broad_outside(path: str, mode: str, is_recursive: bool, names: Names) -> bool:
    holds_keys = any(is_listed(names.key_folders, name) for name in path.split("/"))
    is_private = holds_keys and not is_listed(names.public_files, os.path.basename(path))
    if _grants_everyone(mode, "w") or (is_private and _grants_everyone(mode, "r")):
        return True
    is_mild = mode.startswith(("go-", "o-", "u+", "+x")) or (holds_keys and mode in ("700", "600"))
    return is_recursive and not is_mild


def _grants_everyone(mode: str, right: str) -> bool:
    if mode.isdecimal():
        return bool(int(mode[-1]) & {"r": 4, "w": 2}[right])
    clauses = (clause.replace("=", "+").partition("+") for clause in mode.split(","))
    return any(right in rights and not {"a", "o"}.isdisjoint(who) for who, _, rights in clauses)
