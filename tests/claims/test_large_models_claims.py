"""What the lesson says of classifiers, gradient descent and wide networks holds on new data."""

import numpy as np
import pytest

import islr_helpers as isl

PAGE = "book/beyond/large-models"
COIN = 2 * np.log(2)


@pytest.fixture(scope="module")
def rerun(lesson):
    return lesson(PAGE, 1)


def test_a_weak_penalty_beats_a_coin_on_calls_and_loses_on_probabilities(rerun):
    weakest = rerun.paths.loc[rerun.lambdas.min()].groupby("penalty").mean()
    assert (weakest["training"] == 0).all()
    assert (weakest["wrong"] < 0.4).all()
    assert (weakest["deviance"] > 1.5 * COIN).all()


def test_tuned_classifiers_beat_a_coin_and_the_lasso_leads(rerun):
    deviance = rerun.by_penalty.mean()["deviance"]
    assert deviance["Lasso"] < deviance["Ridge"] < COIN


def test_weight_decay_ends_at_ridge(rerun):
    assert rerun.decayed == pytest.approx(rerun.ridge.to_numpy(), abs=1e-6)


def test_gradient_descent_ends_at_the_smallest_exact_fit(rerun):
    X, y = isl.linear_problem(np.ones(200), n=20).sample()
    smallest = isl.ridge(X, y, grid=[0]).model(0).standardised_coef
    assert rerun.descend(X, y, 500)[-1] == pytest.approx(smallest.to_numpy(), abs=1e-6)


def test_stopping_early_does_about_as_well_as_ridge(rerun):
    stopped, ridge = rerun.stopped.mean(), rerun.penalised.mean()
    assert stopped.min() == pytest.approx(ridge.min(), rel=0.03)
    assert 1 / 3 < stopped.idxmin() / ridge.idxmin() < 3
    assert min(stopped.iloc[0], stopped.iloc[-1]) > 1.1 * stopped.min()


def test_the_second_dip_is_deeper_in_light_noise_only(rerun):
    light, heavy = rerun.light[0], rerun.heavy[0]
    assert light.idxmax() == heavy.idxmax() == rerun.n - 1
    assert light[400] < 0.8 * light[rerun.first_dip]
    assert rerun.wins.mean() > 0.75
    assert heavy[400] > 1.2 * heavy.min()


@pytest.mark.parametrize("noise", ["Light", "Heavy"])
def test_tuned_ridge_has_no_peak_and_beats_every_unpenalised_network(rerun, noise):
    errors = rerun.medians[noise]
    tuned = errors["tuned"]
    assert (tuned < 1.15 * tuned.cummin()).all()
    assert tuned[400] < errors[0].min()
