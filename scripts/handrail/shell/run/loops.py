"""Loops. One is followed round by round while its course is known, and then once for all other rounds."""

from __future__ import annotations

from handrail.base.fields import replace
from handrail.effects.listings import Items
from handrail.effects.markers import UNKNOWN, is_known
from handrail.shell.expand.expander import Expander
from handrail.shell.run import saves
from handrail.shell.state import EITHER, merge
from handrail.shell.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.shell.evaluator import Evaluator
    from handrail.shell.state import Frame, Shell

MAX_ROUNDS = 200
# Loops in loops multiply their rounds.
MAX_CALLS_TO_UNROLL = 5_000
_FEW_ITEMS = 8


def repeat(evaluator: Evaluator, node: tree.Loop, shell: Shell, frame: Frame) -> list[Shell]:
    """`while`, `until` and `for ((...))`."""
    start, condition, step = _clauses(node)
    results, shells = [], evaluator.run(start, [shell], replace(frame, is_tested=True))
    is_last = False
    for number in range(1, MAX_ROUNDS + 2):
        before = shells
        tested = evaluator.run(condition, shells, replace(frame, is_tested=True))
        entering, leaving = evaluator.branch(tested, None, frame)
        shells, broken = _round(evaluator, node.body, entering, frame)
        shells = evaluator.run(step, shells, replace(frame, is_tested=True))
        results += leaving + broken
        counters = _counters(before, shells)
        # As when options are read.
        uses_arguments = any(_arguments_left(each) < min(map(_arguments_left, before)) for each in shells)
        if not counters:  # `until cp a b` goes round until the save succeeds.
            retried = {each.failed_saves for each in entering} - {each.failed_saves for each in before}
            shells = [each for each in shells if each.failed_saves not in retried]
        if is_last or not (counters or uses_arguments):
            break
        is_open_ended = bool(leaving) and not uses_arguments
        if is_last := is_open_ended or number == MAX_ROUNDS or evaluator.calls > MAX_CALLS_TO_UNROLL:
            shells = _forget(counters, shells)
    return [each if each.jump else each.ending(EITHER) for each in results + shells]


def iterate(expander: Expander, node: tree.For) -> list[Shell]:
    evaluator, names = expander.evaluator, node.variable.split()  # zsh takes several items to a round.
    items = list(expander.shell.positional) if node.words is None else expander.arguments(node.words)
    # Where a glob that matches nothing vanishes, an earlier command may yet make such a file.
    items = items or [word.source for word in node.words or () if "*" in (word.literal or "")]
    results, shells = [], [expander.shell]
    for at in range(0, len(items), len(names)):
        values = (items[at : at + len(names)] + [""] * len(names))[: len(names)]
        is_last = len(items) > (at + _FEW_ITEMS if evaluator.calls > MAX_CALLS_TO_UNROLL else MAX_ROUNDS)
        if is_last:
            values = [evaluator.trace.marker(Items(items[at + n :: len(names)])) for n in range(len(names))]
        entering = [each.assign(dict(zip(names, values))) for each in shells]
        shells, broken = _round(evaluator, node.body, entering, expander.frame)
        if not all(map(is_known, values)) and (counters := _counters(entering, shells)):
            shells, also_broken = _round(evaluator, node.body, _forget(counters, shells), expander.frame)
            broken += also_broken
        results += broken
        if is_last:
            break
    return results + shells


def _clauses(loop: tree.Loop) -> tuple[tree.Node, tree.Node, tree.Node]:
    """What runs before the first round, before each, and after each."""
    condition, nothing = loop.condition, tree.Sequence(())
    clauses: list[list[tree.Part]] = [[]]
    parts = condition.arithmetic.parts if isinstance(condition, tree.Test) and condition.arithmetic else ()
    for part in parts:
        if isinstance(part, tree.Text):
            first, *others = ([tree.Text(text, True)] for text in part.value.split(";"))
            clauses[-1] += first
            clauses += map(list, others)
        else:
            clauses[-1].append(part)
    if len(clauses) != 3:
        return nothing, tree.Pipeline((condition,), negated=True) if loop.until else condition, nothing
    start, test, step = (tree.Test.of_arithmetic(tree.Word(tuple(clause), "")) for clause in clauses)
    return start, test, step


def _round(
    evaluator: Evaluator, body: tree.Node, shells: list[Shell], frame: Frame
) -> tuple[list[Shell], list[Shell]]:
    """The states that reach the next round, and those that leave the loop."""
    ends = evaluator.run(body, shells, frame)
    going_on = [replace(each, jump="") for each in ends if each.jump in ("", "continue")]
    leaving = [
        replace(each, jump="") if each.jump == "break" else each
        for each in ends
        if each.jump not in ("", "continue")
    ]
    return saves.after_step(shells, merge(going_on)), leaving


def _arguments_left(shell: Shell) -> int:
    return len(shell.positional) - shell.options_taken


def _counters(before: list[Shell], after: list[Shell]) -> set[str]:
    """The variables that held a number, and that a round has changed."""
    numbers = {
        name: value
        for shell in before
        for name, value in shell.variables.items()
        if isinstance(value, str) and value.removeprefix("-").isdecimal()
    }
    return {
        name for name, value in numbers.items() if any(each.variables.get(name) != value for each in after)
    }


def _forget(names: set[str], shells: list[Shell]) -> list[Shell]:
    return merge([each.assign(dict.fromkeys(names, UNKNOWN)) for each in shells])
