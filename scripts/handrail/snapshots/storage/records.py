"""What one call changed, and the JSON in which that is kept."""

from __future__ import annotations

from _json import encode_basestring_ascii

from handrail.base.errors import HandrailError
from handrail.host import payload
from handrail.snapshots.snapshot import Refs, Version, stash_name
from handrail.snapshots.storage.blobs import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    What = Literal["deleted", "emptied", "replaced", "reverted", "rows-deleted", "edited", "mode-changed"]

VERSION = 1
ID_LENGTH = 8


class FileChange:
    """`after` is None if the call left nothing there, or if what it left is not known."""

    def __init__(self, path: str, before: Version, after: Version | None, is_staged: bool = False) -> None:
        self.path = path
        self.before = before
        self.after = after
        self.is_staged = is_staged  # `before` was in the index, not in the file
        self.what: What = "edited" if after else "deleted"
        self.is_loss = False


class RefChange:
    """A ref that was deleted, or moved off its commits. A stash's `name` is refs/stash."""

    def __init__(self, repository: str, name: str, commit: str, message: str = "") -> None:
        self.repository = repository
        self.name = name
        self.commit = commit
        self.message = message
        self.packs: list[str] = []
        self.packed_paths: list[str] = []
        self.is_loss = False
        self.with_repository = False  # it went with the whole `.git`, whose skeleton is among the files
        self.is_head = False  # that repository's HEAD was at this branch's commit

    @classmethod
    def of(cls, repository: str, name: str, refs: Refs) -> RefChange:
        commit = refs.tips[name]
        if name == stash_name(commit):
            return cls(repository, "refs/stash", commit, refs.messages[commit])
        return cls(repository, name, commit)

    @property
    def label(self) -> str:
        if self.name == "refs/stash":
            return f'stash "{self.message}"'
        kind, _, name = self.name.removeprefix("refs/").partition("/")
        noun = {"heads": "branch", "remotes": "remote branch", "tags": "tag"}.get(kind)
        return f"{noun} {name}" if noun else self.name


class Record:
    def __init__(self, call: str, session: str, subject: str, time: float) -> None:
        self.id = short_id(call)
        self.call = call
        self.session = session
        self.subject = subject
        self.time = time
        self.files: list[FileChange] = []
        self.refs: list[RefChange] = []
        self.is_undone = False

    @property
    def has_loss(self) -> bool:
        return any(change.is_loss for change in self.files) or any(change.is_loss for change in self.refs)

    def digests(self) -> set[str]:
        versions = (version for change in self.files for version in (change.before, change.after))
        packs = {digest for change in self.refs for digest in change.packs}
        return packs.union(version.digest for version in versions if version and version.has_copy)


def short_id(call: str) -> str:
    return digest_of(call.encode(errors="replace"))[:ID_LENGTH]


def encode(record: Record) -> bytes:
    files = [
        {**vars(change), "before": _version(change.before), "after": change.after and _version(change.after)}
        for change in record.files
    ]
    refs = [vars(change) for change in record.refs]
    return to_json({"version": VERSION, **vars(record), "files": files, "refs": refs}).encode() + b"\n"


def decode(raw: bytes) -> Record:
    """Raises HandrailError if it is damaged."""
    try:
        fields = payload.decode(raw)
        record = Record(fields["call"], fields["session"], fields["subject"], float(fields["time"]))
        record.is_undone = fields["is_undone"]
        record.files = list(map(_file_change, fields["files"]))
        record.refs = list(map(_ref_change, fields["refs"]))
    except (HandrailError, KeyError, TypeError, ValueError) as error:
        raise HandrailError("the record is damaged") from error
    return record


def to_json(value: object) -> str:
    """A record is written after every edit, and importing `json` costs a whole bare start."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_json(key)}: {to_json(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    return "null" if value is None else repr(value).lower()


def _version(version: Version) -> dict[str, object]:
    return {name: getattr(version, name) for name in ("mode", "size", "digest", "skipped", "is_database")}


def _file_change(fields: dict[str, Any]) -> FileChange:
    after = fields["after"] and Version(**fields["after"])
    change = FileChange(fields["path"], Version(**fields["before"]), after, fields["is_staged"])
    change.what, change.is_loss = fields["what"], fields["is_loss"]
    return change


def _ref_change(fields: dict[str, Any]) -> RefChange:
    change = RefChange(fields["repository"], fields["name"], fields["commit"], fields["message"])
    change.packs, change.packed_paths = fields["packs"], fields["packed_paths"]
    change.is_loss, change.with_repository = fields["is_loss"], fields.get("with_repository", False)
    change.is_head = fields.get("is_head", False)
    return change
