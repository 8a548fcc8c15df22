"""What the lesson on choosing a size shows with one seed holds for others too."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/choosing-size", seed) for seed in range(8)]


def test_cross_validation_on_credit_settles_near_the_textbooks_sizes(draws):
    for draw in draws:
        assert draw.curve.select("one_se").at in (3, 4)
        assert draw.curve.mean[6] < 1.02 * draw.curve.mean.min()


def test_paired_differences_are_far_more_certain_than_the_level_of_the_curve(draws):
    for draw in draws:
        assert draw.paired.loc[4, "SE"] < draw.curve.se[6] / 2
        assert draw.paired.loc[3, "SE"] < draw.curve.se[6]


def test_three_predictors_are_clearly_worse_than_six_and_four_seldom_are(draws):
    ratios = np.array([draw.paired["excess"] / draw.paired["SE"] for draw in draws])
    three, four, _ = np.mean(ratios > 2, axis=0)
    assert three > 0.75 and four < 0.25


def test_cp_is_right_for_a_fixed_model_and_flatters_one_that_was_searched_for(draws):
    shortfalls = [draw.fixed["test"] - draw.fixed["Cp"] for draw in draws]
    assert np.mean(shortfalls) == pytest.approx(0, abs=0.025)  # Three standard errors.
    for draw in draws:
        assert draw.searched["Cp"] < draw.fixed["Cp"] - 0.05
        assert draw.searched["test"] > draw.fixed["test"] + 0.05


def test_selecting_before_cross_validating_seems_to_predict_noise(draws):
    for draw in draws:
        assert draw.leaky.mean.item() < 0.5
        assert min(draw.honest.mean.item(), draw.fresh) > 1
