"""The text that a commit would add to a repository, or a push to a remote."""

from __future__ import annotations

import os
from itertools import islice, takewhile

from handrail.base.errors import UnreadableError
from handrail.base.fields import Fields, replace
from handrail.base.locations import home, is_within
from handrail.base.repositories import git_folder, repository_root
from handrail.effects import disk
from handrail.effects.contents import File, files_below
from handrail.effects.filters import Filter
from handrail.effects.history import Index
from handrail.effects.markers import is_known, known_prefix
from handrail.effects.on_files import MakeFolder, backwards
from handrail.effects.on_git import Commit, GitEffect, MoveRefs, RemoveTracked, Stage, Unstage, Untrack
from handrail.effects.source import Content
from handrail.workspace.pathspecs import Pathspecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from handrail.effects.on_files import PathEffect
    from handrail.effects.on_git import Push, Work
    from handrail.effects.source import Repository
    from handrail.workspace.git import Git

    Staged = dict[str, "Addition"]  # what git's index adds, by path

MAX_CHARACTERS = 16 << 20
MAX_FIRST_FILES = 5000
_PATCH = "-p -U0 -M --no-color --no-ext-diff --no-textconv --ignore-submodules --no-prefix".split()
_OPTIONS = ("-c", "core.quotePath=false", "--no-literal-pathspecs")
_FEW = 6
_COMMITS = Index(lambda each: ["/"] if isinstance(each, Commit) else [])
_MOVES_OF_HEAD = Index(
    lambda each: ["/"] if isinstance(each, MoveRefs) or (isinstance(each, Commit) and each.amends) else []
)
_IGNORE_FILES = Index(lambda each: ["/"] if any(map(_is_ignore_file, _changed_by([each]))) else [])


class Addition:
    """New text for one file, in pieces."""

    def __init__(self, path: str, pieces: list[Content], commit: str = "") -> None:
        self.path = path
        self.pieces = pieces
        self.commit = commit
        self.is_committed = False  # by the line
        self.parents = [f"{commit}^"]


class _Staging(Fields):
    index: Staged
    latest: dict[tuple[str, ...], int]  # the depth of the last few stagings, by what they name


