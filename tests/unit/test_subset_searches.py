"""The four searches against refitting every candidate."""

from itertools import combinations

import numpy as np
import pytest
from by_hand import (
    PLAIN_SEARCHES,
    SEARCHES,
    assert_close,
    brute_force,
    chosen_sets,
    each,
    forward,
    least_squares,
    random_table,
    rss_of,
    standardise,
)
from numpy.testing import assert_allclose

import islr_helpers as isl


@each(SEARCHES)
@pytest.mark.parametrize("seed", range(8))
def test_sets_and_fits_equal_the_plain_search(method, seed):
    X, y = random_table(seed, n=15 + 5 * seed, p=8, signals=seed, mixing=2)
    path, sets = method(X, y), PLAIN_SEARCHES[method](rss_of(X, y), 8, 8)
    assert chosen_sets(path) == sets
    fits = [least_squares(X.iloc[:, sorted(subset)], y) for subset in sets]
    assert_close(path.predict(X), np.transpose(fits))
    assert_allclose(path.rss, list(map(rss_of(X, y), sets)), rtol=1e-10)


def test_hybrid_on_problems_where_it_differs_from_forward():
    differing = 0
    for seed in range(12):
        X, y = random_table(seed, n=25, p=11, signals=6, mixing=3)
        sets = PLAIN_SEARCHES[isl.hybrid_stepwise](rss_of(X, y), 11, 11)
        assert chosen_sets(isl.hybrid_stepwise(X, y)) == sets
        differing += sets != forward(rss_of(X, y), 11, 11)
    assert differing >= 6


def every_subset(X, y, largest):
    """The least RSS of each size and its set, by one batch of QR factorisations a size."""
    p = X.shape[1]
    R = np.linalg.qr(np.column_stack([standardise(X), y - y.mean()]), "r")
    for size in range(largest + 1):
        subsets = np.array([[*subset, p] for subset in combinations(range(p), size)])
        pivots = np.linalg.qr(R.T[subsets].transpose(0, 2, 1), "r").diagonal(axis1=1, axis2=2)
        rss = np.where((np.abs(pivots[:, :-1]) > 1e-8).all(axis=1), pivots[:, -1] ** 2, np.inf)
        yield rss.min(), set(subsets[rss.argmin(), :-1].tolist())


@pytest.mark.parametrize(
    ("n", "p", "signals", "mixing", "largest"),
    [
        (18, 14, 0, 0, 14), (60, 14, 14, 3, 14), (20, 15, 5, 3, 15), (200, 15, 0, 10, 15),
        (30, 16, 8, 2, 16), (30, 16, 8, 2, 4), (40, 22, 10, 3, 4), (12, 16, 3, 1, 5),
        (10, 30, 3, 1, 3),
    ],
)  # fmt: skip
def test_branch_and_bound_with_enough_columns_to_sort(n, p, signals, mixing, largest):
    X, y = random_table(n + p, n, p, signals, mixing)
    path = isl.best_subset(X, y, grid=range(largest + 1))
    rss, sets = zip(*every_subset(X, y, largest), strict=True)
    assert chosen_sets(path) == list(sets)
    assert_allclose(path.rss, rss, rtol=1e-9)


