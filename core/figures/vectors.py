"""Drawing vectors. An array of points has coordinates on its last axis, and perhaps a slider's stops on its first."""

from typing import Any

import numpy as np

from core.figures.figure import PerStop, Trace
from core.figures.style import Style, curve
from core.solvers import Array


def coordinate(places: Array, axis: int) -> Any:
    """One coordinate of the points, as a trace takes it."""
    values = places[..., axis]
    return PerStop(values) if values.ndim > 1 else values


def xy(places: Array) -> tuple[Any, Any]:
    return coordinate(places, 0), coordinate(places, 1)


def segments(starts: Array, ends: Array) -> Array:
    """The points of a line that joins each start to its end, with a gap after each."""
    joined = np.stack(np.broadcast_arrays(starts, ends, np.nan), axis=-2)
    return joined.reshape(*joined.shape[:-3], -1, joined.shape[-1])


def arrow(style: Style, tails: Any, tips: Array, name: str, hover: str = "", dash: str = "solid") -> Trace:
    """One arrow in the plane, or one for each stop of the slider."""
    x, y = xy(np.stack(np.broadcast_arrays(tails, tips), axis=-2))
    head = {"symbol": "arrow", "angleref": "previous", "size": 15, "opacity": [0, 1], "line": {"width": 0}}
    shaft = {"width": 3 if dash == "solid" else 2}
    return curve(style, x, y, hover, name, dash, line=shaft, marker=head) | {"mode": "lines+markers"}
