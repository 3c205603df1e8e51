"""The keys of `[names]`: what the name of a file, a folder or a program says about it."""

NAME_LISTS = {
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
    "database-images": "Words in an image's name that say its containers hold data.",
    "read-only-tools": "Claude Code's and MCP servers' tools that change no file, so undo takes no snapshot.",
}

# These bear on rules of several packs, so any lock at all keeps later layers from adding to them.
SHARED_NAME_LISTS = {
    "env-files": "Files of variables, which are the proper place for a secret.",
    "key-files": "Other files of secrets, which are not to be writable by everyone.",
    "template-words": "Words that make a file such as `.env.example` a template, which holds no real secret.",
    "document-endings": "Endings of prose, in which a placeholder is never meant as a value.",
    "settings-endings": "Endings or names of settings, in which it nearly always is.",
    "test-folders": "Folders whose private keys and env files are a test's own.",
    "unsearched-folders": "Folders that are not searched for known values. Not globs.",
    "viewers": "Programs that show a file's lines, which the agent has then seen. Not globs.",
    "wrapped-endings": "What compressing or encrypting adds to a name. Undo takes that for no loss.",
    "program-folders": "Where an event rule's `run` finds a project's own programs. Not globs.",
    "temp-folders": "Absolute folders whose contents are nobody's work. Not globs.",
    "cache-roots": "Caches outside the project, each starting with / or ~/. Not globs.",
    "cache-queries": "The last words of a command that prints a cache's folder, in lower case. Not globs.",
    "system-trees": "Folders in / that, with all directly inside them, are needed to run the machine.",
    "system-folders": "Other folders in / that must stay.",
    "private-system-files": "System files whose mode is not to be changed at all.",
    "key-folders": "Folders outside the project whose files are private.",
    "public-files": "The files in those that anyone may read.",
    "leftover-files": "Files in the home directory that nobody would miss.",
    "lock-files": "Tracked files whose edits a tool can make again.",
    "history-folders": "Where version control other than git keeps its history. Not globs.",
    "main-branches": "Branches into which others are squashed. Not globs.",
}
