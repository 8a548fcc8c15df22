import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools import checks, pages

NOTEBOOKS = list(filter(pages.is_notebook, pages.all_pages()))
# Where the textbook states or draws a number.
COMPARED = """2.1 2.4 2.9 2.10 2.11 2.12 2.13 2.15 2.16 2.17 6.1 6.2 6.3 6.5 6.6 6.8 6.9 6.10 6.11
    6.12 6.13 6.14 6.18 6.19 6.20 6.21 6.24 Lab"""


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_decimal_in_the_prose_comes_from_a_cell(page):
    assert checks.unsupported_numbers(pages.load(pages.EXECUTED, page)) == []


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_every_comparison_with_the_textbook_holds(page):
    assert checks.failed_rows(pages.load(pages.EXECUTED, page)) == []


def test_the_table_shows_every_row_and_leaves_out_no_figure(article):
    notebooks = [pages.load(pages.EXECUTED, page) for page in NOTEBOOKS]
    rows = [row for notebook in notebooks for row in checks.textbook_rows(notebook)]
    assert len(article("book/reference/textbook-numbers").select(".numbers tbody")) == len(rows)
    assert {*COMPARED.split(), "Table 6.1"} - {row["figure"] for row in rows} == set()


@pytest.mark.parametrize(
    ("prose", "faults"),
    [
        ("The error is 9,846.8, or 12.3% less, and the slope is $-0.12$.", 0),
        ("Sections 6.2.1 and 6.3, [Figures 2.9–2.11](#fig-2-9), (6.5) and Exercise 3.2.", 0),
        ("The error is 9,846.9.", 1),
        ("The slope is 0.13, in Figure 6.4.", 1),
    ],
)
def test_the_prose_check_tells_right_from_wrong(prose, faults):
    cell = new_code_cell(outputs=[new_output("stream", text="9846.83 -1.234e-01")])
    notebook = new_notebook(cells=[cell, new_markdown_cell(prose)])
    assert len(checks.unsupported_numbers(notebook)) == faults


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        ({}, True),
        ({"ours": 9846.86}, False),
        ({"ours": float("nan")}, False),
        ({"ours": 9850, "within": 5, "why": "Another split."}, True),
        ({"ours": 9860, "within": 5, "why": "Another split."}, False),
        ({"within": 5}, False),
        ({"claim": "Ridge wins", "holds": False, "why": "A stand-in."}, False),
        ({"textbook": "Rating", "ours": "Limit"}, False),
    ],
)
def test_the_row_check_tells_right_from_wrong(change, holds):
    row = {"figure": "6.2", "quantity": "Cp", "source": "R", "textbook": "9,846.8", "ours": 9846.83}
    assert (checks.row_fault(row | change) == "") is holds
