"""What the PCR and PLS lesson says of its simulations holds for other draws of them too."""

import numpy as np
import pytest

import islr_helpers as isl

PAGE = "book/ch06/pcr-pls"
SEEDS = range(100, 110)  # None is among the page's own.


@pytest.fixture(scope="module")
def page(lesson):
    return lesson(PAGE)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_problem_has_its_own_winner(page, seed):
    def ranking(make):
        return page.contest(make(seed), repeats=30).sort_values().index.tolist()

    assert ranking(isl.sim_a)[0] == "Ridge"
    assert ranking(isl.sim_b)[:2] == ["Forward stepwise", "Lasso"]
    assert ranking(page.five_components)[0] == "PCR"


@pytest.mark.parametrize("seed", SEEDS)
def test_pcr_needs_many_components_unless_the_first_hold_the_signal(page, seed):
    def best(make):
        return isl.bias_variance(isl.pcr, make(seed), repeats=50)["test_mse"].idxmin()

    assert 5 < best(isl.sim_a) < 45
    assert 20 < best(isl.sim_b) < 45
    assert best(page.five_components) == 5


def test_pls_leans_towards_population_as_far_as_the_textbooks(lesson):
    slopes = [lesson(PAGE, seed).slopes for seed in range(1, 41)]
    assert all(slope["PLS"] < slope["Principal component"] for slope in slopes)
    assert np.mean([slope["PLS"] for slope in slopes]) == pytest.approx(0.49, abs=0.03)
