"""Each line is a typo that mypy must find. If it no longer does, `./dev lint` reports the unused `ignore`."""

from handrail.base.outcome import Finding, Outcome
from handrail.base.rules import CommandRule
from handrail.effects import on_files
from handrail.effects.effect import Hazard, Statement
from handrail.effects.on_git import Discard
from handrail.languages.call_table import Table
from handrail.languages.code.library.invocation import Models
from handrail.policy.model import Policy
from handrail.programs.call import Call
from handrail.programs.registry import handler
from handrail.workspace.losses.loss import Loss


def in_effects(call: Call, delete: on_files.Delete) -> None:
    on_files.Delet(call, [])  # type: ignore[attr-defined]
    on_files.Delete(call, [], recursve=True)  # type: ignore[call-arg]
    print(delete.recursve)  # type: ignore[attr-defined]
    Discard(call, [], ["edits"])  # type: ignore[list-item]
    Statement(call, "sq1", "")  # type: ignore[arg-type]


def in_risks(call: Call, policy: Policy) -> None:
    Hazard(call, "fork-bom", "")  # type: ignore[arg-type]
    Loss("git-edit", "")  # type: ignore[arg-type]
    policy.risk_rules("unsaved-file")  # type: ignore[arg-type]
    policy.event_risk_rules("secret-in-promt")  # type: ignore[arg-type]


def in_keys(call: Call, rule: CommandRule, policy: Policy) -> None:
    print(rule.add_flag)  # type: ignore[attr-defined]
    rule.replace(acton="ask")  # type: ignore[call-arg]
    call.select("delets")  # type: ignore[arg-type]
    print(call.declaration.handler == "tea")  # type: ignore[comparison-overlap]
    handler("tea")  # type: ignore[arg-type]
    print(policy.names.cache_folder)  # type: ignore[attr-defined]


def in_actions(outcome: Outcome) -> None:
    Finding("", "denny", "")  # type: ignore[arg-type]
    print(outcome.verdict == "denny")  # type: ignore[comparison-overlap]


def in_records(outcome: Outcome, policy: Policy) -> None:
    outcome.records.append({"type": "aproval", "subject": ""})  # type: ignore[typeddict-item]
    print(policy.secret_table()["hint"])  # type: ignore[typeddict-item]


def in_call_tables(models: Models) -> None:
    Table("python", {"remove_tre": "shutil.rmtree"}, {}, {})  # type: ignore[dict-item]
    Table("ruby", {}, {}, {}, has_ends=True)  # type: ignore[call-arg]
    print(models["remove_tre"])  # type: ignore[index]
