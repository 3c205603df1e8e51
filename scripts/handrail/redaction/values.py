"""Tell a secret from what only looks like one: a reference, a placeholder, a word, a path."""

from __future__ import annotations

from handrail.redaction import secret_names
from handrail.redaction.characters import ALNUM, CASE, DIGITS, LOWER, UPPER, classes
from handrail.redaction.word_lists import WORDS

FOLLOWERS = dict(zip(LOWER, WORDS["followers"]))
PIECES = classes(p=ALNUM)
SAMPLE = 128
SHORTEST_PASSWORD = 6
SHORTEST_GENERATED = 12
SHORTEST_HEX = 32
MASKS = ("***", "...", "…", "•••", "xxxx", "XXXX")
STAND_INS = frozenset(WORDS["stand-ins"])
COMMON = frozenset(WORDS["common"])
PROSE = frozenset(WORDS["prose"])
PUBLIC_PREFIXES = tuple("pk_ pk. phc_ sb_publishable_ ssh- age1 arn: urn: sha256 sha512".split())
REFERENCE_PREFIXES = tuple(r"/ ./ ../ ~/ \\ vault: env: file: ENC[ ENC( ----- data:".split())
FILE_ENDINGS = (".json", ".pem", ".key", ".txt", ".yaml", ".yml", ".p12", ".jks", ".py", ".js", ".html")
# From the AWS documentation, jwt.io and the Azure storage emulator.
EXAMPLE_MARKS = "EXAMPLE eyJzdWIiOiIxMjM0NTY3ODkwIiw Eby8vdM02xNOcqFlq QWxhZGRpbjpvcGVu dXNlcjpwYXNz".split()
FILLERS = (b"xxxxx", b"****", b"...", b"abcdefg", b"12345678", b"a1b2c3d4")


def is_secret(value: str, rank: int) -> bool:
    """Whether a value is a secret, given the rank of its name."""
    if is_partly_masked(value, 8 if rank == secret_names.PASSWORD else SHORTEST_GENERATED):
        return True
    if rank == secret_names.PASSWORD:
        return is_password(value)
    if len(value) < (20 if rank <= secret_names.MAYBE else 10) or not value.isascii() or is_look_alike(value):
        return False
    if " " in value or (value.startswith("0x") and len(value) == 42):  # A blockchain address.
        return False
    if rank == secret_names.MAYBE and (is_uuid(value[-36:]) or value.strip(ALNUM + "+/=_-.~")):
        return False
    return is_random(value) or (
        rank == secret_names.SECRET and value != value.lower() and _is_invented(value)
    )


def is_password(value: str) -> bool:
    if len(value) > SAMPLE:
        return is_random(value[-32:]) and " " not in value and not is_look_alike(value)
    if (
        len(value) < SHORTEST_PASSWORD
        or sum(map(str.isalnum, value)) * 3 < len(value)
        or is_look_alike(value)
    ):
        return False
    if " " in value:
        return _is_passphrase(value.split(" "))
    if not value.isascii():
        return not set(DIGITS).isdisjoint(value) and sum(map(str.isascii, value)) * 2 > len(value)
    return is_random(value) or _is_invented(value) or _is_passphrase(value.replace(".", "-").split("-"))


def is_generated(value: str, may_be_hex: bool) -> bool:
    """For a value that nothing ties to its name. Hashes and ids are hexadecimal, or all in one case."""
    if len(value) < SHORTEST_GENERATED or value.strip(ALNUM + "+/=_-.~:") or not value.isascii():
        return False
    if value in (value.lower(), value.upper()) and not (may_be_hex and len(value) >= SHORTEST_HEX):
        return False
    words = [word for word in secret_names.words(value[:SAMPLE]) if len(word) > 3 and randomness(word) < 0.2]
    is_name = sum(map(len, words)) * 2 > len(value[:SAMPLE])
    return not is_name and " " not in value and is_random(value) and not is_look_alike(value)


def is_chosen(value: str) -> bool:
    """A password with capitals and a digit, which is neither a plain name nor code."""
    is_mixed = value not in (value.lower(), value.upper()) and not set(DIGITS).isdisjoint(value)
    return is_mixed and set("([{.").isdisjoint(value) and is_password(value)


