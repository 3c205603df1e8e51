"""The SQL statements that would take effect."""

from __future__ import annotations

from collections.abc import Iterator

from handrail.base.errors import UnreadableError
from handrail.languages.statements.sql_tokens import Token, tokenise

MAX_NESTING = 8

Statement = list[Token]

_ROUTINES = {"FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT"}
_ROW_CHANGES = {"DELETE", "UPDATE", "INSERT", "MERGE"}
_CHANGES = _ROW_CHANGES | {"DROP", "TRUNCATE", "ALTER", "CREATE", "GRANT", "REVOKE", "EXECUTE", "EXEC"}
_BEFORE_TABLE_NAME = {"TEMP", "TEMPORARY", "TABLE", "IF", "NOT", "EXISTS", "FROM"}
# Those on `id` are the usual way around a client that refuses a statement without a condition.
_ALWAYS_TRUE = {"TRUE", "1", "NOT FALSE", "1 > 0", "1 < > 0", "ID > 0", "ID > = 0", "ID IS NOT NULL"}
_CONTROL = {"BEGIN", "IF", "ELSE", "ELSIF", "FOR", "FOREACH", "WHILE", "LOOP", "EXCEPTION", "WHEN"}


def split(text: str) -> list[str]:
    return [
        "".join(f" {token.text}" if token.spaced else token.text for token in statement).strip()
        for written in _without_scratch_tables(_committed(_statements(text)))
        for statement in _effective(written, nesting=0)
    ]


def generated(text: str) -> list[str]:
    """The statements that queries such as `SELECT 'DROP TABLE ' || name` would print."""
    return [written for statement in _statements(text) if (written := _generated(statement))]


def columns(text: str) -> list[list[list[str]]]:
    """For each query, for each column that it prints, the names that the column goes by."""
    return list(filter(None, map(_columns, _statements(text))))


def _columns(statement: Statement) -> list[list[str]]:
    expressions: list[list[str]] = []
    depth, is_listing = 0, False
    for token in statement:
        depth += (token.text == "(") - (token.text == ")")
        if not depth and token.keyword in ("SELECT", "RETURNING"):
            expressions, is_listing = [[]], True
        elif not depth and token.keyword == "FROM":
            is_listing = False
        elif is_listing and not depth and token.text == ",":
            expressions.append([])
        elif is_listing and not depth:
            expressions[-1].append(token.content or token.text)
    # In a table of settings, the condition names the value.
    texts = [token.content for token in statement if token.content]
    return [texts if each[-1:] == ["value"] else _names(each) for each in expressions]


def _names(expression: list[str]) -> list[str]:
    """Its last word, and the one that an alias or a cast renames."""
    return expression[-1:] + [
        word for word, after in zip(expression, expression[1:]) if after.upper() in ("AS", ":")
    ]


def _generated(statement: Statement) -> str:
    start = next((token.content for token in statement if token.content), "")
    is_change = statement[0].keyword == "SELECT" and start.upper().partition(" ")[0] in _CHANGES
    return f"{start} …;" if is_change else ""


def _statements(text: str) -> Iterator[Statement]:
    """The body of a routine is stored, not run, so it is left out."""
    current: Statement = []
    open_blocks = 0
    tokens = tokenise(text)
    edge = Token("end", "")
    for previous, token, following in zip([edge, *tokens], tokens, [*tokens[1:], edge]):
        if token.kind == "end" and not (open_blocks and token.text == ";"):
            if current:
                yield current
                if token.text == "\\gexec":
                    yield from _statements(_generated(current))
            current, open_blocks = [], 0
        elif token.kind == "client":
            yield from filter(None, (current, [token]))
            current = []
        elif open_blocks:
            open_blocks += _block_change(previous.keyword, token.keyword, following.keyword)
        elif token.keyword == "BEGIN" and _defines_routine(current):
            open_blocks = 1
        else:
            current.append(token)
    if current:
        yield current


def _block_change(previous: str, keyword: str, following: str) -> int:
    if keyword == "END":
        return 0 if following in ("IF", "LOOP", "WHILE", "REPEAT") else -1
    return int(keyword == "BEGIN" or (keyword == "CASE" and previous != "END"))


def _defines_routine(statement: Statement) -> bool:
    head = [token.keyword for token in statement[:12]]
    return head[:1] in (["CREATE"], ["ALTER"]) and "TABLE" not in head[:3] and not _ROUTINES.isdisjoint(head)


