"""What the bias-variance lesson says holds for other values of x and other noise too."""

import numpy as np
import pytest

import islr_helpers as isl

PAGE = "book/ch02/bias-variance"
BEST_DF = {"nearly linear": 3.1, "curved": 5.6, "wiggly": 9.7}  # As the textbook draws them.


@pytest.fixture(scope="module", params=[1, 2, 3])
def draw(lesson, request):
    return lesson(PAGE, request.param)


def test_the_three_parts_add_up_to_the_measured_error(draw):
    point = draw.point
    assert np.allclose(point.loc["sum"], point.loc["measured"], atol=0.015)
    assert point[2]["squared bias"] > 3 * point[2]["variance"]
    assert point[26]["variance"] > 10 * point[26]["squared bias"]
    assert draw.bias[2] > 0


def test_the_package_does_the_same_arithmetic_as_the_page(draw):
    x = draw.problem.X
    fitted = np.array([fit.predict(x) for fit in draw.fits])
    bias = fitted.mean(axis=0) - draw.problem.f(x)[:, None]
    parts = isl.bias_variance(isl.smoothing_spline, draw.problem, grid=draw.dfs)
    assert np.allclose(parts["squared_bias"], (bias**2).mean(axis=0), atol=0.01)
    assert np.allclose(parts["variance"], fitted.var(axis=0).mean(axis=0), rtol=0.3)


def test_bias_alone_decides_the_best_flexibility(draw):
    best = draw.best.loc["df", list(BEST_DF)]
    assert (np.diff(best) > 0).all()
    assert np.allclose(best, list(BEST_DF.values()), rtol=0.35)
    assert (draw.best.loc["squared_bias"] > 0).all()
    for shape, table in draw.tables.items():
        assert np.allclose(table["variance"], draw.tables["curved"]["variance"])
        assert table["variance"].is_monotonic_increasing
        assert (table["squared_bias"] + 4 * table["variance"]).idxmin() < best[shape]


def test_more_data_cut_the_variance_of_a_line_and_the_bias_of_neighbours(draw):
    ratio = draw.by_size.xs(500, level="n") / draw.by_size.xs(50, level="n")
    assert ratio.loc["line", "variance"] == pytest.approx(0.1, rel=0.3)
    assert ratio.loc["line", "squared_bias"] == pytest.approx(1, rel=0.02)
    assert ratio.loc["nearest", "variance"] == pytest.approx(1, rel=0.25)
    assert ratio.loc["nearest", "squared_bias"] < 0.01


def test_more_data_leave_a_splines_bias_and_raise_its_best_df(draw):
    few, many = (
        isl.bias_variance(isl.smoothing_spline, draw.evenly_spaced(n), grid=range(2, 13))
        for n in (25, 200)
    )
    assert np.allclose(few["squared_bias"], many["squared_bias"], atol=0.02)
    assert np.allclose(many["variance"], few["variance"] / 8, rtol=0.3)
    assert many["test_mse"].idxmin() > few["test_mse"].idxmin()
