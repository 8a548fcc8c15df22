"""The conclusions of labs 4 and 5 hold on other draws. Each lab counts its close calls itself."""

import numpy as np
import pandas as pd
import pytest

import islr_helpers as isl


@pytest.fixture(scope="module")
def lab_4(lesson):
    return [lesson("labs/4-ridge-lasso", seed) for seed in range(1, 9)]


@pytest.fixture(scope="module")
def lab_5(lesson):
    return [lesson("labs/5-pcr-pls-wide-data", seed) for seed in range(1, 6)]


def test_both_dips_are_shallow(lab_4):
    for lab in lab_4:
        for curve in lab.ridge_curve, lab.lasso_curve:
            assert 0.9 < curve.mean.min() / curve.mean.iloc[-1] < 1


def test_lasso_cv_agrees_once_its_alpha_is_translated_by_the_size_of_a_fold(lab_4):
    ratios = [2 * 0.9 * lab.n * lab.tuner.alpha_ / lab.our_best.at for lab in lab_4]
    assert np.median(ratios) == pytest.approx(1, abs=0.05)


def test_the_winners_on_sims_a_and_b_stay_the_winners_at_fresh_points():
    for problem, winner, loser in (
        (isl.sim_a(), isl.ridge, isl.lasso),
        (isl.sim_b(), isl.lasso, isl.ridge),
    ):
        won, lost = (
            isl.bias_variance(method, problem, repeats=50, test_points="fresh")["test_mse"].min()
            for method in (winner, loser)
        )
        assert won < lost


def test_the_five_methods_are_close_on_college(lab_5):
    for lab in lab_5:
        five = lab.race.table.drop("Mean only")
        assert np.ptp(five["mse"]) < 1.5 * five["se"].min()
        assert five["mse"].max() < 0.35 * lab.race.table["mse"]["Mean only"]


def test_forward_stepwise_is_best_early_and_then_overfits(lab_5):
    for lab in lab_5:
        test_mse = lab.errors["test MSE"]
        assert test_mse.idxmin() < 20 and test_mse[60] > 1.5 * test_mse.min()


def test_screening_and_pls_leak_unless_they_are_inside_the_folds(lab_5):
    inside = []
    for lab in lab_5:
        pls, variance = lab.PLSRegression(1), lab.y_noise.var()
        her_column = pls.fit(lab.X_noise, lab.y_noise).transform(lab.X_noise)
        hers = lab.cv_mse(lab.LinearRegression(), her_column, lab.y_noise)
        assert hers < lab.leaky < 0.8 * variance < variance < lab.honest
        inside.append(lab.cv_mse(pls, lab.X_noise, lab.y_noise) / variance)
    assert np.mean(inside) > 1


def test_the_methods_that_select_win_on_the_spectra(lab_5):
    methods = [isl.forward_stepwise, isl.lasso, isl.ridge, isl.pcr, isl.pls]
    for lab in lab_5:
        models = [isl.cv_curve(m, lab.X_wide, lab.y_wide, cv=5).select() for m in methods]
        errors = [model.error(lab.X_new, lab.y_new) for model in models]
        assert max(errors[:2]) < min(errors[2:])


def test_the_least_error_on_a_curve_flatters_a_search_through_noise(lab_5):
    gaps = [np.mean(lab.delivered) - np.mean(lab.promised) for lab in lab_5]
    assert min(gaps) > 0


def test_two_runs_of_the_lasso_share_few_predictors_and_trail_the_true_columns(lab_5):
    kept = []
    for lab in lab_5:
        model, _ = lab.tune(lab.X_wide, lab.y_wide)
        is_true = lab.true_coef != 0
        oracle = isl.least_squares(lab.X_wide[:, is_true], lab.y_wide)
        assert oracle.error(lab.X_new[:, is_true], lab.y_new) < model.error(lab.X_new, lab.y_new)
        kept.append(model.coef != 0)
    kept = pd.DataFrame(kept).to_numpy()
    assert (kept[1:] & kept[:-1]).sum() < kept[1:].sum() / 2
