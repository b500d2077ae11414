"""How files spell numbers and missing values. Patterns suit both Python's `re` and Arrow's RE2."""

import re
from collections.abc import Iterable

# These mean "missing" anywhere. The rest do only among numbers: "None" and "-" can be categories.
MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "#NV", "?"})
MISSING_NUMBER = MISSING | {
    *("#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!", "#NAME?", r"\N", ".", "..", "-", "--", "–", "—"),
    *(
        spell(word)
        for word in ("na", "n/a", "n.a.", "nan", "null", "none", "missing")
        for spell in (str.lower, str.upper, str.title)
    ),
}

MINUS = "-−–"
CURRENCY = "$€£¥₹₩₽"
_SPACE = " \u00a0\u202f\u2009"


def _number(decimal: str, thousands: str) -> str:
    group = f"[{thousands}{_SPACE}'’]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+{group}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+−]?[0-9]+)?"
    amount = f"(?:[{CURRENCY}][{_SPACE}]*)?{digits}(?:[{_SPACE}]*[%{CURRENCY}])?"
    # Accountants put a negative amount in brackets, or its sign last.
    return (
        rf"^(?:[{MINUS}+]?{amount}|{digits}-|[{CURRENCY}][{_SPACE}]*[{MINUS}]{digits}"
        rf"|(?:[{CURRENCY}][{_SPACE}]*)?\({amount}\))$"
    )


POINT_NUMBER = _number(decimal=".", thousands=",")
COMMA_NUMBER = _number(decimal=",", thousands=".")
INFINITY = r"(?i)^[-+−]?(?:inf|infinity|∞)$"

_point_number = re.compile(POINT_NUMBER).match
_comma_number = re.compile(COMMA_NUMBER).match


def is_number(cell: str) -> bool:
    return bool(_point_number(cell) or _comma_number(cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one decimal mark that `cells` prove, if any: 0,5 proves a comma, but 1,234 proves nothing."""
    readable = {(bool(_point_number(cell)), bool(_comma_number(cell))) for cell in cells}
    point, comma = (True, False) in readable, (False, True) in readable
    return None if point == comma else "." if point else ","
