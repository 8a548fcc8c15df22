"""Which of ridge and the lasso wins does not depend on the draw of Sim A or Sim B."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = np.geomspace(1000, 1, 31)


def least_errors(problem, seed):
    options = {"grid": GRID, "repeats": 100, "seed": seed}
    tables = (isl.bias_variance(method, problem, **options) for method in (isl.ridge, isl.lasso))
    return [table["test_mse"].min() for table in tables]


@pytest.mark.parametrize("seed", range(5))
def test_ridge_wins_narrowly_on_many_small_effects(seed):
    ridge, lasso = least_errors(isl.sim_a(seed), seed)
    assert ridge < lasso < ridge + 4


@pytest.mark.parametrize("seed", range(5))
def test_the_lasso_wins_easily_on_two_large_effects(seed):
    ridge, lasso = least_errors(isl.sim_b(seed), seed)
    assert lasso < ridge - 7
    assert lasso == pytest.approx(29.1, abs=2)
