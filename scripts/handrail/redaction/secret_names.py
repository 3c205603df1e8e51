"""Tell from a name whether its value is likely to be a secret."""

from __future__ import annotations

from handrail.redaction.characters import DIGITS, LOWER, UPPER, classes
from handrail.redaction.word_lists import WORDS

# What a name calls for. The further down, the less its value has to look like a secret.
NOTHING = 0
SESSION = 1  # A secret only in a cookie or a signed URL.
MAYBE = 2
TOKEN = 3
SECRET = 4
PASSWORD = 5

# Every secret-like name holds one of these.
STEMS = (
    *b"pas pw psk psw secret token key auth cred bearer jwt _pat".split(),
    *b"sess sid sig salt pepper mnemonic hmac seed".split(),
)
LONGEST_ARGUMENT = 200
SHAPE = classes(a=LOWER + DIGITS, A=UPPER)


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


PASSWORD_ENDINGS = tuple(WORDS["password-endings"])
# Other words that end in "pass" are passwords, as PGPASS is.
NOT_PASSES = ("bypass", "compass", "surpass", "trespass", "askpass", "getpass", "lastpass")
PASS_KINDS = vocabulary("all band first high low multi next one over render second single sub two under")
NOUNS = {
    **dict.fromkeys(vocabulary("pass pw psk passwords mnemonic requirepass masterauth"), PASSWORD),
    **dict.fromkeys(vocabulary("pword storepass keypass sshpass dbpass rootpw bindpw"), PASSWORD),
    **dict.fromkeys(vocabulary("auth authorization bearer credential credentials creds jwt"), TOKEN),
    **dict.fromkeys(vocabulary("secrets tokens apikeys salt pepper hmac pat seed signing"), MAYBE),
    **dict.fromkeys(vocabulary("session sessionid sessid sid jsessionid phpsessid sess"), SESSION),
    **dict.fromkeys(vocabulary("sig signature"), SESSION),
    **dict.fromkeys(vocabulary("monkey donkey turkey hockey hotkey"), NOTHING),
    "signingkey": NOTHING,  # In git's configuration, the id of a key.
}
SECRET_KEYS = frozenset(WORDS["secret-keys"])
VENDORS = frozenset(WORDS["vendors"])
# A word that makes a key or token something else, wherever it stands before the noun.
PUBLIC_KINDS = vocabulary("anon dummy example fake hashed mock placeholder pub public publishable sample")
HARMLESS_KINDS = frozenset(WORDS["harmless-kinds"])
HARMLESS_TOKENS = vocabulary("change delta lock request sync verification version fencing design")
HARMLESS_KEYS = frozenset(WORDS["harmless-keys"])
NEUTRAL = frozenset(WORDS["neutral"])
ABOUT = frozenset(WORDS["about"])
PUBLIC_WORDS = PUBLIC_KINDS | frozenset(WORDS["public-words"])
PUBLIC_ENDINGS = frozenset(WORDS["public-endings"])
SECRET_WORDS = ("key", "keys", "token", "secret", "cookie", "credential", "credentials", *PASSWORD_ENDINGS)
# At the end of a variable's name, one of these says whose password or token it is.
OWNERS = vocabulary("account app client domain email host owner project provider server source tenant user")
OWNED = ("token", "secret", "pass", *PASSWORD_ENDINGS)
# Fields that name the value beside them, and fields that say that it is secret.
NAME_FIELDS = ("name", "key", "label", "id", "title", "variable", "type", "purpose", "path")
CONTAINERS = ("settings", "options", "config", "configuration", "bearer")
SECRET_FLAGS = ("sensitive", "secret", "issecret", "is_secret", "masked", "secure", "secured", "concealed")
SECRET_TYPES = ("securestring", "concealed", "secret_text", "encrypted", "sensitive")
_ranks: dict[str, int] = {}


def rank(name: str) -> int:
    if name not in _ranks:
        _ranks[name] = _rank(words(name), name.isupper())
    return _ranks[name]


def is_public(name: str) -> bool:
    parts = words(name)
    is_site_key = parts[-2:] == ["site", "key"]
    return is_site_key or not (PUBLIC_WORDS.isdisjoint(parts) and PUBLIC_ENDINGS.isdisjoint(parts[-1:]))


def mentions_secret(name: str) -> bool:
    """Whether any of its words is a secret's, whatever the others make of that."""
    return any(word.endswith(SECRET_WORDS) and NOUNS.get(word) != NOTHING for word in words(name))


