"""Using the app in a browser as a student does."""

import re
import shutil

from playwright.sync_api import expect

from core.grading import Choice, GridPick, SelectAll, stable_hash

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# Software WebGL for the 3D views, and none of Chromium's own network traffic.
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


def visit(page, url):
    """Open a page, and wait until its script has run and the browser's storage has been read."""
    page.goto(url)
    page.locator("h1").wait_for()
    page.wait_for_function("document.querySelector('[data-progress=read]')")
    settle(page)
    return page


def settle(page):
    page.wait_for_timeout(150)
    page.locator('[data-test-script-state="notRunning"]').wait_for()


def figure(page, name):
    """A figure, once all its plots are drawn."""
    found = page.locator(f"#figure-{name}")
    found.scroll_into_view_if_needed()
    expect(found.locator(".js-plotly-plot").first).to_be_visible()
    expect(found.locator(".lab-canvas:empty")).to_have_count(0)
    return found


class Card:
    def __init__(self, page, exercise_id):
        self.page, self.id = page, exercise_id
        self.root = page.locator(f".st-key-{exercise_id}")

    def field(self, position):
        return self.root.locator(f".st-key-{self.id}-{position}")

    def box(self, position, name):
        return self.root.locator(f".st-key-{self.id}-{position}-{stable_hash(name):x}")

    def type(self, position, text):
        self.field(position).locator("input").fill(text)

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).locator("visible=true").click()
        settle(self.page)

    def enter(self, question, answers, learner, variant=0):
        """Fill in every part with answers in their stored form."""
        for position, (part, answer) in enumerate(zip(question.parts, answers, strict=True)):
            if not answer:
                continue
            if isinstance(part, SelectAll):
                for name in part.options:
                    box = self.box(position, name)
                    if box.locator("input").is_checked() != (name in answer.split(",")):
                        box.locator("label").click()
            elif isinstance(part, GridPick):
                self.field(position).locator("input").click()  # scrolls first, for a scroll closes the list
                self.field(position).locator("input").fill(part.options[answer].text)
                self.page.get_by_role("option", name=part.options[answer].text, exact=True).click()
            elif isinstance(part, Choice):
                place = part.order(learner, self.id, position, variant).index(answer)
                self.field(position).locator("label:has(input[type=radio])").nth(place).click()
            else:
                self.type(position, answer)

    def solve(self, exercise, variant=0):
        question = exercise.question(variant)
        self.enter(question, question.answers, learner_of(self.page), variant)
        self.press("Check")
        expect(self.root.get_by_text("Correct", exact=True)).to_have_count(len(question.parts))


def stored(page):
    """The text in each of the app's storage slots."""
    return page.evaluate("Object.fromEntries(Object.entries(localStorage).filter(([k]) => k.startsWith('shrinkage')))")


def learner_of(page):
    page.wait_for_function("Object.keys(localStorage).some(key => key.startsWith('shrinkage'))")
    return re.search(r'"learner":"(\w+)"', max(stored(page).items())[1])[1]
