"""The narrowest TOML that lifts the rules which stopped an event.

Each command and path that could be the cause is tried as an exception, and the guards say which they used.
"""

from __future__ import annotations

import glob
import itertools
import os
import re
import shlex
from collections.abc import Iterator

from handrail.base import locations
from handrail.base.rules import CommandRule
from handrail.cli import command_mask, toml_text
from handrail.cli.rehearsal import Judgement, Rehearsal, depth
from handrail.policy import document, sources
from handrail.policy.compiler import compile_policy
from handrail.policy.problems import Position
from handrail.policy.resolution import resolve, resolve_below
from handrail.redaction import placeholder

# A key of an `[except.*]` table, and one entry of it.
Scope = tuple[str, str]
MAX_SCOPES = 200
MAX_COMMAND_CHARACTERS = 1000
_TRIAL = "handrail-trial"
# TOML has no way to write a surrogate: an unknown value, or a byte that is not UTF-8.
_UNWRITABLE = re.compile("[\0\ud800-\udfff]+")
_ANY_VALUE = f"{placeholder.PREFIX}unknown:00000000]"


def snippet(rehearsal: Rehearsal, judgement: Judgement) -> str:
    """To append to the project's file. Empty if there is nothing that it could lift."""
    if not (rule_ids := _liftable(rehearsal, judgement)):
        return ""
    scopes = list(dict.fromkeys(itertools.islice(_scopes(rehearsal, judgement), MAX_SCOPES)))
    resolution = resolve(rehearsal.start)
    taken = {name for each in resolution.documents for name in each.written.get("except", ())}
    tables = {str(at): {"rules": rule_ids, key: [entry]} for at, (key, entry) in enumerate(scopes)}
    trial = document.validate({"pack": _TRIAL, "except": tables}, Position(_TRIAL), sources.PROJECT)
    resolution.add_layer([trial])
    policy = compile_policy(resolution)
    findings = rehearsal.judge(judgement.event, policy).outcome.findings

    blocks, everywhere = [], []
    for rule_id in rule_ids:
        lifters = [each.lifted_by for each in findings if each.rule == rule_id]
        used = [scopes[int(each.partition("/")[2])] for each in lifters if each.startswith(_TRIAL + "/")]
        if used and all(lifters):
            blocks.append(_exception(rule_id, used, taken))
        else:
            everywhere.append(rule_id)
    if everywhere:
        note = "# No exception fits, so this holds everywhere. A file has one [actions] table at most."
        blocks.append([note, "[actions]", *toml_text.pairs(dict.fromkeys(everywhere, "off"))])
    return "\n".join("\n".join(block) + "\n" for block in blocks)


def _liftable(rehearsal: Rehearsal, judgement: Judgement) -> list[str]:
    """None at all, if a rule that must stay would stop the call anyway."""
    objections = [each for each in judgement.outcome.findings if each.action != "log" and not each.lifted_by]
    if not objections:
        return []
    # Handrail refuses these outright because nobody means them, as with `rm -rf ~`.
    shipped = resolve_below(rehearsal.start, sources.SITE).layers.rules
    never = {rule.id for rule in shipped if isinstance(rule, CommandRule) and rule.action == "deny"}
    rule_ids = []
    for finding in objections:
        rule = rehearsal.rule_of(finding)
        if rule and not rule.locked_by and rule.id not in never:
            rule_ids.append(rule.id)
        elif finding.action != "warn":
            return []
    return list(dict.fromkeys(rule_ids))


def _exception(rule_id: str, scopes: list[Scope], taken: set[str]) -> list[str]:
    stem = rule_id.partition("/")[2]
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    table: dict[str, list[str]] = {"rules": [rule_id]}
    for key, entry in dict.fromkeys(scopes):
        table.setdefault(key, []).append(entry)
    return [f"[except.{toml_text.key(name)}]", *toml_text.pairs({**table, "reason": "Say why."})]


def _scopes(rehearsal: Rehearsal, judgement: Judgement) -> Iterator[Scope]:
    event = judgement.event
    # A script comes before its lines, which would be lifted wherever they are typed.
    # A wrapped command comes before its wrapper.
    for call in sorted(judgement.calls, key=lambda call: (call.in_script, -depth(call))):
        if not _UNWRITABLE.search(call.argv[0]):
            words = (_UNWRITABLE.sub(_ANY_VALUE, word) for word in call.argv)
            masked = rehearsal.mask(shlex.join(words), event.command)
            if masked != command_mask.WITHHELD and (pattern := _command_pattern(masked)):
                yield "commands", pattern
    paths = filter(None, [event.path, *judgement.redirected])
    folder, _ = sources.nearest_file(rehearsal.start)
    for path in map(os.path.realpath, itertools.filterfalse(_UNWRITABLE.search, paths)):
        if rehearsal.mask(path, event.command) == path and (pattern := _path_pattern(path, folder)):
            yield "paths", pattern


def _command_pattern(masked: str) -> str:
    """With a wildcard for each secret or unknown value."""
    if len(masked) > MAX_COMMAND_CHARACTERS:
        return ""
    for hidden in placeholder.find(masked):
        masked = masked.replace(hidden, "\0")
    try:
        words = shlex.split(masked)
    except ValueError:
        return ""  # A secret took a quote with it.
    return shlex.join(glob.escape(word).replace("\0", "?*") for word in words)


def _path_pattern(path: str, project: str) -> str:
    """Empty for a whole project, home or disk."""
    roots = ((project, "./"), (os.path.realpath(locations.home()), "~/"), ("/", "/"))
    root, anchor = next((root, anchor) for root, anchor in roots if locations.is_within(path, root))
    relative = path[len(root) :].lstrip("/")
    return relative and anchor + re.sub(r"[*?\[\\]| $", r"\\\g<0>", relative)
