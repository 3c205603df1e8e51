"""Which part of the machine a path belongs to."""

from __future__ import annotations

import os

from handrail.base import locations, patterns
from handrail.base.locations import is_within
from handrail.base.repositories import common_folder, repository_root
from handrail.base.spelling import on_disk, real_path
from handrail.effects.markers import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from handrail.base.rules import Names

    Zone = Literal["project", "disposable", "outside", "home", "system", "device"]

_STREAMS = tuple("null zero full random urandom std tty fd/ pts/ tcp/ udp/ cu. console".split())


class Zones:
    def __init__(self, project: str, cwd: str, names: Names) -> None:
        self.project = on_disk(project)
        self.home = real_path(locations.home())
        self._cwd = real_path(cwd)
        self._names = names
        self._temp = list(names.temp_folders)
        if len(own_temp := os.environ.get("TMPDIR", "")) > 1:
            self._temp.append(_plain(os.path.realpath(own_temp)))

    def classify(self, path: str) -> Zone:
        """`path` is real: absolute, with no links above its last part."""
        if is_within(self.home, path):
            return "system" if path != self.home and self._is_system(_plain(path)) else "home"
        if self.project_root(path):
            return "project"
        if not is_within(path, self.home):
            is_temp = any(_plain(path).startswith(temp + "/") for temp in self._temp)
            return "disposable" if is_temp else self.classify_by_name(_plain(path))
        is_cache = any(is_within("~" + path[len(self.home) :], cache) for cache in self._names.cache_roots)
        is_temp = any(is_within(_plain(path), temp) for temp in self._temp if is_within(temp, self.home))
        return "disposable" if is_cache or is_temp else "outside"

    def classify_by_name(self, path: str) -> Zone:
        """For a path that is not the user's own, here or on another machine."""
        is_temp = any(path.startswith(folder + "/") for folder in self._names.temp_folders)
        if is_temp or any(is_within(path, cache) for cache in self._names.cache_roots):
            return "disposable"
        if path.startswith("/dev/"):
            return "disposable" if path[5:].startswith(_STREAMS) else "device"
        is_setting = path.startswith("/proc/sys/") or path.endswith(("/coredump_filter", "/oom_score_adj"))
        if path.startswith("/proc/") and (is_setting or "/fd/" in path):
            return "disposable"
        return "system" if self._is_system(path) or path == "/proc/sysrq-trigger" else "outside"

    def is_in_system_tree(self, path: str) -> bool:
        _, top, *below = _plain(path).split("/")
        is_for_applications = top == "var" or [top, *below[:1]] == ["usr", "local"]
        return patterns.is_listed(self._names.system_trees, top) and not is_for_applications

    def _is_system(self, path: str) -> bool:
        top, *below = path.strip("/").split("/")
        if len(below) > 1:
            return len(below) == 2 and top == "usr" and below[0] in ("bin", "sbin", "lib", "lib64")
        if patterns.is_listed(self._names.system_trees, top):
            return True
        return not below and (not top or patterns.is_listed(self._names.system_folders, top))

    def show(self, path: str) -> str:
        """As the user would name it."""
        if path.startswith(self.project + "/") and self.project != self.home:
            return show(path[len(self.project) + 1 :])
        return show("~" + path[len(self.home) :] if is_within(path, self.home) else path)

    def project_root(self, path: str) -> str:
        """The project, or a worktree of its repository, that holds this path; or ""."""
        # Claude Code may be started in the home directory, which is no project for that.
        if is_within(path, self.project) and not is_within(self.home, self.project):
            return self.project
        root = repository_root(path)
        if not root or is_within(self.home, root):
            return ""
        own = repository_root(self.project)
        if root == own or (own and common_folder(root) == common_folder(own)):
            return root
        return root if is_within(root, self.project) and is_within(self._cwd, root) else ""


def _plain(path: str) -> str:
    """On macOS, /tmp, /var and /etc lead into /private."""
    return path.removeprefix("/private") if path.startswith("/private/") else path
