"""The text of base/rules.py: a class for each table of the grammar."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from handrail.base.outcome import ACTIONS
from handrail.policy import gitignore, grammar, risks, value_kinds
from handrail.policy.value_kinds import Key, Table, Value
from handrail.programs.arguments import STATEMENT_LANGUAGES

ALIASES: dict[str, Collection[str]] = {
    "Action": ACTIONS,
    "RuleKind": grammar.RULE_KINDS,
    "Access": grammar.ACCESSES,
    "Language": grammar.LANGUAGES,
    "StatementLanguage": STATEMENT_LANGUAGES,
    "Passes": grammar.PASSES,
    "Handler": grammar.HANDLERS,
    "ProgramKey": [key.replace("-", "_") for key in grammar.PROGRAM.keys],
    "CommandRisk": risks.COMMAND_RISKS,
    "EventRisk": risks.EVENT_RISKS,
    "TaskRisk": risks.TASK_RISKS,
}
# What each kind of value is compiled to. A class that is not listed takes after its base.
TYPES: dict[type[Value], str] = {
    Value: "str",
    value_kinds.Boolean: "bool",
    value_kinds.Count: "int",
    value_kinds.Scalar: "str | bool | float",
    value_kinds.Example: "Any",
    value_kinds.Flag: "Flag",
    value_kinds.Glob: "Pattern",
    value_kinds.CommandLine: "Sequence[Pattern]",
    value_kinds.Regex: "Regex",
    value_kinds.RegexSource: "str",
    gitignore.PathPattern: "PathPattern",
}
EMPTY = {"str": '""', "bool": "False", "Sequence": "()", "Mapping": "{}"}
MOST_CHOICES_SPELLED_OUT = 4

HEADER = '''"""The tables of a policy file as classes. tools/generate.py writes them from the grammar."""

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
'''
RULE = """class Rule(PolicyTable):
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
        return type(self)({**vars(self), **changes})"""
CHANGES = """

    class Changes(TypedDict, total=False):
        kind: RuleKind
        action: Action
        reason: str
        exceptions: Sequence[int]"""
IN_EVERY_RULE = ("action", "reason", "instead", "ask-every-time", "match", "no-match")


def render() -> str:
    aliases = "\n".join(f"    {name} = {_literal(choices)}" for name, choices in ALIASES.items())
    by_kind = ", ".join(f'"{kind}": {kind.title()}Rule' for kind in grammar.RULE_KINDS)
    parts = [
        HEADER + aliases + CHANGES,
        RULE,
        _class("CallTest(PolicyTable)", grammar.CALL_TEST),
        _class("FieldTest(PolicyTable)", grammar.FIELD_TEST, absent_is_none=True),
        _class("CommandRule(Rule, CallTest)", grammar.COMMAND, (*IN_EVERY_RULE, *grammar.CALL_TEST.keys)),
        *(
            _class(f"{kind.title()}Rule(Rule)", grammar.TABLES[kind], IN_EVERY_RULE)
            for kind in grammar.RULE_KINDS[1:]
        ),
        _class("RuleException(PolicyTable)", grammar.EXCEPT) + "\n    id: str\n    origin: str",
        _class("Program(PolicyTable)", grammar.PROGRAM, ["argv"], absent_is_none=True)
        + "\n    argv: Sequence[Sequence[Pattern]]\n    layer: int",
        _class("Tool(PolicyTable)", grammar.TOOL, absent_is_none=True) + "\n    layer: int",
        _class("Settings(PolicyTable)", grammar.SETTINGS_TABLE),
        _class("Names(PolicyTable)", grammar.NAMES),
        f"RULE_CLASSES: dict[str, type[Rule]] = {{{by_kind}}}",
    ]
    return "\n\n\n".join(parts) + "\n"


def _class(header: str, table: Table, left_out: Collection[str] = (), *, absent_is_none: bool = False) -> str:
    lines = [f"class {header}:"]
    for name, key in table.keys.items():
        if name not in left_out:
            attribute = name.replace("-", "_")
            lines.append(f"    {attribute}: {_declaration(attribute, key, absent_is_none)}")
    return "\n".join(lines)


def _declaration(attribute: str, key: Key, absent_is_none: bool) -> str:
    if isinstance(key.value, value_kinds.FieldTests):
        return f'Mapping[str, FieldTest] = map_of(FieldTest, "{attribute}")'
    if isinstance(key.value, value_kinds.ListOf) and key.value.item is grammar.CALL_TEST:
        return f'Sequence[CallTest] = list_of(CallTest, "{attribute}")'
    annotation = _annotation(key.value)
    if key.default is not None:
        return f"{annotation} = {key.default!r}".replace("'", '"')
    empty = EMPTY.get(annotation.partition("[")[0])
    if empty is None or absent_is_none:
        return f"{annotation} | None = None"
    return f"{annotation} = {empty}"


def _annotation(value: Value) -> str:
    if isinstance(value, value_kinds.ListOf):
        return f"Sequence[{_annotation(value.item)}]"
    if isinstance(value, value_kinds.MapOf):
        return f"Mapping[str, {_annotation(value.item)}]"
    if isinstance(value, value_kinds.Choice):
        for alias, choices in ALIASES.items():
            if value.choices is choices:
                return alias
        if len(value.choices) <= MOST_CHOICES_SPELLED_OUT:
            return _literal(value.choices)
    return next(TYPES[base] for base in type(value).__mro__ if base in TYPES)


def _literal(choices: Iterable[str]) -> str:
    return "Literal[" + ", ".join(f'"{choice}"' for choice in choices) + "]"
