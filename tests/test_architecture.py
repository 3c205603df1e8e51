"""The shape of the code: which way imports flow, and what the hot path loads."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import pytest

from handrail.host.events import EVENTS, fields_of
from handrail.host.payload import ID_FIELDS, TOOL_KINDS
from support.environment import REPOSITORY

PACKAGE = REPOSITORY / "scripts/handrail"
TREES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in sorted(PACKAGE.rglob("*.py"))
}
# A part may import those before it.
ORDER = [
    *"base effects host languages programs shell redaction workspace policy snapshots audit".split(),
    *"install guards runner failed_output cli entrypoints __main__".split(),
]
LIBRARIES = ["bashlex", "detect_secrets", "pathspec", "tomli", "yaml"]
HEAVY = {
    *LIBRARIES,
    *"click collections contextlib dataclasses enum functools hashlib".split(),
    *"json pathlib re subprocess tomllib typing".split(),
}


def nodes():
    """Each module's name, with each node of its syntax tree."""
    return ((module, node) for module, tree in TREES.items() for node in ast.walk(tree))


def literal_import(node):
    """The module in a call such as `import_module("bashlex.yacc")`."""
    is_import = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module")
    return is_import and isinstance(node.args[0], ast.Constant) and node.args[0].value


def imports():
    """Each module with a module that it imports, also in a function or only for types."""
    for module, node in nodes():
        if isinstance(node, ast.Import):
            yield from ((module, alias.name) for alias in node.names)
        elif name := literal_import(node):
            yield module, name
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from ((module, name if name in TREES else node.module) for name in names)


def own_imports():
    return {(module, name) for module, name in imports() if name in TREES}


def rank(module):
    return -1 if module == "handrail" else ORDER.index(module.split(".")[1])


def test_imports_flow_one_way():
    assert {(module, name) for module, name in own_imports() if rank(name) > rank(module)} == set()


def test_there_is_no_import_circle():
    """A shell's grammar is recursive, so the modules of its parser may import each other."""
    graph = TopologicalSorter()
    for pair in own_imports():
        if not all(name.startswith("handrail.shell.syntax") for name in pair):
            graph.add(*pair)
    try:
        graph.prepare()
    except CycleError as error:
        pytest.fail(" <- ".join(error.args[1]))


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_library_has_one_importing_module(library):
    assert len({module for module, name in imports() if name.partition(".")[0] == library}) == 1


def is_computed_import(node):
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    return called == "__import__" or (called.endswith("import_module") and not literal_import(node))


def is_condition(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in ("bool", "any", "all", "isinstance")
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    name = ast.unparse(node).rpartition(".")[2]
    return isinstance(node, (ast.Compare, ast.BoolOp)) or name.startswith(("is_", "has_", "can_"))


def is_product_with_condition(node):
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    return is_product and (is_condition(node.left) or is_condition(node.right))


def is_loop_that_hides_an_if(node):
    is_conditional = isinstance(node, ast.For) and isinstance(node.iter, ast.IfExp)
    return is_conditional and bool(
        {"()", "[]"} & {ast.unparse(node.iter.body), ast.unparse(node.iter.orelse)}
    )


def is_nested_conditional(node):
    parts = ast.iter_child_nodes(node) if isinstance(node, ast.IfExp) else ()
    return any(isinstance(inner, ast.IfExp) for part in parts for inner in ast.walk(part))


# The ids are also keys of the audit format.
PAYLOAD_KEYS = {key for key in fields_of(list(EVENTS)) if "_" in key} - set(ID_FIELDS)


def reads_the_payload(node):
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], (ast.Constant, ast.JoinedStr)):
        return ast.unparse(node.func).endswith(("event.field", "event.text", "event.as_text"))
    if isinstance(node, ast.Constant):
        return str(node.value).partition(".")[0] in PAYLOAD_KEYS
    return isinstance(node, ast.Attribute) and node.attr == "payload"


def names_a_tool(node):
    return isinstance(node, ast.Constant) and node.value in (*TOOL_KINDS, "Bash", "Monitor", "TaskUpdate")


LITERAL_TYPES = [
    (ast.unparse(node.targets[0]), set(ast.literal_eval(node.value.slice)))
    for _, node in nodes()
    if isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("Literal[")
    if isinstance(node.value.slice, ast.Tuple)
]


def has_misspelt_choice(node):
    """mypy checks `work == "edit"`, but accepts `work in ("edit", "stagd")` for its one right word."""
    if not isinstance(node, ast.Compare) or not isinstance(node.comparators[0], ast.Tuple):
        return False
    choices = {each.value for each in node.comparators[0].elts if isinstance(each, ast.Constant)} - {None}
    tested = ast.unparse(node.left)
    name = tested.rpartition(".")[2].title() if "." in tested or tested in ("work", "zone") else ""
    types = [words for alias, words in LITERAL_TYPES if alias == name and words & choices]
    return bool(types) and not any(choices <= words for words in types)


