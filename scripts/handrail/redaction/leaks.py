"""The secrets in a text or a file that are certain enough to keep it from being stored or sent."""

from __future__ import annotations

from handrail.base import patterns
from handrail.redaction import secret_names, values
from handrail.redaction.known.secret_files import is_real_env_file
from handrail.redaction.matches import Match
from handrail.redaction.redactor import Redactor

DUMMY_WORDS = secret_names.vocabulary("bogus dummy example fake invalid mock revoked sample")
NOT_REAL = DUMMY_WORDS | secret_names.vocabulary("ci demo dev development insecure local not test testing")
LONGEST_NAME = 60


class Leak:
    """`line` counts from 1. `description` never holds the value."""

    def __init__(self, match: Match, line: int) -> None:
        self.line = line
        self.rule = match.rule
        self.description = match.description
        self.start, self.end = match.start, match.end


def find(redactor: Redactor, text: str, path: str = "") -> list[Leak]:
    """Those of high confidence; in an env file, every secret. `path` is the text's file, if it has one."""
    folders = path.removeprefix(redactor.known.project).split("/")[:-1]
    is_test = any(patterns.is_listed(redactor.known.lists.test_folders, name) for name in folders)
    every_secret = is_real_env_file(path, redactor.known.lists) and not is_test
    certain = (each for each in redactor.find(text) if each.hides and (each.high or every_secret))
    return numbered(text, [each for each in certain if not _is_dummy(text, each, is_test)])


def numbered(text: str, matches: list[Match]) -> list[Leak]:
    found, line, counted = [], 1, 0
    for match in matches:
        line, counted = line + text.count("\n", counted, match.start), match.start
        found.append(Leak(match, line))
    return found


def _describes_itself(value: str) -> bool:
    """As `dev-secret-2024` and `not-a-real-key` do."""
    if len(value) > LONGEST_NAME or values.is_random(value):
        return False
    return not NOT_REAL.isdisjoint(secret_names.words(value)) or any(
        map(value.lower().__contains__, ("secret", "passw"))
    )


def _is_dummy(text: str, match: Match, is_test: bool) -> bool:
    """Its words or its name say so, or it is a test's own private key. A known value needs the first."""
    if _describes_itself(text[match.start : match.end]):
        return True
    if match.variable:
        return False
    before = text[max(match.start - LONGEST_NAME, 0) : match.start].rpartition("\n")[2]
    name = " ".join(before.rstrip("\"' :=(").split()[-1:])
    is_named_dummy = not DUMMY_WORDS.isdisjoint(secret_names.words(name)) and "://" not in name
    return is_named_dummy or (is_test and match.kind == "private-key")
