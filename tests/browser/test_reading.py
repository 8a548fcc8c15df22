import pytest
from playwright.sync_api import expect

from tools import pages

PAGES = pages.all_pages()
AXE = pages.BUILD / "node_modules/axe-core/axe.min.js"

UNFOLD = """async () => {
    document.querySelectorAll('article details').forEach(details => details.open = true);
    document.querySelectorAll('img').forEach(image => image.loading = 'eager');
    await Promise.allSettled([...document.images].map(image => image.decode()));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    document.getAnimations().forEach(animation => animation.finish());
}"""
SERIOUS_VIOLATIONS = """async () => (await axe.run('article', {resultTypes: ['violations']}))
    .violations.filter(rule => ['serious', 'critical'].includes(rule.impact))
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 150)}`))"""
BROKEN_IMAGES = "[...document.images].filter(image => !image.naturalWidth).map(image => image.src)"
# MathJax shows an unknown command in red, and any other fault as an merror.
BAD_MATHS = """[...document.querySelectorAll('article .math')].filter(formula =>
    !formula.querySelector('mjx-container') || formula.querySelector('mjx-merror, [mathcolor=red]')
).map(formula => formula.textContent)"""
OVERFLOW = """Math.max(...['html', '.bd-article-container'].map(selector => {
    const box = document.querySelector(selector);
    return box.scrollWidth - box.clientWidth;
}))"""


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(("phone", "theme"), [(False, "light"), (True, "dark")])
def test_page_is_whole_legible_and_fits_the_screen(visit, page, phone, theme):
    tab = visit(page, phone=phone, color_scheme=theme)
    expect(tab.locator("html")).to_have_attribute("data-theme", theme)
    tab.evaluate(UNFOLD)
    assert tab.evaluate(BROKEN_IMAGES) == []
    assert tab.evaluate(BAD_MATHS) == []
    assert tab.evaluate(OVERFLOW) <= 0
    tab.add_script_tag(path=AXE)
    assert tab.evaluate(SERIOUS_VIOLATIONS) == []


def test_the_sites_address_leads_to_the_front_page_and_its_menu_to_every_page(visit, site):
    tab = visit(PAGES[0])
    tab.goto(site)
    tab.wait_for_url(f"{site}{PAGES[0]}.html")
    links = tab.eval_on_selector_all(".bd-links a", "links => links.map(link => link.href)")
    assert [link.rstrip("#") for link in links] == [f"{site}{page}.html" for page in PAGES]


def test_search_finds_the_lasso(visit):
    tab = visit(PAGES[0])
    tab.locator(".search-button-field:visible").click()
    tab.locator("input[type=search]:visible").fill("lasso")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/search.html?q=lasso")
    tab.locator("#search-results a[href*='ch06/lasso.html']").first.click()
    expect(tab.locator("article h1")).to_contain_text("lasso")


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
    tab.wait_for_url("**/figures/figure-6-4.png")
    assert tab.evaluate("document.images[0].naturalWidth") > 1000