@pytest.mark.parametrize(("seed", "p"), [*((seed, 6) for seed in range(8)), (8, 11), (9, 12)])
def test_branch_and_bound_with_dependent_columns(seed, p):
    X, y = random_table(seed, 30, p, mixing=2)
    X = X.assign(copy=X["v1"], total=X["v0"] + X["v2"] - X["v4"], one=1.0)
    X = X.sample(frac=1, axis="columns", random_state=seed)
    path = isl.best_subset(X, y)
    assert_allclose(path.rss, [rss for rss, _ in every_subset(X, y, p)], rtol=1e-9)
    assert [len(subset) for subset in chosen_sets(path)] == list(range(p + 1))
    assert_allclose(list(map(rss_of(X, y), chosen_sets(path))), path.rss, rtol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_branch_and_bound_with_more_columns_than_rows(seed):
    X, y = random_table(seed, n=7, p=10)
    path = isl.best_subset(X, y)
    assert chosen_sets(path)[:-1] == brute_force(rss_of(X, y), 10, 5)
    assert path.rss[6] == 0


@pytest.mark.parametrize("seed", range(5))
def test_branch_and_bound_finds_a_perfect_fit_hidden_behind_a_decoy(seed):
    X, _ = random_table(seed, n=30, p=14)
    y = (X["v3"] - X["v8"] + X["v12"]).rename("target")
    X["v0"] = y + 0.3 * X["v0"]
    path = isl.best_subset(X, y)
    assert_close(path.rss, [rss for rss, _ in every_subset(X, y, 14)], 1e-12)
    assert path.model(1).selected == ["v0"]
    assert path.model(3).selected == ["v3", "v8", "v12"]


@each([isl.forward_stepwise, isl.hybrid_stepwise])
def test_stepwise_runs_to_a_perfect_fit_when_wide(method):
    X, y = random_table(1, n=12, p=30)
    path = method(X, y)
    assert path.grid.tolist() == list(range(12))
    assert path.rss[11] == 0
    assert (path.rss.diff().iloc[1:] < 0).all()
    if method is isl.forward_stepwise:
        assert chosen_sets(path)[:11] == forward(rss_of(X, y), 30, 10)


@each(SEARCHES)
def test_a_grid_picks_rows_of_the_full_path(method):
    X, y = random_table(3, n=25, p=11, signals=6, mixing=3)
    part = method(X, y, grid=[5, 2, 2, 3])
    assert part.grid.tolist() == [2, 3, 5]
    assert_close(part.coef, method(X, y).coef.loc[[2, 3, 5]])


@each(SEARCHES)
@pytest.mark.parametrize("seed", range(6))
def test_a_tie_between_duplicates_goes_to_the_earlier_column(method, seed):
    X, y = random_table(seed, n=30, p=7, mixing=2)
    doubled = X.join((3 * X + 1).add_suffix("_again"))
    coef = method(doubled, y).coef
    assert not coef.filter(like="again").to_numpy().any()
    assert_close(coef[X.columns], method(X, y).coef)


@each(SEARCHES)
@pytest.mark.parametrize("criterion", ["cp", "aic", "bic", "adj_r2"])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_criteria_choose_the_smallest_exact_model(method, criterion, offset):
    X, _ = random_table(2, p=8, mixing=0)
    y = (offset + 0.1 * X["v2"] - 3.3 * X["v5"]).rename("target")
    assert method(X + offset, y).select(criterion).selected == ["v2", "v5"]


def test_criteria_with_a_known_noise_variance_when_wide():
    X, y = random_table(0, n=10, p=20)
    path = isl.forward_stepwise(X, y)
    with pytest.raises(ValueError, match=r"p >= n - 1.*sigma2="):
        path.select("bic")
    table, d = path.criteria(sigma2=2), np.arange(10)
    assert list(table) == ["rss", "r2", "cp", "aic", "bic", "adj_r2"]
    assert_allclose(table["cp"], (path.rss + 4 * d) / 10)
    assert_allclose(table["bic"], (path.rss + 2 * np.log(10) * d) / 10)
    assert path.select("bic", sigma2=2).at == table["bic"].idxmin()


def test_noise_variance_counts_the_rank_not_the_columns():
    X, y = random_table(0)
    table = isl.forward_stepwise(X.assign(copy=X["v0"], one=1), y).criteria()
    sigma2 = rss_of(X, y)(range(6)) / (40 - 6 - 1)
    assert_allclose(table["cp"], (table["rss"] + 2 * sigma2 * np.arange(7)) / 40)


@pytest.mark.parametrize("p", [9, 10, 25])
def test_backward_says_why_it_cannot_start(p):
    with pytest.raises(ValueError, match=r"p >= n - 1.*forward_stepwise"):
        isl.backward_stepwise(*random_table(0, n=10, p=p))


def test_a_hopeless_search_is_refused_and_its_suggested_cap_works():
    X, y = random_table(0, n=60, p=100)
    with pytest.raises(ValueError, match=r"limit is .*\d.*forward_stepwise.*grid=range\(4\)"):
        isl.best_subset(X, y)
    path = isl.best_subset(X, y, grid=range(4))
    assert path.model(3).selected == ["v0", "v1", "v2"]


def test_a_logistic_search_of_many_rows_is_refused_by_its_forecast():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((20_000, 20))
    with pytest.raises(ValueError, match="five minutes"):
        isl.best_subset(X, X.sum(axis=1) / 3 + rng.logistic(size=len(X)) > 0, family="binomial")


def test_a_search_that_the_bound_cannot_prune_is_refused():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 48))
    X = np.linalg.qr(X - X.mean(axis=0))[0] + 1e-3 * X  # all of nearly equal worth
    with pytest.raises(ValueError, match=r"limit.*forward_stepwise.*grid="):
        isl.best_subset(X, X.sum(axis=1) + 1e-3 * rng.standard_normal(200))
