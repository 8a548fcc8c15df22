"""The check of numbers in the prose tells right from wrong. These tests need no built book."""

from contextlib import redirect_stdout
from copy import deepcopy
from io import StringIO

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.checks.mutation import trials
from tools.checks.numbers import number_faults
from tools.ties.notebook import passages, with_tie_cells, without_ties


def page(*cells):
    return new_notebook(cells=[new_markdown_cell(c) if isinstance(c, str) else c for c in cells])


def faults(*cells):
    executed, names = with_tie_cells(deepcopy(page(*cells))), {}
    for cell in executed.cells:
        if cell.cell_type == "code":
            with redirect_stdout(StringIO()) as printed:
                exec(cell.source, names)
            cell.outputs = [new_output("stream", text=printed.getvalue())]
    return number_faults(page(*cells), executed)


@pytest.mark.parametrize(
    ("prose", "right", "wrong"),
    [
        ("falls to 36", "36.4", "36.6"),
        ("is 9,846.8", "9846.83", "9846.86"),
        ("is 400", "400.2", "403"),
        ("is about\n400", "430", "445"),
        ("is about 0.40", "0.404", "0.41"),
        ("more than 400", "480", "399.9"),
        ("less than 0.3", "0.21", "0.31"),
        ("less than 0.3", "0.3", "0.19"),
        ("is −0.12", "-0.123", "0.123"),
        ("is $-0.12$", "-0.123", "0.123"),
        ("is $y - 0.5$", "0.5", "-0.5"),
        (r"is $\beta_1 - 0.5$", "0.5", "-0.5"),
        (r"is $y \approx -0.5$", "-0.5", "0.5"),
        ("sizes 3-5", "3, 5", "3, -5"),
        ("covers 88%", "0.88", "88"),
        (r"covers $88\%$", "0.88", "0.89"),
        ("covers 88 per cent", "0.88", "0.87"),
        ("has 1.1 million", "2**20 + 10_000", "2**20"),
        (r"is $1.4 \times 10^{-5}$", "1.42e-5", "1.42e-4"),
        ("is $10^{12}$", "2**40", "2**43"),
        ("is 1e-8", "1e-8", "1e-7"),
        ("$2^{11} = 2{,}048$", "11, 2**11", "12, 2**11"),
        ("$n = 50$ and $p = 45$", "[50, 45]", "[45, 50]"),
        ("$K = 1$", "1", "2"),
        ("$(4, -2, 0)$", "4, -2, 0", "4, 2, 0"),
        (r"$2\sigma^2 = 2$", "2", "3"),
        ("$$\nx = 3.5\n$$\n", "3.5", "3.6"),
        ("> a wrapped line ends in\n> 36", "36", "37"),
        ("10-fold", "10", "5"),
        ("**Forty-one**", "41", "40"),
        ("three or four", "3, 4", "2, 4"),
        ("a million", "10**6", "10**5"),
        ("is 3", "3", "float('nan')"),
        ("is 3", "3", "3, 3"),
        ("is 3", "3", "'3'"),
        ("is 3", "3", "3 +"),
        ("is 3", "3", "1 / 0"),
        ("grows", "2 > 1", "1 > 2"),
        ("grows", "2 > 1", "[]"),
    ],
)
def test_a_tie_accepts_only_the_value_that_is_printed(prose, right, wrong):
    assert faults(f"{prose}<!--{right}-->.") == []
    assert faults(f"{prose}<!--{wrong}-->.") != []


@pytest.mark.parametrize(
    "prose",
    [
        "Sections 6.2.1 and 6.3, [Figures 2.9–2.11](#fig-2-9), [(6.5)](#eq-6-5), Exercise 3.2.",
        "Chapters 2 and 6, lab 4, Python 3.11, Stone (1974), `x[3]`, x1, UTF-8, a 0/1 column.",
        "Steps:\n1. one\n2. two\n\n**3.** A question",
        "$$\n\\frac12 \\sum_{i=1}^n (1 - x_{i3})^2 + 2d = 0 \\\\[4pt]\n\\tag{6.5}\n$$",
        "```python\n# A comment\nx = 35\n```",
    ],
)
def test_labels_algebra_and_code_need_no_tie(prose):
    assert faults(prose) == []


@pytest.mark.parametrize(
    "prose",
    [
        "In Figure 6.4, 12 predictors remain.",
        "The error falls to\n36. Then it rises.",
        "It is small (2.5).",
        "With 2000 points.",
        "| size | 4 |",
        "$M = 2$",
        "Below 0.3<!--0.2 < 0.3-->.",
        "Either 3 or 4<!--4-->.",
    ],
)
def test_an_untied_quantity_is_reported(prose):
    (fault,) = faults(prose)
    assert fault.startswith("Untied")


def test_a_tie_sees_the_end_of_its_section_or_waits_for_its_name():
    first, second = new_code_cell("x = 1"), new_code_cell("x, y = 2, 7")
    assert faults("# A\n1<!--x--> 7<!--y-->", first, "1<!--x-->\n## B\n2<!--x-->", second) == []
    assert "NameError" in faults("7<!--z-->", first)[0]


def test_a_supposition_serves_its_section_and_leaves_the_page_alone():
    question = "Suppose 3 and 4<!--x, y = 3, 4-->. Then {}<!--x**2 + y**2-->.\n## B\n1<!--x-->"
    assert faults(new_code_cell("x = 1"), question.format(25)) == []
    assert len(faults(new_code_cell("x = 1"), question.format(26))) == 1


def test_captions_alt_text_and_hints_are_checked():
    figure = {"caption": "Of 5<!--n--> points.", "alt": "A plot of 6 points."}
    code = "n = 5\nexplorer = dict\nexplorer(hint='Drag to 7.', alt=f'{n:.1f} lines')"
    first, second = faults(new_code_cell(code, metadata={"figure": figure}))
    assert "Untied 6" in first and "Drag to 7" in second


def test_readers_get_no_ties():
    cell = new_code_cell(metadata={"figure": {"alt": "5<!--n--> dots"}})
    text, figure = without_ties(page("> 3<!--a +\n> b--> of\n\n$$\n4\n$$\n<!--c-->\n", cell)).cells
    assert (text.source, figure.metadata.figure.alt) == ("> 3 of\n\n$$\n4\n$$\n", "5 dots")


def test_the_mutation_test_counts_its_misses():
    (passage,) = passages(page("Figure 3: 2.5 and 7<!--x, 7-->, 9<!--n = 9-->, 30 and $2x$."))
    values = dict(zip(map(passage.key, passage.functions), [[2.55, 7], [9]], strict=True))
    assert list(trials(passage, values)) == [
        ("label", [False, False]),
        ("computed", [True, False]),  # 2.55 may be printed as 2.6.
        ("literal", [True, True]),
        ("supposed", [True]),
        ("untied", [False]),
        ("algebra", [False, True]),
    ]


def test_removing_a_tie_starts_no_list():
    (cell,) = without_ties(page("> - falls to\n>   1<!--x-->. Then\n> 2<!--y--> more")).cells
    assert cell.source == "> - falls to 1. Then\n> 2 more"
