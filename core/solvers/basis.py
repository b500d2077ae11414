"""A factorisation of the active columns that is updated, not recomputed, as they come and go."""

import math

import numpy as np

from .inputs import Array, column_norms


class Basis:
    """An orthonormal basis for some columns, each of which is kept in a numbered slot.

    A row is a unit vector q (n entries), then its recipe w (an entry a slot): q = Σ wᵢ·(column in slot i).
    With the recipes stacked as W, the inverse of XᵀX + μI on these columns is WᵀW.
    A ridge weight μ counts in lengths, which are √(q·q + μ·w·w).
    """

    def __init__(self, n: int, slots: int, mu: float) -> None:
        self.n, self.mu = n, mu
        self.rows = np.zeros((slots, n + slots))
        self.columns = np.zeros((slots, n))
        self.size = 0

    def direction(self) -> Array:
        """The change in the fit, then in each slot's coefficient, as the penalty falls by 1."""
        rows = self.rows[: self.size]
        direction: Array = (rows[:, self.n :] @ np.ones(len(self.rows))).dot(rows)
        return direction

    def recipe(self, column: Array) -> Array:
        """A column that the basis spans, as a combination of the slots' columns."""
        rows = self.rows[: self.size]
        recipe = (rows[:, : self.n] @ column) @ rows[:, self.n :]
        matters = np.abs(recipe) * column_norms(self.columns.T) > 1e-12 * np.linalg.norm(column)
        return np.where(matters, recipe, 0.0)

    def add(self, slot: int, column: Array, norm: float, row: Array) -> float:
        """Append the part of `column` that is new (Gram–Schmidt), and write it into `row` too.

        Returns that part's length, or 0, adding nothing, if the basis already spans the column.
        """
        n, mu, rows = self.n, self.mu, self.rows[: self.size]
        q, w = row[:n], row[n:]
        self.columns[slot] = column
        (rows[:, :n] @ column).dot(rows, out=row)
        q -= column
        w[slot] = -1.0
        length = self._length(q, w)
        if length < 0.1 * norm:  # most of the column cancelled, so repeat on what is really left
            w.dot(self.columns, out=q)
            row -= (rows[:, :n] @ q + (mu * (rows[:, n:] @ w) if mu else 0.0)).dot(rows)
            length = self._length(q, w)
            if length <= 1e-13 * norm:
                return 0.0
        row /= -length
        self.rows[self.size] = row
        self.size += 1
        return length

    def remove(self, slot: int, row: Array) -> float:
        """Reflect the basis so that one row alone uses `slot`, and move that row out, into `row`.

        Returns the length that `add` would return on putting the column back.
        """
        rows = self.rows[: self.size]
        use = rows[:, self.n + slot]
        length = 1 / math.sqrt(use.dot(use))
        use = use * length
        use.dot(rows, out=row)
        mirror = (row + math.copysign(1.0, use[-1]) * rows[-1]) / (1 + abs(use[-1]))
        for start in range(0, self.size, 64):  # a block at a time stays in the processor's cache
            rows[start : start + 64] -= use[start : start + 64, None].dot(mirror[None])
        rows[:, self.n + slot] = 0.0
        self.size -= 1
        return length

    def _length(self, q: Array, w: Array) -> float:
        return math.sqrt(q.dot(q) + self.mu * w.dot(w) if self.mu else q.dot(q))
