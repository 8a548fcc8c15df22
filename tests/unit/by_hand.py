"""Slow, plain versions of the methods, and the tables that the unit tests share."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import islr_helpers as isl

SEARCHES = [isl.best_subset, isl.forward_stepwise, isl.backward_stepwise, isl.hybrid_stepwise]
METHODS = [*SEARCHES, isl.ridge, isl.lasso, isl.pcr, isl.pls]
WIDE_METHODS = [isl.forward_stepwise, isl.hybrid_stepwise, isl.ridge, isl.lasso, isl.pcr, isl.pls]


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=lambda method: method.__name__)


def random_table(seed, n=40, p=6, signals=3, mixing=0.6):
    """Correlated enough that the searches often disagree."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p)) + mixing * rng.standard_normal((n, 2)) @ rng.normal(size=(2, p))
    y = X[:, :signals] @ rng.choice([-1.0, 1.0], signals) + rng.standard_normal(n)
    return pd.DataFrame(X).add_prefix("v"), pd.Series(y, name="target")


def homes(n=48):
    """Numbers, text and booleans, with few enough digits to survive a file."""
    rng = np.random.default_rng(5)
    X = pd.DataFrame(
        {
            "area": rng.uniform(30, 200, n).round(1),
            "rooms": rng.integers(1, 7, n),
            "town": rng.permutation(np.resize(["Ayr", "Bath", "Évry"], n)),
            "garden": rng.random(n) < 0.5,
        }
    )
    price = 20 * X["area"] + 300 * (X["town"] == "Bath") + 200 * X["garden"]
    return X, (price + rng.normal(0, 150, n)).round(2).rename("price")


def standardise(X):
    X = np.asarray(X, dtype=float)
    varies = np.ptp(X, axis=0) > 0
    return (X - X.mean(axis=0)) * varies / np.where(varies, X.std(axis=0), 1)


def least_squares(X, y):
    """The fitted values."""
    Z, y = standardise(X), np.asarray(y)
    return y.mean() + Z @ np.linalg.lstsq(Z, y - y.mean(), rcond=1e-11)[0]


def rss_of(X, y):
    """A function from a set of column positions to its RSS."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    return lambda subset: ((y - least_squares(X[:, sorted(subset)], y)) ** 2).sum()


def brute_force(loss, p, largest):
    return [set(min(combinations(range(p), size), key=loss)) for size in range(largest + 1)]


def forward(loss, p, largest):
    sets = [set()]
    for _ in range(largest):
        sets.append(min((sets[-1] | {j} for j in range(p) if j not in sets[-1]), key=loss))
    return sets


def backward(loss, p, largest):
    sets = [set(range(p))]
    while sets[-1]:
        sets.append(min((sets[-1] - {j} for j in sets[-1]), key=loss))
    return sets[::-1][: largest + 1]


def hybrid(loss, p, largest):
    best, current = {0: set()}, set()
    while len(current) < p:
        current = min((current | {j} for j in range(p) if j not in current), key=loss)
        best[len(current)] = min(best.get(len(current), current), current, key=loss)
        while True:
            smaller = min((current - {j} for j in current), key=loss)
            if loss(smaller) >= loss(best[len(smaller)]):
                break
            best[len(smaller)] = current = smaller
    return [best[size] for size in range(largest + 1)]


PLAIN_SEARCHES = dict(zip(SEARCHES, [brute_force, forward, backward, hybrid], strict=True))


def chosen_sets(path):
    return [set(np.flatnonzero(row).tolist()) for row in path.coef.to_numpy()]


def fold_pairs(n, count=4):
    rows = np.arange(n)
    return [(rows[rows % count != k], rows[rows % count == k]) for k in range(count)]


def refit_errors(method, X, y, folds, grid):
    """Each fold's MSE. A fold whose path ends early repeats its last model."""
    errors = []
    for train, test in folds:
        predictions = method(X.iloc[train], y.iloc[train], grid=grid).predict(X.iloc[test])
        mse = (predictions.sub(y.iloc[test], axis="index") ** 2).mean()
        errors.append(mse.reindex(grid).ffill())
    return np.array(errors)


def assert_close(actual, expected, tolerance=1e-8):
    """Equal to within a share of the largest expected value."""
    expected = np.asarray(expected, dtype=float)
    assert np.shape(actual) == expected.shape
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.nanmax(np.abs(expected)))
