"""Whether a file holds what a blob of git does. git's own comparison would run the repository's filters."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_MAX_BYTES = 16 << 20
_MAX_LARGE_FILE_BYTES = 1 << 30
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n"


def is_one_of(path: str, blobs: Collection[str], *, has_lfs: bool = False) -> bool:
    """Line endings do not count. With `has_lfs`, a blob may be Git LFS's pointer to the content."""
    import hashlib

    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    if (size := os.path.getsize(path)) > (_MAX_LARGE_FILE_BYTES if has_lfs else _MAX_BYTES):
        return False
    with open(path, "rb") as file:
        content = file.read(_MAX_BYTES)
        forms = {content, content.replace(b"\r\n", b"\n")} if size <= _MAX_BYTES else set()
        if has_lfs:
            digest = hashlib.sha256(content)
            while chunk := file.read(1 << 20):
                digest.update(chunk)
            forms.add(_LFS_POINTER % (digest.hexdigest().encode(), size))
    names = {"sha1" if len(blob) == 40 else "sha256" for blob in blobs}
    return any(
        hashlib.new(name, b"blob %d\0%s" % (len(each), each)).hexdigest() in blobs
        for name in names
        for each in forms
    )
