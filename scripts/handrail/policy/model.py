"""The compiled policy, as the guards see it."""

from __future__ import annotations

import marshal
import os

from handrail.base import patterns, rules
from handrail.base.outcome import Finding
from handrail.base.text import name_first, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypedDict, TypeVar

    from handrail.base.rules import Access, CommandRisk, EventRisk, Language
    from handrail.host.payload import Event
    from handrail.redaction.redactor import Redactor
    from handrail.redaction.triggered import SecretTable

    Kind = TypeVar("Kind", bound=rules.Rule)

    class Head(TypedDict):
        """The section that every hook reads."""

        project: str
        start: str
        hash: str
        is_on: bool  # False where the `projects` setting leaves this project out
        settings: dict[str, object]
        watches_turns: bool  # whether a rule has `after-changes`
        notices: list[str]
        held_back: list[str]  # keys of the project's file that wait for trust
        incomplete: list[str]  # rules that wait for a package
        # Layers whose locked rules must be judged without the programs that later layers declare.
        locks_before_programs: list[int]


class Policy:
    def __init__(self, read_section: Callable[[str], bytes | None]) -> None:
        self._read_section = read_section
        self._unpacked: dict[str, Any] = {}
        head: Head = self._section("head")
        self.project = head["project"]
        self.start = head["start"]
        self.hash = head["hash"]
        self.is_on = head["is_on"]
        self.settings = rules.Settings(head["settings"])
        self.watches_turns = head["watches_turns"]
        self._notices = head["notices"]
        self.held_back = head["held_back"]
        self.incomplete = head["incomplete"]
        self.locks_before_programs = head["locks_before_programs"]
        self._redactors: dict[str, Redactor] = {}
        self._unpacked_rules: dict[int, Any] = {}

    def warnings(self, cli_command: Callable[[], str]) -> list[str]:
        """What the user should know of the policy's files."""
        lines = [f"Handrail: {notice}" for notice in self._notices]
        if self.held_back:
            import shlex

            lines.append(
                f"Handrail holds back {shorten(', '.join(self.held_back), 400)} of .claude/handrail.toml, "
                "which would loosen the policy or run something. To review and accept, run in your own "
                f"terminal:\n  {cli_command()} trust --project {shlex.quote(self.start)}"
            )
        if waiting := [rule_id for rule_id in self.incomplete if not rule_id.startswith("secrets/")]:
            lines.append(f"Handrail: until set-up succeeds, {name_first(waiting, 'rule')} cannot be applied.")
        return lines

    def _section(self, name: str) -> Any:
        if name not in self._unpacked:
            packed = self._read_section(name)
            self._unpacked[name] = marshal.loads(packed) if packed else []
        return self._unpacked[name]

    @property
    def names(self) -> rules.Names:
        return rules.Names(self._section("names"))

    def _rules(self, kind: type[Kind], positions: Iterable[int]) -> list[Kind]:
        wanted = list(dict.fromkeys(positions))
        for position in wanted:
            if position not in self._unpacked_rules:
                self._unpacked_rules[position] = kind(self._section(f"rule {position}"))
        return [self._unpacked_rules[position] for position in wanted]

    def _listed(self, kind: type[Kind], name: str) -> list[Kind]:
        return self._rules(kind, (position for _, position in self._section(name)))

    def declarations(self, program: str) -> list[rules.Program]:
        """The `[program.*]` tables that may describe this program."""
        return [rules.Program(table) for name in (program, "*") for table in self._section(f"program {name}")]

    def tools(self) -> list[rules.Tool]:
        return list(map(rules.Tool, self._section("tools")))

    def command_rules(self, program: str, path: str, operands: list[str]) -> list[rules.CommandRule]:
        """The rules with an `argv` that may match this program, with one of these as its subcommand."""
        named = self._section(f"command {program}")
        by_name = [at for subcommands, at in named if not subcommands or not subcommands.isdisjoint(operands)]
        globs = self._section("command by glob")
        by_glob = [at for glob, at in globs if any(patterns.matches(glob, each) for each in (program, path))]
        return self._rules(rules.CommandRule, by_name + by_glob)

    def statement_rules(self, language: Language) -> list[rules.CommandRule]:
        return self._listed(rules.CommandRule, f"language {language}")

    def risk_rules(self, risk: CommandRisk) -> list[rules.CommandRule]:
        return self._listed(rules.CommandRule, f"risk {risk}")

    def event_risk_rules(self, risk: EventRisk) -> list[rules.EventRule]:
        return self._listed(rules.EventRule, f"risk {risk}")

    def task_rules(self) -> list[rules.TaskRule]:
        return self._listed(rules.TaskRule, "task")

    def path_rules(self, access: Access, paths: list[str] | None) -> list[rules.PathRule]:
        """The rules that may match one of these paths; with None, all."""
        holds = "\n".join(paths or ()).lower().__contains__
        entries = self._section(f"path {access}")
        positions = (at for literals, at in entries if paths is None or any(map(holds, literals)))
        return self._rules(rules.PathRule, positions)

    def links(self, access: Access) -> list[tuple[str, str]]:
        """Protected paths that now lead elsewhere, as into a dotfiles repository, and where."""
        bases, paths = self._section(f"protected {access}")
        links = tuple(f"{path}/" for path in paths if os.path.islink(path))
        return [(base, os.path.realpath(base)) for base in bases if f"{base}/".startswith(links)]

    def event_rules(self, event: Event) -> list[rules.EventRule]:
        """The rules that may apply to this event, apart from those with a `risk`."""
        entries = self._section(f"event {event.name}")
        holds = {name: event.as_text(name).lower().__contains__ for name in {gate[0] for gate, _ in entries}}
        positions = (at for (name, literals), at in entries if any(map(holds[name], literals)))
        return self._rules(rules.EventRule, positions)

    def secret_rule(self, rule_id: str) -> rules.SecretRule | None:
        found = self._rules(rules.SecretRule, (at for name, at in self._section("secret") if name == rule_id))
        return found[0] if found else None

    def secret_table(self) -> SecretTable:
        table: SecretTable = self._section("secret table")
        return table

    def redactor(self, session: str) -> Redactor:
        """One for all who judge an event, so that the project's known values are read once."""
        from handrail.redaction.redactor import Redactor

        if session not in self._redactors:
            self._redactors = {session: Redactor(self.secret_table(), self.names, self.project, session)}
        return self._redactors[session]

    @property
    def has_path_exceptions(self) -> bool:
        return any(rules.RuleException(table).paths for table in self._section("exceptions"))

    def exceptions(self, rule: rules.Rule) -> list[rules.RuleException]:
        """The `[except.*]` tables that may lift this rule."""
        return [rules.RuleException(self._section("exceptions")[position]) for position in rule.exceptions]


def is_unattended(policy: Policy | None) -> bool:
    """The variable holds even if no policy could be loaded."""
    variable = os.environ.get("HANDRAIL_UNATTENDED", "").strip().lower()
    return variable not in ("", "0", "false", "no", "off") or bool(policy and policy.settings.unattended)


def finding(rule: rules.Rule, *, detail: str = "", subject: str = "", lifted_by: str = "") -> Finding:
    return Finding(
        rule.id, rule.action, rule.reason, rule.instead, detail, subject, rule.origin, lifted_by, rule
    )