class Additions:
    """Raises UnreadableError past MAX_CHARACTERS, and GitUnavailableError."""

    def __init__(self, git: Git, root: str, told: Repository) -> None:
        self._git = git
        self._root = root
        self._git_folder = os.path.realpath(told.git_folder or git_folder(root))
        self._characters = 0
        # The commits of a long line share most of their history.
        self._stagings: dict[tuple[PathEffect | None, str], _Staging] = {}
        self._committed: dict[Commit, list[Addition]] = {}
        self._added: set[str] = set()  # git does not know yet of the files that the line adds
        self._questions = 0
        self._by_path: dict[tuple[str, ...], dict[str, Addition]] = {}

    def of_commit(self, commit: Commit) -> list[Addition]:
        """What is staged now, and then what the line stages and unstages, unless it has committed that."""
        base = self._tip(commit) or self._git.line(self._root, "hash-object", "-t", "tree", os.devnull)
        self._characters = 0
        if (None, base) not in self._stagings:
            staged = self._diff("diff-index", "--cached", *_PATCH, base)
            self._stagings[None, base] = _Staging({each.path: each for each in staged}, {})
        waiting = list(takewhile(lambda each: (each, base) not in self._stagings, backwards(commit)))
        for effect in reversed(waiting):
            staging = self._stagings[effect.previous, base]
            self._stagings[effect, base] = (
                self._after(effect, staging, base) if self._is_here(effect) else staging
            )
        return self._committed.get(commit, [])

    def _after(self, effect: PathEffect, staging: _Staging, base: str) -> _Staging:
        if isinstance(effect, Stage) and effect.is_intent:
            intended = self._staged_by(effect, effect.work, base, {})
            return _Staging({each.path: Addition(each.path, []) for each in intended} | staging.index, {})
        if isinstance(effect, Stage):
            return self._stage(effect, effect.work, staging, base)
        if isinstance(effect, Commit):
            return self._commit(
                effect, self._stage(effect, ["edit"], staging, base) if effect.with_edits else staging, base
            )
        if isinstance(effect, (Unstage, Untrack, RemoveTracked)):
            named = self._pathspecs(effect)
            self._added = {path for path in self._added if not named.match(path)}
            return _Staging({path: each for path, each in staging.index.items() if not named.match(path)}, {})
        return _Staging(staging.index, {})

    def _commit(self, commit: Commit, staging: _Staging, base: str) -> _Staging:
        named = self._pathspecs(commit)
        taken = {path: each for path, each in staging.index.items() if each.pieces and named.match(path)}
        for each in taken.values():
            each.parents, each.is_committed = [base, "MERGE_HEAD"], True
        self._committed[commit] = list(taken.values())
        self._added.update(taken)
        return replace(
            staging, index={path: each for path, each in staging.index.items() if path not in taken}
        )

    def _stage(self, effect: PathEffect, work: Sequence[Work], staging: _Staging, base: str) -> _Staging:
        """A repeated `git add -A` can only add what the line has changed since the last."""
        key, named = (effect.cwd, *effect.names, *work), self._pathspecs(effect)
        since = takewhile(lambda each: each.depth > staging.latest[key], backwards(effect.previous))
        changed = _changed_by(since) if key in staging.latest else None
        if changed is None or any(map(_may_change_more, changed)):
            additions = self._staged_by(effect, work, base, staging.index)
        else:
            additions = self._read(
                self._stageable(filter(named.match, changed), effect, work, staging.index), effect
            )
        latest = dict([*list(staging.latest.items())[-_FEW:], (key, effect.depth)])
        # Where a commit may fail, what it would have taken stays staged, but has been searched.
        left = {path: each for path, each in staging.index.items() if not each.is_committed}
        return _Staging(left | {each.path: each for each in additions}, latest)

    def of_push(self, push: Push) -> list[Addition]:
        """Those of the commits that no remote has yet."""
        # A branch that is not known beforehand is most likely the current one.
        named = (each if is_known(each) else "HEAD" for each in push.names)
        revisions = [each for each in named if self._git.resolve(self._root, each)]
        # A branch that is not there yet is one that the line makes.
        if len(revisions) < len(push.names) or "HEAD" in revisions:
            revisions = [*(each for each in revisions if each != "HEAD"), self._tip(push)]
        wanted = [*filter(None, revisions), *push.groups]
        log = ("log", "--format=%x00%h", "--no-show-signature", *_PATCH, *wanted, "--not", "--remotes", "--")
        commits = filter(self._is_here, _COMMITS.at_or_above("/", push.previous))
        new = [addition for each in commits if isinstance(each, Commit) for addition in self.of_commit(each)]
        return new + self._diff(*log) if wanted else new

    def held(self, addition: Addition, text: str) -> bool:
        """Whether the file held this text before: a line may have moved, or come with a merge."""
        name = os.path.relpath(addition.path, self._root)
        return any(
            text in self._git.line(self._root, "cat-file", "blob", f"{each}:{name}")
            for each in addition.parents
        )

    def is_encrypted(self, path: str) -> bool:
        """git-crypt and its like are clean filters."""
        return "crypt" in self._git.line(self._root, "check-attr", "filter", "--", path).rpartition(": ")[2]

    def _is_here(self, effect: PathEffect) -> bool:
        return isinstance(effect, GitEffect) and _git_folder(effect) == self._git_folder

    def _tip(self, effect: PathEffect) -> str:
        """The commit on which the line builds, or "" before the first."""
        tip = "HEAD"
        for each in filter(self._is_here, reversed(list(_MOVES_OF_HEAD.at_or_above("/", effect)))):
            if isinstance(each, MoveRefs) and list(each.names) == ["HEAD"] and is_known(each.to):
                tip = each.to
            elif isinstance(each, Commit) and each.amends:
                tip += "^"
        return self._git.resolve(self._root, tip)

    def _pathspecs(self, effect: PathEffect) -> Pathspecs:
        return Pathspecs(list(effect.names), effect.cwd, self._root)

    def _staged_by(
        self, effect: PathEffect, work: Sequence[Work], base: str, index: Staged
    ) -> Iterator[Addition]:
        named = self._pathspecs(effect)
        # What is staged may since have been mended in the working tree.
        yield from (Addition(path, []) for path in filter(named.match, index))
        diff = (*self._git.without_filters(self._root), "diff-index", *_PATCH, base)
        edits = self._ask(effect, diff, lambda answer: _parse(answer, self._root))
        self._count(sum(len(piece.text) for each in edits for piece in each.pieces))
        yield from edits
        changes = (each for top in named.tops for each in disk.changes_below(top, effect.previous))
        paths = self._stageable(filter(named.match, _changed_by(changes)), effect, work, index)
        if "untracked" in work:
            options = [] if "ignored" in work else self._exclusions(effect.previous)
            untracked = self._listed(effect, "--others", *options)
            paths += untracked if "ignored" in work else _not_ignored_by_line(untracked, effect.previous)
        if again := list(filter(named.match, index)):
            indexed = set(self._listed(effect))
            paths += [path for path in again if path not in indexed]
        yield from self._read(paths, effect)

    def _stageable(
        self, changed: Iterable[str], effect: PathEffect, work: Sequence[Work], index: Staged
    ) -> list[str]:
        paths = [path for path in changed if is_within(path, self._root)]
        added = {path for path in paths if path in index or path in self._added}
        paths = [path for path in paths if path not in added]
        if "ignored" not in work:
            paths = _not_ignored_by_line(_not_ignored(self._git, self._root, paths), effect.previous)
        if "untracked" not in work:
            paths = [path for path in paths if self._git.tracks_anything_in(self._root, path)]
        return [*sorted(added), *paths]

    def _read(self, paths: list[str], effect: PathEffect) -> Iterator[Addition]:
        for path in dict.fromkeys(paths):
            pieces = [] if os.path.islink(path) else list(File(path, effect.previous).contents())
            self._count(sum(map(_size, pieces)))
            yield Addition(path, pieces)

    def _ask(
        self, effect: PathEffect, question: Sequence[str], read: Callable[[str], Iterable[Addition]]
    ) -> list[Addition]:
        """About the effect's pathspecs. After a few files, one answer for the whole tree is cheaper."""
        files = self._pathspecs(effect).tops
        are_files = len(files) == len(effect.names) and not any(map(os.path.isdir, files))
        self._questions += are_files
        if are_files and self._questions > _FEW:
            if (key := tuple(question)) not in self._by_path:
                answer = self._git.try_to_ask(self._root, *_OPTIONS, *question) or ""
                self._by_path[key] = {each.path: each for each in read(answer)}
            return [found for file in files if (found := self._by_path[key].get(file))]
        specs = [name if is_known(name) else known_prefix(name) + "*" for name in effect.names]
        folder = effect.cwd if os.path.isdir(effect.cwd) else self._root
        return list(
            read(self._git.try_to_ask(self._root, "-C", folder, *_OPTIONS, *question, "--", *specs) or "")
        )

    def _listed(self, effect: PathEffect, *options: str) -> list[str]:
        def read(answer: str) -> Iterator[Addition]:
            return (Addition(os.path.join(self._root, name), []) for name in answer.split("\0") if name)

        return [each.path for each in self._ask(effect, ("ls-files", "-z", "--full-name", *options), read)]

    def _exclusions(self, history: PathEffect | None) -> list[str]:
        """The line may take rules out of .gitignore, or overrule them."""
        file = os.path.join(self._root, ".gitignore")
        if not any(disk.changes_below(file, history)):
            return ["--exclude-standard"]
        old, new = (_ignore_rules(file, each) for each in (None, history))
        kept = ["--exclude-standard"] if set(old) <= set(new) else []
        return kept + [f"--exclude={rule}" for rule in new if not kept or rule not in old]

    def _diff(self, *arguments: str) -> list[Addition]:
        additions = list(_parse(self._git.try_to_ask(self._root, *_OPTIONS, *arguments) or "", self._root))
        self._count(sum(len(piece.text) for each in additions for piece in each.pieces))
        return additions

    def _count(self, characters: int) -> None:
        self._characters = _within_limit(self._characters + characters)


