"""What cross-validating the lasso does on Sim B holds for other training points too."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = np.geomspace(2000, 1, 60)
SIGNALS = {"x0", "x1"}


@pytest.fixture(scope="module", params=range(4))
def curves(request):
    problem, first = isl.sim_b(request.param), 30 * request.param
    return [
        isl.cv_curve(isl.lasso, *problem.sample(seed=seed), seed=seed, grid=GRID)
        for seed in range(first, first + 30)
    ]


def kept(curves, rule):
    return [set(curve.select(rule).selected) for curve in curves]


def test_the_least_error_keeps_the_signals_and_a_minority_of_the_rest(curves):
    sets = kept(curves, "min")
    assert all(names >= SIGNALS for names in sets)
    assert 2 < np.median([len(names) for names in sets]) < 15


def test_only_the_one_se_rule_often_keeps_just_the_signals(curves):
    assert kept(curves, "min").count(SIGNALS) / len(curves) < 0.2
    assert 0.25 < kept(curves, "one_se").count(SIGNALS) / len(curves) < 0.8


def test_the_least_error_is_well_below_that_of_the_best_fixed_lambda(curves):
    errors = np.array([curve.mean for curve in curves])
    assert errors.min(axis=1).mean() < errors.mean(axis=0).min() - 0.5
