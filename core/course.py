"""Lessons, and the course that an instructor's settings make of them."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.controls import Controls
from core.grading import Exercise


@dataclass(frozen=True, eq=False)
class Lesson:
    """`id` is the page's address, and the name of its script and prose in `pages/`."""

    id: str
    title: str
    summary: str
    position: float
    icon: str = "school"
    controls: Controls = field(default_factory=lambda: Controls(""))
    exercises: tuple[Exercise, ...] = ()
    # Superseded versions, kept so that attempts at them can still be marked.
    earlier: tuple[Exercise, ...] = ()


@dataclass(frozen=True, eq=False)
class Course:
    """The lessons that are on, in order, each with the exercises that are on."""

    lessons: tuple[Lesson, ...]
    id: str = "shrinkage-lab"
    title: str = "Shrinkage Lab"
    points: Mapping[str, float] = field(default_factory=dict)
    solutions: bool = True
    personal_numbers: bool = False

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {exercise.id: exercise for lesson in self.lessons for exercise in lesson.exercises}

    @cached_property
    def versions(self) -> dict[tuple[str, int], Exercise]:
        """Every version that can be marked, of every exercise that is on."""
        return {
            (exercise.id, exercise.version): exercise
            for lesson in self.lessons
            for exercise in (*lesson.exercises, *lesson.earlier)
            if exercise.id in self.exercises
        }

    def worth(self, exercise_id: str) -> float:
        return self.points.get(exercise_id, 1.0)

    def lesson_of(self, exercise_id: str) -> Lesson:
        return next(lesson for lesson in self.lessons if self.exercises[exercise_id] in lesson.exercises)


def collect_lessons(package: str) -> tuple[Lesson, ...]:
    """The `LESSON` of each module in a package, with that module's exercises in the order written."""
    lessons = []
    for found in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        names = vars(importlib.import_module(found.name))
        if "LESSON" not in names:
            continue
        written = [value for value in names.values() if isinstance(value, Exercise)]
        newest = {exercise.id: exercise for exercise in sorted(written, key=lambda e: e.version)}
        current = tuple(exercise for exercise in written if newest[exercise.id] is exercise)
        earlier = tuple(exercise for exercise in written if exercise not in current)
        lessons.append(replace(names["LESSON"], exercises=current, earlier=earlier))
    return tuple(sorted(lessons, key=lambda lesson: lesson.position))
