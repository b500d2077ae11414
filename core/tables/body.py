"""One pass over the rows. Plain numbers become floats at once, so their text is never held."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.tables.delimited import Block, DelimitedText, Integers, Line
from core.tables.layout import Header, footer_length
from core.tables.limits import MAX_CELLS, MAX_TEXT, MB, TableError, too_large
from core.tables.spellings import MISSING_NUMBER

_FOOTER_ROWS = 20
_TEXT_GROUPS = 16
_MISSING_NUMBER = pa.array(sorted(MISSING_NUMBER))
# Where a point is not the decimal mark, it becomes a comma, which no cast accepts.
_TO_POINTS = {",": bytes.maketrans(b",.", b".,"), None: bytes.maketrans(b".", b",")}


@dataclass
class Body:
    rows: Integers  # the number of each row in the file
    values: NDArray[np.float64]  # meaningless in the columns of `text`
    text: list[tuple[Integers, pa.ChunkedArray]]  # other columns in groups, each row after row


def read_body(
    source: DelimitedText,
    header: Header,
    decimal: str | None,
    is_text: NDArray[np.bool_],
    notes: list[str],
    progress: Callable[[float], object],
) -> Body:
    """Read below the header, keeping as text the columns `is_text` and any that are not plain numbers.

    A plain number has no grouping or unit, and the mark `decimal` (no mark at all if that is None).
    """
    width = len(header.names)
    values = np.empty((0, width))
    rows: list[Integers] = []
    text: list[tuple[Integers, list[pa.Array]]] = []
    tail: deque[Line] = deque(maxlen=_FOOTER_ROWS + 1)
    short: list[tuple[int, int]] = []
    count = text_size = 0

    for block in source.blocks(header.last_row, width):
        first, count = count, count + len(block.rows)
        if count * width > MAX_CELLS:
            raise too_large(f"{MAX_CELLS:,} cells")
        _check_lengths(block, header, short)
        values.resize((count, width), refcheck=False)  # in place, where a list of blocks would be copied
        _convert_plain_columns(block, decimal, is_text, values[first:])
        if not rows and is_text.any():
            groups = np.array_split(np.flatnonzero(is_text), min(_TEXT_GROUPS, is_text.sum()))
            text = [(columns, []) for columns in groups]
        for columns, pieces in text:
            pieces.append(block.columns(columns))
            text_size += pieces[-1].nbytes
        if text_size > MAX_TEXT:
            raise too_large(f"{MAX_TEXT // MB} MB of text and formatted numbers")
        rows.append(block.rows)
        tail.extend(block.last_lines(_FOOTER_ROWS + 1))
        progress(block.progress)

    numbers = np.concatenate(rows) if rows else np.empty(0, np.intp)
    count -= footer_length(list(tail), header, notes)
    if not count:
        raise TableError(f"There are no rows of data below the column names in row {header.row}.")
    if short and short[0][0] <= numbers[count - 1]:
        raise _uneven(*short[0], header)
    if is_text.sum() > sum(len(columns) for columns, _ in text):  # some text turned up after the first block
        del values, text
        return read_body(source, header, decimal, is_text, [], lambda _: None)
    whole = [(columns, pa.chunked_array(pieces)[: count * len(columns)]) for columns, pieces in text]
    return Body(numbers[:count], values[:count], whole)


def _convert_plain_columns(
    block: Block, decimal: str | None, is_text: NDArray[np.bool_], out: NDArray[np.float64]
) -> None:
    """Fill `out`, and mark in `is_text` each column that turns out to hold something else."""
    while len(columns := np.flatnonzero(~is_text)):
        cells = block.columns(columns)
        if (missing := pc.is_in(cells, _MISSING_NUMBER)).true_count:
            cells = pc.if_else(missing, pa.scalar(None, pa.string()), cells)
        if (numbers := _plain_numbers(cells, decimal)) is not None:
            out[:, columns] = numbers.reshape(-1, len(columns))
            return
        fraction = f"[{decimal}]?" if decimal else ""
        plain = pc.match_substring_regex(cells, rf"^[-+]?\d{{0,99}}{fraction}\d{{1,99}}(?:[eE][-+]?\d\d?)?$")
        is_plain = plain.fill_null(True).to_numpy(zero_copy_only=False).reshape(-1, len(columns))
        is_text[columns] = ~is_plain.all(axis=0)


def _plain_numbers(cells: pa.Array, decimal: str | None) -> NDArray[np.float64] | None:
    if decimal != ".":
        present, offsets, characters = cells.buffers()
        characters = pa.py_buffer(characters.to_pybytes().translate(_TO_POINTS[decimal]))
        cells = pa.Array.from_buffers(cells.type, len(cells), [present, offsets, characters], offset=cells.offset)
    try:
        cells.slice(0, 1000).cast(pa.float64())  # a cast fails slowly, so try a little first
        numbers: NDArray[np.float64] = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(numbers).any() else numbers


def _check_lengths(block: Block, header: Header, short: list[tuple[int, int]]) -> None:
    """Refuse a long row. Add short ones to `short`, as a few may yet prove to be footnotes."""
    for place in np.flatnonzero((block.lengths > block.width) | (block.lengths < header.named_width)):
        row, length = int(block.rows[place]), int(block.lengths[place])
        if length > block.width:
            raise _uneven(row, length, header)
        short.append((row, length))
        if len(short) > _FOOTER_ROWS:
            raise _uneven(*short[0], header)


def _uneven(row: int, length: int, header: Header) -> TableError:
    advice = (
        "Look for a missing column name, or put quotation marks around a cell that holds the separator."
        if length > header.named_width
        else "Fill in the row, with NA for each missing value, or delete it."
    )
    return TableError(
        f"Row {row} has {length} {'cell' if length == 1 else 'cells'}, "
        f"but the header in row {header.row} has {header.named_width}. {advice}"
    )
