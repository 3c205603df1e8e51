"""Turn Python's own syntax tree into the shared one."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

from handrail.languages.code import nodes
from handrail.languages.code.nodes import NOTHING, Assign, Block, Branch, Name, Node, Text, operation

_SYMBOLS = {ast.Add: "+", ast.Div: "/", ast.Mod: "%", ast.Not: "!"}
_SYMBOLS |= {ast.Eq: "==", ast.NotEq: "!=", ast.In: "<in>"}


def parse(source: str, known_names: Iterable[str]) -> Node:
    """`known_names` are the qualified names that `from module import *` could bring in."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError, MemoryError) as error:  # The last is how the parser reports depth.
        raise nodes.UnparsableError from error
    return _Converter(known_names).block(tree.body)


class _Converter:
    def __init__(self, known_names: Iterable[str]) -> None:
        self._known_names = known_names
        self._shared: set[str] = set()

    def one(self, node: ast.AST | None) -> Node:
        return _CONVERSIONS.get(type(node), _Converter.opaque)(self, node) if node else NOTHING

    def each(self, children: Iterable[ast.AST | None]) -> list[Node]:
        return [self.one(child) for child in children]

    def block(self, statements: Iterable[ast.AST]) -> Node:
        return Block(self.each(statements))

    def maybe(self, statements: Iterable[ast.AST]) -> Node:
        return Branch(NOTHING, self.block(statements), NOTHING)

    def opaque(self, node: ast.AST) -> Node:
        if type(node).__name__ == "match_case":  # Python 3.9 lacks the class.
            return self.maybe(ast.iter_child_nodes(node))
        return nodes.opaque(*self.each(ast.iter_child_nodes(node)))

    def operation(self, operator: ast.AST, *operands: ast.AST) -> Node:
        return operation(_SYMBOLS.get(type(operator), "<opaque>"), *self.each(operands))

    def constant(self, node: ast.Constant) -> Node:
        if isinstance(node.value, bytes):
            return Text(node.value.decode(errors="replace"))
        if isinstance(node.value, bool):
            return operation("<true>" if node.value else "<false>")
        return NOTHING if node.value is None else Text(str(node.value))

    def subscript(self, node: ast.Subscript) -> Node:
        if isinstance(node.slice, ast.Slice) and not node.slice.upper and not node.slice.step:
            return operation("<rest>", self.one(node.value), self.one(node.slice.lower))
        return nodes.Member(self.one(node.value), self.one(node.slice))

    def call(self, node: ast.Call) -> Node:
        keywords = [(keyword.arg or "", self.one(keyword.value)) for keyword in node.keywords]
        return nodes.Call(self.one(node.func), nodes.with_keywords(self.each(node.args), keywords))

    def dictionary(self, node: ast.Dict) -> Node:
        keys = [str(key.value) if isinstance(key, ast.Constant) else "" for key in node.keys]
        return nodes.Pairs(list(zip(keys, self.each(node.values))))

    def unary(self, node: ast.UnaryOp) -> Node:
        if isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            return Text(f"-{node.operand.value!r}")
        return self.operation(node.op, node.operand)

    def boolean(self, node: ast.BoolOp) -> Node:
        combine = nodes.both if isinstance(node.op, ast.And) else partial(operation, "||")
        return reduce(combine, self.each(node.values))

    def assign(self, value: Node, target: ast.expr | None) -> Node:
        is_shared = isinstance(target, ast.Name) and target.id in self._shared
        return Assign(self.one(target), value, is_local=not is_shared)

    def share(self, node: ast.Global | ast.Nonlocal) -> Node:
        self._shared.update(node.names)
        return NOTHING

    def import_from(self, node: ast.ImportFrom) -> Node:
        prefix, owner = f"{node.module}.", nodes.module(str(node.module))
        names = {alias.asname or alias.name: alias.name for alias in node.names}
        if "*" in names:
            found = (name.removeprefix(prefix) for name in self._known_names if name.startswith(prefix))
            names = {name: name for name in (each.split(".")[0] for each in found)}
        return Block([Assign(Name(alias), nodes.Member(owner, Text(name))) for alias, name in names.items()])

    def import_module(self, node: ast.alias) -> Node:
        name = node.name if node.asname else node.name.split(".")[0]
        return Assign(Name(node.asname or name), nodes.module(name))

    def branch(self, node: ast.If | ast.While) -> Node:
        return Branch(self.one(node.test), self.block(node.body), self.block(node.orelse))

    def loop(self, node: ast.For | ast.AsyncFor) -> Node:
        loop = nodes.Loop(self.one(node.target), self.one(node.iter), self.block(node.body))
        return Block([loop, self.block(node.orelse)])

    def comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Node:
        body = self.one(node.elt)
        for generator in reversed(node.generators):
            for test in generator.ifs:
                body = Branch(self.one(test), body, NOTHING)
            body = nodes.Loop(self.one(generator.target), self.one(generator.iter), body)
        return body

    def attempt(self, node: ast.Try) -> Node:
        body = self.maybe(node.body + node.orelse)
        for handler in node.handlers:
            body = nodes.caught_unless(ast.unparse(handler.body[-1]), body)
        handlers = [self.maybe(handler.body) for handler in node.handlers]
        return Block([nodes.Caught(body) if node.finalbody else body, *handlers, self.block(node.finalbody)])

    def function(self, signature: ast.arguments, body: Iterable[ast.AST]) -> nodes.Function:
        positional = [parameter.arg for parameter in signature.posonlyargs + signature.args]
        defaults = [NOTHING] * (len(positional) - len(signature.defaults)) + self.each(signature.defaults)
        parameters = list(zip(positional, defaults))
        if signature.vararg:
            parameters.append((f"*{signature.vararg.arg}", NOTHING))
        parameters += zip((each.arg for each in signature.kwonlyargs), self.each(signature.kw_defaults))
        return nodes.Function(parameters, self.block(body))

    def class_definition(self, node: ast.ClassDef) -> Node:
        methods = {}
        for member in node.body:
            if isinstance(member, (ast.FunctionDef, ast.AsyncFunctionDef)):
                parameters, body = self.function(member.args, member.body)
                explicit = [parameter for parameter in parameters if parameter[0] not in ("self", "cls")]
                methods[member.name] = nodes.Function(explicit, body)
        return nodes.class_definition(node.name, methods)


