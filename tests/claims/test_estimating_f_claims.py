"""What the lesson on estimating f says of its simulations holds for other draws too."""

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl

PAGE = "book/ch02/estimating-f"


@pytest.fixture(scope="module")
def draws(lesson):
    return [lesson(PAGE, seed) for seed in range(1, 61)]


def test_the_plane_of_the_real_income_data_would_pass_for_one_of_ours(draws):
    planes = np.array([[draw.plane.intercept, *draw.plane.coef] for draw in draws])
    assert (abs(planes.mean(axis=0) - [-50.1, 5.90, 0.173]) < 2 * planes.std(axis=0)).all()


def test_the_rough_spline_fits_perfectly_and_the_smooth_one_usually_predicts_best(draws):
    assert all(draw.errors["training"][30] < 1e-9 for draw in draws)
    test = pd.DataFrame([draw.errors["test"] for draw in draws])
    assert (test.idxmin(axis=1) == 12).mean() > 0.75
    assert (test.idxmax(axis=1) == 30).mean() > 0.65
    assert test[12].mean() > 1.3 * draws[0].sigma ** 2


def test_the_smooth_spline_usually_finds_the_steep_middle_of_the_s(draws):
    assert np.mean([draw.gain[12].idxmax() in (13, 16) for draw in draws]) > 0.9


def test_another_sample_changes_the_rough_surface_more_than_the_plane(draws):
    surfaces = np.array([draw.splines.predict(draws[0].X_test[:200]) for draw in draws])
    plane, smooth, rough = surfaces.var(axis=0).mean(axis=0)
    assert plane < smooth < rough


def test_a_slip_moves_the_rough_spline_all_the_way_and_the_plane_only_part(draws):
    for draw in draws[:10]:
        slip = 9 * draw.y[0]
        refit = isl.smoothing_spline(draw.X, draw.y + slip * (draw.y.index == 0), grid=[3, 30])
        moved = (refit.predict(draw.X).iloc[0] - draw.fitted.iloc[0]) / slip
        assert moved[30] == pytest.approx(1)
        assert 0 < moved[3] < 0.5


def test_overlapping_groups_are_harder_to_cluster(draws):
    for draw in draws:
        assert draw.misplaced["Well separated"].sum() <= 2
        assert 5 < draw.misplaced["Overlapping"].sum() < 35
