"""The optimality check, and what happens to bad input."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import solvers

from .designs import regression

X, Y = 2 * np.eye(4), np.array([6, -4, 4, 1.0])  # XᵀX/n = I and Xᵀy/n = (3, −2, 2, 0.5)

FITS = [
    solvers.ols,
    solvers.lasso_knots,
    solvers.lambda_max,
    solvers.standardise,
    partial(solvers.ridge, lam=0.1),
    partial(solvers.lasso, lam=0.1),
    partial(solvers.elastic_net, lam=0.1, l1_ratio=0.5),
    partial(solvers.ridge_leave_one_out, lams=[0.1]),
    lambda X, y: solvers.cross_validate(X, y, [0.1], np.arange(len(y)) % 2),
]


@pytest.mark.parametrize(
    ("theta", "l1_ratio", "violation"),
    [
        ([2, -1, 1, 0], 1, 0),
        ([0, -1, 1, 0], 1, 2),  # a zero whose column pulls too hard
        ([2, -1, 1, -0.25], 1, 1.75),  # the wrong sign
        ([1.5, -1, 1, 0.25], 0, 0),
        ([1.5, -1, 1, 0], 0, 0.5),
    ],
)
def test_violation_by_hand(theta, l1_ratio, violation):
    assert solvers.kkt_violation(X, Y, theta, 1, l1_ratio) == violation


def test_only_an_optimal_result_passes():
    solvers.assert_optimal(X, Y, [[2, -1, 1, 0], [1 + 2e-9, 0, 0, 0]], [1, 2])
    with pytest.raises(solvers.NotOptimalError, match="misses the optimality conditions"):
        solvers.assert_optimal(X, Y, [[2, -1, 1, 0], [1 + 4e-9, 0, 0, 0]], [1, 2])


def test_mse_of_one_fit_or_several():
    assert solvers.mse(X, Y, [3, -2, 2, 0]) == 0.25
    assert_allclose(solvers.mse(X, Y, [[3, -2, 2, 0], [0, 0, 0, 0]]), [0.25, 17.25])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1, 2], [np.nan, 4]], [1, 2], r"X contains NaN .* \[1, 0\]"),
        ([[1], [2]], [1, -np.inf], r"y contains infinity at index \[1\]"),
        ([[1], [2]], [1, 2, 3], "X has 2 rows but y has 3"),
        (np.empty((0, 2)), [], "X is empty"),
        (np.empty((2, 0)), [1, 2], "X is empty"),
        ([1, 2], [1, 2], "X must be a table"),
        ([[1], [2]], [[1], [2]], "y must be a flat list"),
        ([[1, 2], [3]], [1, 2], "equal length"),
        ([["a"], ["b"]], [1, 2], "real numbers"),
        ([[1j], [2]], [1, 2], "real numbers"),
        ([[1e200], [2]], [1, 2], "Change its units"),
        ([[1], [2]], [1e-200, 0], "Change its units"),
    ],
)
def test_bad_data_is_refused_with_its_cause(X, y, cause):
    for fit in FITS:
        with pytest.raises(solvers.SolverInputError, match=cause):
            fit(X, y)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (solvers.ridge, (X, Y, -1), "λ cannot be negative"),
        (solvers.lasso_path, (X, Y, [1, -1]), "λ cannot be negative"),
        (solvers.lasso, (X, Y, np.nan), "λ contains NaN"),
        (solvers.ridge_path, (X, Y, [np.inf]), "λ contains infinity"),
        (solvers.ridge_path, (X, Y, [1e308]), "too large"),
        (solvers.lasso, (X, Y, [1, 2]), "single number"),
        (solvers.lasso_path, (X, Y, 1), "flat list"),
        (solvers.elastic_net, (X, Y, 1, 1.5), "l1_ratio runs from 0"),
        (solvers.mse, (X, Y, [1, 2]), "4 columns"),
        (solvers.kkt_violation, (X, Y, X, [1, 2]), "4 rows but there are 2"),
        (solvers.k_folds, (4, 5), "number of folds"),
        (solvers.cross_validate, (X, Y, [1], [0, 0, 0, 0]), "two or more folds"),
        (solvers.cross_validate, (X, Y, [], [0, 1, 0, 1]), "empty"),
        (solvers.ridge_leave_one_out, ([[1]], [1], [1]), "at least 2 rows"),
        (solvers.ridge_bias_variance, (X, [1, 2], 1, [1]), "4 columns"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(function, arguments, cause):
    with pytest.raises(solvers.SolverInputError, match=cause):
        function(*arguments)


def test_no_lambdas_give_an_empty_path():
    assert solvers.ridge_path(X, Y, []).shape == solvers.lasso_path(X, Y, []).shape == (0, 4)


@pytest.mark.parametrize("shape", [(6, 9), (40, 6)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_inputs_are_never_modified(shape, order):
    X, y = regression(*shape)
    given_X, given_y = X.copy(order), y.copy()
    for fit in FITS:
        fit(given_X, given_y)
        assert (given_X == X).all()
        assert (given_y == y).all()
