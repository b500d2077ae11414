import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, ElasticNetCV, Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import solvers

from .designs import problems, regression

LAMS = np.array([1, 0.2, 0.03])


def test_standardise_and_back():
    X, y = [[1, 0.1, 10], [3, 0.1, 30], [5, 0.1, 20]], [9, 17, 19]  # y = 5 + 2x₀ + 0.2x₂
    data = solvers.standardise(X, y)
    assert_allclose(data.X.std(axis=0), [1, 0, 1])
    assert not data.X[:, 1].any()
    coefs, intercept = data.original_units(solvers.ols(data.X, data.y))
    assert_allclose([intercept, *coefs], [5, 2, 0, 0.2])


def test_a_column_that_is_constant_but_for_rounding_is_not_blown_up():
    assert not solvers.standardise([[0.1 + 0.2], [0.3], [0.3]], [1, 2, 3]).X.any()


def test_folds_are_even_and_seeded():
    folds = solvers.k_folds(23, 5, seed=1)
    assert np.bincount(folds).tolist() == [5, 5, 5, 4, 4]
    assert (folds == solvers.k_folds(23, 5, seed=1)).all()
    assert (folds != solvers.k_folds(23, 5, seed=2)).any()


@pytest.mark.parametrize("shape", [(30, 50), (200, 8)])
@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_standardising_inside_each_fold_agrees_with_a_scikit_learn_pipeline(shape, l1_ratio):
    X, y = regression(*shape, 0.3)
    folds, done = solvers.k_folds(len(y), 4), []
    X, y = X * np.logspace(-3, 3, shape[1]) + 100, y + 50
    X[:, 6] = 0.1 + (folds == 0)  # constant when fold 0 is held out
    cv = solvers.cross_validate(X, y, LAMS, folds, l1_ratio, progress=done.append)
    assert done == [0.25, 0.5, 0.75, 1]
    for errors, (train, test) in zip(cv.fold_errors, PredefinedSplit(folds).split(), strict=True):
        for error, lam in zip(errors, LAMS, strict=True):
            net = ElasticNet(lam, l1_ratio=l1_ratio, tol=1e-12, max_iter=10**5)
            model = make_pipeline(StandardScaler(), net if l1_ratio else Ridge(len(train) * lam))
            assert_allclose(error, np.mean((model.fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2))


@pytest.mark.parametrize("centre", [True, False])
def test_unscaled_folds_agree_with_elastic_net_cv(centre):
    X, y = regression(150, 10, 0.5)
    X, folds = X + 1, solvers.k_folds(150, 5)
    model = ElasticNetCV(alphas=LAMS, cv=PredefinedSplit(folds), fit_intercept=centre, tol=1e-12).fit(X, y)
    cv = solvers.cross_validate(X, y, LAMS, folds, 0.5, centre=centre, scale=False)
    assert_allclose(cv.fold_errors, model.mse_path_.T)
    assert cv.best_lam == model.alpha_


def test_the_one_standard_error_rule():
    cv = solvers.CrossValidation(np.array([0.1, 10, 1, 0.01]), np.array([[1, 3.1, 2.9, 2], [3, 3.1, 2.9, 2.0]]))
    assert_allclose(cv.standard_error, [1, 0, 0, 0])
    assert (cv.best_lam, cv.one_se_lam) == (0.1, 1)


@pytest.mark.parametrize("shape", [(20, 50), (5000, 6)])
@pytest.mark.parametrize("centre", [True, False])
def test_leave_one_out_agrees_with_ridge_cv(shape, centre):
    X, y = regression(*shape)
    model = RidgeCV((len(y) - 1) * LAMS, fit_intercept=centre, store_cv_results=True).fit(X + 1, y)
    found = solvers.ridge_leave_one_out(X + 1, y, LAMS, centre=centre)
    assert_allclose(found.fold_errors, model.cv_results_, atol=1e-10)


@settings(max_examples=40)
@given(problems(2, ("gaussian", "signs", "indicators", "duplicate and zero", "rank two")), st.booleans())
def test_leave_one_out_equals_refitting_even_without_a_penalty(problem, centre):
    X, y = problem
    refitted = solvers.cross_validate(X, y, [0, 1e-3, 1], np.arange(len(y)), 0, centre=centre, scale=False)
    found = solvers.ridge_leave_one_out(X, y, [0, 1e-3, 1], centre=centre)
    assert_allclose(found.fold_errors, refitted.fold_errors, rtol=1e-6, atol=1e-9)


def test_tall_data_is_never_copied_whole():
    X, y = regression(20_000, 40)
    tracemalloc.start()
    solvers.cross_validate(X, y, LAMS, solvers.k_folds(len(y), 5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
