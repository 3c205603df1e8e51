"""The tables of a policy file as classes. tools/generate.py writes them from the grammar."""

# ruff: noqa: E501
# fmt: off
from __future__ import annotations

from handrail.base.policy_table import PolicyTable, list_of, map_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Literal, TypedDict

    from typing_extensions import Self, Unpack

    from handrail.base.patterns import PathPattern, Pattern, Regex

    Flag = tuple[str, "Pattern | None"]  # its name, and a glob for its value
    Action = Literal["off", "log", "warn", "save", "defer", "ask", "deny"]
    RuleKind = Literal["command", "path", "secret", "task", "event"]
    Access = Literal["read", "write", "delete"]
    Language = Literal["shell", "python", "javascript", "ruby", "perl", "php", "awk", "powershell", "cmd", "sql", "mongo", "redis"]
    StatementLanguage = Literal["sql", "mongo", "redis"]
    Passes = Literal["all", "grep", "sed", "awk", "cut", "head", "tail", "jq", "environment", "template"]
    Handler = Literal["none", "silent", "echo", "printf", "cat", "base64", "select", "tee", "trim", "translate", "grep", "ripgrep", "ls", "pwd", "dirname", "basename", "realpath", "which", "printenv", "print", "seq", "compress", "copy", "move", "link", "install", "rsync", "compare", "mkdir", "mount", "mktemp", "chmod", "curl", "wget", "tar", "zip", "unzip", "extract", "7z", "find", "fd", "xargs", "parallel", "rimraf", "git", "git-config", "patch", "ftp", "apply-patch", "git-query", "make", "just", "package-manager", "create", "empty-folder", "ask-to-empty-folder", "zargs", "zmv", "list-containers", "remove-containers", "pgrep", "ps", "turbo", "lerna", "nx", "wrapper", "after-dashes", "keystrokes", "applescript", "interpreter", "executable", "notebooks", "database", "pg-dump", "mysqldump"]
    ProgramKey = Literal["argv", "same_as", "handler", "value_options", "switches", "single_dash", "abbreviates", "dry_run", "goals", "own_commands", "task_files", "flags", "operands", "runs", "skip_operands", "shell_options", "chdir_options", "unsets", "operand_variable", "switches_user", "place", "mount_options", "language", "code", "script", "read_only", "pushes", "undoes", "downloads", "sends", "uploads", "passes", "reads", "writes", "overwrites", "deletes", "changes_permissions", "target", "further_targets", "target_parts", "target_pattern", "sets_target", "sets_target_of", "recursive", "recursive_flags"]
    CommandRisk = Literal["system-files", "home-directory", "outside-files", "unsaved-files", "ignored-data", "repository", "remote-files", "unknown-target", "device", "system-permissions", "broad-permissions", "git-edits", "git-untracked", "git-stashes", "git-commits", "container", "git-unfetched", "remote-deletion", "downloaded-code", "secret-committed", "secret-pushed", "secret-in-source", "secret-sent", "fork-bomb", "placeholder"]
    EventRisk = Literal["secret-in-prompt", "secret-file-mention", "secret-in-results", "secret-in-skill", "secret-in-instructions", "secret-in-changed-file", "placeholder-write", "secret-overwrite", "weakened-config"]
    TaskRisk = Literal["secret"]

    class Changes(TypedDict, total=False):
        kind: RuleKind
        action: Action
        reason: str
        exceptions: Sequence[int]


class Rule(PolicyTable):
    id: str
    kind: RuleKind
    action: Action
    reason: str = ""
    instead: str = ""
    ask_every_time: bool = False
    match: Sequence[Any] = ()
    no_match: Sequence[Any] = ()
    layer: int
    origin: str  # the file that defines it
    action_origin: str = ""  # the file that changed its action
    folders: Sequence[str] = ("",)  # where it applies: from the project's root, nearest first
    opt_in: str = ""  # the pack to enable
    locked_by: str = ""  # the file of its lock
    locked_at: int | None = None  # that file's layer
    exceptions: Sequence[int] = ()  # positions among the policy's exceptions

    def replace(self, **changes: Unpack[Changes]) -> Self:
        return type(self)({**vars(self), **changes})


