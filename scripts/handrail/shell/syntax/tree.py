"""The syntax tree of a shell command. Nothing in it is expanded, and nothing changes after parsing."""

from __future__ import annotations

from handrail.base.fields import Fields


class Element(Fields):
    def values(self) -> list[object]:
        return [getattr(self, name) for name in self._names]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and type(other) is type(self) and other.values() == self.values()

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(self.values())}"


class Part(Element):
    """A piece of a word."""


class Text(Part):
    """Known characters. Unquoted ones may hold a tilde, braces or a glob."""

    value: str
    quoted: bool


class Parameter(Part):
    """`$name` or `${name[index]<operator>argument}`.

    The operator is as written (`:-`, `%%`, `//`, `:`, `@` and so on), "" for none, "length" for
    `${#name}`, "indirect" for `${!name}` and "invalid" where a quote or an expansion stands in its place.
    The argument is all that follows it.
    """

    name: str
    quoted: bool
    operator: str = ""
    argument: Word | None = None
    index: Word | None = None
    flags: str = ""  # zsh's, as in `${(f)name}` and `$=name`
    inner: Part | None = None  # what zsh takes in place of a name, as in `${${file:t}:r}`


class Substitution(Part):
    """A command inside a word. `opener` is `$(` (for backticks too), `<(` or `>(`."""

    opener: str
    body: Node
    quoted: bool


class Arithmetic(Part):
    expression: Word


class Array(Part):
    """The `(a b)` of `name=(a b)`, in an assignment or an argument of `declare` and its kin."""

    elements: tuple[Word, ...]


class Word(Element):
    parts: tuple[Part, ...]
    source: str

    @property
    def literal(self) -> str | None:
        """The word without its quotes, or None if a part of it needs expanding."""
        texts = [part.value for part in self.parts if isinstance(part, Text)]
        return "".join(texts) if len(texts) == len(self.parts) else None


class Assignment(Element):
    name: str
    value: Word
    append: bool = False
    index: Word | None = None


class Redirect(Element):
    """`descriptor` is as written, or "". A heredoc has the operator `<<` and its body as a quoted target."""

    descriptor: str
    operator: str
    target: Word


class Node(Element):
    """Something that runs."""


class Command(Node):
    assignments: tuple[Assignment, ...]
    words: tuple[Word, ...]
    redirects: tuple[Redirect, ...]


class Pipeline(Node):
    """Two or more stages, or one that is negated."""

    stages: tuple[Node, ...]
    negated: bool = False


class Chain(Node):
    """`first && a || b`: `rest` pairs each operator with the node after it."""

    first: Node
    rest: tuple[tuple[str, Node], ...]


class Sequence(Node):
    """Steps in the current shell, as in `a; b` or `{ a; b; }`. It may be empty."""

    steps: tuple[Node, ...]


class Subshell(Node):
    """`( body )`, or with `background`, `body &` and a coprocess."""

    body: Node
    background: bool = False


class Redirected(Node):
    """A compound statement with redirects."""

    body: Node
    redirects: tuple[Redirect, ...]


class Always(Node):
    """zsh's `{ body } always { cleanup }`."""

    body: Node
    cleanup: Node


class If(Node):
    """`branches` pairs each condition with its body."""

    branches: tuple[tuple[Node, Node], ...]
    otherwise: Node | None


class Loop(Node):
    """`while`, `until` and `for ((...))`, whose condition is a Test."""

    condition: Node
    body: Node
    until: bool = False


class For(Node):
    """`for` and `select`. Without `in`, `words` is None. In zsh, `variable` may be several, with spaces."""

    variable: str
    words: tuple[Word, ...] | None
    body: Node


class Case(Node):
    """Each arm is its patterns, its body, and its ending: `;;`, `;&` or `;;&`."""

    subject: Word
    arms: tuple[tuple[tuple[Word, ...], Node, str], ...]


class Function(Node):
    name: str
    body: Node


class Test(Node):
    """`[[ ... ]]`, with its operators as words too, or `(( ... ))` as one Arithmetic word."""

    words: tuple[Word, ...]

    @staticmethod
    def of_arithmetic(expression: Word) -> Test:
        return Test((Word((Arithmetic(expression),), f"(({expression.source}))"),))

    @property
    def arithmetic(self) -> Word | None:
        word = self.words[0]
        first = word.parts[0] if word.source.startswith("((") else None
        return first.expression if isinstance(first, Arithmetic) else None
