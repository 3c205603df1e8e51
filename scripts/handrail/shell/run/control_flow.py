"""Conditionals and function definitions, and the way to loops."""

from __future__ import annotations

from handrail.base import patterns
from handrail.base.fields import replace
from handrail.effects.markers import is_known
from handrail.shell.expand.expander import Expander
from handrail.shell.run import loops
from handrail.shell.run.predicates import Condition
from handrail.shell.run.redirects import redirect
from handrail.shell.state import OK
from handrail.shell.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.evaluator import Evaluator
    from handrail.shell.state import Frame, Shell


def run(evaluator: Evaluator, node: tree.Node, shell: Shell, frame: Frame) -> list[Shell]:
    expander = Expander(evaluator, shell, frame)
    if isinstance(node, tree.Function):
        return [replace(shell, functions={**shell.functions, node.name: node.body}, status=OK)]
    if isinstance(node, tree.Redirected):
        shell, frame = redirect(expander, node.redirects)
        return evaluator.run(node.body, [shell], frame)
    if isinstance(node, tree.Test) and node.arithmetic:
        value = expander.number(node.arithmetic)
        return [expander.shell.deciding(None if value is None else value != 0)]
    if isinstance(node, tree.Test):
        # The right side of a comparison is a pattern.
        words = [
            expander.pattern(word) if before.literal in ("=", "==", "!=") else expander.text(word)
            for before, word in zip(node.words[:1] + node.words, node.words)
        ]
        return Condition(expander.shell, frame, match_patterns=True).test(words)
    if isinstance(node, tree.If):
        return _if(evaluator, node, shell, frame)
    if isinstance(node, tree.Loop):
        return loops.repeat(evaluator, node, shell, frame)
    if isinstance(node, tree.For):
        return loops.iterate(expander, node)
    if isinstance(node, tree.Always):
        return [
            replace(after, jump=after.jump or end.jump, status=end.status, before=end.before)
            for end in evaluator.run(node.body, [shell], frame)
            for after in evaluator.run(node.cleanup, [replace(end, jump="")], frame)
        ]
    assert isinstance(node, tree.Case)
    return _case(expander, node)


def _if(evaluator: Evaluator, node: tree.If, shell: Shell, frame: Frame) -> list[Shell]:
    results, undecided = [], [shell]
    for position, (condition, body) in enumerate(node.branches, 1):
        remainder = tree.If(node.branches[position:], node.otherwise)
        tested = evaluator.run(condition, undecided, replace(frame, is_tested=True))
        succeeded, undecided = evaluator.branch(tested, remainder, frame)
        results += evaluator.run(body, succeeded, frame)
    undecided = [each.ending(OK) for each in undecided]
    return results + (evaluator.run(node.otherwise, undecided, frame) if node.otherwise else undecided)


def _case(expander: Expander, node: tree.Case) -> list[Shell]:
    subject = expander.text(node.subject)
    results: list[Shell] = []
    falling: list[Shell] = []
    is_open = True
    for words, body, ending in node.arms:
        choices = [expander.pattern(word) for word in words]
        is_certain = is_known(subject + "".join(choices)) and not any("(" in choice for choice in choices)
        is_match = "*" in choices or (
            is_certain and patterns.matches_any(map(patterns.glob, choices), subject)
        )
        entering = [*falling, expander.shell] if is_open and (is_match or not is_certain) else falling
        ends = expander.evaluator.run(body, entering, expander.frame)
        falling, results = (ends, results) if ending == ";&" else ([], results + ends)
        is_open = is_open and (not is_match or ending == ";;&")
    if is_open:
        falling = [*falling, expander.shell.ending(OK)]
    return results + falling
