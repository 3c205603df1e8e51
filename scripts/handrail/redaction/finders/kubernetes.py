"""Find the values of a Kubernetes Secret, whatever their keys are called."""

from __future__ import annotations

import re

from handrail.redaction import values
from handrail.redaction.scanned_text import ScannedText, Spans

KIND = re.compile(r'\bkind\\?"?: ?\\?"?(\w+)')
DOCUMENT = re.compile(r'\bapiVersion\\?"?:')
DATA = re.compile(r'\b(?:data|(?P<plain>stringData))\\?"?: ?\{?')
# Spacing, a diff's sign or a line number, then a key of the data, in YAML or JSON.
MARGIN = r"[\s,+-]{0,80}(?:\d{1,7}[\t→] {0,40})?"
KEY = MARGIN + r'\\?"?(?!(?:kind|metadata|type|data|stringData)\b)([\w.-]{1,253})\\?"?: ?'
ENTRY = re.compile(KEY + r'\\?"?([A-Za-z0-9+/]*={0,2})(?:\\?"|(?!\S))')
PLAIN_ENTRY = re.compile(KEY + r"""\\?["']?([^\r\n"'\\]*)(?:\\?["'])?""")
PUBLIC_KEYS = ("crt", "cert", "pub", "namespace", "user", "username", "host", "hostname", "database")


def find(scanned: ScannedText) -> Spans:
    text = scanned.text
    starts = [0, *(document.start() for document in DOCUMENT.finditer(text))]
    for start, end in zip(starts, [*starts[1:], len(text)]):
        kind = KIND.search(text, start, end)
        if kind and kind[1] == "Secret":
            for data in DATA.finditer(text, start, end):
                yield from _entries(text, data.end(), end, is_plain=bool(data["plain"]))


def _entries(text: str, position: int, end: int, is_plain: bool) -> Spans:
    while entry := (PLAIN_ENTRY if is_plain else ENTRY).match(text, position, end):
        position, value = entry.end(), entry[2]
        if entry[1].lower().endswith(PUBLIC_KEYS):
            continue
        if is_plain:
            is_secret = values.is_chosen(value) or values.is_generated(value, may_be_hex=True)
        else:
            is_secret = len(value) % 4 == 0 and len(value) >= 12 and values.is_issued(value)
        if is_secret:
            yield entry.span(2)
