"""What the primer says of its shuffles and simulated samples holds for other draws too."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/primer", seed) for seed in range(1, 4)]


def test_cross_validation_is_steadier_than_one_split_and_above_the_training_error(draws):
    for draw in draws:
        assert np.std(draw.validation) > 5 * np.std(draw.crossed)
        assert min(draw.crossed) > draw.model.error(draw.four, draw.y)


@pytest.mark.parametrize("n", [25, 250])
def test_least_squares_is_centred_on_the_truth_with_the_variance_that_theory_gives(draws, n):
    misses = np.concatenate([draw.estimates[n] - draw.truth for draw in draws])
    variance = 2**2 / (n - 20 - 2)  # For independent normal predictors.
    assert abs(misses.mean(axis=0)).max() < 4 * np.sqrt(variance / len(misses))
    assert np.mean(misses**2) == pytest.approx(variance, rel=0.35)
