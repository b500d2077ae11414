"""The lab's widgets: bringing a table, choosing its columns, fitting, and taking the results away."""

import time
from functools import lru_cache

import streamlit as st

from core.problems.own_data import LabError
from core.problems.own_data.columns import Dataset
from core.problems.own_data.downloads import bundle
from core.problems.own_data.room import SMALL
from core.problems.own_data.samples import sample
from core.solvers import NotOptimalError, SolverInputError
from core.tables import CODE_PAGES, FILE_TYPES
from core.tables.limits import quoted
from core.ui.browser import ASSETS
from core.ui.lesson_page import LessonPage
from core.ui.text import notice
from core.ui.your_data.desk import Desk, Job
from core.ui.your_data.report import Choices, Report, columns_table, some
from core.ui.your_data.uploads import ROOM

_STYLES = f"<style>{(ASSETS / 'your-data.css').read_text(encoding='utf-8')}</style>"
_ALL_BUT, _ONLY = "All columns but…", "Only…"
_BUNDLE_SECONDS = 60


def set_up(page: LessonPage, desk: Desk) -> Report | None:
    """The choice of table and columns, and the report on them, unless something stands in its way."""
    st.html(_STYLES)
    with Job(desk) as job:
        with st.container():
            dataset = _choose_table(page, desk, job)
        with st.container():
            return _choose_and_fit(page, desk, job, dataset) if dataset else desk.report


def _choose_and_fit(page: LessonPage, desk: Desk, job: Job, dataset: Dataset) -> Report | None:
    values = page.values
    response, predictors = _choose_columns(dataset, f"lab.{desk.tables if desk.name else values['sample']}")
    page.controls("rule", "mix", "seed")
    choices = Choices(response, predictors, values["seed"], values["mix"], values["rule"])
    try:
        report = _fit(desk, job, dataset, choices) if desk.name else _fit_sample(values["sample"], choices)
        notice(report.rows_notice, "warning" if report.dropped else "info")
    except (LabError, SolverInputError, NotOptimalError) as problem:
        notice(str(problem), "wrong")
        report = None
    with st.expander("See how each column was read, and any dropped rows", key="lab.read", on_change="rerun") as box:
        if box.open:
            st.html(columns_table(dataset) + (report.dropped_table if report and report.dropped else ""))
    return report


def offer_downloads(desk: Desk, report: Report) -> None:
    def offer(label: str, data: bytes, name: str) -> None:
        mime = "application/zip" if name.endswith(".zip") else "text/csv"  # or the server would compress it again
        st.download_button(label, data, name, mime, key=f"lab.{name}", icon=":material/download:", on_click="ignore")

    dataset = desk.dataset
    if st.session_state.get("lab.pack") and dataset:
        plan = report.choices.design(dataset)
        with Job(desk) as job, job.step(SMALL + 12 * len(plan.rows) * (len(plan.terms) + 3)) as progress:
            desk.bundle, desk.packed_at = bundle(plan, report.result, progress), time.monotonic()
    with st.container(horizontal=True):
        offer("Coefficients (CSV)", report.coefficients_csv, "coefficients.csv")
        offer("Comparison (CSV)", report.comparison_csv, "comparison.csv")
        parts = report.bundle or desk.bundle
        for number, part in enumerate(parts, start=1):
            if len(parts) == 1:
                offer("Script and data (ZIP)", part, "shrinkage-lab.zip")
            else:
                offer(f"Script and data, part {number} of {len(parts)}", part, f"shrinkage-lab-{number}.zip")
        if not parts:
            st.button("Pack the script and data", key="lab.pack", icon=":material/folder_zip:", disabled=not dataset)
    if desk.bundle:
        together = " Unpack all its parts into one folder." * (len(parts) > 1)
        st.caption(f"The archive is ready. It is kept for a minute, and can be packed again.{together}")
        st.fragment(_expire, run_every=_BUNDLE_SECONDS / 4)(desk)
    with st.expander("See the script"):
        st.code(report.script)


def _expire(desk: Desk) -> None:
    if time.monotonic() - desk.packed_at > _BUNDLE_SECONDS:
        desk.abandon()
        st.rerun()


