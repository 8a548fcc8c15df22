"""What the lesson on high dimensions says of its simulations holds for other draws too."""

import numpy as np
import pandas as pd
import pytest

PAGE = "book/ch06/high-dimensions"
BATCHES = [range(1000, 1030), range(2000, 2030)]  # None is among the page's own seeds.


@pytest.fixture(scope="module")
def page(lesson):
    return lesson(PAGE)


def test_the_criteria_keep_noise_and_cross_validation_seldom_does(page):
    samples = (page.simulate(np.zeros(18), 20, seed) for seed in range(1000, 1100))
    kept = pd.DataFrame(page.sizes_chosen(X, y) for X, y in samples)
    fooled = (kept > 0).mean()
    assert fooled.drop("Cross-validation").min() > 0.5 > fooled["Cross-validation"]
    assert kept["Adjusted R²"].mean() > 9


@pytest.mark.parametrize("seeds", BATCHES)
def test_the_error_descends_twice_unless_penalised(page, seeds):
    median = np.median([page.errors_by_p(seed) for seed in seeds], axis=0)
    penalised, free = (pd.Series(column, page.counts) for column in median.T)
    assert free.idxmin() == 3
    assert free.idxmax() == 19
    assert free[19] > 3 * free[200]
    assert free[200] == pytest.approx(4, abs=0.4)
    assert penalised[19] < penalised[200]


@pytest.mark.parametrize("seeds", BATCHES)
def test_useless_predictors_double_the_lassos_error(page, seeds):
    few, some, many = (
        pd.DataFrame(page.errors_by_size(p, seed) for seed in seeds).median() for p in page.shown
    )
    assert [few.idxmin(), some.idxmin()] == [20, 25]
    assert few.min() < some.min() < many.min()
    assert 1.7 < many.min() / few.min() < 2.2
    assert many.between(2.2, 2.8).all()


@pytest.mark.parametrize("seed", range(1, 5))
def test_laboratories_find_different_models_that_all_predict_well(lesson, seed):
    draw = lesson(PAGE, seed)
    assert len(np.unique(draw.chosen, axis=0)) == len(draw.models)
    assert draw.chosen.all(axis=0).sum() < 3
    assert max(draw.held_out) < draw.new_y.var() / 3
