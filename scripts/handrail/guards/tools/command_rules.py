"""Apply the `[command.*]` rules: to programs that run, to statements, and to risks."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.fields import replace
from handrail.effects.effect import ContainerEffect, Hazard, Run, Statement
from handrail.effects.markers import show
from handrail.guards.tools import losses, matching
from handrail.guards.tools.losses import LossFinding
from handrail.policy.model import finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.base.rules import CommandRule
    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection
    from handrail.workspace.losses.loss import Loss

    Candidate = tuple[CommandRule, "Run | Statement", list[str]]


def judge(trace: Trace, inspection: Inspection) -> None:
    for hazard in (*trace.all(Hazard), *_container_hazards(trace, inspection)):
        for rule in inspection.policy.risk_rules(hazard.risk):
            if held := applied(rule, hazard.source, inspection):
                _report(held, hazard.source, hazard.detail, inspection)
    # Earlier layers go first, so that a later one's slow pattern cannot use up their time.
    candidates = sorted(_candidates(trace, inspection), key=lambda candidate: candidate[0].layer)
    built_in = sum(not rule.layer for rule, _, _ in candidates)
    for candidate in candidates[:built_in]:
        _apply(*candidate, inspection)
    _judge_losses(trace, inspection)
    for candidate in candidates[built_in:]:
        _apply(*candidate, inspection)
    if adding := [rule for rule, _, _ in candidates if rule.add_flags]:
        from handrail.guards.tools import added_flags

        added_flags.judge(list(dict.fromkeys(adding)), trace, inspection)


def _container_hazards(trace: Trace, inspection: Inspection) -> Iterator[Hazard]:
    if effects := trace.all(ContainerEffect):
        from handrail.guards.session import containers

        inspection.queue(lambda: containers.note_attempt(effects, inspection.event))
        yield from containers.hazards(effects, inspection.event, inspection.policy.names)


def _judge_losses(trace: Trace, inspection: Inspection) -> None:
    reported: list[LossFinding] = []
    try:
        for source, loss in losses.find(trace, inspection):
            rules = [applied(rule, source, inspection) for rule in inspection.policy.risk_rules(loss.risk)]
            for rule in filter(None, rules):
                reported += _report_loss(rule, source, loss, inspection)
    finally:
        # Also when time runs out: the findings so far stand.
        if reported:
            from handrail.guards.tools import advice

            advice.name_files(reported, inspection.event.cwd)


def _candidates(trace: Trace, inspection: Inspection) -> Iterator[Candidate]:
    """The rules that may match without a risk, each with its effect and the statements of that."""
    for effect in trace.effects:
        if isinstance(effect, Run):
            rules = matching.candidates(effect.source, inspection.policy)
            yield from ((rule, effect, []) for rule in rules if not (effect.by_library and rule.layer))
        elif isinstance(effect, Statement):
            from handrail.languages.statements import split

            if statements := split(effect.language, show(effect.code)):
                yield from (
                    (rule, effect, statements) for rule in inspection.policy.statement_rules(effect.language)
                )


def _apply(rule: CommandRule, effect: Run | Statement, statements: list[str], inspection: Inspection) -> None:
    source = effect.source
    if rule.add_flags or not (held := applied(rule, source, inspection)):
        return
    rule = held
    if isinstance(effect, Statement):
        try:
            matched = [
                each for each in statements if rule.statement and patterns.matches(rule.statement, each)
            ]
        except patterns.SlowPatternError as error:
            inspection.fail(f"in {rule.id}, {error}", "Simplify that pattern.")
            return
        if matched:
            _report(rule, source, f"Runs: {matched[0]}", inspection)
    elif effect.by_library:
        _report(rule, source.caller or source, f"Does the same as: {source}", inspection)
    else:
        is_as_typed = source.caller is None and str(source) == inspection.event.command.strip()
        details = ["" if is_as_typed else f"Runs: {source}", matching.describe_target(rule, source)]
        _report(rule, source, "\n".join(filter(None, details)), inspection)


def applied(rule: CommandRule, source: Source, inspection: Inspection) -> CommandRule | None:
    """The rule as it applies to this source, if it does."""
    try:
        holds = inspection.counts(rule) and matching.holds(rule, source, inspection.event.project)
    except patterns.SlowPatternError as error:
        inspection.fail(f"in {rule.id}, {error}", "Simplify that pattern.")
        return None
    if holds is None:
        reason = f"{rule.reason} That may apply here: the target, branch or folder is not known beforehand."
        return rule.replace(action="ask" if rule.action == "deny" else rule.action, reason=reason.strip())
    return rule if holds else None


def _report(rule: CommandRule, source: Source, detail: str, inspection: Inspection) -> None:
    exception, _ = inspection.lift(rule, source)
    detail += _through(source)
    reported = inspection.report(
        finding(rule, detail=detail, subject=inspection.event.subject, lifted_by=exception)
    )
    reported.is_remote |= source.machine == "remote"


def _report_loss(
    rule: CommandRule, source: Source, loss: Loss, inspection: Inspection
) -> Iterator[LossFinding]:
    exception, paths = inspection.lift(rule, source, loss.files)
    loss = replace(loss, files={path: loss.files[path] for path in paths})
    found = LossFinding(rule.id, rule.action, rule.reason, rule.instead, origin=rule.origin, definition=rule)
    found.detail = loss.describe(inspection.workspace.zones) + _through(source)
    if inspection.event.is_file_tool:
        found.instead = "Read all of the file first, or change it with Edit."
    found.subject, found.lifted_by = inspection.event.subject, exception
    if isinstance(reported := inspection.report(found), LossFinding):
        reported.losses = [*reported.losses, loss]
        yield reported


def _through(source: Source) -> str:
    *_, outermost = source.lineage()
    return f" (through `{outermost}`)" if source.in_script else ""
