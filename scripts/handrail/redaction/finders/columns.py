"""Find the cells under a secret-like heading, in CSV, TSV, tables drawn with bars and SQL's INSERT."""

from __future__ import annotations

from handrail.redaction import secret_names, values
from handrail.redaction.characters import BARS
from handrail.redaction.scanned_text import ScannedText, Span, Spans

STEMS = (b"pas", b"secret", b"token", b"key")
SEPARATORS = ("|", ",", "\t", ";", "  ", " ")
PLAIN_BARS = str.maketrans(BARS, "|" * len(BARS))
RULES = ("---", "───", "━━━", "═══", "===")
OWNER_COLUMNS = secret_names.vocabulary("account email host id login name service user user_id username")
LONGEST_HEADING = 400
PADDING = " \t\r\"'`"
INSERT_HEADING = r"(?i)insert into \S{1,200} ?\(([^()]{1,2000})\)\s{1,80}values"
INSERT_ROW = r"[\s,]{0,80}\(((?:'[^']{0,4000}'|\(\)|[^'()]){1,2000})\)"
INSERT_CELL = r"(?:'[^']*'|[^',])+"


def find(scanned: ScannedText) -> Spans:
    yield from _in_tables(scanned)
    if starts := scanned.positions([b"insert into "]):
        yield from _in_inserts(scanned.text, starts)


def _in_inserts(text: str, starts: list[int]) -> Spans:
    import re

    heading, row_pattern = re.compile(INSERT_HEADING), re.compile(INSERT_ROW)
    for insert in filter(None, (heading.match(text, start) for start in starts)):
        ranks = [secret_names.rank(name.strip()) for name in insert[1].split(",")]
        position = insert.end()
        while max(ranks) >= secret_names.TOKEN and (row := row_pattern.match(text, position)):
            position = row.end()
            cells = [(cell.start(), cell[0].replace("'", '"')) for cell in re.finditer(INSERT_CELL, row[1])]
            if len(cells) == len(ranks):
                yield from _row_secrets(cells, ranks, row.start(1))


def _in_tables(scanned: ScannedText) -> Spans:
    text = scanned.text
    done = 0
    for hit in scanned.positions(STEMS):
        if hit < done:
            continue
        start = text.rfind("\n", 0, hit) + 1
        done = text.find("\n", hit)
        if done < 0:
            return
        if done - start <= LONGEST_HEADING and (heading := _heading(text[start:done])):
            spans, done = _cells(text, done, text[start:done], *heading)
            yield from spans


def _heading(line: str) -> tuple[str, list[int]] | None:
    """The separator and each column's rank, if the line is a row of names and one is secret-like."""
    if "(" in line.replace("(index)", "") or "=" in line or line.rstrip().endswith((",", ";", ":", ".")):
        return None
    line = line if line.isascii() else line.translate(PLAIN_BARS)
    content = line.strip(" ")
    for separator in (each for each in SEPARATORS if each in content):
        if separator == " " and not _is_row_of_names(content):
            break
        cells = [cell.strip(PADDING) for _, cell in _split(line, separator)]
        if all(len(cell) < 40 and cell.count(" ") < 4 for cell in cells):
            ranks = [_rank(cell, cells) for cell in cells]
            if any(ranks):
                return separator, ranks
    return None


def _is_row_of_names(line: str) -> bool:
    """With one space between its cells, a heading differs from a sentence only by its words."""
    if not line.rstrip().replace(" ", "_").isidentifier():
        return False
    words = line.lower().split()
    is_plain = line.isupper() or (line.islower() and not OWNER_COLUMNS.isdisjoint(words))
    return is_plain and values.PROSE.isdisjoint(words)


def _rank(heading: str, headings: list[str]) -> int:
    if heading.lower() == "value":
        return secret_names.rank(secret_names.of_value(dict.fromkeys(headings, "")))
    if heading == "KEY":  # Beside VALUE, it holds names.
        return secret_names.NOTHING if "VALUE" in headings else secret_names.MAYBE
    return rank if (rank := secret_names.rank(heading)) >= secret_names.TOKEN else secret_names.NOTHING


def _split(row: str, separator: str) -> list[tuple[int, str]]:
    """Each cell with its offset. Where spaces align the columns, any number of them is one gap."""
    cells, offset = [], 0
    for cell in row.split(separator):
        if separator.strip(" ") or cell.strip():
            cells.append((offset, cell))
        offset += len(cell) + len(separator)
    return cells


def _cells(
    text: str, position: int, heading: str, separator: str, ranks: list[int]
) -> tuple[list[Span], int]:
    """The secrets in the rows from this line break on, and where the rows end."""
    spans: list[Span] = []
    while position < len(text):
        end = text.find("\n", position + 1)
        row = text[position + 1 : len(text) if end < 0 else end]
        cells = _split(row if row.isascii() else row.translate(PLAIN_BARS), separator)
        if separator == "  " and len(cells) == len(ranks) + 1 and cells[0][1].strip().isdigit():
            del cells[0]  # A row's number has no heading.
        if len(cells) == len(ranks):
            spans += _row_secrets(cells, ranks, position + 1)
        elif separator == "  " and 1 < len(cells) < len(ranks):
            # Some are empty, so each of the others is told by where it starts.
            by_start = dict(zip(map(_start, _split(heading, separator)), ranks))
            spans += _row_secrets(cells, [by_start.get(_start(cell), 0) for cell in cells], position + 1)
        elif not any(rule in row for rule in RULES):
            break
        position += len(row) + 1
    return spans, position


def _start(cell: tuple[int, str]) -> int:
    return cell[0] + len(cell[1]) - len(cell[1].lstrip())


def _row_secrets(cells: list[tuple[int, str]], ranks: list[int], row_start: int) -> Spans:
    for (offset, cell), rank in zip(cells, ranks):
        value = cell.strip(PADDING)
        counts = rank >= secret_names.TOKEN or (
            rank == secret_names.MAYBE and values.is_generated(value, may_be_hex=False)
        )
        if not counts or not values.is_secret(value, rank):
            continue
        if values.is_random(value) or (rank == secret_names.PASSWORD and values.is_chosen(value)):
            start = row_start + offset + cell.find(value)
            yield start, start + len(value)
