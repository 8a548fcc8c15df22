"""The peers from PyPI. Each imports its library when it runs, so that a missing one is reported."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from math import comb
from typing import Any

import numpy as np

from .data import fold_numbers, fold_pairs, standardised
from .timing import Timed, timed


def _timed(call: Callable[[], Any]) -> Timed:
    # A peer's notes and warnings would break up the table; its answer is checked instead.
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        return timed(call, warm_up=False)


def lasso_cv(X: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> Timed:
    from sklearn.linear_model import LassoCV

    model, Z = LassoCV(alphas=alphas, cv=fold_pairs(len(y))), standardised(X)
    return _timed(lambda: model.fit(Z, y).mse_path_.mean(axis=1))


def lasso_lars_cv(X: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> Timed:
    """It takes no grid, so its curve is read off at ours afterwards."""
    from sklearn.linear_model import LassoLarsCV

    model, Z = LassoLarsCV(cv=fold_pairs(len(y))), standardised(X)
    seconds = _timed(lambda: model.fit(Z, y)).seconds
    return Timed(seconds, np.interp(alphas, model.cv_alphas_, model.mse_path_.mean(axis=1)))


def ikpls_cv(X: np.ndarray, y: np.ndarray, largest: int, algorithm: int, fast: bool) -> Timed:
    from ikpls import numpy as plain
    from ikpls.fast_cross_validation import numpy as quick

    def mse(truth: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return ((truth - predictions) ** 2).mean(axis=(1, 2))

    model, folds = (quick if fast else plain).PLS(algorithm, scale_Y=False), fold_numbers(len(y))
    seconds, errors = _timed(
        lambda: model.cross_validate(X, y[:, None], largest, folds, mse, n_jobs=1, verbose=0)
    )
    return Timed(seconds, np.mean(list(errors.values()), axis=0))


def knn_each_k(X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray) -> Timed:
    from sklearn.neighbors import KNeighborsClassifier

    models = [KNeighborsClassifier(k, algorithm="brute") for k in range(1, 101)]
    return _timed(lambda: [np.mean(m.fit(X, y).predict(X_test) != y_test) for m in models])


def knn_one_search(X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray) -> Timed:
    from sklearn.neighbors import NearestNeighbors

    def errors() -> np.ndarray:
        search = NearestNeighbors(n_neighbors=100, algorithm="brute").fit(X)
        votes = y[search.kneighbors(X_test, return_distance=False)].cumsum(axis=1)
        return ((2 * votes > np.arange(1, 101)) != y_test[:, None]).mean(axis=0)

    return _timed(errors)


def mlxtend_exhaustive(X: np.ndarray, y: np.ndarray, largest: int) -> Timed:
    """Search the sizes up to `largest`, and scale the time up to all the subsets."""
    from mlxtend.feature_selection import ExhaustiveFeatureSelector
    from sklearn.linear_model import LinearRegression

    search = ExhaustiveFeatureSelector(
        LinearRegression(), 1, largest, print_progress=False, scoring="r2", cv=0
    )
    Z, p, sizes = standardised(X), X.shape[1], range(1, largest + 1)
    seconds, fits = _timed(lambda: search.fit(Z, y).subsets_.values())
    best = [max(f["avg_score"] for f in fits if len(f["feature_idx"]) == d) for d in sizes]
    return Timed(seconds * (2**p - 1) / sum(comb(p, d) for d in sizes), best)


def mlxtend_forward(X: np.ndarray, y: np.ndarray) -> Timed:
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.linear_model import LinearRegression

    search = SequentialFeatureSelector(LinearRegression(), X.shape[1], scoring="r2", cv=0)
    Z = standardised(X)
    return _timed(lambda: [fit["avg_score"] for fit in search.fit(Z, y).subsets_.values()])
