"""The keys of `[names]`: what the name of a file or folder says about it. Each is a list of globs."""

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
    "viewers": "Programs that show a file's lines, which the agent has then seen.",
    "read-only-tools": "Claude Code's and MCP servers' tools that change no file, so undo takes no snapshot.",
}
