"""The files that a project's policy is made from."""

from __future__ import annotations

import os
from zlib import crc32

from handrail.base import locations, projects, repositories

BUILT_IN, SITE, SITE_EXTRA, USER, PROJECT = range(5)
LAYER_NAMES = ("built-in", "site", "site", "user", "project")
COMPILED_PACKS = os.path.join(locations.PACKAGE, "packs", "builtin.json")
_COMPILER = os.path.join(locations.PACKAGE, "policy", "compiler.py")


def site_files(directory: str) -> list[str]:
    """A folder that cannot be listed stands for itself, so that it is reported as broken."""
    try:
        names = sorted(os.listdir(directory))
    except FileNotFoundError:
        return []
    except OSError:
        return [directory]
    return [os.path.join(directory, name) for name in names if name.endswith(".toml") and name[0] != "."]


def project_files(start: str) -> dict[str, str]:
    """Each folder down to `start`, with its policy file, which need not exist."""
    return {folder: locations.project_policy(owner(folder)) for folder in projects.lineage(start)}


def owner(folder: str) -> str:
    """The folder whose policy file holds here: a worktree without one uses its main checkout's."""
    if os.path.lexists(locations.project_policy(folder)):
        return folder
    main = repositories.in_main_checkout(folder)
    return main if os.path.lexists(locations.project_policy(main)) else folder


def nearest_file(start: str) -> tuple[str, str]:
    """The folder and file that have the last word, or else the root and the file that it would have."""
    files, root = project_files(start), projects.root(start)
    return next((each for each in reversed(files.items()) if os.path.lexists(each[1])), (root, files[root]))


def policy_files(start: str) -> list[str]:
    """Every file that could hold rules, in order of layers. Only the site's are sure to exist."""
    return [*_outer_files(), *project_files(start).values()]


def _outer_files() -> list[str]:
    site = [path for directory in locations.site_directories() for path in site_files(directory)]
    return [*site, locations.user_policy()]


def project_key(project: str) -> str:
    """Part of a file name. Projects may share it, so the file must also name its project."""
    return f"{locations.file_name(os.path.basename(project))}-{crc32(os.fsencode(project)):08x}"


def trust_file(project: str) -> str:
    return locations.state("trust", project_key(project) + ".json")


def trust_holders(folder: str) -> list[str]:
    """The folders whose trust counts here: a worktree shares its main checkout's."""
    return list(dict.fromkeys([folder, repositories.in_main_checkout(folder)]))


def stamp(start: str) -> list[object]:
    """Differs whenever the compiled policy could."""
    in_project = project_files(start)
    with_file = [folder for folder, path in in_project.items() if os.path.lexists(path)]
    trust = [trust_file(holder) for folder in with_file for holder in trust_holders(folder)]
    paths = [COMPILED_PACKS, _COMPILER, *trust, *_outer_files(), *in_project.values()]
    return [projects.root(start), *((path, _identity(path)) for path in paths)]


def _identity(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError as error:
        return (error.errno or 0, os.path.lexists(path))
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
