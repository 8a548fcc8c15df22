"""Figures 2.9 to 2.11 keep their shape, and cover the textbook's values, over draws of x."""

import numpy as np
import pytest

import islr_helpers as isl

GRID = [2, 3.1, 5.6, 9.7, 25.8]
# Position of the middle fit in GRID, then the test and training MSE of the three drawn fits.
DRAWN = {
    "curved": (2, [2.13, 1.13, 1.54], [1.73, 0.87, 0.39]),
    "nearly linear": (1, [1.10, 1.06, 1.52], [0.99, 0.92, 0.39]),
    "wiggly": (3, [18.78, 1.21, 1.53], [14.84, 0.81, 0.41]),
}
TEST_X = np.linspace(0.25, 99.75, 200)


@pytest.fixture(scope="module")
def smoothers():
    """For each draw of x, the weight of each response in each prediction, by df."""
    result = []
    for seed in range(20):
        x = isl.curve_problem(seed=seed).X
        points = np.append(x, TEST_X)
        columns = [isl.smoothing_spline(x, y, grid=GRID).predict(points) for y in np.eye(50)]
        result.append((x, np.transpose(columns)))
    return result


def expected_errors(f, smoothers):
    """A spline is linear in y, so its expected errors need no simulation of the noise."""
    test, train = [], []
    for x, weights in smoothers:
        misses, new = weights[:, :50] - np.eye(50), weights[:, 50:]
        test.append(((new @ f(x) - f(TEST_X)) ** 2 + (new**2).sum(axis=2)).mean(axis=1) + 1)
        train.append(((misses @ f(x)) ** 2 + (misses**2).sum(axis=2)).mean(axis=1))
    return np.array(test), np.array(train)


@pytest.mark.parametrize("shape", DRAWN)
def test_training_error_falls_and_test_error_turns(shape, smoothers):
    test, train = expected_errors(isl.curve_problem(shape).f, smoothers)
    assert (np.diff(train) < 0).all()
    assert (test[:, DRAWN[shape][0]] < test[:, [0, -1]].min(axis=1)).all()


@pytest.mark.parametrize("shape", DRAWN)
def test_the_drawn_values_lie_among_our_draws(shape, smoothers):
    middle, *drawn = DRAWN[shape]
    errors = expected_errors(isl.curve_problem(shape).f, smoothers)
    for textbook, ours in zip(drawn, errors, strict=True):
        ours = ours[:, [0, middle, -1]]
        assert (ours.min(axis=0) - 0.04 < textbook).all()
        assert (ours.max(axis=0) + 0.04 > textbook).all()


def test_a_linear_truth_has_no_u(smoothers):
    test, _ = expected_errors(lambda x: 3 + 0.1 * x, smoothers)
    assert (np.diff(test) > 0).all()
