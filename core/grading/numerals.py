"""One written number, in any country's separators, and the place of its last digit."""

import re
from typing import Self


class Unreadable(ValueError):
    """Typed text that is not one clear answer. The message, in plain text, says why and what to do."""


class Reading(float):
    """A number as a student gave it.

    `decimals` is the decimal place of the last digit typed: 4 for 0.0072 and for 39.07%, −5 for
    9.5e6. It is None for a worked expression, which has no last digit.
    """

    __slots__ = ("decimals",)
    decimals: int | None

    def __new__(cls, value: float | str, decimals: int | None = None) -> Self:
        reading = float.__new__(cls, value)
        reading.decimals = decimals
        return reading


TOO_LARGE = "That number is too large to work with. Check its exponent."

# Digits with anything that may stand between them. A space joins only what looks like a group.
DIGITS = r"[.,]?[0-9]+(?:[.,'_][0-9]+|[ ][0-9]{3}(?![0-9])|(?<=[., ][0-9]{3})[ ][0-9]{1,2}(?![0-9.,]))*\.?"

# Groups of three, or India's groups of two before the last three.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' _])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_GROUPED_FRACTION = re.compile(r"(?:\d{3}[ _])+\d{1,3}")
_THOUSAND_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}\.?")


def numeral(digits: str, exponent: str | None = None, *, percent: bool = False) -> Reading:
    """Read `digits` × 10^`exponent`, rounded once, as Python would read the same literal."""
    scientific = exponent is not None and digits.find(",") == 1  # 7,202E-03 is never thousands
    if _THOUSAND_OR_DECIMAL.fullmatch(digits) and not scientific:
        whole, fraction = digits.rstrip(".").split(",")
        raise Unreadable(f"{whole},{fraction} could be {whole}{fraction} or {whole}.{fraction}. Type the one you mean.")
    whole, fraction = _split_at_decimal_mark(digits)
    power = int((exponent or "0").replace(" ", "")) - 2 * percent
    if power < -400:
        raise Unreadable("That number is too small to work with. Check its exponent, or type 0.")
    reading = Reading(f"{whole}.{fraction}e{power}", len(fraction) - power)
    if power > 308 or reading == float("inf"):
        raise Unreadable(TOO_LARGE)
    return reading


def _split_at_decimal_mark(digits: str) -> tuple[str, str]:
    last = max(digits.rfind("."), digits.rfind(","))
    if last >= 0 and digits.count(digits[last]) == 1:
        whole, fraction = digits[:last] or "0", digits[last + 1 :]
    else:
        whole, fraction = digits, ""
    if (whole.isdigit() or _GROUPED.fullmatch(whole)) and (
        not fraction or fraction.isdigit() or _GROUPED_FRACTION.fullmatch(fraction)
    ):
        return re.sub(r"\D", "", whole), re.sub(r"\D", "", fraction)
    raise Unreadable(f"The separators in {digits} do not make one number. Use one decimal point, as in 1234.5.")
