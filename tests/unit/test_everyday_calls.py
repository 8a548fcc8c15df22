"""Scoring a test set, reading components, and taking a model out of a comparison."""

import itertools
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from by_hand import METHODS, each, random_table
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import islr_helpers as isl


def college(response="Apps"):
    table = isl.load("College")
    return table.drop(columns=response), table[response]


def test_least_squares_equals_statsmodels():
    X, y = college()
    model, fit = isl.least_squares(X, y), sm.OLS(y, sm.add_constant(isl.design_matrix(X, y))).fit()
    assert_allclose([model.intercept, *model.coef], fit.params, rtol=1e-8)
    assert_allclose(model.standardised_coef, model.coef * isl.design_matrix(X, y).std(ddof=0))
    assert str(model).startswith("Least squares: 17 of 17")


@each(METHODS)
def test_errors_pair_each_row_with_its_response(method):
    X, y = random_table(0, n=40, p=6)
    path, test = method(X[10:], y[10:]), slice(0, 7)  # rows labelled as the sizes are
    right = [mean_squared_error(y[test], column) for column in path.predict(X[test]).to_numpy().T]
    assert_allclose(path.error(X[test], y[test]), right)
    assert_allclose(((path.predict(X[test]) - y[test]) ** 2).mean(), right)
    assert_allclose(((y[test] - path.predict(X[test])) ** 2).mean(), right)
    assert_allclose(((np.log(np.exp(path.predict(X[test]))) - y) ** 2).mean(), right)
    assert_allclose((path.predict(X[test]).iloc[:, 1:].sub(y[test]) ** 2).mean(), right[1:])
    assert path.model(path.grid[3]).error(X[test], y[test]) == pytest.approx(right[3])


def test_a_classifier_is_scored_by_deviance_or_by_its_mistakes():
    X, X_test, y, y_test = train_test_split(*college("Private"), random_state=0)
    model = isl.lasso(X, y, family="binomial", grid=[5]).model(5)
    yes = model.predict(X_test)
    assert model.error(X_test, y_test) == pytest.approx(2 * log_loss(y_test, yes))
    assert model.error(X_test, y_test, "error_rate") == ((yes > 0.5) != (y_test == "Yes")).mean()


def test_a_model_predicts_from_the_columns_that_it_uses():
    X, y = college()
    model = isl.forward_stepwise(X, y).model(3)
    assert_allclose(model.predict(X[model.selected[::-1]]), model.predict(X))
    with pytest.raises(ValueError, match=model.selected[0]):
        model.predict(X[model.selected[1:]])


@pytest.mark.parametrize("method", [isl.ridge, isl.lasso, isl.elastic_net], ids=repr)
def test_every_printed_lambda_names_its_model(method):
    path = method(*college())
    for value in path.grid:
        printed = re.search(r"lambda = (\S+):", str(path.model(value)))[1]
        assert path.model(float(printed.replace(",", ""))).at == value


@pytest.mark.parametrize(("n", "p"), [(60, 8), (12, 30)])
def test_components_equal_scikit_learn_s(n, p):
    (X, y), new = random_table(0, n, p), random_table(1, 5, p)[0]
    scaler = StandardScaler().fit(X)
    Z, count = scaler.transform(X), 5
    pca, pls = PCA(count).fit(Z), PLSRegression(count, scale=False).fit(Z, y)
    for method, weights in (isl.pcr, pca.components_.T), (isl.pls, pls.x_rotations_):
        path = method(X, y, grid=range(count + 1))
        weights = weights / np.linalg.norm(weights, axis=0)
        weights *= np.sign((weights * path.loadings).sum().to_numpy())
        assert_allclose(path.loadings, weights, atol=1e-8)
        assert_allclose(path.scores(new), scaler.transform(new) @ weights, atol=1e-8)
        for m in range(1, count + 1):
            share = LinearRegression().fit(Z @ weights[:, :m], Z).score(Z @ weights[:, :m], Z)
            assert path.variance_explained[m] == pytest.approx(share)


def test_tied_components_do_not_look_at_the_response():
    X = np.array(list(itertools.product([-1.0, 1], repeat=5)))
    first, second = (isl.pcr(X, y) for y in np.random.default_rng(0).standard_normal((2, 32)))
    assert_allclose(first.loadings, second.loadings, atol=1e-12)
    assert_allclose(first.loadings, np.eye(5), atol=1e-12)
    assert (first.rss.diff()[1:] < 0).all()


