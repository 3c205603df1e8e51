"""Where hooks/launch.sh starts Python: launch.py BYTECODE-FOLDER ENTRYPOINT [ARGUMENTS...]."""

import gc
import os
import sys
from _frozen_importlib_external import SourceFileLoader  # importlib.machinery would import `warnings`.
from zlib import crc32


def keep_bytecode_in(folder: str) -> None:
    """Python fails for good on bytecode that a full disk cut short. Ours ends in a checksum."""
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data

    def get_data(loader: SourceFileLoader, path: str) -> bytes:
        content = read(loader, path)
        if path.endswith(".pyc") and content[-4:] != crc32(content[:-4]).to_bytes(4, "big"):
            raise OSError(f"{path} is damaged")  # The loader then compiles the source, and saves it anew.
        return content

    def set_data(loader: SourceFileLoader, path: str, content: bytes, **_: int) -> None:
        write(loader, path, content + crc32(content).to_bytes(4, "big"))

    sys.pycache_prefix = folder
    SourceFileLoader.get_data = get_data  # type: ignore[assignment]
    SourceFileLoader.set_data = set_data  # type: ignore[assignment]


def main(bytecode: str, *arguments: str) -> None:
    # Python's default looks for garbage many times during the imports, and finds none.
    gc.set_threshold(50_000)
    sys.path.append(scripts := os.path.dirname(os.path.abspath(__file__)))
    if bytecode:
        keep_bytecode_in(bytecode)
        from quick_import import Importer

        Importer(scripts, bytecode).load("handrail.entrypoints")
    from handrail import entrypoints

    entrypoints.main(*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
