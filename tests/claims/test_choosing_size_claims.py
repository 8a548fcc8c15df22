"""What the lesson on choosing a size shows with one seed holds for others too."""

import numpy as np
import pytest

import islr_helpers as isl


@pytest.mark.parametrize("seed", range(5))
def test_cross_validation_on_credit_settles_near_the_textbooks_sizes(seed):
    credit = isl.load("Credit")
    curve = isl.cv_curve(isl.best_subset, credit.drop(columns="Balance"), credit.Balance, seed=seed)
    assert curve.select("one_se").at in (3, 4)
    assert curve.mean[6] < 1.02 * curve.mean.min()


@pytest.mark.parametrize("seed", range(5))
def test_selecting_before_cross_validating_seems_to_predict_noise(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(50, 1000)), rng.normal(size=50)
    kept = isl.forward_stepwise(X, y, grid=[10]).model(10).coef != 0
    assert isl.cv_curve(isl.forward_stepwise, X[:, kept], y, grid=[10]).mean[10] < 0.5
    assert isl.cv_curve(isl.forward_stepwise, X, y, grid=[10]).mean[10] > 1.5


@pytest.mark.parametrize("seed", range(3))
def test_cp_flatters_a_model_that_was_searched_for(seed):
    rng = np.random.default_rng(seed)
    X, shortfalls = rng.normal(size=(50, 15)), []
    for y in rng.normal(size=(60, 50)):
        fitted = isl.best_subset(X, y, grid=[3]).model(3).predict(X).to_numpy()
        shortfalls.append(1 + np.mean(fitted**2) - np.mean((y - fitted) ** 2) - 2 * 4 / 50)
    assert np.mean(shortfalls) > 0.1
