"""A walk down the lasso path, in legs that each start from exact residuals. leg.py has the method."""

import math

import numpy as np

from .basis import Basis
from .checks import EPS, KKT_TOLERANCE, NotOptimalError, misses
from .inputs import Array, Indices, column_norms
from .leg import Leg

MARGIN = 1e-10  # a column must pull harder than the penalty by this share of λmax to enter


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
        leg = Leg(self, watched)
        leg.run(stop, corners)
        ts, thetas = self._stop_before_rounding_wins(*leg.corners(), leg.columns)
        self.corners_left -= len(ts)
        if self.corners_left < 0:
            raise NotOptimalError("The lasso path is going round in circles. Remove near-duplicate columns.")

        js, self.signs = leg.through(leg.doors)
        self.active = np.where(leg.sizes < np.inf, watched[js], -1)
        self.t, self.theta = float(ts[-1]), np.zeros(len(self.columns))
        self.theta[watched] = thetas[-1]
        self.pulls = self.columns.dot(self.y - thetas[-1].dot(leg.columns))
        if leg.needs_new_basis:
            self.restart(*self.position())
        return ts, thetas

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
