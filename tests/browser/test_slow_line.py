"""The lasso lesson at 1.5 Mbit/s. Bytes stand for seconds, so a busy machine cannot fail it."""

import pytest
from playwright.sync_api import expect

from tools.browser import unfold

PAGE = "book/ch06/lasso"
BYTES_A_SECOND = 1_500_000 / 8

WATCH_SHIFTS = """window.shift = 0;
    new PerformanceObserver(shifts => shifts.getEntries().forEach(it => window.shift += it.value))
        .observe({type: 'layout-shift', buffered: true})"""
FILES = """Object.fromEntries(['navigation', 'resource']
    .flatMap(type => performance.getEntriesByType(type))
    .map(it => [it.name, it.encodedBodySize]))"""


def slow_down(tab):
    line = tab.context.new_cdp_session(tab)
    speeds = {"downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND}
    line.send("Network.enable")
    line.send("Network.emulateNetworkConditions", {"offline": False, "latency": 40, **speeds})
    tab.add_init_script(WATCH_SHIFTS)


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
def test_the_lesson_is_light_and_keeps_still(visit, phone):
    tab = visit(PAGE, phone=phone, prepare=slow_down)
    assert tab.evaluate("window.shift") < 0.05
    needed = [size for url, size in tab.evaluate(FILES).items() if "/figures/" not in url]
    assert sum(needed) < 2.5 * BYTES_A_SECOND

    unfold(tab)
    for explorer in tab.locator(".explorer").all():
        explorer.evaluate("explorer => explorer.film().then(() => {})")
    files = tab.evaluate(FILES)
    assert sum(files.values()) < 800_000
    assert [url for url in files if "fontawesome" in url] == []


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
def test_a_cold_link_lands_on_its_figure(visit, phone):
    tab = visit(PAGE, phone=phone, anchor="#fig-6-9", prepare=slow_down)
    tab.locator("#fig-6-9 img").evaluate("image => image.decode()")
    top = "document.getElementById('fig-6-9').getBoundingClientRect().top"
    tab.wait_for_function(f"{top} >= 48 && {top} < 200")  # Just under the header.
    assert tab.evaluate("window.shift") < 0.05


def test_maths_needs_no_script(visit):
    equation = visit(PAGE, java_script_enabled=False).locator("#eq-6-7")
    expect(equation.locator(".katex-html")).to_be_visible()
    assert "∑" in equation.get_by_role("math").text_content()


def test_a_dark_page_is_dark_before_the_themes_script_arrives(visit):
    def hold_back(tab):
        tab.route("**/pydata-sphinx-theme.js*", lambda route: route.abort())

    tab = visit(PAGE, color_scheme="dark", prepare=hold_back)
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
