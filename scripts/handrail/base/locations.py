"""Where Handrail and Claude Code keep their files, and how one path lies to another."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SYSTEM_SITE = "/etc/handrail"
XDG_DEFAULTS = {"XDG_CONFIG_HOME": ".config", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache"}
_PLAIN = b"-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_SAFE_IN_NAME = bytes([code if code in _PLAIN else ord("_") for code in range(256)])
_real_homes: dict[str, str] = {}


def home() -> str:
    return os.path.normpath(os.path.expanduser("~"))


def real_home() -> str:
    """A hook asks a dozen times."""
    if (written := home()) not in _real_homes:
        _real_homes[written] = os.path.realpath(written)
    return _real_homes[written]


def xdg(variable: str) -> str:
    # The XDG specification says to ignore a relative value.
    value = os.environ.get(variable, "")
    return value if os.path.isabs(value) else os.path.join(home(), XDG_DEFAULTS[variable])


def state(*names: str) -> str:
    return os.path.join(xdg("XDG_STATE_HOME"), "handrail", *names)


def cache(*names: str) -> str:
    return os.path.join(xdg("XDG_CACHE_HOME"), "handrail", *names)


def session(session_id: str, *names: str) -> str:
    """A file that belongs to one conversation. Old conversations' folders are pruned."""
    return state("sessions", file_name(session_id), *names)


def claude_config() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home(), ".claude")


def site_directories() -> list[str]:
    extra = os.environ.get("HANDRAIL_SITE_DIR")
    return list(dict.fromkeys([SYSTEM_SITE, os.path.abspath(extra or SYSTEM_SITE)]))


def user_policy() -> str:
    return os.path.join(xdg("XDG_CONFIG_HOME"), "handrail", "handrail.toml")


def project_policy(project: str) -> str:
    return os.path.join(project, ".claude", "handrail.toml")


def file_name(text: str) -> str:
    """An identifier from outside, made safe as one path component."""
    return text[-120:].encode("ascii", "replace").translate(_SAFE_IN_NAME).decode() or "_"


def is_within(path: str, folder: str) -> bool:
    """Whether a normalised path is the folder itself, or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def folders_above(path: str, inside: str = "") -> Iterator[str]:
    """The nearest comes first. `inside` is one of them, which is left out with all above it."""
    while path != (path := os.path.dirname(path)) and len(path) > len(inside):
        yield path


def upwards(folder: str, top: str = "/") -> list[str]:
    """The folder and those above it, as far as `top`, or the root if it is not below that."""
    folders = [folder, *folders_above(folder)]
    return folders[: folders.index(top) + 1] if top in folders else folders
