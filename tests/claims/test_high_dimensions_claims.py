"""What the lesson on high dimensions says of its simulations holds for other draws too."""

import numpy as np
import pytest

import islr_helpers as isl


def sample(truth, n, seed):
    return isl.linear_problem(truth, n=n, noise_sd=1, seed=seed).sample(seed=seed)


def mse_on_new_points(path, truth):
    coef = np.pad(path.coef, [(0, 0), (0, len(truth) - path.coef.shape[1])])
    return 1 + path.intercept.to_numpy() ** 2 + ((coef - truth) ** 2).sum(axis=1)


def least_squares_mse(truth, rows, p, seed):
    X, y = sample(truth, 20, seed)
    return mse_on_new_points(isl.ridge(X[:rows, :p], y[:rows], grid=[0]), truth)[0]


def test_a_line_through_two_points_is_nearly_always_worse():
    two, all_20 = ([least_squares_mse([1], n, 1, seed) for seed in range(30)] for n in (2, 20))
    assert np.greater(two, all_20).mean() > 0.85


def test_noise_fits_perfectly_and_predicts_badly():
    truth = np.zeros(19)
    for seed in range(5):
        assert isl.ridge(*sample(truth, 20, seed), grid=[0]).rss.iloc[0] < 1e-12
    one, full = ([least_squares_mse(truth, 20, p, seed) for seed in range(30)] for p in (1, 19))
    assert 10 * np.median(one) < np.median(full) < 1000


@pytest.mark.parametrize("batch", range(3))
def test_the_error_descends_twice(batch):
    truth, seeds = np.append([1, 1, 1], np.zeros(197)), range(20 * batch, 20 * batch + 20)
    mse = {
        p: np.median([least_squares_mse(truth, 20, p, seed) for seed in seeds])
        for p in (1, 3, 19, 200)
    }
    assert mse[3] < min(mse[1], mse[200]) / 2
    assert mse[19] > 3 * mse[200]


@pytest.mark.parametrize("batch", range(3))
def test_useless_predictors_nearly_double_the_lassos_error(batch):
    medians = {}
    for p, sizes in {20: [1, 10, 20], 50: [1, 25, 50], 2000: [1, 40, 90]}.items():
        truth, errors = np.append(0.82 ** np.arange(20), np.zeros(p - 20)), []
        for seed in range(20 * batch, 20 * batch + 20):
            path = isl.lasso(*sample(truth, 100, seed))
            nearest = abs(np.count_nonzero(path.coef, axis=1)[:, None] - sizes).argmin(axis=0)
            errors.append(mse_on_new_points(path, truth)[nearest])
        medians[p] = np.median(errors, axis=0)
    assert [errors.argmin() for errors in medians.values()] == [2, 1, 1]
    assert medians[20].min() < medians[50].min() < medians[2000].min()
    assert 1.6 < medians[2000].min() / medians[20].min() < 2.1


@pytest.mark.parametrize("batch", range(3))
def test_two_samples_give_different_models_that_both_predict_well(batch):
    truth = np.zeros(500)
    truth[[100, 250, 400]] = 1
    spectra = isl.linear_problem(truth, n=100, noise_sd=1, correlation=0.99)
    X, y = spectra.sample(1000, seed=6)
    first, second = (
        isl.cv_curve(isl.lasso, *spectra.sample(100, seed=seed), cv=5).select("min")
        for seed in (2 * batch, 2 * batch + 1)
    )
    assert len({*first.selected} & {*second.selected}) < len(first.selected) / 2
    assert all(np.mean((y - model.predict(X)) ** 2) < y.var() / 3 for model in (first, second))
