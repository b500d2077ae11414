"""Columns that are not plain numbers: formatted numbers, text, or a mixture that must be refused."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.tables.delimited import Integers
from core.tables.limits import TableError, quoted
from core.tables.spellings import COMMA_NUMBER, CURRENCY, INFINITY, MINUS, MISSING_NUMBER, POINT_NUMBER

Mask = NDArray[np.bool_]
_MISSING_NUMBER = pa.array(sorted(MISSING_NUMBER))
_UNITS = "%" + CURRENCY


@dataclass(frozen=True)
class Convention:
    """What the file as a whole says about 1.234 and 1,234."""

    decimal: str | None  # the mark that its other numbers prove
    separator: str | None  # None in a workbook

    def decimal_mark(self, lone: str) -> str | None:
        """The decimal mark of a column whose only mark, `lone`, always comes before three digits."""
        if self.decimal:
            return self.decimal
        if lone == ".":
            return None if self.separator == ";" else "."
        return {";": ",", ",": "."}.get(self.separator or "")


@dataclass(frozen=True)
class _Column:
    name: str
    cells: pa.Array
    rows: Integers

    def first(self, where: Mask) -> str:
        place = int(where.argmax())
        return f"{quoted(self.cells[place].as_py())} in row {self.rows[place]}"

    def error(self, problem: str) -> TableError:
        return TableError(f"Column {quoted(self.name)} {problem}")


def as_numbers(
    cells: pa.Array, names: list[str], rows: Integers, convention: Convention, notes: list[str]
) -> tuple[Mask, NDArray[np.float64]]:
    """Which of the columns in `cells`, one after another, are numeric, and their values, a row each."""
    shape = (len(names), len(rows))

    def mask(flags: pa.Array) -> Mask:
        return np.asarray(flags.to_numpy(zero_copy_only=False)).reshape(shape)

    point, comma = (mask(pc.match_substring_regex(cells, form)) for form in (POINT_NUMBER, COMMA_NUMBER))
    number = point | comma
    word = ~number & ~mask(pc.is_in(cells, _MISSING_NUMBER))
    columns = [_Column(name, cells.slice(j * len(rows), len(rows)), rows) for j, name in enumerate(names)]
    numeric = np.asarray(~word.any(axis=1))
    for j in np.flatnonzero(~numeric & number.any(axis=1)):
        _check_mixture(columns[j], number[j], word[j], notes)
    values = np.full(shape, np.nan)
    if not numeric.any():
        return numeric, values

    has_point, has_comma, has_unit = (
        mask(pc.match_substring_regex(cells, f"[{signs}]")) & number for signs in (".", ",", _UNITS)
    )
    uses_comma = np.zeros(len(names), bool)
    for j in np.flatnonzero(numeric):
        mark = _decimal_mark(columns[j], point[j], comma[j], has_point[j], has_comma[j], convention)
        uses_comma[j] = mark == ","
        if has_unit[j].any():
            _check_units(columns[j], number[j])
    for mark, chosen in ((".", numeric & ~uses_comma), (",", uses_comma)):
        where = number & chosen[:, None]
        values[where] = _floats(cells.filter(where.ravel()), mark)
    for j in np.flatnonzero(np.isinf(values).any(axis=1)):
        raise _infinite(columns[j], np.isinf(values[j]))
    return numeric, values


def _check_mixture(column: _Column, number: Mask, word: Mask, notes: list[str]) -> None:
    """Refuse measurements with stray words. Codes such as 1, 2, 3+ are text."""
    words, numbers = column.cells.filter(word), column.cells.filter(number)
    if not pc.match_substring_regex(words, INFINITY).false_count:
        raise _infinite(column, word)
    if len(words) > len(numbers):
        return
    stray = len(words) <= max(1, 0.05 * len(numbers))
    if stray or (len(words.unique()) <= 3 and len(numbers.unique()) > 10):
        raise column.error(
            f"holds numbers, but has {column.first(word)}. Correct that cell, or empty it if it is missing."
        )
    notes.append(f"Column {quoted(column.name)} was read as text because of cells like {column.first(word)}.")


def _infinite(column: _Column, where: Mask) -> TableError:
    return column.error(f"has {column.first(where)}, which is not a finite number. Correct or empty that cell.")


def _decimal_mark(
    column: _Column, point: Mask, comma: Mask, has_point: Mask, has_comma: Mask, convention: Convention
) -> str:
    needs_point, needs_comma = point & ~comma, comma & ~point
    if convention.decimal != ",":
        needs_point |= has_point & point & needs_comma.any()  # 1.234 beside 0,5 is a slip or a thousand
    if needs_point.any() and needs_comma.any():
        raise column.error(
            f"mixes decimal points and commas: {column.first(needs_point)} and {column.first(needs_comma)}. "
            "Use one decimal mark throughout."
        )
    if needs_comma.any() or needs_point.any() or not (marked := has_point | has_comma).any():
        return "," if needs_comma.any() else "."
    if mark := convention.decimal_mark("," if has_comma.any() else "."):
        return mark
    raise column.error(
        f"has {column.first(marked)}, where the mark could be decimal or could separate thousands. "
        "Save the numbers without thousands separators, or with another number of decimals."
    )


def _check_units(column: _Column, number: Mask) -> None:
    """Refuse two currencies, or percentages among bare numbers. $5 beside 7 is harmless."""
    found = [unit for unit in _UNITS if pc.match_substring(column.cells, unit).true_count]
    unit = np.asarray(pc.match_substring(column.cells, found[0]).to_numpy(zero_copy_only=False))
    if len(found) > 1 and found[0] != "%":
        number = np.asarray(pc.match_substring(column.cells, found[1]).to_numpy(zero_copy_only=False))
    if (len(found) > 1 or found == ["%"]) and (other := number & ~unit).any():
        raise column.error(f"mixes units: {column.first(unit)} and {column.first(other)}. Use one throughout.")


def _floats(cells: pa.Array, decimal: str) -> NDArray[np.float64]:
    text = pc.replace_substring(cells, "," if decimal == "." else ".", "")
    if decimal == ",":
        text = pc.replace_substring(text, ",", ".")
    # Regular expressions are slow to rewrite with, so they see only the cells that need them.
    dressed = pc.match_substring_regex(text, "[^-+.0-9eE]|-$")
    bare = pc.replace_substring_regex(text.filter(dressed), f"[{MINUS}(]", "-")
    bare = pc.replace_substring_regex(bare, "[^-.0-9eE]", "")
    bare = pc.replace_substring_regex(bare, "^(.*)-$", r"-\1")
    values = np.array(pc.replace_with_mask(text, dressed, bare).cast(pa.float64()), np.float64)
    values[pc.match_substring(cells, "%").to_numpy(zero_copy_only=False)] /= 100
    return values
