import io
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tools import pages
from tools.site.slides import ZIP

LESSONS = filter(pages.is_lesson, pages.all_pages())
DECKS = [pages.deck(page).removesuffix(".html") for page in LESSONS]
WITH_EXPLORER = "slides/what-is-learning"

# Turns to each slide, and lists what a lecture room could not read.
FAULTS = """async least => {
  await new Promise(requestAnimationFrame);  // A resize is announced only before the next frame.
  const faults = [];
  for (const slide of document.querySelectorAll(".slide")) {
    location.hash = slide.id;
    while (!slide.matches(".current")) await new Promise(setTimeout);
    await Promise.all([...slide.querySelectorAll("img")].map((image) => image.decode()));
    const body = slide.querySelector(".body");
    for (const box of [slide, body, ...body.querySelectorAll("div.math, .table-scroll")]) {
      const below = box.matches(".math") ? 0 : box.scrollHeight - box.clientHeight;
      const hidden = Math.max(box.scrollWidth - box.clientWidth, below);
      if (hidden > 1) faults.push(`${slide.id}: ${box.className} overflows by ${hidden}`);
    }
    const size = parseFloat(getComputedStyle(body).fontSize);
    if (size < least) faults.push(`${slide.id}: type of ${size} px`);
    const height = slide.querySelector("img")?.clientHeight;
    if (height < 0.35 * innerHeight) faults.push(`${slide.id}: a picture ${height} px high`);
    if (/\\\\[a-z([]/.test(slide.innerText)) faults.push(`${slide.id}: raw TeX`);
  }
  return faults;
}"""


def expect_slide(tab, number):
    expect(tab.locator(".slide:visible")).to_have_id(str(number))


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_a_projector_and_one_page_of_paper(visit, deck):
    tab = visit(deck)
    for width, height in (1280, 720), (1024, 768):
        tab.set_viewport_size({"width": width, "height": height})
        assert tab.evaluate(FAULTS, width / 56) == []
    printed = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    assert len(printed) == tab.locator(".slide").count()


@pytest.mark.parametrize("deck", DECKS)
def test_a_downloaded_deck_and_its_explorers_work_offline(browser, tmp_path, deck):
    with ZipFile(pages.HTML / ZIP) as archive:
        archive.extractall(tmp_path)
    with browser.new_context(offline=True) as context:
        tab, faults = context.new_page(), []
        tab.on("requestfailed", lambda request: faults.append(request.url))
        tab.on("pageerror", lambda error: faults.append(error))
        address = (tmp_path / f"islr-slides/{deck}.html").as_uri()
        tab.goto(address)
        for slide in tab.locator(".slide-explorer").all():
            tab.goto(f"{address}#{slide.get_attribute('id')}")
            slider, image = slide.get_by_role("slider").first, slide.locator("img")
            slider.press("End")
            slider.press("Home")
            expect(slide.locator("img[src^='data:']")).to_be_visible()
            first = image.get_attribute("src")
            slider.press("End")
            tab.wait_for_function("([a, b]) => a.src !== b", arg=[image.element_handle(), first])
            expect_slide(tab, slide.get_attribute("id"))
    assert faults == []


def test_keys_turn_the_slides_and_a_reload_keeps_the_place(visit):
    tab = visit(DECKS[0])
    last = tab.locator(".slide").count()
    steps = [("ArrowLeft", 1), ("ArrowRight", 2), ("Space", 3), ("PageUp", 2), ("End", last)]
    for key, number in [*steps, ("ArrowRight", last), ("Home", 1), ("PageDown", 2)]:
        tab.keyboard.press(key)
        expect_slide(tab, number)
    tab.reload()
    expect_slide(tab, 2)


def test_a_slider_keeps_the_arrows_only_while_the_keyboard_is_on_it(visit):
    tab = visit(WITH_EXPLORER)
    number = int(tab.locator(".slide-explorer").first.get_attribute("id"))
    tab.goto(f"{tab.url.partition('#')[0]}#{number}")
    tab.get_by_role("slider").first.press("ArrowRight")
    expect_slide(tab, number)
    tab.get_by_role("slider").first.click()
    expect(tab.locator(".slide.current")).to_be_focused()
    tab.keyboard.press("ArrowRight")
    expect_slide(tab, number + 1)


def test_a_phone_turns_the_slides_by_their_buttons(visit):
    tab = visit(DECKS[0], phone=True)
    tab.get_by_label("Next slide").tap()
    expect_slide(tab, 2)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_without_scripts_all_the_slides_show(visit):
    tab = visit(DECKS[0], java_script_enabled=False)
    assert tab.locator(".slide:visible").count() == tab.locator(".slide").count() > 10
