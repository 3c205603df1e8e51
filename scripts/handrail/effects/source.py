"""What has an effect: the call of a program, a script, or one of Claude Code's tools."""

from __future__ import annotations

from handrail.base.fields import Fields, replace
from handrail.base.rules import Names
from handrail.effects.filters import EVERY_FILE, Filter
from handrail.effects.markers import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Literal, Union

    Machine = Literal["local", "remote", "new-container"]
    # Text, and sources whose output is only worked out if something depends on it.
    Stream = list[Union[str, "Source"]]


class Repository(Fields):
    """What git is told of its repository, by options or variables."""

    git_folder: str = ""
    work_tree: str = ""
    safe_directories: Sequence[str] = ()


ENVIRONMENT = "the environment"


class Content(Fields):
    """Text on its way somewhere."""

    text: str
    path: str = ""  # the file that it is drawn from, or ENVIRONMENT
    first_line: int = 0  # where in that file it starts; 0 after a filter
    is_too_large: bool = False  # so it was not read
    printer: Source | None = None  # whose unknown output this is


class Source:
    argv: Sequence[str] = ()  # as an exception's `commands` see it; empty for a tool or a library
    caller: Source | None = None
    machine: Machine = "local"
    variables: Mapping[str, str | tuple[str, ...]] = {}  # those that the line itself sets
    mounts: Mapping[str, str] = {}  # in a new container: the host's folder, or "" for a volume
    in_script = False  # in a project's own script, an unknown value is no cause to ask
    is_inline = False  # that script is no file but part of the command, as with `python -c`
    filter = EVERY_FILE  # the files of a folder that it looks at
    names = Names({})
    prints_nothing = False
    changes_folder = False
    repository: Repository | None = None  # for a git that is not left to find its own

    def __init__(self, program: str, cwd: str) -> None:
        self.program = program
        self.cwd = cwd

    @property
    def is_read_only(self) -> bool:
        """Whether a pack vouches that it changes no file."""
        return False

    @property
    def is_local(self) -> bool:
        return self.machine == "local"

    @property
    def pushes(self) -> bool:
        """Whether it moves branches on a server."""
        return False

    @property
    def undoes(self) -> bool:
        """Whether it is Handrail's own undo."""
        return False

    @property
    def runs_tasks(self) -> bool:
        """Whether it runs the project's own tasks, as make and npm do."""
        return False

    @property
    def shows_only_files(self) -> bool:
        """Whether all that it prints comes from what it reads, or from the command's own text."""
        return False

    @property
    def passes_on(self) -> bool:
        """Whether `contents` may tell more than `output`."""
        return False

    def without_packages(self, chosen: Filter) -> Filter:
        """For a folder that is searched for secrets."""
        return replace(chosen, excluded=[*chosen.excluded, *self.names.package_folders])

    def lineage(self) -> Iterator[Source]:
        """This source, and those that run it."""
        source: Source | None = self
        while source:
            yield source
            source = source.caller

    def output(self) -> str:
        return UNKNOWN

    def contents(self) -> Iterator[Content]:
        """What its output may carry. Unlike `output`, this is no exact text."""
        yield Content(self.output())

    def inputs(self) -> Iterator[str]:
        """The paths from which its output may be drawn."""
        return iter(())

    def __str__(self) -> str:
        return self.program


def contents_of(stream: Sequence[str | Source]) -> Iterator[Content]:
    for part in stream:
        yield from [Content(part)] if isinstance(part, str) else part.contents()


def text_of(stream: Stream) -> str:
    return "".join(part if isinstance(part, str) else part.output() for part in stream)
