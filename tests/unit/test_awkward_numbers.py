"""Numbers that are stored coarsely, or lie far from the rest."""

import pickle
import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import islr_helpers as isl


@pytest.mark.parametrize(
    "method", [isl.ridge, isl.lasso, isl.pcr, isl.pls, isl.best_subset], ids=repr
)
def test_a_float32_total_is_still_a_total(method):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        parts = rng.uniform(0, 100, (100, 3)).astype("f4")
        X, y = np.c_[parts, parts.sum(axis=1)], parts @ [1, 2, 3] + rng.normal(0, 10, 100)
        assert method(X, y).coef.abs().max(axis=None) < 5
        assert isl.least_squares(X, y).coef.abs().max() < 5


@pytest.mark.parametrize("start", [2010, 1010.5])
def test_float32_years_and_their_squares_fit_as_in_float64(start):
    rng = np.random.default_rng(0)
    year, other = start + rng.integers(13, size=80), rng.normal(size=80)
    X = np.c_[year, year**2, other].astype("f4")
    y = (year - start - 6) ** 2 + other + rng.normal(size=80)
    assert_allclose(isl.best_subset(X, y).rss, isl.best_subset(X.astype(float), y).rss)


def test_a_wide_elastic_net_at_a_tiny_lambda_is_right_or_refused():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 100)), rng.normal(size=20)
    tiny, small = isl.elastic_net(X, y, grid=[1e-9, 1e-6]).coef.to_numpy()
    assert_allclose(tiny, small, atol=1e-6)
    with pytest.raises(ValueError, match="so small a lambda"):
        isl.elastic_net(X, y, grid=[1e-300])


@pytest.mark.parametrize("far", [1e4, 1e7, 1e10])
def test_a_far_row_on_its_right_side_has_no_say_in_a_logistic_fit(far):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 2))
    y = (X @ [1.5, 1] + rng.logistic(size=200) > 0) * 1
    X[0, 0], y[0] = far, 1
    right = sm.Logit(y[1:], sm.add_constant(X[1:])).fit(disp=False).params[1:]
    assert_allclose(isl.least_squares(X, y, family="binomial").coef, right, rtol=1e-6)
    assert_allclose(isl.best_subset(X, y, family="binomial").coef.loc[2], right, rtol=1e-6)


def test_a_far_x_leaves_a_spline_its_degrees_of_freedom():
    x = np.r_[np.linspace(0, 10, 99), 1e5]
    fitted = [isl.smoothing_spline(x, unit, grid=[8]).predict(x).iloc[:, 0] for unit in np.eye(100)]
    assert np.trace(fitted) == pytest.approx(8, rel=1e-4)


def test_a_spline_is_small_and_predicts_many_rows_in_little_memory():
    x, new = np.linspace(0, 1, 1000), np.linspace(0, 1, 50_000)
    path = isl.smoothing_spline(x, np.sin(9 * x))
    assert len(pickle.dumps(path)) < 400_000
    tracemalloc.start()
    predictions = path.model(path.grid[-1]).predict(new)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.2 * 8 * len(x) * len(new)
    assert_allclose(predictions, np.sin(9 * new), atol=0.01)
