import re

import pytest
from playwright.sync_api import expect

from tests.browser.student import figure, visit


def readouts(found):
    return found.locator(".lab-readouts strong")


@pytest.mark.parametrize("plot", [0, 1], ids=["diamond", "disc"])
def test_a_click_moves_the_ols_point(page, server, plot):
    found = figure(visit(page, f"{server.url}/constraint-geometry"), "meeting")
    expect(found.locator(".lab-caption")).to_contain_text("at a corner")
    area = found.locator(".nsewdrag").nth(plot)
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    # Both axes run from −3.6 to 3.6.
    page.mouse.click(box["x"] + box["width"] * (3.6 - 2) / 7.2, box["y"] + box["height"] * (3.6 - 1.6) / 7.2)
    expect(readouts(found).nth(0)).to_have_text("(−2.00, 1.60)")
    expect(readouts(found).nth(1)).to_have_text("(−0.70, 0.30)")
    expect(found.locator(".lab-caption")).to_contain_text("on an edge")
    expect(page).to_have_url(re.compile(r"ols1=-2&ols2=1\.6"))


def test_the_keyboard_moves_the_ols_point_and_the_budget(page, server):
    found = figure(visit(page, f"{server.url}/constraint-geometry?budget=1.3"), "meeting")
    page.get_by_role("slider", name="OLS estimate of θ₂").press("ArrowRight")
    expect(readouts(found).nth(0)).to_have_text("(2.20, 0.90)")
    expect(readouts(found).nth(1)).to_have_text("(1.30, 0.00)")
    found.get_by_role("slider", name="Budget t").press("ArrowRight")
    expect(readouts(found).nth(1)).to_have_text("(1.35, 0.05)")
