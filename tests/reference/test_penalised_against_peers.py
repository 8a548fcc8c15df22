"""Penalised fits against glmnet's stored answers, and against scikit-learn."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale

import islr_helpers as isl

families = pytest.mark.parametrize("family", ["gaussian", "binomial"])
methods = pytest.mark.parametrize("name", ["ridge", "lasso", "elastic_net"])


def stored(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text())


@pytest.fixture(scope="module", params=["tall", "wide"])
def r(request):
    return stored(request.param)


def table(r, family="gaussian"):
    return np.array(r["x"]), np.array(r["y"][family])


def converted(value, name, l1_ratio, **scales):
    """The penalty and the mixing, whichever the method."""
    if name == "elastic_net":
        return isl.convert_lambda(value, name, l1_ratio=l1_ratio, **scales)
    return isl.convert_lambda(value, name, **scales), l1_ratio


def options_from_glmnet(r, name, family):
    fit, y = r[family][name], r["y"][family]
    grid, l1_ratio = converted(
        fit["lambda"], name, fit["alpha"], source="glmnet", y=y, family=family
    )
    return {"grid": grid, "family": family} | ({"l1_ratio": l1_ratio} if 0 < l1_ratio < 1 else {})


def assert_same_models(path, X, expected):
    """The same zeros, and the rest to 1e-6 of each model's largest standardised coefficient."""
    expected = np.array(expected)
    assert_array_equal(path.coef != 0, expected[:, 1:] != 0)
    slopes = expected[:, 1:] * X.std(axis=0)
    size = np.abs(slopes).max(axis=1, keepdims=True).clip(min=1e-3)
    assert_allclose(path.standardised_coef / size, slopes / size, rtol=0, atol=1e-6)
    assert_allclose(path.intercept, expected[:, 0], rtol=1e-6, atol=1e-6)


@families
@methods
def test_fits_equal_glmnet_s(r, name, family):
    X, y = table(r, family)
    path = getattr(isl, name)(X, y, **options_from_glmnet(r, name, family))
    assert_same_models(path, X, r[family][name]["coef"])


@families
@methods
def test_unequal_folds_count_by_their_rows_as_in_cv_glmnet(r, name, family):
    options, folds = options_from_glmnet(r, name, family), PredefinedSplit(r["folds"])
    curve = isl.cv_curve(getattr(isl, name), *table(r, family), cv=folds, **options)
    assert_allclose(curve.mean, r[family][name]["cv_mean"], rtol=1e-6)
    assert_allclose(curve.se, r[family][name]["cv_se"], rtol=1e-6)


@families
@methods
def test_lambda_converts_back_to_glmnet_s(r, name, family):
    fit, options = r[family][name], options_from_glmnet(r, name, family)
    l1_ratio, y = options.get("l1_ratio", fit["alpha"]), r["y"][family]
    back = converted(options["grid"], name, l1_ratio, target="glmnet", y=y, family=family)
    assert_allclose(back[0], fit["lambda"])
    assert_allclose(back[1], fit["alpha"])


def test_relaxed_lasso_equals_glmnet_s_at_each_gamma(r):
    (X, y), fit = table(r), r["relaxed_lasso"]
    grid = isl.convert_lambda(fit["lambda"], "relaxed_lasso", source="glmnet", y=y)
    for gamma, expected in zip(fit["gamma"], fit["coef"], strict=True):
        assert_same_models(isl.relaxed_lasso(X, y, grid=grid, gamma=gamma), X, expected)


@families
def test_least_squares_equals_glm(family):
    r = stored("tall")
    model = isl.least_squares(*table(r, family), family=family)
    assert_allclose([model.intercept, *model.coef], r["least_squares"][family], rtol=1e-6)


@pytest.mark.parametrize("l1_ratio", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("penalty", [3, 100])
def test_elastic_net_equals_scikit_learn_s(r, penalty, l1_ratio):
    X, y = table(r)
    alpha, mixing = converted(penalty, "elastic_net", l1_ratio, target="sklearn", y=y)
    peer = ElasticNet(alpha, l1_ratio=mixing, tol=1e-13, max_iter=100_000).fit(scale(X), y)
    ours = isl.elastic_net(X, y, grid=[penalty], l1_ratio=l1_ratio).standardised_coef.iloc[0]
    assert_allclose(ours, peer.coef_, rtol=0, atol=1e-6 * np.abs(peer.coef_).max())


@pytest.mark.parametrize(("name", "l1_ratio"), [("ridge", 0), ("lasso", 1), ("elastic_net", 0.5)])
def test_logistic_fits_equal_scikit_learn_s_at_the_converted_c(r, name, l1_ratio):
    X, y = table(r, "binomial")
    C, mixing = converted(8, name, l1_ratio, target="sklearn", y=y, family="binomial")
    peer = LogisticRegression(C=C, l1_ratio=mixing, solver="saga", tol=1e-11, max_iter=100_000)
    if tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 8):
        peer.set_params(penalty="elasticnet")
    expected = peer.set_params(random_state=0).fit(scale(X), y).coef_[0]
    method = partial(isl.elastic_net, l1_ratio=l1_ratio)
    ours = method(X, y, grid=[8], family="binomial").standardised_coef.iloc[0]
    assert_allclose(ours, expected, rtol=0, atol=1e-6 * np.abs(expected).max())
    back = converted(C, name, mixing, source="sklearn", y=y, family="binomial")
    assert_allclose(back, [8, l1_ratio])