def _choose_table(page: LessonPage, desk: Desk, job: Job) -> Dataset | None:
    with st.grid(2, min_column_width=280, gap=("xsmall", "medium")):
        st.file_uploader(
            "Upload a CSV, TSV or Excel file",
            FILE_TYPES,
            key=desk.uploader,
            on_change=desk.take_upload,
            help="A row for each case and a named column for each variable. A large file may have to wait its turn.",
        )
        if desk.name:
            st.button("Remove my file", key="lab.remove", icon=":material/delete:", on_click=desk.remove)
        else:
            page.state.widget("sample")
    if not desk.name:
        page.prose(page.values["sample"])
        return sample(page.values["sample"])

    desk.read(job)
    if desk.file and desk.read_as["sheet"]:
        _offer_rereading(desk, "sheet", "Sheet", {name: name for name in desk.read_as["sheets"]})
    elif desk.file:
        _offer_rereading(desk, "code_page", "If letters look wrong, read them as", CODE_PAGES)
    dataset = desk.dataset
    if dataset:
        size = f"{desk.name}: {dataset.rows:,} rows and {len(dataset.columns):,} columns."
        notice(" ".join([size, *dataset.notes[:25]]), "right")
    elif desk.problem:
        notice(desk.problem, "wrong")
    else:
        results = "Your last results are below. Upload it again to change them." if desk.report else "Upload it again."
        notice(f"The server ran short of memory and had to let go of {quoted(desk.name)}. {results}", "warning")
    return dataset


def _offer_rereading(desk: Desk, option: str, label: str, choices: dict[str, str]) -> None:
    key, place = f"lab.{desk.tables}.{option}", list(choices).index(desk.read_as[option])
    st.selectbox(
        label, choices, place, choices.__getitem__, key, on_change=desk.read_again, args=(option, key), width=360
    )


def _choose_columns(dataset: Dataset, key: str) -> tuple[str, tuple[str, ...]]:
    """Names go only into the options of select boxes, which, unlike labels and radio buttons, read no Markdown."""
    names = list(dataset.columns)
    usable = [name for name in names if dataset.columns[name].usable]

    def pick(label: str, options: list[str], name: str, placeholder: str) -> set[str]:
        keyed = f"{key}.{name}"
        return set(
            st.multiselect(label, options, key=keyed, placeholder=placeholder, select_all=100, persist_state="session")
        )

    with st.grid(3, min_column_width=150, gap=("xsmall", "medium")):
        first = names.index(dataset.likely_response)
        response = st.selectbox("Response", names, first, key=f"{key}.response", persist_state="session")
        mode = st.radio("Predictors", [_ALL_BUT, _ONLY], key=f"{key}.mode", horizontal=True, persist_state="session")
        if mode == _ONLY:
            chosen = pick("Columns to use", usable, "only", "Type to search")
        else:
            usual = [name for name in usable if not dataset.columns[name].left_out]
            chosen = set(usual) - pick("Columns to leave out", usual, "but", "None")
    aside = [column for column in dataset.columns.values() if column.left_out and column.name != response]
    if mode == _ALL_BUT and aside:
        with st.grid(3, min_column_width=150, gap=("xsmall", "medium"), vertical_alignment="bottom", key="lab-aside"):
            message = st.container()
            if doubtful := [name for name in usable if dataset.columns[name].left_out]:
                chosen |= pick("Include anyway", doubtful, "anyway", "None")
        aside.sort(key=lambda column: not column.usable)
        reasons = [f"{quoted(column.name)} ({column.left_out})" for column in aside if column.name not in chosen]
        with message:
            notice(f"Left out: {some(reasons, 8)}." if reasons else "The columns that were set aside are now in.")
    return response, tuple(name for name in usable if name in chosen and name != response)


def _fit(desk: Desk, job: Job, dataset: Dataset, choices: Choices) -> Report:
    report = desk.report
    if report is None or report.choices != choices:
        desk.abandon()
        plan = choices.design(dataset)
        with job.step(plan.working_size) as progress:
            desk.report = report = Report(choices, plan, progress)
        ROOM.make_space(desk)
    else:
        st.empty()  # where the progress bar was, so that what follows is not drawn afresh
    return report


@lru_cache(maxsize=48)
def _fit_sample(name: str, choices: Choices) -> Report:
    """Bundled data alone is ever shared between visitors."""
    return Report(choices, choices.design(sample(name)))
