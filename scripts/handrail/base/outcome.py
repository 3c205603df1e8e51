"""What the guards have to say about one event, before it is put in the host's words."""

from __future__ import annotations

from handrail.base.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, Literal, TypedDict

    from handrail.base.rules import Action, Rule

    Verdict = Literal["pass", "warn", "save", "defer", "ask", "deny"]

    class Redaction(TypedDict):
        type: Literal["redaction"]
        kinds: dict[str, int]
        subject: str

    class Approval(TypedDict):
        type: Literal["approval"]
        subject: str

    class PermissionDenied(TypedDict):
        type: Literal["permission-denied"]
        subject: str
        reason: str

    class SetUpFailure(TypedDict):
        type: Literal["failure"]
        action: Action
        rule: str
        reason: str

    class FileDifference(TypedDict, total=False):
        change: str
        hash_before: str
        hash_after: str
        problem: str
        changes: list[dict[str, object]]
        changes_omitted: int | None
        weakens: list[str]

    class ConfigChange(TypedDict):
        type: Literal["config-change"]
        source: str
        subject: str
        difference: FileDifference
        findings: list[Finding]

    AuditEntry = Redaction | Approval | PermissionDenied | SetUpFailure | ConfigChange

ACTIONS: tuple[Action, ...] = ("off", "log", "warn", "save", "defer", "ask", "deny")
strictness: Callable[[Action], int] = ACTIONS.index
# The rule of a finding that says that something could not be checked. No policy can change it.
FAILURE_RULE = "handrail/failure"


class Finding(Fields):
    """One rule that fired."""

    rule: str
    action: Action
    reason: str
    instead: str = ""
    detail: str = ""  # what is at risk here
    subject: str = ""  # the command or path
    origin: str = ""
    lifted_by: str = ""
    definition: Rule | None = None
    new_input: Mapping[str, object] = {}  # the fields of the tool's input that the rule replaces
    is_remote: bool = False  # it is about another machine

    @property
    def is_locked(self) -> bool:
        return bool(self.definition and self.definition.locked_by)

    def at_risk(self) -> Sequence[str] | None:
        """A name for each thing that it is about, which differs if that does. None if they are not known."""
        return [self.detail]


class Outcome:
    """Guards add to it as they go, so that a denial survives a later failure."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.notices: list[str] = []  # for the user
        self.standing: list[str] = []  # the same, but told once in a conversation
        self.context: list[str] = []  # for the model
        self.records: list[AuditEntry] = []  # for the audit log, beside the findings
        # Changes of state, which the runner makes once all have judged, and a rehearsal never does.
        self.writes: list[Callable[[], object]] = []
        self.slow_writes: list[Callable[[], object]] = []  # the same, with as much time as a rule's `run`
        self.rewritten: Any = None  # the tool output or displayed text, if it changed
        self.nobody_to_ask = False  # whether the refusal stands for a question
        self.new_input: Mapping[str, object] | None = None  # the tool's whole input, if a rule changed it
        self.first_message = ""
        self.retry = False
        self.title = ""
        self.terminal = ""
        self.reload_skills = False
        self.watch_paths: list[str] = []
        self.worktree = ""

    @property
    def is_empty(self) -> bool:
        return self.rewritten is None and not any(vars(self).values())

    @property
    def verdict(self) -> Verdict:
        actions = (finding.action for finding in self.findings if not finding.lifted_by)
        strictest = max(actions, key=strictness, default=ACTIONS[0])
        return "pass" if strictest == "off" or strictest == "log" else strictest

    @property
    def is_stopped(self) -> bool:
        """Whether the call is refused, or waits for a yes."""
        return self.verdict == "ask" or self.verdict == "deny"

    def in_force(self, action: Action) -> list[Finding]:
        """The findings with this action that nothing has lifted."""
        return [finding for finding in self.findings if finding.action == action and not finding.lifted_by]

    @property
    def deciding(self) -> list[Finding]:
        verdict = self.verdict
        return [] if verdict == "pass" else self.in_force(verdict)
