"""One project's folder in the state folder.

`store.json`, `records/` and `blobs/` are the stored format. What is in `working/` can be lost without
losing a copy that was promised. Its version changes when it cannot be read as before.
"""

from __future__ import annotations

import os

from handrail.base import files, locations
from handrail.base.errors import HandrailError
from handrail.base.locking import Lock
from handrail.host import payload
from handrail.snapshots.storage import records
from handrail.snapshots.storage.blobs import Blobs, digest_of
from handrail.snapshots.storage.records import Record

DAY_SECONDS = 86400
_WORKING_VERSION = 1


def root() -> str:
    return locations.state("snapshots")


class Store:
    def __init__(self, folder: str, project: str = "") -> None:
        self.folder = folder
        self.project = project
        self.blobs = Blobs(f"{folder}/blobs")

    @classmethod
    def of(cls, project: str) -> Store:
        name = locations.file_name(os.path.basename(project))[:40]
        return cls(f"{root()}/{name}-{digest_of(os.fsencode(project))[:12]}", project)

    @classmethod
    def all(cls) -> list[Store]:
        stores = [cls(f"{root()}/{name}") for name in names_in(root())]
        for store in stores:
            store.project = str(store._description().get("project", ""))
        return [store for store in stores if os.path.isdir(store.folder)]

    def lock(self, seconds: float = 4) -> Lock:
        """Held for every change to the store."""
        return Lock(f"{self.folder}/lock", seconds=seconds)

    def check_format(self) -> None:
        """Writes the description of a store that has none."""
        version = self._description().get("version")
        if not isinstance(version, int):
            description = records.to_json({"version": records.VERSION, "project": self.project})
            files.replace(f"{self.folder}/store.json", description.encode() + b"\n")
        elif version > records.VERSION:
            raise HandrailError(f"{self.folder} was written by a later Handrail; update this one")

    def working(self, *names: str) -> str:
        return os.path.join(self.folder, "working", f"v{_WORKING_VERSION}", *names)

    def open_call_path(self, call_id: str) -> str:
        return self.working("calls", records.short_id(call_id))

    def record_path(self, record_id: str) -> str:
        return f"{self.folder}/records/{record_id}.json"

    def record_ids(self) -> list[str]:
        names = names_in(f"{self.folder}/records")
        return [name.removesuffix(".json") for name in names if name.endswith(".json")]

    def read(self, record_id: str) -> Record | None:
        """None if it is missing or damaged."""
        try:
            with open(self.record_path(record_id), "rb") as file:
                return records.decode(file.read())
        except (OSError, HandrailError):
            return None

    def records(self) -> list[Record]:
        """The oldest first."""
        return sorted(filter(None, map(self.read, self.record_ids())), key=lambda record: record.time)

    def write(self, record: Record) -> int:
        """Returns the bytes that it takes on the disk."""
        files.replace(self.record_path(record.id), records.encode(record))
        return os.stat(self.record_path(record.id)).st_blocks * 512

    def mark_undone(self, record_id: str) -> None:
        with self.lock():
            if record := self.read(record_id):
                record.is_undone = True
                self.write(record)

    def _description(self) -> dict[str, object]:
        try:
            with open(f"{self.folder}/store.json", "rb") as file:
                return payload.decode(file.read())
        except (OSError, HandrailError):
            return {}


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass
