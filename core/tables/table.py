"""From a file's bytes to a DataFrame."""

from collections.abc import Callable
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.tables.body import Body, read_body
from core.tables.columns import Convention, as_numbers
from core.tables.delimited import CODE_PAGES, DelimitedText, Integers, find_encoding
from core.tables.layout import find_header, unique_names, with_units_rows
from core.tables.limits import MAX_BYTES, MB, TableError, quoted, too_large
from core.tables.spellings import MISSING, decimal_mark
from core.tables.workbook import is_workbook, read_sheet

_MISSING = pa.array(sorted(MISSING))
_SAMPLE_CELLS = 5000
_MOST_NOTES = 20


def read_table(
    data: bytes,
    name: str,
    *,
    as_text: bool = False,
    sheet: str | None = None,
    code_page: str = "cp1252",
    progress: Callable[[float], object] = lambda share: None,
) -> pd.DataFrame:
    """Read delimited text or a workbook, or raise `TableError`, whose message starts with `name`.

    Numeric columns are float64 and the others `str`, with NaN where a value is missing. With
    `as_text`, every cell is the trimmed text of the file: "007" stays "007" and a blank is "".
    `attrs["notes"]` has a sentence for each thing left out or renamed, to show to the user.
    `attrs["sheets"]` has the names that `sheet` may take, and `attrs["sheet"]` the one read. Text that
    is not Unicode is read in one of `CODE_PAGES`, which `attrs["code_page"]` then repeats.
    `progress` is called with the share read.
    """
    notes: list[str] = []
    attrs: dict[Any, Any] = {"sheets": (), "sheet": None, "code_page": None}
    try:
        if len(data) > MAX_BYTES:
            raise too_large(f"{MAX_BYTES // MB} MB")
        if is_workbook(data):
            chosen = read_sheet(data, sheet)
            attrs |= {"sheets": chosen.all_names, "sheet": chosen.name}
            if len(sheets := chosen.all_names) > 1:
                notes.append(f"The workbook has {len(sheets)} sheets; {quoted(chosen.name)} was read.")
            source = DelimitedText(chosen.csv, "utf-8", ",")
            convention = Convention(None if chosen.has_fractions else _decimal_mark(source), None)
        elif data:
            if (encoding := find_encoding(data, code_page)) == code_page:
                attrs["code_page"] = code_page
                notes.append(
                    f"The file is not Unicode, so its letters were read as {CODE_PAGES[code_page]}. "
                    "If they look wrong, save it as “CSV UTF-8”."
                )
            source = DelimitedText(data, encoding)
            convention = Convention(_decimal_mark(source), source.separator)
        else:
            raise TableError("The file is empty.")
        table = _table(source, convention, as_text, notes, progress)
    except TableError as error:
        raise TableError(f"{name}: {error}", attrs) from None
    finally:
        pa.default_memory_pool().release_unused()
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES} more notes like these."]
    table.attrs = {"notes": tuple(notes), **attrs}
    return table


def _decimal_mark(source: DelimitedText) -> str | None:
    return decimal_mark(islice(chain.from_iterable(reversed(source.head)), _SAMPLE_CELLS))


def _table(
    source: DelimitedText,
    convention: Convention,
    as_text: bool,
    notes: list[str],
    progress: Callable[[float], object],
) -> pd.DataFrame:
    header = find_header(source, notes)
    if not as_text:
        header = with_units_rows(header, source.head, notes)
    unnamed = [j for j, name in enumerate(header.names) if name in ("", "Unnamed: 0")]
    names = unique_names([name or f"Column {j + 1}" for j, name in enumerate(header.names)], notes)
    is_text = np.full(len(names), as_text)
    body = read_body(source, header, convention.decimal_mark("."), is_text, notes, progress)
    text = _text_columns(body, names, None if as_text else convention, notes)

    kept = set(range(len(names)))
    for j in unnamed:
        if not pc.max(pc.binary_length(text[j])).as_py() if j in text else np.isnan(body.values[:, j]).all():
            kept.remove(j)
        elif j == min(kept) and len(kept) > 1 and j not in text and _are_row_numbers(body.values[:, j]):
            kept.remove(j)
            notes.append("The first column has no name and numbers the rows, so it was left out.")
        elif not header.names[j]:
            notes.append(f"A column with no name is called {quoted(names[j])}.")
    numeric = np.array(sorted(kept - text.keys()), np.intp)
    if not as_text and _ends_with_sums(body.values, numeric):
        raise TableError(f"Row {body.rows[-1]} holds the sums of the rows above. Delete it, or label it “Total”.")

    words = {names[j]: pd.array(text[j], dtype="str") for j in sorted(kept & text.keys())}
    if not len(numeric):
        return pd.DataFrame(words, copy=False)
    table = pd.DataFrame(_packed(body.values, numeric), columns=[names[j] for j in numeric], copy=False)
    if words:
        table = pd.concat([table, pd.DataFrame(words, copy=False)], axis=1)[[names[j] for j in sorted(kept)]]
    return table


def _text_columns(body: Body, names: list[str], convention: Convention | None, notes: list[str]) -> dict[int, pa.Array]:
    """The columns that stay text. Given a `convention`, formatted numbers move to `body.values`."""
    text = {}
    count = len(body.rows)
    while body.text:
        columns, cells = body.text.pop(0)
        cells = cells.combine_chunks().take(np.arange(len(cells)).reshape(count, -1).T.ravel())
        numeric = np.zeros(len(columns), bool)
        if convention:
            numeric, values = as_numbers(cells, [names[j] for j in columns], body.rows, convention, notes)
            body.values[:, columns] = values.T
        if convention and not numeric.all():
            cells = pc.if_else(pc.is_in(cells, _MISSING), pa.scalar(None, pa.string()), cells)
        for place in np.flatnonzero(~numeric):
            text[int(columns[place])] = cells.slice(place * count, count).cast(pa.large_string())
        pa.default_memory_pool().release_unused()
    return text


def _are_row_numbers(values: NDArray[np.float64]) -> bool:
    return bool(((values >= 0) & (values % 1 == 0)).all() and len(np.unique(values)) == len(values))


def _ends_with_sums(values: NDArray[np.float64], columns: Integers) -> bool:
    """Whether the last row is an unlabelled total: in every column it fills, the sum of several values."""
    filled = columns[~np.isnan(values[-1, columns])]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(filled) > 1 and all(
            np.isclose(np.nansum(values[:-1, j]), values[-1, j], rtol=1e-9, atol=0)
            and np.count_nonzero(values[:-1, j] > 0) > 2
            for j in filled
        )


def _packed(values: NDArray[np.float64], columns: Integers) -> NDArray[np.float64]:
    """`values[:, columns]`, written over `values` so that a large table is never held twice."""
    if len(columns) == values.shape[1]:
        return values
    if 2 * len(columns) < values.shape[1]:
        return values[:, columns]  # a small copy, which lets the rest go
    packed = values.ravel()[: len(values) * len(columns)].reshape(len(values), -1)
    step = max(1, 100_000 // len(columns))
    for start in range(0, len(values), step):
        packed[start : start + step] = values[start : start + step, columns]
    return packed
