"""Search, through its box. What it should find is read from the built pages, not from its index."""

import re
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import islr_helpers as isl
from tools import pages
from tools.site.anchors import GLOSSARY

AXE = pages.BUILD / "node_modules/axe-core/axe.min.js"
AMERICAN = {"isation": "ization", "ised": "ized", "ising": "izing", "neighbour": "neighbor"}
AMERICAN |= {"Centring": "Centering", "trade-off": "tradeoff"}
BOX = ".bd-search-container"
ASK = """async ([box, queries]) => {
    const [input, status] = document.querySelectorAll(`${box} :is(input, [role=status])`);
    const answers = [];
    for (const query of queries) {
        input.value = query;
        input.dispatchEvent(new Event('input'));
        while (status.textContent == 'Searching…') await new Promise(done => setTimeout(done));
        answers.push([...document.querySelectorAll('.search-found a')].map(link => link.href));
    }
    return answers;
}"""


def read(page):
    return BeautifulSoup((pages.HTML / f"{page}.html").read_text("utf-8"), "html.parser").article


def ids(pattern):
    """The address of each element in the book whose id fits, with the pattern's groups."""
    for page in pages.all_pages():
        html = (pages.HTML / f"{page}.html").read_text("utf-8")
        for name, *groups in re.findall(rf' id="({pattern})"', html):
            yield f"{page}.html#{name}", *groups


@pytest.fixture
def missed(visit, site):
    """A function that gives the queries whose passage is not among the first results."""
    tab = visit("search")

    def ask(wanted, within=3):
        answers = tab.evaluate(ASK, [BOX, [query for query, _ in wanted]])
        return [
            (query, found[:within])
            for (query, passage), found in zip(wanted, answers, strict=True)
            if site + passage not in found[:within]
        ]

    return ask


def test_every_term_in_either_spelling_or_in_japanese_finds_its_definition(missed):
    wanted = set()
    for term in read(GLOSSARY).select("dt"):
        entry = term.find_next_sibling("dd")
        passage = urljoin(GLOSSARY, entry.select("a")[-1]["href"])
        names = term.text.split(", ") + entry.find(lang="ja").text.split("、")
        for name in names:
            american = re.sub("|".join(AMERICAN), lambda word: AMERICAN[word[0]], name)
            wanted |= {(name, passage), (american.lower(), passage)}
    assert len(wanted) > 400
    assert missed(sorted(wanted)) == []


def test_every_figure_table_and_equation_is_found_by_its_number(missed):
    forms = {
        "fig": ["Figure {}", "fig. {}", "図{}"],
        "table": ["Table {}"],
        "eq": ["Equation {}", "eq ({})"],
    }
    numbered = [
        (passage, kind, f"{chapter}.{place}")
        for passage, kind, chapter, place in ids(r"(fig|table|eq)-(\d+)-(\d+)")
    ]
    assert sum(kind == "fig" for _, kind, _ in numbered) == 17 + 24
    named = [(form.format(n), passage) for passage, kind, n in numbered for form in forms[kind]]
    assert missed(named, within=1) == []
    assert missed([(f"({number})", passage) for passage, _, number in numbered]) == []


def test_every_name_in_the_package_finds_its_entry(missed):
    documented = {name: passage for passage, name in ids(r"islr_helpers\.([\w.]+)")}
    assert {name for name in isl.__all__ if callable(getattr(isl, name))} <= set(documented)
    assert missed([(f"isl.{name}", passage) for name, passage in documented.items()]) == []
    assert missed(list(documented.items())) == []


def test_ordinary_words_find_a_section(missed):
    page = "book/reference/numbers-dont-match.html"
    wanted = [
        ("why is my split different with the same seed in R?", f"{page}#random-splits"),
        ("extractAIC", f"{page}#which-cp-aic-and-bic"),
        ("glmnet λ conver", f"{page}#which-lambda"),
        ("Task 4B", next(ids(r"(task-4b)-[\w-]+"))[0]),
        ("neighbors", urljoin(GLOSSARY, read(GLOSSARY).find(href=re.compile("#term-k-n"))["href"])),
    ]
    assert missed(wanted) == []


def test_part_of_a_japanese_term_finds_terms_that_are_marked_as_unchecked(visit):
    tab = visit("search")
    tab.locator(f"{BOX} input").fill("誤差")
    expect(tab.locator(".search-found li", has_text="Irreducible error")).to_contain_text("誤差")
    expect(tab.get_by_role("status")).to_contain_text("unchecked")


def test_odd_queries_find_nothing_and_break_nothing(visit):
    tab = visit("search")
    queries = ["", "qqqq", "(((", "\\", "<img/src/onerror=qqqq>", "constructor qqqq"]
    assert tab.evaluate(ASK, [BOX, queries]) == [[]] * len(queries)
    expect(tab.get_by_role("status")).to_contain_text("Nothing found")


def test_the_keyboard_alone_reaches_a_definition_and_the_index_waits_until_then(visit):
    tab = visit("book/ch06/ridge")
    loaded = "performance.getEntriesByType('resource').filter(file => /index.js/.test(file.name))"
    assert tab.evaluate(f"{loaded}.length") == 0
    tab.keyboard.press("Control+k")
    tab.keyboard.type("irreducible error")
    expect(tab.locator(".search-found a").first).to_have_text("Irreducible error")
    assert tab.evaluate(f"{loaded}.length") == 1
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator("strong:target")).to_have_text("irreducible error")
    expect(tab.locator("strong:target")).to_be_in_viewport()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone_a_result_on_the_same_page_closes_the_box(visit, theme):
    tab = visit("book/ch06/lasso", phone=True, color_scheme=theme)
    tab.locator(".search-button:visible").tap()
    tab.locator("input[type=search]:visible").fill("figure 6.7")
    first = tab.locator(".search-found li").first
    expect(first).to_be_in_viewport(ratio=1)
    tab.add_script_tag(path=AXE)
    assert tab.evaluate("async () => (await axe.run('#pst-search-dialog')).violations") == []
    first.tap()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator("#fig-6-7")).to_be_in_viewport()


def test_search_works_from_disk_and_enter_leads_to_a_page_of_results(browser):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((pages.HTML / "book/ch06/ridge.html").resolve().as_uri())
        tab.locator(".search-button__button:visible").first.click()
        tab.keyboard.type("Figure 2.12")
        tab.keyboard.press("Enter")
        tab.locator(f"{BOX} .search-found a").first.click()
        expect(tab.locator("#fig-2-12")).to_be_in_viewport()
        tab.go_back()
        expect(tab.locator(f"{BOX} .search-found a").first).to_contain_text("Figure 2.12")
