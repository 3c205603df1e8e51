"""Lay one file over another, as far as locks and trust allow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from handrail.base import patterns
from handrail.base.outcome import strictness
from handrail.base.rules import RULE_CLASSES, EventRule, Names, Program, Rule, RuleException, Settings, Tool
from handrail.host.events import REPLY_KEYS
from handrail.host.mcp_call import plain_name
from handrail.policy import coherence, grammar
from handrail.policy.document import Document
from handrail.policy.name_lists import MAY_LOOSEN
from handrail.policy.sources import BUILT_IN, SITE_EXTRA
from handrail.policy.trust import Privilege

if TYPE_CHECKING:
    from handrail.base.rules import Action

Json = dict[str, Any]
_NEEDS_TRUST = {
    "except": "lifts rules",
    "program": "changes how commands are read",
    "tool": "changes how MCP calls are read",
    "settings": "changes a setting",
    "names": "changes what a file's name says about it",
}


@dataclass
class Layers:
    """What the files so far add up to."""

    folders: list[str]  # where the rules from outside the project apply: from the root, nearest first
    rules: list[Rule] = field(default_factory=list)
    programs: list[Program] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    exceptions: list[RuleException] = field(default_factory=list)
    settings: Settings = field(default_factory=lambda: Settings({}))
    names: Names = field(default_factory=lambda: Names({}))
    enabled: set[str] = field(default_factory=set)
    locks: list[tuple[str, Document]] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # loosening that a lock prevents
    incomplete: list[str] = field(default_factory=list)  # left out for want of a package

    def in_force(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.action != "off" and self.is_enabled(rule)]

    def is_enabled(self, rule: Rule) -> bool:
        return not rule.opt_in or rule.opt_in in self.enabled

    def named(self, glob: str) -> list[Rule]:
        return [rule for rule in self.rules if fnmatchcase(rule.id, glob)]

    def privileges(self, document: Document) -> list[Privilege]:
        """What a file that has not been added yet would loosen or run."""
        written, found = document.written, []
        for kind, effect in _NEEDS_TRUST.items():
            found += [Privilege(f"{kind}.{key}", each, effect) for key, each in written.get(kind, {}).items()]
        if _is_unattended(document):
            found = [each for each in found if each.key != "settings.unattended"]
        for kind in grammar.RULE_KINDS:
            for name, rule in written.get(kind, {}).items():
                if effect := _more_than_a_verdict(kind, rule):
                    found.append(Privilege(f"{kind}.{name}", rule, effect))
        for pack in filter(self._pack_runs, document.content.get("enable", ())):
            found.append(Privilege(f"enable.{pack}", pack, "runs a program"))
        for glob, action in written.get("actions", {}).items():
            if action == "defer" or any(_needs_consent(rule, action) for rule in self.named(glob)):
                found.append(Privilege(f'actions."{glob}"', action, "lowers an action, or lets a rule run"))
        return found

    def add(self, documents: list[Document], *, trusted: bool = True) -> None:
        """The valid files of one layer. They may name each other's rules, whatever their order."""
        for document in documents:
            self._add_rules(document, trusted)
        for document in documents:
            self._add_changes(document, trusted)
        if any(document.layer == SITE_EXTRA for document in documents):
            # The first site folder's locks also cover the rules of the second.
            for glob, site in self.locks:
                self._mark_locked(glob, site)
        for document in documents:
            for glob in document.content.get("lock", ()):
                self.lock(glob, document)

    def lock(self, glob: str, site: Document) -> None:
        self.locks.append((glob, site))
        self._mark_locked(glob, site)

    def _mark_locked(self, glob: str, site: Document) -> None:
        for rule in self.named(glob):
            if not rule.locked_by:
                rule.locked_by, rule.locked_at = site.path, site.layer

    def _add_rules(self, document: Document, trusted: bool) -> None:
        for kind in grammar.RULE_KINDS:
            for name, table in document.content.get(kind, {}).items():
                if None in table.get("patterns", ()):
                    self.incomplete.append(f"{document.pack}/{name}")
                elif trusted or not _more_than_a_verdict(kind, table):
                    rule = RULE_CLASSES[kind](self._attributes(document, name, table))
                    rule.opt_in = document.pack if document.content.get("opt-in") else ""
                    rule.ask_every_time = {**document.content, **table}.get("ask-every-time", False)
                    action = table.get("action") or coherence.default_action(kind, table)
                    self.rules.append(rule.replace(kind=kind, action=action))

    def _attributes(self, document: Document, name: str, table: Json) -> Json:
        folders = document.folders or self.folders
        found = _with_underscores(table)
        for key in (key for key in ("any", "unless") if isinstance(table.get(key), list)):
            found[key] = list(map(_with_underscores, table[key]))
        for key in table.keys() & {"patterns", "paths"}:
            found[key] = [{**pattern, "folders": folders} for pattern in table[key]]
        found.update(id=f"{document.pack}/{name}", origin=document.path, layer=document.layer)
        return {**found, "folders": folders}

    def _add_changes(self, document: Document, trusted: bool) -> None:
        content = document.content
        self.enabled |= {pack for pack in content.get("enable", ()) if trusted or not self._pack_runs(pack)}
        self._change_actions(document, trusted)
        self.settings.unattended |= _is_unattended(document)
        if trusted:
            for name, table in content.get("except", {}).items():
                self._add_exception(document, name, table)
            self._change_values(document, "settings", self.settings)
            self._change_values(document, "names", self.names)
            for name, table in content.get("program", {}).items():
                attributes = {**_with_underscores(table), "layer": document.layer}
                self.programs.append(Program({"argv": [[patterns.glob(name.lower())]], **attributes}))
            for name, table in content.get("tool", {}).items():
                named = {} if "pattern" in table else {"names": [patterns.glob(plain_name(name))]}
                self.tools.append(Tool({**named, **self._attributes(document, name, table)}))

    def _pack_runs(self, pack: str) -> bool:
        return pack not in self.enabled and any(_runs(rule) for rule in self.rules if rule.opt_in == pack)

    def _change_actions(self, document: Document, trusted: bool) -> None:
        wanted: dict[int, tuple[Rule, Action]] = {}
        entries = document.content.get("actions", {}).items()
        # Later entries win: an id over a glob, and a stricter glob over a milder one.
        for glob, action in sorted(entries, key=lambda entry: (_is_id(entry[0]), strictness(entry[1]))):
            for rule in self.named(glob):
                is_own = rule.origin == document.path and action != "defer"
                is_allowed = trusted or is_own or not _needs_consent(rule, action)
                if is_allowed and _may_take(rule, action, glob):
                    wanted[id(rule)] = rule, _nearest_action(rule, action)
        for rule, action in wanted.values():
            if strictness(action) >= strictness(rule.action) or self._may_loosen(rule, document):
                rule.action, rule.action_origin = action, document.path

    def _add_exception(self, document: Document, name: str, table: Json) -> None:
        if None in table.get("paths", ()):
            self.incomplete.append(f"{document.pack}/{name}")
            return
        for rule in (rule for glob in table["rules"] for rule in self.named(glob)):
            if self._may_loosen(rule, document):
                rule.exceptions = [*rule.exceptions, len(self.exceptions)]
        self.exceptions.append(RuleException(self._attributes(document, name, table)))

    def _change_values(self, document: Document, table: str, values: Settings | Names) -> None:
        for name, value in document.content.get(table, {}).items():
            attribute = name.replace("-", "_")
            earlier, lock = getattr(values, attribute), next(self._locks_on(name), None)
            if lock and value not in (earlier, "all") and value is not True:
                self._refuse(document, *lock)
            else:
                setattr(values, attribute, [*earlier, *value] if isinstance(value, list) else value)

    def _locks_on(self, name: str) -> Iterator[tuple[str, str]]:
        """What keeps a setting or a list of names from being loosened: a locked id, and its site's file."""
        if lock_id := grammar.LOCK_IDS.get(name):
            return ((lock_id, site.path) for glob, site in self.locks if fnmatchcase(lock_id, glob))
        if may_loosen := MAY_LOOSEN.get(name):
            return ((rule.id, rule.locked_by) for rule in self.rules if rule.locked_by and may_loosen(rule))
        return ((glob, site.path) for glob, site in self.locks)  # Any other setting loosens every rule.

    def _may_loosen(self, rule: Rule, document: Document) -> bool:
        if rule.locked_by:
            self._refuse(document, rule.id, rule.locked_by)
        return not rule.locked_by

    def _refuse(self, document: Document, locked: str, site_file: str) -> None:
        self.refused.append(f"{document.path} cannot loosen {locked}: {site_file} locks it")


