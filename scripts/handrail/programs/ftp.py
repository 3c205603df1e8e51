"""What an FTP or SFTP client is told to upload, on its input, in a batch file or in an option."""

from __future__ import annotations

import re
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING

from handrail.effects.contents import File
from handrail.effects.effect import Send
from handrail.effects.filters import Filter
from handrail.effects.markers import absolute
from handrail.effects.source import contents_of

if TYPE_CHECKING:
    from handrail.programs.call import Call
    from handrail.programs.context import Context, Handlers


def _follow(call: Call, context: Context) -> None:
    if not call.is_local:
        return
    batches = [File(absolute(call.cwd, name), call.history) for name in call.values("-b") if name != "-"]
    texts = [*call.values("-e", "-c"), *(each.text for each in contents_of(batches or call.stdin))]
    folder, paths = call.cwd, []
    for line in re.split(r"[;\n]", "\n".join(texts)):
        with suppress(ValueError):  # An empty line, or an open quote.
            # In sftp, a leading mark makes a step quiet or lets it fail.
            command, *words = shlex.split(line.lstrip(" \t-@"))
            names = [absolute(folder, word) for word in words if not word.startswith("-")]
            if command == "lcd" and names:
                folder = names[0]
            elif command in ("put", "mput"):
                uploaded = names if command == "mput" else names[:1]
                paths += [path for name in uploaded for path in context.glob(name)]
    if paths:
        in_folders = call.without_packages(Filter([]))
        context.take(Send(call, [File(path, call.history, in_folders) for path in paths], []))


HANDLERS: Handlers = {"ftp": _follow}
