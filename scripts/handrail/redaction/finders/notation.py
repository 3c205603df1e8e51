"""Read what follows a secret-like name: the operator or markup, then the value."""

from __future__ import annotations

from handrail.redaction import secret_names, values
from handrail.redaction.characters import ALNUM, BARS, DIGITS, NAME_CHARACTERS, QUOTES
from handrail.redaction.finders import margins
from handrail.redaction.scanned_text import ScannedText, Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # How a value may be written. A "word" follows no operator, so it must look generated.
    # A "cell" has a place of its own in a table or a dump.
    Form = Literal["any", "quoted", "markup", "word", "cell"]
    Tails = list[tuple[str, Form]]  # each the text from where a value may start

LOOK_AHEAD = 200
LONGEST_VALUE = 8192
OPERATORS = ":= => ?= || ?? :- === == !== != = : <- -> %3D %3d".split() + list(BARS)
# Between an old value and a new one, or two that were compared.
ARROWS = (" -> ", " => ", " → ", " != ", " == ", " !== ")
VALUE_ELEMENTS = ("<value", "<string", "<td", "<dd", "<code", "<pre", "<span")
# What stands between an operator and the quote of a string.
STRING_PREFIXES = "b r u f @ L []byte( [ ( SecretStr( String::from( Some( Field(default= Field(".split()
SCHEMES = "bearer ,basic ,token ,bot ,apikey ,api-key ,key ,ssws ,splunk ,bearer%20".split(",")
VALUE_FIELDS = ("value", "default", "secretstring", "parametervalue")
SETTERS = ("set", "with", "bearer")
BLOCK_SCALARS = ("|", "|-", ">", ">-")
# Words that take a password with no operator in between, and words that introduce such a name.
DIRECTIVES = secret_names.vocabulary("requirepass masterauth rootpw bindpw auth_pass")
INTRODUCERS = secret_names.vocabulary("env define set setenv login machine with encrypted add")
ISSUING = secret_names.vocabulary("created generated issued minted")
PUNCTUATION = dict.fromkeys(map(ord, "!?.,:;&*@$<>-+=|(){}[]…\"'"), " ")
CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}
# What ends a value, by what stands before its name: in a URL, a connection string or a call.
ENDS_BY_LEAD = {"?": "&", "&": "&", ";": ";", **dict.fromkeys(",({", ",;)}")}