def of_first_commit(effect: PathEffect) -> Iterator[Content]:
    """Where the line itself makes the repository, there is no git to ask yet."""
    root = os.path.realpath(effect.cwd)
    for stage in (each for each in backwards(effect.previous) if isinstance(each, Stage)):
        ignored = [] if "ignored" in stage.work else _ignore_rules(f"{root}/.gitignore", stage.previous)
        named, kept = Pathspecs(list(stage.names), stage.cwd, root), Filter(ignored)
        written = [path for path in _changed_by(backwards(stage.previous)) if is_within(path, root)]
        paths = [path for path in written if kept.admits(path[len(root) :]) and named.match(path)]
        searched = stage.source.without_packages(kept)
        paths += islice(filter(named.match, files_below(root, searched)), MAX_FIRST_FILES + 1)
        if len(paths) > MAX_FIRST_FILES:
            raise UnreadableError(f"it adds more than {MAX_FIRST_FILES:,} files")
        characters = 0
        for path in dict.fromkeys(paths):
            for each in File(path, stage.previous, searched).contents():
                characters = _within_limit(characters + _size(each))
                yield Content(each.text, path, each.first_line)


def _size(content: Content) -> int:
    return MAX_CHARACTERS + 1 if content.is_too_large else len(content.text)


def _within_limit(characters: int) -> int:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"it adds more than {MAX_CHARACTERS >> 20} MB of text")
    return characters


