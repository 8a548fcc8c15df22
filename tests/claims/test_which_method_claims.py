"""The contest's verdicts hold when every round is played again on new data."""

import numpy as np
import pytest

PAGE = "book/beyond/which-method"


@pytest.fixture(scope="module")
def rerun(lesson):
    return lesson(PAGE, 1)


def test_a_problem_has_the_signal_to_noise_ratio_asked_for(rerun):
    for slopes, snr in [(rerun.sparse, 0.15), (rerun.dense, 6)]:
        problem = rerun.make_problem(slopes, snr)
        X, y = problem.sample(50_000)
        signal = X @ slopes
        assert signal.var() / (y - signal).var() == pytest.approx(snr, rel=0.04)


def test_the_lasso_wins_in_heavy_noise_and_best_subset_in_light(rerun):
    in_standard_errors = rerun.duel["gap"] / rerun.duel["SE"]
    assert in_standard_errors[0.15] < -3
    assert in_standard_errors[6] > 3


def test_forward_stepwise_keeps_up_and_the_relaxed_lasso_is_near_the_front(rerun):
    assert rerun.greedy_gap.max() < 0.025
    assert rerun.behind.max() < 0.025
    assert rerun.average.mean().idxmin() == "Relaxed"


def test_the_lasso_keeps_the_most_predictors(rerun):
    assert (rerun.kept.idxmax(axis="columns") == "Lasso").all()
    assert rerun.kept["Lasso"][6] > 2 * np.count_nonzero(rerun.sparse)


def test_the_limit_on_size_hardly_hinders_the_searches(rerun):
    searches = rerun.results.query("method in ['Best subset', 'Forward']")
    assert (searches["size"] == max(rerun.sizes)).mean() < 0.03


def test_ridge_is_last_on_a_sparse_truth_and_first_on_a_dense_one(rerun):
    assert rerun.truths["sparse", "mean"].idxmax() == "Ridge"
    assert rerun.truths["dense", "mean"].idxmin() == "Ridge"


def test_the_elastic_net_keeps_more_of_each_group_and_predicts_alike(rerun):
    lasso, net = (rerun.scores.mean().loc[method] for method in ("Lasso", "Elastic net"))
    assert net["useful"] > 1.7 * lasso["useful"]
    assert 0 < net["useless"] - lasso["useless"] < 3
    assert net["error"] == pytest.approx(lasso["error"], abs=0.02)


def test_with_more_rows_best_subset_wins_in_heavy_noise_too(rerun):
    problem = rerun.make_problem(rerun.sparse, min(rerun.snrs))
    rng, gaps = np.random.default_rng(0), []
    new_X = problem.draw_X(rng, 1000)
    for _ in range(15):
        halves = [problem.sample(40 * rerun.n, seed=rng) for _ in range(2)]
        lasso, subset = (
            rerun.tune(method, *halves).error(new_X, problem.f(new_X))
            for method in ("Lasso", "Best subset")
        )
        gaps.append(lasso - subset)
    assert np.mean(gaps) > 3 * np.std(gaps) / np.sqrt(len(gaps))
