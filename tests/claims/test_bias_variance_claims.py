"""What the bias-variance lesson says of Figure 2.12 holds for other draws too."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = np.geomspace(2, 40, 25)
DRAWN = {"nearly linear": 3.1, "curved": 5.6, "wiggly": 9.7}


@pytest.mark.parametrize("seed", range(5))
def test_bias_alone_decides_the_best_flexibility(seed):
    options = {"grid": GRID, "test_points": "fresh", "repeats": 60, "n_test": 300, "seed": seed}
    tables = [
        isl.bias_variance(isl.smoothing_spline, isl.curve_problem(shape, seed=seed), **options)
        for shape in DRAWN
    ]
    best = [table["test_mse"].idxmin() for table in tables]
    assert best[0] < best[1] < best[2]
    assert np.allclose(best, list(DRAWN.values()), rtol=0.35)
    for table, df in zip(tables, best, strict=True):
        assert np.allclose(table["variance"], tables[0]["variance"])
        assert table["variance"].is_monotonic_increasing
        assert table.loc[df, "squared_bias"] < table["squared_bias"].iloc[0] / 2


@pytest.mark.parametrize("seed", range(5))
def test_more_data_lowers_the_variance_of_a_line_but_not_its_bias(seed):
    def parts(n):
        problem = isl.RegressionProblem(isl.curve_problem().f, (np.arange(n) + 0.5) * 100 / n, 1)
        return isl.bias_variance(isl.ridge, problem, grid=[0], seed=seed).iloc[0]

    ratio = parts(500) / parts(50)
    assert ratio["variance"] == pytest.approx(0.1, rel=0.35)
    assert ratio["squared_bias"] == pytest.approx(1, rel=0.02)
