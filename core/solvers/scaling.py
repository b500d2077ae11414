"""Centring and scaling: a step of its own, since no solver does either."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .checks import EPS
from .inputs import Array, as_coefficients, as_data, column_norms


@dataclass(frozen=True)
class Standardised:
    """Data that is ready for a solver, and the way back to the original units."""

    X: Array
    y: Array
    x_mean: Array
    x_scale: Array  # 1 for a constant column
    y_mean: float

    def original_units(self, thetas: ArrayLike) -> tuple[Array, Array]:
        """Coefficients and intercept for the original X and y, from one θ or a path fitted on these."""
        coefs = as_coefficients(thetas, len(self.x_scale)) / self.x_scale
        return coefs, self.y_mean - coefs @ self.x_mean


def standardise(X: ArrayLike, y: ArrayLike, *, centre: bool = True, scale: bool = True) -> Standardised:
    """Centre y and the columns of X, which fits an unpenalised intercept, and scale the columns.

    Each is divided by its root mean square: once centred, that is its standard deviation (over n).
    A constant column is centred to exactly 0, so that every method gives it the coefficient 0.
    """
    X, y = as_data(X, y)
    X, y = X.copy(order="K"), y.copy()
    return finish_standardising(X, y, len(y), take_mean(X, centre), float(take_mean(y, centre)), scale)


def take_mean(values: Array, centre: bool) -> Array:
    """Subtract the mean row in place if `centre`, and return what was subtracted."""
    if not centre:
        return np.zeros(values.shape[1:])
    first = values[0].copy()  # measuring from the first row keeps a constant column exact
    values -= first
    mean = np.ones(len(values)) @ values / len(values)
    values -= mean
    total: Array = first + mean
    return total


def finish_standardising(X: Array, y: Array, n: int, x_mean: Array, y_mean: float, scale: bool) -> Standardised:
    """Scale X in place. It is already centred, and stands for n rows."""
    spread = column_norms(X) / np.sqrt(n)
    constant = spread <= 8 * EPS * np.abs(x_mean)
    X[:, constant] = 0.0
    x_scale = np.where(constant | (not scale), 1.0, spread)
    if scale:
        X /= x_scale
    return Standardised(X, y, x_mean, x_scale, y_mean)