class CallTest(PolicyTable):
    argv: Sequence[Sequence[Pattern]] = ()
    flags: Sequence[Sequence[Flag]] = ()
    operands: Sequence[Pattern] = ()
    text: Regex | None = None
    env: Sequence[Pattern] = ()
    run_by: Sequence[Pattern] = ()
    target: Sequence[Pattern] = ()
    branch: Sequence[Pattern] = ()
    cwd: Sequence[Pattern] = ()
    project_has: Mapping[str, str] = {}
    project_lacks: Mapping[str, str] = {}


class FieldTest(PolicyTable):
    equals: Sequence[str | bool | float] | None = None
    glob: Sequence[Pattern] | None = None
    regex: Regex | None = None
    exists: bool | None = None


class CommandRule(Rule, CallTest):
    any: Sequence[CallTest] = list_of(CallTest, "any")
    unless: Sequence[CallTest] = list_of(CallTest, "unless")
    language: StatementLanguage | None = None
    statement: Regex | None = None
    risk: CommandRisk | None = None
    add_flags: Sequence[str] = ()


class PathRule(Rule):
    patterns: Sequence[PathPattern] = ()
    access: Sequence[Access] = ("write", "delete")
    existing: bool = False
    by_hand: bool = False


class SecretRule(Rule):
    regex: str = ""
    detector: str = ""
    finder: str = ""
    printed_by: Sequence[CallTest] = list_of(CallTest, "printed_by")
    files: Sequence[str] = ()
    needs_name: bool = False
    keywords: Sequence[str] = ()
    confidence: Literal["high", "medium"] = "high"


class TaskRule(Rule):
    title: Regex | None = None
    description: Regex | None = None
    risk: TaskRisk | None = None


class EventRule(Rule):
    on: Sequence[str] = ()
    when: Mapping[str, FieldTest] = map_of(FieldTest, "when")
    unless: Mapping[str, FieldTest] = map_of(FieldTest, "unless")
    project_has: Mapping[str, str] = {}
    project_lacks: Mapping[str, str] = {}
    risk: EventRisk | None = None
    require: Sequence[str] = ()
    run: Sequence[str] = ()
    run_by_file: Mapping[str, Sequence[str]] = {}
    subfolders: bool = False
    after_changes: bool = False
    recheck: bool = False
    timeout: int = 60
    context: str = ""
    title: str = ""
    first_message: str = ""
    set_env: Mapping[str, str] = {}
    set_input: Mapping[str, Any] = {}
    watch: Sequence[str] = ()
    retry: bool = False
    reload_skills: bool = False
    notify: Literal["bell", "desktop"] | None = None
    save_transcript: bool = False


class RuleException(PolicyTable):
    rules: Sequence[str] = ()
    paths: Sequence[PathPattern] = ()
    commands: Sequence[Sequence[Pattern]] = ()
    reason: str = ""
    id: str
    origin: str


class Program(PolicyTable):
    same_as: Sequence[str] | None = None
    handler: Handler | None = None
    value_options: Sequence[str] | None = None
    switches: Sequence[str] | None = None
    single_dash: bool | None = None
    abbreviates: bool | None = None
    dry_run: Sequence[Flag] | None = None
    goals: bool | None = None
    own_commands: Sequence[str] | None = None
    task_files: Sequence[str] | None = None
    flags: Sequence[Sequence[Flag]] | None = None
    operands: Sequence[Pattern] | None = None
    runs: Literal["command", "shell"] | None = None
    skip_operands: int | None = None
    shell_options: Sequence[str] | None = None
    chdir_options: Sequence[str] | None = None
    unsets: Sequence[str] | None = None
    operand_variable: str | None = None
    switches_user: bool | None = None
    place: Literal["remote", "new-container"] | None = None
    mount_options: Sequence[str] | None = None
    language: Language | None = None
    code: Sequence[str] | None = None
    script: Sequence[str] | None = None
    read_only: bool | None = None
    pushes: bool | None = None
    undoes: bool | None = None
    downloads: bool | None = None
    sends: Sequence[str] | None = None
    uploads: Sequence[str] | None = None
    passes: Passes | None = None
    reads: Sequence[str] | None = None
    writes: Sequence[str] | None = None
    overwrites: Sequence[str] | None = None
    deletes: Sequence[str] | None = None
    changes_permissions: Sequence[str] | None = None
    target: Sequence[str] | None = None
    further_targets: Sequence[str] | None = None
    target_parts: Mapping[str, Sequence[str]] | None = None
    target_pattern: Regex | None = None
    sets_target: Sequence[str] | None = None
    sets_target_of: str | None = None
    recursive: bool | None = None
    recursive_flags: Sequence[Flag] | None = None
    argv: Sequence[Sequence[Pattern]]
    layer: int


