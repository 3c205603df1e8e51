"""Every handler, by the name under which a pack chooses it. A module is loaded when a call needs it."""

from __future__ import annotations

from handrail.base.importing import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    from handrail.base.rules import Handler
    from handrail.programs.context import Follow, Handlers

_PRINTERS = (
    "none silent echo printf cat base64 select tee trim translate grep ripgrep ls pwd dirname basename "
    "realpath which printenv print seq compress"
)
_TRANSFERS = "copy move link install rsync compare mkdir mount mktemp chmod curl wget"
_MODULES: dict[str, Callable[[], ModuleType]] = {
    _PRINTERS: lambda: import_module("handrail.programs.printers"),
    _TRANSFERS: lambda: import_module("handrail.programs.transfers"),
    "tar zip unzip extract 7z": lambda: import_module("handrail.programs.archives"),
    "find fd": lambda: import_module("handrail.programs.find"),
    "xargs parallel rimraf": lambda: import_module("handrail.programs.xargs"),
    "git git-config patch": lambda: import_module("handrail.programs.git.subcommands"),
    "ftp": lambda: import_module("handrail.programs.ftp"),
    "apply-patch": lambda: import_module("handrail.programs.patches"),
    "git-query": lambda: import_module("handrail.programs.git.queries"),
    "make just package-manager": lambda: import_module("handrail.programs.tasks.runners"),
    "create empty-folder ask-to-empty-folder": lambda: import_module("handrail.programs.scaffolders"),
    "zargs zmv": lambda: import_module("handrail.programs.zsh_functions"),
    "list-containers remove-containers": lambda: import_module("handrail.programs.containers"),
    "pgrep ps": lambda: import_module("handrail.programs.processes"),
    "turbo lerna nx": lambda: import_module("handrail.programs.tasks.monorepo_tools"),
    "wrapper after-dashes keystrokes applescript": lambda: import_module("handrail.programs.wrappers"),
    "interpreter executable notebooks": lambda: import_module("handrail.programs.interpreters"),
    "database pg-dump mysqldump": lambda: import_module("handrail.programs.databases"),
}
LOADERS = {name: load for names, load in _MODULES.items() for name in names.split()}


def handler(name: Handler) -> Follow:
    handlers: Handlers = LOADERS[name]().HANDLERS
    return handlers[name]
