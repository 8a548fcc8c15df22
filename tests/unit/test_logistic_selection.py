"""Logistic subset selection against statsmodels."""

from functools import cache, partial

import numpy as np
import pytest
import statsmodels.api as sm
from by_hand import (
    PLAIN_SEARCHES,
    SEARCHES,
    assert_close,
    chosen_sets,
    each,
    fold_pairs,
    random_table,
)
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

import islr_helpers as isl


@cache
def problem(seed):
    X, y = random_table(seed, n=120, p=6, signals=4, mixing=2)
    return X, y + np.random.default_rng(seed + 100).normal(0, y.std(), 120) > 0


@cache
def logit(seed, subset):
    X, y = problem(seed)
    rows = np.column_stack([np.ones(len(y)), X.iloc[:, sorted(subset)]])
    return sm.Logit(y.to_numpy(dtype=float), rows).fit(disp=False, tol=1e-12)


@each(SEARCHES)
@pytest.mark.parametrize("seed", range(4))
def test_sets_fits_and_criteria_equal_statsmodels(method, seed):
    X, y = problem(seed)
    path = method(X, y, family="binomial")
    sets = PLAIN_SEARCHES[method](lambda subset: -logit(seed, frozenset(subset)).llf, 6, 6)
    assert chosen_sets(path) == sets
    fits = [logit(seed, frozenset(subset)) for subset in sets]
    assert_allclose(path.criteria(), [[-2 * f.llf, f.aic, f.bic] for f in fits], rtol=1e-9)
    assert_close(path.predict(X), np.transpose([fit.predict() for fit in fits]), 1e-7)
    for size, fit in enumerate(fits):
        model = path.model(size)
        assert_close([model.intercept, *model.coef[model.selected]], fit.params, 1e-7)
    assert path.select("bic").at == np.argmin([fit.bic for fit in fits])


@each(SEARCHES)
def test_labels_units_and_redundant_columns_change_nothing(method):
    X, y = problem(0)
    awkward = (X * np.logspace(-8, 8, 6)).assign(one=1, copy=X["v0"])
    path = method(awkward, y.map({False: "no", True: "yes"}), family="binomial")
    assert_close(path.predict(awkward), method(X, y, family="binomial").predict(X), 1e-7)
    assert "'yes'" in repr(path)


@each(SEARCHES)
def test_cross_validation_scores_mean_deviance(method):
    X, y = problem(1)
    logistic, folds = partial(method, family="binomial"), fold_pairs(120)
    expected = []
    for train, test in folds:
        chances = logistic(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
        expected.append([2 * log_loss(y.iloc[test], chances[size]) for size in range(7)])
    assert_allclose(isl.cv_curve(logistic, X, y, cv=folds).fold_errors, expected, rtol=1e-7)

    def wrapped(X, y, grid):
        return logistic(X, y, grid=grid)

    assert_allclose(isl.cv_curve(wrapped, X, y, cv=folds).fold_errors, expected, rtol=1e-7)


@each(SEARCHES)
@pytest.mark.parametrize("kind", ["complete", "one level"])
def test_separation_warns(method, kind):
    X, y = problem(0)
    giveaway = (y - 0.5) * (1 + X["v0"] ** 2) if kind == "complete" else y & (X.index < 30)
    with pytest.warns(UserWarning, match="(?i)separation"):
        path = method(X.assign(giveaway=giveaway), y, family="binomial")
    assert path.predict(X.assign(giveaway=giveaway)).loc[giveaway > 0, 7].min() > 0.999


def test_a_strong_predictor_with_overlap_is_not_called_separation():
    x = np.linspace(-20, 20, 200)
    y = (x > 0) ^ (np.abs(x) < 0.4)
    expected = sm.Logit(y.astype(float), sm.add_constant(x)).fit(disp=False).params[1]
    assert_allclose(isl.best_subset(x, y, family="binomial").coef.iloc[1, 0], expected, rtol=1e-6)


def test_refusals():
    X, y = problem(0)
    with pytest.raises(ValueError, match=r"two classes.*3"):
        isl.best_subset(X, np.arange(120) % 3, family="binomial")
    with pytest.raises(ValueError, match=r"family.*'binomial'.*'poisson'"):
        isl.best_subset(X, y, family="poisson")
    with pytest.raises(ValueError, match=r"'target' holds labels.*binomial"):
        isl.best_subset(X, y.map({False: "no", True: "yes"}))
    with pytest.raises(ValueError, match=r"'aic', 'bic'.*'cp'"):
        isl.forward_stepwise(X, y, family="binomial").select("cp")
    with pytest.raises(ValueError, match=r"limit.*forward_stepwise"):
        isl.best_subset(random_table(0, 120, 40)[0], y, family="binomial")
