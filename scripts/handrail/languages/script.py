"""A script as it runs: its folder, and the effects of what it does there."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from handrail.base.errors import UnreadableError
from handrail.effects.contents import File
from handrail.effects.disk import is_directory
from handrail.effects.effect import Effect, Hazard, Unread
from handrail.effects.listings import FoundFiles, Term
from handrail.effects.markers import UNKNOWN, absolute, is_known
from handrail.effects.on_files import Copy, Delete, MakeFolder, Move, Overwrite, Read, Write
from handrail.effects.source import Source
from handrail.languages.budget import Budget
from handrail.languages.process import Process
from handrail.languages.strings import EVERY_DEPTH, WILD, Assumed, plain

if TYPE_CHECKING:
    from handrail.effects.source import Stream

MAX_CHARACTERS = 500_000
MAX_STEPS = 500_000


class Script:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.path = process.script or UNKNOWN
        self.cwd = process.cwd
        self.home = process.variable("HOME")
        self.paths_read: set[str] = set()
        self.stops_on_failure = True  # as an exception does
        self.temporary_folders: list[str] = []
        self.spend = Budget(MAX_STEPS, "following the script takes more than {} steps").spend

    def admit(self, code: str) -> None:
        if len(code) > MAX_CHARACTERS:
            raise UnreadableError(f"the script is longer than {MAX_CHARACTERS:,} characters")
        self.spend(len(code) // 100)

    @property
    def source(self) -> Source:
        return self.process.source(self.cwd)

    def temporary_folder(self) -> str:
        self.temporary_folders.append(self.process.temporary_folder())
        return self.temporary_folders[-1]

    def variable(self, name: str) -> str:
        return Assumed(self.process.variable(name)) if name.isidentifier() else UNKNOWN

    def expand_user(self, path: str) -> str:
        return self.home + path[1:] if path == "~" or path.startswith("~/") else path

    def folder(self, path: str) -> str:
        folder = absolute(self.cwd, re.sub(f"{WILD}.*?{WILD}", UNKNOWN, path))
        return os.path.normpath(folder) if is_known(folder) else folder

    def enter(self, path: str) -> None:
        self.cwd = self.folder(path)

    def is_folder(self, path: str) -> bool:
        return is_directory(absolute(self.cwd, path), self.process.history)

    def expand(self, *patterns: str) -> list[str]:
        """A pattern that matches nothing stays as it is."""
        return [name for pattern in patterns for name in self._matches(pattern) or [plain(pattern)]]

    def _matches(self, pattern: str) -> list[str]:
        self.spend()
        if choice := re.search(rf"{WILD}\{{(.*?)\}}{WILD}", pattern):
            return self.expand(*(pattern.replace(choice[0], each, 1) for each in choice[1].split(",")))
        pieces = pattern.split(WILD)
        pieces[::2] = map(glob.escape, pieces[::2])
        return self.process.glob("".join(pieces), self.cwd) if WILD in pattern else []

    def run_program(self, argv: Sequence[str], stdin: str = "", folder: str = "") -> None:
        self._step(lambda: self.process.run_program(self.expand(*argv), self.folder(folder), plain(stdin)))

    def run_shell(self, text: str, stdin: str = "", folder: str = "") -> None:
        self._step(lambda: self.process.run_shell(plain(text), self.folder(folder), plain(stdin)))

    def attempt(self, *effects: Effect) -> None:
        self._step(lambda: self.process.attempt(*effects))

    def _step(self, step: Callable[[], None]) -> None:
        if self.stops_on_failure:
            step()
        else:
            self.process.ignoring_failure(step)

    def run_download(self) -> None:
        detail = f"`{self.source.program}` would run what was downloaded, unread."
        self.process.take(Hazard(self.source, "downloaded-code", detail))

    def cannot_parse(self, language: str) -> None:
        self.process.take(Unread(self.source, f"its {language} code could not be parsed"))

    def delete(self, path: str, recursive: bool) -> None:
        start, is_deep, _ = path.partition(EVERY_DEPTH)
        names = [self._found(start, path, recursive)] if is_deep else self.expand(path)
        self.process.take(Delete(self.source, names, recursive))

    def _found(self, start: str, pattern: str, with_folders: bool) -> str:
        action, name = Term("-delete"), plain(os.path.basename(pattern))
        terms = [] if with_folders else [Term("-type", ["f"])]
        if name not in ("*", "**"):
            terms.append(Term("-name", [name]))
        expression = Term("and", terms=[*terms, action])
        found = FoundFiles(self.source, self.expand(start or "."), expression, action, int(with_folders))
        return self.process.marker(found)

    def make_folders(self, paths: Sequence[str]) -> None:
        self.process.take(MakeFolder(self.source, list(map(plain, paths))))

    def files(self, path: str) -> Stream:
        return [File(absolute(self.cwd, name), self.process.history) for name in self.expand(path)]

    def insert(self, path: str, parts: Stream) -> None:
        """Says what is written to a file, for a search for secrets."""
        if path != UNKNOWN and any(part not in ("", UNKNOWN) for part in parts):
            self.process.take(Write(self.source, self.expand(path), inserts=parts))

    def empty(self, path: str) -> None:
        self.process.take(Overwrite(self.source, self.expand(path)))

    def may_replace(self, path: str) -> bool:
        """A saved script is trusted to replace the files that are its output. Inline code is not."""
        return self.path == UNKNOWN and path != UNKNOWN and path not in self.paths_read

    def edit(self, path: str) -> None:
        self.process.take(Write(self.source, self.expand(path)))

    def overwrite(self, path: str) -> None:
        """Writing a file that was read before is how a script edits it."""
        if path in self.paths_read:
            self.edit(path)
        else:
            self.empty(path)

    def read(self, path: str) -> None:
        self.paths_read.add(path)
        if path and UNKNOWN not in path and WILD not in path:
            self.process.take(Read(self.source, [path]))

    def transfer(
        self, kind: type[Move | Copy], paths: Sequence[str], target: str, may_collide: bool = False
    ) -> None:
        """With `may_collide`, several files can go to one that is no folder, each replacing the last."""
        *names, target = self.expand(*paths, target)
        is_folder = target.endswith("/") or self.is_folder(target) or (len(names) > 1 and not may_collide)
        ends = [os.path.join(target, os.path.basename(name.rstrip("/"))) for name in names]
        effects = [kind(self.source, [name], end if is_folder else target) for name, end in zip(names, ends)]
        self.attempt(*effects)
