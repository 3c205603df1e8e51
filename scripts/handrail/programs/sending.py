"""What a call sends to another machine, by the `sends` and `uploads` of its declaration."""

from __future__ import annotations

import os

from handrail.effects.contents import File
from handrail.effects.effect import Send
from handrail.effects.filters import Filter
from handrail.effects.markers import UNKNOWN, absolute
from handrail.effects.source import contents_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handrail.effects.source import Stream
    from handrail.programs.call import Call

_STANDARD_INPUT = ("-", ".", "/dev/stdin")


def sent_by(call: Call) -> list[Send]:
    texts, names = call.select("sends"), call.select("uploads")
    names += filter(None, map(_attached, texts))
    parts: Stream = list(texts)
    if "-" in (call.declaration.uploads or ()) and not names and call.stdin:
        names = ["-"]
    for name in names:
        if name in _STANDARD_INPUT and call.stdin:
            parts += call.stdin
        elif call.is_local:
            chosen = call.without_packages(_chosen(call)) if call.is_recursive else None
            parts.append(File(absolute(call.cwd, name), call.history, chosen))
    urls = _urls(call) if call.declaration.downloads else []
    return [Send(call, parts, urls)] if parts else []


def _chosen(call: Call) -> Filter:
    """rsync also takes its exclusions from a file, as with `--filter ':- .gitignore'`."""
    names = call.values("--exclude-from")
    names += [rule[3:] for rule in call.values("-f", "--filter") if rule.startswith(":- ")]
    listed = contents_of([File(absolute(call.cwd, name), call.history) for name in names])
    return Filter(
        call.values("--exclude") + [line for each in listed for line in each.text.splitlines() if line]
    )


def _urls(call: Call) -> list[str]:
    """One may lack its scheme, and HTTPie's may follow a method such as POST."""
    urls = [word for word in (*call.operands, *call.values("--url")) if "://" in word]
    return urls or [next((word for word in call.operands if not word.isupper()), UNKNOWN)]


def _attached(text: str) -> str:
    """The file in `@file`, `name=@file;type=text/plain`, `name=<file` or `file://file`."""
    if text.startswith("file://"):
        return text.removeprefix("file://")
    name, found, file = text.replace("=<", "@", 1).partition("@")
    is_attachment = (
        found and "\n" not in text and (not name or name.rstrip("=:").replace("[", "").isprintable())
    )
    return os.path.expanduser(file.partition(";")[0].strip('"')) if is_attachment and " " not in name else ""
