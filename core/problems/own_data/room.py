"""Sharing one small server's memory among everyone who has brought a file.

Three rules bound it. Tables and results share KEPT bytes. Big jobs run one at a time. Files on their way in or
out share TRANSIT bytes, but for one giant at a time, which keeps everyone else's heavy jobs waiting.
"""

import threading
import time
from typing import Protocol
from weakref import WeakSet

from core.tables.limits import MB

KEPT = 110 * MB
TRANSIT = 30 * MB  # a larger file is a giant, and a job that needs more is heavy
SMALL = 2 * MB  # what needs less than this never waits
ABANDONED = 120  # seconds after which nobody is coming back for a file in transit


class Holder(Protocol):
    """One visitor's things. The room knows their sizes, and can ask for them to go, but never reads them."""

    last_seen: float

    @property
    def kept(self) -> int: ...
    @property
    def in_transit(self) -> int: ...
    def give_way(self) -> None:
        """Keep less."""

    def abandon(self) -> None:
        """Let go of what is in transit."""


class Room:
    def __init__(self) -> None:
        self._holders: WeakSet[Holder] = WeakSet()
        self._arriving: list[int] = []
        self._running: object = None
        self._clear = False  # whether the running job may be heavy: no giant can start while it runs
        self._lock = threading.Lock()

    def admit(self, holder: Holder) -> None:
        with self._lock:
            self._holders.add(holder)

    def make_space(self, newcomer: Holder, more: int = 0) -> None:
        """Have others give way until `more` bytes fit: first whoever has left the most unused for longest."""
        with self._lock:
            now = time.monotonic()
            while sum(holder.kept for holder in self._holders) + more > KEPT:
                others = [holder for holder in self._holders if holder is not newcomer and holder.kept]
                if not others:
                    return
                max(others, key=lambda holder: holder.kept * (now - holder.last_seen + 60)).give_way()

    def start_upload(self, size: int) -> bool:
        """Whether a file may start to arrive. If so, call `end_upload` afterwards."""
        with self._lock:
            files = self._in_transit()
            if size > TRANSIT:
                fits = self._running is None and max(files) <= TRANSIT
            else:
                fits = size + sum(file for file in files if file <= TRANSIT) <= TRANSIT
            if fits:
                self._arriving.append(size)
            return fits

    def end_upload(self, size: int) -> None:
        with self._lock:
            self._arriving.remove(size)

    def take_turn(self, job: object, holder: Holder, size: int) -> bool:
        """Whether `job` may go on to use `size` bytes. It keeps the turn until it ends or is refused."""
        with self._lock:
            if self._running not in (None, job):
                return False
            # A giant's own holder always goes ahead, which frees it, so nobody waits for ever.
            clear = self._clear or holder.in_transit > TRANSIT or max(self._in_transit()) <= TRANSIT
            fits = clear or size <= TRANSIT
            self._running, self._clear = job if fits else None, clear
            return fits

    def end_turn(self, job: object) -> None:
        with self._lock:
            if self._running is job:
                self._running, self._clear = None, False

    def _in_transit(self) -> list[int]:
        for holder in self._holders:
            if holder.in_transit and time.monotonic() - holder.last_seen > ABANDONED:
                holder.abandon()
        return [*self._arriving, 0, *(holder.in_transit for holder in self._holders)]
