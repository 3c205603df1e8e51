"""Make secrets at run time, so that the repository holds none. Each call gives a new one."""

import random
from pathlib import Path

import tomli

from handrail.base import locations
from handrail.base.rules import Names, SecretRule
from handrail.redaction.token_templates import expand

dice = random.Random(4)


def make(template):
    """See handrail.redaction.token_templates for the templates."""
    return expand(template, dice)


def github_token():
    return make("ghp_{alnum:36}")


def password():
    return make("k7Q{alnum:15}")


def key_lines(count=6):
    """The body of a private key: full lines, then a short one."""
    return [make("{base64:64}") for _ in range(count - 1)] + [make("Zq{base64:21}=")]


def private_key(lines, label="RSA PRIVATE KEY"):
    return "\n".join(
        [make(f"{{dashes}}BEGIN {label}{{dashes}}"), *lines, make(f"{{dashes}}END {label}{{dashes}}"), ""]
    )


def secret_rule(rule_id, layer, table):
    keys = {key.replace("-", "_"): value for key, value in table.items()}
    return SecretRule({"action": "deny", **keys, "id": rule_id, "layer": layer})


def built_in_rules():
    """The pack's [secret.*] tables, as the policy hands them to redaction.table.build."""
    return [
        secret_rule(f"secrets/{name}", 0, rule)
        for path in sorted(Path(locations.PACKAGE, "packs").glob("secrets*.toml"))
        for name, rule in tomli.loads(path.read_text(encoding="utf-8"))["secret"].items()
    ]


def built_in_names():
    written = tomli.loads(Path(locations.PACKAGE, "packs/names.toml").read_text(encoding="utf-8"))["names"]
    return Names({key.replace("-", "_"): value for key, value in written.items()})
