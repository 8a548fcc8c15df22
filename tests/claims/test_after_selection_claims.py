"""What selection spoils, and what each remedy restores, holds in new studies too."""

import numpy as np
import pytest
from scipy import stats

PAGE = "book/beyond/after-selection"


@pytest.fixture(scope="module")
def rerun(lesson):
    return lesson(PAGE, 1)


def test_selection_inflates_weak_slopes_and_spares_strong_ones(rerun):
    assert rerun.naive["estimate"][0.1] > 0.2
    assert rerun.naive["estimate"][0.6] == pytest.approx(0.6, abs=0.02)
    assert rerun.naive["significant"][0] > 0.55


def test_splitting_keeps_both_promises(rerun):
    miss = rerun.split["estimate"] - rerun.split["slope"]
    assert abs(miss.mean()) < 3 * miss.sem()
    assert rerun.split["covered"].mean() == pytest.approx(0.95, abs=0.015)
    assert rerun.honest["significant"][0] == pytest.approx(0.05, abs=0.025)


def test_splitting_finds_far_fewer_real_effects(rerun):
    same, split = (t.query("slope == 0.3")["significant"].sum() for t in (rerun.same, rerun.split))
    assert split < same / 2


def test_the_bootstrap_shows_a_fragile_list_and_inherits_the_luck_of_its_sample(rerun):
    useless = rerun.slopes == 0
    in_new_studies = (rerun.same["slope"] == 0).sum() / useless.sum() / rerun.studies
    assert rerun.bootstrap[rerun.ours].min() < 0.6
    assert rerun.bootstrap[useless].max() > 3 * in_new_studies


def test_stability_selection_drops_most_useless_predictors_and_some_real_ones(rerun):
    once, stable = rerun.once.mean(), rerun.stable.mean()
    assert stable["useless"] < once["useless"] / 5
    assert once["real"] / 2 < stable["real"] < once["real"] - 0.5


def test_cross_validation_finds_the_average_error_but_not_that_of_one_fit(rerun):
    normal = rerun.runs["Normal"]
    assert normal["cv"].mean() == pytest.approx(normal["true"].mean(), rel=0.07)
    assert abs(normal["cv"].corr(normal["true"])) < 0.4


def test_its_standard_error_covers_too_seldom_above_all_with_heavy_tails(rerun):
    normal, heavy = rerun.runs["Normal"], rerun.runs["Heavy-tailed"]
    assert heavy["covered"].mean() < normal["covered"].mean() < 0.93
    missed = heavy[~heavy["covered"]]
    assert (missed["cv"] < missed["true"]).mean() > 0.8
    assert missed["se"].median() < heavy["se"].median()


def test_conformal_coverage_has_its_known_distribution_and_the_shortcut_falls_short(rerun):
    conformal = rerun.coverage["Conformal"]
    cases = len(rerun.new)
    exact = stats.betabinom(cases, 46, 5)  # The 46th smallest of 50 misses.
    assert conformal.mean() == pytest.approx(exact.mean() / cases, abs=3 * conformal.sem())
    assert conformal.std() == pytest.approx(exact.std() / cases, rel=0.15)
    assert np.mean(rerun.coverage["Shortcut"] < rerun.aim) > 0.9
