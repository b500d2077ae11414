"""Keeping this tab's notebook in step with the browser's storage. The other half is assets/storage.js."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from core.course import Course
from core.records.notebook import Notebook
from core.records.record import AnyEvent, Step, new_record
from core.ui.browser import encode, mount
from core.ui.text import notice

_FAULTS = {"blocked": "This browser is blocking storage", "full": "This browser's storage is full"}


def notebook(course: Course) -> Notebook:
    """This tab's notebook. It is empty until the browser has said what it holds."""
    if "notebook" not in st.session_state:
        st.session_state["notebook"] = Notebook(course)
    held: Notebook = st.session_state["notebook"]
    return held


# The timer makes the browser ask for a full run after a server restart, which revives every button.
# It is in seconds because Streamlit would import pandas to read "1h".
@st.fragment(run_every=3600)
def connect(course: Course) -> None:
    """Read the browser's storage, save what it lacks, and say so if progress is at risk."""
    book = notebook(course)
    data = _to_save(book, book.unsaved) | {"erased": book.erased}
    data["heard"] = st.session_state.get("storage_heard", 0)  # changes with each report, as its receipt
    mount("storage", data, "storage", lambda message: _receive(book, message))
    if fault := _FAULTS.get(st.session_state.get("storage_fault", "")):
        notice(
            f"{fault}, so your progress is not being kept. "
            "Download a backup from “My progress” before you close this tab.",
            "warning",
        )
    for slot, (text, cause) in book.unreadable.items():
        notice(
            f"Some progress stored in this browser cannot be opened. {cause} "
            "It has been left as it is, and your new work is kept beside it.",
            "warning",
        )
        st.download_button(
            "Download the stored data", text, "stored-progress.json", key=f"slot-{slot}", on_click="ignore"
        )


def parcel(book: Notebook, exercise_id: str, announcement: str) -> str:
    """HTML that makes the browser save a card's new steps, and read `announcement` to a screen reader.

    It must be drawn inside the card's fragment. A component would do, but slows every later click.
    """
    steps = [event for event in book.unsaved if isinstance(event, Step) and event.exercise == exercise_id]
    data = encode(_to_save(book, steps) | {"announcement": announcement})
    return f'<span hidden data-lab-parcel="{data.hex()}"></span>'


def _to_save(book: Notebook, events: Iterable[AnyEvent]) -> dict[str, Any]:
    return {"slot": book.slot, "learners": book.learners, "record": new_record(book.course.id, events)}


def _receive(book: Notebook, message: dict[str, Any]) -> None:
    changed = book.receive({int(slot): text for slot, text in message["slots"].items()})
    st.session_state["storage_fault"] = message["fault"]
    st.session_state["storage_heard"] = st.session_state.get("storage_heard", 0) + 1
    if changed:
        st.rerun()
