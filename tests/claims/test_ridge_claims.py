"""What the ridge lesson says of Sim A holds for other draws of it too."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = np.append(np.geomspace(1e4, 0.01, 31), 0)


@pytest.mark.parametrize("seed", range(5))
def test_ridge_beats_least_squares_and_the_null_model(seed):
    mse = isl.bias_variance(isl.ridge, isl.sim_a(seed), grid=GRID, seed=seed)["test_mse"]
    assert 10 < mse.idxmin() < 100
    assert mse.min() < min(mse.loc[0], mse.loc[1e4]) - 4


@pytest.mark.parametrize("seed", range(5))
def test_least_squares_is_far_worse_on_new_points(seed):
    options = {"grid": GRID, "repeats": 50, "seed": seed, "test_points": "fresh"}
    mse = isl.bias_variance(isl.ridge, isl.sim_a(seed), **options)["test_mse"]
    assert mse.loc[0] > 2 * mse.loc[1e4]
