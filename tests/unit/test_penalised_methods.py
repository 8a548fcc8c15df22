"""The elastic net, the relaxed lasso and the logistic fits against their definitions."""

from functools import partial

import numpy as np
import pytest
from by_hand import assert_close, fold_pairs, least_squares, random_table, standardise
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

import islr_helpers as isl
from islr_helpers.solvers.sample import Sample
from islr_helpers.solvers.team import Team
from islr_helpers.tables import prepare


def nearly_collinear(seed):
    X, y = random_table(seed, 60, 5)
    blur = 1e-6 * np.random.default_rng(seed + 100).standard_normal(X.shape)
    return X.join((X + blur).add_suffix("_again")), y


def dependent_columns(seed):
    X, y = random_table(seed, 60)
    return X.assign(copy=X["v0"], mirror=-2 * X["v1"], total=X["v0"] + X["v2"], one=1), y


def wild_units(seed):
    X, y = random_table(seed, 60)
    return (X + np.array([0, 1e6, -1e5, 0, 1e4, 0])) * [1e-9, 1, 1e12, 1e-3, 1e6, 1], y


def outlying_row(seed):
    X, y = random_table(seed, 60)
    X.iloc[0] *= 1000
    return X, y


DESIGNS = {
    "tall": lambda seed: random_table(seed, 120, 15, mixing=3),
    "square": lambda seed: random_table(seed, 30, 29),
    "wide": lambda seed: random_table(seed, 24, 150, mixing=1),
    "one column": lambda seed: random_table(seed, 30, 1, 1),
    **{f.__name__: f for f in (nearly_collinear, dependent_columns, wild_units, outlying_row)},
}
PENALTIES = {
    0: isl.ridge,
    0.05: partial(isl.elastic_net, l1_ratio=0.05),
    0.5: isl.elastic_net,
    0.99: partial(isl.elastic_net, l1_ratio=0.99),
    1: isl.lasso,
}
designs = pytest.mark.parametrize("design", DESIGNS)
families = pytest.mark.parametrize("family", ["gaussian", "binomial"])
l1_ratios = pytest.mark.parametrize("l1_ratio", PENALTIES)


def problem(design, family, seed=0):
    X, y = DESIGNS[design](seed)
    return X, (y > y.median()).astype(int) if family == "binomial" else y


def assert_optimal(path, X, y, l1_ratio):
    """The loss pulls on each coefficient as hard as the penalty pulls back, to one part in 1e6."""
    Z, y = standardise(X), np.asarray(y, dtype=float)
    coef, lambdas = path.standardised_coef.to_numpy(), path.grid.to_numpy()[:, None]
    residuals = y - path.predict(X).to_numpy().T
    # The RSS and the deviance have the same gradient in terms of the residuals.
    pull = 2 * residuals @ Z / lambdas - 2 * (1 - l1_ratio) * coef
    excess = np.where(coef, np.abs(pull - l1_ratio * np.sign(coef)), np.abs(pull) - l1_ratio)
    resistance = l1_ratio + 2 * (1 - l1_ratio) * np.abs(coef).max(axis=1, keepdims=True)
    # The predictions above are themselves rounded, by more where huge coefficients cancel.
    rounding = len(y) * (1e-12 * y.std() + 1e-14 * np.abs(coef).sum(axis=1)[:, None]) / lambdas
    assert ((excess - rounding) / resistance).max() < 1e-6
    assert_allclose(residuals.mean(axis=1), 0, atol=1e-7 * y.std())


@designs
@families
@l1_ratios
def test_default_paths_meet_the_optimality_conditions(design, family, l1_ratio):
    for seed in range(3):
        X, y = problem(design, family, seed)
        assert_optimal(PENALTIES[l1_ratio](X, y, family=family), X, y, l1_ratio)


@designs
@families
@l1_ratios
def test_a_small_lambda_needs_no_path_to_lead_up_to_it(design, family, l1_ratio):
    X, y = problem(design, family, seed=3)
    assert_optimal(PENALTIES[l1_ratio](X, y, grid=[0.01], family=family), X, y, l1_ratio)


@families
@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_paths_with_hundreds_of_predictors_in_play(family, l1_ratio):
    X, y = random_table(0, 700, 260, signals=260, mixing=1)
    X, y = X.assign(total=X["v0"] + X["v1"]), y > 0 if family == "binomial" else y
    top = PENALTIES[l1_ratio](X, y, family=family).grid[0]
    path = PENALTIES[l1_ratio](X, y, family=family, grid=top * np.geomspace(1, 1e-3, 12))
    assert (path.coef.iloc[-1] != 0).sum() > 200
    assert_optimal(path, X, y, l1_ratio)


def test_a_wide_elastic_net_with_rows_that_cannot_all_be_fitted_is_right_or_refused():
    X, y = random_table(0, 30, 70)
    X.iloc[:8] = X.iloc[-8:].to_numpy()
    assert_optimal(isl.elastic_net(X, y / 1e10, grid=[1e-10, 1e-11]), X, y / 1e10, 0.5)
    with pytest.raises(ValueError, match="so small a lambda"):
        isl.elastic_net(X, y, grid=[1e-11])


@l1_ratios
@pytest.mark.parametrize(("n", "p", "cases"), [(300, 8, 3), (40, 100, 2)])
def test_a_rare_class(l1_ratio, n, p, cases):
    X, y = random_table(0, n, p)
    rare = y.rank() <= cases
    assert_optimal(PENALTIES[l1_ratio](X, rare, family="binomial"), X, rare, l1_ratio)


