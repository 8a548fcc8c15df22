"""cv_curve equals a plain refit in each fold, whatever shortcut it takes."""

import numpy as np
import pandas as pd
import pytest
from by_hand import (
    METHODS,
    WIDE_METHODS,
    assert_close,
    each,
    fold_pairs,
    homes,
    random_table,
    refit_errors,
)
from numpy.testing import assert_allclose
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedKFold, ShuffleSplit, TimeSeriesSplit

import islr_helpers as isl


def assert_equals_refit(method, X, y, folds, cv=None, rtol=1e-8):
    curve = isl.cv_curve(method, X, y, cv=cv or folds)
    errors = refit_errors(method, X, y, folds, curve.path.grid)
    assert_allclose(curve.fold_errors, errors, rtol=rtol)
    tests = [test for _, test in folds]
    mean = np.average(errors, axis=0, weights=list(map(len, tests)))
    assert_allclose(curve.mean, mean, rtol=rtol)
    if len(np.unique(np.concatenate(tests))) == sum(map(len, tests)):
        spread = np.average((errors - mean) ** 2, axis=0, weights=list(map(len, tests)))
        assert_allclose(curve.se, (spread / (len(folds) - 1)) ** 0.5, rtol=10 * rtol)
    assert_close(curve.path.coef, method(X, y, grid=curve.path.grid).coef, rtol)


@each(METHODS)
@pytest.mark.parametrize(("n", "p"), [(43, 6), (18, 10), (9000, 7)])
def test_ordinary_tables(method, n, p):
    assert_equals_refit(method, *random_table(0, n, p), fold_pairs(n))


@each(METHODS)
@pytest.mark.parametrize("row", [0, 17])
@pytest.mark.parametrize("where", ["X", "y"])
def test_an_outlier_of_1e12(method, where, row):
    X, y = random_table(1)
    if where == "X":
        X.iloc[row, 1] = 1e12
    else:
        y.iloc[row] = 1e12
    assert_equals_refit(method, X, y, fold_pairs(40), rtol=1e-6)


@each(METHODS)
@pytest.mark.parametrize("kind", ["constant", "duplicate"])
def test_a_column_that_is_redundant_in_one_fold_only(method, kind):
    X, y = random_table(2)
    X["odd"] = (0.1 if kind == "constant" else X["v0"]) + X.index.isin([1, 5])
    assert_equals_refit(method, X, y, fold_pairs(40))


@each(METHODS)
def test_a_level_seen_once_is_harmless(method):
    X, y = homes()
    X.loc[7, "town"] = "Aa"  # the baseline level, too
    curve = isl.cv_curve(method, X, y, cv=fold_pairs(48))
    declared = X.astype({"town": "category"})
    expected = refit_errors(method, declared, y, fold_pairs(48), curve.path.grid)
    assert_allclose(curve.fold_errors, expected, rtol=1e-8)


@each(METHODS)
def test_a_response_that_is_constant_in_one_fold(method):
    X, _ = random_table(2)
    y = np.where(X.index == 1, 7.0, 2.0)
    errors = isl.cv_curve(method, X, y, cv=fold_pairs(40)).fold_errors
    assert_allclose(errors.iloc[1], 25 / 10)


@each(WIDE_METHODS)
@pytest.mark.parametrize("p", [17, 20, 100])
def test_more_columns_than_rows(method, p):
    assert_equals_refit(method, *random_table(3, 20, p), fold_pairs(20))


@each(METHODS)
def test_raw_polynomials(method):
    auto = isl.load("Auto").reset_index()
    X = pd.DataFrame({k: auto["horsepower"].astype(float) ** k for k in range(1, 11)})
    assert_equals_refit(method, X, auto["mpg"], fold_pairs(392), rtol=1e-5)


@each(METHODS)
def test_leave_one_out(method):
    X, y = random_table(4, 14, 4)
    assert_equals_refit(method, X, y, list(LeaveOneOut().split(X)), "loo")


