"""The steps of set-up that import the new packages. Each runs in a process of its own."""

from __future__ import annotations

import json
import os
import pkgutil
import sys

import handrail
from handrail.base import locations, projects
from handrail.base.importing import import_module

PACKAGES = ("bashlex", "click", "detect_secrets", "pathspec", "tomli")


def main(step: str, *folders: str) -> None:
    sys.path.extend(folders)
    if step == "prove":
        print(json.dumps(_import_packages(folders)))
    else:
        _warm()


def _import_packages(folders: tuple[str, ...]) -> list[str]:
    """The folder or file of each package that this loads, dependencies included."""
    for name in PACKAGES:
        import_module(name)
    loaded = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    entries = (entry.path for folder in filter(os.path.isdir, folders) for entry in os.scandir(folder))
    return [entry for entry in entries if any(locations.is_within(path, entry) for path in loaded)]


def _warm() -> None:
    from handrail import policy
    from handrail.shell import syntax

    syntax.warm()
    policy.load(projects.start(os.getcwd()))
    # Importing compiles our modules, and the parts of the standard library that they use.
    for module in pkgutil.walk_packages(handrail.__path__, "handrail."):
        if not module.name.endswith(".__main__"):
            import_module(module.name)
