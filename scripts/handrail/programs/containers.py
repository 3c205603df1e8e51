"""Commands that make, list and remove containers."""

from __future__ import annotations

from handrail.effects.effect import CreateContainer, ListContainers, RemoveContainers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers

_SUBCOMMANDS = ("rm", "remove", "prune")


def created_by(call: Call) -> CreateContainer:
    image = "".join(call.own_operands("runs")[:1])
    labels = [
        f"label={each}" for label in call.values("-l", "--label") for each in (label, label.partition("=")[0])
    ]
    has_mounts = bool(call.values(*call.declaration.mount_options or (), "--volumes-from"))
    return CreateContainer(call, [*call.values("--name"), f"ancestor={image}", *labels], image, has_mounts)


def _list(call: Call, context: Context) -> None:
    """Its usual table is for people."""
    if call.has("-q", "--quiet", "--format"):
        context.take(ListContainers(call, _filters(call)))


def _remove(call: Call, context: Context) -> None:
    start = next((at + 1 for at, word in enumerate(call.operands) if word in _SUBCOMMANDS), 0)
    names = [*call.operands[start:], *_filters(call)]
    if names or "prune" in call.operands or call.has("-a", "--all", "--filter"):
        context.take(RemoveContainers(call, names))


def _filters(call: Call) -> list[str]:
    """Those that say whose container it is, unlike its status or its age."""
    chosen = [each.partition("=") for each in call.values("-f", "--filter")]
    names = [value.strip("^/$") for key, _, value in chosen if key in ("name", "id")]
    return names + [f"{key}={value}" for key, _, value in chosen if key in ("label", "ancestor")]


HANDLERS: Handlers = {"list-containers": _list, "remove-containers": _remove}
