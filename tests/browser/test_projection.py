import pytest
from playwright.sync_api import expect

from tests.browser.student import figure, settle, visit

# The camera that is drawing the scene, which is not always the one in the layout that Plotly was given.
CAMERA = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
HEIGHTS = "(plot, name) => Array.from(plot.data.find(trace => trace.name === name).z)"


def drag(page, element, start, end):
    """Press and move between two places, given as shares of the element's size. The button stays down."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    start, end = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)


def rotate(page, view, gesture):
    before = view.evaluate(CAMERA)
    gesture(page, view)
    page.wait_for_timeout(300)  # the camera eases to a stop
    after = view.evaluate(CAMERA)
    assert after != pytest.approx(before, abs=0.2)
    return pytest.approx(after, abs=1e-3)


def drag_inside(page, view):
    drag(page, view, (0.4, 0.5), (0.6, 0.6))
    page.mouse.up()


def drag_off_the_edge(page, view):
    drag(page, view, (0.5, 0.5), (-0.1, 0.5))
    page.mouse.up()


def swipe(page, view):
    figure(page, "line").get_by_role("button", name="Touch to rotate").click()
    view.scroll_into_view_if_needed()
    box, screen = view.bounding_box(), page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
        finger = {"x": box["x"] + 100 + 20 * step, "y": box["y"] + box["height"] / 2}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [] if kind == "touchEnd" else [finger]})


def wait_for_new_heights(page, view, name, old):
    changed = f"([plot, name, old]) => String(({HEIGHTS})(plot, name)) !== String(old)"
    page.wait_for_function(changed, arg=[view.element_handle(), name, old])


def test_rotated_views_keep_their_cameras_when_a_control_or_a_slider_moves(server, page):
    visit(page, f"{server.url}/projection")
    plane, line = (figure(page, name).locator(".lab-3d .js-plotly-plot") for name in ("plane", "line"))
    cameras = [rotate(page, view, drag_inside) for view in (plane, line)]

    observed = plane.evaluate(HEIGHTS, "Observed")
    page.get_by_role("slider", name="Noise sd").press("End")
    for view in (plane, line):
        wait_for_new_heights(page, view, "Observed", observed)
    settle(page)
    assert [plane.evaluate(CAMERA), line.evaluate(CAMERA)] == cameras

    fitted = line.evaluate(HEIGHTS, "Fitted")
    drag(page, figure(page, "line").get_by_role("slider", name="Angle of w"), (0.68, 0.5), (0.5, 0.5))
    wait_for_new_heights(page, line, "Fitted", fitted)
    assert "angle" not in page.url, "it redrew during the drag, before the server heard"
    assert line.evaluate(CAMERA) == cameras[1]

    page.mouse.up()
    expect(figure(page, "turning").get_by_role("slider")).to_have_attribute("aria-valuetext", "0°")
    settle(page)
    assert [plane.evaluate(CAMERA), line.evaluate(CAMERA)] == cameras


@pytest.mark.parametrize("gesture", [drag_off_the_edge, swipe])
def test_the_camera_is_kept_after_gestures_that_plotly_does_not_record(gesture, server, device):
    page = visit(device(has_touch=gesture is swipe).new_page(), f"{server.url}/projection")
    line = figure(page, "line")
    view = line.locator(".lab-3d .js-plotly-plot")
    camera, fitted = rotate(page, view, gesture), view.evaluate(HEIGHTS, "Fitted")
    line.get_by_role("slider").press("ArrowLeft")
    wait_for_new_heights(page, view, "Fitted", fitted)
    assert view.evaluate(CAMERA) == camera
