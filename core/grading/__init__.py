"""Reading answers, the kinds of part, marking and variants: all that an exercise's author imports."""

from core.grading.exercise import Exercise, exercise, require
from core.grading.hashing import stable_hash
from core.grading.parts import (
    Choice,
    Direction,
    FindOne,
    Follows,
    GridPick,
    Mistake,
    Number,
    Option,
    Part,
    SelectAll,
    Vector,
    Verdict,
    WholeNumber,
    YesNo,
)
from core.grading.question import Marks, Question, Show
from core.grading.reading import Unreadable, read_number, read_vector

__all__ = [
    "Choice",
    "Direction",
    "Exercise",
    "FindOne",
    "Follows",
    "GridPick",
    "Marks",
    "Mistake",
    "Number",
    "Option",
    "Part",
    "Question",
    "SelectAll",
    "Show",
    "Unreadable",
    "Vector",
    "Verdict",
    "WholeNumber",
    "YesNo",
    "exercise",
    "read_number",
    "read_vector",
    "require",
    "stable_hash",
]
