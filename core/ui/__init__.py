"""The Streamlit interface. Nothing else in `core` imports Streamlit."""

from core.ui.lesson_page import LessonPage
from core.ui.shell import open_page, run_app

__all__ = ["LessonPage", "open_page", "run_app"]
