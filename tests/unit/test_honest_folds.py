"""Default cross-validation on grouped, repeated, ordered and unequal rows."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from by_hand import each, fold_pairs, random_table
from numpy.testing import assert_allclose
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
)

import islr_helpers as isl


class Spy:
    """A method that notes which rows each fit trained on, and which it then predicted."""

    __name__ = "spy"

    def __init__(self):
        self.splits = []

    def __call__(self, X, y, grid=None):
        path, spy = isl.ridge(X, y, grid=[1e9, 0]), self

        class Watched:
            grid, model = path.grid, path.model

            def predict(self, new):
                spy.splits.append((X["row"].to_numpy(int), new["row"].to_numpy(int)))
                return path.predict(new)

        return Watched()


def numbered(n):
    X, y = random_table(0, n, 2, signals=2)
    return X.assign(row=np.arange(n) + 0.5), y


def inner_splits(n, **options):
    spy = Spy()
    isl.compare(*numbered(n), methods=[spy], **options).model("spy")
    assert len(spy.splits) > 3
    return spy.splits


def hitters():
    table = isl.load("Hitters").dropna()
    return table.drop(columns="Salary"), table["Salary"]


SCATTERED = np.random.default_rng(0).permutation(np.arange(120) % 24)
SORTED = np.arange(120) // 3


@pytest.mark.parametrize(
    ("groups", "options"),
    [
        (SCATTERED, {"groups": SCATTERED}),
        (SCATTERED, {"groups": [f"site {g}" for g in SCATTERED], "cv": "loo"}),
        (SCATTERED, {"groups": SCATTERED, "cv": GroupKFold(2)}),
        (SCATTERED, {"cv": list(GroupKFold(4).split(SCATTERED, groups=SCATTERED))}),
        (SCATTERED, {"cv": list(LeaveOneGroupOut().split(SCATTERED, groups=SCATTERED))}),
        (SCATTERED, {"groups": SCATTERED, "cv": [(SCATTERED > 5, SCATTERED <= 5)]}),
        (SORTED, {"cv": [(SORTED % 3 > 0, SORTED % 3 == 0)]}),
    ],
)
def test_inner_folds_keep_groups_apart(groups, options):
    for train, test in inner_splits(120, **options):
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize(
    ("cv", "gap"),
    [
        (TimeSeriesSplit(4), 0),
        (list(TimeSeriesSplit(4, gap=3).split(range(120))), 3),
        (TimeSeriesSplit(14, max_train_size=30, test_size=6), 0),
        ([(range(90), range(90, 120))], 0),
    ],
)
def test_inner_folds_never_train_on_the_future(cv, gap):
    for train, test in inner_splits(120, cv=cv):
        assert train.max() + gap < test.min()


def test_time_splits_of_unsorted_rows_are_refused_until_sorted():
    def splits(day):
        return [(day < k, (day >= k) & (day < k + 3)) for k in (10, 13, 16)]

    (X, y), day = numbered(60), np.tile(np.arange(20), 3)
    with pytest.raises(ValueError, match="Sort the rows by time"):
        isl.compare(X, y, cv=splits(day), methods=[isl.ridge])
    order = day.argsort()
    result = isl.compare(X.iloc[order], y.iloc[order], cv=splits(day[order]), methods=[isl.ridge])
    assert result.best == "Ridge"


def test_inner_folds_that_a_late_class_cannot_train_are_left_out():
    X, y = numbered(80)[0], np.isin(np.arange(80), [33, 36, 41, 50, 58, 66, 72, 79])
    split = np.arange(60), np.arange(60, 80)
    result = isl.compare(X, y, cv=split, methods=[isl.ridge], family="binomial")
    assert np.isfinite(result.table["deviance"]).all()


@each([isl.lasso, isl.elastic_net, isl.ridge, isl.pcr, isl.forward_stepwise])
def test_a_fold_whose_only_column_is_constant_predicts_the_mean(method):
    y = random_table(0, 20)[1]
    curve = isl.cv_curve(method, pd.DataFrame({"kind": ["a"] + 19 * ["b"]}), y, cv="loo")
    assert np.allclose(curve.fold_errors.iloc[0], (y[0] - y[1:].mean()) ** 2)


def test_inner_folds_follow_time_when_the_newest_row_comes_first():
    cv = [(119 - train, 119 - test) for train, test in TimeSeriesSplit(4).split(range(120))]
    assert all(train.min() > test.max() for train, test in inner_splits(120, cv=cv))


@pytest.mark.parametrize("how", ["list", "groups"])
def test_the_lasso_is_tuned_well_on_repeated_measurements(how):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    base = rng.normal(size=(40, 30))
    X = base[groups] + 0.05 * rng.normal(size=(200, 30))
    y = (base[:, 0] + rng.normal(size=40))[groups] + 0.05 * rng.normal(size=200)
    outer = list(GroupKFold(5).split(X, y, groups))
    errors = []
    for train, test in outer:
        inner = list(GroupKFold(10).split(X[train], y[train], groups[train]))
        model = isl.cv_curve(isl.lasso, X[train], y[train], cv=inner).select()
        errors.append(np.mean((model.predict(X[test]) - y[test]) ** 2))
    options = {"groups": groups} if how == "groups" else {}
    table = isl.compare(X, y, cv=outer, methods=[isl.lasso], **options).table
    assert table.loc["Lasso", "mse"] == pytest.approx(np.mean(errors), rel=0.15)
    assert table.loc["Lasso", "mse"] < table.loc["Mean only", "mse"]


def test_the_estimator_and_cv_curve_take_groups_alike():
    X, y = random_table(0, 120)
    expected = isl.cv_curve(isl.lasso, X, y, cv=list(GroupKFold(4).split(X, y, SCATTERED))).mean
    assert_allclose(
        isl.cv_curve(isl.lasso, X, y, cv=GroupKFold(4), groups=SCATTERED).mean, expected
    )
    fitted = isl.PathRegressor(cv=GroupKFold(4)).fit(X, y, groups=SCATTERED)
    assert_allclose(fitted.curve_.mean, expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": GroupKFold(4)}, "pass groups="),
        ({"cv": KFold(4), "groups": SCATTERED}, "on both sides"),
        ({"cv": iter([])}, r"wrap it in list\(\)"),
        ({"groups": SCATTERED[1:]}, "each of the 120 rows"),
        ({"groups": "site"}, "each of the 120 rows"),
        ({"groups": np.zeros(120)}, "one group"),
        ({"groups": np.where(SCATTERED, SCATTERED, np.nan)}, "missing in 5 rows"),
        ({"groups": pd.Series(SCATTERED)[::-1]}, "different indexes"),
    ],
)
def test_faults_in_the_groups(options, message):
    with pytest.raises(ValueError, match=message):
        isl.cv_curve(isl.ridge, *random_table(0, 120), **options)


@pytest.mark.parametrize(
    "cv",
    [
        RepeatedKFold(n_splits=10, n_repeats=20, random_state=0),
        ShuffleSplit(100, test_size=0.1, random_state=0),
        ShuffleSplit(100, test_size=0.5, random_state=0),
    ],
)
def test_testing_rows_again_leaves_the_standard_error_that_of_the_rows(cv):
    X, y = hitters()
    by_row = ((y - y.mean()) ** 2).sem()
    curve = isl.cv_curve(isl.pcr, X, y, cv=cv, grid=[0])
    assert curve.se[0] == pytest.approx(by_row, rel=0.2)


def test_the_same_folds_listed_twice_change_nothing():
    once, twice = (isl.cv_curve(isl.pcr, *hitters(), cv=fold_pairs(263) * k) for k in (1, 2))
    assert_allclose(twice.se, once.se)
    with pytest.raises(ValueError, match="no standard error"):
        isl.cv_curve(isl.pcr, *hitters(), cv=fold_pairs(263)[:1] * 5).select("one_se")


def test_each_row_counts_once_however_unequal_the_folds():
    (X, y), groups = hitters(), np.r_[np.zeros(130), np.ones(130), 2, 3, 4]
    result = isl.compare(X, y, cv=LeaveOneGroupOut(), groups=groups, methods=[isl.least_squares])
    by_row = ((result.predictions - y.to_numpy()[:, None]) ** 2).mean()
    assert_allclose(result.table["mse"], by_row[result.table.index])
    curve = isl.cv_curve(isl.least_squares, X, y, cv="loo", groups=groups)
    assert_allclose(curve.mean, by_row["Least squares"])


@pytest.mark.parametrize("cv", [10, "loo", KFold(5, shuffle=True, random_state=0)])
@pytest.mark.parametrize("pasted", [40, 15])
def test_pasted_rows_cannot_predict_their_copies(cv, pasted):
    X, y = map(np.array, random_table(3, 40, 100, signals=0, mixing=0))
    X, y = np.r_[X, X[:pasted]], np.r_[y, y[:pasted]]
    assert isl.cv_curve(isl.ridge, X, y, cv=cv).mean.min() > 0.9 * y.var()
    assert isl.compare(X, y, cv=cv, methods=[isl.pls]).table["mse"].min() > 0.9 * y.var()
    separate = isl.cv_curve(isl.ridge, X, y, cv=cv, groups=np.arange(len(y)))
    assert separate.mean.min() < 0.85 * y.var()


def test_a_pasted_table_of_yes_and_no_is_found_too():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.integers(0, 2, (50, 80)), (2, 1)), np.tile(rng.integers(0, 2, 50), 2)
    assert isl.cv_curve(isl.ridge, X, y, family="binomial").mean.min() > 1.2


def discrete_tables():
    rng, auto = np.random.default_rng(0), isl.load("Auto")
    X = rng.integers(0, 3, (600, 4))
    yield X, X.sum(axis=1) + rng.integers(0, 2, 600)
    yield X, X @ [1, 2, 3, 4]
    yield X[:, :1] ** [1, 2], 3 * X[:, 0] + 1
    yield np.vander(auto["horsepower"], 3)[:, :2], auto["mpg"].to_numpy()


@pytest.mark.parametrize(("X", "y"), list(discrete_tables()))
def test_rows_that_repeat_by_chance_stay_separate(X, y):
    assert len(isl.cv_curve(isl.pcr, X, y, cv="loo").fold_errors) == len(y)


def test_pure_noise_finds_no_winner_nine_times_in_ten():
    methods, ties = [isl.least_squares, isl.forward_stepwise, isl.ridge, isl.lasso, isl.pcr], []
    for seed in range(60):
        table = isl.compare(*random_table(seed, 60, 5, signals=0), methods=methods).table
        ties.append(table.loc["Mean only", "within_noise"])
    assert np.mean(ties) >= 0.9


@pytest.mark.parametrize("seed", range(6))
def test_losing_fold_after_fold_is_not_within_noise(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((400, 3))
    result = isl.compare(X, X[:, 0] + rng.standard_t(2, 400), methods=[isl.least_squares])
    behind = result.fold_errors["Mean only"] - result.fold_errors["Least squares"]
    # 2.574 leaves 1.5% of Student's t with 9 degrees of freedom above it.
    has_lost = behind.mean() / behind.sem() > 2.574 or (behind > 0).all()
    assert result.table.loc["Mean only", "within_noise"] != has_lost


def test_a_grid_may_come_through_partial():
    (X, y), method = random_table(0), partial(isl.ridge, grid=[0, 10, 1e9])
    assert isl.cv_curve(method, X, y).mean.index.tolist() == [1e9, 10, 0]
    assert isl.cv_curve(method, X, y, grid=[3]).mean.index.tolist() == [3]
    assert isl.bias_variance(method, isl.sim_a(), repeats=2).index.tolist() == [1e9, 10, 0]
    with pytest.warns(UserWarning, match="edge"):
        assert isl.PathRegressor(partial(isl.ridge, grid=[1e5, 1e6])).fit(X, y).model_.at == 1e5
    assert isl.compare(X, y, methods=[partial(isl.pcr, grid=[2])]).model("PCR").at == 2


def test_default_folds_share_out_a_rare_class():
    X, y = numbered(100)
    rare, seen = (y.rank() <= 10).to_numpy(), []

    def method(X, y, grid=None):
        seen.append(y.sum())
        return isl.ridge(X, y, grid=[1], family="binomial")

    isl.cv_curve(method, X, rare)
    assert seen[-10:] == [9] * 10
    with pytest.raises(ValueError, match="class True is too rare"):
        isl.cv_curve(isl.lasso, X, y.rank() == 1, family="binomial")
