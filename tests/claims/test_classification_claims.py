"""What the classification lesson says of KNN holds for other draws of the mixture too."""

import numpy as np
import pytest

import islr_helpers as isl

PROBLEM = isl.MixtureProblem()


@pytest.mark.parametrize("seed", range(5))
def test_the_bayes_classifier_makes_about_13_mistakes_in_100(seed):
    X, y = PROBLEM.sample(5000, seed=seed)
    assert np.mean((PROBLEM.probability(X) > 0.5) != y) == pytest.approx(0.13, abs=0.015)


@pytest.mark.parametrize("seed", range(5))
def test_a_middling_k_is_best_and_near_the_bayes_error(seed):
    X, y = PROBLEM.sample(200, seed=seed)
    test = isl.knn_errors(X, y, *PROBLEM.sample(5000, seed=seed))
    assert 3 <= test.idxmin() <= 40
    assert test[10] < test.min() + 0.02
    assert abs(test[10] - PROBLEM.bayes_error) < 0.03
    assert min(test[1], test[100]) > test[10] + 0.015
    assert isl.knn_errors(X, y, X, y, grid=[1]).item() == 0
