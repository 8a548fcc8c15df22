"""What the first lesson says of its simulated towns and people holds for other draws too."""

import numpy as np
import pytest


def towns(seed):
    rng = np.random.default_rng(seed)
    tv, radio = rng.uniform(0, 300, 200), rng.uniform(0, 50, 200)
    newspaper = rng.gamma(2.3, (17.4 + 0.53 * radio) / 2.3)
    sales = 6.75 + 0.0191 * tv + 0.0289 * radio + 0.00109 * tv * radio + rng.normal(0, 0.94, 200)
    return tv, radio, newspaper, sales


def f(education):
    return 20 + 60 / (1 + np.exp(-2 / 3 * (education - 16)))


@pytest.mark.parametrize("seed", range(10))
def test_the_lines_are_near_those_of_the_real_advertising_data(seed):
    *budgets, sales = towns(seed)
    lines = np.array([np.polyfit(budget, sales, 1) for budget in budgets])
    real = [[0.0475, 7.03], [0.2025, 9.31], [0.0547, 12.35]]
    assert (abs(lines - real) < [[0.01, 1.5], [0.08, 1.7], [0.065, 2.7]]).all()


@pytest.mark.parametrize("seed", range(10))
def test_newspapers_go_with_sales_only_through_radio(seed):
    tv, radio, newspaper, sales = towns(seed)
    with_sales = np.corrcoef([sales, tv, radio, newspaper])[0, 1:]
    assert with_sales[0] > with_sales[1] > with_sales[2] > 0
    assert abs(np.corrcoef(newspaper, radio)[0, 1] - 0.35) < 0.18
    together = np.column_stack([newspaper, tv, radio, tv * radio, np.ones(200)])
    assert abs(np.linalg.lstsq(together, sales)[0][0]) < 0.01


@pytest.mark.parametrize("seed", range(10))
def test_joining_the_dots_does_not_beat_the_noise(seed):
    rng = np.random.default_rng(seed)
    education, noise = np.linspace(10, 22, 30), rng.normal(0, 4.6, 30)
    assert abs(noise.std(ddof=1) - 4.6) < 1.8
    new = rng.uniform(10, 22, 10_000)
    misses = f(new) + rng.normal(0, 4.6, 10_000) - np.interp(new, education, f(education) + noise)
    assert (misses**2).mean() > 1.15 * 4.6**2
