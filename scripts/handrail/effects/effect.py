"""What all effects have, and those that concern no file."""

from __future__ import annotations

from handrail.base.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from handrail.base.rules import CommandRisk, StatementLanguage
    from handrail.effects.source import Source, Stream


class Effect(Fields):
    source: Source

    @property
    def cwd(self) -> str:
        return self.source.cwd


class Run(Effect):
    """A program runs. Command rules match its source."""

    by_library: bool = False  # a library does what this command would; only built-in rules hear of it


class Statement(Effect):
    """Code is sent to a database."""

    language: StatementLanguage
    code: str


class Send(Effect):
    """Text leaves this machine."""

    parts: Stream
    urls: Sequence[str] = ()  # of a request, in which a credential may be meant for the server


class Receive(Effect):
    """A program is handed text."""

    texts: Sequence[str]  # its arguments and its input
    variables: Mapping[str, str]  # those that the line sets for it


class Print(Effect):
    """A program prints."""

    words: Sequence[str]  # by which it picks what to print, such as the name of a variable
    files: Sequence[str]  # whose lines it shows, if it shows nothing else
    searches: Sequence[Source]  # the earlier stages of its pipeline that pick those lines
    adds_text: bool  # or else it is silent, repeats the command's text, or filters its input
    columns: Sequence[Sequence[str]] = ()  # for the rows of a query, the names of each


class Restore(Effect):
    """Handrail's own undo puts files back."""

    record: str  # its id, or "" for the last loss
    names: Sequence[str]  # or none for all its files
    names_project: bool  # which may be another


class ContainerEffect(Effect):
    names: Sequence[str]  # names, ids, and filters such as `label=app=shop`


class CreateContainer(ContainerEffect):
    image: str
    has_mounts: bool


class ListContainers(ContainerEffect):
    """Without names, it takes all."""


class RemoveContainers(ContainerEffect):
    """Without names, it takes all."""


class Hazard(Effect):
    """A risk that can be seen without looking at the disk."""

    risk: CommandRisk
    detail: str


class Unread(Effect):
    """Something would run that could not be followed, so it may do anything."""

    cause: str
