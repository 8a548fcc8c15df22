"""What the lasso lesson says of its samples and simulations holds for other draws too."""

import numpy as np
import pytest

import islr_helpers as isl


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson("book/ch06/lasso", seed) for seed in range(8)]


def least(table):
    return table["test_mse"].min()


def test_ridge_wins_narrowly_on_many_small_effects(draws):
    for draw in draws:
        assert least(draw.ridge_a) < least(draw.lasso_a) < least(draw.ridge_a) + 4


def test_at_equal_training_error_the_lasso_has_more_variance_on_many_small_effects(draws):
    def variance(table):
        return np.interp([10, 20, 30], table["train_mse"][::-1], table["variance"][::-1])

    assert all((variance(draw.lasso_a) > variance(draw.ridge_a)).all() for draw in draws)


def test_on_two_large_effects_the_lasso_beats_ridge_and_stepwise_beats_both(draws):
    for draw in draws:
        assert least(draw.forward_b) + 2 < least(draw.lasso_b) < least(draw.ridge_b) - 7


def test_the_ranking_is_the_same_at_new_points(draws):
    def fresh(method, problem, grid):
        return least(isl.bias_variance(method, problem, grid=grid, test_points="fresh"))

    for draw in draws[:3]:
        a, b, grid = draw.sim_a, draw.sim_b, draw.grid[::3]
        assert fresh(isl.ridge, a, grid) < fresh(isl.lasso, a, grid)
        stepwise = fresh(isl.forward_stepwise, b, range(6))
        assert stepwise < fresh(isl.lasso, b, grid) < fresh(isl.ridge, b, grid)


def test_other_groups_keep_the_strong_predictors_and_disagree_on_the_rest(draws):
    for draw in draws:
        share = draw.kept.mean()
        assert share["Student_Yes"] > 0.95 > share["Limit"] > 0.7
        assert 0.2 < share["Cards"] < 0.5
        assert len(draw.kept.drop_duplicates()) > 15


@pytest.mark.parametrize(("method", "norm"), [(isl.lasso, 1), (isl.ridge, 2)])
def test_walking_round_a_budget_finds_the_penalised_fit_of_that_norm(draws, method, norm):
    page = draws[0]
    for sample, *_ in page.samples.values():
        Z, y, _ = sample
        for coef in method(Z, y, grid=[30, 150]).coef.to_numpy():
            walked = page.best_within(np.linalg.norm(coef, norm), norm, sample)
            assert walked == pytest.approx(coef, abs=0.01)


def test_under_a_tight_budget_correlation_unsettles_the_lasso_and_not_ridge(draws):
    def spread(draw, correlation, norm):
        fits = [draw.best_within(1.5, norm, sample) for sample in draw.samples[correlation]]
        return np.std(fits, axis=0).sum()

    for draw in draws:
        assert spread(draw, 0.95, norm=1) > 1.5 * spread(draw, 0, norm=1)
        assert spread(draw, 0.95, norm=1) > 2 * spread(draw, 0.95, norm=2)
