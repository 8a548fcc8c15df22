"""What a learner sees: printed tables, plots and data sets."""

import io

import matplotlib
import numpy as np
import pytest
from by_hand import METHODS, each, homes, random_table
from matplotlib import font_manager
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import islr_helpers as isl

NAMES = ["<b>bold</b>", r"$x^{$ \bad", "_hidden", "年収"]


def oddly_named():
    X, y = random_table(0, p=4, signals=4)
    return X.set_axis(NAMES, axis="columns"), y


@pytest.fixture
def ax():
    return Figure().subplots()


def test_odd_names_print_as_text():
    path = isl.best_subset(*oddly_named())
    for result in path, path.model(4):
        html = result._repr_html_()
        assert all(name in repr(result) for name in NAMES)
        assert "<b>" not in html
        assert "&lt;b&gt;bold&lt;/b&gt;" in html
        assert "年収" in html
        assert "mathjax_ignore" in html


def test_a_class_label_in_a_title_prints_as_text():
    X, y = homes()
    path = isl.forward_stepwise(X, np.where(y % 2 < 1, "<a>", "<b>"), family="binomial")
    assert "<b>" in repr(path)
    assert "<b>" not in path._repr_html_()


def test_markup_in_names_is_drawn_as_text(ax):
    isl.plot_path(isl.ridge(*oddly_named()), ax=ax, highlight=NAMES[:3])
    picture = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture, format="svg")
    for text in "&lt;b&gt;bold&lt;/b&gt;", NAMES[1], NAMES[2]:
        assert f">{text}<" in picture.getvalue()


def test_japanese_names_break_no_plot_even_without_a_japanese_font(ax, monkeypatch):
    fonts = [font for font in font_manager.fontManager.ttflist if "DejaVu" in font.name]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", fonts)
    isl.plot_path(isl.ridge(*oddly_named()), ax=ax)
    picture = io.BytesIO()
    # matplotlib rightly tells the user that a font is needed.
    with pytest.warns(UserWarning, match="(?i)font"):
        ax.figure.savefig(picture, format="png")
    assert "年収" in [text.get_text() for text in ax.texts]
    assert picture.getvalue().startswith(b"\x89PNG")


@each(METHODS)
def test_results_print_briefly(method):
    curve = isl.cv_curve(method, *random_table(0, 100, 25), cv=3)
    for result in curve, curve.path, curve.select("min"):
        lines = repr(result).splitlines()
        assert 3 < len(lines) < 35
        assert max(map(len, lines)) <= 100
        assert "<table" in result._repr_html_()


@pytest.mark.parametrize("grid", [None, [0, 1, 10]])
def test_plot_path_draws_the_standardised_coefficients(ax, grid):
    path = isl.lasso(*homes(), grid=grid)
    isl.plot_path(path, ax=ax, highlight=["area"]).figure.savefig(io.BytesIO())
    (line,) = (line for line in ax.lines if line.get_label() == "area")
    assert_allclose(line.get_xydata().T, [path.grid, path.standardised_coef["area"]])
    with pytest.raises(ValueError, match=r"'town'.*town_Bath"):
        isl.plot_path(path, ax=ax, highlight=["town"])


def test_plot_cv_marks_both_choices(ax):
    curve = isl.cv_curve(isl.lasso, *homes())
    marks = {line.get_label(): line.get_xydata() for line in isl.plot_cv(curve, ax=ax).lines}
    for label, rule in ("Least error", "min"), ("One-SE choice", "one_se"):
        at = curve.select(rule).at
        assert_allclose(marks[label], [[at, curve.mean[at]]])


def test_plot_bias_variance_draws_each_part(ax):
    table = isl.bias_variance(isl.pcr, isl.sim_a(), repeats=3)
    lines = {line.get_label(): line for line in isl.plot_bias_variance(table, ax=ax).lines}
    for label in "Squared bias", "Variance", "Noise", "Test MSE":
        assert_allclose(lines[label].get_ydata(), table[label.lower().replace(" ", "_")])


def test_a_comparison_plots_each_error_beside_its_method(ax):
    result = isl.compare(*homes(), cv=2)
    names = [label.get_text() for label in result.plot(ax).get_yticklabels()]
    drawn = {names[int(row)]: x for bars in ax.containers for x, row in bars[0].get_xydata()}
    assert drawn == result.table["mse"].to_dict()


def test_a_model_off_the_grid_names_the_nearest():
    with pytest.raises(ValueError, match="nearest is 10"):
        isl.ridge(*homes(), grid=[1, 10]).model(9)


@pytest.mark.parametrize(
    ("name", "response", "shape"),
    [
        ("Credit", "Balance", (400, 11)),
        ("Hitters", "Salary", (263, 19)),
        ("Auto", "mpg", (392, 7)),
        ("College", "Apps", (777, 17)),
        ("Boston", "medv", (506, 12)),
    ],
)
def test_each_data_set_is_ready_to_fit(name, response, shape):
    table = isl.load(name).dropna()
    assert isl.design_matrix(table.drop(columns=response), table[response]).shape == shape


def test_load_keeps_gaps_names_rows_and_lists_its_choices():
    assert isl.load("Hitters")["Salary"].isna().sum() == 59
    assert isl.load("Auto").index[0] == "chevrolet chevelle malibu"
    with pytest.raises(ValueError, match="'Credit'"):
        isl.load("Advertising")
