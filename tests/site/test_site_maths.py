import pandas as pd
import pytest
from bs4 import BeautifulSoup
from docutils import nodes
from docutils.utils import new_document

import islr_helpers as isl
from tools.site.maths import typeset_tables


def formulas(output):
    """The MathML of each formula in a cell's output, as text."""
    page = new_document("page")
    page += nodes.raw("", output._repr_html_(), format="html")
    typeset_tables(None, page)
    return [
        row.text for row in BeautifulSoup(page.astext(), "html.parser").select("semantics > mrow")
    ]


@pytest.mark.parametrize(
    ("label", "expected"),
    [(r"$\lambda < 1$", ["λ<1"]), ("$n$ and $p$", ["n", "p"]), ("$5 to $10", []), ("Cost ($)", [])],
)
def test_a_tables_labels_are_typeset_but_not_its_prices(label, expected):
    assert formulas(pd.DataFrame({label: [1], "Price ($)": [2]})) == expected


def test_a_users_column_name_stays_text():
    X = pd.DataFrame({"$a$": [1.0, 2, 4, 8, 9, 3]})
    assert formulas(isl.least_squares(X, pd.Series([2.0, 1, 7, 3, 5, 5]))) == []


def test_every_formula_is_mathml_to_a_screen_reader_and_is_heard_once(everywhere):
    found = everywhere(".math")
    assert len(found) > 500
    for page, formula in found:
        assert formula.math and formula.select_one(".katex-html")["aria-hidden"] == "true", page
