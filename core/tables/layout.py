"""Where the table lies in a file: its header below any title, and its end above any totals or notes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from statistics import median_low

from core.tables.delimited import DelimitedText, Line, Row
from core.tables.limits import TableError, quoted
from core.tables.spellings import MISSING_NUMBER, is_number

_TOTAL = re.compile(
    r"(?:grand |sub|column |overall )?(?:totals?|totale|totaal|totaux|sum|summe|suma|somme|gesamt|итого|合计|合計"
    r"|mean|average|avg|median|mittelwert|moyenne|promedio)(?: ?\(.*\))?[:.]?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*†(©]|#\D|(?:source|note|quelle|fuente|fonte|nota)s?\b", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:\S+ ){5}|\S+(?: \S+){2,}\.$")


@dataclass(frozen=True)
class Header:
    row: int  # counted from 1
    last_row: int
    names: Row  # "" for a column without one

    @property
    def named_width(self) -> int:
        return _extent(self.names)


def find_header(text: DelimitedText, notes: list[str]) -> Header:
    numbers = [number for number, row in enumerate(text.head, start=1) if any(row)]
    rows = [text.head[number - 1] for number in numbers]
    if not rows:
        raise TableError("The file is empty, or starts with hundreds of blank rows.")
    place = _header_place(rows, numbers)
    names, body = rows[place], rows[place + 1 :]
    if _is_data(names, body):
        raise TableError(
            f"Row {numbers[place]} holds numbers where the column names should be. "
            "Add a row above it with a name for each column, using letters."
        )
    if place:
        notes.append(f"The column names are in row {numbers[place]}; the text above it was left out.")
    if _omits_row_name_column(names, body, text.quotes_first_cells):
        names = ["", *names]
    return Header(numbers[place], numbers[place], names)


def with_units_rows(header: Header, head: list[Row], notes: list[str]) -> Header:
    """Extend the header over the one or two rows of units or descriptions that may follow it."""
    below = head[header.row : header.row + 3]
    count = next((place for place, row in enumerate(below) if any(map(is_number, row))), 0)
    for row in below[:count]:
        above_numbers = [cell for cell, value in zip(row, below[count], strict=False) if is_number(value)]
        units = set(above_numbers) - MISSING_NUMBER
        rest_are_dashes = "-" in row and set(row) <= {*units, "-", ""}
        if len(units) < 2 and not rest_are_dashes:
            break
        header = replace(header, last_row=header.last_row + 1)
        notes.append(f"Row {header.last_row} holds units or descriptions and was left out.")
    return header


def unique_names(names: Row, notes: list[str]) -> Row:
    """One line each, with a repeated `x` renamed `x (2)`."""
    names = [" ".join(name.split()) for name in names]
    taken, repeats = set(names), Counter[str]()
    for place, name in enumerate(names):
        repeats[name] += 1
        if repeats[name] > 1:
            while (renamed := f"{name} ({repeats[name]})") in taken:
                repeats[name] += 1
            names[place] = renamed
            taken.add(renamed)
    if repeated := [name for name, count in repeats.items() if count > 1]:
        notes.append(f"Repeated column names, such as {quoted(repeated[0])}, were numbered.")
    return names


def footer_length(tail: list[Line], header: Header, notes: list[str]) -> int:
    """How many of the last rows are totals or notes. The first row of `tail` is taken to be data."""
    footer: list[str] = []
    for place in reversed(range(1, len(tail))):
        line = tail[place]
        after_gap = line.row > tail[place - 1].row + 1
        cells: Row = line.cells.to_pylist()
        if not _is_footer(cells, tail[0].cells.to_pylist(), after_gap, line.length < header.named_width):
            break
        footer.append(f"Row {line.row}, {quoted(next(filter(None, cells)))}, is a total or a note and was left out.")
    notes.extend(reversed(footer))
    return len(footer)


def _is_footer(row: Row, data: Row, after_gap: bool, short: bool) -> bool:
    first, *others = filter(None, row)
    if len(row) == 1 or is_number(first) or first in MISSING_NUMBER:
        return False
    if (after_gap or short) and _NOTE.match(first):
        return True
    if any(map(is_number, others)):
        return bool(_TOTAL.fullmatch(first)) and not _TOTAL.fullmatch(data[row.index(first)])
    if others:
        return (after_gap or short) and bool(_SENTENCE.match(first))
    if short or _NOTE.match(first) or _SENTENCE.match(first):
        return True
    return first == row[0] and (after_gap or is_number(data[0]))


def _header_place(rows: list[Row], numbers: list[int]) -> int:
    """The first row about as full as the body. Titles are sparser."""
    filled = [sum(map(bool, row)) for row in rows]
    has_values = [any(map(_is_value, row[:200])) for row in rows]
    likely_bodies = (filled, filled[len(filled) // 2 :], list(compress(filled, has_values)))
    usual = max(median_low(counts) for counts in likely_bodies if counts)
    place = next(place for place, count in enumerate(filled) if count >= usual)

    # A title with commas, or a block of "Author, Kim" lines, can be as full as a narrow table.
    for later in range(place + 1, min(place + 10, len(rows) - 1)):
        if has_values[later]:
            break
        set_apart = numbers[later - 1] + 1 < numbers[later] == numbers[later + 1] - 1
        if set_apart and filled[later] >= usual and all(has_values[later + 1 :]):
            return later

    # A header is sparser than its body if some columns, such as row names, have no name.
    for earlier in reversed(range(place)):
        row, below = rows[earlier], rows[earlier + 1]
        lacks_first_name = not row[0] and below[0] and filled[earlier] == _extent(row) - 1 >= usual - 1
        if lacks_first_name and not has_values[earlier] and (has_values[earlier + 1] or len(row) == len(below)):
            return earlier if has_values[earlier + 1] or not any(has_values[earlier + 2 :]) else place
        if lacks_first_name and row[1:3] == ["0", "1"]:
            return earlier
        if not has_values[earlier + 1]:
            break
        if not has_values[earlier] and (2 * filled[earlier] > usual or filled[earlier] == len(below) - 1):
            return earlier
    return place


def _is_data(names: Row, body: list[Row]) -> bool:
    """Whether would-be names are a row of observations. Years, and pandas' 0, 1, 2, are names."""
    numbers = [name for name in names if is_number(name)]
    if not numbers:
        return False
    years = all(re.fullmatch(r"(?:19|20)\d\d", name) for name in numbers) and len(set(numbers)) > 1
    counts = len(numbers) > 2 - (not names[0]) and numbers == [str(n) for n in range(len(numbers))]
    below = body[0] if body else []
    word_above_number = any(
        name not in MISSING_NUMBER and not is_number(name) and is_number(cell)
        for name, cell in zip(names, below, strict=False)
    )
    return not (years or counts or word_above_number)


def _omits_row_name_column(names: Row, body: list[Row], quotes_first_cells: bool) -> bool:
    """Whether the header is one cell short, as R's write.table leaves it."""
    rows = [row for row in body if len(row) > 1]
    if not rows or any(len(row) != len(names) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    if len(set(labels)) < len(labels):
        return False
    counted = len(labels) > 1 and labels == [str(n) for n in range(1, len(labels) + 1)]
    return quotes_first_cells or (len(names) > 1 and (counted or not any(map(is_number, labels))))


def _is_value(cell: str) -> bool:
    return bool(cell) and (cell in MISSING_NUMBER or is_number(cell))


def _extent(row: Row) -> int:
    return max((place for place, cell in enumerate(row, start=1) if cell), default=0)
