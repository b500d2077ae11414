"""Least squares and ridge, from one singular value decomposition X = U·diag(s)·Vᵀ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .checks import EPS
from .inputs import Array, as_amount, as_data, as_design, as_lams, column_norms

# Going through XᵀX loses as many digits as its condition number has. Past this, X itself is factorised.
GRAM_CONDITION = 1e5
# An SVD blurs columns that are this many times shorter than the longest.
SCALE_GAP = 1e3


@dataclass(frozen=True)
class Spectrum:
    """The min(n, d) singular values of X, largest first, and their directions in coefficient space."""

    singular_values: Array  # exactly 0.0 beyond the rank
    directions: Array  # a unit row for each singular value; its first sizeable entry is positive

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular_values))


def svd(X: Array) -> tuple[Array, Array, Array]:
    """U, s and Vᵀ, with singular values that are only rounding error set to 0."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    s[s <= s[0] * max(*X.shape, 8) * EPS] = 0.0
    return U, s, Vt


def spectrum(X: ArrayLike) -> Spectrum:
    """The rank, singular values and right singular directions of X."""
    _, s, Vt = svd(as_design(X))
    leading = Vt[np.arange(len(Vt)), (np.abs(Vt) > 1e-8).argmax(axis=1)]
    return Spectrum(s, Vt * np.sign(leading)[:, None] + 0.0)


def shares_kept(s: Array, penalties: Array | float) -> Array:
    """s²/(s² + nλ), and 0 for a direction that the data do not see."""
    total = s**2 + penalties
    kept: Array = np.divide(s**2, total, out=np.zeros_like(total), where=total > 0)
    return kept


def ridge_factors(X: ArrayLike, lam: float) -> Array:
    """The share of OLS that ridge keeps along each of `spectrum(X).directions`: s²/(s² + nλ)."""
    X = as_design(X)
    return shares_kept(svd(X)[1], len(X) * as_amount(lam))


def effective_df(X: ArrayLike, lams: ArrayLike) -> Array:
    """Ridge's effective degrees of freedom at each λ: the sum of its factors, from the rank down to 0."""
    X = as_design(X)
    df: Array = shares_kept(svd(X)[1], len(X) * as_lams(lams)[:, None]).sum(axis=1)
    return df


def ols(X: ArrayLike, y: ArrayLike) -> Array:
    """argmin ‖y − Xθ‖², and of all such θ the one with the smallest norm. X is (n, d), y (n,), θ (d,)."""
    return ridge(X, y, 0.0)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """argmin ‖y − Xθ‖²/2n + λ‖θ‖²/2. X is (n, d), y (n,), θ (d,)."""
    theta: Array = ridge_path(X, y, [as_amount(lam)])[0]
    return theta


def ridge_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """Ridge at each λ, shape (len(lams), d), in the order of `lams`. λ = 0 gives minimum-norm OLS."""
    X, y = as_data(X, y)
    n, d = X.shape
    penalties = n * as_lams(lams)[:, None]
    if n >= d:
        path = solve_shifted(X.T @ X, y @ X, penalties)
    elif (path := solve_shifted(X @ X.T, y, penalties)) is not None:
        path = path @ X  # (XᵀX + nλI)⁻¹Xᵀ = Xᵀ(XXᵀ + nλI)⁻¹, which is only n × n
    return _ridge_by_svd(X, y, penalties) if path is None else path


def solve_shifted(gram: Array, target: Array, penalties: Array) -> Array | None:
    """(gram + pI)⁻¹·target for each p in a column of penalties, or None if that would be inaccurate."""
    eigenvalues, V = np.linalg.eigh(gram)
    shifted = eigenvalues + penalties
    if (shifted[:, -1] >= GRAM_CONDITION * shifted[:, 0]).any():
        return None
    solutions: Array = (target @ V / shifted) @ V.T
    return solutions


def _ridge_by_svd(X: Array, y: Array, penalties: Array) -> Array:
    norms = column_norms(X)
    used = np.argsort(-norms, kind="stable")[: np.count_nonzero(norms)]
    path = np.zeros((len(penalties), X.shape[1]))
    if not used.size:
        return path
    X, norms = X[:, used], norms[used]
    if norms[0] <= SCALE_GAP * norms[-1]:
        U, s, Vt = svd(X)
        path[:, used] = (shares_kept(s, penalties) * (y @ U) / np.where(s > 0, s, 1.0)) @ Vt
        return path
    # Find the rank with every column at unit length, then solve within the row space by QR,
    # which treats each column at its own scale.
    U, s, _ = svd(X / norms)
    U = U[:, s > 0]
    basis, triangle = np.linalg.qr(X.T @ U) if U.shape[1] < len(used) else (np.eye(len(used)), X.T @ U)
    for theta, penalty in zip(path, penalties, strict=True):
        Q, R = np.linalg.qr(np.vstack([triangle.T, np.sqrt(penalty) * np.eye(len(triangle))]))
        theta[used] = basis @ np.linalg.solve(R, y @ U @ Q[: len(R)])
    return path
