"""Turn what a caller passes into float arrays, or say what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

# Products of four entries must neither overflow nor vanish.
LARGEST, SMALLEST = 1e60, 1e-60
LARGEST_AMOUNT = 1e200


class SolverInputError(ValueError):
    """The data or a setting cannot be used, and the message says why."""


def as_numbers(values: ArrayLike, name: str, *, data: bool = False) -> Array:
    """Finite floats of any shape, not copied if they already are. `data` also needs a workable scale."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise SolverInputError(f"{name} must hold real numbers only, in rows of equal length.") from None
    flat = array.ravel(order="K")
    if SMALLEST < np.vdot(flat, flat) < LARGEST:  # one quick pass clears ordinary input
        return array
    for bad, what in ((np.isnan(array), "NaN (a missing value)"), (np.isinf(array), "infinity")):
        if bad.any():
            where = f" at index {np.argwhere(bad)[0].tolist()}" if array.ndim else ""
            raise SolverInputError(f"{name} contains {what}{where}. Remove or replace it.")
    if data and array.size == 0:
        raise SolverInputError(f"{name} is empty: its shape is {array.shape}.")
    if data and (top := max(array.max(), -array.min())) and not SMALLEST <= top <= LARGEST:
        raise SolverInputError(
            f"The largest value in {name} has size {top:.3g}. "
            f"Change its units so that this lies between {SMALLEST:g} and {LARGEST:g}."
        )
    return array


def as_design(X: ArrayLike) -> Array:
    X = as_numbers(X, "X", data=True)
    if X.ndim != 2:
        raise SolverInputError(
            f"X must be a table with a row per case and a column per predictor, but its shape is {X.shape}."
        )
    return X


def as_data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X, y = as_design(X), as_numbers(y, "y", data=True)
    if y.ndim != 1:
        raise SolverInputError(f"y must be a flat list with one value per case, but its shape is {y.shape}.")
    if len(y) != len(X):
        raise SolverInputError(f"X has {len(X)} rows but y has {len(y)} values. They must match.")
    return X, y


def as_coefficients(thetas: ArrayLike, d: int) -> Array:
    """One θ, shape (d,), or a stack of them, shape (m, d)."""
    thetas = as_numbers(thetas, "θ")
    if thetas.ndim not in (1, 2) or thetas.shape[-1] != d:
        raise SolverInputError(f"θ needs one entry for each of X's {d} columns, but has shape {thetas.shape}.")
    return thetas


def as_amount(value: ArrayLike, name: str = "λ") -> float:
    """A single number that is not negative."""
    number = as_numbers(value, name)
    if number.ndim:
        raise SolverInputError(f"{name} must be a single number, but its shape is {number.shape}.")
    if number < 0:
        raise SolverInputError(f"{name} cannot be negative, but it is {number:g}.")
    if number > LARGEST_AMOUNT:
        raise SolverInputError(f"{name} is {number:g}, which is too large to compute with.")
    return float(number)


def as_lams(lams: ArrayLike) -> Array:
    lams = as_numbers(lams, "λ")
    if lams.ndim != 1:
        raise SolverInputError(f"The λ values must be a flat list, but their shape is {lams.shape}.")
    for lam in lams[(lams < 0) | (lams > LARGEST_AMOUNT)]:
        as_amount(lam)  # raises, saying which limit it is past
    return lams


def as_l1_ratio(l1_ratio: float) -> float:
    l1_ratio = as_amount(l1_ratio, "l1_ratio")
    if l1_ratio > 1:
        raise SolverInputError(f"l1_ratio runs from 0 (ridge) to 1 (lasso), but it is {l1_ratio:g}.")
    return l1_ratio


def column_norms(X: Array) -> Array:
    norms: Array = np.sqrt(np.einsum("ij,ij->j", X, X))
    return norms
