"""The exact lasso path: lower the penalty from one corner to the next (the homotopy method).

Here the objective is ‖y − Xθ‖²/2 + t‖θ‖₁ + μ‖θ‖²/2, so t is n times λ, and the lasso has μ = 0.
θ is optimal when every *active* column (θⱼ ≠ 0) pulls on the residual r with exactly the penalty,
|xⱼᵀr − μθⱼ| = t, and no other column pulls harder. For a fixed active set these equations are linear,
so θ moves in a straight line as t falls. The line ends at a corner, where one of these *gaps* closes:

- |θⱼ| reaches 0, and column j leaves;
- t − xⱼᵀr or t + xⱼᵀr reaches 0, and column j enters with that sign.
"""

import copy
import math

import numpy as np

from .basis import Basis
from .checks import EPS, NotOptimalError
from .inputs import Array, Indices, column_norms

# Gaps are padded by this share of λmax, so that rounding error alone never closes one: a duplicate of
# an active column stays out. The padding picks the next corner but does not move it.
MARGIN = 1e-10


class Walk:
    """A point on the path, which starts at θ = 0 and the largest penalty that matters."""

    def __init__(self, X: Array, y: Array, mu: float = 0.0) -> None:
        n, d = X.shape
        self.columns, self.y = np.ascontiguousarray(X.T), y
        self.theta, self.pulls = np.zeros(d), y @ X
        self.t = self.t_max = float(np.abs(self.pulls).max())
        self.corners_left = 1000 + 100 * (n + d)

        self.norms = column_norms(X)
        longest = self.norms.max() or 1.0
        noise = max(MARGIN * self.t / longest, 2 * EPS * math.sqrt(y.dot(y)))
        self.pull_margin = noise * self.norms + 1e-14 * self.t
        self.size_margin = 1e-12 * self.t / (longest * np.maximum(self.norms, EPS * longest) + mu)

        slots = min(d, 2 * n) if mu else min(n, d)  # only with μ can more than n columns be active
        self.basis = Basis(n, slots, mu)
        self.active = np.full(slots, -1)  # the column in each slot, or −1
        self.signs = np.zeros(slots)

    def copy(self) -> "Walk":
        twin = copy.copy(self)
        twin.basis, twin.active, twin.signs = copy.deepcopy((self.basis, self.active, self.signs))
        return twin

    def advance(self, stop: float, watched: Indices | None = None, corners: int = 256) -> tuple[Array, Array]:
        """Walk down to the first corner below `stop`, or to 0, or for so many corners.

        Only `watched` columns may enter: they are in rising order and include the active ones.
        Returns t and θ at the start and at each corner.
        """
        columns = self.columns if watched is None else self.columns[watched]
        watched = np.arange(len(columns)) if watched is None else watched
        basis, active, signs, t = self.basis, self.active, self.signs, self.t
        (m, n), slots = columns.shape, len(active)
        free = np.flatnonzero(active < 0).tolist()[::-1]

        # Every gap in one array: |θ| for each slot, then t − xᵀr and t + xᵀr for each watched column.
        pulls, pull_margin = self.pulls[watched], self.pull_margin[watched]
        margins = np.concatenate([self.size_margin[active], pull_margin, pull_margin])
        gaps = np.concatenate([np.abs(self.theta[active]), t - pulls, t + pulls])
        gaps = np.maximum(gaps + margins, margins / 100)
        entrances = slots + np.searchsorted(watched, active) + m * (signs < 0)  # the gap each came in by
        gaps[free] = gaps[entrances[active >= 0]] = np.inf

        # A row of the basis, followed by ±Xᵀq, says how that row moves every gap.
        buffer = np.empty(n + len(gaps))
        row, q, effect = buffer[: n + slots], buffer[:n], buffer[n:]
        plus, minus = effect[slots : slots + m], effect[slots + m :]
        row[:] = basis.direction()
        np.negative(columns.dot(q, out=plus), out=minus)
        rates = -effect  # how fast each gap closes as t falls
        rates[slots:] += 1.0

        trail = [(t, gaps[:slots] - margins[:slots], active.copy(), signs.copy())]
        while len(trail) <= corners:
            first = int((rates / gaps).argmax())
            gap, rate = gaps.item(first), rates.item(first)
            step = t if gap >= rate * t else max(gap - margins.item(first), 0.0) / rate
            gaps -= step * rates
            t -= step
            trail.append((t, gaps[:slots] - margins[:slots], active.copy(), signs.copy()))
            if t == 0 or t < stop:
                break
            if first < slots:  # a column leaves
                slot, j = first, active[first]
                length = basis.remove(slot, row)
                weight = rate * length
                gaps[slot], gaps[entrances[slot]] = np.inf, margins[entrances[slot]]
                active[slot] = -1
                free.append(slot)
                if length < 1e-4 * self.norms[j]:  # it was nearly collinear, and has blurred the basis
                    self._rebuild(slots)
                    break
            else:  # a column enters
                if not free and basis.mu:
                    self._rebuild(min(2 * slots, len(self.columns)))
                    break
                negative, i = divmod(first - slots, m)
                j = watched[i]
                column = -columns[i] if negative else columns[i]
                length = basis.add(free[-1], column, self.norms[j], row) if free else 0.0
                if not length:  # it adds nothing, so only rounding error closed its gap
                    margins[first] *= 2
                    gaps[first] = margins[first]
                    continue
                slot, weight = free.pop(), rate / length
                active[slot], signs[slot], entrances[slot] = j, -1.0 if negative else 1.0, first
                gaps[first], rates[slot] = np.inf, 0.0
                gaps[slot] = margins[slot] = self.size_margin[j]
            np.negative(columns.dot(q, out=plus), out=minus)
            rates -= weight * effect
        return self._arrive(*map(np.array, zip(*trail, strict=True)))

    def _arrive(self, ts: Array, sizes: Array, active: Indices, signs: Array) -> tuple[Array, Array]:
        """Turn the slots' trail into coefficients, and stand at its end."""
        self.corners_left -= len(ts)
        if self.corners_left < 0:
            raise NotOptimalError("The lasso path is going round in circles. Remove near-duplicate columns.")
        kept = (active >= 0) & (sizes > self.size_margin[active])
        thetas = np.zeros((len(ts), len(self.theta)))
        thetas[kept.nonzero()[0], active[kept]] = sizes[kept] * signs[kept]
        self.t, self.theta = float(ts[-1]), thetas[-1]
        self.pulls = self.columns.dot(self.y - self.theta.dot(self.columns))
        return ts, thetas

    def _rebuild(self, slots: int) -> None:
        """Factorise the active columns afresh, in this many slots."""
        old = [(j, sign) for j, sign in zip(self.active, self.signs, strict=True) if j >= 0]
        self.basis = Basis(len(self.y), slots, self.basis.mu)
        self.active, self.signs = np.full(slots, -1), np.zeros(slots)
        row = np.empty(len(self.y) + slots)
        for slot, (j, sign) in enumerate(old):
            if self.basis.add(slot, sign * self.columns[j], self.norms[j], row):
                self.active[slot], self.signs[slot] = j, sign
