"""Import Handrail's own modules at a third of the cost of Python's general search. A hook needs a hundred.

They get their own `__import__`, as `exec` allows. All other code imports as usual.
"""

import builtins
import marshal
import os
import sys
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
else:
    ModuleType = type(sys)


class Importer:
    """Bytecode ends in a checksum that also covers its source's path, time and size."""

    def __init__(self, scripts: str, bytecode: str) -> None:
        self._scripts = scripts
        self._folder = f"{bytecode}/handrail"
        self._builtins = {**vars(builtins), "__import__": self._import}

    def _import(
        self, name: str, outer: None = None, inner: None = None, wanted: "Sequence[str]" = (), level: int = 0
    ) -> ModuleType:
        if not name.startswith("handrail"):
            return __import__(name, outer, inner, wanted, level)
        module = sys.modules.get(name) or self.load(name)
        if not wanted:
            return sys.modules["handrail"]
        if "__path__" in (names := module.__dict__):
            for child in wanted:
                if child not in names and f"{name}.{child}" not in sys.modules:
                    self.load(f"{name}.{child}")
        return module

    def load(self, name: str) -> ModuleType:
        parent, _, child = name.rpartition(".")
        if parent and parent not in sys.modules:
            self.load(parent)
        if name in sys.modules:  # Its package has imported it.
            return sys.modules[name]
        module, base = ModuleType(name), f"{self._scripts}/{name.replace('.', '/')}"
        try:
            status = os.stat(source := f"{base}.py")
        except FileNotFoundError:
            status = os.stat(source := f"{base}/__init__.py")
            module.__path__ = [base]
        stamp = crc32(os.fsencode(f"{source} {status.st_mtime_ns} {status.st_size} {sys.hexversion}"))
        path = f"{self._folder}/{name.removeprefix('handrail.')}.{sys.implementation.cache_tag}.pyc"
        code = marshal.loads(_read(path, stamp) or _compile(source, path, stamp))
        module.__dict__.update(__file__=source, __builtins__=self._builtins)
        sys.modules[name] = module
        try:
            exec(code, module.__dict__)
        except BaseException:  # A deadline can strike here, and the failure is then reported.
            del sys.modules[name]
            raise
        if parent:
            setattr(sys.modules[parent], child, module)
        return module


def _read(path: str, stamp: int) -> bytes:
    try:
        with open(path, "rb", 0) as file:
            content = file.read()
    except OSError:
        return b""
    return content if content[-4:] == crc32(content[:-4], stamp).to_bytes(4, "big") else b""


def _compile(source: str, path: str, stamp: int) -> bytes:
    with open(source, "rb") as original:
        content = marshal.dumps(compile(original.read(), source, "exec", dont_inherit=True))
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content + crc32(content, stamp).to_bytes(4, "big"))
    except OSError:
        pass  # The next start compiles it again.
    return content
