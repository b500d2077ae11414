"""One open tab's copy of a learner's record, and what it has yet to see in the browser's storage."""

import secrets
import time
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from core.course import Course
from core.grading import Exercise
from core.records.record import MAX_EVENTS, AnyEvent, BadRecord, Start, Step, new_record, read_record
from core.records.standing import Progress, Standing, Work


class Notebook:
    """The browser holds numbered slots of text. Slot 0 is the only one unless it is damaged or from a
    newer version: such a slot is left as it is, and work goes to the next.
    """

    def __init__(self, course: Course) -> None:
        self.course = course
        self.slot: int | None = None  # None until the browser has said what it holds
        self.unreadable: dict[int, tuple[str, str]] = {}  # the text of each such slot, and the cause
        self.erased: list[str] = []  # the learners whose stored work this tab was told to delete
        self._begin()

    @property
    def learner(self) -> str:
        return self.learners[0]

    def standing(self, exercise_id: str) -> Standing:
        return self.progress.standings[exercise_id]

    def current(self, exercise: Exercise) -> tuple[int, Work]:
        """The variant that the learner is on, and their work on it."""
        standing = self.standing(exercise.id)
        last = standing.latest
        if last and last.version == exercise.version and exercise.question(last.variant):
            variant = last.variant
        elif self.course.personal_numbers or not exercise.question(0):
            variant = next(exercise.personal_variants(self.learner), 0)
        else:
            variant = 0
        return variant, standing.work_on(exercise.version, variant)

    def note(self, kind: type[Step], exercise: Exercise, variant: int, **details: Any) -> None:
        """Record something that the learner has just done. Raises `BadRecord` if the record is full."""
        _check_room(len(self.events) + 1)
        # Later than all before it, even if this server's clock is behind the last one's.
        when = max(_now(), self.events[-1].time + 1)
        step: Any = kind(when, exercise.id, exercise.version, variant, **details)
        self.events.append(step)
        self.unsaved.append(step)
        self.standing(exercise.id).add(step, self.course)

    def receive(self, slots: Mapping[int, str]) -> bool:
        """Merge in what the browser holds, and say whether that changed anything on the page."""
        before = (self.events.copy(), self.unreadable)
        stored: list[AnyEvent] = []
        self.unreadable = {}
        for slot, text in slots.items():
            try:
                stored += self._events_of(text.encode(errors="replace"))
            except BadRecord as cause:
                self.unreadable[slot] = (text, str(cause))
        theirs = {event.learner for event in stored if isinstance(event, Start)}
        mine = self.events
        if theirs and theirs.isdisjoint(self.learners):
            # On first contact this tab's token was only a stand-in. Later, another tab has started over.
            mine = [event for event in mine if isinstance(event, Step)] if self.slot is None else []
        self._hold([*stored, *mine])
        saved = set(stored)
        self.unsaved = [event for event in self.events if event not in saved]
        self.slot = next(slot for slot in count() if slot not in self.unreadable)
        self.erased = []
        return (self.events, self.unreadable) != before

    def restore(self, backup: bytes) -> int:
        """Merge in a backup or hand-in, and count the attempts and other steps that were new."""
        held = set(self.events)
        new = [event for event in self._events_of(backup) if event not in held]
        _check_room(len(held) + len(new))
        self._hold([*self.events, *new])
        self.unsaved += new
        return sum(isinstance(event, Step) for event in new)

    def start_over(self) -> None:
        self.erased = self.learners
        self._begin()

    def _begin(self) -> None:
        self._hold([Start(_now(), secrets.token_hex(8))])
        self.unsaved = self.events.copy()

    def _hold(self, events: Iterable[AnyEvent]) -> None:
        record = new_record(self.course.id, events)
        self.events, self.learners = list(record.events), record.learners
        self.progress = Progress(self.course, self.events)

    def _events_of(self, data: bytes) -> tuple[AnyEvent, ...]:
        record = read_record(data)
        if record.course != self.course.id:
            raise BadRecord(f"It belongs to the course “{record.course}”, and this is “{self.course.id}”.")
        if not record.learners:
            raise BadRecord("It is damaged: its start is missing.")
        return record.events


def _now() -> int:
    return time.time_ns() // 1_000_000


def _check_room(events: int) -> None:
    if events > MAX_EVENTS:
        raise BadRecord(f"A record holds at most {MAX_EVENTS} steps, and this would go past that.")
