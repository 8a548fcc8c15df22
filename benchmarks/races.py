"""For each task: our public call, and its peers on the same data, folds and grid."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import islr_helpers as isl

from . import python_peers, r_peers
from .data import Source, fold_pairs, numbers, standardised
from .race import Race
from .timing import Timed

SEARCHES = {
    "exhaustive": isl.best_subset,
    "forward": isl.forward_stepwise,
    "backward": isl.backward_stepwise,
}
# glmnet and scikit-learn stop early, and tie their penalty to each fold's size or scale the
# predictors only once. So their curves are near ours, not equal; tests/reference is exact.
PENALTY_TOLERANCE = 0.02


def subsets(source: Source, method: str, largest: int | None = None, ordered: bool = False) -> Race:
    X, y = source.make()
    size, grid = (largest, range(largest + 1)) if largest else (X.shape[1], None)
    run = partial(r_peers.run, "leaps", "subsets", *numbers(X, y), method=method, largest=size)
    orders = {"leaps, columns ordered by t": "t", "leaps, columns in forward order": "forward"}
    peers: dict[str, Callable[[], Timed]] = {
        name: partial(run, order=order)
        for name, order in (orders if ordered else {"leaps": "given"}).items()
    }
    return Race(partial(SEARCHES[method], X, y, grid=grid), lambda path: path.rss, peers)


def subsets_cv(source: Source) -> Race:
    X, y = source.make()
    ours = partial(isl.cv_curve, isl.best_subset, X, y, cv=fold_pairs(len(y)))
    peer = partial(r_peers.run, "leaps", "subsets_cv", *numbers(X, y))
    return Race(ours, lambda curve: curve.mean.iloc[1:], {"leaps in a loop": peer})


def _default_grid(X: np.ndarray, y: np.ndarray, ratio: float) -> np.ndarray:
    """The lasso grid that glmnet and scikit-learn would choose, on their own scale."""
    top = np.abs(standardised(X).T @ (y - y.mean())).max() / len(y)
    return np.geomspace(top, ratio * top, 100)


def glmnet_cv(source: Source, method: str, threshold: float = 1e-7) -> Race:
    X, y = source.make()
    matrix, values = numbers(X, y)
    grid = _default_grid(matrix, values, 1e-2 if len(y) < X.shape[1] else 1e-4)
    grid *= 1000 if method == "ridge" else 1
    lambdas = 0.9 * isl.convert_lambda(grid, method, source="glmnet", y=y)  # 90% of rows train
    options = {"alpha": int(method == "lasso"), "grid": grid.tolist(), "threshold": threshold}
    peer = partial(r_peers.run, "glmnet", "glmnet_cv", matrix, values, **options)
    ours = partial(isl.cv_curve, getattr(isl, method), X, y, cv=fold_pairs(len(y)), grid=lambdas)
    name = f"cv.glmnet, threshold {threshold:g}"
    return Race(ours, lambda curve: curve.mean, {name: peer}, PENALTY_TOLERANCE)


def sklearn_lasso_cv(source: Source) -> Race:
    X, y = source.make()
    matrix, values = numbers(X, y)
    alphas = _default_grid(matrix, values, 1e-3)
    lambdas = 0.9 * isl.convert_lambda(alphas, "lasso", source="sklearn", y=y)
    peers: dict[str, Callable[[], Timed]] = {
        "LassoLarsCV": partial(python_peers.lasso_lars_cv, matrix, values, alphas),
        "LassoCV": partial(python_peers.lasso_cv, matrix, values, alphas),
    }
    ours = partial(isl.cv_curve, isl.lasso, X, y, cv=fold_pairs(len(y)), grid=lambdas)
    return Race(ours, lambda curve: curve.mean, peers, PENALTY_TOLERANCE)


def pcr_cv(source: Source) -> Race:
    X, y = source.make()
    folds = fold_pairs(len(y))
    largest = min(X.shape[1], min(len(train) for train, _ in folds) - 1)
    peer = partial(r_peers.run, "pls", "pcr_cv", *numbers(X, y), largest=largest)
    ours = partial(isl.cv_curve, isl.pcr, X, y, cv=folds)
    return Race(ours, lambda curve: curve.mean.iloc[1:], {"pls": peer})


def pls_cv(source: Source, largest: int) -> Race:
    X, y = source.make()
    peer = partial(python_peers.ikpls_cv, *numbers(X, y), largest)
    # Algorithm 2 forms a p x p matrix, which pays only on tall data.
    peers: dict[str, Callable[[], Timed]] = {
        f"ikpls, algorithm {algorithm}{', fast CV' * fast}": partial(peer, algorithm, fast)
        for algorithm in ((1, 2) if len(y) > X.shape[1] else (1,))
        for fast in (False, True)
    }
    ours = partial(isl.cv_curve, isl.pls, X, y, cv=fold_pairs(len(y)), grid=range(largest + 1))
    # Once the fit has converged, ikpls builds components from rounding noise and drifts away.
    compared = slice(30) if len(y) < X.shape[1] else slice(None)
    return Race(ours, lambda curve: curve.mean.iloc[1:], peers, compared=compared)


def knn(one_search: bool = False) -> Race:
    problem = isl.MixtureProblem()
    (X, y), (X_test, y_test) = problem.sample(200), problem.sample(5000)
    both = np.vstack([X, X_test]), np.append(y, y_test)
    peers: dict[str, Callable[[], Timed]] = {
        "class::knn for each K": partial(r_peers.run, "class", "knn", *both, train=len(y)),
        "scikit-learn for each K": partial(python_peers.knn_each_k, X, y, X_test, y_test),
    }
    if one_search:
        by_hand = partial(python_peers.knn_one_search, X, y, X_test, y_test)
        peers = {"one scikit-learn search, votes in numpy": by_hand}

    ours = partial(isl.knn_errors, pd.DataFrame(X), y, pd.DataFrame(X_test), y_test)
    # Only odd K is compared, as each program breaks a tied vote its own way. class::knn also
    # counts distances within 1e-4 as equal, which moves a point or two in 5,000.
    return Race(ours, lambda errors: errors, peers, 0.01, compared=slice(0, None, 2))