def is_distinctive(value: str) -> bool:
    """Whether it is unlikely to occur anywhere but as this secret."""
    if len(value.split()) != 1 or "\\" in value or is_look_alike(value):
        return False
    if is_generated(value, may_be_hex=True) or _is_passphrase(value.split("-")):
        return True
    if value.isidentifier() and value[-1].isalpha():  # It could be a class.
        return randomness(value) >= 0.45
    return is_chosen(value) or (value.isalnum() and is_random(value))


def is_partly_masked(value: str, enough: int) -> bool:
    """Whether it has a mask at one end or in the middle, and still shows enough to matter."""
    mask = next((mask for mask in MASKS if mask in value), "")
    if not mask or " " in value:
        return False
    shown = value.partition(mask)[0], value.rpartition(mask)[2].lstrip(mask)
    ends = [part.rpartition("_")[2].rpartition("-")[2] for part in shown]
    return any(end.isalnum() and len(end) >= enough and is_random(end) and is_issued(end) for end in ends)


def is_issued(token: str) -> bool:
    """Whether text in a vendor's format is a token, and not an illustration of one."""
    if len(token) >= 48 and token.isalpha() and token.isupper():
        return False  # A sequence of DNA or of a protein.
    return not _is_filler(token) and randomness(token[-SAMPLE:]) >= 0.17 and not _is_stand_in(token)


def is_look_alike(value: str) -> bool:
    is_date = value[4:8:3] == "--" and value[:10].replace("-", "").isdigit()
    if is_date or value.startswith(PUBLIC_PREFIXES):
        return True
    return _is_filler(value) or _is_reference(value) or _is_stand_in(value)


def is_common(value: str) -> bool:
    return COMMON.issuperset(secret_names.words(value[:SAMPLE]))


def is_short_identifier(value: str) -> bool:
    """Such as `shop_db2`. A passphrase has more words, or longer and rarer ones."""
    words = [word.rstrip(DIGITS) for word in value.replace("-", "_").replace(".", "_").split("_")]
    if "".join(words).strip(LOWER) or sum(map(str.isdigit, value)) > 2 or max(map(len, words)) > 14:
        return False
    return (len(value) <= 20 and len(words) <= 3) or not COMMON.isdisjoint(words)


def url_password(rest: str, colon: str = ":", at: str = "@") -> tuple[int, int] | None:
    """Where the password is in what follows `://`. People leave `@`, `#` and `/` in it unescaped."""
    word = rest.partition("\n")[0].partition(" ")[0].partition('"')[0]
    user, separator, after = word.partition(colon)
    first_at = after.find(at)
    if not separator or first_at < 0 or any(mark in user for mark in "/?#['"):
        return None
    port, slash, _ = after[:first_at].replace("?", "/").replace(";user", "/").partition("/")
    if slash and (port.isdigit() or not port[:1].isalnum()):
        return None
    start = len(user) + len(colon)
    host = after[first_at:].partition("/")[0].partition(",")[0].partition("?")[0]
    return start, start + first_at + host.rfind(at)


def is_uuid(value: str) -> bool:
    return len(value) == 36 and value[8:24:5] == "----"


def is_random(value: str) -> bool:
    """Whether the value, or a long piece of it such as what follows a vendor's prefix, was generated."""
    sample = value[:SAMPLE]
    if sample.isdigit() or len(set(sample)) < 5:
        return False
    pieces = sample.encode("ascii", "replace").translate(PIECES)
    longest = max(pieces.split(), key=len, default=b"")
    if len(longest) >= 16:
        piece = sample[pieces.find(longest) :][: len(longest)]
        if randomness(piece) >= 0.3 or (len(piece) >= 24 and not piece.lower().strip(DIGITS + "abcdef")):
            return True
    return is_uuid(value[-36:]) or randomness(sample) >= (0.3 if len(sample) >= 16 else 0.4)


