"""What Handrail can work out that a pattern cannot say. A rule's `risk` key gives one an action."""

COMMAND_RISKS = {
    "system-files": "Deletes, empties or moves files of the operating system.",
    "home-directory": "Deletes or moves the whole home directory.",
    "outside-files": "Deletes or overwrites files outside the project that are neither caches nor temporary.",
    "unsaved-files": "Deletes or overwrites uncommitted edits or untracked files.",
    "ignored-data": "Deletes or overwrites an ignored `.env`, database, key or the like.",
    "repository": "Deletes or damages a `.git` folder.",
    "remote-files": "Deletes or empties files on another machine, or in a running container or a volume.",
    "unknown-target": "Could lose something, but a value or git's answer is unavailable.",
    "device": "Writes to a disk device.",
    "system-permissions": "Changes the owner or mode of system files, or of the whole home directory.",
    "broad-permissions": "Opens files or keys to everyone, or changes a whole tree outside the project.",
    "git-edits": "A git command discards uncommitted edits.",
    "git-untracked": "A git command deletes untracked files, or ignored data.",
    "git-stashes": "A git command drops a stash that was not applied.",
    "git-commits": "A git command leaves commits that no other ref holds.",
    "container": "Removes a container that the conversation did not make.",
    "git-unfetched": "A push deletes a remote branch that this clone has not fetched.",
    "remote-deletion": "An MCP tool deletes a repository, a database or the like.",
    "downloaded-code": "Runs code straight from the network.",
    "secret-committed": "A commit would add a secret.",
    "secret-pushed": "A push would publish a commit that adds a secret.",
    "secret-in-source": "A secret is written or copied into a file that git would track.",
    "secret-sent": "A secret, a file with one, or the environment is sent to another machine.",
    "fork-bomb": "A function starts copies of itself without end.",
    "placeholder": "A program gets a placeholder that Handrail issued, where the secret belongs.",
}
# Those that undo's copies can make good.
SAVEABLE_RISKS = (
    *("outside-files", "unsaved-files", "ignored-data"),
    *("git-edits", "git-untracked", "git-stashes", "git-commits"),
)
TASK_RISKS = {"secret": "The title holds a secret."}
# Each with the events at which it is found.
EVENT_RISKS = {
    "secret-in-prompt": ("UserPromptSubmit", "A prompt or Monitor event holds a high-confidence secret."),
    "secret-file-mention": ("UserPromptSubmit", "A prompt mentions, with @, a file that holds a secret."),
    "secret-in-results": ("PostToolBatch", "A high-confidence secret is still about to be sent."),
    "secret-in-skill": (
        "UserPromptExpansion PreToolUse",
        "A skill or slash command holds a secret, or attaches a file that does.",
    ),
    "secret-in-instructions": ("UserPromptSubmit PreToolUse", "A CLAUDE.md or its like holds a secret."),
    "secret-in-changed-file": ("UserPromptSubmit PostToolBatch", "A changed file's secret would be quoted."),
    "placeholder-write": ("PreToolUse", "A call would write a placeholder where the real secret is."),
    "secret-overwrite": ("PreToolUse", "A Write would drop a secret that the model never saw."),
    "weakened-config": ("ConfigChange", "A change of settings weakens protection."),
}
SECRET_RISKS = [
    risk for risk in (*COMMAND_RISKS, *TASK_RISKS, *EVENT_RISKS) if risk.startswith(("secret", "placeholder"))
]
