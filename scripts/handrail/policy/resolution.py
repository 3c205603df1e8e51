"""Read all of a project's layers, and say what is wrong with them or held back."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from handrail.base import locations, projects
from handrail.base.deadline import Limit
from handrail.base.rules import SecretRule
from handrail.policy import document, last_good, references, sources, trust
from handrail.policy.document import Document
from handrail.policy.layers import Layers
from handrail.policy.problems import Position, Problem
from handrail.policy.sources import PROJECT, SITE, SITE_EXTRA, USER
from handrail.redaction import secret_table
from handrail.redaction.redactor import Redactor

SECONDS_FOR_PROJECT_FILE = 4


@dataclass
class ProjectFile:
    folder: str  # where it applies
    path: str
    privileges: list[trust.Privilege] = field(default_factory=list)
    trusted: bool = True


@dataclass
class Resolution:
    start: str
    project: str  # the root
    layers: Layers
    project_files: list[ProjectFile]  # those that exist, from the root down
    problems: list[Problem] = field(default_factory=list)
    broken: dict[str, bool] = field(default_factory=dict)  # for each such file: does an earlier version hold?
    documents: list[Document] = field(default_factory=list)  # the versions in effect
    drafts: Mapping[str, Document] = field(default_factory=dict)  # by the file that each stands in for
    ran_out_of_time: bool = False

    @property
    def is_on(self) -> bool:
        return self.layers.settings.projects == "all" or bool(self.project_files)

    @property
    def held_back(self) -> list[str]:
        """The keys that wait for trust."""
        return [each.key for file in self.project_files if not file.trusted for each in file.privileges]

    @property
    def hash(self) -> str:
        """The same wherever the files in effect say the same, whatever their paths, comments and layout."""
        said = [(sources.LAYER_NAMES[each.layer], each.written) for each in self.documents]
        text = json.dumps([said, sorted(self.held_back)], sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def add_layer(self, documents: list[Document], *, trusted: bool = True) -> None:
        """Of the versions of one file, the first is reported on, and the valid one takes effect."""
        valid = [each for each in documents if not each.where.problems]
        self.layers.add(valid, trusted=trusted)
        self.documents += valid
        written = [*self.layers.incomplete, *(rule_id for each in documents for rule_id in each.rule_ids)]
        current: dict[str, Document] = {}
        for each in documents:
            if current.setdefault(each.path, each) is each:
                # A name that matches nothing is reported, but breaks nothing: packs come and go.
                references.check(each, self.layers.rules, written)
                self._report(each.where.problems)

    def _report(self, problems: list[Problem]) -> None:
        """A problem quotes names from the file, and is shown, cached and logged."""
        if problems:
            rules = [rule for rule in self.layers.in_force() if isinstance(rule, SecretRule)]
            mask = Redactor(secret_table.build(rules)[0], self.layers.names, self.project, "").mask
            self.problems += [replace(p, key=mask(p.key), message=mask(p.message)) for p in problems]


def resolve(
    start: str, *, assume_trust: bool = False, drafts: Mapping[str, Document] | None = None
) -> Resolution:
    """`assume_trust` and `drafts` are for trying a file out, never for judging a real event."""
    resolution = resolve_below(start, PROJECT, drafts)
    with Limit(SECONDS_FOR_PROJECT_FILE):
        for file in resolution.project_files:
            _add_project_file(resolution, file, assume_trust)
        return resolution
    # A file that anyone can commit must not be able to keep the other layers from being read.
    resolution, message = resolve_below(start, PROJECT), f"not read within {SECONDS_FOR_PROJECT_FILE} s"
    for file in resolution.project_files:
        resolution.problems.append(Problem(file.path, "", f"{message}; shorten it"))
        resolution.broken[file.path] = False
    resolution.ran_out_of_time = True
    return resolution


def resolve_below(start: str, layer: int, drafts: Mapping[str, Document] | None = None) -> Resolution:
    """Only the layers that come before this one."""
    root, candidates, drafts = projects.root(start), sources.project_files(start), drafts or {}
    files = [
        ProjectFile(folder, path) for folder, path in candidates.items() if path in drafts or _exists(path)
    ]
    folders = dict.fromkeys([start, *(file.folder for file in reversed(files)), root])
    resolution = Resolution(start, root, Layers([_relative(folder, root) for folder in folders]), files)
    resolution.drafts = drafts
    resolution.layers.add(document.built_in())
    for site, directory in zip((SITE, SITE_EXTRA), locations.site_directories()):
        if site < layer:
            drafted = (path for path in drafts if os.path.dirname(path) == directory)
            paths = sorted({*sources.site_files(directory), *drafted})
            resolution.add_layer(_read(resolution, paths, site))
            for path in filter(resolution.broken.__contains__, paths):
                # Its locks are unknown, so they may cover anything.
                resolution.layers.lock("*", Document(Position(path), site))
    if layer > USER:
        resolution.add_layer(_read(resolution, [locations.user_policy()], USER))
    return resolution


def _add_project_file(resolution: Resolution, file: ProjectFile, assume_trust: bool) -> None:
    versions = _read(resolution, [file.path], PROJECT)
    for version in versions:
        version.folders = [_relative(file.folder, resolution.project)]
    if versions and not versions[-1].where.problems:
        file.privileges = resolution.layers.privileges(versions[-1])
    file.trusted = (
        assume_trust
        or not file.privileges
        or trust.is_granted(file.folder, file.privileges)
        or trust.is_in_trusted_directory(file.folder, resolution.layers.settings.trusted_directories)
    )
    resolution.add_layer(versions, trusted=file.trusted)


def _relative(folder: str, root: str) -> str:
    return "" if folder == root else os.path.relpath(folder, root)


def _exists(path: str) -> bool:
    if not (exists := os.path.lexists(path)):
        last_good.forget(path)
    return exists


def _read(resolution: Resolution, paths: list[str], layer: int) -> list[Document]:
    """Each file as it is, and after a broken one its last good version."""
    versions = []
    for path in paths:
        if path in resolution.drafts:
            versions.append(resolution.drafts[path])
            continue
        if not _exists(path):
            continue
        versions.append(current := document.read(path, layer))
        if current.where.problems:
            earlier = last_good.recall(path, layer)
            resolution.broken[path] = earlier is not None
            versions += [earlier] if earlier else []
        else:
            last_good.remember(current)
    return versions
