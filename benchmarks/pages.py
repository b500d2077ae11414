"""Every page against an empty page and a plain scikit-learn page: `python -m benchmarks.pages [PAGE...]`."""

import asyncio
import random
import statistics
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks.student import Student, largest
from benchmarks.visitor import Visitor
from core.course import Lesson
from exercises import LESSONS
from tests.browser.server import Server

YARDSTICKS = Path(__file__).parent / "yardsticks"
# A request sent straight after a reply waits on TCP's delayed acknowledgement, whatever the page does.
PAUSE = 0.1
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}


async def median(action: Callable[[int], Awaitable[float]], times: int = 11) -> float:
    """In milliseconds."""
    taken = []
    for turn in range(times):
        await asyncio.sleep(PAUSE)
        taken.append(await action(turn))
    return 1000 * statistics.median(taken)


async def first_load(port: int, page: str, link: dict[str, float]) -> float:
    async with Student(port) as newcomer:
        await asyncio.sleep(PAUSE)
        return await newcomer.open(page, **link)


async def time_lesson(port: int, lesson: Lesson, link: dict[str, float]) -> tuple[float, float, float]:
    """A control change that is cached, one that refits, and an answer check."""
    rng = random.Random(0)
    async with Student(port) as student:
        await student.arrive(lesson.id, **link)
        key, values = student.knob(lesson)
        refit = await median(lambda turn: student.set(key, values[turn]), 7)
        cached = await median(lambda turn: student.set(key, values[5 + turn % 2]))
        check = await median(lambda _: student.answer(lesson, rng), 25)
        assert not student.errors, student.errors
    return cached, refit, check


async def main(app: Server, empty: Server, plain: Server) -> None:
    baseline = {}
    for size, link in (("default", {}), ("largest", {"n": 350, "d": 1400})):
        async with Visitor(plain.port) as visitor:
            await visitor.open(**link)
            baseline[size] = await median(lambda seed: visitor.set("seed", seed), 5)
        print(f"Baseline, {size}: {baseline[size]:.0f} ms\n")
    print("| Page | Size | Floor, ms | First load, ms | Cached change | Refit | Answer check |\n" + "| --- " * 7 + "|")
    lessons = {lesson.id: lesson for lesson in LESSONS}
    async with Visitor(empty.port) as idler:
        for page in sys.argv[1:] or ["home", *lessons, "progress", "instructor"]:
            lesson = lessons.get(page)
            for size, link in (("default", {}), ("largest", largest(lesson) if lesson else {})):
                if size == "largest" and not link:
                    continue
                floor = await median(lambda _: idler.rerun())
                load = await median(lambda _, page=page, link=link: first_load(app.port, page, link), 7)
                row = f"| {page} | {size} | {floor:.1f} | {load:.0f} |"
                if lesson and lesson.exercises:
                    cached, refit, check = await time_lesson(app.port, lesson, link)
                    row += f" {cached:.1f} ms, {cached / floor:.1f}× floor | {refit:.0f} ms, "
                    row += f"{baseline[size] / refit:.1f}× faster | {check:.1f} ms, {check / floor:.1f}× floor |"
                print(row if lesson and lesson.exercises else f"{row} | | |", flush=True)


if __name__ == "__main__":
    # All three run from the checkout, so they share its Streamlit settings.
    with (
        Server(env=ONE_THREAD) as app,
        Server(script=YARDSTICKS / "empty.py", env=ONE_THREAD) as empty,
        Server(script=YARDSTICKS / "plain_lasso.py", env=ONE_THREAD) as plain,
    ):
        asyncio.run(main(app, empty, plain))