def test_five_methods_on_one_split_of_college():
    X, y = college()
    halves = train_test_split(range(len(y)), test_size=0.5, random_state=0)
    methods = [isl.least_squares, isl.ridge, isl.lasso, isl.pcr, isl.pls]
    result = isl.compare(X, y, cv=halves, methods=methods)

    (X_train, y_train), (X_test, y_test) = ((X.iloc[rows], y.iloc[rows]) for rows in halves)
    design = sm.add_constant(isl.design_matrix(X, y))
    misses = y_test - sm.OLS(y_train, design.loc[X_train.index]).fit().predict(
        design.iloc[halves[1]]
    )
    assert result.table.loc["Least squares", "mse"] == pytest.approx((misses**2).mean())
    assert result.table.loc["Least squares", "se"] == pytest.approx((misses**2).sem())
    for name, (model,) in result.models.items():
        assert result.table.loc[name, "mse"] == pytest.approx(model.error(X_test, y_test))
    assert result.table["components"].dropna().index.sort_values().tolist() == ["PCR", "PLS"]


def test_a_comparison_hands_back_held_out_predictions_and_a_model_of_all_the_rows():
    (X, y), folds = random_table(0, 60, 5), KFold(4, shuffle=True, random_state=0)
    result = isl.compare(X, y, cv=folds, methods=[isl.least_squares, isl.lasso])
    held_out = cross_val_predict(LinearRegression(), X, y, cv=folds)
    assert_allclose(result.predictions["Least squares"], held_out)
    assert_allclose(((result.predictions - y) ** 2).mean()[result.table.index], result.table["mse"])
    tuned = isl.cv_curve(isl.lasso, X, y).select()
    X.iloc[:, 0] = 0.0
    assert_allclose(result.model("Lasso").coef, tuned.coef)
    assert result.model().title.startswith(result.best)


def test_classifiers_are_compared_by_deviance():
    X, y = college("Private")
    X = X[["Outstate", "F.Undergrad", "PhD", "Books"]]
    result = isl.compare(X, y, cv=3, family="binomial")
    assert {"Logistic regression", "Best subset", "Ridge", "Lasso"} < set(result.table.index)
    for name, row in result.table.iterrows():
        yes = result.predictions[name]
        assert row["deviance"] == pytest.approx(2 * log_loss(y, yes))
        assert row["error_rate"] == pytest.approx(((yes > 0.5) != (y == "Yes")).mean())
    assert not result.table.loc["Mean only", "within_noise"]


def polynomials(x, y, grid=None):
    """A method that uses nothing from the package."""
    fits = {degree: np.polynomial.Polynomial.fit(x, y, degree) for degree in grid_or_default(grid)}
    return SimpleNamespace(
        grid=list(fits),
        predict=lambda new: np.column_stack([fit(np.asarray(new)) for fit in fits.values()]),
        model=fits.get,
    )


def grid_or_default(grid):
    return range(1, 6) if grid is None else grid


def test_a_method_of_the_user_s_own_is_tuned_and_decomposed():
    rng = np.random.default_rng(0)
    x = np.linspace(-1, 1, 50)
    y = 3 * x**2 + 0.3 * rng.standard_normal(50)
    curve = isl.cv_curve(polynomials, x, y, cv="loo")
    for degree in curve.grid:
        fit = sm.OLS(y, np.vander(x, degree + 1)).fit()
        assert curve.mean[degree] == pytest.approx((fit.get_influence().resid_press ** 2).mean())
    assert curve.select("one_se").degree() == 2

    table = isl.bias_variance(polynomials, isl.RegressionProblem(np.square, x, 1.0), repeats=400)
    assert_allclose(table["variance"], (np.arange(1, 6) + 1) / 50, rtol=0.15)


def test_a_wrapper_gets_the_family_through_its_options():
    def wrapper(X, y, grid=None, **options):
        return isl.lasso(X, y, grid=grid, **options)

    X, y = random_table(0)
    curves = [
        isl.cv_curve(method, X, (y > y.median()) * 1, family="binomial", grid=[1, 5])
        for method in (wrapper, isl.lasso)
    ]
    assert_allclose(curves[0].mean, curves[1].mean, rtol=1e-6)


def test_a_design_matrix_has_every_declared_level_whichever_rows_it_gets():
    X = pd.DataFrame({"kind": pd.Categorical([*"aabbcc"]), "size": [1, 4, 2, 8, 5, 7]})
    y = pd.Series([3.0, 1, 4, 1, 5, 9])
    for rows in slice(0, 4), slice(2, 6):
        assert isl.design_matrix(X[rows], y[rows]).equals(isl.design_matrix(X, y)[rows])


def test_a_simulation_hands_scikit_learn_the_columns_names():
    X = pd.DataFrame(scale(np.random.default_rng(0).normal(size=(40, 2))), columns=["a", "b"])
    model = make_pipeline(make_column_transformer(("passthrough", ["a"])), Ridge(alpha=40))
    problem = isl.RegressionProblem(lambda table: 2 * table["a"], X, 0.01)
    table = isl.bias_variance({"a only": model}, problem, repeats=10)
    assert table["squared_bias"].item() == pytest.approx(1, rel=0.01)  # the slope of 2 is halved