def trackable(git: Git, paths: Sequence[str], history: PathEffect | None = None) -> list[str]:
    """Those in a repository that it does not ignore, after these changes."""
    by_root: dict[str, list[str]] = {}
    for path in paths:
        if (root := repository_root(path)) and ".git" not in path[len(root) :].split("/"):
            by_root.setdefault(root, []).append(path)
    kept = [path for root, inside in by_root.items() for path in _not_ignored(git, root, inside)]
    # A repository of dotfiles holds only what was added to it by name.
    at_home = set(by_root.get(home(), ()))
    kept = [path for path in kept if path not in at_home or git.tracks_anything_in(home(), path)]
    return _not_ignored_by_line(kept, history)


def _not_ignored(git: Git, root: str, paths: list[str]) -> list[str]:
    asked = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
    answer = git.try_to_ask(root, *asked, stdin="\0".join(paths)) if paths else ""
    ignored = set((answer or "").split("\0"))
    return [path for path in paths if path not in ignored]


def _git_folder(effect: PathEffect) -> str:
    told = effect.source.repository
    if told and told.git_folder:
        return os.path.realpath(told.git_folder) if is_known(told.git_folder) else ""
    root = repository_root(os.path.realpath(effect.cwd)) if is_known(effect.cwd) else ""
    return root and git_folder(root)


def _ignore_rules(file: str, history: PathEffect | None) -> list[str]:
    pieces = reversed(list(File(file, history).contents()))
    lines = (line.strip() for each in pieces for line in each.text.splitlines())
    return [line for line in lines if line[:1] not in ("", "#") and is_known(line)]


def _not_ignored_by_line(paths: list[str], history: PathEffect | None) -> list[str]:
    """As in `echo .env >> .gitignore && git add -A`."""
    for file in filter(_is_ignore_file, _changed_by(_IGNORE_FILES.at_or_above("/", history))):
        pieces = (each.text for each in File(file, history).contents() if each.path != file)
        folder, rules = os.path.dirname(file), "\n".join(pieces).split()
        ignored, spared = Filter(rules), Filter([rule[1:] for rule in rules if rule[0] == "!"])
        names = {path: path[len(folder) :] for path in paths if is_within(path, folder)}
        paths = [
            p for p in paths if p not in names or ignored.admits(names[p]) or not spared.admits(names[p])
        ]
    return paths


def _changed_by(effects: Iterable[PathEffect]) -> list[str]:
    changes = (each for each in effects if not isinstance(each, (MakeFolder, GitEffect)))
    paths = (path for each in changes for path in disk.changed_paths(each))
    return list(dict.fromkeys(filter(is_known, paths)))


def _is_ignore_file(path: str) -> bool:
    return path.endswith("/.gitignore")


def _may_change_more(path: str) -> bool:
    return _is_ignore_file(path) or os.path.isdir(path)


def _parse(patches: str, root: str) -> Iterator[Addition]:
    """Without context lines, a line that starts with @@ or diff is no text of a file."""
    for section in ("\n" + patches).split("\n\0"):
        commit = section.partition("\n")[0]  # Only git log names one.
        for patch in section.split("\ndiff --git ")[1:]:
            header, *hunks = patch.split("\n@@ ")
            path = os.path.join(root, _unquoted(header.rpartition("\n+++ ")[2].removesuffix("\t")))
            yield Addition(path, [_added(hunk, path) for hunk in hunks], commit)


def _added(hunk: str, path: str) -> Content:
    ranges, *lines = hunk.split("\n")
    first = int(ranges.partition("+")[2].partition(" ")[0].partition(",")[0])
    return Content("\n".join(line[1:] for line in lines if line[:1] == "+"), path, first)


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1"))
