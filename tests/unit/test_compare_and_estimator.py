"""compare against a plain nested loop, and PathRegressor inside scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from by_hand import METHODS, assert_close, each, fold_pairs, homes, random_table
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import islr_helpers as isl

TITLES = [
    "Best subset", "Forward stepwise", "Backward stepwise", "Hybrid stepwise",
    "Ridge", "Lasso", "PCR", "PLS",
]  # fmt: skip


@pytest.mark.parametrize("rule", ["min", "one_se"])
def test_compare_equals_a_plain_nested_loop(rule):
    (X, y), folds = random_table(0, 51, 7, mixing=2), KFold(3, shuffle=True, random_state=0)
    errors, sizes = [], []
    for train, test in folds.split(X):
        seen = X.iloc[train], y.iloc[train]
        models = {
            title: isl.cv_curve(method, *seen, seed=4).select(rule)
            for title, method in zip(TITLES, METHODS, strict=True)
        }
        sizes.append({title: len(model.selected) for title, model in models.items()})
        sizes[-1] |= {"Least squares": 7, "Mean only": 0}
        models["Least squares"] = LinearRegression().fit(*seen)
        guesses = {title: model.predict(X.iloc[test]) for title, model in models.items()}
        guesses["Mean only"] = seen[1].mean()
        errors.append({title: np.mean((y.iloc[test] - g) ** 2) for title, g in guesses.items()})

    result, errors = isl.compare(X, y, cv=folds, rule=rule, seed=4), pd.DataFrame(errors)
    table = result.table.loc[errors.columns]
    assert len(result.table) == 10
    assert_allclose(result.fold_errors[errors.columns], errors)
    assert_allclose(table["mse"], errors.mean())
    assert_allclose(table["se"], errors.sem())
    assert_allclose(table["size"], pd.DataFrame(sizes).median())
    assert result.table["mse"].is_monotonic_increasing
    assert errors.mean()[result.best] == pytest.approx(errors.mean().min())


def test_compare_on_wide_noise_skips_with_reasons_and_finds_nothing():
    result = isl.compare(*random_table(0, 30, 100, signals=0), cv=3)
    assert set(result.skipped) == {"Best subset", "Backward stepwise", "Least squares"}
    assert len(result.table) == 7
    assert result.table.loc["Mean only", "within_noise"]
    assert "p >= n - 1" in repr(result)


@pytest.mark.parametrize("p", [5, 6, 7, 8, 9])
def test_compare_where_the_folds_are_about_as_short_as_the_table_is_wide(p):
    result = isl.compare(*random_table(0, 12, p), cv=4)
    assert ("Least squares" in result.skipped) == (p >= 8)
    assert ("Backward stepwise" in result.skipped) == (p >= 7)
    assert np.isfinite(result.fold_errors).all(axis=None)


def test_compare_ignores_units_redundant_columns_and_a_rare_level():
    X, y = homes()
    X.loc[7, "town"] = "York"
    awkward = X.assign(area=X["area"] * 1e-8, rooms=X["rooms"] + 1e9, one=1)
    assert_allclose(
        isl.compare(awkward, y, cv=3).fold_errors, isl.compare(X, y, cv=3).fold_errors, 1e-5
    )


def test_compare_calls_every_exact_fit_a_tie():
    X, _ = random_table(0)
    table = isl.compare(X, X["v0"].to_numpy() - X["v3"].to_numpy(), cv=3).table
    assert table.loc[["Best subset", "Least squares", "PCR"], "within_noise"].all()
    assert table.loc["Best subset", "size"] == 2


def test_compare_does_not_depend_on_the_number_of_processes():
    X, y = homes()
    assert_allclose(
        isl.compare(X, y, cv=2, n_jobs=2).table["mse"], isl.compare(X, y, cv=2).table["mse"]
    )


@pytest.mark.parametrize(
    "estimator",
    [
        isl.PathRegressor(),
        isl.PathRegressor(isl.pls, cv=3),
        isl.PathRegressor(isl.forward_stepwise, "bic"),
        isl.PathClassifier(),
        isl.PathClassifier(isl.ridge, cv=3),
    ],
    ids=["default", "pls", "bic", "classifier", "ridge classifier"],
)
def test_check_estimator(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@each(METHODS)
def test_the_estimator_equals_cv_curve_and_survives_pickling(method):
    X, y = homes()
    fitted = clone(isl.PathRegressor(method, rule="one_se", cv=4, seed=2)).fit(X, y)
    fitted = pickle.loads(pickle.dumps(fitted))
    model = isl.cv_curve(method, X, y, cv=4, seed=2).select("one_se")
    assert_close(fitted.predict(X), model.predict(X))
    town = max(model.coef.filter(like="town"), key=abs)
    expected = [model.intercept, *model.coef[["area", "rooms"]], town, model.coef["garden"]]
    assert_close([fitted.intercept_, *fitted.coef_], expected)
    assert fitted.feature_names_in_.tolist() == list(X)
    assert fitted.get_params()["method"] is method


def test_the_estimator_gives_a_new_level_the_average_effect():
    X, y = homes()
    fitted, row = isl.PathRegressor(isl.ridge).fit(X, y), X.iloc[[0]]
    in_each_row_s_town = fitted.predict(pd.concat([row.assign(town=town) for town in X["town"]]))
    assert fitted.predict(row.assign(town="York")) == pytest.approx([in_each_row_s_town.mean()])


@pytest.mark.parametrize(
    "form",
    [
        lambda y: y.astype(pd.CategoricalDtype(["yes", "no"])),
        lambda y: y.astype(pd.CategoricalDtype(["yes", "no"])).to_frame(),
        lambda y: pl.Series("y", y.tolist(), pl.Enum(["yes", "no"])),
        lambda y: y.replace("yes", " yes"),
    ],
)
def test_the_classifier_s_classes_are_sorted_however_they_come(form):
    X, y = random_table(0)
    y = (y > y.median()).map({True: "yes", False: "no"})
    plain, other = (isl.PathClassifier(grid=[1]).fit(X, labels) for labels in (y, form(y)))
    assert [label.strip() for label in other.predict(X)] == plain.predict(X).tolist()
    sign = 1 if other.classes_[1] == "yes" else -1
    assert_close(other.predict_proba(X)[:, ::sign], plain.predict_proba(X), 1e-6)
    assert_close(sign * other.coef_, plain.coef_, 1e-6)


def test_a_rare_level_survives_cross_val_score():
    X, y = homes()
    X["kind"] = ["rare", *np.resize(["a", "b"], len(X) - 1)]
    assert (cross_val_score(isl.PathRegressor(), X, y, cv=3) > 0.5).all()


def test_select_from_model_keeps_the_columns_that_the_model_uses():
    credit = isl.load("Credit")
    X, y = credit[["Ethnicity", "Income", "Rating", "Student"]], credit["Balance"]
    selector = SelectFromModel(isl.PathRegressor(isl.best_subset, "bic"), threshold=1e-9).fit(X, y)
    assert selector.get_feature_names_out().tolist() == ["Income", "Rating", "Student"]


def test_results_survive_pickling():
    X, y = homes()
    curve = isl.cv_curve(isl.best_subset, X, y)
    results = curve, curve.path, curve.select("min"), isl.compare(X, y, cv=2)
    assert repr(pickle.loads(pickle.dumps(results))) == repr(results)


def test_cross_val_score_and_grid_search_on_text_columns():
    (X, y), folds = homes(), fold_pairs(48)
    expected = {isl.best_subset: [], isl.backward_stepwise: []}
    for method, scores in expected.items():
        for train, test in folds:
            model = method(X.iloc[train], y.iloc[train]).select("bic")
            scores.append(-np.mean((y.iloc[test] - model.predict(X.iloc[test])) ** 2))
    options = {"cv": folds, "scoring": "neg_mean_squared_error", "error_score": "raise"}
    estimator = isl.PathRegressor(isl.best_subset, "bic")
    assert_allclose(cross_val_score(estimator, X, y, **options), expected[isl.best_subset])
    pipeline = make_pipeline(FunctionTransformer(), estimator)
    search = GridSearchCV(pipeline, {"pathregressor__method": list(expected)}, **options).fit(X, y)
    assert_allclose(search.cv_results_["mean_test_score"], np.mean(list(expected.values()), axis=1))


def test_scaling_in_a_pipeline_changes_nothing():
    X, y = random_table(0)
    pipeline = make_pipeline(StandardScaler(), isl.PathRegressor()).fit(X, y)
    assert_close(pipeline.predict(X), isl.PathRegressor().fit(X, y).predict(X))


def test_the_estimator_s_refusals():
    X, y = homes()
    with pytest.raises(NotFittedError):
        isl.PathRegressor().predict(X)
    with pytest.raises(ValueError, match="subset paths only"):
        isl.PathRegressor(isl.lasso, "bic").fit(X, y)
    with pytest.raises(ValueError, match=r"rule must be one of.*'one_se'"):
        isl.PathRegressor(rule="best").fit(X, y)
