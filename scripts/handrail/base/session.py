"""What the hooks of one conversation leave for each other."""

from __future__ import annotations

import os

from handrail.base import files, locations
from handrail.base.locking import Lock

KEPT_DAYS = 30
# The rest waits for the next start, which is then not delayed either.
_PRUNED_AT_ONCE = 100


class Journal:
    """A list of texts that parallel hooks can share. A guard only reads it; changes may raise OSError."""

    def __init__(self, session: str, *names: str) -> None:
        self._path = locations.session(session, *map(locations.file_name, names)) + ".v1"

    @classmethod
    def all_in(cls, session: str, folder: str) -> list[Journal]:
        try:
            names = os.listdir(locations.session(session, folder))
        except OSError:
            return []
        return [cls(session, folder, name.removesuffix(".v1")) for name in names if name.endswith(".v1")]

    def read(self) -> list[str]:
        try:
            with open(self._path, "rb") as file:
                # Each entry ends with a NUL, so one that is half written is left out.
                return file.read().decode(errors="surrogatepass").split("\0")[:-1]
        except (OSError, ValueError):
            return []

    def add(self, *entries: str, once: bool = False) -> bool:
        """Whether any was added. With `once`, those that it holds already are not."""
        with Lock(self._path), open(self._path, "ab") as file:
            held = set(self.read()) if once else set()
            new = [entry.replace("\0", "\ufffd") + "\0" for entry in entries if entry not in held]
            return bool(file.write("".join(new).encode(errors="surrogatepass")))

    def take(self) -> list[str]:
        """Empties it. Of several hooks, one gets each entry."""
        if not self.read():
            return []
        with Lock(self._path) as descriptor:
            entries = self.read()
            os.ftruncate(descriptor, 0)
        return entries


def written_secrets(session: str) -> Journal:
    """The digests of those that the model wrote itself, and so knows."""
    return Journal(session, "written-secrets")


def prune(current: str) -> None:
    """Remove the folders of conversations that have long been idle."""
    if os.path.isdir(own := locations.session(current)):
        os.utime(own)
    for path in files.unchanged_for(locations.state("sessions"), KEPT_DAYS)[:_PRUNED_AT_ONCE]:
        import shutil

        shutil.rmtree(path, ignore_errors=True)
