"""The conclusions of labs 2 and 3 hold on other draws. Each lab counts its close calls itself."""

import numpy as np
import pytest

SEEDS = range(1, 6)


@pytest.fixture(scope="module", params=SEEDS)
def lab_2(lesson, request):
    return lesson("labs/2-bias-variance-knn", request.param)


@pytest.fixture(scope="module", params=SEEDS)
def lab_3(lesson, request):
    return lesson("labs/3-subset-selection", request.param)


def test_ten_times_the_data_leaves_a_line_its_bias_and_a_tenth_of_its_variance(lab_2):
    ratio = lab_2.by_n[500] / lab_2.by_n[50]
    assert 0.07 < ratio["variance"] < 0.14
    assert ratio["squared_bias"] > 0.5


def test_a_predictor_in_huge_units_hides_the_other_from_knn(lab_2):
    scaled = lab_2.error_with([1000, 1])
    assert scaled == pytest.approx(lab_2.error_with([1, 0]), abs=0.01)
    assert scaled > lab_2.error_with([1, 1]) + 0.04


def test_a_search_lowers_cp_and_raises_the_test_error(lab_3):
    change = lab_3.means["Best five"] - lab_3.means["Fixed five"]
    assert change["Cp"] < -0.03 and change["Test MSE"] > 0.03


def test_p_values_are_honest_unless_the_same_rows_chose_the_predictors(lab_3):
    rows = np.arange(lab_3.n)
    split = [lab_3.split_p_values(fake, 3, rows[::2], rows[1::2]) for fake in lab_3.shuffles]
    assert np.mean(np.less(split, 0.05)) == pytest.approx(0.05, abs=0.04)
    assert np.mean(np.less(lab_3.p_values["Fixed"], 0.05)) == pytest.approx(0.05, abs=0.04)
    assert np.mean(np.less(lab_3.p_values["Picked"], 0.05)) > 0.4
