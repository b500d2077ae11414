"""OLS, ridge, the lasso and the elastic net, in NumPy alone. docs/solvers.md has the conventions."""

from .checks import KKT_TOLERANCE, NotOptimalError, assert_optimal, kkt_violation, lambda_max, mse
from .inputs import Array, SolverInputError
from .least_squares import Spectrum, effective_df, ols, ridge, ridge_factors, ridge_path, spectrum
from .sparse import Event, Knots, lasso, lasso_knots, lasso_path

__all__ = [
    "KKT_TOLERANCE",
    "Array",
    "Event",
    "Knots",
    "NotOptimalError",
    "SolverInputError",
    "Spectrum",
    "assert_optimal",
    "effective_df",
    "kkt_violation",
    "lambda_max",
    "lasso",
    "lasso_knots",
    "lasso_path",
    "mse",
    "ols",
    "ridge",
    "ridge_factors",
    "ridge_path",
    "spectrum",
]
