"""Three observations and two predictors whose columns close like a pair of scissors. The loss is RSS/2n."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from core import solvers
from core.controls import Controls, Range, Stops
from core.solvers import Array

# Rows u and v: perpendicular unit vectors, which span the plane that holds both columns.
BASIS = np.array([[1, 0, 1], [0, 1, 0]]) / np.sqrt([[2], [1]])
RESPONSE = {"y1": 1.2, "y2": -0.4, "y3": 2.0}
LANDMARKS = (0.25, 0.5, 0.75, 0.9, 0.995, 1.0)

RHO = Stops("rho", "Overlap ρ of the columns", sorted({*np.arange(100) / 100, *LANDMARKS}), 0.5)
SHIFT = Stops("shift", "Shift t along the floor", np.linspace(-2.5, 2.5, 9), 1.25)
SCALE = Stops(
    "scale",
    "Multiplier c of x₂",
    (-2.0, -1.0, -0.5, 0.5, 1.0, 2.0),
    1.0,
    help="A change of units for the second predictor. A negative c also reverses it.",
)
CONTROLS = Controls(
    "landscape",
    RHO,
    SHIFT,
    SCALE,
    *(Range(name, f"Response y{i}", -3, 3, y, 0.1) for (name, y), i in zip(RESPONSE.items(), "₁₂₃", strict=True)),
)


@dataclass(frozen=True)
class Design:
    """X = [u, c(ρu + √(1 − ρ²)v)], where c is `scale`, and its least-squares fit to y."""

    rho: float
    scale: float
    y: tuple[float, ...]

    @cached_property
    def columns(self) -> Array:
        """The columns of X, in the coordinates u and v."""
        return np.array([[1, self.scale * self.rho], [0, self.scale * np.sqrt(1 - self.rho**2)]])

    @cached_property
    def X(self) -> Array:
        X: Array = BASIS.T @ self.columns
        return X

    @cached_property
    def spectrum(self) -> solvers.Spectrum:
        return solvers.spectrum(self.X)

    @cached_property
    def theta(self) -> Array:
        """The pseudoinverse point: the minimiser, or the shortest one if there are many."""
        theta = solvers.ols(self.X, self.y)
        solvers.assert_optimal(self.X, self.y, theta, 0)
        return theta

    def loss(self, thetas: Array) -> Any:
        return solvers.mse(self.X, self.y, thetas) / 2

    @cached_property
    def least_loss(self) -> float:
        return float(self.loss(self.theta))

    @property
    def curvatures(self) -> Array:
        """The loss's second derivative along the steepest direction, then along the flattest."""
        return self.spectrum.singular_values**2 / len(self.y)

    @property
    def stretch(self) -> float:
        """A contour's length over its width."""
        largest, smallest = self.spectrum.singular_values
        return float(largest / smallest) if smallest else np.inf

    @cached_property
    def axes(self) -> Array:
        """The steepest direction and the flattest, scaled as people write them: (1, −1), not (0.707, −0.707)."""
        directions = self.spectrum.directions
        scaled: Array = np.round(directions / np.abs(directions).max(axis=1, keepdims=True), 12)
        return scaled

    def shifted(self, shifts: Any) -> Array:
        """The pseudoinverse point, moved along the flattest direction: a row for each shift."""
        moved: Array = self.theta + np.multiply.outer(shifts, self.axes[1])
        return moved


class Landscape:
    """One y and one multiplier, at every ρ."""

    def __init__(self, scale: float, y: tuple[float, ...]) -> None:
        self.designs = {rho: Design(rho, scale, y) for rho in RHO.values}
        self.valley = self.designs[1]

    @cached_property
    def minimisers(self) -> Array:
        return np.array([design.theta for design in self.designs.values()])


def landscape(**settings: Any) -> Landscape:
    values = CONTROLS.complete(settings)
    return _landscape(values["scale"], tuple(values[name] for name in RESPONSE))


def design(**settings: Any) -> Design:
    return landscape(**settings).designs[settings.get("rho", RHO.default)]


_landscape = lru_cache(maxsize=32)(Landscape)
