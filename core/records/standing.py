"""Where a learner stands. Nothing here is stored: it is derived by marking the raw attempts again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.course import Course, Lesson
from core.grading import Marks, Question, Unreadable
from core.records.record import AnyEvent, Attempt, Explanation, Hint, Solution, Step

Marker = Callable[[Question, Sequence[str]], Marks]


class Marked(NamedTuple):
    attempt: Attempt
    marks: Marks
    for_credit: bool


@dataclass(slots=True)
class Work:
    """A learner's work on one variant."""

    checked: set[tuple[str, ...]] = field(default_factory=set)  # each different set of answers
    last: Marked | None = None
    earned: set[int] = field(default_factory=set)
    credit: float = 0.0
    hints: int = 0
    solution_opened: bool = False
    explanation: str = ""


@dataclass(slots=True)
class Standing:
    """A learner's work on one exercise. Its credit, from 0 to 1, is that of the best variant."""

    work: dict[tuple[int, int], Work] = field(default_factory=dict)  # by version and variant
    attempts: list[Marked] = field(default_factory=list)
    unmarkable: list[Attempt] = field(default_factory=list)
    credit: float = 0.0
    latest: Step | None = None

    @property
    def done(self) -> bool:
        return self.credit == 1

    def work_on(self, version: int, variant: int) -> Work:
        return self.work.get((version, variant)) or Work()

    def add(self, step: Step, course: Course, mark: Marker = Question.mark) -> None:
        """Take in the next thing the learner did."""
        self.latest = step
        work = self.work.get((step.version, step.variant))
        if work is None:
            work = self.work[step.version, step.variant] = Work()
        if isinstance(step, Attempt):
            self._add_attempt(step, work, course, mark)
        elif isinstance(step, Hint):
            work.hints = max(work.hints, step.number)
        elif isinstance(step, Solution):
            work.solution_opened = True
        elif isinstance(step, Explanation):
            work.explanation = step.text

    def _add_attempt(self, attempt: Attempt, work: Work, course: Course, mark: Marker) -> None:
        exercise = course.versions.get((attempt.exercise, attempt.version))
        question = exercise.question(attempt.variant) if exercise else None
        try:
            marks = mark(question, attempt.answers) if question else None
        except Unreadable:
            marks = None
        if marks is None:
            self.unmarkable.append(attempt)
            return
        work.last = marked = Marked(attempt, marks, not work.solution_opened)
        if attempt.answers in work.checked:  # the same answers checked again are one attempt
            return
        work.checked.add(attempt.answers)
        self.attempts.append(marked)
        if marked.for_credit:
            work.earned.update(part for part, verdict in enumerate(marks) if verdict and verdict.right)
            work.credit = len(work.earned) / len(marks)
            self.credit = max(self.credit, work.credit)


class Progress:
    """A learner's standing on every exercise, including those that the course no longer has."""

    def __init__(self, course: Course, events: Iterable[AnyEvent], mark: Marker = Question.mark) -> None:
        self.course = course
        self.standings: defaultdict[str, Standing] = defaultdict(Standing)
        for event in events:
            if isinstance(event, Step):
                self.standings[event.exercise].add(event, course, mark)

    def score(self, lesson: Lesson | None = None) -> tuple[float, float]:
        """Points earned and points possible, in one lesson or the whole course."""
        ids = [exercise.id for exercise in lesson.exercises] if lesson else self.course.exercises
        worth = self.course.worth
        return sum(worth(id) * self.standings[id].credit for id in ids), sum(map(worth, ids))

    @property
    def unmarkable(self) -> list[Attempt]:
        """Attempts at an exercise that has since changed or gone."""
        return [attempt for standing in self.standings.values() for attempt in standing.unmarkable]

    def unfinished(self, lesson: Lesson) -> list[str]:
        return [exercise.id for exercise in lesson.exercises if not self.standings[exercise.id].done]

    def next_lesson(self) -> Lesson | None:
        """The lesson last worked on if it is unfinished, or else the next one that is."""
        lessons = list(self.course.lessons)
        times = {id: last.time for id in self.course.exercises if (last := self.standings[id].latest)}
        start = lessons.index(self.course.lesson_of(max(times, key=times.__getitem__))) if times else 0
        return next((lesson for lesson in lessons[start:] + lessons[:start] if self.unfinished(lesson)), None)

    def worth_another_try(self) -> list[str]:
        """Exercises that were tried, or whose solution was opened, without earning full credit."""
        return [id for id in self.course.exercises if self.standings[id].latest and not self.standings[id].done]
