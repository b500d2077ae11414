"""What a student does on a lesson's page, as a `Visitor`."""

import json
import random
from typing import Any

from benchmarks.visitor import Visitor
from core.controls import Range
from core.course import Lesson
from core.grading.parts import Typed


class Student(Visitor):
    async def arrive(self, page: str, stored: str = "", **link: object) -> float:
        """Open a page, and report what the browser has stored."""
        took = await self.open(page, **link)
        return took + await self.tell("storage", {"slots": {"0": stored} if stored else {}, "fault": ""})

    async def answer(self, lesson: Lesson, rng: random.Random) -> float:
        """Fill in every part of one card at random, and press Check."""
        exercise = rng.choice(lesson.exercises)
        question = exercise.question(0)
        assert question
        for position, part in enumerate(question.parts):
            key = f"{exercise.id}.{position}"
            if isinstance(part, Typed):
                numbers = len(part.key) if isinstance(part.key, tuple) else 1
                self.fill(key, "; ".join(f"{rng.random():.4f}" for _ in range(numbers)))
            elif key in self.widgets:
                self.fill(key, rng.randrange(len(self.widgets[key].proto.options)))
            else:
                for box in [name for name in self.widgets if name.startswith(f"{key}.")]:
                    self.fill(box, rng.random() < 0.5)
        return await self.press(f"{exercise.id}.check")

    def figure_sliders(self) -> list[tuple[str, dict[str, Any]]]:
        figures = {key: widget for key, widget in self.widgets.items() if key.startswith("figure-")}
        return [(key, s) for key, w in figures.items() for s in json.loads(w.proto.bytes)["figure"]["sliders"]]

    def has_slider(self) -> bool:
        return any(b'"sliders":[{' in w.proto.bytes for key, w in self.widgets.items() if key.startswith("figure-"))

    async def release_slider(self, rng: random.Random) -> float:
        """Let go of a figure's slider. The drag itself costs the server nothing."""
        key, slider = rng.choice(self.figure_sliders())
        return await self.tell(key, {"set": {slider["name"]: rng.choice(slider["values"])}})

    def sliders(self, lesson: Lesson) -> dict[str, Range]:
        """The lesson's numeric controls that are on the page, by widget key."""
        keyed = {f"{lesson.controls.group}.{name}": control for name, control in lesson.controls.items()}
        return {key: c for key, c in keyed.items() if isinstance(c, Range) and key in self.widgets}

    def knob(self, lesson: Lesson) -> tuple[str, list[Any]]:
        """A control that changes the data but not their size, and its values, nearest the default first."""
        sliders = self.sliders(lesson)
        key = min(sliders, key=lambda key: (sliders[key].name != "seed", sliders[key].name in SIZES))
        control = sliders[key]
        steps = range(min(round((control.high - control.low) / control.step), 10_000) + 1)
        values = [round(control.low + i * control.step, 9) for i in steps]
        return key, sorted(values, key=lambda value: abs(value - control.default))[1:]


SIZES = ("n", "d", "folds")


def largest(lesson: Lesson) -> dict[str, float]:
    """The link to a lesson's biggest problem."""
    sizes = [control for name, control in lesson.controls.items() if name in SIZES]
    return {c.name: c.high if isinstance(c, Range) else c.values[-1] for c in sizes}
