"""Agreement with the answers that make_answers.R stored."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, Lasso, Ridge
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import islr_helpers as isl

SEARCHES = ["best_subset", "forward_stepwise", "backward_stepwise"]
TOLERANCES = dict.fromkeys(SEARCHES, 1e-9) | dict(ridge=1e-6, lasso=1e-6, pcr=1e-8, pls=1e-8)


def stored(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text())


@pytest.fixture(scope="module", params=[("Credit", "Balance"), ("Hitters", "Salary")], ids=min)
def case(request):
    name, response = request.param
    table = isl.load(name).dropna()
    return table.drop(columns=response), table[response], stored(name)


def with_intercept(path):
    return np.column_stack([path.intercept, path.coef])


def test_dummies_are_those_of_model_matrix(case):
    X, y, r = case
    assert [name.replace("_", "") for name in isl.design_matrix(X, y)] == r["columns"]


@pytest.mark.parametrize("name", TOLERANCES)
def test_fits(case, name):
    X, y, r = case
    path = getattr(isl, name)(X, y, grid=r[name]["grid"])
    assert_allclose(path.grid, r[name]["grid"])
    assert_allclose(with_intercept(path), r[name]["coef"], rtol=TOLERANCES[name])
    assert_allclose(path.rss, r[name]["rss"], rtol=1e-9)
    rows = np.column_stack([np.ones(len(y)), isl.design_matrix(X, y)])
    fitted = rows @ np.transpose(r[name]["coef"])
    assert_allclose(path.predict(X), fitted, rtol=0, atol=1e-8 * y.std())


@pytest.mark.parametrize("name", SEARCHES)
def test_chosen_sets_at_every_size(case, name):
    X, y, r = case
    path = getattr(isl, name)(X, y)
    assert path.grid.tolist() == list(range(len(r["columns"]) + 1))
    assert_array_equal(path.coef.iloc[1:] != 0, np.array(r[name]["coef"])[:, 1:] != 0)


@pytest.mark.parametrize("name", TOLERANCES)
def test_cross_validation_on_fixed_folds(case, name):
    X, y, r = case
    folds = PredefinedSplit(r["folds"])
    curve = isl.cv_curve(getattr(isl, name), X, y, cv=folds, grid=r[name]["grid"])
    assert_allclose(curve.mean, r[name]["cv_mean"], rtol=1e-8)
    assert_allclose(curve.se, r[name]["cv_se"], rtol=1e-8)


@pytest.mark.parametrize("name", SEARCHES)
def test_criteria_convert_to_those_of_leaps(case, name):
    X, y, r = case
    table = getattr(isl, name)(X, y).criteria().iloc[1:]
    n, d, leaps = len(y), table.index.to_numpy(), r[name]
    sigma2 = leaps["rss"][-1] / (n - d[-1] - 1)
    assert_allclose(table["r2"], leaps["rsq"], rtol=1e-9)
    assert_allclose(table["adj_r2"], leaps["adjr2"], rtol=1e-9)
    assert_allclose(n * table["cp"] / sigma2 + 2 - n, leaps["cp"], rtol=1e-9)
    assert_array_equal(table["aic"], table["cp"])
    rss = n * table["bic"] - np.log(n) * d * sigma2
    assert_allclose(n * np.log(rss / (n * y.var(ddof=0))) + (d + 1) * np.log(n), leaps["bic"], 1e-9)


@pytest.mark.parametrize("key", ["ridge_glmnet", "lasso_glmnet", "lasso_lars"])
def test_lambda_converted_from_r_gives_the_same_fit(case, key):
    X, y, r = case
    method, program = key.split("_")
    grid = isl.convert_lambda(r[key]["lambda"], method, source=program, y=y)
    assert_allclose(with_intercept(getattr(isl, method)(X, y, grid=grid)), r[key]["coef"], 1e-6)
    assert_allclose(isl.convert_lambda(grid, method, target=program, y=y), r[key]["lambda"])


@pytest.mark.parametrize(
    ("method", "target", "model"),
    [
        ("ridge", "sklearn", Ridge()),
        # A trace of L1 keeps scikit-learn's test of convergence meaningful.
        ("ridge", "elasticnet", ElasticNet(l1_ratio=1e-9, tol=1e-10, max_iter=100_000)),
        ("lasso", "sklearn", Lasso(tol=1e-13, max_iter=100_000)),
        ("lasso", "elasticnet", ElasticNet(l1_ratio=1, tol=1e-13, max_iter=100_000)),
    ],
)
def test_lambda_converted_for_scikit_learn_gives_the_same_fit(case, method, target, model):
    X, y, _ = case
    model.set_params(alpha=isl.convert_lambda(900, method, target=target, y=y))
    pipeline = make_pipeline(StandardScaler(), model).fit(isl.design_matrix(X, y), y)
    ours = getattr(isl, method)(X, y, grid=[900]).standardised_coef.iloc[0]
    assert_allclose(ours, pipeline[-1].coef_, rtol=0, atol=1e-6 * ours.abs().max())


@pytest.mark.parametrize("name", ["pcr", "pls"])
def test_share_of_the_predictors_that_the_components_explain(case, name):
    X, y, r = case
    shares = getattr(isl, name)(X, y).variance_explained
    assert_allclose(shares, [0, *r[name]["explained"]], rtol=1e-8)


def test_smoothing_spline_with_repeated_x():
    auto, r = isl.load("Auto"), stored("Auto")
    splines = isl.smoothing_spline(auto["horsepower"].to_numpy(), auto["mpg"], grid=r["df"])
    # R builds its penalty with 0.333 for a third, so it agrees only to about four digits.
    assert_allclose(splines.predict(r["at"]), r["predictions"], rtol=5e-4)
