"""The texts in the input of a tool that talks to a server."""

from __future__ import annotations

from handrail.base.text import well_formed
from handrail.effects.effect import Send
from handrail.effects.source import Source
from handrail.host.payload import Event

_CREDENTIAL_KEYS = (
    *("headers", "auth", "authorization", "token", "secret", "password", "credentials", "apikey", "api_key"),
    *("env", "connectionstring", "connection_string", "dsn", "webhook_url", "webhookurl"),
)


def web_request(event: Event) -> Send:
    source = Source(event.tool, event.cwd)
    source.argv = [event.tool]
    return Send(source, [sent_text(event)])


def sent_text(event: Event) -> str:
    """Without the fields for a credential, which is meant for the server."""
    sent = event.field("tool_input.url" if event.tool == "WebFetch" else "tool_input")
    return well_formed("\n".join(_texts(sent, _CREDENTIAL_KEYS)))


def input_texts(event: Event) -> list[str]:
    return _texts(event.field("tool_input"), ())


def _texts(outermost: object, left_out: tuple[str, ...]) -> list[str]:
    waiting = [outermost]
    for value in waiting:
        if isinstance(value, dict):
            waiting += [each for key, each in value.items() if not key.lower().endswith(left_out)]
        elif isinstance(value, list):
            waiting += value
    return [value for value in waiting if isinstance(value, str)]
