"""The exact lasso path: lower the penalty from one corner to the next (the homotopy method).

Here the objective is ‖y − Xθ‖²/2 + t‖θ‖₁ + μ‖θ‖²/2, so t is n times λ, and the lasso has μ = 0.
θ is optimal when every *active* column (θⱼ ≠ 0) pulls on the residual r with exactly the penalty,
|xⱼᵀr − μθⱼ| = t, and no other column pulls harder. For a fixed active set these equations are linear,
so θ moves in a straight line as t falls. The line ends at a corner, where one of these *gaps* closes:

- |θⱼ| reaches 0, and column j leaves;
- t − xⱼᵀr or t + xⱼᵀr reaches 0, and column j enters with that sign.
"""

import math

import numpy as np

from .basis import Basis
from .checks import EPS, KKT_TOLERANCE, NotOptimalError, misses
from .inputs import Array, Indices, column_norms

# Gaps are padded by this share of λmax, so that rounding error alone never closes one: a duplicate of
# an active column stays out. The padding picks the next corner but does not move it.
MARGIN = 1e-10


class Walk:
    """A point (t, θ) on the path. It starts at θ = 0 and the largest penalty that matters."""

    def __init__(self, X: Array, y: Array, mu: float = 0.0) -> None:
        n, d = X.shape
        self.columns, self.y, self.mu = np.ascontiguousarray(X.T), y, mu
        self.pulls = self.columns.dot(y)  # Xᵀr
        self.t_max = float(np.abs(self.pulls).max())
        self.corners_left = 1000 + 100 * (n + d)

        self.norms = column_norms(X)
        longest = self.norms.max() or 1.0
        noise = max(MARGIN * self.t_max / longest, 2 * EPS * math.sqrt(y.dot(y)))
        self.pull_margin = noise * self.norms + 1e-14 * self.t_max
        self.size_margin = 1e-12 * self.t_max / (longest * np.maximum(self.norms, EPS * longest) + mu)
        self.restart(self.t_max, np.zeros(d), self.pulls, np.zeros(d))

    def position(self) -> tuple[float, Array, Array, Array]:
        """What `restart` needs. A column that has only just entered has a sign, though its θ is still 0."""
        signs, used = np.zeros(len(self.theta)), self.active >= 0
        signs[self.active[used]] = self.signs[used]
        return self.t, self.theta, self.pulls, signs

    def restart(self, t: float, theta: Array, pulls: Array, signs: Array) -> None:
        """Stand at a point on the path, and factorise its active columns afresh."""
        self.t, self.theta, self.pulls = t, theta, pulls
        active, (d, n) = signs.nonzero()[0], self.columns.shape
        slots = min(d, n + 2 * len(active) if self.mu else n)  # only with μ can more than n be active
        self.basis = Basis(n, slots, self.mu)
        self.active, self.signs = np.full(slots, -1), np.zeros(slots)  # each slot's column, or −1
        for slot, j in enumerate(active):
            if self.basis.add(slot, signs[j] * self.columns[j], self.norms[j], np.empty(n + slots)):
                self.active[slot], self.signs[slot] = j, signs[j]

    def advance(self, stop: float, watched: Indices, corners: int) -> tuple[Array, Array]:
        """Walk down to the first corner below `stop`, or to 0, or for so many corners.

        Only `watched` columns may enter. They are in rising order and include the active ones.
        Returns t and the watched coefficients, at the start and at each corner.
        """
        columns = self.columns if len(watched) == len(self.columns) else self.columns[watched]
        basis, t, norms = self.basis, self.t, self.norms[watched]
        (m, n), slots = columns.shape, len(self.active)
        free = np.flatnonzero(self.active < 0).tolist()[::-1]

        # Every gap in one array: |θ| for each slot, then t − xᵀr and t + xᵀr for each watched column.
        # A slot's `door` is the gap that its column came in by, which tells both column and sign.
        pulls, pull_margin = self.pulls[watched], self.pull_margin[watched]
        size_margin = self.size_margin[watched]
        margins = np.concatenate([self.size_margin[self.active], pull_margin, pull_margin])
        gaps = np.concatenate([np.abs(self.theta[self.active]), t - pulls, t + pulls])
        gaps = np.maximum(gaps + margins, margins / 100)
        doors = slots + np.searchsorted(watched, self.active) + m * (self.signs < 0)
        sizes = gaps[:slots]
        sizes[free] = gaps[doors[self.active >= 0]] = np.inf

        # A row of the basis, followed by Xᵀq and −Xᵀq, says how that row moves every gap.
        buffer = np.empty(n + len(gaps))
        row, q, effect = buffer[: n + slots], buffer[:n], buffer[n:]
        plus, minus = effect[slots : slots + m], effect[slots + m :]
        row[:] = basis.direction()
        np.negative(columns.dot(q, out=plus), out=minus)
        rates = -effect  # how fast each gap closes as t falls
        rates[slots:] += 1.0

        trail, refactorise = [(t, sizes.copy(), doors.copy())], False
        while len(trail) <= corners and not refactorise:
            first = int((rates / gaps).argmax())
            gap, rate = gaps.item(first), rates.item(first)
            step = t if gap >= rate * t else max(gap - margins.item(first), 0.0) / rate
            gaps -= step * rates
            t -= step
            if t and first < slots:
                gaps[first] = margins[first]  # exactly, whatever the rounding
            trail.append((t, sizes.copy(), doors.copy()))
            if t == 0 or t < stop:
                break
            if first < slots:  # a column leaves
                door = doors[first]
                length = basis.remove(first, row)
                gaps[first], gaps[door], weight = np.inf, margins[door], rate * length
                free.append(first)
                # A column that was nearly collinear with the others leaves rounding error behind.
                refactorise = length < 1e-4 * norms[(door - slots) % m]
            else:  # a column enters
                negative, j = divmod(first - slots, m)
                if self.mu and not free:  # start the next leg with more slots
                    refactorise = True
                    break
                column = -columns[j] if negative else columns[j]
                length = basis.add(free[-1], column, norms.item(j), row) if free else 0.0
                if not length:  # the active columns span it, so it can only take the place of one
                    if refactorise := _exchange(basis.recipe(column), sizes, margins[:slots], doors, first):
                        trail.append((t * (1 - 1e-12), sizes.copy(), doors.copy()))
                    gaps[first] = margins[first] = 2 * margins[first]
                    continue
                slot, weight = free.pop(), rate / length
                doors[slot], gaps[first], rates[slot] = first, np.inf, 0.0
                gaps[slot] = margins[slot] = size_margin[j]
            np.negative(columns.dot(q, out=plus), out=minus)
            rates -= weight * effect

        negatives, js = np.divmod(doors - slots, m)
        self.active, self.signs = np.where(sizes < np.inf, watched[js], -1), 1.0 - 2.0 * negatives
        ts, thetas = self._stop_before_rounding_wins(*_coefficients(trail, size_margin), columns)
        self._arrive(ts, watched, thetas[-1], thetas[-1].dot(columns))
        if refactorise:
            self.restart(*self.position())
        return ts, thetas

    def _arrive(self, ts: Array, watched: Indices, theta: Array, fit: Array) -> None:
        self.corners_left -= len(ts)
        if self.corners_left < 0:
            raise NotOptimalError("The lasso path is going round in circles. Remove near-duplicate columns.")
        self.t, self.pulls = float(ts[-1]), self.columns.dot(self.y - fit)
        self.theta = np.zeros(len(self.columns))
        self.theta[watched] = theta

    def _stop_before_rounding_wins(self, ts: Array, thetas: Array, columns: Array) -> tuple[Array, Array]:
        """Columns that agree to eight digits get huge, cancelling coefficients as t nears 0.

        Once the rounding error in those outweighs what is left of t, holding θ still is nearer optimal.
        """
        tiny = np.flatnonzero(ts[:-1] < 1e-7 * self.t_max)
        if tiny.size:
            pulls = (self.y - thetas[tiny + 1] @ columns) @ columns.T - self.mu * thetas[tiny + 1]
            miss = misses(pulls, thetas[tiny + 1], ts[tiny + 1, None]).max(axis=1)
            lost = tiny[miss > np.maximum(ts[tiny], KKT_TOLERANCE / 2 * self.t_max)]
            if lost.size:
                return np.append(ts[: lost[0] + 1], 0.0), np.vstack([thetas[: lost[0] + 1], thetas[lost[0]]])
        return ts, thetas


def _exchange(recipe: Array, sizes: Array, margins: Array, doors: Indices, door: int) -> bool:
    """Shift weight onto a new column, keeping the fit, until a slot empties. Give the column that slot."""
    slot = int((recipe / sizes).argmax())
    if recipe[slot] <= 0:
        return False
    amount = max(sizes[slot] - margins[slot], 0.0) / recipe[slot]
    sizes -= amount * recipe
    sizes[slot], doors[slot] = amount, door
    return True


def _coefficients(trail: list[tuple[float, Array, Indices]], margins: Array) -> tuple[Array, Array]:
    """Turn the slots' padded sizes at each corner into signed coefficients, in column order."""
    ts, sizes, doors = map(np.array, zip(*trail, strict=True))
    used, m = sizes < np.inf, len(margins)
    negative, js = np.divmod(doors[used] - sizes.shape[1], m)
    sizes = sizes[used] - margins[js]
    thetas = np.zeros((len(ts), m))
    thetas[used.nonzero()[0], js] = np.where(sizes > margins[js], np.where(negative, -sizes, sizes), 0.0)
    return ts, thetas