_BY_TYPES: dict[tuple[type, ...], Callable[[_Converter, Any], Node]] = {
    (ast.Constant,): _Converter.constant,
    (ast.Name,): lambda to, node: Name(node.id),
    (ast.Attribute,): lambda to, node: nodes.Member(to.one(node.value), Text(node.attr)),
    (ast.Subscript,): _Converter.subscript,
    (ast.Call,): _Converter.call,
    (ast.Starred,): lambda to, node: nodes.Spread(to.one(node.value)),
    (ast.List, ast.Tuple, ast.Set): lambda to, node: nodes.Elements(to.each(node.elts)),
    (ast.Dict,): _Converter.dictionary,
    (ast.JoinedStr,): lambda to, node: nodes.template(*to.each(node.values)),
    (ast.Expr, ast.Await, ast.FormattedValue): lambda to, node: to.one(node.value),
    (ast.With, ast.AsyncWith, ast.Import): lambda to, node: to.block(ast.iter_child_nodes(node)),
    (ast.BinOp,): lambda to, node: to.operation(node.op, node.left, node.right),
    (ast.UnaryOp,): _Converter.unary,
    (ast.BoolOp,): _Converter.boolean,
    (ast.Compare,): lambda to, n: (
        to.opaque(n) if n.ops[1:] else to.operation(n.ops[0], n.left, *n.comparators)
    ),
    (ast.Global, ast.Nonlocal): _Converter.share,
    (ast.Assign,): lambda to, node: reduce(to.assign, node.targets, to.one(node.value)),
    (ast.AnnAssign, ast.NamedExpr): lambda to, node: to.assign(to.one(node.value), node.target),
    (ast.AugAssign,): lambda to, node: to.assign(to.operation(node.op, node.target, node.value), node.target),
    (ast.withitem,): lambda to, node: Assign(to.one(node.optional_vars), to.one(node.context_expr)),
    (ast.alias,): _Converter.import_module,
    (ast.ImportFrom,): _Converter.import_from,
    (ast.If,): _Converter.branch,
    (ast.IfExp,): lambda to, node: Branch(*to.each([node.test, node.body, node.orelse])),
    (ast.While,): lambda to, node: nodes.Loop(NOTHING, NOTHING, to.branch(node)),
    (ast.For, ast.AsyncFor): _Converter.loop,
    (ast.ListComp, ast.SetComp, ast.GeneratorExp): _Converter.comprehension,
    (ast.Try,): _Converter.attempt,
    (ast.Return,): lambda to, node: nodes.Leave(to.one(node.value)),
    (ast.Break, ast.Continue): lambda to, node: nodes.Leave(None),
    (ast.Lambda,): lambda to, node: to.function(node.args, [node.body]),
    (ast.FunctionDef, ast.AsyncFunctionDef): lambda to, n: Assign(Name(n.name), to.function(n.args, n.body)),
    (ast.ClassDef,): _Converter.class_definition,
}
_CONVERSIONS = {kind: conversion for kinds, conversion in _BY_TYPES.items() for kind in kinds}