@l1_ratios
def test_a_penalty_keeps_separated_classes_finite(l1_ratio):
    X, _ = random_table(0)
    y = X["v0"].to_numpy() > 0
    path = PENALTIES[l1_ratio](X, y, grid=[10, 0.1, 1e-3], family="binomial")
    assert_optimal(path, X, y, l1_ratio)


@designs
@families
@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_the_elastic_net_s_ends_are_ridge_and_the_lasso(design, family, l1_ratio):
    X, y = problem(design, family)
    end = PENALTIES[l1_ratio](X, y, family=family)
    net = isl.elastic_net(X, y, grid=end.grid, l1_ratio=l1_ratio, family=family)
    assert_close(net.standardised_coef, end.standardised_coef, 1e-6)


def test_an_orthogonal_design_is_thresholded_and_then_shrunk():
    X, truth = hadamard(8)[:, 1:5], np.array([3, -1, 0.4, 0])
    assert_close(isl.elastic_net(X, X @ truth, grid=[16]).coef.iloc[0], [1.25, -0.25, 0, 0])
    relaxed = isl.relaxed_lasso(X, X @ truth, grid=[8], gamma=0.2)
    assert_close(relaxed.coef.iloc[0], [2.9, -0.9, 0, 0])


@families
def test_the_elastic_net_shares_weight_among_duplicates_and_gives_a_constant_none(family):
    coef = isl.elastic_net(*problem("dependent_columns", family), grid=[5, 1], family=family).coef
    assert_close(coef["copy"], coef["v0"], 1e-6)
    assert_close(coef["mirror"], coef["v1"] / -2, 1e-6)
    assert_array_equal(coef["one"], 0)


@families
@l1_ratios
def test_units_and_offsets_do_not_change_the_fit(family, l1_ratio):
    wild, y = problem("wild_units", family)
    fit = partial(PENALTIES[l1_ratio], y=y, grid=[20, 2, 0.2], family=family)
    plain = standardise(wild)
    assert_close(fit(wild).predict(wild), fit(plain).predict(plain), 1e-6)


@l1_ratios
def test_swapping_the_classes_changes_only_the_signs(l1_ratio):
    X, y = problem("wide", "binomial")
    fit = partial(PENALTIES[l1_ratio], X, grid=[5, 0.5], family="binomial")
    assert_close(fit(1 - y).coef, -fit(y).coef, 1e-6)


@designs
@pytest.mark.parametrize("gamma", [0, 0.4, 1])
def test_the_relaxed_lasso_blends_the_lasso_with_a_refit_on_its_predictors(design, gamma):
    X, y = problem(design, "gaussian")
    grid = isl.lasso(X, y).grid[1::9]
    lasso, relaxed = isl.lasso(X, y, grid=grid), isl.relaxed_lasso(X, y, grid=grid, gamma=gamma)
    refits = np.transpose([least_squares(X[lasso.model(at).selected], y) for at in grid])
    assert_close(relaxed.predict(X), gamma * lasso.predict(X) + (1 - gamma) * refits, 1e-6)
    assert_array_equal(relaxed.coef != 0, lasso.coef != 0)


@designs
def test_least_squares_leaves_nothing_that_a_column_could_explain(design):
    X, y = problem(design, "gaussian")
    assert_close(isl.least_squares(X, y).predict(X), least_squares(X, y), 1e-6)


@l1_ratios
def test_no_penalty_gives_plain_logistic_regression(l1_ratio):
    X, y = problem("one column", "binomial")
    plain = isl.least_squares(X, y, family="binomial")
    assert_allclose((y - plain.predict(X)) @ X.assign(one=1), 0, atol=1e-6)
    path = PENALTIES[l1_ratio](X, y, grid=[0], family="binomial")
    assert_close(path.coef.iloc[0], plain.coef, 1e-6)


@pytest.mark.parametrize("design", ["tall", "square", "wide", "dependent_columns", "outlying_row"])
@pytest.mark.parametrize(
    ("method", "options"),
    [
        (isl.elastic_net, {"l1_ratio": 0.2}),
        (isl.relaxed_lasso, {"gamma": 0.5}),
        (isl.ridge, {"family": "binomial"}),
        (isl.lasso, {"family": "binomial"}),
        (isl.elastic_net, {"family": "binomial", "l1_ratio": 0.2}),
    ],
)
def test_cross_validation_equals_refitting_on_each_fold(design, method, options):
    X, y = problem(design, options.get("family"))
    grid, folds, bound = [20, 5, 1], fold_pairs(len(y)), partial(method, **options)
    expected = [
        bound(X.iloc[train], y.iloc[train], grid=grid).error(X.iloc[test], y.iloc[test])
        for train, test in folds
    ]
    curve = isl.cv_curve(method, X, y, cv=folds, grid=grid, **options)
    assert_allclose(curve.fold_errors, expected, rtol=1e-6)
    assert_allclose(isl.cv_curve(bound, X, y, cv=folds, grid=grid).mean, curve.mean, rtol=1e-12)


def test_a_pull_that_passes_its_bar_by_a_hair_is_not_lost_to_float32():
    rng = np.random.default_rng(0)
    X, residual = rng.standard_normal((50, 200)), rng.standard_normal(50)
    team = Team(Sample(prepare(X, residual)))
    right = residual @ (X - X.mean(axis=0)) / (X.std(axis=0) * 50**0.5)
    for j, pull in enumerate(right):
        above_and_below = np.array([[residual * (1 + 2e-9)], [residual * (1 - 2e-9)]]) / pull
        assert team.screen(above_and_below, np.empty(0, int))[0][:, j].tolist() == [True, False]
