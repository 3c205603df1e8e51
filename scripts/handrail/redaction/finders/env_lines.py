"""Find long random values of variables, which are secret unless the name says public or id."""

from __future__ import annotations

from handrail.redaction import secret_names, values
from handrail.redaction.characters import ALNUM
from handrail.redaction.scanned_text import ScannedText, Spans

NAME_CHARACTERS = ALNUM + "_"
SHORTEST = 20
# Past this, a value with no telling name is encoded data.
LONGEST_UNNAMED = 200
# A storage account's keys have the names that a database's have, and are this long in base64.
SHORTEST_ACCOUNT_KEY = 43
ACCOUNT_KEYS = (["primary", "key"], ["storage", "key"])


def find(scanned: ScannedText) -> Spans:
    text = scanned.text
    for start, end in scanned.candidates.spans:
        name, equals, value = text[start:end].partition("=")
        if equals and value.strip("="):
            start, operator = end - len(value), "="
        else:
            lead = text[max(start - 100, 0) : start].rstrip("\\\"'")
            name = lead.rstrip(" \t")[:-1].rstrip(" \t\\\"'")
            operator = lead[len(name) :].lstrip("\\\"'")
        if operator.strip() in ("=", ":") and end - start >= SHORTEST:
            name = name[len(name.rstrip(NAME_CHARACTERS)) :]
            if _is_secret(name, operator, text[start:end]):
                yield start, end


def _is_secret(name: str, operator: str, value: str) -> bool:
    if len(value) >= SHORTEST_ACCOUNT_KEY and secret_names.words(name)[-2:] in ACCOUNT_KEYS:
        is_named, may_be_hex = True, False
    elif name.isupper() and len(name) > 2:
        is_named = may_be_hex = secret_names.mentions_secret(name)
    else:
        return False
    if secret_names.is_public(name) or not (is_named or (operator == "=" and len(value) <= LONGEST_UNNAMED)):
        return False
    return values.is_generated(value, may_be_hex)
