"""What the lesson on estimating f says of its simulations holds for other draws too."""

import numpy as np
import pytest

import islr_helpers as isl


def simulate(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform([10, 20], [22, 188], (n, 2))
    f = 16 + 57 / (1 + np.exp(-2 / 3 * (X[:, 0] - 16))) + 0.17 * X[:, 1]
    return X, f + rng.normal(0, 4.6, n)


def cluster(points):
    centres = points[[points.sum(axis=1).argmin(), points[:, 1].argmax(), points[:, 0].argmax()]]
    for _ in range(20):
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([points[nearest == k].mean(axis=0) for k in range(3)])
    return nearest


@pytest.mark.parametrize("seed", range(10))
def test_the_plane_is_near_that_of_the_textbooks_data(seed):
    X, y = simulate(30, seed)
    beta = np.linalg.lstsq(np.column_stack([np.ones(30), X]), y)[0]
    assert (abs(beta - [-50.1, 5.90, 0.173]) < [20, 1.1, 0.08]).all()


def test_the_rough_spline_fits_perfectly_and_the_smooth_one_usually_predicts_best():
    X_test, y_test = simulate(2000, 1000)
    winners = []
    for seed in range(30):
        splines = isl.smoothing_spline(*simulate(30, seed), grid=[3, 12, 30])
        assert splines.rss[30] < 1e-9
        winners.append((splines.predict(X_test).sub(y_test, axis=0) ** 2).mean().idxmin())
    assert winners.count(12) > 20


@pytest.mark.parametrize("seed", range(10))
def test_overlapping_groups_are_harder_to_cluster(seed):
    group = np.repeat([0, 1, 2], 50)
    scatter = np.random.default_rng(seed).normal(size=(150, 2))
    apart = np.array([(3, 3), (3, 9), (9, 6)])[group] + scatter
    close = np.array([(3, 3), (3, 6), (6, 4.5)])[group] + scatter
    assert (cluster(apart) != group).sum() <= 2
    assert 5 < (cluster(close) != group).sum() < 30
