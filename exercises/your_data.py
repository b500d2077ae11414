"""The lab for a student's own table. It has no questions, as no two students' answers would be alike."""

from core.course import Lesson
from core.problems.own_data import CONTROLS

LESSON = Lesson(
    "your-data",
    "Your own data",
    "Upload a table, compare all four methods on it, and take away a scikit-learn script.",
    position=110,
    icon="upload_file",
    controls=CONTROLS,
)
