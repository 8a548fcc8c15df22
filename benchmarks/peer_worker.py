"""The peers from PyPI. This also runs in adelie's environment, so it imports little at the top.

Each task returns the call to time, and a function from that call's result to the answer. A tuned
model's answer is its intercept, its coefficients in the original units, and the weights l1 and l2
in: (RSS or deviance) / 2n + l1 * sum |b| + l2 * sum b^2 / 2, for standardised predictors.
"""

import io
import json
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import metadata
from typing import Any

import numpy as np

from .timing import timed

Task = tuple[Callable[[], Any], Callable[[Any], Any]]


def _model(scaler: Any, intercept: Any, coef: Any, penalty: float, l1_ratio: float) -> dict:
    slopes = np.ravel(coef) / scaler.scale_
    return {
        "intercept": np.ravel(intercept)[0] - slopes @ scaler.mean_,
        "coef": slopes.tolist(),
        "l1": penalty * l1_ratio,
        "l2": penalty * (1 - l1_ratio),
    }


def tune_sklearn(X: np.ndarray, y: np.ndarray, l1_ratio: float, family: str) -> Task:
    from sklearn import linear_model
    from sklearn.preprocessing import StandardScaler

    if family == "binomial":
        # The default solver has no L1 penalty, and the default score is not the deviance.
        model = linear_model.LogisticRegressionCV(
            cv=10, l1_ratios=[l1_ratio], solver="liblinear", scoring="neg_log_loss", random_state=0
        )
    elif l1_ratio:
        model = linear_model.ElasticNetCV(cv=10, l1_ratio=l1_ratio)  # at 1, this is LassoCV
    else:
        model = linear_model.RidgeCV(cv=10)
    scaler = StandardScaler()

    def answer(fit: Any) -> dict:
        if family == "binomial":
            penalty = 1 / (np.ravel(fit.C_)[0] * len(y))
        else:
            penalty = fit.alpha_ if l1_ratio else fit.alpha_ / len(y)
        return _model(scaler, fit.intercept_, fit.coef_, penalty, l1_ratio)

    return lambda: model.fit(scaler.fit_transform(X), y), answer


def tune_adelie(X: np.ndarray, y: np.ndarray, l1_ratio: float, family: str) -> Task:
    import adelie
    from sklearn.preprocessing import StandardScaler

    scaler, options = StandardScaler(), {"alpha": l1_ratio, "progress_bar": False}

    def call() -> Any:
        Z, glm = np.asfortranarray(scaler.fit_transform(X)), getattr(adelie.glm, family)(y)
        return adelie.cv_grpnet(Z, glm, n_folds=10, seed=0, **options).fit(Z, glm, **options)

    def answer(fit: Any) -> dict:
        return _model(scaler, fit.intercepts[-1], fit.betas[-1].toarray(), fit.lmdas[-1], l1_ratio)

    return call, answer


def ridge_loo(X: np.ndarray, y: np.ndarray, grid: list[float], mode: str) -> Task:
    from sklearn.linear_model import RidgeCV
    from sklearn.preprocessing import scale

    model = RidgeCV(grid, gcv_mode=mode, store_cv_results=True)
    return lambda: model.fit(scale(X), y), lambda fit: fit.cv_results_.mean(axis=0).tolist()


def pls_cv(X: np.ndarray, y: np.ndarray, largest: int, algorithm: int, fast: bool) -> Task:
    from ikpls import numpy as plain
    from ikpls.fast_cross_validation import numpy as quick

    def mse(truth: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return ((truth - predictions) ** 2).mean(axis=(1, 2))

    model = (quick if fast else plain).PLS(algorithm, scale_Y=False)
    rows, folds = np.ascontiguousarray(X), np.arange(len(y)) % 10
    return (
        lambda: model.cross_validate(rows, y[:, None], largest, folds, mse, n_jobs=1, verbose=0),
        lambda errors: np.mean(list(errors.values()), axis=0).tolist(),
    )


TASKS: dict[tuple[str, str], Callable[..., Task]] = {
    ("scikit-learn", "tune"): tune_sklearn,
    ("adelie", "tune"): tune_adelie,
    ("scikit-learn", "ridge_loo"): ridge_loo,
    ("ikpls", "pls_cv"): pls_cv,
}


def serve() -> None:
    for job in map(json.loads, sys.stdin):
        table = np.fromfile(job["file"]).reshape(-1, job["n"]).T
        task = TASKS[job["package"], job["task"]]
        call, answer = task(table[:, :-1], table[:, -1], **job["options"])
        print(json.dumps(metadata.version(job["package"])), flush=True)
        # A peer's notes and warnings would break up the table; its answer is checked instead.
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            seconds, result = timed(call)
        print(json.dumps({"seconds": seconds, "answer": answer(result)}), flush=True)


if __name__ == "__main__":
    serve()
