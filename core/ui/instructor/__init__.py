"""The sections of the instructor's page."""

from core.ui.instructor.answer_key import answer_key
from core.ui.instructor.downloads import downloads
from core.ui.instructor.grades import grades
from core.ui.instructor.markup import load_styles
from core.ui.instructor.one_student import one_student
from core.ui.instructor.reteach import reteach
from core.ui.instructor.uploads import collect, overview

__all__ = [
    "answer_key",
    "collect",
    "downloads",
    "grades",
    "load_styles",
    "one_student",
    "overview",
    "reteach",
]
