"""The numbers that the textbook states or draws for Credit and Hitters, to the digits given."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

import islr_helpers as isl


@pytest.fixture(scope="module")
def credit():
    table = isl.load("Credit")
    return table.drop(columns="Balance"), table["Balance"]


@pytest.fixture(scope="module")
def hitters():
    table = isl.load("Hitters").dropna()
    return table.drop(columns="Salary"), table["Salary"]


def test_figure_6_1_best_rss(credit):
    rss = isl.best_subset(*credit).rss[[1, 2, 3, 4, 11]]
    assert rss.round().tolist() == [21_435_122, 10_532_541, 4_227_219, 3_915_058, 3_786_730]


def test_table_6_1_best_and_forward_part_at_size_four(credit):
    best, forward = isl.best_subset(*credit), isl.forward_stepwise(*credit)
    for size in 1, 2, 3:
        expected = set(["Rating", "Income", "Student_Yes"][:size])
        assert set(best.model(size).selected) == set(forward.model(size).selected) == expected
    assert set(best.model(4).selected) == {"Cards", "Income", "Student_Yes", "Limit"}
    assert set(forward.model(4).selected) == {"Rating", "Income", "Student_Yes", "Limit"}
    assert round(forward.rss[4]) == 4_032_502


def test_figure_6_2_criteria(credit):
    path = isl.best_subset(*credit)
    table = path.criteria()
    assert [path.select(name).at for name in ("cp", "aic", "bic", "adj_r2")] == [6, 6, 4, 7]
    assert (400 * table["cp"][1] - table["rss"][1]) / 2 == approx(9759.61, abs=0.005)
    assert table["cp"][6] == approx(9846.8, abs=0.05)
    assert table["bic"][4] == approx(10372.4, abs=0.05)
    assert table["adj_r2"][7] - table["adj_r2"].drop(7).max() == approx(1.4e-5, abs=5e-7)


def test_figure_6_3_sizes_over_many_splits(credit):
    curves = [isl.cv_curve(isl.best_subset, *credit, seed=seed) for seed in range(60)]
    least = Counter(curve.select("min").at for curve in curves)
    one_se = Counter(curve.select("one_se").at for curve in curves)
    # R, over 200 splits: 85% and 91%. The margins are three standard errors.
    assert least[6] / 60 == approx(0.85, abs=0.16)
    assert one_se[4] / 60 == approx(0.91, abs=0.13)
    assert set(one_se) == {3, 4}


def test_figure_6_4_four_ridge_coefficients_stand_out(credit):
    coef = isl.ridge(*credit, grid=np.exp(np.linspace(-4, 12, 50))).standardised_coef
    assert set(coef.abs().max().nlargest(4).index) == {"Income", "Limit", "Rating", "Student_Yes"}


@pytest.mark.parametrize(
    ("name", "printed"),
    dict(Rating=7931, Student_Yes=2390, Limit=2332, Income=1144, Cards=405, Age=322).items(),
)
def test_figure_6_6_lasso_entry_points(credit, name, printed):
    grid = isl.convert_lambda([printed + 0.5, printed - 0.5], "lasso", source="lars", y=credit[1])
    assert (isl.lasso(*credit, grid=grid).coef[name] != 0).tolist() == [False, True]


def test_figure_6_6_null_model(credit):
    path = isl.lasso(*credit, grid=[317_255, 317_245])
    assert (path.coef != 0).sum(axis="columns").tolist() == [0, 1]


def test_figure_6_12_ridge_by_gcv_and_by_leaving_one_out(credit):
    X, y = credit
    matrix = isl.design_matrix(X, y).to_numpy()
    U, s, _ = np.linalg.svd((matrix - matrix.mean(0)) / matrix.std(0), full_matrices=False)
    path = isl.ridge(X, y, grid=np.arange(1, 100) / 100)
    shrinkage = s**2 / (s**2 + path.grid.to_numpy()[:, None])

    gcv = path.rss / (400 - shrinkage.sum(axis=1)) ** 2
    assert (gcv.min(), gcv.idxmin()) == (approx(25.004, abs=5e-4), approx(0.37, abs=0.02))
    leverage = 1 / 400 + U**2 @ shrinkage.T
    scaled_once = ((path.predict(X).sub(y, axis="index") / (1 - leverage)) ** 2).mean()
    assert scaled_once.min() == approx(10_064.6, abs=0.05)
    assert scaled_once.idxmin() == approx(0.35, abs=0.02)
    scaled_in_each_fold = isl.cv_curve(isl.ridge, X, y, cv="loo", grid=path.grid).mean
    assert scaled_in_each_fold.min() == approx(10_064.6, abs=0.5)


def test_figure_6_20_pcr_needs_ten_or_eleven_components(credit):
    curves = [isl.cv_curve(isl.pcr, *credit, seed=seed) for seed in range(20)]
    assert {curve.select("min").at for curve in curves} == {10, 11}
    assert {curve.select("one_se").at for curve in curves} == {10}


def test_hitters_criteria(hitters):
    path = isl.best_subset(*hitters)
    assert path.coef.shape == (20, 19)
    assert [path.select(name).at for name in ("cp", "bic", "adj_r2")] == [10, 6, 11]


def test_hitters_searches_first_all_differ_at_size_seven(hitters):
    paths = [m(*hitters) for m in (isl.best_subset, isl.forward_stepwise, isl.backward_stepwise)]
    distinct = [len({tuple(path.model(d).selected) for path in paths}) for d in range(20)]
    assert distinct.index(3) == 7


def test_hitters_first_two_principal_components(hitters):
    shares = isl.pcr(*hitters).variance_explained
    assert [shares[1], shares[2]] == approx([0.3831, 0.6015], abs=1e-4)  # R: 0.38314, 0.60155
