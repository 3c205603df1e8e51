"""Work out which paths would reach one action of a find."""

from __future__ import annotations

import os
import time

from handrail.base import patterns
from handrail.effects.markers import MAX_FIND_ENTRIES, PAST_FIND_LIMIT, absolute, is_known, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from handrail.effects.listings import FoundFiles, Term
    from handrail.workspace.file_names import FileNames

    Test = Callable[[Term], "bool | None"]

_PATH_TESTS = ("-path", "-ipath", "-wholename", "-iwholename")
_GLOB_TESTS = ("-name", "-iname", *_PATH_TESTS)
_CONSTANTS = {"-true": True, "-prune": True, "-print": True, "-false": False}
_AGE_TESTS = {"-mtime": 86400, "-ctime": 86400, "-mmin": 60, "-cmin": 60}  # each with its unit, in seconds
_SIZE_UNITS = {"c": 1, "w": 2, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
_MAX_DIGITS = 18


def only_finds_output(find: FoundFiles, names: FileNames) -> bool:
    """Whether the action needs a name such as `*.pyc`, so that the disk need not be read."""

    def test(term: Term) -> bool | None:
        name = "".join(term.words).rstrip("*") if term.name in _GLOB_TESTS else ""
        return False if names.is_output_file(name) or any(map(names.is_cache, name.split("/"))) else None

    reached: list[Term] = []
    _evaluate(find.expression, test, reached, certain=False)
    return find.action not in reached


def walk(find: FoundFiles, start: str, enters: Callable[[str], bool]) -> Iterator[str]:
    """The names as find would print them. `enters` says which folders are worth reading."""
    waiting = [(start, 0)]
    for _ in range(MAX_FIND_ENTRIES):
        if not waiting:
            return
        name, depth = waiting.pop()
        path = absolute(find.source.cwd, name)
        is_folder = os.path.isdir(path) and (not os.path.islink(path) or find.follows_links)
        reached: list[Term] = []
        if depth >= find.min_depth:
            _evaluate(find.expression, _tester(find, name, path, is_folder), reached, certain=True)
        if find.action in reached:
            yield name
        is_pruned = depth == find.max_depth or any(term.name == "-prune" for term in reached)
        if is_folder and not is_pruned and enters(path):
            waiting += [(os.path.join(name, child), depth + 1) for child in reversed(children(path))]
    yield os.path.join(start, PAST_FIND_LIMIT)


def children(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def search(posix_regex: str, text: str) -> bool | None:
    """Whether a regex for grep or find matches, in its basic or extended reading. None if that is unclear."""
    import re

    if "[:" in posix_regex or not is_known(posix_regex + text):
        return None
    extended = re.sub(r"\\([(){}|+?])", r"\1", posix_regex)
    try:
        readings = {
            patterns.matches({"regex": regex, "literals": [], "written": regex}, text)
            for regex in {extended, posix_regex if "\\|" not in posix_regex else extended}
        }
    except (re.error, patterns.SlowPatternError):
        return None
    return readings.pop() if len(readings) == 1 else None


def _tester(find: FoundFiles, name: str, path: str, is_folder: bool) -> Test:
    def test(term: Term) -> bool | None:
        wanted = "".join(term.words)
        if term.name in _GLOB_TESTS:
            subject = name if term.name in _PATH_TESTS else os.path.basename(name.rstrip("/"))
            fold = str.lower if term.name[1] == "i" else str
            fits = patterns.matches(patterns.glob(fold(show(wanted).replace("…", "*"))), fold(subject))
            # What is known of a pattern can rule a name out, but not in.
            return fits if is_known(wanted) or not fits else None
        if not is_known(wanted):
            return None
        if term.name in ("-regex", "-iregex"):
            # find's dialects differ in which of ( | ) take a backslash, so this can only rule a name out.
            return False if search(f"(?i)^(?:{wanted})$", name) is False else None
        if term.name == "-type":
            letter = "l" if os.path.islink(path) else "f"
            return ("d" if is_folder else letter) in wanted
        if term.name == "-xtype" and wanted == "l":
            return not os.path.exists(path)
        if term.name == "-empty":
            return not children(path) if is_folder else os.path.isfile(path) and not os.path.getsize(path)
        return _CONSTANTS[term.name] if term.name in _CONSTANTS else _measure(find, term.name, wanted, path)

    return test


def _measure(find: FoundFiles, test: str, wanted: str, path: str) -> bool | None:
    """A test of size or age. None for any other."""
    if not find.measures or test not in (*_AGE_TESTS, "-size", "-newer") or os.path.islink(path):
        return None
    try:
        status = os.stat(path)
        if test == "-newer":
            other = absolute(find.source.cwd, wanted)
            return None if os.path.islink(other) else status.st_mtime_ns > os.stat(other).st_mtime_ns
    except (OSError, ValueError):
        return None
    if test == "-size":
        number, unit = (wanted[:-1], wanted[-1]) if wanted[-1:] in _SIZE_UNITS else (wanted, "b")
        amount = status.st_size / _SIZE_UNITS[unit]
        return _compare(number, amount, -(-amount // 1))
    changed_at = status.st_mtime if test[1] == "m" else status.st_ctime
    age = (time.time() - changed_at) / _AGE_TESTS[test]
    return _compare(wanted, age // 1, age // 1 + 1)


def _compare(wanted: str, *readings: float) -> bool | None:
    """With `N`, `+N` or `-N`. GNU's and BSD's find round differently, so all readings have to agree."""
    digits = wanted[1:] if wanted[:1] in "+-" else wanted
    if not digits.isdecimal() or len(digits) > _MAX_DIGITS:
        return None
    number = int(digits)
    answers = {{"+": each > number, "-": each < number}.get(wanted[0], each == number) for each in readings}
    return answers.pop() if len(answers) == 1 else None


def _evaluate(term: Term, test: Test, reached: list[Term], *, certain: bool) -> bool | None:
    """None where it depends on what is not known. Adds each primary that may be reached."""
    if term.name == "not":
        value = _evaluate(term.terms[0], test, reached, certain=certain)
        return None if value is None else not value
    if term.name not in ("and", "or"):
        if certain or term.name != "-prune":
            reached.append(term)
        return test(term)
    decisive, is_open = term.name == "or", False
    for inner in term.terms:
        value = _evaluate(inner, test, reached, certain=certain and not is_open)
        if value is decisive:
            return decisive
        is_open |= value is None
    return None if is_open else not decisive
