"""What cross-validating the lasso does on Sim B holds for other samples too."""

import numpy as np
import pandas as pd
import pytest

PAGE = "book/ch06/choosing-lambda"
SEEDS = range(1000, 1200)  # None is among the page's own.


@pytest.fixture(scope="module")
def page(lesson):
    return lesson(PAGE)


@pytest.fixture(scope="module")
def runs(page):
    curves = [page.tune(seed) for seed in SEEDS]
    return {rule: pd.DataFrame(page.judge(c, rule) for c in curves) for rule in ("min", "one_se")}


def test_the_signals_are_kept_but_only_the_one_se_rule_often_keeps_nothing_else(runs):
    least, one_se = runs["min"].mean(), runs["one_se"].mean()
    assert min(least["keeps both signals"], one_se["keeps both signals"]) > 0.97
    assert least["keeps just the signals"] < 0.08
    assert 0.25 < one_se["keeps just the signals"] < 0.5


def test_the_least_error_predicts_better_and_the_one_se_rule_lists_fewer(runs):
    least, one_se = runs["min"].mean(), runs["one_se"].mean()
    assert least["test MSE"] < one_se["test MSE"]
    assert one_se["predictors kept"] < least["predictors kept"] / 2


def test_the_least_error_flatters_and_says_little_of_the_chosen_model(runs):
    flattery = runs["min"]["test MSE"] - runs["min"]["CV error"]
    assert flattery.mean() > 2 * flattery.sem()
    assert abs(runs["min"]["test MSE"].corr(runs["min"]["CV error"])) < 0.25


def test_nesting_adds_back_about_the_flattery(page, runs):
    least = runs["min"]
    nested = pd.Series([page.nested_error(seed) for seed in SEEDS[:30]])
    added = nested - least["CV error"][:30]
    flattery = least["test MSE"] - least["CV error"]
    assert (added > 0).mean() > 0.9
    assert abs(added.mean() - flattery.mean()) < 2 * np.hypot(added.sem(), flattery.sem())
    assert abs(nested.corr(least["test MSE"])) < 0.4
