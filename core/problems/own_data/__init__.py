"""The lab for a visitor's own table: columns → design → comparison → downloads.

Every page imports this module for its controls, so it must not import the others, which load pandas.
"""

from core.controls import Controls, OneOf, Range

METHODS = {"ols": "OLS", "ridge": "Ridge", "lasso": "Lasso", "net": "Elastic net"}
PENALISED = ("ridge", "lasso", "net")

CONTROLS = Controls(
    "your-data",
    OneOf("sample", "Or try a bundled set", {"diabetes": "Diabetes", "flats": "Flat prices (simulated)"}, "diabetes"),
    OneOf(
        "rule",
        "Choose λ by",
        {"min": "Least CV error", "one-se": "One-SE rule"},
        "min",
        help="The one-SE rule takes the largest λ whose error is within one standard error of the least.",
    ),
    Range("mix", "Elastic net's lasso share α", 0.1, 0.9, 0.5, 0.1),
    Range("seed", "Random split", 1, 9999, 1, typed=True, help="Decides which rows are held out, and the folds."),
    OneOf("method", "Method to inspect", {method: METHODS[method] for method in PENALISED}, "lasso"),
)


class LabError(ValueError):
    """These columns cannot be fitted. The message, in plain text, says what to change."""
