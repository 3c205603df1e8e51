"""What the calls of awk mean."""

from handrail.languages.call_table import Table

TABLE = Table(
    "awk",
    effects={
        "run": "system",
        "pipe": "|",
        "redirect": "print.>",
    },
    values={
        "concatenate": "print",
        "format_percent": "printf sprintf",
    },
    properties={
        "environment": "ENVIRON",
    },
    comment=r"#[^\n]*",
    name=r"\$?\w+",
    definition="function",
    quotes={'"': "escaped"},
    has_print_statement=True,
)
