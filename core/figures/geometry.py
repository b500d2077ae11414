"""Shapes in the plane of two coefficients."""

import numpy as np

from core.solvers import Array, Spectrum

_ANGLES = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def loss_ellipse(spectrum: Spectrum, centre: Array, extra_rss: float) -> Array:
    """Rows x and y of the contour where RSS is `extra_rss` above its minimum at `centre`. Needs rank 2."""
    half_axes = np.sqrt(extra_rss) / spectrum.singular_values
    outline: Array = centre[:, None] + spectrum.directions.T * half_axes @ CIRCLE
    return outline
