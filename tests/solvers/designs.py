"""Seeded data for the solver tests, much of it degenerate on purpose."""

import numpy as np
from hypothesis import strategies as st

KINDS = {
    "gaussian": lambda X, rng: X,
    "whole numbers": lambda X, rng: np.round(X),
    "signs": lambda X, rng: np.sign(X),
    "indicators": lambda X, rng: np.column_stack([np.eye(X.shape[1])[X.argmax(axis=1)], np.ones(len(X))]),
    "duplicate and zero": lambda X, rng: resample(X, rng) * rng.choice([1, -1, 2, 0], X.shape[1]),
    "averages of others": lambda X, rng: np.hstack([np.round(X), resample(np.round(X), rng) / 2 + np.round(X) / 2]),
    "rank two": lambda X, rng: rng.normal(size=(len(X), 2)) @ rng.normal(size=(2, X.shape[1])),
    "correlation 0.99998": lambda X, rng: rng.normal(size=(len(X), 1)) + 0.0045 * X,
    "twins to four digits": lambda X, rng: resample(X, rng) + 1e-4 * rng.normal(size=X.shape),
    "badly scaled": lambda X, rng: X * 10 ** rng.uniform(-6, 6, X.shape[1]),
    "badly scaled duplicates": lambda X, rng: resample(X * 10 ** rng.uniform(-5, 5, X.shape[1]), rng),
}


def resample(X, rng):
    return X[:, rng.integers(0, X.shape[1], X.shape[1])]


@st.composite
def problems(draw, min_rows=1, kinds=tuple(KINDS)):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d = draw(st.integers(min_rows, 40)), draw(st.integers(1, 25))
    X = KINDS[draw(st.sampled_from(kinds))](rng.normal(size=(n, d)), rng)
    clean = X @ rng.integers(-1, 2, X.shape[1])
    responses = [rng.normal(size=n), clean, clean + rng.normal(size=n), rng.integers(-2, 3, n), np.zeros(n)]
    return X, responses[draw(st.integers(0, 4))].astype(float)


def regression(n, d, correlation=0.0, seed=0):
    """Every pair of columns has this correlation, and the first five matter."""
    rng = np.random.default_rng(seed)
    X = np.sqrt(1 - correlation) * rng.normal(size=(n, d)) + np.sqrt(correlation) * rng.normal(size=(n, 1))
    return X, X[:, :5].sum(axis=1) + rng.normal(size=n)


def optimality_miss(X, y, theta, lam, l1_ratio):
    """The KKT violation over λmax, by the subgradient's definition and without the code under test."""
    gradient = X.T @ (X @ theta - y) / len(y) + lam * (1 - l1_ratio) * theta
    subgradient = np.where(
        theta == 0, np.clip(-gradient, -lam * l1_ratio, lam * l1_ratio), lam * l1_ratio * np.sign(theta)
    )
    rounding = 1e-5 * (np.abs(y) @ np.abs(X)).max()  # stands in where y is orthogonal to X
    return np.abs(gradient + subgradient).max() * len(y) / (max(np.abs(y @ X).max(), rounding) or 1.0)
