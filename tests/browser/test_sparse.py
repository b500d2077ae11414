"""The sparse problem's three lessons, in a browser."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.student import Card, figure, settle, visit

# What Plotly has really drawn: where the marks are, and where the axes are.
MARKS = "plot => [...plot.querySelectorAll('.scatterlayer path')].map(p => p.outerHTML).join()"
AXES = """plots => plots.map(({_fullLayout: {xaxis, yaxis}}) =>
    [xaxis, yaxis].map(axis => [axis.range, axis._offset, axis._length]))"""


def link_of(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def readout(chart, label):
    return chart.locator(".lab-readouts > div").filter(has=chart.page.get_by_text(label, exact=True)).locator("strong")


@pytest.mark.parametrize(("lesson", "link"), [("ridge", ""), ("lasso", ""), ("ridge", "?n=350&d=1400")])
def test_dragging_lambda_redraws_with_no_server_and_the_axes_hold_still(server, page, lesson, link):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    chart = figure(visit(page, f"{server.url}/{lesson}{link}"), lesson)
    plots, training = chart.locator(".js-plotly-plot"), readout(chart, "Training MSE")
    slider = chart.get_by_role("slider")
    slider.scroll_into_view_if_needed()
    box, axes = slider.bounding_box(), plots.evaluate_all(AXES)
    assert sent, "the listener should have heard the page load"
    sent.clear()

    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.01, 0.75, 0.99):
        text, marks = training.inner_text(), plots.first.evaluate(MARKS)
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=3)
        expect(training).not_to_have_text(text)
        page.wait_for_function(f"([plot, was]) => ({MARKS})(plot) !== was", arg=[plots.first.element_handle(), marks])
        assert plots.evaluate_all(AXES) == axes
    assert sent == []

    page.mouse.up()
    page.wait_for_url(lambda url: f"{lesson}=" in url)
    assert float(link_of(page)[lesson]) == pytest.approx({"ridge": 10**1.2, "lasso": 10**0.5}[lesson])


def test_settings_carry_across_the_three_lessons_and_into_the_link(server, page):
    visit(page, f"{server.url}/sparse-model?noise=5")
    expect(readout(figure(page, "truth"), "Clean test MSE")).to_have_text("37.69")
    seed = page.get_by_role("spinbutton", name="Seed")
    seed.fill("7")
    seed.press("Enter")
    page.wait_for_url(lambda url: "seed=7" in url)
    settle(page)
    of_ols = readout(figure(page, "truth"), "Clean test MSE")
    expect(of_ols).not_to_have_text("37.69")
    error = float(of_ols.inner_text())
    for title, lesson in (("Ridge", "ridge"), ("The lasso", "lasso")):
        page.get_by_role("link", name=f"Next: {title}").click()
        shown = readout(figure(page, lesson), "OLS's test MSE").inner_text()
        assert float(shown) == pytest.approx(error, abs=0.006)
        page.wait_for_url(lambda url, lesson=lesson: f"/{lesson}?" in url)
        assert link_of(page) == {"noise": "5", "seed": "7"}


def test_a_bad_value_in_a_link_falls_back_with_a_message(server, page):
    visit(page, f"{server.url}/ridge?n=lots&d=99999&noise=5")
    expect(page.get_by_role("alert")).to_contain_text("value for d, n is not allowed")
    expect(readout(figure(page, "ridge"), "OLS's test MSE")).to_have_text("37.687")
    assert link_of(page) == {"noise": "5"}


def test_a_preset_and_the_reset_take_one_click_each(server, page):
    chart = figure(visit(page, f"{server.url}/ridge?ridge=0.0001"), "ridge")
    page.get_by_text("n = 130", exact=True).first.click()
    expect(readout(chart, "OLS's test MSE")).to_have_text("8.7586")
    assert link_of(page) == {"n": "130", "ridge": "0.0001"}
    page.get_by_role("button", name="Reset the controls").click()
    expect(readout(chart, "OLS's test MSE")).to_have_text("31.348")
    expect(chart.get_by_role("slider")).to_have_attribute("aria-valuetext", "3.325")
    assert link_of(page) == {}


def test_a_student_can_see_the_three_recovery_rates_that_the_card_asks_about(server, page):
    visit(page, f"{server.url}/lasso")
    Card(page, "support-stability").press("Show this in the figure")
    chart, rates = figure(page, "repeats"), {}
    for name, group, button, setting in (
        ("A", None, None, "noise sd 3, seed"),
        ("B", "Set the noise to", "0.7", "noise sd 0.7, seed"),
        ("C", "Set ρ to", "0.9", "noise sd 0.7, ρ = 0.9"),
    ):
        if group:
            page.get_by_test_id("stButtonGroup").filter(has_text=group).get_by_text(button, exact=True).click()
        expect(chart.locator(".lab-caption")).to_contain_text(f"n = 100, d = 140, s = 8, {setting}")
        rates[name] = float(readout(chart, "Recovery rate").inner_text().rstrip("%"))
    assert rates["B"] > 80 > 40 > rates["A"] > 10 > rates["C"]
