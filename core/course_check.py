"""`shrinkage-lab check`: the self-test of every exercise, and whether any keys have changed unannounced."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.course import Lesson
from core.grading import Exercise
from core.grading.self_test import faults, fingerprint
from core.settings import ROOT


def check(lessons: Sequence[Lesson], fingerprints: Path, record: bool = False) -> int:
    """Print a line for each exercise and each fault, and return an exit code."""
    known: dict[str, str] = json.loads(fingerprints.read_text(encoding="utf-8")) if fingerprints.exists() else {}
    new: dict[str, str] = {}
    found = list(_course_faults(lessons))
    for lesson in lessons:
        for exercise in (*lesson.exercises, *lesson.earlier):
            name = f"{exercise.id} v{exercise.version}"
            try:
                problems = _first_few(faults(exercise, lesson.controls)) or _changed(exercise, name, known, new)
                print(f"{'FAIL' if problems else 'ok':4} {name}: {len(exercise.variants())} variants")
            except Exception as error:  # an author's function can raise anything, and the rest still need checking
                problems = [f"building it raised {error!r}"]
            found += [f"{name}: {problem}" for problem in problems]
    if new and record:
        fingerprints.write_text(json.dumps(known | new, indent=1, sort_keys=True) + "\n", encoding="utf-8")
        print(f"Recorded the keys of {', '.join(new)}.")
    elif new:
        print(f"Not recorded yet: {', '.join(new)}. Run this with --record before students use them.")
    print("\n".join(found) or "Every exercise passes.")
    return 1 if found else 0


def _course_faults(lessons: Sequence[Lesson]) -> Iterator[str]:
    ids = Counter(exercise.id for lesson in lessons for exercise in lesson.exercises)
    ids.update({e.id for lesson in lessons for e in lesson.earlier for c in lesson.exercises if _twins(e, c)})
    yield from (f"{id}: two exercises have this id" for id, count in ids.items() if count > 1)
    for lesson in lessons:
        if not (ROOT / "pages" / f"{lesson.id}.py").exists():
            yield f"{lesson.id}: the lesson has no page, pages/{lesson.id}.py"


def _twins(one: Exercise, other: Exercise) -> bool:
    return (one.id, one.version) == (other.id, other.version)


def _first_few(problems: Iterator[str]) -> list[str]:
    """One fault in an exercise's function usually shows in every variant."""
    return list(problems)[:3]


def _changed(exercise: Exercise, name: str, known: dict[str, str], new: dict[str, str]) -> list[str]:
    now = fingerprint(exercise)
    if name not in known:
        new[name] = now
    elif known[name] != now:
        return [
            f"its keys have changed, so stored attempts would be marked wrongly. Use version={exercise.version + 1}"
        ]
    return []
