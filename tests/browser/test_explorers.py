"""Figures and explorers, on a laptop and a phone, in both themes and on paper."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import maximum_filter, minimum_filter

from tools import pages

NOTEBOOKS = list(filter(pages.is_notebook, pages.all_pages()))
PAGES = [page for page in NOTEBOOKS if "isl.explorer(" in pages.source(page)]
UNFOLD = "document.querySelectorAll('details.solution').forEach(d => d.open = true)"
SETTLE = """async (image) => {
  image.scrollIntoView({ block: "end", behavior: "instant" });
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def explorers(tab):
    tab.evaluate(UNFOLD)
    found = tab.locator(".explorer").all()
    assert found
    return found


def frame(explorer):
    """The frame on show, once it matches the controls."""
    expect(explorer).not_to_have_attribute("aria-busy", "true")
    for label in explorer.locator("label").all():
        value = label.locator("strong").text_content()
        expect(label.locator("input")).to_have_attribute("aria-valuetext", value)
    return explorer.locator("img").evaluate("image => image.decode().then(() => image.currentSrc)")


def share_astray(seen, whole):
    """The share of one screenshot's pixels that are like none near that place in the other."""
    seen, whole = (Image.open(io.BytesIO(shot)).convert("L") for shot in (seen, whole))
    seen, whole = (np.asarray(image.resize((120, 120)), float) for image in (seen, whole))
    astray = [
        (one < minimum_filter(other, 3) - 40) | (one > maximum_filter(other, 3) + 40)
        for one, other in ((seen, whole), (whole, seen))
    ]
    return np.any(astray, axis=0)[3:-3, 3:-3].mean()  # The edge may hold some of the page.


def test_the_explorers_together_offer_both_kinds_of_second_control():
    sources = "".join(map(pages.source, PAGES))
    assert "samples=" in sources and "second=" in sources


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("phone", [False, True], ids=["keyboard", "finger"])
def test_every_control_changes_the_picture(visit, page, phone):
    for explorer in explorers(visit(page, phone=phone)):
        for slider in explorer.get_by_role("slider").all():
            frames = []
            for key, share in ("End", 0.99), ("Home", 0.01), ("End", 0.99):
                place = {"x": share * slider.bounding_box()["width"], "y": 18}
                slider.tap(position=place) if phone else slider.press(key)
                frames.append(frame(explorer))
            assert frames[1] != frames[2]
            slider.fill(str(int(slider.get_attribute("max")) // 2))
        for button in explorer.get_by_role("button").all():
            frames = [frame(explorer)]
            for _ in range(int(button.get_attribute("data-samples"))):
                button.tap() if phone else button.press("Enter")
                frames.append(frame(explorer))
            assert frames[0] == frames[-1] and len(set(frames)) == len(frames) - 1


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
def test_a_moved_explorer_is_whole_in_both_themes_and_in_print(visit, browser, page, phone):
    tab = visit(page, phone=phone, color_scheme="dark")
    tab.add_style_tag(content="#pst-back-to-top { visibility: hidden }")  # It floats over the page.
    with browser.new_context() as context:
        alone = context.new_page()
        for explorer in explorers(tab):
            for key in ("Home", "End"):
                explorer.get_by_role("slider").first.press(key)
            image = explorer.locator("img")
            for media, theme in ("print", "dark"), ("screen", "light"), ("screen", "dark"):
                tab.emulate_media(media=media, color_scheme=theme)
                image.evaluate(SETTLE)
                source = frame(explorer)
                assert source.startswith("data:")
                alone.set_content(f'<img src="{source}" width="{image.bounding_box()["width"]}">')
                seen, whole = image.screenshot(), alone.locator("img").screenshot()
                assert share_astray(seen, whole) < 0.002, (media, theme)


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_on_a_phone_every_label_is_at_least_10_pixels_high(visit, page):
    tab = visit(page, phone=True)
    tab.evaluate(UNFOLD)
    shown = tab.evaluate(
        """[...document.querySelectorAll("article picture")].map((picture) =>
        [picture.querySelector("source").srcset, picture.querySelector("img").clientWidth])"""
    )
    for url, width in shown:
        svg = ((pages.HTML / page).parent / url).read_text(encoding="utf-8")
        points_wide = float(re.search(r'viewBox="\S+ \S+ (\S+)', svg)[1])
        # matplotlib scales each text from glyphs that are 100 points high.
        scales = re.findall(r"--><g[^>]* scale\(([\d.]+) ", svg)
        assert 100 * min(map(float, scales)) * width / points_wide >= 10, url


def test_frames_load_only_when_their_explorer_is_near(visit):
    tab = visit("book/ch06/lasso", phone=True)
    films = """performance.getEntriesByType("resource")
        .map((entry) => entry.name).filter((name) => /figures.*js$/.test(name))"""
    assert tab.evaluate(films) == []
    explorers(tab)[0].scroll_into_view_if_needed()
    tab.wait_for_function(f"{films}.length")
    assert all(name.endswith("-phone.js") for name in tab.evaluate(films))


def test_frames_that_fail_to_load_are_reported_and_asked_for_again(visit):
    tab = visit("book/ch06/lasso")
    tab.route("**/figures/*.js", lambda route: route.abort())
    explorer = explorers(tab)[0]
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(explorer).to_have_class(re.compile("explorer-failed"))
    tab.unroute("**/figures/*.js")
    explorer.get_by_role("slider").first.press("ArrowLeft")
    assert frame(explorer).startswith("data:")
    expect(explorer).not_to_have_class(re.compile("explorer-failed"))


def test_without_scripts_there_is_a_picture_and_the_controls_are_off(visit):
    explorer = visit(PAGES[0], java_script_enabled=False).locator(".explorer").first
    expect(explorer.locator("img")).to_be_visible()
    expect(explorer.locator(":is(input, button):enabled")).to_have_count(0)
