"""Follow a script's tree: both arms of an undecided test, and only the functions that are referred to."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Callable, MutableMapping
from typing import TYPE_CHECKING, Any

from handrail.effects.markers import DOWNLOAD, UNKNOWN
from handrail.languages.call_table import Table, by_name
from handrail.languages.code import nodes, values
from handrail.languages.code.library.invocation import Invocation
from handrail.languages.code.library.registry import MODELS
from handrail.languages.code.nodes import Node
from handrail.languages.code.values import Closure, Handle, Items, Record, Reference, Value, as_text
from handrail.languages.process import Process
from handrail.languages.script import Script
from handrail.languages.strings import WILD, known

if TYPE_CHECKING:
    from handrail.languages.call_table import ModelName

# A call below this depth is put off until the end, when its arguments are no longer known.
MAX_CALL_DEPTH = 8
_CHANGE_LIST: tuple[ModelName, ...] = ("append", "extend", "forget")
_TAKE_HANDLE: tuple[ModelName, ...] = ("close", "write")

# The parsers take no markers, so each travels through them as a word.
_MARKER = re.compile("[\ud800-\udbff]")
_MARKER_WORD = re.compile(r"_marker_(d[89ab][0-9a-f]{2})_")


class _Frame:
    def __init__(self, scope: values.Scope) -> None:
        self.scope = scope
        self.results: list[Value] = []
        self.has_left = False
        self.file_test: Value | None = None  # What the files of the current loop have been put to.


class Evaluator:
    def __init__(self, table: Table, process: Process) -> None:
        self.script = Script(process)
        self.code = ""
        self.raises_errors = True
        self.glob_uses = 0
        self.handles: list[Handle] = []
        self.declared_arguments: list[Invocation] = []
        self._table = table
        self._calls, self._properties = table.calls(), by_name(table.properties)
        self._changes: list[tuple[MutableMapping[str, Value], str]] = []  # Those that may yet be doubted.
        self._frame = _Frame(ChainMap())
        self._methods: dict[str, Value] = {}
        self._referred: list[Closure] = []
        self._active: list[Closure] = []
        self._started: set[int] = set()
        self._results: dict[object, Value] = {}

    def follow(self, code: str) -> None:
        self.code = code
        self.raises_errors = bool(re.search(self._table.stops_on_error, code))
        self.run_code(code)
        # click and its like call the function that the first argument names.
        for argument in self.script.process.arguments[:1]:
            self._refer(self._frame.scope.get(argument.replace("-", "_"), UNKNOWN))
        for closure in self._referred:  # The list grows meanwhile.
            if id(closure.function) not in self._started:
                self._enter(closure, [UNKNOWN] * len(closure.function.parameters))
        for handle in self.handles:
            if not handle.is_written:
                self.script.cwd = handle.cwd
                self.script.empty(handle.path)

    def run_code(self, code: str) -> None:
        self.script.admit(code)
        try:
            self._evaluate(self._parse(_MARKER.sub(lambda marker: f"_marker_{ord(marker[0]):x}_", code)))
        except nodes.UnparsableError:
            if self._table.mentions_effect(code):
                self.script.cannot_parse(self._table.language)

    def _parse(self, code: str) -> Node:
        if self._table.language == "python":
            from handrail.languages.code import python_parser

            return python_parser.parse(code, self._calls)
        from handrail.languages.code import parser

        return parser.parse(code, self._table)

    def leave_out(self, given: list[Value]) -> None:
        self._started.update(id(value.function) for value in given if isinstance(value, Closure))

    def _evaluate(self, node: Node) -> Value:
        self.script.spend()
        return _EVALUATORS[type(node)](self, node)

    def _evaluate_all(self, children: list[Node]) -> list[Value]:
        given: list[Value] = []
        for child in children:
            value = self._evaluate(child)
            given += values.as_items(value) if isinstance(child, nodes.Spread) else [value]
        return given

    def _refer(self, value: Value) -> Value:
        if isinstance(value, Closure):
            self._referred.append(value)
        return value

    def _name(self, node: nodes.Name) -> Value:
        value = self._frame.scope.get(node.name)
        if value is None:
            return self._reference(node.name)
        if isinstance(value, str) and WILD in value:
            self.glob_uses += 1
            return value if self._frame.file_test is None else values.narrow(value, self._frame.file_test)
        return self._refer(value)

    def _reference(self, name: str) -> Value:
        model = self._properties.get(name)
        return self._invoke(model, []) if model else Reference(name)

    def _look_up(self, owner: Value, key: str) -> Value:
        name = known(key) or ""
        if owner == values.ENVIRONMENT:
            return self.script.variable(name)
        if isinstance(owner, values.Client) or owner in (DOWNLOAD, values.THROWAWAY_DATABASE):
            return owner
        if isinstance(owner, Record):
            return self._refer(dict(owner.entries).get(name, UNKNOWN) if name else UNKNOWN)
        if isinstance(owner, Items):
            indexes = range(-len(owner.items), len(owner.items))
            return next((owner.items[index] for index in indexes if str(index) == name), UNKNOWN)
        if model := _method(self._properties, owner, name):
            return self._invoke(model, [owner])
        if isinstance(owner, Reference):
            if subscript := self._calls.get(f"{owner.name}.[]"):
                return self._invoke(subscript, [key])
            if name not in self._methods or f"{owner.name}.{name}" in self._calls:
                return self._reference(f"{owner.name}.{name}")
        return self._refer(self._methods.get(name, UNKNOWN))

    def _call(self, node: nodes.Call) -> Value:
        if isinstance(node.callee, nodes.Member):
            return self._call_method(node.callee, node.arguments)
        callee = self._evaluate(node.callee)
        result = self.apply(callee, self._evaluate_all(node.arguments))
        if isinstance(callee, Reference) and self._calls.get(callee.name) == "open_handle":
            # Perl's open assigns to its first argument, which may also declare the variable.
            for first in node.arguments[:1]:
                self._bind(first.target if isinstance(first, nodes.Assign) else first, result, is_local=True)
        return result

    def _call_method(self, method: nodes.Member, arguments: list[Node]) -> Value:
        owner, key = self._evaluate(method.owner), as_text(self._evaluate(method.key))
        given, name = self._evaluate_all(arguments), known(key) or ""
        if isinstance(owner, Reference) and (model := self._calls.get(f"{owner.name}.{name}")):
            return self._invoke(model, given)
        if owner == values.THROWAWAY_DATABASE or (owner == DOWNLOAD and name != "then"):
            return owner
        if isinstance(owner, values.Client):
            values.mark_written(*given)
            self.script.process.act_like([*owner.argv, name.replace("_", "-")], self.script.cwd)
            return owner
        if model := _method(self._calls, owner, name):
            result = self._invoke(model, [owner, *given])
            if model in _CHANGE_LIST and isinstance(method.owner, nodes.Name):
                self._bind(method.owner, result, is_local=False)
            # A method of anything may just as well be the script's own.
            if name not in self._methods or f"*.{name}" not in self._calls:
                return result
        values.mark_written(owner)
        return self.apply(self._look_up(owner, key), given)

    def apply(self, callee: Value, given: list[Value]) -> Value:
        if isinstance(callee, Closure) and callee not in self._active and len(self._active) < MAX_CALL_DEPTH:
            return self._enter(callee, given)
        if isinstance(callee, Reference) and callee.name in self._calls:
            return self._invoke(self._calls[callee.name], given)
        values.mark_written(callee, *given)
        return UNKNOWN

    def _invoke(self, model: ModelName, given: list[Value]) -> Value:
        self.script.spend(sum(len(values.as_items(value)) for value in given))
        if model not in _TAKE_HANDLE:
            values.mark_written(*given)
        result = MODELS[model](Invocation(self, given))
        return UNKNOWN if result is None else result

    def _enter(self, closure: Closure, given: list[Value]) -> Value:
        key = (closure, self.script.cwd, *map(_fingerprint, given))
        if key not in self._results:
            self._started.add(id(closure.function))
            self._active.append(closure)
            outer, self._frame = self._frame, _Frame(closure.scope.new_child())
            self._bind_parameters(closure.function, given)
            last = self._evaluate(closure.function.body)
            if not self._frame.has_left:
                self._frame.results.append(last)
            self._results[key] = values.merge(self._frame.results)
            self._frame = outer
            self._active.pop()
        return self._results[key]

    def _bind_parameters(self, function: nodes.Function, given: list[Value]) -> None:
        names = [name for name, _ in function.parameters]
        last = given[-1] if given else None
        keywords = dict(last.entries) if isinstance(last, Record) else {}
        positional = given[:-1] if keywords.keys() & set(names) else given
        for index, (name, default) in enumerate(function.parameters):
            if name.startswith("*"):
                value: Value = Items(tuple(positional[index:]))
                positional = []
            elif index < len(positional):
                value = positional[index]
            else:
                value = keywords[name] if name in keywords else self._evaluate(default)
            self._frame.scope[name.lstrip("*")] = value

    def _assign(self, node: nodes.Assign) -> Value:
        if isinstance(node.value, nodes.Function) and isinstance(node.target, nodes.Name):
            value: Value = Closure(node.value, self._frame.scope)
        else:
            value = self._evaluate(node.value)
        self._bind(node.target, value, node.is_local)
        return value

    def _bind(self, target: Node, value: Value, is_local: bool) -> None:
        if isinstance(target, nodes.Name) and target.name.startswith("."):
            self._methods[target.name[1:]] = value
        elif isinstance(target, nodes.Name):
            name, scopes = target.name, self._frame.scope.maps
            holder = next((scope for scope in scopes if not is_local and name in scope), scopes[0])
            is_change = not values.is_same(holder.get(name, value), value)
            if is_change and not isinstance(value, (Closure, Handle)):
                self._changes.append((holder, name))
            holder[name] = value
        elif isinstance(target, nodes.Elements):
            for index, element in enumerate(target.elements):
                self._bind(element, self._look_up(value, str(index)), is_local)
        elif isinstance(target, nodes.Pairs):
            for key, element in target.pairs:
                self._bind(element, self._look_up(value, key), is_local)
        elif isinstance(target, nodes.Member):
            values.mark_written(value)
            if isinstance(self._evaluate(target.owner), (Items, Record)):
                self._bind(target.owner, UNKNOWN, is_local=False)

    def _doubt_since(self, mark: int) -> None:
        """These assignments may not have happened."""
        for holder, name in self._changes[mark:]:
            holder[name] = UNKNOWN
        del self._changes[mark:]

    def _block(self, node: nodes.Block) -> Value:
        for statement in node.statements:  # Most of these languages allow a call above the definition.
            if isinstance(statement, nodes.Assign) and isinstance(statement.value, nodes.Function):
                self._assign(statement)
        value: Value = UNKNOWN
        for statement in node.statements:
            if not self._frame.has_left:
                value = self._evaluate(statement)
        return value

    def _branch(self, node: nodes.Branch) -> Value:
        uses = self.glob_uses
        test = self._evaluate(node.test)
        if (holds := values.truth(test)) is not None:
            return self._evaluate(node.then if holds else node.otherwise)
        frame, picks_files = self._frame, self.glob_uses > uses
        outer_test, given, exits = frame.file_test, [], []
        mark = len(self._changes)
        for arm, file_test in ((node.then, test), (node.otherwise, UNKNOWN)):
            frame.file_test = file_test if picks_files and outer_test != UNKNOWN else outer_test
            given.append(self._evaluate(arm))
            exits.append(frame.has_left)
            frame.has_left = False
        self._doubt_since(mark)
        frame.has_left = all(exits)
        frame.file_test = UNKNOWN if picks_files and any(exits) else outer_test
        return values.merge(given)

    def _caught(self, node: nodes.Caught) -> Value:
        given: list[Value] = []
        self.script.process.ignoring_failure(lambda: given.append(self._evaluate(node.body)))
        return values.merge(given)

    def _loop(self, node: nodes.Loop) -> Value:
        iterable = self._evaluate(node.iterable)
        frame, given = self._frame, []
        outer_test, mark = frame.file_test, len(self._changes)
        items = iterable.items if isinstance(iterable, Items) else (UNKNOWN,)
        for item in items:
            self._bind(node.target, item, is_local=True)
            given.append(self._evaluate(node.body))
            frame.has_left, frame.file_test = False, outer_test
        if UNKNOWN in items:
            self._doubt_since(mark)
        return values.bounded(*given)

    def _leave(self, node: nodes.Leave) -> Value:
        if node.value is not None:
            self._frame.results.append(self._evaluate(node.value))
        self._frame.has_left = True
        return UNKNOWN


def _method(models: dict[str, ModelName], owner: Value, name: str) -> ModelName | None:
    is_known = owner != UNKNOWN and not isinstance(owner, (Reference, Closure, Record))
    return (models.get(f".{name}") if is_known else None) or models.get(f"*.{name}")


def _fingerprint(value: Value) -> object:
    """Nested lists can share their items, which makes hashing them exponential."""
    if not isinstance(value, (Items, Record)):
        return value
    entries = enumerate(value.items) if isinstance(value, Items) else value.entries
    return tuple((key, item if isinstance(item, (str, bool)) else object()) for key, item in entries)


_EVALUATORS: dict[type, Callable[[Evaluator, Any], Value]] = {
    nodes.Text: lambda _, node: _MARKER_WORD.sub(lambda word: chr(int(word[1], 16)), node.text),
    nodes.Elements: lambda self, node: values.bounded(*self._evaluate_all(node.elements)),
    nodes.Pairs: lambda self, node: Record(tuple((key, self._evaluate(value)) for key, value in node.pairs)),
    nodes.Spread: lambda self, node: self._evaluate(node.value),
    nodes.Function: lambda self, node: self._refer(Closure(node, self._frame.scope)),
    nodes.Name: Evaluator._name,
    nodes.Member: lambda self, n: self._look_up(self._evaluate(n.owner), as_text(self._evaluate(n.key))),
    nodes.Call: Evaluator._call,
    nodes.Assign: Evaluator._assign,
    nodes.Block: Evaluator._block,
    nodes.Branch: Evaluator._branch,
    nodes.Caught: Evaluator._caught,
    nodes.Loop: Evaluator._loop,
    nodes.Leave: Evaluator._leave,
}