class Assignment:
    """One occurrence of a name. Nothing here reads further than a fixed distance from it."""

    def __init__(self, scanned: ScannedText, start: int, end: int, rank: int) -> None:
        self.scanned = scanned
        self.name = scanned.text[start:end]
        self.before = scanned.line_before(start)
        self.end = end
        self.rank = rank

    def secrets(self) -> list[Span]:
        if self.before.endswith(":") and "arn:" in self.before.rpartition(" ")[2]:
            return []
        if self.name == "PASS" and _is_test_result(self.before, self.scanned.text[self.end : self.end + 80]):
            return []
        ahead = self.scanned.text[self.end : self.end + LOOK_AHEAD]
        line = ahead.partition("\n")[0]
        is_continued = line.startswith("</") or not line.strip(" \t\r\"',:=(\\|>-")
        if is_continued and any(mark in ahead for mark in "\"'`|>"):
            ahead = margins.blank_below(ahead, self.before.partition("<")[0])
        starts = self._value_starts(ahead)
        spans = (self.read(self.end + start, form) for start, form in starts)
        first = next(filter(None, spans), None)
        second = self._second_value(line, starts[0][0]) if starts and starts[0][1] != "word" else None
        return list(dict.fromkeys(filter(None, (first, second))))

    def _second_value(self, line: str, start: int) -> Span | None:
        """As in `password = "OLD" -> "NEW"`."""
        for arrow in ARROWS:
            first, found, _ = line[start:].partition(arrow)
            if found and " " not in first.strip().replace("(sensitive value)", ""):
                start += len(first) + len(arrow)
                return self.read(self.end + start, "any" if line[start : start + 1] in QUOTES else "cell")
        return None

    def _value_starts(self, ahead: str) -> list[tuple[int, Form]]:
        unquoted = ahead.removeprefix("[").lstrip("\\\"'`*]")
        rest = unquoted.lstrip(" \t")
        was_quoted = ahead[:1] in "\\\"'"
        tails: Tails = []
        if operator := next((each for each in OPERATORS if rest.startswith(each)), ""):
            tails += _after_operator(rest, operator)
        elif rest.startswith(",") and self._is_first_argument(was_quoted):
            tails.append((rest[1:].lstrip(), "quoted" if was_quoted and not self._opens_list() else "cell"))
        elif was_quoted and rest.startswith(") { "):  # Ruby's default, as in ENV.fetch.
            tails.append((rest[4:], "quoted"))
        elif ahead.startswith("(") and self.name.lower().startswith((*SETTERS, self.name.lower()[-8:])):
            tails.append((ahead[1:], "quoted"))
        elif self.before.rstrip(NAME_CHARACTERS + ":").endswith("<") and '="' in rest.partition(">")[0]:
            tails += _element_content(rest[rest.find(">") :]) + _value_field(rest)
        elif rest[:1].isdigit() and rest[1:3] == ": ":  # One of several: "Unseal Key 1: ".
            tails.append((rest[2:], "word"))
        elif rest.startswith(">") and "<" in self.before:
            tails += _element_content(rest)
        elif rest != unquoted:
            is_aligned = unquoted.startswith(("  ", "\t", " ..."))
            tails += self._after_space(rest.lstrip(". ") if is_aligned else rest, is_aligned)
        if was_quoted or rest[:1] in "\r\n<":
            tails += _value_field(rest)
        return [(len(ahead) - len(tail.lstrip(" \t")), form) for tail, form in tails]

    def _is_first_argument(self, was_quoted: bool) -> bool:
        lead = self.before.rstrip(NAME_CHARACTERS).rstrip("\\\"' ")
        starts_row = not self.before and "_" in self.name  # of a CSV file
        return (
            (was_quoted and lead.endswith(("(", "[", '"String",')))
            or self.name.startswith("--")
            or starts_row
        )

    def _opens_list(self) -> bool:
        """It may be a header with its value, or just one of several names."""
        return self.before.rstrip("\\\"' ").endswith("[") and not self.name.startswith("--")

    def _after_space(self, rest: str, is_aligned: bool) -> Tails:
        leading = self.before.lower().split()
        if self.name.startswith("-") or self.name.lower() in DIRECTIVES or self.name.lower() == "bearer":
            return [(rest, "any")]
        if (
            "config" in leading[-3:]
            and self.rank > secret_names.MAYBE
            and values.is_random(rest.partition("\n")[0])
        ):
            return [(rest, "any")]
        if rest.startswith(("--body ", "-b ")):
            return [(rest.partition(" ")[2], "any")]
        if rest.startswith(("is ", "is: ", "was ", "to ", "for ", "provided: ", "given: ", "used: ")):
            tails: Tails = [] if rest.startswith("for ") else [(rest.partition(" ")[2], "word")]
            # The value may also end the sentence: "The password for root is: ...".
            after_colon = rest.partition("\n")[0].partition(": ")[2].split()
            if len(after_colon) == 1 and self.rank == secret_names.PASSWORD:
                tails.append((rest.partition(": ")[2], "word"))
            return tails
        typed, equals, value = rest.partition("=")
        if equals and typed.strip().lower() in ("string", "as string", "[]byte", "text"):
            return [(value, "quoted")]
        is_introduced = not INTRODUCERS.isdisjoint(word.lstrip("#") for word in leading[-2:])
        if is_introduced and self.rank == secret_names.PASSWORD and " " not in rest.partition("\n")[0]:
            return [(rest, "any")]
        return [(rest, "cell" if self._is_label(rest, is_aligned) else "word")]

    def _is_label(self, rest: str, is_aligned: bool) -> bool:
        """Whether the name plainly labels the next word, as it need not in a sentence."""
        leading = self.before.rpartition("  ")[2].rpartition("\t")[2].lower().split()
        if is_aligned and (len(leading) < 2 or self.name.lower() == "key"):
            return True
        if len(rest.partition("\n")[0].split()) == 1 and ("_" in self.name or not leading):
            return True
        # As in a header's value, "token VALUE".
        is_scheme = self.name.lower() == "token" and self.before.endswith(QUOTES)
        return is_scheme or not ISSUING.isdisjoint(leading[-2:])

    def read(self, start: int, form: Form) -> Span | None:
        raw = self.scanned.raw
        start += raw.startswith('"\\"', start)  # A string that holds a string, as in Gradle.
        start += _type_length(raw[start : start + 40])
        for prefix in ("", *STRING_PREFIXES):
            if raw.startswith(prefix, start) and (quote := _opening_quote(raw, start + len(prefix))):
                return self._read_quoted(start + len(prefix) + len(quote), quote, form)
        return None if form == "quoted" else self._read_bare(start, form)

    def _read_quoted(self, start: int, quote: str, form: Form) -> Span | None:
        start = self._skip_scheme(start)
        line = self._rest_of_line(self.scanned.raw, start)
        end = line.find(quote)
        while end > 0 and line[end - 1] == "\\" and line[end - 2 : end] != "\\\\":
            end = line.find(quote, end + 1)
        value = (line[:end] if end >= 0 else line.rstrip()).removesuffix("\\n")
        if (end < 0 or form in ("word", "cell")) and (" " in value or not values.is_random(value)):
            return None
        return self._judge(start, value)

    def _read_bare(self, start: int, form: Form) -> Span | None:
        start = self._skip_scheme(start)
        line = self._rest_of_line(self.scanned.text, start)
        if not line or line[0].isspace():
            return None
        if form == "markup":
            value = line.partition("]]>")[0].partition("<")[0].rstrip()
            return self._judge(start, value.removesuffix("&#x27;").removesuffix("&quot;"))
        word = line.split(None, 1)[0]
        value = self._trim(word, self.scanned.text[start - 3 : start].upper() == "%3D")
        if len(value) < 6:
            return None
        if form in ("word", "cell"):
            return self._judge(start, value) if self._stands_out(value, form) else None
        if self.name.isupper() and self.scanned.text[self.end : start] == "=" and value == line.rstrip():
            return self._judge_variable(start, value)
        if _is_code(value) or (word != value and word[len(value)] in ",;)" and _is_name(value)):
            return None
        return self._judge(start, value)

    def _stands_out(self, value: str, form: Form) -> bool:
        if form == "cell" and self.rank == secret_names.PASSWORD and values.is_chosen(value):
            return True
        if len(value) < values.SHORTEST_GENERATED or not values.is_random(value) or _is_code(value):
            return False
        if self.rank == secret_names.PASSWORD or (self.rank > secret_names.MAYBE and _is_mixed(value)):
            return True
        return form == "cell" and values.is_generated(
            value, may_be_hex=self.rank > secret_names.MAYBE or self.name.isupper()
        )

    def _skip_scheme(self, start: int) -> int:
        ahead = self.scanned.text[start : start + 24].lower()
        scheme = next((each for each in SCHEMES if ahead.startswith(each)), "")
        word, space, _ = ahead.partition(" ")
        if self.name.lower().endswith("authorization") and space and word.replace("-", "").isalpha():
            scheme = word + space  # Vendors make up their own.
        return start + len(scheme) if self.rank == secret_names.TOKEN else start

    def _rest_of_line(self, text: str, start: int) -> str:
        line = text[start : start + LOOK_AHEAD]
        if "\n" not in line and " " not in line[20:] and values.is_random(line[-32:]):
            line = text[start : start + LONGEST_VALUE]
        return line.partition("\n")[0].rstrip("\r")

    def _trim(self, word: str, is_encoded: bool) -> str:
        """Cut a bare word where the surrounding syntax resumes. A password may hold any symbol."""
        lead = self.before.rstrip(NAME_CHARACTERS)[-1:]
        stops = ["%26"] if is_encoded else []
        bare = word.rstrip(",;)]}")
        stops += [quote for quote in QUOTES if self.before.count(quote) % 2 or bare.endswith(quote)]
        if self.rank < secret_names.SECRET:
            stops += "&;,\"'`<>)]}\\"
        else:
            stops += ENDS_BY_LEAD.get(lead, "")
        for stop in [*stops, "</"]:
            word = word.partition(stop)[0]
        for separator in ";&,":
            value, _, rest = word.partition(separator)
            field, equals, _ = rest.replace(":", "=").partition("=")
            if equals and len(field) > 1 and _is_name(field.replace(".", "_")):
                word = value
        word = word.rstrip(",;.\\" + BARS[1:])
        while word[-1:] in CLOSERS and CLOSERS[word[-1]] not in word:
            word = word[:-1].rstrip(",;")
        return word

    def _judge_variable(self, start: int, value: str) -> Span | None:
        """In `DB_PASSWORD=sunflower` even a plain word is the password."""
        is_word = self.rank == secret_names.PASSWORD and value.isalpha() and len(value) >= 8
        is_word = is_word and not value.isupper() and not secret_names.rank(value)
        if is_word and not values.is_look_alike(value) and not values.is_common(value):
            return start, start + len(value)
        is_call = "(" in value and value.endswith(")") and _is_code(value)
        return None if is_call else self._judge(start, value)

    def _judge(self, start: int, value: str) -> Span | None:
        return (start, start + len(value)) if values.is_secret(value, self.rank) else None


