import numpy as np

from core.figures.figure import Figure
from core.figures.style import LASSO
from core.figures.tuning import cv_plot, path_plot
from tests.app import assert_sound

LAMS = np.geomspace(10, 0.01, 20)


def test_of_thousands_of_paths_the_largest_are_drawn_with_labels_that_do_not_overlap():
    coefs = np.outer(1 / LAMS, np.arange(5000.0))
    plot = path_plot(LASSO, LAMS, coefs, [f"x{j}" for j in range(5000)])
    assert_sound(Figure("Title", [plot], "Caption", "Description"))
    assert [trace["name"] for trace in plot.traces] == [f"x{j}" for j in range(4988, 5000)]
    assert "12 of 5000" in plot.title
    low, high = plot.layout["yaxis"]["range"]
    heights = (np.array([label["ay"] for label in plot.layout["annotations"]]) - low) / (high - low)
    assert np.diff(heights).min() * plot.height > 13 and heights[0] >= 0 and heights[-1] <= 1 + 1e-9


def test_names_stay_text():
    plot = path_plot(LASSO, LAMS, np.zeros((20, 1)), ["<b>%{x}&"])
    escaped = "&lt;b&gt;&#37;{x}&amp;"
    assert plot.traces[0]["name"] == plot.layout["annotations"][0]["text"] == escaped
    assert plot.traces[0]["hovertemplate"].endswith(f"<extra>{escaped}</extra>")


def test_the_cv_plot_marks_both_choices_and_the_limit():
    plot = cv_plot(LASSO, LAMS, np.arange(20.0), np.full(20, 2.5), best=0, one_se=2)
    assert_sound(Figure("Title", [plot], "Caption", "Description"))
    named = {trace["name"]: trace for trace in plot.traces}
    assert (named["Minimum"]["x"], named["One-SE choice"]["x"]) == ([LAMS[0]], [LAMS[2]])
    assert [2.5, 2.5] in [list(trace["y"]) for trace in plot.traces]
