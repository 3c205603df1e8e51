"""The reference pages of the policy language and of the built-in packs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from handrail.policy import coherence, document, grammar, risks
from handrail.policy.value_kinds import Choice, Table
from handrail.redaction.secret_table import FINDERS


def keys() -> str:
    tables = {
        "Top level": grammar.FILE,
        "`[settings]`": grammar.SETTINGS_TABLE,
        "`[names]`": grammar.NAMES,
        **{f"`[{name}.NAME]`": table for name, table in grammar.TABLES.items()},
        "Tests in `when` and `unless` of an event rule": grammar.FIELD_TEST,
    }
    found_at = {
        name: f"{event.replace(' ', ', ')}: {meaning}" for name, (event, meaning) in risks.EVENT_RISKS.items()
    }
    meanings = {
        "Risks of a command rule": risks.COMMAND_RISKS,
        "Risks of a task rule": risks.TASK_RISKS,
        "Risks of an event rule": found_at,
        "Finders of a secret rule": FINDERS,
    }
    return _page(
        "Keys",
        "Generated from `scripts/handrail/policy/grammar.py`. [Rules](../rules.md) has examples. "
        "Wherever a list is expected, one item may stand by itself.",
        *(_section(title, ("Key", "Value", "Meaning"), _key_rows(table)) for title, table in tables.items()),
        *(
            _section(title, ("Name", "Meaning"), ((f"`{name}`", meaning) for name, meaning in names.items()))
            for title, names in meanings.items()
        ),
    )


def packs() -> str:
    rows: dict[str, list[Sequence[str]]] = {}
    descriptions: dict[str, list[str]] = {}
    for pack in document.built_in():
        off = " Off until named in `enable`." * pack.content.get("opt-in", False)
        descriptions.setdefault(pack.pack, []).append(pack.content.get("description", "") + off)
        for kind in grammar.RULE_KINDS:
            for name, rule in pack.content.get(kind, {}).items():
                action = rule.get("action", coherence.default_action(kind, rule))
                row = (f"`{pack.pack}/{name}`", kind, action, rule.get("reason", ""))
                rows.setdefault(pack.pack, []).append(row)
    return _page(
        "Built-in packs",
        "Generated from `scripts/handrail/packs/`, where each rule has its examples.",
        *(
            _section(
                name, ("Rule", "Kind", "Action", "Reason"), rows[name], " ".join(descriptions[name]).strip()
            )
            for name in sorted(rows)
        ),
    )


def _key_rows(table: Table) -> Iterable[Sequence[str]]:
    for name, key in table.keys.items():
        noun = (
            key.value.noun if not isinstance(key.value, Choice) or len(key.value.choices) < 15 else "a name"
        )
        yield f"`{name}`", noun, "Required. " * key.required + key.meaning


def _section(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], lead: str = "") -> str:
    lines = (
        " | ".join(cell.replace("|", "\\|") for cell in row)
        for row in (columns, ["---"] * len(columns), *rows)
    )
    return "\n\n".join(filter(None, (f"## {title}", lead, "\n".join(f"| {line} |" for line in lines))))


def _page(title: str, *paragraphs: str) -> str:
    return "\n\n".join((f"# {title}", *paragraphs)) + "\n"
