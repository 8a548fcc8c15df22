"""Simulated bias and variance against the closed form for linear smoothers, and the splines."""

import numpy as np
import pytest
from by_hand import assert_close, each, standardise
from numpy.testing import assert_allclose
from scipy.interpolate import RBFInterpolator, make_smoothing_spline
from scipy.stats import norm
from sklearn.neighbors import KNeighborsRegressor

import islr_helpers as isl


def assert_matches_closed_form(table, hats, problem, repeats):
    """For fits H y at the training points, within four standard errors of the simulation."""
    f, noise, n = problem.f(problem.X), problem.noise_sd**2, len(problem.X)
    assert len(table) == len(hats)
    for (_, row), H in zip(table.iterrows(), hats, strict=True):
        bias, spread, rest = H @ f - f, noise * H @ H.T, np.eye(n) - H
        variance_se = (2 * (spread**2).sum() / repeats) ** 0.5 / n
        bias_se = 2 * (abs(bias @ spread @ bias) / repeats) ** 0.5 / n + variance_se / repeats**0.5
        left = noise * rest @ rest.T
        train_se = ((2 * (left**2).sum() + 4 * abs(bias @ left @ bias)) / repeats) ** 0.5 / n
        bias2 = np.mean(bias**2)
        assert abs(row["variance"] - np.trace(spread) / n) < 4 * variance_se
        assert abs(row["squared_bias"] - bias2) < 4 * bias_se
        assert abs(row["train_mse"] - bias2 - np.trace(left) / n) < 4 * train_se
        assert row["noise"] == noise
        assert_allclose(row["test_mse"], row["squared_bias"] + row["variance"] + noise)


def test_ridge():
    problem = isl.sim_a()
    Z, table = standardise(problem.X), isl.bias_variance(isl.ridge, problem, grid=[0, 30, 1000])
    hats = [1 / 50 + Z @ np.linalg.solve(Z.T @ Z + lam * np.eye(45), Z.T) for lam in table.index]
    assert_matches_closed_form(table, hats, problem, 200)


def test_pcr():
    problem = isl.sim_b()
    U = np.linalg.svd(standardise(problem.X))[0]
    hats = [1 / 50 + U[:, :m] @ U[:, :m].T for m in (0, 10, 45)]
    assert_matches_closed_form(
        isl.bias_variance(isl.pcr, problem, grid=[0, 10, 45]), hats, problem, 200
    )


def scipy_hat(x, penalty):
    fits = [make_smoothing_spline(x, unit, lam=penalty)(x) for unit in np.eye(len(x))]
    return np.transpose(fits)


@pytest.mark.parametrize("shape", ["curved", "nearly linear", "wiggly"])
def test_smoothing_splines(shape):
    problem = isl.curve_problem(shape, n=25)
    hats = [scipy_hat(problem.X, penalty) for penalty in (1e5, 10)]
    table = isl.bias_variance(isl.smoothing_spline, problem, grid=list(map(np.trace, hats)))
    assert_matches_closed_form(table, hats, problem, 200)


def test_a_family_of_scikit_learn_regressors():
    problem = isl.curve_problem()
    ranks = np.abs(problem.X[:, None] - problem.X).argsort(axis=1).argsort(axis=1)
    table = isl.bias_variance(KNeighborsRegressor, problem, grid=[15, 3], repeats=100)
    assert_matches_closed_form(table, [(ranks < k) / k for k in (15, 3)], problem, 100)
    named = isl.bias_variance({"three": KNeighborsRegressor(3)}, problem, repeats=100)
    assert_allclose(named.loc["three"], table.loc[3])


def test_least_squares_at_fresh_points():
    problem = isl.linear_problem([1, 2, 3, 0, 0, 0], n=12, noise_sd=2)
    table = isl.bias_variance(isl.ridge, problem, grid=[0], test_points="fresh", repeats=1500)
    rows = np.column_stack([np.ones(12), problem.X])
    assert_allclose(table["variance"], 4 * np.trace(np.linalg.inv(rows.T @ rows)), rtol=0.15)
    assert table["squared_bias"].iloc[0] < 0.01 * table["variance"].iloc[0]


