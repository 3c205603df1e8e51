"""Read-only questions to git, which share one deadline."""

from __future__ import annotations

import os
import time

from handrail.base import git
from handrail.workspace.blob_match import is_one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from handrail.effects.on_git import Work
    from handrail.effects.source import Repository

SECONDS_FOR_ALL_QUESTIONS = 4.0
_STATUS = "status --porcelain=v2 -z --ignore-submodules=all --find-renames".split()
_FIELDS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1, "!": 1}
_WORK_OF_RECORD: dict[str, Work] = {"u": "conflict", "?": "untracked", "!": "ignored"}


class Git:
    """Remembers its answers, so it serves one event only."""

    def __init__(self) -> None:
        self._options: list[str] = []
        self._pinned: dict[str, list[str]] = {}
        self._lists_untracked = True
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._no_filters: dict[str, list[str]] = {}
        self._seconds_left = SECONDS_FOR_ALL_QUESTIONS

    def told(self, repository: Repository, root: str, *, lists_untracked: bool) -> Git:
        """A git with a command's own options. Its working tree may be a whole home directory."""
        told = Git()
        told._seconds_left = self._seconds_left
        told._lists_untracked = lists_untracked or not repository.git_folder
        told._options = [
            word for each in repository.safe_directories for word in ("-c", f"safe.directory={each}")
        ]
        if repository.git_folder:
            told._pinned[root] = [f"--git-dir={repository.git_folder}", f"--work-tree={root}"]
        return told

    def ask(self, root: str, *arguments: str, stdin: str = "") -> str:
        answer = self.try_to_ask(root, *arguments, stdin=stdin)
        if answer is None:
            raise git.GitUnavailableError(f"git cannot read the repository at {root}")
        return answer

    def try_to_ask(self, root: str, *arguments: str, stdin: str = "") -> str | None:
        """None if git says no."""
        key = (root, stdin, *arguments)
        if key not in self._answers:
            started = time.monotonic()
            try:
                answer = git.run(
                    root,
                    *self._options_for(root),
                    *arguments,
                    seconds=self._seconds_left,
                    stdin=os.fsencode(stdin),
                )
            finally:
                self._seconds_left -= time.monotonic() - started
            self._answers[key] = None if answer is None else os.fsdecode(answer)
        return self._answers[key]

    def _options_for(self, root: str) -> list[str]:
        return [*self._options, *self._pinned.get(root, ())]

    def line(self, folder: str, *arguments: str) -> str:
        """Empty if git says no."""
        return (self.try_to_ask(folder, *arguments) or "").strip()

    def without_filters(self, root: str) -> list[str]:
        if root not in self._no_filters:
            self._no_filters[root] = git.without_filters(root, self._seconds_left, *self._options_for(root))
        return self._no_filters[root]

    def status(self, root: str, pathspec: str) -> dict[str, Work]:
        """Each path that differs from HEAD."""
        no_filters = self.without_filters(root)
        others = ["--untracked-files=all", "--ignored=matching"] if self._lists_untracked else ["-uno"]
        has_lfs = "filter.lfs.clean=" in no_filters
        records = iter(self.ask(root, *no_filters, *_STATUS, *others, "--", pathspec).split("\0"))
        entries = {}
        for record in records:
            if record[:1] in _FIELDS_BEFORE_PATH:
                fields = record.split(" ", _FIELDS_BEFORE_PATH[record[0]])
                if record[0] == "2":
                    next(records)  # the name that it had before
                if work := _WORK_OF_RECORD.get(record[0]) or _work_of_change(root, fields, has_lfs):
                    entries[fields[-1]] = work
        return {**entries, **dict(self._unreported_edits(root, pathspec, has_lfs))}

    def _unreported_edits(self, root: str, pathspec: str, has_lfs: bool) -> Iterator[tuple[str, Work]]:
        """In files that are marked `--skip-worktree` or `--assume-unchanged`."""
        for record in self.ask(root, "ls-files", "-z", "-v", "--stage", "--", pathspec).split("\0"):
            if record[:1] in ("S", "s", "h"):
                fields, _, name = record.partition("\t")
                path = os.path.join(root, name)
                is_file = os.path.isfile(path) and not os.path.islink(path)
                if is_file and not is_one_of(path, [fields.split()[2]], has_lfs=has_lfs):
                    yield name, "assumed" if record[0] == "h" else "skipped"

    def added_files(self, root: str, revision: str) -> dict[str, str]:
        """The blob of each file that a revision has and the index lacks, or that a range adds."""
        options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--diff-filter=A")
        command = ["diff"] if ".." in revision else ["diff-index", "--cached", "-R"]
        answer = self.try_to_ask(root, *command, *options, "--end-of-options", revision, "--")
        if answer is None and command[0] == "diff-index":  # git makes a branch from the remote's.
            answer = self.try_to_ask(root, *command, *options, f"origin/{revision}", "--")
        fields = (answer or "").split("\0")
        return {name: header.split()[3] for header, name in zip(fields[::2], fields[1::2])}

    def ignore_rules(self, root: str, paths: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Each ignored path, with the file and the pattern that make it so."""
        question = ("--no-literal-pathspecs", "check-ignore", "-z", "--verbose", "--stdin")
        fields = (self.try_to_ask(root, *question, stdin="".join(f"{path}\0" for path in paths)) or "").split(
            "\0"
        )
        return zip(fields[3::4], fields[::4], fields[2::4])

    def is_on(self, root: str, key: str) -> bool | None:
        """None if the setting is not there."""
        return {"true": True, "false": False}.get(self.line(root, "config", "--type=bool", key))

    def submodules(self, root: str) -> list[str]:
        """The real paths of those that are checked out."""
        if not os.path.isfile(os.path.join(root, ".gitmodules")):
            return []
        settings = (
            self.try_to_ask(root, "config", "-z", "--file=.gitmodules", "--get-regexp", r"\.path$") or ""
        )
        folders = (
            os.path.realpath(os.path.join(root, each.partition("\n")[2])) for each in settings.split("\0")
        )
        return [each for each in folders if each.startswith(root + "/") and os.path.lexists(each + "/.git")]

    def tracks_anything_in(self, root: str, folder: str) -> bool:
        return bool(self.ask(root, "ls-files", "-z", "--", folder))

    def refs(self, root: str) -> dict[str, str]:
        layout = "--format=%(if)%(symref)%(then)%(else)%(refname) %(objectname)%(end)"
        return dict(line.split(" ") for line in self.ask(root, "for-each-ref", layout).split("\n") if line)

    def resolve(self, root: str, revision: str) -> str:
        """The commit, or "" if there is none."""
        if revision.startswith("-"):
            return ""
        return self.line(root, "rev-parse", "--quiet", "--verify", revision + "^{commit}")

    def commits_only_in(self, root: str, tips: Iterable[str], holders: Iterable[str]) -> list[str]:
        if not (wanted := sorted(tips)):
            return []
        revisions = [*wanted, *(f"^{holder}" for holder in sorted(holders))]
        return self.ask(root, "rev-list", "--stdin", stdin="\n".join(revisions) + "\n").split()

    def changed_files(self, root: str, old: str, new: str) -> set[str]:
        return set(self.ask(root, "diff-tree", "-r", "-z", "--name-only", old, new).split("\0")) - {""}


def _work_of_change(root: str, fields: list[str], has_lfs: bool) -> Work | None:
    """None for a deletion, a plain rename, a new mode or other line endings: git still has the content."""
    index, worktree = fields[1][0], fields[1][1]
    if worktree in "MTARC" and not is_one_of(os.path.join(root, fields[-1]), [fields[7]], has_lfs=has_lfs):
        return "edit"
    return "staged" if index not in ".D" and fields[6] != fields[7] else None
