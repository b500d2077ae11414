import re

import pytest
from playwright.sync_api import expect

from exercises import LESSONS
from tests.browser.server import Server
from tests.browser.student import Card, visit


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)
def test_a_cold_deep_link_opens_the_lesson_and_every_question_can_be_answered(lesson, page):
    with Server() as fresh:
        visit(page, f"{fresh.url}/{lesson.id}")
        expect(page.locator("h1")).to_have_text(lesson.title)
        expect(page.get_by_role("link", name="My progress").first).to_be_visible()
        expect(page.get_by_text("Page not found")).to_have_count(0)
        for exercise in lesson.exercises:
            Card(page, exercise.id).solve(exercise)
        expect(page.get_by_text("Done", exact=True)).to_have_count(len(lesson.exercises))
        expect(page.locator(".katex-error, [data-testid=stException]")).to_have_count(0)
        expect(page.locator(".lab-canvas:empty")).to_have_count(0)
        expect(page.locator(".legendtext", has_text=re.compile(r"^trace \d"))).to_have_count(0)