def _committed(statements: Iterator[Statement]) -> list[Statement]:
    kept: list[Statement] = []
    start: int | None = None
    for statement in statements:
        head = [token.keyword for token in statement[:3]]
        if head[0] == "BEGIN" or head[:2] == ["START", "TRANSACTION"]:
            start = len(kept) if start is None else start
        elif head[0] in ("COMMIT", "END"):
            start = None
        elif head[0] in ("ROLLBACK", "ABORT") and "TO" not in head and start is not None:
            kept[start:] = [other for other in kept[start:] if other[0].kind == "client"]
            start = None
            continue
        kept.append(statement)
    return kept


def _without_scratch_tables(statements: list[Statement]) -> Iterator[Statement]:
    """Nothing is lost by dropping or changing a table that the same text has made."""
    made: set[str] = set()
    for statement in statements:
        words = [token.keyword for token in statement[:12]]
        verb, name, *following = [word for word in words if word not in _BEFORE_TABLE_NAME] + ["", "", ""]
        if verb == "CREATE" and "TABLE" in words[:3] and ("IF" not in words or words[1] != "TABLE"):
            made.add(name if following[0] != "." else "")
        elif verb == "ALTER" or statement[0].kind == "client" or verb == "USE":
            made.clear()  # After a rename or a change of database, the name may mean another table.
        elif verb in _CHANGES and name and name in made and following[0] not in (",", "."):
            continue
        yield statement


def _effective(statement: Statement, nesting: int) -> Iterator[Statement]:
    """The statement itself, and those that it runs."""
    if nesting > MAX_NESTING:
        raise UnreadableError(f"the SQL nests statements more than {MAX_NESTING} deep")
    verb = statement[0].keyword
    inner: list[Statement] = []
    if verb in ("DO", "EXECUTE", "EXEC"):
        inner = list(_statements(next((token.content for token in statement if token.content), "")))
    elif verb in _CONTROL or (verb == "EXPLAIN" and _is_analysed(statement)):
        start = _find(statement, _CHANGES | {"WITH", "SELECT"} if verb == "EXPLAIN" else _CHANGES)
        inner = [statement[start:]] if start < len(statement) else []
    if not inner:
        yield _without_true_condition(statement)
    if verb == "WITH":
        inner = list(_changes_in_with(statement))
    for other in inner:
        yield from _effective(other, nesting + 1)


def _is_analysed(statement: Statement) -> bool:
    options = [token.keyword for token in statement[: _find(statement, _CHANGES | {"WITH", "SELECT"})]]
    return any(
        option in ("ANALYZE", "ANALYSE") and value not in ("FALSE", "OFF", "0")
        for option, value in zip(options, [*options[1:], ""])
    )


def _changes_in_with(statement: Statement) -> Iterator[Statement]:
    opened = 0
    for index, keyword in _top_level(statement):
        if keyword == "(":
            opened = index
        elif keyword == ")" and index > opened + 1 and statement[opened + 1].keyword in _ROW_CHANGES:
            yield statement[opened + 1 : index]
        elif keyword in _ROW_CHANGES:
            yield statement[index:]
            return
        elif keyword == "SELECT":
            return


def _without_true_condition(statement: Statement) -> Statement:
    start = _find(statement, {"WHERE"})
    end = start + _find(statement[start:], {"RETURNING", "ORDER", "LIMIT", "GROUP"})
    alternatives = _cut(_unwrapped(statement[start + 1 : end]), "OR")
    if start and any(all(map(_is_true, _cut(terms, "AND"))) for terms in alternatives):
        return statement[:start] + statement[end:]
    return statement


def _is_true(term: Statement) -> bool:
    words = [token.keyword + token.content for token in _unwrapped(term)]
    if len(words) == 3 and words[1] == "=":
        return words[0] == words[2]
    return " ".join(words) in _ALWAYS_TRUE or words[1:] in (["LIKE", "''%"], ["ILIKE", "''%"])


def _unwrapped(tokens: Statement) -> Statement:
    return tokens[1:-1] if [keyword for _, keyword in _top_level(tokens)] == ["(", ")"] else tokens


def _cut(tokens: Statement, separator: str) -> list[Statement]:
    cuts = [index for index, keyword in _top_level(tokens) if keyword == separator]
    return [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)])]


def _find(tokens: Statement, keywords: set[str]) -> int:
    return next((index for index, keyword in _top_level(tokens) if keyword in keywords), len(tokens))


def _top_level(tokens: Statement) -> Iterator[tuple[int, str]]:
    """What stands outside parentheses, and the outermost parentheses themselves."""
    depth = 0
    for index, token in enumerate(tokens):
        depth -= token.text == ")"
        if depth == 0:
            yield index, token.keyword
        depth += token.text == "("
