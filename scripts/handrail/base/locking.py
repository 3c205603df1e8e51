"""A lock between processes, which the system releases when its holder dies."""

from __future__ import annotations

import os

from handrail.base import files
from handrail.base.deadline import Limit
from handrail.base.errors import HandrailError


class Lock:
    """`with Lock(path) as descriptor:` leaves the file's content alone. Only a writer creates it."""

    def __init__(self, path: str, *, to_read: bool = False, seconds: float = 20) -> None:
        self._path = path
        self._seconds = seconds
        self._flags = os.O_RDONLY if to_read else os.O_RDWR | os.O_CREAT
        self._to_read = to_read

    def __enter__(self) -> int:
        import fcntl  # The usual hook takes no lock.

        self._descriptor = files.open_private(self._path, self._flags)
        try:
            with Limit(self._seconds):
                fcntl.flock(self._descriptor, fcntl.LOCK_SH if self._to_read else fcntl.LOCK_EX)
                return self._descriptor
            raise HandrailError(f"another process has held {self._path} for {self._seconds:g} s")
        except BaseException:
            os.close(self._descriptor)
            raise

    def __exit__(self, *error: object) -> None:
        os.close(self._descriptor)
