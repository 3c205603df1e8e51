"""What the rest of Handrail tells this package."""

from __future__ import annotations

from handrail.base.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping, Sequence
    from typing import Literal

    from handrail.workspace.file_names import FileNames

    # A tool that changes part of one file, one that replaces files, or anything else.
    Method = Literal["edit", "write", "command"]

MB = 1 << 20


class UndoSettings(Fields):
    """Sizes are in bytes."""

    names: FileNames
    excluded: Callable[[list[str]], Mapping[str, str]]  # picks the paths that must not be saved, and says why
    generated: Callable[[list[str]], Collection[str]]  # picks those that a tool makes, if git ignores them
    max_file: int
    max_files: int
    max_snapshot: int
    max_project: int
    max_total: int
    min_free: int
    days: int
    loss_days: int


class ToolCall(Fields):
    """A tool call that is about to run. Paths are absolute, and their folders are real."""

    id: str = ""
    session: str = ""
    subject: str = ""  # the command's programs, or the tool and its file
    key: str = ""  # tells its command from others, without holding the text
    method: Method = "command"
    paths: Sequence[str] = ()  # files and folders that it names, to change, move or delete them
    at_risk: Sequence[str] = ()  # files that it would destroy, whether or not it names them
    destinations: Sequence[str] = ()  # where it would move, copy or pack something
    filled: Sequence[str] = ()  # where it copies or unpacks files, which may keep their old times
    inputs: Sequence[str] = ()  # files and folders whose content it takes
    outputs: Sequence[str] = ()  # where it may put that, also in a temp folder
    folders: Sequence[str] = ()  # where it works, which may be in another repository
    commits: Mapping[str, Collection[str]] = {}  # by repository: the commits and stashes that it would drop
    pushes: bool = False
    aborts: bool = False  # it gives up a merge, a rebase or the like, or one step of it
    # What it does before the last thing that may destroy something:
    early_moves: Mapping[str, str] = {}  # each path with its destination
    pops_early: bool = False  # it turns a stash into edits
    resets_early: bool = False  # it turns commits into edits