def randomness(text: str) -> float:
    """The share of neighbouring characters that words and names rarely put together: 0.6 for base 62."""
    odd = sum(map(_PAIRS.__getitem__, zip(text, text[1:])))
    # A capital that starts a word, as in camelCase, is far less odd than another.
    shape = text.encode("ascii", "replace").translate(CASE)
    words = shape.replace(b"Aaa", b"Waa").count(b"aW")
    return (odd - 0.7 * (words + shape.endswith(b"aAa"))) / max(len(text) - 1, 1)


class _Pairs(dict[tuple[str, str], float]):
    def __missing__(self, pair: tuple[str, str]) -> float:
        left, right = pair
        if left not in ALNUM or right not in ALNUM:
            odd = 0 if left in "_-./ " or right in "_-./ " else 0.5
        elif left in DIGITS or right in DIGITS:
            odd = 0.15 if left in DIGITS and right in DIGITS else 1
        else:
            odd = (left in LOWER and right in UPPER) or right.lower() not in FOLLOWERS[left.lower()]
        return self.setdefault(pair, odd)


_PAIRS = _Pairs()


def _is_invented(value: str) -> bool:
    """A password that a person thought up, such as `Summer2024!`."""
    if value.isdigit():
        return len(set(value)) > 3 and value not in "01234567890"
    is_name = value.replace("-", "_").replace(".", "_").replace("/", "_").isidentifier()
    if is_name and ("_" in value or "-" in value or "." in value):
        parts = secret_names.words(value[:SAMPLE])
        if value.isupper() or not COMMON.isdisjoint(parts) or (value.islower() and value[-1] not in DIGITS):
            return False
    has_extra = not set(DIGITS + "!@#$%&*").isdisjoint(value[1:])
    return has_extra and sum(map(str.isalpha, value[:SAMPLE])) >= 3 and not is_common(value)


def _is_passphrase(parts: list[str]) -> bool:
    is_words = all(len(part) > 2 and part.isalpha() and part.isascii() for part in parts)
    if not is_words or not 4 <= len(parts) <= 24 or len({part.islower() for part in parts}) > 1:
        return False
    return (PROSE | COMMON).isdisjoint(part.lower() for part in parts)


def _is_filler(value: str) -> bool:
    folded = value.encode("ascii", "replace").lower()
    if len(set(value[-12:])) < 3 or any(mark in value for mark in ("…", "•", *EXAMPLE_MARKS)):
        return True
    # Further in, a long token could hold a filler by chance.
    return any(filler in folded[:SAMPLE] for filler in FILLERS)


def _is_stand_in(value: str) -> bool:
    found = STAND_INS.intersection(secret_names.words(value[:SAMPLE]))
    if found and (max(map(len, found)) > 5 or randomness(value[:SAMPLE]) < 0.3):
        return True
    return value.lower().startswith("your")


def _is_reference(value: str) -> bool:
    """A variable, template, path, URL or pattern. A generated password can start like any of them."""
    if any(mark in value for mark in ("${", "{{", "://", "<%", "(?", "[^", "]+", "]*", "]{", "\\d", "\\w")):
        return "://" in value or not is_random(value) or value.startswith(("${", "{{", "^"))
    is_bracketed = value[0] + value[-1] in ("<>", "{}", "[]", "()", "%%", "@@", "__")
    if is_bracketed or value.startswith(("$(", "%(", "#{", "&#x3C;", "&lt;")):
        return True
    if value[0] == "$" and value.count("$") >= 3 and value[1:].partition("$")[0].replace("-", "").isalnum():
        return len(value) > 30  # A password's hash.
    if value[0] in "$@:*&%!=" and value[1:].replace(".", "_").replace(":", "_").isidentifier():
        return value.isupper() or randomness(value[1:SAMPLE]) < 0.3
    if value.endswith(FILE_ENDINGS):
        return True
    if value.startswith(REFERENCE_PREFIXES) or value[1:3] == ":\\":
        return value[0] != "/" or randomness(value[:SAMPLE]) < 0.35
    field = value.partition("{")[2].partition("}")
    return bool(field[1]) and randomness(field[0][:SAMPLE]) < 0.3 and not is_random(value.partition("{")[0])
