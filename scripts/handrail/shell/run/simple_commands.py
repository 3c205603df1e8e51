"""One simple command: its words and assignments, then the function, builtin or program."""

from __future__ import annotations

from handrail.base.fields import replace
from handrail.effects.effect import Hazard
from handrail.effects.markers import UNKNOWN, is_assignment
from handrail.shell.evaluator import deeper
from handrail.shell.expand.expander import Expander
from handrail.shell.run import builtins
from handrail.shell.run.call_context import CallContext, run_program
from handrail.shell.run.redirects import redirect
from handrail.shell.state import EITHER, OK, merge
from handrail.shell.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from handrail.programs.call import Value
    from handrail.shell.evaluator import Evaluator
    from handrail.shell.state import Frame, Shell

DECLARERS = ("export", "local", "declare", "typeset", "readonly", "integer")


def run(evaluator: Evaluator, node: tree.Command, shell: Shell, frame: Frame) -> list[Shell]:
    expander = Expander(evaluator, shell, frame)
    if node.words and node.words[0].literal in DECLARERS:
        return [_declare(expander, node)]
    # The words are expanded first: `HOME=x rm $HOME` removes the old home.
    argv = expander.command(node.words)
    outer_variables = expander.shell.variables
    for assignment in node.assignments:
        expander.shell = expander.shell.assign(
            {assignment.name: _value(expander, assignment)}, export=bool(argv)
        )
    shell, frame = redirect(expander, node.redirects)
    if not argv:
        if not node.assignments and [each.operator for each in node.redirects] == ["<"]:
            frame.stdout.extend(frame.stdin)  # as in $(< file)
        return [shell.ending(OK if _is_plain(node) else EITHER)]
    ends = _dispatch(evaluator, argv, shell, frame)
    if node.assignments:
        ends = [_restore(end, [each.name for each in node.assignments], outer_variables) for end in ends]
    return ends


def _dispatch(evaluator: Evaluator, argv: Sequence[str], shell: Shell, frame: Frame) -> list[Shell]:
    if shell.is_zsh and argv[0][:1] == "=" and argv[0][1:]:  # `=rm` is the program's path.
        return run_program(evaluator, [argv[0][1:], *argv[1:]], shell, frame)
    if argv[0] in shell.functions:
        return _call_function(evaluator, argv, shell.functions[argv[0]], shell, frame)
    if argv[0] not in builtins.BUILTINS and (body := evaluator.from_profile(argv[0], shell, frame)):
        return _call_function(evaluator, argv, body, shell, replace(frame, in_script=True))
    while argv[0] in ("command", "builtin"):
        call = evaluator.start(argv, shell, frame)
        if not call.rest or call.is_dry_run:
            frame.stdout.append("".join(call.rest[:1]) + "\n")
            return [shell.ending(EITHER)]
        argv, frame = call.rest, deeper(frame, call)
    assigns = argv[0] == "printf" and len(argv) > 2 and argv[1].startswith("-v")
    if builtin := builtins.assign_printed if assigns else builtins.BUILTINS.get(argv[0]):
        call = evaluator.start(argv, shell, frame)
        return builtin(call, CallContext(evaluator, call, shell, frame))
    return run_program(evaluator, argv, shell, frame)


def _is_plain(node: tree.Command) -> bool:
    """An assignment has the status of the last substitution in it."""
    return not any(
        isinstance(part, tree.Substitution) for each in node.assignments for part in each.value.parts
    )


def _value(expander: Expander, assignment: tree.Assignment) -> Value:
    value = expander.value(assignment.value)
    if assignment.index is None and not assignment.append:
        return value
    old = expander.shell.variables.get(assignment.name, ())
    if assignment.index is not None:
        number = expander.number(assignment.index)
        if number is None or not isinstance(old, tuple) or not isinstance(value, str):
            return UNKNOWN
        at = number - 1 if expander.shell.is_zsh else number
        return (*old[:at], value, *old[at + 1 :]) if 0 <= at <= len(old) else (*old, value, UNKNOWN)
    if isinstance(value, str) and isinstance(old, tuple) and old and expander.shell.is_zsh:
        return (*old, value)
    if isinstance(value, str):
        return expander.shell.text(assignment.name) + value
    return (*([old] if isinstance(old, str) else old), *value)


def _declare(expander: Expander, node: tree.Command) -> Shell:
    assigned: dict[str, Value] = {}
    others = []
    for word in node.words:
        head = word.parts[0] if word.parts else None
        if isinstance(head, tree.Text) and is_assignment(head.value):
            name, _, start = head.value.partition("=")
            parts = (tree.Text(start, head.quoted), *word.parts[1:]) if start else word.parts[1:]
            assigned[name] = expander.value(tree.Word(parts, word.source))
        else:
            others += expander.arguments([word])
    assigned.update(other.partition("=")[::2] for other in others if is_assignment(other))
    names = [*assigned, *filter(str.isidentifier, others[1:])]
    shell, frame = redirect(expander, node.redirects)
    if not names or "-p" in others:  # It prints variables.
        frame.stdout.append(expander.evaluator.start(others, shell, frame))
    if others[0] == "export" or "-x" in others:
        shell = replace(shell, exported=shell.exported.union(names))
        expander.evaluator.trace.exports.update(assigned)
    elif others[0] != "readonly" and "-g" not in others:
        shell = replace(shell, locals=shell.locals.union(names)).assign(
            dict.fromkeys(names, "" if others[0] == "local" else UNKNOWN)
        )
    return shell.assign(assigned).ending(OK)


def _restore(shell: Shell, names: Collection[str], outer: Mapping[str, Value]) -> Shell:
    variables = {name: value for name, value in shell.variables.items() if name not in names}
    return replace(shell, variables={**variables, **{name: outer[name] for name in names if name in outer}})


def _call_function(
    evaluator: Evaluator, argv: Sequence[str], body: tree.Node, shell: Shell, frame: Frame
) -> list[Shell]:
    name, call = argv[0], evaluator.start(argv, shell, frame)
    if name in frame.active:
        if frame.forked and len(call.argv) == 1 and not frame.in_script:
            evaluator.take(shell, Hazard(call, "fork-bomb", f"The function {name} starts itself."))
        return [shell.ending(EITHER)]
    start = replace(shell, positional=tuple(call.argv[1:]), locals=frozenset())
    ends = evaluator.run(body, [start], replace(deeper(frame, call, name), forked=False))
    return merge(
        [
            replace(_restore(end, end.locals, shell.variables).returning_to(shell), locals=shell.locals)
            for end in ends
        ]
    )
