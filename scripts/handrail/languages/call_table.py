"""A language's syntax, and the names in its library with the model in code/library/ that each follows.

a.b      a qualified name
.b       a method of a value that is at least partly known
*.b      a method of anything
<rows>   a query that has no condition
"""

from __future__ import annotations

from handrail.base.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal, TypeVar

    from handrail.base.rules import Language

    ModelName = Literal[
        "run", "run_words", "run_named", "run_program", "run_code", "pipe", "remove", "remove_tree",
        "remove_directory", "remove_contents", "remove_each", "remove_each_tree", "edit", "redirect", "copy",
        "copy_tree", "copy_new_tree", "open_archive", "unpack",
        "truncate", "write", "read", "open_file", "open_handle", "close", "move", "replace_or_move",
        "change_directory", "connect", "throwaway_database", "sql", "query", "every_row", "delete_rows",
        "delete_unless_filtered", "delete_unless_scoped", "delete_documents", "drop_tables", "drop_if_forced",
        "drop_collection", "drop_if_bare", "flush_keys", "download", "http_delete", "route", "aws_session",
        "aws_client", "join", "resolve", "resolve_url", "parent", "parents", "expand_user", "expand_path",
        "home", "working_directory", "temporary", "environment", "environment_variable", "script",
        "script_directory", "arguments", "script_and_arguments", "program_script_and_arguments",
        "main_module", "python", "glob", "glob_in", "glob_below", "glob_at_home", "list_names", "list_paths",
        "walk", "exists", "load", "same", "true", "false", "negate", "equal", "differ", "either", "contains",
        "is_in", "ends_with", "concatenate", "add", "items", "append", "extend", "forget", "rest",
        "join_items", "split", "split_command", "quote", "format_braces", "format_percent", "each", "select",
        "map_named", "then", "declare_argument", "parse_arguments", "serialize",
    ]  # fmt: skip
    QuoteStyle = Literal["raw", "escaped", "template", "command", "words", "pattern", "substitution"]
    Meaning = TypeVar("Meaning")

# What the parsers write, in every language.
_OPERATORS: dict[ModelName, str] = {
    "concatenate": "<template>",
    "load": "<import>",
    "quote": "<quote>",
    "rest": "<rest>",
    "is_in": "<in>",
    "true": "<true>",
    "false": "<false>",
    "negate": "!",
    "equal": "==",
    "differ": "!=",
    "either": "||",
}
_NEVER = "(?!)"


class Table(Fields):
    """Names that mean the same stand in one string."""

    language: Language
    effects: Mapping[ModelName, str]  # calls that do something; only code that mentions one is parsed
    values: Mapping[ModelName, str]  # calls that give a value
    properties: Mapping[ModelName, str]  # values that need no parentheses
    stops_on_error: str = ""  # a regex for code that goes no further if a copy or a move fails

    # The languages other than Python share a parser. These say how each differs: first, four regexes.
    comment: str = _NEVER
    name: str = _NEVER
    interpolation: str = _NEVER
    heredoc: str = _NEVER
    definition: str = ""  # the word that starts a function
    quotes: Mapping[str, QuoteStyle] = {}
    quote_operators: Mapping[QuoteStyle, str] = {}  # such as Perl's qq
    has_local_assignment: bool = False
    has_arrows: bool = False  # x => y is a function
    has_bare_calls: bool = False  # system "ls"
    has_end: bool = False  # blocks close with `end`
    has_print_statement: bool = False  # with redirections and adjacent values
    has_sigils: bool = False  # $name; a dot concatenates, and only ; ends a statement
    has_topic: bool = False  # $_, @_ and <*.log>

    def calls(self) -> dict[str, ModelName]:
        return by_name(_OPERATORS) | by_name(self.values) | by_name(self.effects)

    def mentions_effect(self, code: str) -> bool:
        """Whatever the aliases, each part of a dotted name is spelled out somewhere."""
        if "/graphql" in code and "mutation" in code:  # Only then is a request more than a download.
            return True
        names = (reversed(name.split(".")) for name in by_name(self.effects))
        return any(all(part in code for part in name if not part.startswith(("*", "<"))) for name in names)


def by_name(names: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {name: meaning for meaning, listed in names.items() for name in listed.split()}
