"""The secrets that are sent away, but for a credential that a request presents to its server."""

from __future__ import annotations

from handrail.base.errors import HandrailError
from handrail.effects.contents import MAX_BYTES, MAX_FILES
from handrail.effects.markers import SECRET, UNKNOWN
from handrail.effects.source import contents_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handrail.effects.effect import Send
    from handrail.guards.tools.inspection import Inspection
    from handrail.guards.tools.leaks.search import Search, Secret

_THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "")


def secrets(send: Send, search: Search, inspection: Inspection) -> Iterator[Secret]:
    if send.urls and all(map(_is_loopback, send.urls)):
        return
    for content in contents_of([each for part in send.parts for each in search.listed(part, send.cwd)]):
        if content.is_too_large:
            limits = f"{MAX_BYTES >> 20} MB of text or {MAX_FILES:,} files"
            raise HandrailError(f"{content.path} holds more than {limits}")
        for secret in search.secrets(content, content.path):
            if content.path or not send.urls or not _is_for_server(secret, inspection.event.command):
                yield secret
    if not send.urls and any(isinstance(part, str) and UNKNOWN in part for part in send.parts):
        yield from search.substituted(send.source)


def _is_for_server(secret: Secret, command: str) -> bool:
    from handrail.guards.tools.leaks.credentials import authenticates

    is_typed = secret.value in command
    return secret.value != SECRET and authenticates(secret.lead, secret.description, is_typed=is_typed)


def _is_loopback(url: str) -> bool:
    host = (url.partition("://")[2] or url).partition("/")[0].rpartition("@")[2]
    return host.startswith("[::1]") or host.partition(":")[0].rpartition(".localhost")[2] in _THIS_MACHINE
