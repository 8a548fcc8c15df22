"""Logistic folds that are fitted side by side give what each would give alone."""

import numpy as np
import pandas as pd
import pytest
from by_hand import assert_close, fold_pairs, random_table
from numpy.testing import assert_allclose
from sklearn.model_selection import RepeatedKFold, TimeSeriesSplit

import islr_helpers as isl
from islr_helpers.solvers.team import Team


@pytest.fixture
def check(monkeypatch):
    """A function that holds a curve to refits, and returns the size of the largest team."""
    sizes, build = [], Team.__init__

    def counting(team, *arguments, **options):
        build(team, *arguments, **options)
        sizes.append(len(team.members))

    monkeypatch.setattr(Team, "__init__", counting)

    def check(X, y, folds, l1_ratio=1):
        options = {"family": "binomial", "l1_ratio": l1_ratio}
        curve = isl.cv_curve(isl.elastic_net, X, y, cv=folds, **options)
        options["grid"] = curve.grid
        for (train, test), errors in zip(folds, curve.fold_errors.to_numpy(), strict=True):
            alone = isl.elastic_net(X.iloc[train], y.iloc[train], **options)
            assert_allclose(errors, alone.error(X.iloc[test], y.iloc[test]), rtol=2e-6)
        assert_close(curve.path.coef, isl.elastic_net(X, y, **options).coef, 1e-7)
        return max(sizes)

    return check


def table(n=400, p=12):
    X, y = random_table(1, n, p, signals=5)
    return X, y > 0.5


@pytest.mark.parametrize("l1_ratio", [0.3, 1])
@pytest.mark.parametrize(("n", "p"), [(400, 12), (1003, 130)])
def test_all_the_folds_join(check, n, p, l1_ratio):
    assert check(*table(n, p), fold_pairs(n), l1_ratio) == 5


def test_dependent_columns_and_one_that_is_constant_in_a_fold(check):
    X, y = table(1003, 130)
    X = X.assign(copy=X["v0"], total=X["v1"] + X["v2"], one=1, rare=X.index.isin([4, 8, 12]))
    y.iloc[[4, 8, 12]] = True
    assert check(X, y, fold_pairs(1003)) == 5


def test_a_group_whose_only_exception_is_held_out(check):
    X, y = table()
    X["member"], y.iloc[:20] = X.index < 20, np.arange(20) > 0
    assert check(X, y, fold_pairs(400)) == 5


@pytest.mark.parametrize("trouble", ["far value", "lost level"])
def test_a_fold_on_another_scale_goes_alone(check, trouble):
    X, y = table()
    if trouble == "far value":
        X.iloc[5, 7] = 300
    else:
        X["kind"] = pd.Categorical(["rare", *["a", "b", "b"] * 133])
    assert check(X, y, fold_pairs(400)) == 4


def test_folds_that_overlap_or_are_short_or_repeat_rows(check):
    X, y = table()
    draws = np.random.default_rng(0).integers(400, size=(2, 400))
    assert check(X, y, [(draw, np.setdiff1d(range(400), draw)) for draw in draws]) == 1
    assert check(X, y, list(TimeSeriesSplit(4).split(X))) == 3
    assert check(X, y, list(RepeatedKFold(n_splits=3, n_repeats=3, random_state=0).split(X))) == 10
