"""Ridge, the lasso, PCR and PLS against their definitions, on awkward designs too."""

import numpy as np
import pandas as pd
import pytest
from by_hand import assert_close, each, least_squares, random_table, standardise
from numpy.testing import assert_allclose
from scipy.linalg import hadamard
from sklearn.cross_decomposition import PLSRegression

import islr_helpers as isl


def duplicates(seed):
    X, y = random_table(seed)
    return X.assign(copy=X["v0"], mirror=-2 * X["v1"], total=X["v0"] + X["v2"], one=1), y


def dummies(seed):
    rng = np.random.default_rng(seed)
    labels = pd.DataFrame(rng.choice(list("abcd"), (24, 3)))
    return pd.get_dummies(labels, dtype=float), rng.integers(0, 4, 24)


def ties(seed):
    """Every predictor wants to enter at the same lambda."""
    X = hadamard(16)[:, 1:9] + 0.25 * seed * hadamard(16)[:, [9]]
    return X, X.sum(axis=1) + hadamard(16)[:, 12]


def wide_binary(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 2, (9, 60)), rng.permutation(np.arange(9) % 3)


def repeated_rows(seed):
    X, y = random_table(seed, 10, 30)
    return np.vstack([X, X[:4]]), np.append(y, y[:4] + 1)


DESIGNS = {
    "tall": lambda seed: random_table(seed, 100, 20, mixing=3),
    "square": lambda seed: random_table(seed, 20, 19),
    "wide": lambda seed: random_table(seed, 25, 400, mixing=1),
    "one column": lambda seed: random_table(seed, 10, 1, 1),
    **{f.__name__: f for f in (duplicates, dummies, ties, wide_binary, repeated_rows)},
}
designs = pytest.mark.parametrize("design", DESIGNS)


@designs
@pytest.mark.parametrize("seed", range(6))
def test_lasso_meets_its_optimality_conditions(design, seed):
    X, y = DESIGNS[design](seed)
    path = isl.lasso(X, y)
    residuals = np.asarray(y)[:, None] - path.predict(X).to_numpy()
    pull = (2 * standardise(X).T @ residuals / path.grid.to_numpy()).T
    signs = np.sign(path.coef.to_numpy())
    assert np.abs(pull).max() <= 1 + 1e-6
    assert_allclose(pull[signs != 0], signs[signs != 0], atol=1e-6)
    assert_allclose(residuals.mean(axis=0), 0, atol=1e-9)


@designs
def test_ridge_equals_its_formula(design):
    X, y = DESIGNS[design](0)
    Z, path = standardise(X), isl.ridge(X, y, grid=[0.01, 1, 100])
    expected = [np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ y) for lam in path.grid]
    assert path.grid.tolist() == [100, 1, 0.01]
    assert_close(path.standardised_coef, expected)


@pytest.mark.parametrize("design", [name for name in DESIGNS if name not in ("ties", "dummies")])
def test_pcr_equals_regression_on_the_scores(design):
    X, y = DESIGNS[design](0)
    U, rank = np.linalg.svd(standardise(X))[0], np.linalg.matrix_rank(standardise(X))
    expected = [least_squares(U[:, :m], y) for m in range(rank + 1)]
    assert_close(isl.pcr(X, y).predict(X), np.transpose(expected))


@pytest.mark.parametrize("design", ["tall", "square", "wide", "duplicates", "repeated_rows"])
def test_pls_equals_scikit_learn(design):
    X, y = map(np.asarray, DESIGNS[design](0))
    new = X[:5] + np.random.default_rng(0).normal(size=X[:5].shape)
    expected = [PLSRegression(m).fit(X, y).predict(new) for m in range(1, 6)]
    assert_close(isl.pls(X, y, grid=range(1, 6)).predict(new), np.transpose(expected))


@designs
@each([isl.pcr, isl.pls])
def test_components_end_at_the_rank_with_the_shortest_least_squares_fit(method, design):
    X, y = DESIGNS[design](1)
    Z, path = standardise(X), method(X, y, grid=range(1000))
    assert path.grid.tolist() == list(range(np.linalg.matrix_rank(Z) + 1))
    assert_close(path.standardised_coef.iloc[-1], np.linalg.pinv(Z, rcond=1e-11) @ y, 1e-7)


@designs
@each([isl.ridge, isl.lasso])
def test_lambda_zero_is_least_squares(method, design):
    X, y = DESIGNS[design](2)
    assert_close(method(X, y, grid=[0]).model(0).predict(X), least_squares(X, y))


@designs
@each([isl.ridge, isl.lasso])
def test_default_grid_runs_from_nearly_null_to_nearly_unpenalised(method, design):
    X, y = DESIGNS[design](3)
    path, tss = method(X, y), len(y) * np.var(y)
    assert len(path.grid) == 100
    assert path.grid.is_monotonic_decreasing
    assert path.rss.iloc[0] > 0.99 * tss
    assert path.rss.iloc[-1] - ((y - least_squares(X, y)) ** 2).sum() < 1e-3 * tss


def test_an_orthogonal_design_shrinks_in_proportion_or_by_a_threshold():
    X, truth = hadamard(8)[:, 1:5], np.array([3, -1, 0.4, 0])
    assert_close(isl.ridge(X, X @ truth, grid=[8]).coef.iloc[0], truth / 2)
    assert_close(isl.lasso(X, X @ truth, grid=[8]).coef.iloc[0], [2.5, -0.5, 0, 0])


def test_ridge_shares_weight_among_duplicates():
    coef = isl.ridge(*duplicates(0), grid=[0, 5]).coef
    assert_close(coef["copy"], coef["v0"])
    assert_close(coef["mirror"], coef["v1"] / -2)


def test_the_lasso_gives_a_duplicate_s_weight_to_the_earlier_column():
    X, y = random_table(0)
    path = isl.lasso(X.join((3 * X + 1).add_suffix("_again")), y)
    assert_close(path.coef[X.columns], isl.lasso(X, y, grid=path.grid).coef)


@each([isl.ridge, isl.lasso, isl.pcr, isl.pls])
def test_a_response_unrelated_to_every_column_gives_the_mean(method):
    X, y = hadamard(8)[:, 1:4], 5 + hadamard(8)[:, 6]
    assert_allclose(method(X, y).predict(X), 5)
