"""What one visitor has brought to the lab. It lives in their session, and nowhere else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import pyarrow as pa
import streamlit as st

from core.problems.own_data.columns import Dataset, describe
from core.problems.own_data.comparison import Progress
from core.problems.own_data.room import KEPT, SMALL
from core.tables import TableError, read_table
from core.tables.limits import MAX_CELLS
from core.tables.workbook import is_workbook
from core.ui.your_data.report import Report
from core.ui.your_data.uploads import ROOM, forget_downloads, forget_upload, session_id


class Unread(NamedTuple):
    data: bytes
    options: dict[str, Any]  # for `read_table`


class Desk:
    """Another visitor's thread may take things away at any moment, so read each attribute once."""

    def __init__(self) -> None:
        self.session, self.last_seen = session_id(), time.monotonic()
        self.uploads = self.tables = 0  # counted, so that each gets fresh widgets
        self.bundle: list[bytes] = []
        self.packed_at = 0.0
        self.remove()

    @classmethod
    def mine(cls) -> Self:
        if "lab.desk" not in st.session_state:
            st.session_state["lab.desk"] = cls()
            ROOM.admit(st.session_state["lab.desk"])
        desk: Self = st.session_state["lab.desk"]
        desk.last_seen = time.monotonic()
        return desk

    def remove(self) -> None:
        self.abandon()
        self.name = self.problem = ""
        self.unread: Unread | None = None
        self.file = b""  # kept only if it can be read another way: another sheet, or another code page
        self.read_as: dict[Any, Any] = {}
        self.dataset: Dataset | None = None
        self.report: Report | None = None

    @property
    def uploader(self) -> str:
        return f"lab.file.{self.uploads}"

    def take_upload(self) -> None:
        """Take the file out of its widget, which would copy it on every run."""
        if file := st.session_state.get(self.uploader):
            self.remove()
            self.name, self.unread = file.name, Unread(file.getvalue(), {})
            self.uploads += 1
            forget_upload(file)

    def read_again(self, option: str, key: str) -> None:
        if file := self.file:
            self.abandon()
            self.dataset = self.report = None
            self.unread = Unread(file, {option: st.session_state[key]})

    def read(self, job: "Job") -> None:
        """Turn a file that is waiting into a dataset, or into a problem."""
        if (unread := self.unread) is None:
            st.empty()  # in place of the progress bar
            return
        data, self.problem = unread.data, ""
        # A cell takes two bytes or more as text and eight as a number. A workbook unpacks in another process.
        need = max(15 * len(data), SMALL) if is_workbook(data) else 4 * len(data)
        with job.step(need) as progress:
            ROOM.make_space(self, min(need, 8 * MAX_CELLS))
            try:
                table = read_table(
                    data, self.name, progress=lambda share: progress(share, "Reading the file"), **unread.options
                )
                self.dataset, self.read_as = describe(table), table.attrs
                del table
                pa.default_memory_pool().release_unused()  # the table's text
            except TableError as problem:
                self.problem, self.read_as = str(problem), problem.attrs
            has_choice = len(self.read_as["sheets"]) > 1 or self.read_as["code_page"]
            self.file = data if has_choice and len(data) < KEPT // 4 else b""
            self.unread, self.tables = None, self.tables + 1
            ROOM.make_space(self)

    @property
    def kept(self) -> int:
        return len(self.file) + sum(held.size for held in (self.dataset, self.report) if held)

    @property
    def in_transit(self) -> int:
        unread = self.unread
        return sum(map(len, self.bundle)) + (len(unread.data) if unread else 0)

    def give_way(self) -> None:
        """The table goes first, and the results only if that is not enough."""
        if self.dataset or self.file:
            self.dataset, self.file = None, b""
        else:
            self.report = None

    def abandon(self) -> None:
        self.unread = None
        if self.bundle:
            self.bundle = []
            forget_downloads(self.session)


class Job:
    """One run's work. It keeps its turn from step to step, so that a table is fitted before the next is read."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        ROOM.end_turn(self)

    @contextmanager
    def step(self, size: int) -> Iterator[Progress]:
        """Work that needs `size` bytes. Unless that is small, it waits for its turn and has a progress bar."""
        desk, place, big = self.desk, st.empty(), size >= SMALL

        def progress(share: float, doing: str) -> None:
            desk.last_seen = time.monotonic()
            if big:
                place.progress(min(share, 1.0), f"{doing}…")

        while big and not ROOM.take_turn(self, desk, size):
            progress(0.0, "The server is busy with another visitor's large table. Yours will start after it")
            time.sleep(0.2)
            if not (desk.dataset or desk.unread):  # it had to give way, so this run must not hold it either
                st.rerun()
        try:
            yield progress
        finally:
            place.empty()
