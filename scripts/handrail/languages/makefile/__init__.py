"""The shell lines that make would run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from handrail.languages.makefile.expansion import Scope, Variable
from handrail.languages.makefile.functions import stem
from handrail.languages.makefile.reader import Makefile, Rule, logical_lines
from handrail.languages.recipes import recipe_command


def recipes(
    text: str,
    goals: Sequence[str],
    variables: Mapping[str, str],
    include: Callable[[str], str | None],
    environment: Mapping[str, str] = {},
    modified: Callable[[str], float | None] = lambda name: None,
) -> list[str]:
    """`variables` are those of the command line. `include` gives a file's text and `modified` its time,
    or None if there is no such file."""
    makefile = Makefile(variables, goals, include)
    for name, value in environment.items():
        makefile.expander.variables.setdefault(name, Variable(value))
    makefile.read(text)
    build = _Build(makefile, modified)
    for goal in goals or makefile.default_goal():
        build.make(goal.removeprefix("./"), {}, is_goal=True)
    return build.lines


class _Build:
    def __init__(self, makefile: Makefile, modified: Callable[[str], float | None]) -> None:
        self.modified = modified
        self.phony = {name for rule in makefile.rules.get(".PHONY", []) for name in rule.inputs}
        self.remade: set[str] = set()
        self.makefile = makefile
        self.expander = makefile.expander
        self.lines = list(self.expander.commands)
        self.visited: set[str] = set()

    def make(self, target: str, inherited: Scope, is_goal: bool = False) -> None:
        if target in self.visited:
            return
        self.visited.add(target)
        scope = self.makefile.scope_of(target, inherited)
        rules = self._rules(target, is_goal)
        inputs = [name for rule in rules for name in rule.inputs]
        with self.expander.nested():
            for name in [*inputs, *(name for rule in rules for name in rule.order_only)]:
                self.make(name, scope)
        if self._is_current(target, inputs):
            return
        self.remade.add(target)
        for rule in rules:
            if rule.recipe:
                self._run(rule.recipe, {**scope, **_automatic(target, inputs, rule.stem)})

    def _is_current(self, target: str, inputs: list[str]) -> bool:
        time = None if target in self.phony else self.modified(target)
        if time is None or not self.remade.isdisjoint(inputs):
            return False
        return all((self.modified(name) or time) <= time for name in inputs)

    def _rules(self, target: str, is_goal: bool) -> list[Rule]:
        """Those with a recipe come first, as their prerequisites do in make."""
        rules = sorted(self.makefile.rules.get(target, []), key=lambda rule: not rule.recipe)
        if rules and rules[0].recipe:
            return rules
        self.expander.spend(len(self.makefile.patterns))
        matches = [
            rule.for_stem(matched)
            for pattern, rule in self.makefile.patterns
            if rule.recipe and (matched := stem(pattern, target)) and (is_goal or pattern != "%")
            # Only missing files would stop a rule such as `%.js: %.src.js` from chaining for ever.
            if is_goal or not any(stem(pattern, name) for name in rule.inputs)
        ]
        best = sorted(matches, key=lambda rule: len(rule.stem))[:1]
        return best + rules

    def _run(self, recipe: list[str], scope: Scope) -> None:
        expanded = [line for text in recipe for line in logical_lines(self.expander.expand(text, scope))]
        lines = list(filter(None, map(recipe_command, expanded)))
        self.lines += ["\n".join(lines)] if lines and ".ONESHELL" in self.makefile.rules else lines


def _automatic(target: str, inputs: list[str], matched: str) -> Scope:
    values = {"@": target, "*": matched, "<": "".join(inputs[:1]), "+": " ".join(inputs)}
    values["^"] = values["?"] = " ".join(dict.fromkeys(inputs))
    scope = {name: Variable(value) for name, value in values.items()}
    for name in values:
        scope[f"{name}D"] = Variable(f"$(patsubst %/,%,$(dir ${name}))", is_recursive=True)
        scope[f"{name}F"] = Variable(f"$(notdir ${name})", is_recursive=True)
    return scope
