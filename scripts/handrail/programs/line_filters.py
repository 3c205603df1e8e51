"""What grep, sed and their like let through. Where an option is not understood, that is everything."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from handrail.base.deadline import Limit
from handrail.effects.markers import UNKNOWN, is_known
from handrail.programs.arguments import Arguments

if TYPE_CHECKING:
    from handrail.base.rules import Passes

SECONDS = 0.5
_CLASSES = {"alpha": "A-Za-z", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "digit": "0-9"}
_CLASSES |= {"space": r"\s", "blank": r" \t"}
_SED_COMMAND = re.compile(
    r"[\s;]*(?:/(?P<address>(?:\\.|[^/\\])*)/|(?P<first>\d+)(?:,(?P<last>\d+))?)?(?P<negated>!)?\s*"
    r"(?:(?P<action>[dp])|s(?P<cut>[^\w\s\\])(?P<old>(?:\\.|[^\\])*?)(?P=cut)(?P<new>(?:\\.|[^\\])*?)(?P=cut)"
    r"(?P<flags>[gpI]*))\s*(?:;|\n|\Z)"
)
_AWK_PROGRAM = re.compile(r"\s*(?:(?P<negated>!)?/(?P<regex>(?:\\.|[^/\\])*)/)?\s*(?P<rest>.*)", re.DOTALL)

Lines = list[str]


def apply(kind: Passes, call: Arguments, text: str) -> str:
    """What it could not work out ends with UNKNOWN."""
    try:
        with Limit(SECONDS):
            return "\n".join(_FILTERS[kind](call, text.splitlines()))
    except (re.error, ValueError, LookupError):
        pass
    return f"{text}\n{UNKNOWN}"


def _regex(pattern: str, *, is_extended: bool, ignores_case: bool = False) -> re.Pattern[str]:
    if not is_known(pattern):
        raise ValueError(pattern)
    pattern = re.sub(r"\[:(\w+):\]", lambda name: _CLASSES[name[1]], pattern)
    if not is_extended:  # There, a backslash is what makes these special.
        pattern = re.sub(r"\\?[(){}|+?]|\\.", _with_backslash_swapped, pattern)
    return re.compile(pattern, re.IGNORECASE if ignores_case else 0)


def _with_backslash_swapped(found: re.Match[str]) -> str:
    if found[0][-1] not in "(){}|+?":
        return found[0]
    return found[0][1:] or f"\\{found[0]}"


def _grep(call: Arguments, lines: Lines) -> Lines:
    if call.has("-c", "--count", "-q", "--quiet", "-l", "-L", "--files-with-matches"):
        return []
    if call.has("-f", "--file"):
        return lines
    patterns = call.values("-e", "--regexp") or call.operands[:1]
    is_fixed = call.has("-F", "--fixed-strings") or call.program == "fgrep"
    is_extended = is_fixed or call.has("-E", "-P", "--extended-regexp") or call.program != "grep"
    either = ("|" if is_extended else r"\|").join(map(re.escape, patterns) if is_fixed else patterns)
    regex = _regex(either, is_extended=is_extended, ignores_case=call.has("-i", "--ignore-case"))
    if call.has("-o", "--only-matching"):
        return [found[0] for line in lines for found in regex.finditer(line)]
    inverts = call.has("-v", "--invert-match")
    kept = [line for line in lines if bool(regex.search(line)) != inverts]
    return lines if kept and call.has("-A", "-B", "-C") else kept


def _cut(call: Arguments, lines: Lines) -> Lines:
    ranges = [each.partition("-") for each in call.values("-f", "-c", "-b", "--fields")[0].split(",")]
    wanted = [
        slice(int(start or 1) - 1, int(end or 1 << 30) if dash else int(start)) for start, dash, end in ranges
    ]
    if call.has("--complement"):
        return lines
    if call.has("-c", "-b"):
        return ["".join(line[part] for part in wanted) for line in lines]
    separator = (call.values("-d", "--delimiter") or ["\t"])[-1] or "="  # -d= is read as -d with no value.
    rows = [line.split(separator) for line in lines if separator in line or not call.has("-s")]
    return [separator.join(f for part in wanted for f in row[part]) if row[1:] else row[0] for row in rows]


def _sed(call: Arguments, lines: Lines) -> Lines:
    script = "\n".join(call.values("-e", "--expression") or list(filter(None, call.operands))[:1]).strip()
    commands = list(_SED_COMMAND.finditer(script))
    if "".join(command[0] for command in commands) != script or call.has("-f", "--file"):
        return [*lines, script, UNKNOWN]
    return [each for number, line in enumerate(lines, 1) for each in _edit(call, commands, number, line)]


def _edit(sed: Arguments, commands: list[re.Match[str]], number: int, line: str) -> Lines:
    is_extended, printed = sed.has("-E", "-r", "--regexp-extended"), list[str]()
    for command in commands:
        is_chosen = bool(_regex(command["address"] or "", is_extended=is_extended).search(line))
        if command["first"]:
            is_chosen = int(command["first"]) <= number <= int(command["last"] or command["first"])
        if is_chosen == bool(command["negated"]):
            continue
        if command["action"] == "d":
            return printed
        count = 1
        if not command["action"]:
            old = _regex(command["old"], is_extended=is_extended, ignores_case="I" in command["flags"])
            new = re.sub(r"(?<!\\)&", r"\\g<0>", command["new"])
            line, count = old.subn(new, line, 0 if "g" in command["flags"] else 1)
        if count and "p" in (command["action"] or command["flags"]):
            printed.append(line)
    return printed if sed.has("-n", "--quiet") else [*printed, line]


def _awk(call: Arguments, lines: Lines) -> Lines:
    """It knows one pattern, `sub`, assignments of a text to a field, and the printing of numbered fields."""
    program = _AWK_PROGRAM.match(call.operands[0])
    assert program
    if program["regex"] and program["rest"].count("{") < 2:
        regex = _regex(program["regex"], is_extended=True)
        lines = [line for line in lines if bool(regex.search(line)) != bool(program["negated"])]
    for pattern in re.findall(r'\bg?sub\(/((?:\\.|[^/\\])+)/, *"[^"&]*"(?:, *\$0)?\)', program[0]):
        lines = [_regex(pattern, is_extended=True).sub("", line) for line in lines]
    separators = [each or "=" for each in call.values("-F")] or re.findall(r'FS ?= ?"(.)"', program[0])
    separator = separators[0] if separators else None
    blanked = set(map(int, re.findall(r'\$(\d+) *= *"', program[0])))
    printed = " ".join(re.findall(r"\bprintf?\b([^;}]*)", re.sub(r'"(?:\\.|[^"\\])*"', "", program["rest"])))
    chosen = set(map(int, re.findall(r"\d+", printed)))
    if not re.fullmatch(r"(?:[\s,()]*\$[1-9]\d*)+[\s,()]*", printed) or re.search(r"= *\$", program[0]):
        chosen.clear()
    rows = (enumerate(line.split(separator), 1) for line in lines)
    kept = ([field for n, field in row if n not in blanked and (not chosen or n in chosen)] for row in rows)
    return [(separator or " ").join(fields) for fields in kept]


def _count(call: Arguments) -> int:
    """Raises ValueError for a count of bytes, or one with a sign."""
    digits = "".join(flag[1:] for flag, _ in call.flags if flag[1:].isdigit())
    count = (call.values("-n", "--lines") or [digits or "10"])[-1]
    return int(count if count.isdigit() and not call.has("-c", "--bytes") else "")


def _jq(call: Arguments, lines: Lines) -> Lines:
    query = call.operands[0].strip()
    if re.search(r"(?:^|\|\s*)(?:keys|keys_unsorted|length)(?:\[\])?$", query):
        return []
    if not re.fullmatch(r"(?:\.\w+)+", query):
        return [*lines, *call.operands]  # These hold the values of --arg.
    value = json.loads("\n".join(lines))
    for key in query.split(".")[1:]:
        value = value.get(key) if isinstance(value, dict) else None
    return [json.dumps(value)]


_FILTERS: dict[Passes, Callable[[Arguments, Lines], Lines]] = {
    "grep": _grep,
    "cut": _cut,
    "sed": _sed,
    "awk": _awk,
    "jq": _jq,
    "head": lambda call, lines: lines[: _count(call)],
    "tail": lambda call, lines: lines[-_count(call) :],
}
