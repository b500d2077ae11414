"""The heart of the exact lasso: lower the penalty from one corner to the next (the homotopy method).

Here the objective is ‖y − Xθ‖²/2 + t‖θ‖₁ + μ‖θ‖²/2, so t is n times λ, and the lasso has μ = 0.
θ is optimal when every *active* column (θⱼ ≠ 0) pulls on the residual r with exactly the penalty,
|xⱼᵀr − μθⱼ| = t, and no other column pulls harder. For a fixed active set these equations are linear,
so θ moves in a straight line as t falls. The line ends at a corner, where one of these *gaps* closes:

- |θⱼ| reaches 0, and column j leaves;
- t − xⱼᵀr or t + xⱼᵀr reaches 0, and column j enters with that sign.

Each gap is padded by a tiny margin, so that rounding error alone never closes one: a duplicate of an
active column stays out. The margins help pick the next corner, but do not move it.
"""

from typing import TYPE_CHECKING

import numpy as np

from .inputs import Array, Indices

if TYPE_CHECKING:
    from .walk import Walk


class Leg:
    """A run of corners from where `walk` stands, updating its basis. Only `watched` columns may enter."""

    def __init__(self, walk: "Walk", watched: Indices) -> None:
        self.t, self.basis, self.needs_new_basis = walk.t, walk.basis, False
        self.columns = walk.columns if len(watched) == len(walk.columns) else walk.columns[watched]
        self.norms, self.size_margin = walk.norms[watched], walk.size_margin[watched]
        (m, n), slots = self.columns.shape, len(walk.active)
        self.slots, self.free = slots, np.flatnonzero(walk.active < 0).tolist()[::-1]

        # Every gap in one array: |θ| for each slot, then t − xᵀr and t + xᵀr for each watched column.
        # A slot's `door` is the gap that its column came in by, which tells both column and sign.
        pulls, pull_margin = walk.pulls[watched], walk.pull_margin[watched]
        self.margins = np.concatenate([walk.size_margin[walk.active], pull_margin, pull_margin])
        gaps = np.concatenate([np.abs(walk.theta[walk.active]), walk.t - pulls, walk.t + pulls])
        self.gaps = np.maximum(gaps + self.margins, self.margins / 100)
        self.doors = slots + np.searchsorted(watched, walk.active) + m * (walk.signs < 0)
        self.sizes = self.gaps[:slots]
        self.sizes[self.free] = self.gaps[self.doors[walk.active >= 0]] = np.inf
        self.trail = [(self.t, self.sizes.copy(), self.doors.copy())]

        # A row of the basis (q, then its recipe), followed by Xᵀq and −Xᵀq, says how it moves every gap.
        buffer = np.empty(n + len(gaps))
        self.row, self.q, self.effect = buffer[: n + slots], buffer[:n], buffer[n:]
        self.plus, self.minus = self.effect[slots : slots + m], self.effect[slots + m :]
        self.rates = np.repeat([0.0, 1.0], [slots, 2 * m])  # how fast each gap closes as t falls
        self.row[:] = self.basis.direction()
        self._turn(1.0)

    def run(self, stop: float, corners: int) -> None:
        """Go to the first corner below `stop`, or to 0, or for so many corners."""
        gaps, rates, margins = self.gaps, self.rates, self.margins
        while len(self.trail) <= corners and not self.needs_new_basis:
            first = int((rates / gaps).argmax())
            gap, rate = gaps.item(first), rates.item(first)
            step = self.t if gap >= rate * self.t else max(gap - margins.item(first), 0.0) / rate
            gaps -= step * rates
            self.t -= step
            leaving = first < self.slots
            if leaving and self.t:
                gaps[first] = margins[first]  # θ is exactly 0, whatever the rounding
            self.trail.append((self.t, self.sizes.copy(), self.doors.copy()))
            if self.t == 0 or self.t < stop:
                return
            if leaving:
                self._leave(first, rate)
            else:
                self._enter(first, rate)

    def _enter(self, door: int, rate: float) -> None:
        if self.basis.mu and not self.free:  # the next leg will have more slots
            self.needs_new_basis = True
            return
        negative, j = divmod(door - self.slots, len(self.columns))
        column = -self.columns[j] if negative else self.columns[j]
        length = self.basis.add(self.free[-1], column, self.norms.item(j), self.row) if self.free else 0.0
        if not length:
            self._exchange(door, column)
            return
        slot = self.free.pop()
        self.doors[slot], self.gaps[door], self.rates[slot] = door, np.inf, 0.0
        self.gaps[slot] = self.margins[slot] = self.size_margin[j]
        self._turn(rate / length)

    def _leave(self, slot: int, rate: float) -> None:
        door, length = self.doors.item(slot), self.basis.remove(slot, self.row)
        self.gaps[slot], self.gaps[door] = np.inf, self.margins[door]
        self.free.append(slot)
        # A column that was nearly collinear with the others leaves rounding error behind in the basis.
        self.needs_new_basis = length < 1e-4 * self.norms.item((door - self.slots) % len(self.columns))
        self._turn(rate * length)

    def _turn(self, weight: float) -> None:
        """Change direction by so much of the row that has just joined or left the basis."""
        np.negative(self.columns.dot(self.q, out=self.plus), out=self.minus)
        self.rates -= weight * self.effect

    def _exchange(self, door: int, column: Array) -> None:
        """The active columns span this one. Shift weight onto it, keeping the fit, until a slot empties."""
        recipe = self.basis.recipe(column)
        slot = int((recipe / self.sizes).argmax())
        if recipe[slot] <= 0:  # none would, so only rounding error closed its gap
            self.gaps[door] = self.margins[door] = 2 * self.margins[door]
            return
        amount = max(self.sizes[slot] - self.margins[slot], 0.0) / recipe[slot]
        self.sizes -= amount * recipe
        self.sizes[slot], self.doors[slot], self.needs_new_basis = amount, door, True
        self.trail.append((self.t * (1 - 1e-12), self.sizes.copy(), self.doors.copy()))

    def through(self, doors: Indices) -> tuple[Indices, Array]:
        """The watched column, and the sign, that each door stands for."""
        negative, js = np.divmod(doors - self.slots, len(self.columns))
        return js, 1.0 - 2.0 * negative

    def corners(self) -> tuple[Array, Array]:
        """t and the watched coefficients, at the start and at each corner."""
        ts, sizes, doors = map(np.array, zip(*self.trail, strict=True))
        used = sizes < np.inf
        js, signs = self.through(doors[used])
        sizes = sizes[used] - self.size_margin[js]
        thetas = np.zeros((len(ts), len(self.columns)))
        thetas[used.nonzero()[0], js] = np.where(sizes > self.size_margin[js], signs * sizes, 0.0)
        return ts, thetas
