"""A call of an MCP server's tool."""

from __future__ import annotations

from handrail.base.text import well_formed
from handrail.host.payload import Event
from handrail.host.sent_input import sent_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_VALUES = 100_000
# Some tools take their verb as an argument, as in manage_database(action="delete").
_VERB_FIELDS = ("action", "operation", "method", "operation_name", "tool", "tool_name", "tool_slug")


def plain_name(name: str) -> str:
    """Servers spell one name as `dropDBTable`, `drop-db-table` or `drop_db_table`."""
    parted = ("_" + each if _starts_word(name, at) else each for at, each in enumerate(name))
    return "".join(parted).lower().replace("-", "_").replace(".", "_")


def _starts_word(name: str, at: int) -> bool:
    if not at or not name[at].isupper() or not name[at - 1].isalnum():
        return False
    following = name[at + 1 : at + 3]  # One letter may be a plural's, as in `VMs`.
    return name[at - 1].islower() or (len(following) == 2 and all(map(str.islower, following)))


class McpCall:
    def __init__(self, event: Event) -> None:
        server, _, name = event.tool.removeprefix("mcp__").rpartition("__")
        self.name = plain_name(name)
        self.sent_text = sent_text(event)
        self.server_names = [plain_name(server), plain_name(server.lower())]  # `GitHub` is one word.
        self.fields: dict[str, list[str]] = {}  # the values of the fields of each name, at any depth
        self._inner: dict[str, list[str]] = {}  # the values in the tables that a field holds
        self._input = event.field("tool_input")
        self._lists: set[str] = set()
        waiting: list[tuple[tuple[str, ...], object]] = [((), self._input)]
        for names, value in waiting:
            for outer in names[:-1]:
                self._inner.setdefault(outer, []).extend([value] if isinstance(value, str) else ())
            if isinstance(value, dict):
                waiting += [((*names[-2:], plain_name(key)), each) for key, each in value.items()]
            elif isinstance(value, list):
                waiting += [(names, each) for each in value]
                self._lists.update(names[-1:])
            elif value is not None and names:
                text = well_formed(value) if isinstance(value, str) else str(value).lower()
                self.fields.setdefault(names[-1], []).append(text)
            if len(waiting) > MAX_VALUES:
                raise OverflowError(f"the tool's input has more than {MAX_VALUES:,} values")

    def names(self) -> list[str]:
        """The tool's name, alone and with each verb that it is given."""
        verbs = (plain_name(verb[:100]) for verb in self.values(*_VERB_FIELDS)[:8])
        return [self.name, *(f"{self.name}_{verb}" for verb in verbs if verb.isidentifier())]

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.fields.get(plain_name(name), ())]

    def inner_values(self, *names: str) -> list[str]:
        """As the path in `attachments: [{"path": ...}]`."""
        return [well_formed(value) for name in names for value in self._inner.get(plain_name(name), ())]

    def texts_by_path(self, path_fields: Sequence[str], text_fields: Sequence[str]) -> dict[str, list[str]]:
        """One call may write several files. A text is for the path that is given beside or above it."""
        of_paths, of_texts = set(map(plain_name, path_fields)), set(map(plain_name, text_fields))
        texts: dict[str, list[str]] = {}
        waiting = [("", "", self._input)]
        for path, field, value in waiting:
            if isinstance(value, dict):
                fields = [(plain_name(key), each) for key, each in value.items()]
                paths = (each for key, each in fields if key in of_paths and isinstance(each, str))
                nearest = next(map(well_formed, paths), path)
                waiting += [(nearest, key, each) for key, each in fields]
            elif isinstance(value, list):
                waiting += [(path, field, each) for each in value]
            elif isinstance(value, str) and field in of_texts:
                texts.setdefault(path, []).append(well_formed(value))
        return {path: texts.get(path, texts.get("", [])) for path in self.values(*path_fields)}

    def lists_words(self, *names: str) -> bool:
        """A list under `command` holds one command's words, and under a plural, whole commands."""
        return any(name in self._lists and not name.endswith("s") for name in map(plain_name, names))

    def has(self, name: str) -> bool:
        """An empty table or list counts as missing."""
        return plain_name(name) in self.fields or plain_name(name) in self._inner
