"""Whose container a call removes. Handrail never asks the engine, so it goes by what the agent has made."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from handrail.base.session import Journal
from handrail.base.text import name_first
from handrail.effects.effect import ContainerEffect, CreateContainer, Hazard, ListContainers, RemoveContainers
from handrail.effects.markers import is_known
from handrail.host import tool_output

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from handrail.base.rules import Names
    from handrail.host.payload import Event

# Docker's and Podman's words. A pipe may hide the failure, and the name then stays somebody else's.
_NAME_TAKEN = re.compile(r"name \S+ is already")
_ID = re.compile(r"^[0-9a-f]{64}$", re.MULTILINE)
_SHORTEST_ID = 3
_ALL = "*"


def hazards(effects: Sequence[ContainerEffect], event: Event, names: Names) -> Iterator[Hazard]:
    own = Journal(event.session, "containers").read()
    for position, effect in enumerate(effects):
        if not isinstance(effect, RemoveContainers):
            continue
        earlier = [each for each in effects[:position] if isinstance(each, CreateContainer)]
        later = [each for each in effects[position:] if isinstance(each, CreateContainer)]
        # A line that makes the container again only brings it up to date, unless it held a database.
        renewed = [each for each in later if each.has_mounts or not _is_database(each.image, names)]
        spared = [*own, *(name for each in (*earlier, *renewed) for name in each.names)]
        removed = _removed(effect, effects, has_created=bool(earlier))
        others = [name for name in removed if not _is_the_projects(name, effect, event.project, names)]
        if lost := [name for name in others if not _is_spared(name, spared, names)]:
            which = "containers that it does not name" if _ALL in lost else name_first(lost, "container")
            yield Hazard(effect.source, "container", f"Removes {which}.")


def note_attempt(effects: Sequence[ContainerEffect], event: Event) -> None:
    created = [name for each in effects if isinstance(each, CreateContainer) for name in each.names]
    if created and event.call_id:
        Journal(event.session, "new-containers", event.call_id).add(*created)


def note_result(created: list[str], event: Event) -> None:
    """A call that failed has made its container only if it has printed an id."""
    printed = "\n".join([*tool_output.printed(event), event.message])
    ids = _ID.findall(printed)
    if (ids or event.name == "PostToolUse") and not _NAME_TAKEN.search(printed):
        Journal(event.session, "containers").add(*created, *ids, once=True)


def _removed(effect: RemoveContainers, effects: Sequence[ContainerEffect], *, has_created: bool) -> list[str]:
    """An unknown name is taken to come from the line's own listing, or else from a container that it made."""
    known = list(filter(is_known, effect.names or [_ALL]))
    if all(map(is_known, effect.names)):
        return known
    if lists := [each for each in effects if isinstance(each, ListContainers)]:
        return known + [name if is_known(name) else _ALL for each in lists for name in each.names or [_ALL]]
    return known if has_created or effect.source.in_script else [*known, _ALL]


def _is_the_projects(name: str, effect: RemoveContainers, project: str, names: Names) -> bool:
    """One that its script names, or that Compose has made for it, is made to be replaced."""
    if effect.source.in_script and name != _ALL and not _is_database(name, names):
        return True
    return bool(re.fullmatch(re.escape(os.path.basename(project).lower()) + r"[-_].+[-_]\d+", name))


def _is_spared(name: str, own: list[str], names: Names) -> bool:
    if name.startswith("ancestor=") and _is_database(name, names):
        return False  # The user's databases come from the same image as the agent's.
    is_own_id = len(name) >= _SHORTEST_ID and any(_ID.match(each) and each.startswith(name) for each in own)
    return name in own or is_own_id or _has_word(name, names.disposable_containers)


def _is_database(name: str, names: Names) -> bool:
    return _has_word(name, names.database_images)


def _has_word(name: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(word, glob) for word in re.split(r"[\W_]+", name.lower()) for glob in globs)
