"""The keys of `[names]`: what the name of a file, a folder or a program says about it."""

from __future__ import annotations

from collections.abc import Callable

from handrail.base.rules import CommandRule, EventRule, Rule, SecretRule, TaskRule
from handrail.policy.risks import SECRET_RISKS

# A site locks each of these by an id of its own.
LOCKED_BY_ID = {
    "cache-folders": "Folders that only a tool writes in, wherever they are.",
    "output-folders": "Folders that hold output, unless git tracks something inside.",
    "output-files": "Untracked files that a tool can make again.",
    "generated": "Ignored files and folders that a tool makes. After a slash comes a file that must be there "
    "to show it, as in `site/../mkdocs.yml` or `*/CMakeCache.txt`.",
    "build-settings": "Files whose `outDir` or the like names a generated folder.",
    "data-files": "Ignored files that are likely the only copy of something.",
    "data-folders": "Ignored folders that are likely the only copy of something.",
    "sample-folders": "Folders of examples and test data, in which `subfolders` looks for no project.",
    "installed-folders": "Folders of installed software, whose scripts are not read. A root starts with /.",
    "disposable-containers": "Words in a container's name that say it may be removed.",
    "database-images": "Words in the name of an image or a container that say it holds data.",
    "read-only-tools": "Claude Code's and MCP servers' tools that change no file, so undo takes no snapshot.",
    "wrapped-endings": "What compressing or encrypting adds to a name. Undo takes that for no loss.",
}

_OF_SECRETS = {
    "env-files": "Files of variables, which are the proper place for a secret.",
    "template-words": "Words that make a file such as `.env.example` a template, which holds no real secret.",
    "document-endings": "Endings of prose, in which a placeholder is never meant as a value.",
    "settings-endings": "Endings or names of settings, in which it nearly always is.",
    "test-folders": "Folders whose private keys and env files are a test's own.",
    "package-folders": "Folders that are not searched for secrets inside a folder that is sent or copied.",
    "unsearched-folders": "Folders that are not searched for known values. Not globs.",
}
_OF_LOSSES = {
    "viewers": "Programs that show a file's lines, which the agent has then seen. Not globs.",
    "temp-folders": "Absolute folders whose contents are nobody's work. Not globs.",
    "cache-roots": "Caches outside the project, each starting with / or ~/. Not globs.",
    "cache-queries": "The last words of a command that prints a cache's folder, in lower case. Not globs.",
    "system-trees": "Folders in / that, with all directly inside them, are needed to run the machine.",
    "system-folders": "Other folders in / that must stay.",
    "public-files": "The files in `key-folders` that anyone may read.",
    "leftover-files": "Files in the home directory that nobody would miss.",
    "lock-files": "Tracked files whose edits a tool can make again.",
    "code-endings": "Endings of files that are no data, whatever `private-words` they have. Not globs.",
    "history-folders": "Where version control other than git keeps its history. Not globs.",
    "main-branches": "Branches into which others are squashed. Not globs.",
}
_OF_ALL_RULES = {
    "example-words": "Words that make a file an example: no data, and a place for placeholders. Not globs.",
    "program-folders": "Where an event rule's `run` finds a project's own programs. Not globs.",
    "versioned-programs": "Programs that a rule also knows with a version, such as `python3.12`. Not globs.",
    "ripgrep-types": "`TYPE:GLOB,GLOB`, the files that `rg --type` searches. Any other type may be any file.",
    "script-endings": "`ENDING:PROGRAM`, for a script whose first line names no program that Handrail knows.",
}
_ONLY_STRICTER = {
    "key-files": "Files of secrets, beside `env-files`, that are not to be writable by everyone.",
    "key-folders": "Folders outside the project whose files are private.",
    "private-system-files": "System files whose mode is not to be changed at all.",
    "private-words": "Words that make an ignored file likely the only copy of something. Not globs.",
}
NAME_LISTS = LOCKED_BY_ID | _OF_SECRETS | _OF_LOSSES | _OF_ALL_RULES | _ONLY_STRICTER


def _guards_secrets(rule: Rule) -> bool:
    if isinstance(rule, (CommandRule, EventRule, TaskRule)):
        return rule.risk in (*SECRET_RISKS, "broad-permissions")  # That one is about env files too.
    return isinstance(rule, SecretRule)


def _guards_work(rule: Rule) -> bool:
    return isinstance(rule, CommandRule) and rule.risk not in (None, *SECRET_RISKS)


# For each list without an id: whether an addition could loosen a rule, whose lock then forbids it.
MAY_LOOSEN: dict[str, Callable[[Rule], bool]] = {
    **dict.fromkeys(_OF_SECRETS, _guards_secrets),
    **dict.fromkeys(_OF_LOSSES, _guards_work),
    **dict.fromkeys(_OF_ALL_RULES, lambda rule: True),
    **dict.fromkeys(_ONLY_STRICTER, lambda rule: False),
}