def _after_operator(rest: str, operator: str) -> Tails:
    value = rest[len(operator) :]
    line, _, below = value.partition("\n")
    if operator in BARS:
        return [(value, "cell")]
    if operator == "=>" and not line.strip():
        return [(below, "quoted")]
    if line.strip() in (*BLOCK_SCALARS, "", "(", "\\"):
        form: Form = "any" if line.strip() in BLOCK_SCALARS else "quoted"
        return [(below, form)] if below[:1] in " \t" else []
    if operator in ("=>", "->") and not _opening_quote(value.lstrip(), 0):
        return [(value.lstrip(), "cell")]
    if operator not in (":", "=", ":=", "?=", ":-", "%3D", "%3d"):
        return [(value, "quoted")]
    tails: Tails = [(value.removeprefix("** ").removeprefix(" !!str"), "any")]
    annotation, equals, _ = line.partition(" = ")
    if operator == ":" and equals and not annotation.strip(ALNUM + " &'[]|?."):
        tails.append((value[len(annotation) + len(equals) :], "quoted"))
    return tails


def _element_content(rest: str) -> Tails:
    return [(rest[1:].lstrip().removeprefix("<value>").removeprefix("<![CDATA["), "markup")]


def _value_field(rest: str) -> Tails:
    """The value beside the name, as in Kubernetes, XML attributes, property lists and Terraform variables."""
    if rest.startswith("</"):
        has_value_element = False
        while rest.startswith("<") and ">" in rest:
            has_value_element = has_value_element or rest.lower().startswith(VALUE_ELEMENTS)
            rest = rest.partition(">")[2].lstrip()
        return [(rest.removeprefix("&#x27;").removeprefix("&quot;"), "markup")] if has_value_element else []
    if rest.startswith(";s:"):  # PHP's serialize.
        return [(rest[3:].partition(":")[2], "quoted")]
    field = rest.lstrip(" \t\r\n,:{+-\\\"'").removeprefix("android:")
    while field.startswith(("type", "Type", "description", "sensitive")):
        field = field.partition("\n" if "\n" in field else ",")[2].lstrip(' \t"')
    for name in VALUE_FIELDS:
        if field[: len(name)].lower() == name:
            operator = field[len(name) :].lstrip("\\\"' ")
            return [(operator[1:], "any")] if operator[:1] in (":", "=") else []
    return []


