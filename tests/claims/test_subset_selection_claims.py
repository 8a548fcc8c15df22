"""What the subset lesson says of its simulated firms and wide data holds for other draws too."""

import pytest

import islr_helpers as isl


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/subset-selection", seed) for seed in range(40)]


def test_forward_selection_misses_the_pair_that_works_as_a_team(draws):
    for draw in draws:
        assert draw.greedy.model(1).selected == ["forecast"]
        assert draw.thorough.model(2).selected == ["sales", "costs"]
        assert draw.greedy.rss[2] > 10 * draw.thorough.rss[2]


def test_backward_selection_fails_at_size_one_and_hybrid_at_neither_size(draws):
    for draw in draws:
        backward = isl.backward_stepwise(draw.firms, draw.profit)
        hybrid = isl.hybrid_stepwise(draw.firms, draw.profit)
        assert backward.model(2).selected == ["sales", "costs"]
        assert backward.rss[1] > 1.5 * draw.thorough.rss[1]
        assert hybrid.rss.to_numpy() == pytest.approx(draw.thorough.rss.to_numpy())


def test_on_wide_data_forward_selection_finds_the_real_predictor_and_then_fits_noise(draws):
    for draw in draws:
        assert draw.path.model(1).selected == ["x0"]
        assert draw.path.rss.iloc[-1] == pytest.approx(0, abs=1e-6)
