import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from sklearn.linear_model import ridge_regression

from core import solvers

from .designs import optimality_miss, problems, regression


def test_orthogonal_columns_shrink_by_their_own_factors():
    X, y = np.diag([2.0, 1.0]), [4, 3]  # s² = 4 and 1; nλ = 1
    assert_allclose(solvers.ridge_path(X, y, [0.5, 0]), [[1.6, 1.5], [2, 3]])
    assert_allclose(solvers.ridge_factors(X, 0.5), [0.8, 0.5])
    assert_allclose(solvers.effective_df(X, [0, 0.5]), [2, 1.3])


def test_an_unseen_direction_keeps_nothing():
    X = np.outer([0.1, 0.2, 0.7], [1, 3])
    assert solvers.spectrum(X).singular_values[1] == 0.0
    assert solvers.ridge_factors(X, 0).tolist() == [1, 0]
    assert solvers.spectrum(np.zeros((3, 2))).rank == 0


@given(problems())
def test_ridge_and_ols_are_optimal(problem):
    X, y = problem
    lams = np.array([1, 0, 1e-9, 1e-3, 1e3]) * np.mean(X**2)
    for theta, lam in zip(solvers.ridge_path(X, y, lams), lams, strict=True):
        assert optimality_miss(X, y, theta, lam, 0) <= 1e-9
        assert not theta[~X.any(axis=0)].any()


@given(problems(kinds=("gaussian", "indicators", "duplicate and zero", "rank two")))
def test_ols_has_the_smallest_norm(problem):
    X, y = problem
    assert_allclose(solvers.ols(X, y), np.linalg.pinv(X, 1e-12) @ y, atol=1e-8)


def test_duplicates_share_equally_beside_a_far_shorter_column():
    a, b = np.random.default_rng(0).normal(size=(2, 9))
    X = np.column_stack([1e6 * a, 1e-6 * b, 1e6 * a])
    assert_allclose(solvers.ols(X, 2 * a + 3 * b), [1e-6, 3e6, 1e-6], rtol=1e-9)


@pytest.mark.parametrize("shape", [(35, 140), (120, 1500), (3000, 100), (110, 100)])
@pytest.mark.parametrize("correlation", [0, 0.99998])
def test_ridge_agrees_with_scikit_learn(shape, correlation):
    X, y = regression(*shape, correlation)
    lams = np.array([1e-6, 1e-2, 10])
    expected = ridge_regression(X, np.tile(y[:, None], 3), len(y) * lams, solver="svd")
    assert_allclose(solvers.ridge_path(X, y, lams), expected, rtol=1e-8, atol=1e-9)


def test_a_weak_direction_counts_even_if_xty_barely_shows_it():
    X, _ = regression(3000, 100)
    X[:, 1] = X[:, 0] + 1e-8 * X[:, 1]
    truth = np.arange(100.0)
    assert_allclose(solvers.ols(X, X @ truth), truth, atol=1e-3)


def test_wide_data_needs_no_d_by_d_matrix():
    X, y = regression(10, 5000)
    tracemalloc.start()
    for l1_ratio in (0, 0.01, 0.5, 1):
        solvers.elastic_net_path(X, y, [0.1, 0.001, 0], l1_ratio)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes


@pytest.mark.parametrize("shape", [(12, 5), (6, 10)])
def test_bias_and_variance_match_the_matrix_formulas(shape):
    (X, _), (X_test, _), (n, d) = regression(*shape), regression(30, shape[1], 0.5, seed=1), shape
    truth, lams = np.linspace(-1, 2, d), [0, 0.1, 5]
    for test, covariance in ((X_test, X_test.T @ X_test / 30), (None, np.eye(d))):
        found = solvers.ridge_bias_variance(X, truth, 0.7, lams, test)
        for i, lam in enumerate(lams):
            smoother = np.linalg.pinv(X.T @ X + n * lam * np.eye(d), 1e-12) @ X.T
            bias = smoother @ X @ truth - truth
            variance = 0.49 * np.trace(smoother.T @ covariance @ smoother)
            assert_allclose(found.variance[i], variance)
            assert_allclose(found.total[i], bias @ covariance @ bias + variance)