@pytest.mark.parametrize("trouble", ["none", "far x", "far y", "rare levels", "twin", "few rows"])
def test_ridge_s_shortcut_for_leave_one_out_equals_refitting(trouble):
    X, y = random_table(3, n=150, p=120 if trouble == "few rows" else 8)
    if trouble == "far x":
        X.iloc[[5, 6], [1, 2]] = [[1e9, 0], [0, 8]]
    elif trouble == "far y":
        y.iloc[5] = 1e9
    elif trouble == "rare levels":
        X["kind"] = ["a", "z", "y", "y", *["b", "c"] * 73]
    elif trouble == "twin":
        X["twin"] = X["v0"] + 1e-2 * (X.index % 7) + (X.index == 9) * 3
    curve = isl.cv_curve(isl.ridge, X, y, cv="loo", grid=[0, 0.1, 10, 1e3, 1e6])
    folds = list(LeaveOneOut().split(X))
    # The same folds twice over do not tile the rows, so they take no shortcut.
    refits = isl.cv_curve(isl.ridge, X, y, cv=2 * folds, grid=curve.grid).fold_errors[:150]
    assert_allclose(curve.fold_errors**0.5, refits**0.5, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize(("mixing", "noise"), [(0, 1), (1, 1), (0.3, 1e-5)])
def test_leave_one_out_along_a_long_grid_equals_refitting(mixing, noise):
    X, y = random_table(3, n=120, p=8, mixing=mixing)
    y = X["v0"] + noise * y.sample(frac=1, random_state=0).to_numpy()
    grid, folds = np.geomspace(1e6, 1e-6, 100), list(LeaveOneOut().split(X))[::10]
    errors = isl.cv_curve(isl.ridge, X, y.rename("y"), cv="loo", grid=grid).fold_errors[::10]
    refits = refit_errors(isl.ridge, X, y.rename("y"), folds, grid)
    assert_allclose(errors**0.5, refits**0.5, rtol=1e-7, atol=1e-8 * noise)


@pytest.mark.parametrize("design", ["plain", "three factors", "far value", "constant column"])
def test_ridge_on_large_square_folds_equals_refitting(design):
    X, y = random_table(4, n=420, p=410, signals=40, mixing=0.05)
    if design == "three factors":
        X = pd.DataFrame(X.to_numpy()[:, :3] @ X.to_numpy()[:3])
    elif design == "far value":
        X.iloc[7, 3] = 1e12
    elif design == "constant column":
        X["v2"] = X.index == 7
    curve = isl.cv_curve(isl.ridge, X, y, cv=fold_pairs(420, 3))
    grid = curve.grid[::8]
    errors = refit_errors(isl.ridge, X, y, fold_pairs(420, 3), grid)
    assert_allclose(curve.fold_errors[grid], errors, rtol=1e-7)


def test_a_held_out_far_value_cannot_hide_a_column_of_a_wide_table():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((80, 600))
    y = 30 * X[:, 7] + 3 * X[:, 500] + rng.standard_normal(80)
    X[0, 500] = 1e11  # in float32, this leaves nothing of the column's other values
    train, test, grid = np.arange(1, 80), np.array([0]), np.geomspace(2000, 5, 12)
    curve = isl.cv_curve(isl.lasso, X, y, cv=(train, test), grid=grid)
    refit = isl.lasso(X[train], y[train], grid=grid)
    assert refit.coef.iloc[-1, 500] != 0
    assert_allclose(curve.mean, refit.error(X[test], y[test]), rtol=1e-6)


def test_leave_one_out_equals_the_leverage_formula():
    X, y = random_table(4)
    Q = np.linalg.qr(X.assign(one=1.0))[0]
    expected = np.mean(((y - Q @ (Q.T @ y)) / (1 - (Q**2).sum(axis=1))) ** 2)
    assert_allclose(isl.cv_curve(isl.pcr, X, y, cv="loo").mean[6], expected)


@each([isl.best_subset, isl.lasso])
@pytest.mark.parametrize(
    "splitter",
    [
        KFold(3),
        RepeatedKFold(n_splits=3, n_repeats=2, random_state=0),
        ShuffleSplit(3, train_size=20, test_size=9, random_state=0),
        TimeSeriesSplit(3),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_scikit_learn_splitters(method, splitter):
    X, y = random_table(5)
    folds = list(splitter.split(X))
    assert_equals_refit(method, X, y, folds, splitter)
    assert_equals_refit(method, X, y, folds, splitter.split(X))


def test_bootstrap_pairs_keep_their_repeated_rows():
    draws = np.random.default_rng(0).integers(40, size=(3, 40))
    folds = [(draw, np.setdiff1d(range(40), draw)) for draw in draws]
    assert_equals_refit(isl.ridge, *random_table(5), folds)


def test_a_method_of_the_user_s_own():
    def without_rooms(X, y, grid=None):
        return isl.lasso(X.drop(columns="rooms"), y, grid=grid)

    assert_equals_refit(without_rooms, *homes(), fold_pairs(48))


def test_a_count_gives_shuffled_folds_that_follow_the_seed():
    X, y = random_table(6)
    first, again, other = (isl.cv_curve(isl.pcr, X, y, cv=5, seed=s).mean for s in (1, 1, 2))
    assert first.equals(again)
    assert not np.allclose(first, other)
    assert not np.allclose(first, isl.cv_curve(isl.pcr, X, y, cv=KFold(5)).mean)
    one_each = isl.cv_curve(isl.pcr, X, y, cv=40).mean
    assert_allclose(one_each, isl.cv_curve(isl.pcr, X, y, cv="loo").mean)


@each(METHODS)
def test_the_one_standard_error_rule_moves_towards_the_simpler_end(method):
    X, y = random_table(7, n=60, p=10, mixing=1.5)
    curve = isl.cv_curve(method, X, y)
    least = curve.mean.idxmin()
    close = curve.mean.index[curve.mean <= curve.mean[least] + curve.se[least]]
    assert curve.select("min").at == least
    simplest = close.max() if method in (isl.ridge, isl.lasso) else close.min()
    assert curve.select("one_se").at == simplest
    assert_close(curve.select("one_se").coef, curve.path.coef.loc[simplest])


def test_a_perfect_fit_chooses_the_smallest_exact_model():
    X, _ = random_table(8)
    curve = isl.cv_curve(isl.best_subset, X, (X["v1"] - 0.3 * X["v4"]).rename("y"))
    assert curve.select("min").selected == curve.select("one_se").selected == ["v1", "v4"]


@pytest.mark.parametrize(
    ("method", "grid", "edge"),
    [(isl.ridge, [1e4, 1e5], 1e4), (isl.lasso, [60, 70], 60), (isl.best_subset, [0, 1], 1)],
)
def test_a_choice_at_the_edge_of_the_user_s_grid_warns(method, grid, edge):
    X, y = random_table(0, n=100)
    with pytest.warns(UserWarning, match="edge of your grid"):
        assert isl.cv_curve(method, X, y, grid=grid).select("min").at == edge
    with pytest.warns(UserWarning, match="edge of your grid"):
        isl.PathRegressor(method, grid=grid).fit(X, y)


def test_criteria_warn_at_either_edge_but_not_at_a_natural_end():
    X, y = random_table(0, n=100)
    for grid in [0, 1], [5, 6]:
        with pytest.warns(UserWarning, match="edge of your grid"):
            isl.best_subset(X, y, grid=grid).select("bic")
    assert isl.best_subset(X.iloc[:, :3], y, grid=range(4)).select("bic").at == 3


def test_one_validation_split_has_no_standard_error():
    X, y = random_table(0)
    curve = isl.cv_curve(isl.pcr, X, y, cv=fold_pairs(40)[:1])
    assert_allclose(curve.mean, refit_errors(isl.pcr, X, y, fold_pairs(40)[:1], range(7))[0])
    with pytest.raises(ValueError, match="no standard error"):
        curve.select("one_se")


@pytest.mark.parametrize(
    ("cv", "message"),
    [
        (1, "2 or more"),
        (41, "too few rows.*40 rows, 41 folds"),
        (2.5, "number of folds"),
        ("ten", "number of folds"),
        ([], "no splits"),
        ([0, 1, 0], r"\(train, test\) pairs"),
        ([(range(30), range(29, 40))], "Row 29 is on both sides"),
        ([(range(30), [40])], "from 0 to 39"),
    ],
)
def test_bad_folds(cv, message):
    with pytest.raises(ValueError, match=message):
        isl.cv_curve(isl.ridge, *random_table(0), cv=cv)


def test_a_method_given_by_name_or_a_wrong_rule():
    with pytest.raises(ValueError, match=r"isl\.lasso"):
        isl.cv_curve("lasso", *random_table(0))
    with pytest.raises(ValueError, match="'min', 'one_se'"):
        isl.cv_curve(isl.ridge, *random_table(0)).select("1se")


@each([isl.ridge, isl.lasso])
def test_the_default_grid_has_exactly_the_labels_of_the_plain_path(method):
    X, y = random_table(0, 300, 8)
    assert isl.cv_curve(method, X, y).mean.index.equals(method(X, y).grid)


@pytest.mark.parametrize("trouble", ["none", "near copy", "outlier", "one fold shifted"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_folds_large_enough_for_cholesky_give_least_squares(trouble, order):
    rng = np.random.default_rng(0)
    X, folds = np.array(rng.normal(size=(4000, 40)), order=order), fold_pairs(4000)
    y = X[:, :5].sum(axis=1) + rng.normal(size=4000)
    if trouble == "near copy":
        X[:, 1] = X[:, 0] + 1e-7 * X[:, 1]
    elif trouble == "outlier":
        X[0, 0] = 1e12
    elif trouble == "one fold shifted":
        X[folds[0][1], :2] += 1e6
    expected = []
    for train, test in folds:
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        coef = np.linalg.lstsq(Z[train], y[train] - y[train].mean(), rcond=None)[0]
        expected.append(np.mean((y[test] - y[train].mean() - Z[test] @ coef) ** 2))
    errors = isl.cv_curve(isl.pls, X, y, cv=folds).fold_errors[40]
    np.testing.assert_allclose(errors, expected, rtol=1e-7)
