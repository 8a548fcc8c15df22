import pytest
from playwright.sync_api import expect

from tools import pages

PAGES = [page for page in pages.all_pages() if "isl.explorer(" in pages.source(page)]


def explorers(tab):
    tab.evaluate("document.querySelectorAll('details.solution').forEach(d => d.open = true)")
    found = tab.locator(".explorer").all()
    assert found
    return found


def state(explorer):
    """The value and the picture that a reader sees."""
    value = explorer.locator(".explorer-value").text_content()
    expect(explorer.get_by_role("slider")).to_have_attribute("aria-valuetext", value)
    explorer.locator("img").evaluate("image => image.decode()")
    return value, explorer.locator("img").screenshot()


@pytest.mark.parametrize("page", PAGES)
def test_the_keyboard_changes_value_and_picture(visit, page):
    for explorer in explorers(visit(page)):
        explorer.get_by_role("slider").press("Home")
        value, picture = state(explorer)
        explorer.get_by_role("slider").press("End")
        new_value, new_picture = state(explorer)
        assert new_value != value and new_picture != picture


@pytest.mark.parametrize("page", PAGES)
def test_a_finger_changes_value_and_picture(visit, page):
    for explorer in explorers(visit(page, phone=True)):
        explorer.get_by_role("slider").tap(position={"x": 10, "y": 18})
        value, picture = state(explorer)
        explorer.get_by_role("slider").tap(position={"x": 250, "y": 18})
        new_value, new_picture = state(explorer)
        assert new_value != value and new_picture != picture


def test_without_scripts_there_is_a_picture_and_the_slider_is_off(visit):
    explorer = visit(PAGES[0], java_script_enabled=False).locator(".explorer").first
    expect(explorer.locator("img")).to_be_visible()
    expect(explorer.locator("input")).to_be_disabled()
