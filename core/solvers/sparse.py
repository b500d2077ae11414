"""The lasso and the elastic net: which method answers which request."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .checks import cross_product_rounding, lambda_max
from .compress import compress, cross_products
from .inputs import Array, Indices, as_amount, as_data, as_l1_ratio, as_lams, column_norms
from .least_squares import ridge_fits
from .shortcuts import Guesser, threshold_together
from .walk import MARGIN, Walk

# On large, wide data the walk watches only this many inactive columns, and checks the rest this often.
SPARE_COLUMNS, CORNERS_PER_CHECK = 160, 16
CORNERS_PER_LEG = 256  # otherwise


class Event(NamedTuple):
    """As λ falls past `lam`, a column enters or leaves the model."""

    lam: float
    column: int
    enters: bool


@dataclass(frozen=True)
class Knots:
    """The corners of the lasso path. Between two of them every coefficient is linear in λ."""

    lams: Array  # falling from λmax to 0
    coefs: Array  # (len(lams), d)

    @property
    def events(self) -> list[Event]:
        """Every entry and exit, in order of falling λ."""
        in_model = (self.coefs[:-1] != 0) | (self.coefs[1:] != 0)
        changes = np.argwhere(np.diff(in_model, axis=0, prepend=False))
        return [Event(float(self.lams[k]), int(j), bool(in_model[k, j])) for k, j in changes]

    def at(self, lams: ArrayLike) -> Array:
        """The coefficients at any λs, shape (len(lams), d)."""
        lams = as_lams(lams).clip(self.lams[-1], self.lams[0])
        below = np.searchsorted(-self.lams, -lams)
        above = np.maximum(below - 1, 0)
        gap = self.lams[above] - self.lams[below]
        share = ((lams - self.lams[below]) / np.where(gap > 0, gap, 1.0))[:, None]
        coefs: Array = share * self.coefs[above] + (1 - share) * self.coefs[below] + 0.0
        return coefs


def lasso(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """argmin ‖y − Xθ‖²/2n + λ‖θ‖₁. X is (n, d), y (n,), θ (d,)."""
    return elastic_net(X, y, lam, 1.0)


def lasso_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """The lasso at each λ, shape (len(lams), d), in the order of `lams`. Zeros are exactly 0.0."""
    return elastic_net_path(X, y, lams, 1.0)


def lasso_knots(X: ArrayLike, y: ArrayLike) -> Knots:
    """The whole lasso path, from λmax down to 0."""
    X, y = as_data(X, y)
    lam_max = lambda_max(X, y)
    if not _largest_pull(y @ X, column_norms(X), y):
        lams = np.unique([lam_max, 0.0])[::-1]
        return Knots(lams, np.zeros((len(lams), X.shape[1])))
    walk, everything = Walk(*compress(X, y)), np.arange(X.shape[1])
    legs = [(np.array([walk.t]), walk.theta[None])]
    while walk.t > 0:
        legs.append(walk.advance(0.0, everything, CORNERS_PER_LEG))
    knots = _corners(*map(np.concatenate, zip(*legs, strict=True)))
    return Knots(knots.lams / knots.lams[0] * lam_max, knots.coefs)


def elastic_net(X: ArrayLike, y: ArrayLike, lam: float, l1_ratio: float) -> Array:
    """argmin ‖y − Xθ‖²/2n + λα‖θ‖₁ + λ(1 − α)‖θ‖²/2, where α is `l1_ratio`. X is (n, d), y (n,), θ (d,)."""
    theta: Array = elastic_net_path(X, y, [as_amount(lam)], l1_ratio)[0]
    return theta


def elastic_net_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike, l1_ratio: float) -> Array:
    """The elastic net at each λ, shape (len(lams), d), in the order of `lams`. Zeros are exactly 0.0."""
    X, y = as_data(X, y)
    return penalised_fits(X, y, len(y) * as_lams(lams), as_l1_ratio(l1_ratio))


def penalised_fits(X: Array, y: Array, penalties: Array, l1_ratio: float) -> Array:
    """`elastic_net_path` for checked inputs, with penalties of nλ."""
    n, d = X.shape
    if l1_ratio == 0:
        return ridge_fits(X, y, penalties)
    gram, target = cross_products(X, y) if n >= d else (None, y @ X)
    t_max = _largest_pull(target, column_norms(X) if gram is None else np.sqrt(gram.diagonal()), y)
    path = np.zeros((len(penalties), d))
    below = penalties * l1_ratio < t_max * (1 - 1e-14)  # λmax gives zeros however it was rounded
    if not below.any():
        return path
    penalties = penalties[below]
    ts, mus = penalties * l1_ratio, penalties * (1 - l1_ratio)
    thetas = threshold_together(gram, target, ts, mus) if gram is not None and d >= 32 else None
    if thetas is not None:
        path[below] = thetas
    elif l1_ratio == 1:
        path[below] = _walk_grid(*compress(X, y, gram, target), ts)
    else:
        path[below] = _guess_grid(X, y, gram, target, penalties, l1_ratio)
    return path


def _largest_pull(target: Array, norms: Array, y: Array) -> float:
    """max |xⱼᵀy|, or 0 if y is orthogonal to every column but for rounding error."""
    pulls = np.abs(target)
    return float(pulls.max()) if (pulls > cross_product_rounding(norms, y) / 2).any() else 0.0


def _corners(ts: Array, thetas: Array) -> Knots:
    """One knot for each run of corners that differ by rounding error alone, as tied columns give."""
    distinct = ts[1:] < ts[:-1] * (1 - 1e-14)
    return Knots(ts[np.append(True, distinct)], thetas[np.append(distinct, True)])


def _walk_grid(X: Array, y: Array, ts: Array, mu: float = 0.0) -> Array:
    """Walk down to the smallest t, and read each solution off the leg that passes it.

    On large, wide data a leg watches only the columns that pull hardest. If another turns out
    to have pulled too hard, the leg is walked again with every column watched.
    """
    n, d = X.shape
    walk, path, stop = Walk(X, y, mu), np.zeros((len(ts), d)), ts.min()
    missed = False
    while walk.t > stop:
        start, count = walk.position(), walk.basis.size + SPARE_COLUMNS
        wide = n * d > 200_000 and d > 1.5 * count
        if wide and not missed:
            strength = np.abs(walk.pulls)
            strength[walk.active[walk.active >= 0]] = np.inf
            watched = np.sort(np.argpartition(-strength, count)[:count])
        else:
            watched = np.arange(d)
        corners, thetas = walk.advance(stop, watched, CORNERS_PER_CHECK if wide else CORNERS_PER_LEG)
        passed = np.flatnonzero((walk.t <= ts) & (ts < corners[0]))
        path[passed] = 0.0
        path[passed[:, None], watched] = found = _corners(corners, thetas).at(ts[passed])
        if missed := len(watched) < d and not _others_stay_out(walk, watched, ts[passed], found):
            walk.restart(*start)
    path[np.abs(path) <= walk.size_margin] = 0.0  # at a corner, however its t was rounded
    return path


def _others_stay_out(walk: Walk, watched: Indices, ts: Array, thetas: Array) -> bool:
    """Do the unwatched columns meet the optimality condition at these points, and where the walk stands?"""
    used = thetas.any(axis=0)
    residuals = walk.y - thetas[:, used] @ walk.columns[watched[used]]
    pulls = np.abs([walk.pulls, *(walk.columns.dot(residual) for residual in residuals)])
    pulls[:, watched] = 0.0
    return bool((pulls.max(axis=1) <= np.append(walk.t, ts) + MARGIN * walk.t_max).all())


def _guess_grid(X: Array, y: Array, gram: Array | None, target: Array, penalties: Array, l1_ratio: float) -> Array:
    """The elastic net's path bends between corners, so go from each λ to the next by guessing signs."""
    guesser, path = Guesser(X, y, gram, target, l1_ratio), np.zeros((len(penalties), X.shape[1]))
    for i in np.argsort(-penalties):
        if not guesser.lower_to(penalties[i]):
            t, mu = penalties[i : i + 1] * l1_ratio, penalties[i] * (1 - l1_ratio)
            guesser.stand_at(penalties[i], _walk_grid(*compress(X, y), t, mu)[0])
        path[i] = guesser.theta
    return path