def _with_underscores(table: Json) -> Json:
    return {key.replace("-", "_"): value for key, value in table.items()}


def _more_than_a_verdict(kind: str, rule: Json) -> str:
    if "run" in rule:
        return "runs a program"
    if "add-flags" in rule:
        return "changes commands"
    replies = rule.get("action") == "defer" or (kind == "event" and rule.keys() & REPLY_KEYS)
    return "replies to Claude Code" if replies else ""


def _is_unattended(document: Document) -> bool:
    """This setting only tightens, so it needs no trust."""
    return bool(document.content.get("settings", {}).get("unattended"))


def _runs(rule: Rule) -> bool:
    return isinstance(rule, EventRule) and bool(rule.run)


def _is_id(glob: str) -> bool:
    return not set(glob) & set("*?[")


def _may_take(rule: Rule, action: Action, glob: str) -> bool:
    """Only its id can make a gate of a rule that is there to reply, or of a built-in one that keeps a log."""
    if _is_id(glob):
        return action in coherence.legal_actions(rule.kind, vars(rule))
    if not isinstance(rule, EventRule) or rule.risk or rule.action in ("defer", "ask", "deny"):
        return True
    only_watches = coherence.only_replies(vars(rule)) or (rule.layer == BUILT_IN and not rule.run)
    return not only_watches or _nearest_action(rule, action) not in ("defer", "ask", "deny")


def _nearest_action(rule: Rule, action: Action) -> Action:
    """A glob may cover rules that cannot take its action: they take the next stricter one they can."""
    legal = [a for a in coherence.legal_actions(rule.kind, vars(rule)) if a != "defer" or a == action]
    return next((candidate for candidate in legal if strictness(candidate) >= strictness(action)), legal[-1])


def _needs_consent(rule: Rule, action: Action) -> bool:
    starts_running = _runs(rule) and rule.action == "off" and action != "off"
    nearest = _nearest_action(rule, action)
    return starts_running or nearest == "defer" or strictness(nearest) < strictness(rule.action)
