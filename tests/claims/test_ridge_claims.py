"""What the ridge lesson says of Sim A holds for other draws of it too."""

import pytest


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/ridge", seed) for seed in range(8)]


def test_ridge_beats_least_squares_and_the_null_model(draws):
    for draw in draws:
        mse = draw.parts["test_mse"]
        assert 10 < mse.idxmin() < 100
        assert mse.min() < min(mse.loc[0] - 10, mse.loc[10_000] - 4)


def test_least_squares_has_no_bias_and_the_variance_of_its_coefficients(draws):
    for draw in draws:
        assert draw.parts.loc[0, "squared_bias"] < 0.1
        assert draw.parts.loc[0, "variance"] == pytest.approx(46 * 25 / 50, abs=1)


def test_on_new_points_the_error_of_least_squares_varies_but_the_verdict_does_not(draws):
    errors = [draw.fresh["test_mse"] for draw in draws]
    assert all(mse.loc[0] > 3 * mse.loc[10_000] > 3 * mse.min() for mse in errors)
    unshrunk = [mse.loc[0] for mse in errors]
    assert max(unshrunk) > 1.5 * min(unshrunk)
