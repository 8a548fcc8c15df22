"""What must not matter to any of the eight methods, and accuracy on hard problems."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from by_hand import (
    METHODS,
    SEARCHES,
    WIDE_METHODS,
    assert_close,
    chosen_sets,
    each,
    homes,
    least_squares,
    random_table,
)
from numpy.testing import assert_allclose

import islr_helpers as isl

CASES = [(method, seed, 30, 7) for method in METHODS for seed in range(3)]
CASES += [(method, 0, 12, 20) for method in WIDE_METHODS]
cases = pytest.mark.parametrize(("method", "seed", "n", "p"), CASES)


def assert_same_fit(method, X, y, change, tolerance=1e-8):
    """Compare on new rows, where two perfect fits can still differ."""
    new = random_table(99, *X.shape)[0]
    expected, path = method(X, y), method(change(X), y)
    assert_allclose(path.grid, expected.grid, rtol=tolerance)
    # When wide, any last predictor completes a perfect fit, so that choice is arbitrary.
    rows = slice(-1 if method in SEARCHES and X.shape[1] >= len(X) else None)
    actual = path.predict(change(new)).iloc[:, rows]
    assert_close(actual, expected.predict(new).iloc[:, rows], tolerance)


@cases
def test_units(method, seed, n, p):
    units = np.logspace(-8, 8, p) * (-1) ** np.arange(p)
    assert_same_fit(method, *random_table(seed, n, p), lambda X: X * units)


@cases
def test_offsets(method, seed, n, p):
    X, y = random_table(seed, n, p)
    # Adding 1e9 rounds each value at its seventh decimal.
    assert_same_fit(method, X, y, lambda X: X + 1e9 * (-1) ** np.arange(p), 1e-5)


@cases
def test_column_order(method, seed, n, p):
    order = np.random.default_rng(seed).permutation(p)
    assert_same_fit(method, *random_table(seed, n, p), lambda X: X.iloc[:, order])


@cases
@pytest.mark.parametrize("value", [0, 0.1, 1e9])
def test_a_constant_column(method, seed, n, p, value):
    X, y = random_table(seed, n, p)

    def change(X):
        return X.assign(same=value)[["v0", "same", *X.columns[1:]]]

    assert_same_fit(method, X, y, change)
    assert not method(change(X), y).coef["same"].any()


@cases
def test_row_order(method, seed, n, p):
    X, y = random_table(seed, n, p)
    order = np.random.default_rng(seed).permutation(n)
    assert_close(method(X.iloc[order], y.iloc[order]).coef, method(X, y).coef)


@each(METHODS)
def test_row_order_when_a_balanced_factor_makes_components_tie(method):
    X, y = pd.DataFrame({"group": np.resize(list("abcde"), 40)}), random_table(0)[1]
    order = np.random.default_rng(1).permutation(40)
    assert_close(method(X.iloc[order], y.iloc[order]).coef, method(X, y).coef)


@cases
@pytest.mark.parametrize(("unit", "offset"), [(1e-8, 0), (-1e8, 0), (1, 1e9)])
def test_the_response_s_units_and_offset(method, seed, n, p, unit, offset):
    X, y = random_table(seed, n, p)
    assert_close(method(X, unit * y + offset).coef / unit, method(X, y).coef, 1e-5)


@each(METHODS)
def test_coefficients_by_name_reproduce_the_predictions(method):
    X, y = homes()
    X = X.assign(one=1, feet=10.76 * X["area"])[["one", "town", "feet", "garden", "area", "rooms"]]
    path, numbers = method(X, y), pd.get_dummies(X, drop_first=True).astype(float)
    by_name = numbers @ path.coef.T + path.intercept
    assert_close(path.predict(X), by_name)
    assert_close(path.rss, (by_name.sub(y, axis="index") ** 2).sum())
    assert_close(path.standardised_coef, (path.coef * numbers.std(ddof=0))[path.coef.columns])
    model = path.model(path.grid[3])
    assert model.at == path.grid[3]
    assert_close(model.predict(X), numbers @ model.coef + model.intercept)
    assert_close(model.predict(X), by_name.iloc[:, 3])


def unpenalised(method, X, y):
    path = method(X, y, grid=[0] if method in (isl.ridge, isl.lasso) else None)
    return path.model(path.grid[-1])


@each(METHODS)
def test_a_wild_outlier(method):
    X, y = random_table(0)
    X.iloc[3, 1] = 1e12
    assert_close(
        unpenalised(method, X, y).predict(X).drop(3), np.delete(least_squares(X, y), 3), 1e-6
    )


# NIST's certified values: the intercept, then statsmodels' columns in order.
LONGLEY = [
    -3482258.63459582, 15.0618722713733, -0.358191792925910e-1, -2.02022980381683,
    -1.03322686717359, -0.511041056535807e-1, 1829.15146461355,
]  # fmt: skip


@each(METHODS)
def test_longley(method):
    data = sm.datasets.longley.load_pandas()
    model = unpenalised(method, data.exog, data.endog)
    assert_allclose([model.intercept, *model.coef], LONGLEY, rtol=1e-7)


@each(METHODS)
@pytest.mark.parametrize("ratio", [1, 0.1], ids=["Wampler 1", "Wampler 2"])
def test_wampler(method, ratio):
    powers, truth = np.vander(np.arange(21.0), 6, increasing=True), ratio ** np.arange(6)
    model = unpenalised(method, powers[:, 1:], powers @ truth)
    assert_allclose([model.intercept, *model.coef], truth, rtol=1e-7)


@pytest.fixture(scope="module")
def auto():
    """Raw powers of horsepower, and the RSS of every subset in exact arithmetic."""
    table = isl.load("Auto")
    exact = [
        [Fraction(int(x)) ** k for k in range(11)] + [Fraction(str(y))]
        for x, y in zip(table["horsepower"], table["mpg"], strict=True)
    ]
    rss = {}

    def regress_out(products, j, subset):
        products = products - np.outer(products[:, j], products[j] / products[j, j])
        rss[subset] = float(products[-1, -1])
        for k in range(j + 1, len(products) - 1):
            regress_out(products[k:, k:], 0, (*subset, 11 - len(products) + k))

    regress_out(np.array(exact).T @ np.array(exact), 0, ())
    return np.array(exact, dtype=float)[:, 1:11], table["mpg"].to_numpy(), rss


@each(METHODS)
def test_auto_training_error_falls_with_the_degree(method, auto):
    X, y, exact = auto
    fits = [unpenalised(method, X[:, :d], y).predict(X[:, :d]) for d in range(1, 11)]
    rss = [((y - fit) ** 2).sum() for fit in fits]
    assert (np.diff(rss) < 0).all()
    assert_allclose(rss, [exact[tuple(range(d))] for d in range(1, 11)], rtol=1e-7)


def test_auto_best_subset_equals_brute_force(auto):
    X, y, exact = auto
    best = [min(combinations(range(10), size), key=exact.get) for size in range(11)]
    path = isl.best_subset(X, y)
    assert chosen_sets(path) == list(map(set, best))
    assert_allclose(path.rss, list(map(exact.get, best)), rtol=1e-7)