class Tool(PolicyTable):
    names: Sequence[Pattern] | None = None
    pattern: Regex | None = None
    servers: Sequence[Pattern] | None = None
    when: Mapping[str, Sequence[Pattern]] | None = None
    without: Sequence[str] | None = None
    destroys: bool | None = None
    language: Language | None = None
    code: Sequence[str] | None = None
    arguments: Sequence[str] | None = None
    runs: Sequence[str] | None = None
    options: Mapping[str, str] | None = None
    input: Sequence[str] | None = None
    cwd: Sequence[str] | None = None
    guessed: bool | None = None
    place: Literal["local", "remote", "new-container"] | None = None
    reads: Sequence[str] | None = None
    recursive: bool | None = None
    writes: Sequence[str] | None = None
    overwrites: Sequence[str] | None = None
    content: Sequence[str] | None = None
    deletes: Sequence[str] | None = None
    uploads: Sequence[str] | None = None
    moves: Sequence[str] | None = None
    copies: Sequence[str] | None = None
    to: Sequence[str] | None = None
    layer: int


class Settings(PolicyTable):
    exit_trap: bool = True
    audit_retention_days: int = 90
    unattended: bool = False
    projects: Literal["all", "with-policy-file"] = "all"
    trusted_directories: Sequence[str] = ()
    undo: bool = True
    undo_exclude: Sequence[PathPattern] = ()
    undo_max_file_mb: int = 10
    undo_max_files: int = 2000
    undo_max_snapshot_mb: int = 100
    undo_max_project_mb: int = 500
    undo_max_total_mb: int = 2000
    undo_min_free_mb: int = 1000
    undo_retention_days: int = 7
    undo_loss_retention_days: int = 30


class Names(PolicyTable):
    cache_folders: Sequence[str] = ()
    output_folders: Sequence[str] = ()
    output_files: Sequence[str] = ()
    generated: Sequence[str] = ()
    build_settings: Sequence[str] = ()
    data_files: Sequence[str] = ()
    data_folders: Sequence[str] = ()
    sample_folders: Sequence[str] = ()
    installed_folders: Sequence[str] = ()
    disposable_containers: Sequence[str] = ()
    database_images: Sequence[str] = ()
    read_only_tools: Sequence[str] = ()
    wrapped_endings: Sequence[str] = ()
    env_files: Sequence[str] = ()
    template_words: Sequence[str] = ()
    document_endings: Sequence[str] = ()
    settings_endings: Sequence[str] = ()
    test_folders: Sequence[str] = ()
    package_folders: Sequence[str] = ()
    unsearched_folders: Sequence[str] = ()
    viewers: Sequence[str] = ()
    temp_folders: Sequence[str] = ()
    cache_roots: Sequence[str] = ()
    cache_queries: Sequence[str] = ()
    system_trees: Sequence[str] = ()
    system_folders: Sequence[str] = ()
    public_files: Sequence[str] = ()
    leftover_files: Sequence[str] = ()
    lock_files: Sequence[str] = ()
    code_endings: Sequence[str] = ()
    history_folders: Sequence[str] = ()
    main_branches: Sequence[str] = ()
    example_words: Sequence[str] = ()
    program_folders: Sequence[str] = ()
    versioned_programs: Sequence[str] = ()
    ripgrep_types: Sequence[str] = ()
    script_endings: Sequence[str] = ()
    key_files: Sequence[str] = ()
    key_folders: Sequence[str] = ()
    private_system_files: Sequence[str] = ()
    private_words: Sequence[str] = ()


RULE_CLASSES: dict[str, type[Rule]] = {"command": CommandRule, "path": PathRule, "secret": SecretRule, "task": TaskRule, "event": EventRule}
