import re

import pytest

from tools import pages
from tools.checks.mutation import QUANTITIES, mutation_table
from tools.checks.numbers import number_faults
from tools.checks.rows import failed_rows, row_fault, textbook_rows
from tools.notebooks.handouts import handout

NOTEBOOKS = list(filter(pages.is_notebook, pages.all_pages()))
# Where the textbook states or draws a number.
COMPARED = """2.1 2.4 2.9 2.10 2.11 2.12 2.13 2.15 2.16 2.17 6.1 6.2 6.3 6.5 6.6 6.8 6.9 6.10 6.11
    6.12 6.13 6.14 6.18 6.19 6.20 6.21 6.24 Lab"""


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_number_in_the_prose_is_tied_to_its_value(page):
    assert number_faults(pages.as_written(page), pages.load(pages.EXECUTED, page)) == []


def test_a_wrong_last_digit_is_caught_95_times_in_100():
    table = mutation_table(NOTEBOOKS)
    for kinds in ["computed"], QUANTITIES:
        total = table.loc[kinds].sum()
        assert total["caught"] >= 0.95 * total["changes"] > 0, f"\n{table}"


def test_the_front_page_counts_the_figures_and_lessons(article, everywhere):
    """Its kernel cannot see the other pages, so its ties for these are literals."""
    words = " ".join(article("book/index").text.split())
    figures = {figure["id"] for _, figure in everywhere("figure[id^=fig-]")}
    lessons = [page for page in NOTEBOOKS if re.match(r"book/(?!reference/).+/", page)]
    assert f"all {len(figures)} figures" in words
    assert f"the {len(lessons)} lessons" in words


def test_no_tie_reaches_a_reader():
    shown = {page: pages.source(page) for page in pages.all_pages() if page not in NOTEBOOKS}
    for page in NOTEBOOKS:
        shown[page] = str([handout(page, solved=True), pages.load(pages.EXECUTED, page)])
    # A figure's SVG has comments of its own, which start with a space.
    assert [page for page, text in shown.items() if re.search(r"<!--\S", text)] == []


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_comparison_with_the_textbook_holds(page):
    assert failed_rows(pages.load(pages.EXECUTED, page)) == []


def test_the_table_shows_every_row_and_leaves_out_no_figure(article):
    notebooks = [pages.load(pages.EXECUTED, page) for page in NOTEBOOKS]
    rows = [row for notebook in notebooks for row in textbook_rows(notebook)]
    assert len(article("book/reference/textbook-numbers").select(".numbers tbody")) == len(rows)
    assert {*COMPARED.split(), "Table 6.1"} - {row["figure"] for row in rows} == set()


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        ({}, True),
        ({"ours": 9846.86}, False),
        ({"ours": float("nan")}, False),
        ({"ours": 9850, "within": 5, "why": "Another split."}, True),
        ({"ours": 9860, "within": 5, "why": "Another split."}, False),
        ({"within": 5}, False),
        ({"textbook": "1.54", "ours": 1.54, "within": 1.4, "why": "Another draw."}, False),
        ({"claim": "Ridge wins", "holds": False, "why": "A stand-in."}, False),
        ({"textbook": "Rating", "ours": "Limit"}, False),
    ],
)
def test_the_row_check_tells_right_from_wrong(change, holds):
    row = {"figure": "6.2", "quantity": "Cp", "source": "R", "textbook": "9,846.8", "ours": 9846.83}
    assert (row_fault(row | change) == "") is holds
