"""What the classification lesson says of KNN holds for other draws of the mixture too."""

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl

PAGE = "book/ch02/classification"


@pytest.fixture(scope="module")
def draws(lesson):
    """Each has its own test points, as well as its own training points."""
    return [lesson(PAGE, seed) for seed in range(1, 41)]


@pytest.fixture(scope="module")
def rates(draws):
    return pd.DataFrame([draw.errors["test"] for draw in draws])


def test_the_bayes_classifier_makes_about_13_mistakes_in_100(draws):
    for draw in draws:
        assert [draw.counted, draw.formula] == pytest.approx([0.13, 0.13], abs=0.016)


def test_ten_neighbours_beat_both_extremes_and_come_near_the_floor(draws, rates):
    floor = draws[0].problem.bayes_error
    assert all(draw.errors["training"][1] == 0 for draw in draws)
    assert (rates[10] < rates[[1, 100]].min(axis=1)).all()
    assert floor < rates.mean().min() < rates[10].mean() < floor + 0.025


def test_the_best_k_is_luck_but_a_near_miss_costs_little(rates):
    winners = rates.idxmin(axis=1)
    assert winners.between(3, 40).all()
    assert winners.value_counts(normalize=True).max() <= 0.3
    assert (winners % 2).mean() > 0.8
    assert (rates[10] - rates.min(axis=1)).mean() < 0.01


def test_another_sample_changes_more_predictions_with_one_neighbour(draws):
    points = draws[0].X_test[:500]
    chances = [isl.knn_probability(draw.X, draw.y, points, grid=[1, 100]) for draw in draws]
    one, hundred = (np.array(chances) > 0.5).var(axis=0).mean(axis=0)
    assert one > 2 * hundred


def test_stretching_one_predictor_harms_knn(draws):
    for draw in draws[:10]:
        X, X_test = draw.X * [1000, 1], draw.X_test * [1000, 1]
        stretched = isl.knn_errors(X, draw.y, X_test, draw.y_test, grid=[10])
        assert stretched[10] > draw.errors["test"][10] + 0.03
