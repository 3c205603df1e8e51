"""What a git command is told by its options, by variables, and by an earlier `git config` of the line."""

from __future__ import annotations

import os

from handrail.base import repositories
from handrail.effects.history import Index
from handrail.effects.markers import UNSET, absolute, is_known
from handrail.effects.on_git import Configure
from handrail.effects.source import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context

_CONFIGURED = Index(lambda effect: ["/" + effect.names[0]] if isinstance(effect, Configure) else [])
_ONLY_READ = (
    "--get",
    "--get-all",
    "--get-regexp",
    "--unset",
    "--unset-all",
    "-f",
    "--file",
    "--rename-section",
)


def configure(call: Call, context: Context) -> None:
    words = call.operands[2:] if call.operands[1:2] == ["set"] else call.operands[1:]
    if len(words) > 1 and "." in words[0] and not call.has(*_ONLY_READ):
        context.take(Configure(call, [words[0].lower()], words[1], call.has("--global", "--system")))


def given(call: Call, key: str) -> list[str]:
    """The values for a setting, of which the last counts. `key` is in lower case."""
    count = call.variable("GIT_CONFIG_COUNT")
    numbers = range(min(int(count), 1000) if count.isdecimal() else 0)
    pairs = [(call.variable(f"GIT_CONFIG_KEY_{n}"), call.variable(f"GIT_CONFIG_VALUE_{n}")) for n in numbers]
    for setting in call.values("-c"):
        name, equals, value = setting.partition("=")
        pairs.append((name, value if equals else "true"))
    return [*_configured(call, key), *(value for name, value in pairs if name.lower() == key)]


def _configured(call: Call, key: str) -> list[str]:
    for effect in _CONFIGURED.at_or_above("/" + key, call.history):
        if isinstance(effect, Configure) and (effect.is_global or _root(effect.cwd) == _root(call.cwd)):
            return [effect.value]
    return []


def _root(folder: str) -> str:
    return repositories.repository_root(os.path.realpath(folder)) if is_known(folder) else folder


def switch(call: Call, key: str) -> bool | None:
    """None if the repository's own settings decide."""
    values = given(call, key)
    return values[-1].lower() not in ("", "0", "no", "off", "false") if values else None


def repository(call: Call) -> Repository | None:
    git_folder = _folder(call, "--git-dir", "GIT_DIR")
    work_tree = _folder(call, "--work-tree", "GIT_WORK_TREE")
    safe = list(filter(is_known, given(call, "safe.directory")))
    if work_tree and not git_folder and is_known(call.cwd):
        root = repositories.repository_root(os.path.realpath(call.cwd))
        git_folder = root and repositories.git_folder(root)
    return Repository(git_folder, work_tree, safe) if git_folder or safe else None


def _folder(call: Call, option: str, variable: str) -> str:
    name = [call.variable(variable), *call.values(option)][-1]
    return "" if name in ("", UNSET) else absolute(call.cwd, name)
