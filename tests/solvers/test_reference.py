"""Agreement with figures that were computed elsewhere."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

from core import solvers


def test_worked_example(reference):
    expected = reference["worked_example"]
    half = np.array([[500, 500], [2.5**0.5, -(2.5**0.5)]])
    X = np.vstack([half, -half])
    y = X @ expected["coefficients"]["ols"]
    assert_allclose(X.T @ y, [10000175.942, 10000135.942], rtol=1e-14)
    fits = {
        "ols": solvers.ols(X, y),
        "ridge": solvers.ridge(X, y, expected["ridge_lambda"] / 4),
        "lasso": solvers.lasso(X, y, expected["lasso_lambda"] / 4),
    }
    for name, theta in fits.items():
        assert_allclose(theta, expected["coefficients"][name], rtol=1e-11)
        assert_allclose(solvers.mse(np.eye(2), [10.9, 9.2], theta), expected["held_out_mse"][name], rtol=1e-9)
    knots = [expected["lasso_lambda_max"], expected["lasso_lambda_where_x2_enters"], 0]
    assert_allclose(4 * solvers.lasso_knots(X, y).lams, knots, rtol=1e-10)
    assert_allclose(solvers.lasso(X, y, 1e6 / 4), [11.000155942, 7.000155942], rtol=1e-10)
    kept = solvers.ridge_factors(X, expected["ridge_lambda"] / 4)
    assert_allclose(kept, list(expected["ridge_keeps"].values()), rtol=1e-10)


def test_loss_landscapes(reference):
    u, v = np.array([1, 0, 1]) / 2**0.5, np.array([0, 1, 0])
    for rho, expected in reference["loss_landscapes"].items():
        X = np.column_stack([u, float(rho) * u + (1 - float(rho) ** 2) ** 0.5 * v])
        found = solvers.spectrum(X)
        assert found.rank == expected["rank"]
        assert_allclose(found.singular_values, expected["singular_values"], rtol=1e-11)
        assert_allclose(found.directions, np.array([[1, 1], [1, -1]]) / 2**0.5)
        assert_allclose(solvers.ols(X, [1.2, -0.4, 2]), expected["theta"], rtol=1e-11)


def test_sparse_problem(reference):
    expected, rng = reference["sparse_default"], np.random.default_rng(24)
    X, X_test, truth = rng.standard_normal((35, 140)), rng.standard_normal((1500, 140)), np.zeros(140)
    X, X_test = X / X.std(axis=0), X_test / X.std(axis=0)
    support = rng.choice(140, 8, replace=False)
    truth[support] = rng.choice([-1.0, 1.0], 8) * rng.uniform(1, 2.5, 8)
    y = X @ truth + 0.7 * rng.standard_normal(35)

    assert_allclose(solvers.lambda_max(X, y), expected["lasso_lambda_max"], rtol=1e-11)
    assert_allclose(solvers.mse(X_test, X_test @ truth, solvers.ols(X, y)), expected["ols_clean_test_mse"])
    for method, fit in (("ridge", solvers.ridge_path), ("lasso", solvers.lasso_path)):
        path = fit(X, y, expected[method]["lambda"])
        assert_allclose(solvers.mse(X, y, path), expected[method]["train_mse"], rtol=1e-8)
        assert_allclose(solvers.mse(X_test, X_test @ truth, path), expected[method]["clean_test_mse"], rtol=1e-9)
    assert np.count_nonzero(path, axis=1).tolist() == expected["lasso"]["active"]


def test_prostate_table_of_hastie_tibshirani_and_friedman(shared):
    table = np.loadtxt(shared / "data" / "prostate.tsv", skiprows=1)
    X, y, train = table[:, 1:9], table[:, 9], table[:, 10] == 1
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    data = solvers.standardise(X[train], y[train])
    for theta, printed in (
        (solvers.ols(data.X, data.y), [2.465, 0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267, 0.521]),
        (solvers.lasso(data.X, data.y, 0.2091), [2.468, 0.533, 0.169, 0, 0.002, 0.094, 0, 0, 0, 0.479]),
    ):
        coefs, intercept = data.original_units(theta)
        test_error = solvers.mse(X[~train], y[~train] - intercept, coefs)
        assert np.round([intercept, *coefs, test_error], 3).tolist() == printed


NIST_DIGITS = {"Filip": 7, "Longley": 10, "Pontius": 10, "Norris": 11, "NoInt1": 14, "NoInt2": 14}
NIST_DIGITS |= {"Wampler1": 8, "Wampler2": 10, "Wampler3": 8, "Wampler4": 7, "Wampler5": 5}


@pytest.mark.parametrize(("name", "digits"), NIST_DIGITS.items())
def test_nist_certified_coefficients(shared, name, digits):
    path = shared / "data" / "nist_strd" / f"{name}.dat"
    certified = dict(re.findall(r"^\s+B(\d+)\s+(\S+)\s+\S+\s*$", path.read_text(), re.MULTILINE))
    data = np.loadtxt(path, skiprows=60)
    y, x = data[:, 0], data[:, 1:]
    X = np.column_stack([np.ones(len(y)), x]) if x.shape[1] > 1 else x ** np.array(list(certified), dtype=int)
    assert_allclose(solvers.ols(X, y), np.array(list(certified.values()), dtype=float), rtol=10.0**-digits)


def test_diabetes_variables_enter_in_the_published_order():
    X, y = load_diabetes(return_X_y=True)
    events = solvers.lasso_knots(X, y - y.mean()).events
    signed = [(event.column + 1) * (1 if event.enters else -1) for event in events]
    assert signed == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1, -7, 7]