def of_argument(word: str) -> int:
    """The rank of what a command asks for, as in `.db.password`. A mere mention of a secret has none."""
    if len(word) > LONGEST_ARGUMENT or not any(stem.decode() in word.lower() for stem in STEMS):
        return NOTHING
    found = rank(word)
    return found if found > MAYBE or (found == MAYBE and words(word)[-1].endswith("key")) else NOTHING


def of_key_below(parent: str) -> int:
    """The rank of a field `key` in a record such as `Jwt` or `TokenOptions`, if that is telling."""
    found = rank(" ".join([*(word for word in words(parent) if word not in CONTAINERS), "key"]))
    return found if found > MAYBE else NOTHING


def of_value(fields: dict[str, str]) -> str:
    """The most telling name that these fields give to the field `value` beside them, or ""."""
    found = [""]
    for key, text in fields.items():
        key = key.lower()
        if text.lower() in SECRET_TYPES or (key in SECRET_FLAGS and text.lower() == "true"):
            found.append("password")
        elif key == "keyname" or (key == "id" and "/secrets/" in text):
            found.append("secret")
        elif key.endswith(NAME_FIELDS[:2]) or key in NAME_FIELDS:
            found.append(text)
    return max(reversed(found), key=rank)


def words(name: str) -> list[str]:
    """`APIKey2`, `api-key` and `API_KEY` all give "api" and "key"."""
    shape = name.encode("ascii", "replace").translate(SHAPE)
    spaced = ""
    for position, character in enumerate(name):
        if shape.startswith(b"aA", position - 1) or shape.startswith(b"AAa", position - 1):
            spaced += " "
        spaced += character if character.isalpha() else " "
    return spaced.lower().split()


def _rank(parts: list[str], is_variable: bool) -> int:
    if parts[-2:] == ["session", "id"] or parts[-2:] == ["secret", "id"]:
        return SESSION if parts[-2] == "session" else MAYBE
    if is_variable and len(parts) > 1 and parts[-1] in OWNERS and parts[-2].endswith(OWNED):
        return min(_rank(parts[:-1], is_variable), TOKEN)
    is_variable = is_variable and PUBLIC_ENDINGS.isdisjoint(parts[-1:])
    is_weakened = False
    for position in reversed(range(len(parts))):
        word = parts[position]
        if found := _rank_noun(word, parts[:position]):
            return _weakened(found, is_variable) if is_weakened else found
        if word in ABOUT or word in ("key", "token"):
            break
        is_weakened = is_weakened or word not in NEUTRAL
    return NOTHING


def _weakened(rank: int, is_variable: bool) -> int:
    """A further word in a variable's name mostly says whose secret it is: DB_PASSWORD_READONLY."""
    if is_variable:
        return min(rank, SECRET)
    return TOKEN if rank == PASSWORD else min(rank, MAYBE)


def _rank_noun(word: str, before: list[str]) -> int:
    if word.endswith(PASSWORD_ENDINGS):
        return NOTHING if "hashed" in before else PASSWORD
    if word.endswith("secret") or (word == "pass" and not before):
        return SECRET
    if word.endswith(("pass", "pw")) and word not in NOUNS:
        return NOTHING if word.endswith(NOT_PASSES) or word[:-4] in PASS_KINDS else SECRET
    for noun in ("token", "key", "keys"):
        if word.endswith(noun) and word not in NOUNS:
            before = [*before, word[: -len(noun)]] if word != noun else before
            return _rank_token(before) if noun == "token" else _rank_key(before)
    return NOUNS.get(word, NOTHING)


def _is_harmless(before: list[str]) -> bool:
    return not (PUBLIC_KINDS.isdisjoint(before) and HARMLESS_KINDS.isdisjoint(before[-1:]))


def _rank_token(before: list[str]) -> int:
    is_harmless = _is_harmless(before) or HARMLESS_TOKENS.intersection(before[-1:])
    return NOTHING if is_harmless else TOKEN


def _rank_key(before: list[str]) -> int:
    if not before:
        return SESSION
    if before[-1] == "secret":
        return SECRET
    if _is_harmless(before) or before[-1] in HARMLESS_KEYS:
        return NOTHING
    return TOKEN if before[-1] in SECRET_KEYS or before[-1] in VENDORS else MAYBE
