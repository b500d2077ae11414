"""Quick ways to a grid of solutions without visiting every corner.

Each either meets the optimality conditions or gives up, and then the walk takes over.
The objective is the walk's: ‖y − Xθ‖²/2 + t‖θ‖₁ + μ‖θ‖²/2.
"""

import numpy as np

from .inputs import Array
from .walk import MARGIN


def threshold_together(gram: Array, target: Array, ts: Array, mus: Array) -> Array | None:
    """For nearly uncorrelated columns: soft-threshold every coefficient, at every penalty, until none moves.

    One round is exact for orthogonal columns. Gives up unless the moves keep halving.
    """
    lengths = np.sqrt(gram.diagonal())
    if not lengths.all():
        return None
    # With columns scaled to unit length, every coefficient is in the units of y.
    overlap = gram / lengths / lengths[:, None]
    np.fill_diagonal(overlap, 0.0)
    target, upper, kept = target / lengths, ts[:, None] / lengths, 1 / (1 + mus[:, None] / lengths**2)
    lower, close_enough = -upper, 1e-13 * np.abs(target * lengths).max() / lengths.max()
    thetas, last_move = np.zeros_like(upper), np.inf
    while True:
        before = thetas
        for _ in range(3):
            pulls = target - thetas.dot(overlap)
            thetas = (pulls - np.minimum(np.maximum(pulls, lower), upper)) * kept
        move = np.abs(thetas - before).max(initial=0.0)
        if move <= 100 * close_enough:
            return np.where(np.abs(thetas) > 10 * close_enough, thetas / lengths, 0.0)
        if not move < last_move / 8:
            return None
        last_move = move


class Guesser:
    """The elastic net by guessing its signs: solve, drop what changed sign, add what pulls too hard, repeat."""

    def __init__(self, X: Array, y: Array, gram: Array | None) -> None:
        self.y, self.gram, self.target = y, gram, y @ X
        self.columns = np.ascontiguousarray(X.T) if gram is None else X.T
        self.t_max = float(np.abs(self.target).max())

    def settle(self, signs: Array, t: float, mu: float) -> Array | None:
        """The solution, starting from the signs of a nearby one, or None after too many guesses."""
        signs, margin = signs.copy(), MARGIN * self.t_max
        for _ in range(10):
            try:
                theta, pulls = self._solve(signs, t, mu)
            except np.linalg.LinAlgError:
                return None
            leaving = theta * signs < 0
            entering = (np.abs(pulls) > t + margin) & (signs == 0)
            if not (leaving | entering).any():
                return theta if np.abs((pulls - mu * theta) * signs - t * signs**2).max() <= margin else None
            signs[leaving] = 0.0
            signs[entering] = np.sign(pulls[entering])
        return None

    def _solve(self, signs: Array, t: float, mu: float) -> tuple[Array, Array]:
        """θ and Xᵀr if these were the signs: (XᵀX + μI)θ = Xᵀy − t·signs, on the active columns."""
        active, theta = signs.nonzero()[0], np.zeros(len(signs))
        push = t * signs[active]
        if self.gram is not None:
            theta[active] = _solve_ridged(self.gram[active][:, active], mu, self.target[active] - push)
            return theta, self.target - self.gram.dot(theta)
        columns = self.columns[active]
        if len(active) <= len(self.y):
            theta[active] = _solve_ridged(columns @ columns.T, mu, self.target[active] - push)
        else:  # solve for the n residuals instead
            residual = _solve_ridged(columns.T @ columns, mu, mu * self.y + push @ columns)
            theta[active] = (columns @ residual - push) / mu
        return theta, self.columns.dot(self.y - theta[active] @ columns)


def _solve_ridged(gram: Array, mu: float, target: Array) -> Array:
    gram.flat[:: len(gram) + 1] += mu
    return np.asarray(np.linalg.solve(gram, target), dtype=np.float64)
