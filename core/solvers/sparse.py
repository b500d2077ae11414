"""The lasso, by following its exact piecewise-linear path."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .checks import EPS
from .inputs import Array, as_amount, as_data, as_lams, column_norms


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
        lams = np.minimum(as_lams(lams), self.lams[0])
        below = np.searchsorted(-self.lams, -lams)
        above = np.maximum(below - 1, 0)
        gap = self.lams[above] - self.lams[below]
        share = ((lams - self.lams[below]) / np.where(gap > 0, gap, 1.0))[:, None]
        coefs: Array = share * self.coefs[above] + (1 - share) * self.coefs[below] + 0.0
        return coefs


def lasso(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """argmin ‖y − Xθ‖²/2n + λ‖θ‖₁. X is (n, d), y (n,), θ (d,)."""
    theta: Array = lasso_path(X, y, [as_amount(lam)])[0]
    return theta


def lasso_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """The lasso at each λ, shape (len(lams), d), in the order of `lams`. Zeros are exactly 0.0."""
    lams = as_lams(lams)
    return _knots(*as_data(X, y), lams.min(initial=np.inf)).at(lams)


def lasso_knots(X: ArrayLike, y: ArrayLike) -> Knots:
    """The whole lasso path, from λmax down to 0."""
    return _knots(*as_data(X, y), 0.0)


def _knots(X: Array, y: Array, stop: float) -> Knots:
    corners: dict[float, Array] = {}
    for t, theta in _walk(X, y):
        corners[t / len(y)] = theta
        if t / len(y) < stop:
            break
    return Knots(np.array(list(corners)), np.array(list(corners.values())))


def _walk(X: Array, y: Array) -> Iterator[tuple[float, Array]]:
    n, d = X.shape
    size = min(n, d)
    M = np.zeros((size + 1, n + size + 1))
    active = np.zeros(size + 1, dtype=np.intp)
    signs, theta, w = np.zeros((3, size + 1))
    c, a = y @ X, np.zeros(d)
    t = float(np.abs(c).max())
    norms = column_norms(X)
    noise = norms * max(1e-10 * t / (norms.max() or 1.0), 4 * EPS * float(np.linalg.norm(y)))
    k = 0
    yield t, np.zeros(d)
    while t > 0:
        when = np.divide(np.sign(c) - a, c, out=np.full(d, np.inf), where=np.abs(c) > noise)
        when[active[:k]] = np.inf
        j = int(when.argmin())
        enter = 0.0 if k == size else 1 / when[j] if when[j] * t > 1 else t
        steps = np.divide(-theta, w, out=np.full(size + 1, np.inf), where=w * signs < 0)
        i = int(steps.argmin())
        leaves = steps[i] < (t - enter) - 1e-13 * t
        step = max(steps[i], 0.0) if leaves else t - enter
        t = t - step if leaves else enter
        theta += step * w
        if leaves:
            theta[i] = 0.0
        full = np.zeros(d)
        full[active[:k]] = np.where(theta * signs > 0, theta, 0.0)[:k]
        yield t, full
        if t == 0:
            return
        if leaves:
            v = M[:k, n + i] / np.linalg.norm(M[:k, n + i])
            row = v @ M[:k]
            k -= 1
            v[k] += np.copysign(1.0, v[k])
            M[: k + 1] -= np.outer(v / abs(v[k]), v @ M[: k + 1])
            z, xq = row[n:] @ signs, row[:n] @ X
            c += (row[:n] @ y) * xq
            a -= z * xq
            M[:k, n + i], active[i], signs[i], theta[i] = M[:k, n + k], active[k], signs[k], theta[k]
            M[:, n + k] = signs[k] = theta[k] = 0.0
            w = (M[:k, n:] @ signs) @ M[:k, n:]
        else:
            row = np.zeros(n + size + 1)
            row[:n], row[n + k] = X[:, j], 1.0
            for _ in range(2):
                row -= (M[:k, :n] @ row[:n]) @ M[:k]
            length = np.linalg.norm(row[:n])
            if length < 1e-13 * norms[j]:
                c[j] = 0.0
                continue
            M[k] = row = row / length
            active[k], signs[k] = j, np.sign(c[j])
            z, xq = row[n:] @ signs, row[:n] @ X
            c -= (row[:n] @ y) * xq
            a += z * xq
            w += z * row[n:]
            k += 1
