"""Every page, loaded once on a laptop and once on a phone; then the menus and the keyboard."""

from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tools import pages
from tools.browser import unfold
from tools.cut import cut_on

PAGES = pages.all_pages()
AXE = pages.BUILD / "node_modules/axe-core/axe.min.js"
A4 = {"width": 718, "height": 1047}  # Inside margins of 1 cm.

# Each check lists the elements at fault.
CHECKS = """({
    brokenPictures: () => all('img').filter(image => !image.naturalWidth),
    sidewaysPage: () => [document.documentElement, article.parentNode].filter(hidden),
    unheardMaths: () => all('.math').filter(formula => !formula.querySelector('math')),
    overlappedNumbers: () => all('.eqno').filter(number => {
        const [own, formula] = [number, number.previousElementSibling].map(rectangle);
        return own.left < formula.right - 1 && own.top < formula.bottom - 1;
    }),
    strandedStops: () => all('span.math').filter(formula => {
        if (!/^[.,;:)]/.test(formula.nextSibling?.data)) return false;
        const stop = new Range();
        stop.setStart(formula.nextSibling, 0), stop.setEnd(formula.nextSibling, 1);
        return rectangle(stop).left < [...formula.getClientRects()].at(-1).right - 2;
    }),
    cutWithoutCue: () => scrollers().filter(box =>
        !box.hasAttribute('tabindex') || !getComputedStyle(box, '::before').content.includes('→')),
    needlessTabStops: () => all('[tabindex="0"]').filter(box =>
        !hidden(box) && box.scrollHeight <= box.clientHeight),
    cutCode: () => scrollers().filter(box => box.matches('pre')),
    cutAtAll: scrollers,
    foldedAnswers: () => all('details:not(.hide, [open])'),
})"""
RUN = f"""names => {{
    const article = document.querySelector('article');
    const all = selector =>
        [...article.querySelectorAll(selector)].filter(it => it.checkVisibility());
    const rectangle = it => it.getBoundingClientRect();
    const hidden = box => box.scrollWidth - box.clientWidth;
    const scrollers = () => all('div, pre, table, .katex-display')
        .filter(box => hidden(box) > 1 && getComputedStyle(box).overflowX !== 'visible');
    return names.flatMap(name => {CHECKS}[name]().map(it =>
        `${{name}}: ${{it.textContent.trim().slice(0, 80) || it.outerHTML.slice(0, 150)}}`));
}}"""
ON_SCREEN = [
    "brokenPictures",
    "sidewaysPage",
    "unheardMaths",
    "overlappedNumbers",
    "strandedStops",
    "cutWithoutCue",
    "needlessTabStops",
]
# The start of each block of code is sample enough of its colours, which are slow to check.
SERIOUS_VIOLATIONS = """async () =>
    (await axe.run({include: 'article', exclude: '.katex-html, pre > span:nth-child(n + 9)'},
        {resultTypes: ['violations']}))
    .violations.filter(rule => ['serious', 'critical'].includes(rule.impact))
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 150)}`))"""


def serious_violations(tab, theme):
    expect(tab.locator("html")).to_have_attribute("data-theme", theme)
    tab.add_script_tag(path=AXE)
    return tab.evaluate(SERIOUS_VIOLATIONS)


# The theme changes only colours and the width only layout, so two loads try both of each.
@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_whole_on_a_dark_laptop_and_on_paper(visit, page):
    tab = visit(page, color_scheme="dark")
    unfold(tab)
    faults = tab.evaluate(RUN, [*ON_SCREEN, "cutCode"]) + serious_violations(tab, "dark")

    tab.evaluate("document.querySelectorAll('details:not(.hide)').forEach(it => it.open = false)")
    tab.set_viewport_size(A4)
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator("html")).to_have_attribute("data-theme", "light")
    assert faults + tab.evaluate(RUN, ["cutAtAll", "sidewaysPage", "foldedAnswers"]) == []


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_whole_on_a_light_phone(visit, page):
    tab = visit(page, phone=True, color_scheme="light")
    unfold(tab)
    may_scroll = pages.is_lab(page) or not pages.is_notebook(page)  # A table may, outside lessons.
    cut = [name for name in cut_on(tab) if not (may_scroll and name.startswith("table"))]
    assert tab.evaluate(RUN, ON_SCREEN) + cut + serious_violations(tab, "light") == []


def test_printing_shows_the_answers_and_leaves_the_page_as_it_was(visit):
    tab = visit("book/ch06/ridge", color_scheme="dark")
    answer = tab.locator("article details:not(.hide)").last
    answer.locator("p").first.evaluate("words => words.append(' Aardvark')")
    assert any("Aardvark" in sheet.extract_text() for sheet in PdfReader(BytesIO(tab.pdf())).pages)
    expect(answer).not_to_have_attribute("open", "")
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_cue_goes_once_the_reader_has_scrolled(visit):
    code = visit("book/ch06/ridge", phone=True).locator("pre.more-to-the-right").first
    code = code.element_handle()
    code.press("ArrowRight")
    code.owner_frame().wait_for_function("code => !code.matches('.more-to-the-right')", arg=code)


def test_tab_stops_only_at_controls_and_each_shows_a_ring(visit):
    tab = visit("book/ch06/lasso")
    tab.locator(".page-downloads a").first.focus()
    seen = set()
    while "input" not in seen:
        tab.keyboard.press("Tab")
        name, ring = tab.evaluate(
            """() => {
                const style = getComputedStyle(document.activeElement);
                const ring = style.outlineStyle !== 'none' && parseFloat(style.outlineWidth) > 0;
                return [document.activeElement.localName, ring || style.boxShadow !== 'none'];
            }"""
        )
        assert name in {"a", "button", "summary", "input"} and ring, name
        seen.add(name)
    assert "summary" in seen


def test_on_this_page_closes_after_a_choice_and_shows_the_section(visit):
    tab = visit("book/ch06/ridge", phone=True)
    for place in (-1, 1):
        tab.locator(".secondary-toggle").tap()
        link = tab.locator("dialog .toc-h2 > a").nth(place)
        section = link.get_attribute("href")
        link.tap()
        expect(tab.locator("dialog[open]")).to_have_count(0)
        expect(tab.locator(f"{section} > h2")).to_be_in_viewport()


def test_the_sites_address_leads_to_the_front_page_and_its_menu_to_every_page(visit, site):
    tab = visit(PAGES[0])
    tab.goto(site)
    tab.wait_for_url(f"{site}{PAGES[0]}.html")
    links = tab.eval_on_selector_all(".bd-links a", "links => links.map(link => link.href)")
    assert [link.rstrip("#") for link in links] == [f"{site}{page}.html" for page in PAGES]


def test_the_phone_menu_opens_and_leads_to_a_page(visit):
    tab = visit(PAGES[0], phone=True)
    link = tab.locator(".bd-links a[href$='ridge.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").tap()
    link.tap()
    expect(tab.locator("article h1")).to_contain_text("Ridge")


def test_a_tap_opens_a_figure_at_full_size(visit):
    tab = visit("book/ch06/ridge", phone=True)
    tab.locator("#fig-6-4 img").tap()
    tab.wait_for_url("**/figures/figure-6-4-wide.svg")
