"""Sending a figure to the browser, where assets/chart.js draws it."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from core.figures.figure import Figure
from core.figures.style import ON_DARK
from core.ui.browser import encode, mount, plotly_address


class Chart:
    """A figure, encoded once however many students see it."""

    def __init__(self, figure: Figure) -> None:
        self.sliders = figure.sliders
        self.readouts = [(readout, msgspec.Raw(encode(readout))) for readout in figure.readouts]
        drawn = {name: getattr(figure, name) for name in ("title", "plots", "caption", "description", "tables")}
        sliders = [{"name": s.name, "label": s.label, "values": s.values, "labels": s.labels} for s in self.sliders]
        self.drawn = msgspec.Raw(encode(drawn | {"sliders": sliders, "onDark": ON_DARK}))

    def show(
        self,
        name: str,
        values: Mapping[str, Any] | None = None,
        hidden: Collection[str] = (),
        asked_by: str | None = None,
        on_message: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        """`values` place the sliders. Readouts that are keys of the `hidden` exercises are left out.

        `asked_by` is an exercise whose card asked to see this figure, which then scrolls into view.
        """
        data = {
            "name": name,
            "figure": self.drawn,
            "stops": [s.values.index((values or {}).get(s.name, s.default)) for s in self.sliders],
            "readouts": [
                {"label": readout.label, "hidden": readout.asked_in} if readout.asked_in in hidden else encoded
                for readout, encoded in self.readouts
            ],
            "askedBy": asked_by,
            "reports": on_message is not None,
            "plotly": plotly_address(),
        }
        mount("chart", data, f"figure-{name}", on_message)


# A result's charts last as long as the result does, so the problems' bounded caches bound these too.
_charts: WeakKeyDictionary[Any, dict[Hashable, Chart]] = WeakKeyDictionary()


def chart_of(name: Hashable, draw: Callable[..., Figure], result: Any, *details: Hashable) -> Chart:
    """`draw(result, *details)`, drawn once for each result.

    `result` is a hashable object from a problem's cache. `details` have few values: flags, not free numbers.
    """
    charts = _charts.setdefault(result, {})
    if (name, *details) not in charts:
        charts[name, *details] = Chart(draw(result, *details))
    return charts[name, *details]
