"""One policy file, read and validated."""

from __future__ import annotations

import json
import os
import re
import sys
from dataclasses import dataclass, field
from typing import Any

from handrail.base.errors import MissingPackageError
from handrail.policy import coherence, grammar, toml_errors
from handrail.policy.problems import Position, Problem
from handrail.policy.sources import BUILT_IN, COMPILED_PACKS, LAYER_NAMES, PROJECT, SITE, SITE_EXTRA

Json = dict[str, Any]
MAX_FILE_BYTES = 4 << 20
_MACHINE_SETTINGS = ("trusted-directories", "audit-retention-days", "projects", "undo-max-total-mb")
_NOT_RULES = {"enable", "lock", "actions", "settings", "names", "except", "program", "tool"}
_MACHINE_WIDE = "this concerns every project; move this to the user or a site file"


@dataclass
class Document:
    """`written` is the TOML's own data, which trust is bound to. `content` is the same, compiled."""

    where: Position
    layer: int
    written: Json = field(default_factory=dict)
    content: Json = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # of a project's file: its own, from the root

    @property
    def path(self) -> str:
        return self.where.file

    @property
    def pack(self) -> str:
        return str(self.content.get("pack") or LAYER_NAMES[self.layer])

    @property
    def rule_ids(self) -> list[str]:
        return [f"{self.pack}/{name}" for kind in grammar.RULE_KINDS for name in self.content.get(kind) or ()]


def built_in() -> list[Document]:
    """The packs ship compiled too, so that they hold before tomli and pathspec are installed."""
    with open(COMPILED_PACKS, encoding="utf-8") as file:
        packs = json.load(file)
    return [Document(Position(f"packs/{name}"), BUILT_IN, content=pack) for name, pack in packs.items()]


def read(path: str, layer: int) -> Document:
    """The file is broken if `where.problems` is not empty."""
    where = Position(path)
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_FILE_BYTES:
            where.report(f"a policy must be a regular file of at most {MAX_FILE_BYTES >> 20} MB")
            return Document(where, layer)
        with open(path, encoding="utf-8-sig") as file:
            return parse(file.read(), path, layer)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        where.problems.append(Problem(path, "", "the file is not UTF-8; save it as UTF-8", line))
    except OSError as error:
        where.report(f"cannot be read: {error.strerror}; check its permissions")
    return Document(where, layer)


def parse(source: str, path: str, layer: int) -> Document:
    where = Position(path, source)
    try:
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
        return validate(tomllib.loads(source), where, layer)
    except ImportError:
        where.report(f"cannot be read until set-up succeeds: {MissingPackageError('tomli')}")
    except (ValueError, RecursionError) as error:
        where.problems.append(toml_errors.explain(error, where))
    return Document(where, layer)


def validate(written: Json, where: Position, layer: int) -> Document:
    if type(version := written.get("version")) is int and version > grammar.VERSION:
        (where / "version").report(f"this Handrail reads version {grammar.VERSION}, not {version}; update it")
        return Document(where, layer)
    content = grammar.FILE.read(written, where)
    for kind in grammar.TABLES:
        for name, table in (content.get(kind) or {}).items():
            if not re.fullmatch(r"[^\s/*?\[\]]+", name):
                (where / kind / name).report("a name holds no space, slash or wildcard; use - between words")
            if table is not None:
                coherence.check(kind, table, where / kind / name)
    _check_keys_fit_file(content, where, layer)
    return Document(where, layer, written, content)


def _check_keys_fit_file(content: Json, where: Position, layer: int) -> None:
    if "lock" in content and layer not in (SITE, SITE_EXTRA):
        (where / "lock").report("only a site file can lock; move the key there")
    for name in content.get("settings") or ():
        if layer == PROJECT and name in _MACHINE_SETTINGS:
            (where / "settings" / name).report(_MACHINE_WIDE)
    if content.get("opt-in"):
        for key in content.keys() & _NOT_RULES:
            (where / key).report("an opt-in file holds only rules; move this to another file")
