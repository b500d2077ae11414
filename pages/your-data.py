import streamlit as st

from core.figures import your_data as figures
from core.problems.own_data.design import FOLDS
from core.ui import LessonPage
from core.ui.text import notice
from core.ui.your_data.desk import Desk
from core.ui.your_data.panels import offer_downloads, set_up
from exercises import LESSONS

page = LessonPage(LESSONS, __file__)


def explore() -> None:
    desk = Desk.mine()
    page.prose("opening")
    report = set_up(page, desk)
    if report is None:
        return
    report.chart(figures.held_out).show("held-out")
    page.prose("tuning", folds=FOLDS)
    page.controls("method", columns=1)
    report.chart(figures.tuning, page.values["method"]).show("tuning")
    page.prose("coefficients")
    report.chart(figures.coefficients).show("coefficients")
    st.html(report.coefficient_table)
    if report.coding_notice:
        notice(report.coding_notice)
    page.prose("collinearity")
    report.chart(figures.collinearity).show("collinearity")
    page.prose("downloads")
    offer_downloads(desk, report)


page.run(explore)