def reads_arguments(node):
    """Without `Call` and `argv`, the types leave a judge no way to a program's words."""
    if isinstance(node, ast.ImportFrom):
        named = {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        return not named.isdisjoint(("handrail.programs.call", "handrail.programs.arguments"))
    return isinstance(node, ast.Attribute) and node.attr == "argv"


def names_a_program(node):
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    return any(isinstance(side, ast.Attribute) and side.attr == "program" for side in sides)


def parses_the_command(node):
    """To quote it, or to look for a value in it, is fine."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return False
    is_parser = node.func.attr.endswith(("split", "splitlines", "partition", "search", "match", "findall"))
    return is_parser and "event.command" in ast.unparse(node).replace("event.command_", "")


JUDGES = ("handrail.guards.", "handrail.workspace.", "handrail.snapshots.", "handrail.audit.")
# Rules and exceptions are written in a program's words, so these compare them with a call's.
MATCHERS = (
    *(f"handrail.guards.tools.{name}" for name in ("matching", "call_conditions", "added_flags")),
    "handrail.guards.exceptions",
)


@pytest.mark.parametrize(
    ("is_fault", "example"),
    [
        (reads_arguments, "'--force' in source.argv"),
        (reads_arguments, "from handrail.programs import call"),
        (names_a_program, "source.program in ('git', 'gh')"),
        (parses_the_command, "event.command.replace(';', ' ').split()"),
        (parses_the_command, "PATCH.search(event.command)"),
    ],
)
def test_a_judge_gets_effects_and_reads_no_arguments(is_fault, example):
    assert any(map(is_fault, ast.walk(ast.parse(example))))
    judges = ((name, node) for name, node in nodes() if name.startswith(JUDGES) and name not in MATCHERS)
    assert [f"{name}:{node.lineno}" for name, node in judges if is_fault(node)] == []


@pytest.mark.parametrize(
    ("is_fault", "example", "allowed_in"),
    [
        # Set-up and the doctor import each package to prove that it works.
        (
            is_computed_import,
            "__import__(name)",
            ("handrail.base.importing", "handrail.install.steps", "handrail.cli.diagnosis"),
        ),
        (is_product_with_condition, "[line] * (count > 1)", ()),
        (is_loop_that_hides_an_if, "for each in found if is_wanted else (): use(each)", ()),
        (is_nested_conditional, "a if b else c if d else e", ()),
        (reads_the_payload, "event.text('prompt')", ("handrail.host.",)),
        (has_misspelt_choice, "rule.action in ('ask', 'denny')", ()),
        (names_a_tool, "'Edit'", ("handrail.host.",)),
    ],
)
def test_the_source_is_free_of(is_fault, example, allowed_in):
    assert any(map(is_fault, ast.walk(ast.parse(example))))
    checked = ((name, node) for name, node in nodes() if not name.startswith(allowed_in))
    faults = [f"{name}:{node.lineno}" for name, node in checked if is_fault(node)]
    assert not faults, "\n".join(faults)


def bash(command):
    return "PreToolUse", {"tool_name": "Bash", "tool_input": {"command": command}}


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        bash("cd src && go test ./... 2>&1 | tail -20"),
        bash("git add -A && git commit -m \"$(cat <<'EOF'\nRetry uploads\nEOF\n)\" && git push"),
        bash("grep -rn retry src/*.py; rm -rf node_modules"),
        ("PreToolUse", {"tool_name": "Edit", "tool_input": {"file_path": "src/app.py"}}),
        (
            "PostToolUse",
            {"tool_name": "Bash", "tool_response": {"stdout": "for key in tokens:\n    use(key)\n"}},
        ),
        ("MessageDisplay", {"delta": "All tests pass.\n", "message_id": "m", "index": 0, "final": True}),
        ("SubagentStart", {}),
    ],
)
def test_the_hot_path_imports_nothing_heavy(dirty, plugin, event, fields):
    plugin.fire(event, **fields)
    loaded = plugin.imports(event, cwd=str(dirty.project), **fields)
    assert "handrail.policy" in loaded
    assert loaded & HEAVY == set()


@pytest.mark.parametrize("command", ["cat src/app.py | head -5", "git status && go test ./..."])
def test_a_usual_result_is_judged_without_the_shells_reader(dirty, plugin, command):
    fields = {**bash(command)[1], "tool_response": {"stdout": "done\n"}, "cwd": str(dirty.project)}
    plugin.fire("PostToolUse", **fields)  # It compiles the policy.
    loaded = plugin.imports("PostToolUse", **fields)
    assert "handrail.guards.secrets.evidence" in loaded
    assert {name for name in loaded if name.startswith(("handrail.shell", "handrail.programs"))} == set()


def test_generated_files_are_current():
    check = (
        "from generate import GENERATED, ROOT;"
        "print([name for name, render in GENERATED.items() if (ROOT / name).read_text('utf-8') != render()])"
    )
    done = subprocess.run(
        [sys.executable, "-c", check], cwd=REPOSITORY / "tools", capture_output=True, text=True
    )
    assert done.stdout == "[]\n", f"Run ./dev run python tools/generate.py\n{done.stderr}"
