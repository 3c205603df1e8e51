"""Database clients, whose input is statements, and the tools that dump a database."""

from __future__ import annotations

import re

from handrail.effects.effect import Statement
from handrail.effects.markers import UNKNOWN
from handrail.languages.statements import redis, sql
from handrail.programs.context import Child
from handrail.programs.scripts import STDIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

# How psql, mysql, sqlite3 and mongosh run a file.
_INCLUDE = re.compile(
    r"""(?im)(?:^|;)[ \t]*(?:\\(?:ir?|include|\.) +|source +|\.read +|load\()["']?([^\s;"']+)"""
)
# How they run a shell command.
_SHELL_ESCAPE = re.compile(r"(?m)^[ \t]*(?:\\!|\.shell|\.system) +(.*)")
# All that matters of a dump is whether loading it drops what is there.
_DROPPING_DUMP = f"DROP TABLE {UNKNOWN};\n"


def _client(call: Call, context: Context) -> None:
    language, inline = call.declaration.language, call.select("code")
    if language not in ("sql", "mongo", "redis"):
        return
    texts = [" ".join(inline)] if language == "redis" else list(inline)
    texts += [call.input(), *_read(context, call.select("script"))]
    texts += _read(context, [name for text in texts for name in _INCLUDE.findall(text)])
    context.take(*(Statement(call, language, text) for text in texts if text))
    call.prints = _printed(call, inline) or None
    for line in (line for text in texts for line in _SHELL_ESCAPE.findall(text)):
        context.run_text(Child(call.cwd, in_script=True, stdin=[], prints=False), line)
    context.may_fail()


def _read(context: Context, names: list[str]) -> list[str]:
    """One that is too large is a dump, which is restored on purpose."""
    return [context.read_or("", name) for name in dict.fromkeys(names) if name not in STDIN]


def _printed(call: Call, inline: list[str]) -> str:
    """What matters of the output if it is handed to another client: statements, or keys."""
    language = call.declaration.language
    if language == "sql":
        return "".join(f"{statement}\n" for text in inline for statement in sql.generated(text))
    if language == "redis" and call.has("--scan"):
        return redis.keys((call.values("--pattern") or ["*"])[-1]) + "\n"
    if language == "redis" and len(inline) == 2 and inline[0].upper() == "KEYS":
        return redis.keys(inline[1]) + "\n"
    return ""


def _pg_dump(call: Call, context: Context) -> None:
    call.prints = _DROPPING_DUMP if call.has("-c", "--clean") else UNKNOWN


def _mysqldump(call: Call, context: Context) -> None:
    keeps = call.has("--skip-add-drop-table", "--skip-opt", "--compact", "-t", "--no-create-info")
    call.prints = UNKNOWN if keeps else _DROPPING_DUMP


HANDLERS: Handlers = {"database": _client, "pg-dump": _pg_dump, "mysqldump": _mysqldump}
