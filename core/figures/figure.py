"""What a figure is made of.

Traces and layouts are Plotly's own JSON, as plain dicts: building `plotly.graph_objects` costs more than
all the rest of a page. The tests pass every figure through Plotly's validator instead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.controls import Stops

Trace = dict[str, Any]


@dataclass(frozen=True)
class PerStop:
    """One value for each stop of a figure's slider: a list, or an array with a row for each.

    It can stand for any value in a trace or layout, and for a readout or caption. The browser holds them
    all, so dragging needs no server.
    """

    each: Any
    slider: int = 0


@dataclass(frozen=True)
class Plot:
    """One set of axes. The plots of a figure sit side by side while each gets 300 pixels.

    A `wide` plot has a row to itself. `pick` names two controls that a click on the plot sets to x and y.
    """

    title: str
    traces: Sequence[Trace]
    layout: Mapping[str, Any]
    height: int = 340
    wide: bool = False
    pick: tuple[str, str] | None = None


@dataclass(frozen=True)
class Readout:
    """A number shown above the plots.

    If it is the key of an exercise, `asked_in` names that exercise, and the number stays on the server
    until the student has checked that exercise or pressed Reveal.
    """

    label: str
    value: str | PerStop
    colour: str | None = None
    asked_in: str | None = None


@dataclass(frozen=True)
class Table:
    title: str
    columns: Mapping[str, Sequence[str] | PerStop]


@dataclass(frozen=True)
class Figure:
    """All text is plain, with Unicode symbols, except inside traces and layouts, which take Plotly's tags.

    `caption` says what to notice. `description` says what is drawn, for those who cannot see it.
    Without `tables`, the figure's numbers are tabulated from its named traces.
    """

    title: str
    plots: Sequence[Plot]
    caption: str | PerStop
    description: str
    sliders: Sequence[Stops] = ()
    readouts: Sequence[Readout] = ()
    tables: Sequence[Table] = field(default_factory=tuple)