@each([isl.lasso, isl.pls, isl.hybrid_stepwise])
def test_the_shortcut_equals_calling_the_method(method):
    def wrapped(X, y, grid=None):
        return method(X, y, grid=grid)

    problem = isl.linear_problem([3, 1, 0, 0], n=20, correlation=0.5)
    options = {"repeats": 12, "test_points": "fresh", "n_test": 30}
    assert_close(
        isl.bias_variance(method, problem, **options),
        isl.bias_variance(wrapped, problem, **options),
    )


def test_the_seed_decides_the_result_and_the_processes_do_not():
    def run(**options):
        return isl.bias_variance(isl.ridge, isl.sim_b(), grid=[1, 10], repeats=25, **options)

    assert_allclose(run(seed=1, n_jobs=2), run(seed=1))
    assert not np.allclose(run(seed=2), run(seed=1))


def test_a_cubic_spline_equals_scipy_s_between_the_points_too():
    x, y = isl.curve_problem("wiggly", n=30).sample()
    between = np.linspace(x[0], x[-1], 50)
    for penalty in 1e5, 100, 0.1:
        splines = isl.smoothing_spline(x, y, grid=[np.trace(scipy_hat(x, penalty))])
        expected = make_smoothing_spline(x, y, lam=penalty)
        assert_close(splines.predict(between).iloc[:, 0], expected(between), 1e-7)
        assert_allclose(splines.rss, ((y - expected(x)) ** 2).sum(), rtol=1e-6)


def test_a_spline_runs_from_the_line_to_interpolation_in_any_units():
    x, y = isl.curve_problem(n=20).sample()
    fits = isl.smoothing_spline(x, y, grid=[2, 7, 20]).predict(x)
    assert_close(fits[2], np.polyval(np.polyfit(x, y, 1), x))
    # Two of these x lie 0.0015 apart, which costs the interpolating spline about ten digits.
    assert_close(fits[20], y, 1e-5)
    moved = 1e9 + 1e3 * x
    assert_close(isl.smoothing_spline(moved, y, grid=[2, 7, 20]).predict(moved), fits, 1e-5)
    for df in 1, 21:
        with pytest.raises(ValueError, match="between 2 and 20"):
            isl.smoothing_spline(x, y, grid=[df])


def test_a_thin_plate_spline_equals_scipy_s():
    rng = np.random.default_rng(0)
    X, y, new = standardise(rng.random((25, 2))), rng.random(25), rng.normal(size=(9, 2))
    df = np.trace(RBFInterpolator(X, np.eye(25), smoothing=0.5)(X))
    ours = isl.smoothing_spline(X, y, grid=[df]).predict(new)
    assert_close(ours.iloc[:, 0], RBFInterpolator(X, y, smoothing=0.5)(new))


def test_a_linear_problem_has_the_stated_correlation_and_noise():
    X, y = isl.linear_problem([1, 0, -2], noise_sd=3, correlation=0.6).sample(40_000)
    assert_allclose(np.cov(X.T), 0.6 ** np.abs(np.arange(3) - np.arange(3)[:, None]), atol=0.03)
    assert_allclose((y - X @ [1, 0, -2]).std(), 3, rtol=0.02)


def test_the_mixture_s_bayes_rule():
    two_clouds = isl.MixtureProblem(([(-1, 0)], [(1, 0)]), sd=0.8)
    assert_allclose(two_clouds.bayes_error, norm.cdf(-1 / 0.8), rtol=1e-3)
    assert_allclose(two_clouds.probability([[0.3, 5]]), 1 / (1 + np.exp(-0.6 / 0.64)))
    problem = isl.MixtureProblem()
    X, y = problem.sample(100_000)
    assert_allclose(np.mean((problem.probability(X) > 0.5) != y), problem.bayes_error, atol=0.004)
