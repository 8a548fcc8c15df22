"""What the first lesson says of its simulated towns and people holds for other draws too."""

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl

PAGE = "book/ch02/what-is-learning"


@pytest.fixture(scope="module")
def page(lesson):
    return lesson(PAGE)


@pytest.fixture(scope="module")
def surveys(page):
    """None of these is among the page's own."""
    return [page.survey(seed) for seed in range(1000, 1200)]


def test_the_real_advertising_data_would_pass_for_one_of_our_surveys(page, surveys):
    real = {"tv": [0.0475, 7.03], "radio": [0.2025, 9.31], "newspaper": [0.0547, 12.35]}
    for budget, line in real.items():
        lines = np.array([np.polyfit(towns[budget], towns["sales"], 1) for towns in surveys])
        assert (abs(lines.mean(axis=0) - line) < 2 * lines.std(axis=0)).all()
    towns = pd.concat(surveys)
    newspaper = towns["newspaper"]
    ours = [newspaper.mean(), newspaper.std(), newspaper.corr(towns["radio"])]
    assert ours == pytest.approx([30.6, 21.8, 0.35], rel=0.05)


def test_tv_fits_best_and_newspapers_worst(page, surveys):
    for towns in surveys:
        assert towns[page.budgets].corrwith(towns["sales"]).is_monotonic_decreasing


def test_newspapers_go_with_sales_only_through_radio(page, surveys):
    def share_rising(columns):
        fits = [isl.least_squares(towns[columns], towns["sales"]) for towns in surveys]
        return np.mean([fit.coef["newspaper"] > 0 for fit in fits])

    assert share_rising(["newspaper"]) > 0.97
    assert share_rising(["newspaper", "tv"]) > 0.97
    assert share_rising(page.budgets) == pytest.approx(0.5, abs=0.11)  # Three standard errors.


@pytest.mark.parametrize("seed", range(1, 11))
def test_no_curve_beats_the_noise_on_new_people(lesson, seed):
    draw = lesson(PAGE, seed)
    variance = draw.sigma**2
    assert draw.measured == pytest.approx(draw.reducible + variance, rel=0.01)
    assert draw.errors.loc["dots", "our people"] == pytest.approx(0)
    assert draw.errors.loc["true f", "new people"] == pytest.approx(variance, rel=0.01)
    assert draw.errors.loc["dots", "new people"] > 1.15 * variance

    # However many people we collect, most of the line's reducible error stays.
    years = np.linspace(10, 22, 200)
    truth = draw.f(years)
    best = np.polyval(np.polyfit(years, truth, 1), years)
    ours = draw.line.intercept + draw.line.coef["education"] * years
    assert np.mean((truth - best) ** 2) > 0.5 * np.mean((truth - ours) ** 2)
