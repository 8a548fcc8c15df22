"""Figures 2.9 to 2.11 keep their shape when the whole experiment is run on other seeds."""

import numpy as np
import pytest

PAGE = "book/ch02/measuring-fit"
BEST_DF = {"nearly linear": 3.1, "curved": 5.6, "wiggly": 9.7}  # As the textbook draws them.


@pytest.fixture(scope="module", params=[1, 2])
def draw(lesson, request):
    return lesson(PAGE, request.param)


@pytest.mark.parametrize("shape", BEST_DF)
def test_training_error_falls_and_test_error_turns_above_it(draw, shape):
    errors = draw.average(*draw.runs[shape])
    assert errors["training"].is_monotonic_decreasing
    assert (errors["training"] < errors["test"]).all()
    assert errors["test"].min() > 1
    assert errors["test"].idxmin() == pytest.approx(BEST_DF[shape], rel=0.25)


def test_the_middle_spline_nearly_always_wins(draw):
    assert (draw.tests[draw.splines.grid].idxmin(axis=1) == 5.6).mean() > 0.97


def test_one_line_often_scores_worse_on_its_own_points_than_on_new_ones(draw):
    assert 0.2 < np.mean(draw.trainings[2].to_numpy() > draw.tests[2].to_numpy()) < 0.45


def test_a_perfect_fit_pays_for_the_noise_twice_and_more_at_new_points(draw):
    assert np.mean(draw.retests) == pytest.approx(2, abs=0.12)  # Three standard errors.
    assert draw.tests[40].median() > 2
    assert draw.tests[25.8].max() > 2 * draw.tests[25.8].median()


def test_a_linear_truth_has_no_u(draw):
    assert draw.straight["test"].is_monotonic_increasing


def test_a_line_through_a_linear_truth_scores_what_theory_says(draw):
    training, test = draw.experiment(draw.linear, [2])
    assert training[2].mean() == pytest.approx(1 - 2 / 50, abs=3 * training[2].sem())
    assert test[2].mean() == pytest.approx(1 + 2 / 50, abs=3 * test[2].sem())
