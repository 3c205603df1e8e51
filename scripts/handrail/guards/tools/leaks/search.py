"""Find the secrets in what a stream or a file holds."""

from __future__ import annotations

import os

from handrail.base.errors import HandrailError
from handrail.base.fields import Fields
from handrail.effects.contents import MAX_FILES, File
from handrail.effects.effect import Run
from handrail.effects.listings import Items, Printed
from handrail.effects.markers import SECRET, UNKNOWN, absolute, is_known
from handrail.effects.source import ENVIRONMENT, Content, contents_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.source import Source
    from handrail.effects.trace import Trace
    from handrail.guards.tools.inspection import Inspection

_ENCRYPTED = ("=encrypted:", '="encrypted:', "ENC[AES256_GCM,")  # by dotenvx and by SOPS
_LONGEST_LEAD = 2000


class Secret(Fields):
    value: str
    description: str
    lead: str  # the text before it
    path: str  # the file by which an exception lifts it
    line: int = 0

    def name(self, project: str) -> str:
        file = self.path.removeprefix(project + "/")
        if not file or file == ENVIRONMENT:
            return self.description
        return f"{self.description} at {file}:{self.line}" if self.line else f"{self.description} in {file}"


class Search:
    def __init__(self, trace: Trace, inspection: Inspection) -> None:
        self._trace = trace
        self._inspection = inspection

    def secrets(self, content: Content, path: str) -> Iterator[Secret]:
        """`path` tells an env file and a test from other files."""
        text = self.text(content)
        if SECRET in text:
            whose = f"the output of `{content.printer.program}`" if content.printer else ENVIRONMENT
            yield Secret(SECRET, whose, "", content.path)
        if not text.strip():
            return
        from handrail.redaction import leaks

        for leak in leaks.find(self._inspection.policy.redactor(self._inspection.event.session), text, path):
            value, lead = text[leak.start : leak.end], text[max(leak.start - _LONGEST_LEAD, 0) : leak.start]
            is_encrypted = any(mark in lead.rpartition("\n")[2] + value for mark in _ENCRYPTED)
            if not is_encrypted and not self._is_lifted(leak.rule, path):
                line = content.first_line and content.first_line + leak.line - 1
                yield Secret(value, leak.description, lead, content.path, line)

    def text(self, content: Content) -> str:
        """With what each marker may stand for."""
        text = SECRET if content.printer and self._prints_secret(content.printer) else content.text
        if is_known(text):
            return text
        for marker in sorted(self._trace.listings.keys() & set(text)):
            listing = self._trace.listings[marker]
            if isinstance(listing, Items):
                stream = listing.stream if isinstance(listing, Printed) else listing.items
                text = text.replace(marker, "\n".join(map(self.text, contents_of(stream))), 1)
        return text

    def listed(self, part: str | Source, cwd: str) -> list[str | Source]:
        """For a file whose name `find` or its like prints, each file that it may be."""
        if not isinstance(part, File) or self._trace.listings.keys().isdisjoint(part.program):
            return [part]
        from handrail.workspace.listed_names import Listings

        names = Listings(self._trace, self._inspection.workspace).resolve(part.program)
        if len(names) > MAX_FILES:
            raise HandrailError(f"it names more than {MAX_FILES:,} files")
        return [File(absolute(cwd, name), None) for name in names]

    def substituted(self, call: Source) -> Iterator[Secret]:
        """What `$(op read …)` puts into an argument. It runs just before the call, and sets no variable."""
        calls = [run.source for run in self._trace.all(Run)]
        is_assigned = any(UNKNOWN in each for each in call.variables.values())
        if call in calls[1:] and not is_assigned:
            yield from self.secrets(Content("", printer=calls[calls.index(call) - 1]), "")

    def _is_lifted(self, rule_id: str, path: str) -> bool:
        rule = self._inspection.policy.secret_rule(rule_id)
        return bool(rule and os.path.isabs(path) and self._inspection.lift(rule, None, [path])[0])

    def _prints_secret(self, printer: Source) -> bool:
        from handrail.guards.tools import matching

        policy = self._inspection.policy
        rules = (policy.secret_rule(hint["rule"]) for hint in policy.secret_table()["hints"])
        return any(rule and not rule.needs_name and matching.prints_secret(rule, printer) for rule in rules)
