"""Library functions that reach a database, a cloud or the web."""

from __future__ import annotations

import re
from typing import Literal

from handrail.base.locations import is_within
from handrail.effects.effect import Statement
from handrail.effects.markers import DOWNLOAD, UNKNOWN
from handrail.languages.code.library.invocation import Invocation, Models
from handrail.languages.code.values import THROWAWAY_DATABASE, Client, Record, Reference, Value, as_text
from handrail.languages.strings import plain

_Language = Literal["sql", "mongo", "redis"]
_SQL = re.compile(
    r"(?i)\s*(?:--|/\*|(?:drop|delete|truncate|update|alter|create|insert|select|with|begin|do|set|pragma)\b)"
)
# These have methods of the same names as Mongo's.
_SQL_MAPPER = re.compile(r"(?i)prisma|sequelize|typeorm|knex|sqlalchemy|peewee")
_EMPTY_TABLE = f"DELETE FROM {UNKNOWN}"
_DROP_TABLE = f"DROP TABLE {UNKNOWN}"


def _connect(call: Invocation) -> Value:
    location = call.text(0, "database")
    path = location.removeprefix("sqlite:///")
    if ":memory:" in location or location == "sqlite://" or not call.values:
        return THROWAWAY_DATABASE
    is_temporary = path.startswith("/tmp/") and not is_within(path, call.script.home)
    is_temporary |= path.startswith(tuple(call.script.temporary_folders))
    return THROWAWAY_DATABASE if is_temporary else UNKNOWN


def _send(call: Invocation, code: str, language: _Language = "sql", *, when: bool = True) -> None:
    if when and THROWAWAY_DATABASE not in (*call.arguments, *call.options.values()):
        call.script.process.take(Statement(call.script.source, language, plain(code)))


def _to_mongo(call: Invocation, method: str, sql: str, *, when: bool = True) -> None:
    if _SQL_MAPPER.search(call.caller.code):
        _send(call, sql, when=when)
    else:
        _send(call, f"db.{UNKNOWN}.{method}", "mongo", when=when)


def _sql(call: Invocation) -> None:
    for text in list(filter(_SQL.match, call.texts()[:2]))[:1]:
        _send(call, text)


def _query(call: Invocation) -> Value:
    """It takes SQL in a driver, and in an ORM starts a query that has no condition yet."""
    _sql(call)
    return Reference("<rows>")


def _is_empty(value: Value) -> bool:
    return isinstance(value, Record) and all(_is_empty(inner) for _, inner in value.entries)


def _lacks_filter(call: Invocation) -> bool:
    return all(map(_is_empty, call.values[1:2]))


def _drop_if_forced(call: Invocation) -> None:
    _send(call, _DROP_TABLE, when=len(call.arguments) == 1 and call.option("force") is True)


def _http_delete(call: Invocation) -> None:
    call.script.process.act_like(["curl", "-X", "DELETE", plain(call.text(0, "url"))], call.script.cwd)


def _request(call: Invocation) -> Value:
    """A GraphQL query is in the body, by whichever name the library takes that."""
    bodies = [each for each in (*call.values, *call.options.values()) if isinstance(each, Record)]
    for query in (as_text(value) for body in bodies for name, value in body.entries if name == "query"):
        argv = ["curl", plain(call.text(0, "url")), "--data", plain(query)]
        call.script.process.act_like(argv, call.script.cwd)
    return DOWNLOAD


def _aws_client(call: Invocation) -> Value:
    endpoint = as_text(call.option("endpoint_url"))
    return Client(("aws", f"--endpoint-url={endpoint}", call.text(0, "service_name")))


def _route(call: Invocation) -> None:
    """A server's handler runs when a request comes, not when the script does."""
    if call.text(1).startswith("/"):
        call.caller.leave_out(call.values)


MODELS: Models = {
    "connect": _connect,
    "throwaway_database": lambda call: THROWAWAY_DATABASE,
    "sql": _sql,
    "query": _query,
    "every_row": lambda call: Reference("<rows>"),
    "delete_rows": lambda call: _send(call, _EMPTY_TABLE, when=not call.arguments),  # One would name a row.
    "delete_unless_filtered": lambda call: _send(call, _EMPTY_TABLE, when=_lacks_filter(call)),
    # Called on the model itself, not on what `where` or the like gave.
    "delete_unless_scoped": lambda call: _send(call, _EMPTY_TABLE, when=isinstance(call.value(0), Reference)),
    "delete_documents": lambda call: _to_mongo(call, "deleteMany()", _EMPTY_TABLE, when=_lacks_filter(call)),
    "drop_tables": lambda call: _send(call, _DROP_TABLE),
    "drop_if_forced": _drop_if_forced,
    "drop_collection": lambda call: _to_mongo(call, "drop()", _DROP_TABLE),
    # With arguments, `drop` is a method of data frames and lists.
    "drop_if_bare": lambda call: _to_mongo(call, "drop()", _DROP_TABLE, when=len(call.values) == 1),
    "flush_keys": lambda call: _send(call, "FLUSHDB", "redis"),
    "download": _request,
    "serialize": lambda call: next((each for each in call.values[:1] if isinstance(each, Record)), UNKNOWN),
    "http_delete": _http_delete,
    "route": _route,
    "aws_session": lambda call: Reference("boto3"),
    "aws_client": _aws_client,
}