def _type_length(ahead: str) -> int:
    """Of what a dump puts before a string: `string(18) `, `(string) (len=18) `, `{str} `."""
    described = ahead.replace("'", '"').partition(' "')[0]
    is_type = (
        described.startswith(("string(", "(string)", "{str}", "0x"))
        and described != ahead
        and len(described) < 20
    )
    return len(described) + 1 if is_type else 0


def _is_test_result(before: str, ahead: str) -> bool:
    name = ahead.lstrip(":] ").partition("\n")[0].strip()
    is_test = name.lower().startswith(("test", "example", "fuzz")) or any(mark in name for mark in "/ ")
    return not ahead.startswith(("=", " =")) and (is_test or before.endswith("--- "))


def _opening_quote(text: str, position: int) -> str:
    """With its backslashes, if the string is itself inside a string."""
    ahead = text[position : position + 8]
    if ahead.startswith(('"""', "'''")):
        return ahead[:3]
    length = len(ahead) - len(ahead.lstrip("\\")) + 1
    return ahead[:length] if ahead[length - 1 : length] in QUOTES else ""


def _is_code(value: str) -> bool:
    """A call, an index, a member or a variable, where a bare word need not be a literal."""
    if _is_expression(value):
        return True
    head = value.lstrip("&*!$@(+-")
    for opener in "([<?|":
        head = head.partition(opener)[0]
    head = head.replace("->", ".").replace("::", ".").rstrip("!")
    if not head.replace(".", "_").isidentifier():
        return False
    if "." in head:
        is_call = head.islower() and value.startswith(head + "(")
        return is_call or all(len(part) <= 3 or not values.is_random(part) for part in head.split("."))
    if value.rstrip("!").endswith(head):
        return _is_name(head) and ("_" in head or not values.COMMON.isdisjoint(secret_names.words(head)))
    opener = value[value.find(head) + len(head)]
    return (len(head) > 3 and _is_name(head)) or (opener in "([" and value[-1] in ")](")


def _is_expression(value: str) -> bool:
    """Ordinary names, joined by the punctuation of a call or of a member."""
    parts = value.translate(PUNCTUATION).split()
    joined = value.replace("->", ".").replace("::", ".")
    has_member = any(piece[:1].isalpha() for piece in joined.split(".")[1:])
    if not parts or not (has_member or joined.startswith(parts[0] + "(")) or not parts[0].isidentifier():
        return False
    if not all(
        part.isdigit() or _is_name(part) or (len(part) <= 4 and part.isidentifier()) for part in parts
    ):
        return False
    return "(" in value or any(secret_names.rank(part) for part in parts)


def _is_name(word: str) -> bool:
    return word.isidentifier() and not values.is_random(word)


def _is_mixed(value: str) -> bool:
    """Unlike the hashes and ids that follow the word "token" in logs and prose."""
    is_hex = not value.lower().strip(DIGITS + "abcdef-")
    return len(value) >= 20 and not is_hex and not value.strip(NAME_CHARACTERS + "+/=")
