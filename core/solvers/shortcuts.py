"""Quick ways to a grid of solutions without visiting every corner.

Each either meets the optimality conditions or gives up, and then the walk takes over.
The objective is the walk's: ‖y − Xθ‖²/2 + t‖θ‖₁ + μ‖θ‖²/2.
"""

import contextlib
import math

import numpy as np

from .inputs import Array, Indices
from .walk import MARGIN


def threshold_together(gram: Array, target: Array, ts: Array, mus: Array) -> Array | None:
    """For nearly uncorrelated columns: soft-threshold every coefficient, at every penalty, until none moves.

    One round is exact for orthogonal columns. Gives up unless the moves keep halving.
    """
    squares, overlap = gram.diagonal(), gram.copy()
    np.fill_diagonal(overlap, 0.0)
    if not squares.min() > 1e-4 * squares.max() or overlap.max() > 0.5 * squares.max():
        return None
    settled, path = MARGIN * np.abs(target).max(), np.zeros((len(ts), len(target)))
    rows, thetas, last_move = np.arange(len(ts)), path.copy(), np.inf
    while rows.size:
        upper, shrink = ts[rows, None] + np.zeros_like(thetas), 1 / (squares + mus[rows, None])
        lower = -upper
        for _ in range(4):
            pulls = target - thetas.dot(overlap)  # on the residual without the column's own part
            before, thetas = thetas, (pulls - np.minimum(np.maximum(pulls, lower), upper)) * shrink
        moves = np.abs((thetas - before) / shrink).max(axis=1)
        if not moves.max() < last_move / 16:
            return None
        path[rows] = thetas
        rows, thetas, last_move = rows[moves > settled], thetas[moves > settled], moves.max()
    path[np.abs(path) * (squares + mus[:, None]) < settled] = 0.0
    return path


class Guesser:
    """The elastic net by guessing signs: solve, drop what changed sign, add what pulls too hard, repeat."""

    def __init__(self, X: Array, y: Array, gram: Array | None, target: Array, l1_ratio: float) -> None:
        self.y, self.gram, self.target, self.l1_ratio = y, gram, target, l1_ratio
        self.columns = np.ascontiguousarray(X.T) if gram is None else X.T
        t_max = float(np.abs(target).max())
        self.margin = MARGIN * t_max
        self.stand_at(t_max / l1_ratio, np.zeros(len(target)))

    def stand_at(self, penalty: float, theta: Array) -> None:
        self.penalty, self.theta = penalty, theta

    def lower_to(self, goal: float) -> bool:
        """Move to the solution at this penalty, nλ. Where guessing fails, try half the way first."""
        stride = 0.5
        for _ in range(100 if goal else 0):
            if self.penalty <= goal or stride > 0.99:
                break
            trial = max(goal, self.penalty * stride)
            if self._settle(trial):
                stride **= 1.5
            else:
                stride = math.sqrt(trial / self.penalty)
        return self.penalty <= goal

    def _settle(self, penalty: float) -> bool:
        signs, t, mu = np.sign(self.theta), penalty * self.l1_ratio, penalty * (1 - self.l1_ratio)
        for _ in range(10):
            if (solved := self._fit(signs, t, mu)) is None:
                return False
            theta, pulls = solved
            entering = np.sign(pulls) * (np.abs(pulls) > t + self.margin)
            guess = np.where(signs, signs * (theta * signs > 0), entering)
            if (guess == signs).all():
                self.stand_at(penalty, theta)
                return True
            signs = guess
        return False

    def _fit(self, signs: Array, t: float, mu: float) -> tuple[Array, Array] | None:
        """θ and Xᵀr if these were the signs, so that each active xⱼᵀr equals t·signⱼ + μθⱼ."""
        active, theta = signs.nonzero()[0], np.zeros(len(signs))
        push = t * signs[active]
        miss, coefs = self.target[active] - push, np.zeros(len(active))
        with contextlib.suppress(np.linalg.LinAlgError):
            for _ in range(4):  # rounds after the first only correct rounding error
                theta[active] = coefs = coefs + self._solve(active, mu, miss)
                pulls = self._pulls(theta)
                miss = pulls[active] - push - mu * coefs
                if np.abs(miss).max(initial=0.0) <= self.margin:
                    return theta, pulls
        return None

    def _pulls(self, theta: Array) -> Array:
        if self.gram is not None:
            pulls: Array = self.target - self.gram.dot(theta)
        else:
            pulls = self.columns.dot(self.y - theta.dot(self.columns))
        return pulls

    def _solve(self, active: Indices, mu: float, target: Array) -> Array:
        """(XᵀX + μI)⁻¹·target, on the active columns."""
        if self.gram is not None:
            return _solve_ridged(self.gram.take(active, axis=0).take(active, axis=1), mu, target)
        columns = self.columns[active]
        if len(active) <= len(self.y):
            return _solve_ridged(columns @ columns.T, mu, target)
        # More active columns than rows: Woodbury's identity keeps the system n × n.
        return (target - columns @ _solve_ridged(columns.T @ columns, mu, target @ columns)) / mu


def _solve_ridged(gram: Array, mu: float, target: Array) -> Array:
    gram.ravel()[:: len(gram) + 1] += mu
    return np.asarray(np.linalg.solve(gram, target), dtype=np.float64)
