"""Every key of a policy file. Validation, the JSON Schema and the reference all come from here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handrail.base.outcome import ACTIONS
from handrail.host.events import EVENTS
from handrail.policy import value_kinds
from handrail.policy.gitignore import PathPattern
from handrail.policy.name_lists import LOCKED_BY_ID, NAME_LISTS
from handrail.policy.risks import COMMAND_RISKS, EVENT_RISKS, TASK_RISKS
from handrail.policy.value_kinds import (
    Boolean,
    Choice,
    Count,
    Key,
    ListOf,
    MapOf,
    Regex,
    Shaped,
    Table,
    Value,
)
from handrail.programs import registry
from handrail.programs.arguments import STATEMENT_LANGUAGES
from handrail.redaction.secret_table import DETECTORS, FINDERS

if TYPE_CHECKING:
    from handrail.base.rules import RuleKind

VERSION = 1
RULE_KINDS: tuple[RuleKind, ...] = ("command", "path", "secret", "task", "event")
ACCESSES = ("read", "write", "delete")
LANGUAGES = (*"shell python javascript ruby perl php awk powershell cmd".split(), *STATEMENT_LANGUAGES)
PASSES = ("all", "grep", "sed", "awk", "cut", "head", "tail", "jq", "environment", "template")
HANDLERS = tuple(registry.LOADERS)
# Each one's default, its least value and its meaning.
UNDO_LIMITS = {
    "undo-max-file-mb": (10, 1, "Undo saves no larger file."),
    "undo-max-files": (2000, 1, "The most files in one snapshot."),
    "undo-max-snapshot-mb": (100, 1, "The most content in one snapshot."),
    "undo-max-project-mb": (500, 1, "The size of one project's store."),
    "undo-max-total-mb": (2000, 1, "The size of all stores together. Not in a project file."),
    "undo-min-free-mb": (1000, 0, "Undo saves nothing that would leave the disk less room."),
    "undo-retention-days": (7, 1, "How long a call can be undone."),
    "undo-loss-retention-days": (30, 1, "The same for a call that lost something."),
}
# The id by which a site locks each setting, and some lists of names.
LOCK_IDS = {
    "exit-trap": "secrets/exit-trap",
    "unattended": "self/unattended",
    "audit-retention-days": "audit/retention-days",
    "trusted-directories": "self/trusted-directories",
    "undo": "undo/on",
    "undo-exclude": "undo/exclude",
    **{name: name.replace("-", "/", 1) for name in UNDO_LIMITS},
    **{name: f"filesystem/{name}" for name in LOCKED_BY_ID},
}

TEXT = Value()
TEXTS = ListOf(TEXT)
ACTION = Choice(ACTIONS)
ARGV = value_kinds.Argv(takes_path=True)
FLAGS = ListOf(value_kinds.Flag(), may_be_empty=False)
GLOBS = ListOf(value_kinds.Glob(), may_be_empty=False)
OPTIONS = ListOf(Shaped(r"[-+][^\s=]+", "an option such as -o or --output"))
PATHS = ListOf(PathPattern(), may_be_empty=False)
SELECTORS = ListOf(
    Shaped(
        r"operands|first|last|all-but-first|all-but-last|-[^\s=]*|[\w-]+=",
        "operands, first, last, all-but-first, all-but-last, an option such as -o, or a prefix such as of=",
    )
)


def _rule(keys: dict[str, Key], default_action: str, example: Value, examples: str) -> Table:
    return Table(
        {
            **keys,
            "action": Key(ACTION, f"What happens when the rule fires. Default: {default_action}."),
            "ask-every-time": Key(Boolean(), "A yes to its question is not remembered. Default: the file's."),
            "reason": Key(TEXT, "Why, in a sentence. The user and the model both read it."),
            "instead": Key(TEXT, "The safer next step."),
            "match": Key(ListOf(example), f"Tests: {examples} on which the rule fires."),
            "no-match": Key(ListOf(example), f"Tests: {examples} on which it does not."),
        }
    )


_CALL_TESTS = {
    "flags": Key(ListOf(FLAGS), "Groups of spellings. The call has a flag from every group."),
    "operands": Key(GLOBS, "An operand after the `argv` words matches one of these."),
    "text": Key(Regex(), "Found in the arguments, joined by spaces, or in known standard input."),
    "env": Key(GLOBS, "A variable that the line sets for the call matches one of these, as `NAME=value`."),
    "run-by": Key(GLOBS, "A program that runs the call, such as `sudo` or `ssh`, matches one of these."),
    "target": Key(GLOBS, "What the call aims at: a push's branch, a kube context, a workspace, an account."),
    "branch": Key(GLOBS, "The branch that is checked out where the call runs."),
    "cwd": Key(GLOBS, "The call runs in or below one of these folders, named from the project's root."),
    "project-has": Key(
        MapOf(TEXT), 'Globs, each with a text or `""`. One names a file with that text, here or above.'
    ),
    "project-lacks": Key(MapOf(TEXT), "The same, but none does, or none nearer than `project-has`."),
}
CALL_TEST = Table(
    {"argv": Key(ARGV, "The program and its subcommands, as in the rule."), **_CALL_TESTS}, may_be_empty=False
)
COMMAND = _rule(
    {
        "argv": Key(ARGV, "The program and its subcommands. Each is a glob, or a list of alternatives."),
        **_CALL_TESTS,
        "any": Key(ListOf(CALL_TEST, may_be_empty=False), "Tables of the keys above. One of them holds."),
        "unless": Key(ListOf(CALL_TEST), "A table of the keys above, or a list of them. None holds."),
        "language": Key(Choice(STATEMENT_LANGUAGES), "The language of `statement`."),
        "statement": Key(Regex(), "Found in a statement sent to a database, without comments or strings."),
        "risk": Key(Choice(COMMAND_RISKS, "a command risk"), "Fire when the call carries this risk."),
        "add-flags": Key(
            ListOf(TEXT, may_be_empty=False), "Add these to the call. The action is then `log`."
        ),
    },
    "ask",
    TEXT,
    "commands",
)
PATH = _rule(
    {
        "patterns": Key(PATHS, "Patterns with gitignore's meaning.", required=True),
        "access": Key(
            ListOf(Choice(ACCESSES), may_be_empty=False),
            "What the rule is about. Default: write and delete.",
            default=("write", "delete"),
        ),
        "existing": Key(
            Boolean(), "Only files that exist already, so that new ones may be added.", default=False
        ),
        "by-hand": Key(
            Boolean(), "Only edits: not a program's output, a version from git or a new mode.", default=False
        ),
    },
    "ask",
    TEXT,
    "paths",
)
SECRET = _rule(
    {
        "regex": Key(value_kinds.RegexSource(), "What to hide. A group named `secret` narrows it."),
        "detector": Key(
            Choice(sorted(DETECTORS), "a detector"), "Or the class name of one of detect-secrets' detectors."
        ),
        "finder": Key(Choice(FINDERS), "Or one of Handrail's own algorithms."),
        "printed-by": Key(
            ListOf(CALL_TEST, may_be_empty=False),
            "Or commands that print a secret, each a table like those in a command rule's `any`.",
        ),
        "files": Key(
            ListOf(TEXT, may_be_empty=False),
            "Or files that hold a secret, as globs for the end of a path. They also give known values.",
        ),
        "needs-name": Key(
            Boolean(), "With those two: a value without a name counts only if the call has a secret-like one."
        ),
        "keywords": Key(TEXTS, "Every match holds one of these. Default: derived from the regex."),
        "confidence": Key(
            Choice(("high", "medium")), "Only high, the default, stops typed text or a turn.", default="high"
        ),
    },
    "deny, which hides the secret",
    TEXT,
    "texts, or with `printed-by` or `files` commands,",
)
TASK = _rule(
    {
        "title": Key(Regex(), "A task is refused unless this is found in its title."),
        "description": Key(Regex(), "The same for its description. `'\\S'` requires one."),
        "risk": Key(Choice(TASK_RISKS, "a task risk"), "Fire when the task carries this risk."),
    },
    "deny",
    value_kinds.Example(),
    "titles, or tables with `title` and `description`,",
)
FIELD_TEST = Table(
    {
        "equals": Key(ListOf(value_kinds.Scalar(), may_be_empty=False), "The field is one of these."),
        "glob": Key(GLOBS, "The field matches one of these."),
        "regex": Key(Regex(), "Found in the field."),
        "exists": Key(Boolean(), "The field is there, or is not."),
    },
    may_be_empty=False,
)
EVENT = _rule(
    {
        "on": Key(ListOf(Choice(EVENTS, "an event"), may_be_empty=False), "The events.", required=True),
        "when": Key(
            value_kinds.FieldTests(FIELD_TEST), "Every test holds, as in `when.tool_input.url.glob`."
        ),
        "unless": Key(value_kinds.FieldTests(FIELD_TEST), "Not every test holds."),
        "project-has": Key(
            MapOf(TEXT),
            'Globs, each with a text or `""`. One names a file of the project that holds its text.',
        ),
        "project-lacks": Key(MapOf(TEXT), "The same, but none does."),
        "risk": Key(Choice(EVENT_RISKS, "an event risk"), "Fire when the event carries this risk."),
        "require": Key(
            ListOf(TEXT, may_be_empty=False),
            "Fire unless each of these globs names a file of the project that is not empty.",
        ),
        "run": Key(
            ListOf(TEXT, may_be_empty=False),
            "Run these arguments, with the payload on stdin, and fire on a non-zero exit. "
            "An argument such as `{tool_input.file_path}` is replaced by that field.",
        ),
        "run-by-file": Key(
            MapOf(ListOf(TEXT, may_be_empty=False)),
            "`NAME` or `NAME:TEXT`, each with what replaces `run` where such a file is here or above.",
        ),
        "subfolders": Key(Boolean(), "Also `run` in the outermost subfolders that have `project-has`."),
        "after-changes": Key(
            Boolean(), "At Stop and SubagentStop, `run` only where the turn changed a file."
        ),
        "recheck": Key(Boolean(), "When a turn ends after being sent back, `run` again and tell the user."),
        "timeout": Key(Count(1, 540), "Seconds that `run` may take. Default: 60.", default=60),
        "context": Key(TEXT, "Tell the model this. May hold `{project}`, `{branch}` and `{field}`."),
        "title": Key(TEXT, "Name the conversation, unless it has a name. May hold the same."),
        "first-message": Key(TEXT, "Begin a new `claude -p` run with this prompt. May hold the same."),
        "set-env": Key(
            value_kinds.Variables(TEXT), "Variables for later Bash commands. A value may hold the same."
        ),
        "set-input": Key(MapOf(value_kinds.InputValue()), "Replace these fields of the tool's input."),
        "watch": Key(ListOf(TEXT, may_be_empty=False), "Have the host send FileChanged for these files."),
        "retry": Key(Boolean(), "Tell the model that it may try the refused call again."),
        "reload-skills": Key(Boolean(), "Have the host read its skills again."),
        "notify": Key(
            Choice(("bell", "desktop")), "Ring the terminal's bell, or also show `reason` on the desktop."
        ),
        "save-transcript": Key(Boolean(), "Keep a redacted copy of the transcript."),
    },
    "log for a rule that only replies, otherwise deny, or warn where the event cannot be blocked",
    value_kinds.Example(),
    "tables of payload fields",
)
EXCEPT = Table(
    {
        "rules": Key(ListOf(TEXT, may_be_empty=False), "Ids of the rules to lift, or globs.", required=True),
        "paths": Key(PATHS, "Lift them for these paths."),
        "commands": Key(
            ListOf(value_kinds.CommandLine(), may_be_empty=False),
            "Lift them for these commands and all that they run. A last `*` stands for any further words.",
        ),
        "reason": Key(TEXT, "Why, for those who review the file."),
    }
)
PROGRAM = Table(
    {
        "argv": Key(
            value_kinds.Argv(takes_path=False),
            "The program, or its subcommand, that this describes. Default: the table's name.",
        ),
        "same-as": Key(ListOf(TEXT, may_be_empty=False), "These words mean the same as `argv`."),
        "handler": Key(Choice(HANDLERS), "Handrail's own code that follows the program, where keys cannot."),
        "value-options": Key(OPTIONS, "Options that take a value. Those named in other keys need no entry."),
        "switches": Key(OPTIONS, "Options that take none. A word after an unlisted option may be either."),
        "single-dash": Key(Boolean(), "`-force` is one option, the same as `--force`, not five."),
        "abbreviates": Key(Boolean(), "A long option may be shortened."),
        "dry-run": Key(FLAGS, "With one of these flags, or with `--help`, the call does nothing."),
        "goals": Key(Boolean(), "Each operand is a subcommand of its own, as with make."),
        "own-commands": Key(TEXTS, "For a task runner: its own subcommands, which run no task of that name."),
        "task-files": Key(TEXTS, "For make or just: the files that it looks for, unless it is given one."),
        "flags": Key(ListOf(FLAGS), "The keys below hold only with a flag from every group."),
        "operands": Key(GLOBS, "They hold only if an operand matches one of these."),
        "runs": Key(
            Choice(("command", "shell")), "The operands are a command, or are joined into shell text."
        ),
        "skip-operands": Key(Count(0, 9), "How many operands come before that command."),
        "shell-options": Key(OPTIONS, "Options whose value is shell text to run."),
        "chdir-options": Key(OPTIONS, "Options whose value is the folder to work in."),
        "unsets": Key(
            TEXTS, "Variables that it keeps from what it runs: `NAME`, an option that names one, or `*`."
        ),
        "operand-variable": Key(TEXT, "The variable in which it passes on the operand before that command."),
        "switches-user": Key(
            Boolean(), "What it runs may get another user's home and variables, as with sudo."
        ),
        "place": Key(Choice(("remote", "new-container")), "Where what it runs is run, if not here."),
        "mount-options": Key(OPTIONS, "Options that mount a folder or volume in a new container."),
        "language": Key(Choice(LANGUAGES), "The language of the code that it runs."),
        "code": Key(SELECTORS, "The arguments that are code. Without any, or a script, it reads stdin."),
        "script": Key(SELECTORS, "The arguments that name a file of code."),
        "read-only": Key(Boolean(), "It changes no file, so undo takes no snapshot for it."),
        "pushes": Key(Boolean(), "It moves branches on a server, so undo looks for commits lost there."),
        "undoes": Key(Boolean(), "It is `handrail undo`, so path rules judge the files that it restores."),
        "downloads": Key(Boolean(), "What it prints or writes comes from the network."),
        "sends": Key(SELECTORS, "Arguments whose text goes to another machine. `@name` in one is a file."),
        "uploads": Key(
            SELECTORS, "Files that it sends there. With `-`, a call that names none sends its input."
        ),
        "passes": Key(
            Choice(PASSES),
            "What it prints: all that it reads, what such a filter keeps, the environment, "
            "or its input with each `$VARIABLE` filled in.",
        ),
        "reads": Key(SELECTORS, "The arguments that name files it reads. Default: operands."),
        "writes": Key(SELECTORS, "Files that it edits, appends to or creates."),
        "overwrites": Key(SELECTORS, "Files whose content it replaces."),
        "deletes": Key(SELECTORS, "Files that it deletes."),
        "changes-permissions": Key(SELECTORS, "Files whose owner or mode it changes."),
        "target": Key(TEXTS, "Where it finds its target: `--option`, `$VARIABLE`, `<FILE` or a default."),
        "further-targets": Key(TEXTS, "Of the same kind. Each that is set is a target as well."),
        "target-parts": Key(MapOf(TEXTS), "Lists of the same kind, for each `{name}` in a `<FILE`."),
        "target-pattern": Key(Regex(), "Its group finds the target in that file. Default: all the text."),
        "sets-target": Key(SELECTORS, "The argument that it writes to that file as the new target."),
        "sets-target-of": Key(TEXT, "Or to this other program's file. Without that argument, it is unknown."),
        "recursive": Key(Boolean(), "It also acts on all that is in a folder."),
        "recursive-flags": Key(FLAGS, "It does so with one of these flags."),
    }
)
TOOL = Table(
    {
        "names": Key(GLOBS, "The MCP tools that this describes, in snake_case. Default: the table's name."),
        "pattern": Key(Regex(), "Or those in whose name this is found."),
        "servers": Key(GLOBS, "It holds only for these servers, in snake_case."),
        "when": Key(MapOf(GLOBS), "It holds only if each of these arguments matches one of its globs."),
        "without": Key(TEXTS, "It holds only if none of these arguments is given."),
        "destroys": Key(Boolean(), "It deletes something that a server holds, such as a database."),
        "language": Key(Choice(LANGUAGES), "The language of `code`."),
        "code": Key(TEXTS, "The arguments that it runs. An argument is found by its name, at any depth."),
        "arguments": Key(TEXTS, "The arguments that it adds to that command."),
        "runs": Key(TEXTS, "It runs these words, followed by its `options` and the words of `code`."),
        "options": Key(
            MapOf(TEXT), "The option for each argument: alone for true, otherwise with the value."
        ),
        "input": Key(TEXTS, "The arguments that it hands to that command as standard input."),
        "cwd": Key(TEXTS, "The argument that names the folder to work in."),
        "guessed": Key(
            Boolean(), "This may not fit: a syntax error passes, and what it writes counts as sent."
        ),
        "place": Key(
            Choice(("local", "remote", "new-container")), "Where its commands and paths are. Default: local."
        ),
        "reads": Key(TEXTS, "The arguments that name files it reads."),
        "recursive": Key(Boolean(), "It also reads all that is in a folder."),
        "writes": Key(TEXTS, "Files that it edits, appends to or creates."),
        "overwrites": Key(TEXTS, "Files whose content it replaces."),
        "content": Key(TEXTS, "The text that it writes."),
        "deletes": Key(TEXTS, "Files and folders that it deletes."),
        "uploads": Key(TEXTS, "Files that it sends away."),
        "moves": Key(TEXTS, "What it moves."),
        "copies": Key(TEXTS, "What it copies."),
        "to": Key(TEXTS, "Where that goes."),
    }
)
SETTINGS_TABLE = Table(
    {
        "exit-trap": Key(
            Boolean(), "Redact the output of failing Bash commands. Default: true.", default=True
        ),
        "audit-retention-days": Key(
            Count(0, 36500),
            "Keep audit records this long; 0 is for ever. Default: 90. Not in a project file.",
            default=90,
        ),
        "unattended": Key(Boolean(), "Refuse whatever would be asked. HANDRAIL_UNATTENDED=1 does the same."),
        "projects": Key(
            Choice(("all", "with-policy-file")),
            "Where Handrail is on. Default: all. Not in a project file.",
            default="all",
        ),
        "trusted-directories": Key(
            ListOf(Shaped(r"(~|~?/.*)", "a folder that starts with / or ~/")),
            "Project files below these are always trusted. Not in a project file.",
        ),
        "undo": Key(Boolean(), "Save unsaved work before each call. Default: true.", default=True),
        "undo-exclude": Key(ListOf(PathPattern()), "Paths that undo never saves, with gitignore's meaning."),
        **{
            name: Key(Count(least, 10_000_000), f"{meaning} Default: {default:,}.", default=default)
            for name, (default, least, meaning) in UNDO_LIMITS.items()
        },
    }
)
NAMES = Table({name: Key(TEXTS, meaning) for name, meaning in NAME_LISTS.items()})
TABLES = {
    "command": COMMAND,
    "path": PATH,
    "secret": SECRET,
    "task": TASK,
    "event": EVENT,
    "except": EXCEPT,
    "program": PROGRAM,
    "tool": TOOL,
}
FILE = Table(
    {
        "version": Key(Count(VERSION, VERSION), "The version of this language. Default: 1."),
        "pack": Key(
            Shaped(r"[\w-]+", "a name of letters, digits, - and _"),
            "The pack of this file's rules. Default: site, user or project.",
        ),
        "description": Key(TEXT, "What the pack is for."),
        "opt-in": Key(Boolean(), "This file's rules are off until a file names the pack in `enable`."),
        "ask-every-time": Key(Boolean(), "The default of this key for the file's rules. Default: false."),
        "enable": Key(TEXTS, "Packs to switch on."),
        "lock": Key(TEXTS, "Ids or globs of rules that later layers cannot loosen. Site files only."),
        "actions": Key(MapOf(ACTION), "A new action for each id or glob. An id goes before a glob."),
        "settings": Key(SETTINGS_TABLE, "What is not a rule."),
        "names": Key(NAMES, "Names of files and folders, added to those of earlier layers."),
        **{name: Key(MapOf(table), f"`[{name}.NAME]` tables.") for name, table in TABLES.items()},
    }
)


def json_schema() -> dict[str, object]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Handrail policy",
        **FILE.schema(),
    }
