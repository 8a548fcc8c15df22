"""What the principal components lesson says of its cities holds for other draws of them too."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/principal-components", seed) for seed in range(1, 101)]


def test_the_first_direction_averages_to_the_textbooks(draws):
    unscaled = [draw.loadings["first"] for draw in draws]
    standardised = [draw.cities.std() / np.hypot(*draw.cities.std()) for draw in draws]
    assert np.mean(unscaled, axis=0) == pytest.approx([0.857, 0.516], abs=0.008)
    assert np.mean(standardised, axis=0) == pytest.approx([0.839, 0.544], abs=0.008)


def test_units_decide_the_first_direction(draws):
    for draw in draws:
        assert abs(draw.firsts["in dollars"]["pop"]) < 0.01
        assert draw.firsts["standardised"].tolist() == pytest.approx([0.5**0.5] * 2)


def test_only_the_first_score_tracks_the_predictors(draws):
    for draw in draws:
        assert draw.correlations["first"].min() > 0.9
        assert draw.correlations["second"].abs().max() < 0.4
