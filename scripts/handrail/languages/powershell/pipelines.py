"""Follow PowerShell's pipelines, with the values of its variables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from handrail.effects.markers import DOWNLOAD, SECRET, UNKNOWN, is_known, quote
from handrail.languages import cmd, windows
from handrail.languages.powershell import cmdlets
from handrail.languages.powershell.names import KEYWORDS, OTHER_DRIVES
from handrail.languages.powershell.parameters import Argument, Parameters, cmdlet_name
from handrail.languages.powershell.syntax import Command, Element, Piece, Pipeline, UnbalancedError, parse
from handrail.languages.process import Process
from handrail.languages.script import Script
from handrail.languages.strings import concatenate, for_shell, parent, plain

_PARAMETER = re.compile(r"-[A-Za-z]\w*:?")
_CHECK = re.compile(r"(?is)&&|\|\| (?:exit|throw|return)|if.*(?:\$\?|lastexitcode|test-path)")
# A filter that picks processes by nothing but their name.
_BY_NAME = re.compile(r"(?i)(?:_ \.)?(?:process)?name -(?:eq|like|match) \*?([\w.*]+)")
_SAME_PATH = re.compile(r"\.(?:fullname|path|content|id|tostring|trim)\b", re.IGNORECASE)


class Pipelines:
    def __init__(self, process: Process) -> None:
        self._script = script = Script(process)
        self._is_checked = False  # Whether what follows this pipeline depends on its success.
        self._variables = {"null": [""], "true": ["true"], "false": ["false"], "args": [*process.arguments]}
        self._variables |= {"home": [script.home], "psscriptroot": [parent(script.path)]}

    def run_code(self, code: str) -> None:
        self._script.admit(code)
        try:
            self._run_all(parse(code))
        except UnbalancedError:
            self._script.cannot_parse("PowerShell")

    def _run_all(self, pipelines: Sequence[Pipeline]) -> list[str]:
        values, outer = [], self._is_checked
        for index, pipeline in enumerate(pipelines):
            if body := _caught_block(pipelines[index : index + 2]):
                self._script.process.ignoring_failure(partial(self._run_all, body))
                self._statement(pipeline[0][2:])
            elif pipeline[0][0][0].kind != "operator":
                self._is_checked = _checks_success(pipelines[index + 1 : index + 3])
                values += self._run_pipeline(pipeline)
        self._is_checked = outer
        return values

    def _run_pipeline(self, pipeline: Pipeline) -> list[str]:
        name, first = _assignment(pipeline[0])
        values: list[str] = []
        feeders: list[list[str]] = []  # The native programs that wrote the values.
        for command in filter(None, [first, *pipeline[1:]]):
            command, redirects = _without_redirects(command)
            before = len(feeders)
            values = self._run_command(command, values, feeders) if command else []
            if len(feeders) == before:
                feeders.clear()
            for operator, target in redirects:
                for path in filter(None, self._evaluate(target)):
                    cmdlets.write(
                        self._script, windows.as_path(self._script, path), values, operator.endswith(">>")
                    )
        if name:
            self._variables[name] = values
        return [] if name else values

    def _run_command(self, command: Command, piped: list[str], feeders: list[list[str]]) -> list[str]:
        head = command[0][0]
        is_invoked = head.kind == "bare" and head.text in ("&", ".", "return") and len(command[0]) == 1
        if is_invoked and len(command) > 1:
            command = command[1:]
        elif head.kind != "bare" or head.text[0] in "[-!" or head.text.isdigit():
            return self._expression(command)
        elif head.text.lower() in KEYWORDS and not piped:
            return self._statement(command)
        program = (self._evaluate(command[0]) or [UNKNOWN])[0]
        cmdlet = cmdlet_name(program)
        self._variables["_"] = piped or self._variables.get("_", [UNKNOWN])
        arguments = [self._argument(element) for element in command[1:]]
        if (
            cmdlet == "where-object"
            and piped == ["*"]
            and (named := _BY_NAME.fullmatch(_spelled(command[1:])))
        ):
            return [named[1]]
        if cmdlet:
            return self._run_cmdlet(cmdlet, arguments, piped)
        if DOWNLOAD in program:
            self._script.run_download()
        elif UNKNOWN not in program:
            name = windows.program_name(self._script, program)
            return self._run_native([name, *_as_typed(command[1:], arguments)], piped, feeders)
        return [UNKNOWN]

    def _run_native(self, argv: list[str], piped: list[str], feeders: list[list[str]]) -> list[str]:
        if argv[0].lower() == "cmd":
            cmd.run(self._script, argv[1:])
            return [UNKNOWN]
        feeders.append(argv)
        self._script.spend(sum(len(each) for feeder in feeders for each in feeder) // 100)
        self._script.stops_on_failure = self._is_checked
        if len(feeders) > 1:  # Between native programs, a pipe is the same as the shell's.
            self._script.run_shell(" | ".join(map(for_shell, feeders)))
        else:
            has_input = piped and UNKNOWN not in piped
            self._script.run_program(argv, " ".join(self._script.expand(*piped)) + "\n" if has_input else "")
        return [DOWNLOAD if argv[0] in ("curl", "wget") else UNKNOWN]

    def _run_cmdlet(self, cmdlet: str, arguments: list[Argument], piped: list[str]) -> list[str]:
        given = Parameters(self._script, arguments, piped)
        if "whatif" in given.named:
            return []
        action = given.named.get("erroraction") or self._variable("erroractionpreference")
        self._script.stops_on_failure = self._is_checked or "".join(action).lower() in ("stop", "1")
        if cmdlet == "get-childitem" and "".join(given.rest()).lower().rstrip("\\*") == "env:":
            return [f"API_KEY={SECRET}"]  # It stands for the whole environment.
        if cmdlet == "invoke-expression":
            self._run_texts(given.take("command") or piped)
        elif cmdlet == "start-process":
            program, rest = given.take("filepath"), given.take("argumentlist")
            self.run_code(plain(" ".join(["&", *map(quote, program), *rest])))
        elif cmdlet in cmdlets.CMDLETS and not _names_other_drive(arguments):
            output = cmdlets.CMDLETS[cmdlet](self._script, given)
            return [UNKNOWN] if output is None else output
        elif cmdlet not in ("foreach-object", "where-object"):
            names = filter(is_known, piped) if cmdlet == "stop-process" else ()
            self._script.run_program(
                [cmdlet, *(word for each in arguments for word in _lowered(each)), *names]
            )
        return [DOWNLOAD if DOWNLOAD in "".join(piped) else UNKNOWN]

    def _run_texts(self, texts: list[str]) -> None:
        for text in texts:
            if DOWNLOAD in text:
                self._script.run_download()
            else:
                self.run_code(plain(text))

    def _statement(self, command: Command) -> list[str]:
        for piece in (piece for element in command for piece in element):
            header = piece.pipelines[0][0] if piece.kind == "(" and piece.pipelines else []
            if len(header) > 2 and header[1][0].text.lower() == "in":
                values = self._run_pipeline([header[2:], *piece.pipelines[0][1:]])
                self._variables[header[0][0].text.lower()] = values
            else:
                self._run_all(piece.pipelines)
        return []

    def _expression(self, command: Command) -> list[str]:
        operands = [self._evaluate(element) for element in command]
        if len(operands) == 1:
            return operands[0]
        if all(len(operand) == 1 for operand in operands) and all(each == ["+"] for each in operands[1::2]):
            return [concatenate(*(operand[0] for operand in operands[::2]))]
        return [UNKNOWN]

    def _argument(self, element: Element) -> Argument:
        first = element[0]
        match = _PARAMETER.match(first.text) if first.kind == "bare" else None
        if match and match[0].endswith(":"):
            rest = [first._replace(text=first.text[match.end() :]), *element[1:]]
            return Argument(self._evaluate(rest), match[0][1:].lower())
        is_parameter = match and match[0] == first.text and len(element) == 1
        return Argument(self._evaluate(element), first.text[1:].lower() if is_parameter else "")

    def _evaluate(self, element: Element) -> list[str]:
        """An element is a list, separated by commas."""
        items: list[Element] = [[]]
        for piece in element:
            if piece.kind == ",":
                items.append([])
            else:
                items[-1].append(piece)
        return [value for item in items if item for value in self._evaluate_item(item)]

    def _evaluate_item(self, pieces: Element) -> list[str]:
        values = self._piece(pieces[0])
        for previous, piece in zip(pieces, pieces[1:]):
            following = self._piece(piece)
            if piece.text == "(" and previous.kind == "bare":
                values = self._method(previous.text.lower(), values, following)
            elif piece.kind == "bare" and piece.text[0] in ".[" and previous.kind in ("variable", "("):
                values = values if _SAME_PATH.fullmatch(piece.text) else [UNKNOWN]
            else:
                values = [concatenate(left, right) for left in values for right in following]
            self._script.spend(len(values) * (len(following) + 1))
        return values

    def _method(self, name: str, owner: list[str], arguments: list[str]) -> list[str]:
        if name.endswith(("downloadstring", "getstringasync")):
            return [DOWNLOAD]
        if name.endswith(("io.directory]::delete", "io.file]::delete")) and arguments:
            self._script.delete(windows.as_path(self._script, arguments[0]), "true" in arguments[1:])
        if name.endswith("scriptblock]::create"):
            return arguments
        return owner if _SAME_PATH.fullmatch(name) else [UNKNOWN]

    def _piece(self, piece: Piece) -> list[str]:
        self._script.spend()
        if piece.kind == "variable":
            values = self._variable(piece.text)
            self._script.spend(len(values))
            return values
        if piece.kind not in ("(", "{"):
            return [piece.text]
        if piece.text == "@{":  # A hash table's keys are no commands.
            return [UNKNOWN]
        values = self._run_all(piece.pipelines)
        return values if piece.kind == "(" and values else [UNKNOWN]

    def _variable(self, name: str) -> list[str]:
        scope, _, rest = name.lower().rpartition(":")
        if name.lower() in self._variables:
            return self._variables[name.lower()]
        if scope == "env":
            return [windows.variable(self._script, name[4:])]
        if rest == "pwd":
            return [self._script.cwd]
        return self._variables.get("_" if rest == "psitem" else rest, [UNKNOWN])


def _checks_success(following: Sequence[Pipeline]) -> bool:
    """As `&& ...`, `|| exit` and `if ($?)` do."""
    heads = [pipeline[0] for pipeline in following]
    text = " ".join(_text(head[:2]) for head in heads[: 2 if heads and _text(heads[0]) == "||" else 1])
    return bool(_CHECK.match(text))


def _caught_block(pipelines: Sequence[Pipeline]) -> Sequence[Pipeline]:
    """The body of a `try` after whose failure the script goes on. The `catch` may be on the next line."""
    command = pipelines[0][0]
    if len(command) < 2 or _text(command[:1]).lower() != "try":
        return ()
    handlers = command[2:] or pipelines[-1][0]
    blocks = (piece.pipelines for element in handlers for piece in element)
    heads = {_text(each[0][:1]).lower() for block in blocks for each in block}
    return command[1][0].pipelines if heads.isdisjoint(("exit", "throw", "return")) else ()


def _text(command: Command) -> str:
    pieces = (piece for element in command for piece in element)
    return "".join(p.text + "".join(_text(each[0]) for each in p.pipelines) for p in pieces)


def _assignment(command: Command) -> tuple[str, Command]:
    """The variable that the command starts by assigning, if any, and what is left of the command."""
    target, *rest = command
    if target[0].kind != "variable":
        return "", command
    value, *others = [target[1:], *rest] if target[1:] or not rest else rest
    if value[:1] != [Piece("bare", "=")]:
        return "", command
    return target[0].text.lower(), list(filter(None, [value[1:], *others]))


def _without_redirects(command: Command) -> tuple[Command, list[tuple[str, Element]]]:
    kept, redirects = [], []
    elements = iter(command)
    for element in elements:
        if element[0].kind == "redirect":
            redirects.append((element[0].text, next(elements, [])))
        else:
            kept.append(element)
    return kept, redirects


def _as_typed(elements: Command, arguments: list[Argument]) -> list[str]:
    return [
        element[0].text + value if parameter.endswith(":") else value
        for element, (values, parameter) in zip(elements, arguments)
        for value in values
    ]


def _lowered(argument: Argument) -> list[str]:
    if argument.parameter.endswith(":"):
        return ["".join([f"-{argument.parameter}", *argument.values])]
    return [f"-{argument.parameter}"] if argument.parameter else argument.values


def _names_other_drive(arguments: list[Argument]) -> bool:
    return any(value.lower().startswith(OTHER_DRIVES) for values, _ in arguments for value in values)


def _spelled(command: Command) -> str:
    """Its words, with those inside its blocks and quotes."""
    pieces = (piece for element in command for piece in element)
    inner = (
        [piece.text] if not piece.pipelines else [_spelled(each) for line in piece.pipelines for each in line]
        for piece in pieces
    )
    return " ".join(word for words in inner for word in words if word)
