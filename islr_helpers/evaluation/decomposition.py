"""Measure bias and variance by refitting on many training sets."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..data.simulated import RegressionProblem
from ..methods.base import Refit
from ..methods.own import read_method
from ..solvers.sample import Sample
from ..support import arguments
from ..support.parallel import repeat
from ..support.threads import one_blas_thread
from ..tables import prepare

FITS_PER_JOB = 10


@one_blas_thread()
def bias_variance(
    method: Any,
    problem: RegressionProblem,
    *,
    grid: Any = None,
    test_points: str = "fixed",
    repeats: int = 200,
    n_test: int = 1000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Split the expected test MSE into squared bias, variance and noise, along a path.

    Each repeat keeps the problem's training points and draws new noise.

    Parameters
    ----------
    method : function or dict
        A method as for `cv_curve`; or a function that turns one value of `grid` into a
        scikit-learn regressor; or a dict of scikit-learn regressors. Those get the encoded
        predictors, with their names if the problem holds a table.
    problem : RegressionProblem
    grid : list, optional
        By default, the grid that a path method chooses for one training set.
    test_points : {"fixed", "fresh"}
        Test at the training points, with new noise, or at `n_test` new points.
    repeats : int
        The number of training sets.
    seed : int
        Decides the noise and the fresh points.
    n_jobs : int, optional
        The number of processes, as in joblib. It does not change the result.

    Returns
    -------
    DataFrame
        Indexed by the grid: ``squared_bias``, ``variance``, ``noise``, their sum ``test_mse``,
        and the mean ``train_mse``.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> table = isl.bias_variance(isl.smoothing_spline, isl.curve_problem(), grid=[2, 6, 25])
    >>> float(table["test_mse"].idxmin())
    6.0
    """
    arguments.check_choice("test_points", test_points, ["fixed", "fresh"])
    arguments.check_count("repeats", repeats, 2)
    arguments.check_count("n_test", n_test, 1)
    if not isinstance(problem, RegressionProblem):
        raise ValueError(
            "problem must be a RegressionProblem, such as isl.sim_a(): f must be known."
        )
    X, y = problem.sample(seed=seed)
    test_X = X if test_points == "fixed" else problem.sample(n_test, seed=seed)[0]
    index, fit = _fitter(method, X, y, test_X, grid)

    truth, streams = problem.truth(test_X), np.random.default_rng(seed).spawn(repeats)
    starts = range(0, repeats, FITS_PER_JOB)
    jobs = [(fit, problem, truth, streams[start : start + FITS_PER_JOB]) for start in starts]
    error, squared, train_mse = 0.0, 0.0, 0.0
    for sums in repeat(_sum_errors, jobs, "Simulating", n_jobs):
        error, squared, train_mse = error + sums[0], squared + sums[1], train_mse + sums[2]
    mean_error2 = np.mean(np.square(error / repeats), axis=0)
    variance = np.maximum(squared / repeats - mean_error2, 0) * repeats / (repeats - 1)
    # The mean of finitely many fits still varies, which would pass for bias.
    squared_bias = np.maximum(mean_error2 - variance / repeats, 0)
    parts = {"squared_bias": squared_bias, "variance": variance, "noise": problem.noise_sd**2}
    totals = {"test_mse": sum(parts.values()), "train_mse": train_mse / repeats}
    return pd.DataFrame(parts | totals, index)


def _sum_errors(
    fit: Callable, problem: RegressionProblem, truth: np.ndarray, streams: list
) -> tuple:
    error, squared, train_mse = 0.0, 0.0, 0.0
    for stream in streams:
        predictions, rss = fit(problem.sample(seed=stream)[1])
        miss = predictions - truth[:, None]
        error, squared = error + miss, squared + np.einsum("ij,ij->j", miss, miss) / len(miss)
        train_mse += rss / len(problem.X)
    return error, squared, train_mse


def _fitter(method: Any, X: Any, y: np.ndarray, test_X: Any, grid: Any) -> tuple[pd.Index, Refit]:
    """Return the grid, and a function from y to test predictions and training RSS along it."""
    data = prepare(X, y)
    test = replace(data, X=data.encoding.transform(test_X)[0], y=np.zeros(len(test_X)))
    if not isinstance(method, Mapping) and (not callable(method) or _takes_grid(method)):
        solver, wanted = read_method(method, X, y, grid)
        if solver.family_name != "gaussian":
            raise ValueError("bias_variance splits squared error, so it takes no logistic method.")
        whole = Sample(data)
        values = solver.grid(whole, wanted)
        return pd.Index(solver.path(whole, values).grid), solver.refitter(data, values, test)
    if not isinstance(method, Mapping):
        if grid is None:
            raise ValueError("A family of scikit-learn regressors needs grid=, the values to try.")
        method = {value: method(value) for value in grid}
    tables = [part.X for part in (data, test)]
    if data.encoding.by_name:
        tables = [pd.DataFrame(rows, columns=data.encoding.names) for rows in tables]
    return pd.Index(list(method)), partial(_fit_regressors, list(method.values()), *tables)


def _takes_grid(method: Callable) -> bool:
    return "grid" in inspect.signature(method).parameters


def _fit_regressors(regressors: list, X: Any, test_X: Any, y: np.ndarray) -> tuple:
    from sklearn.base import clone

    points = pd.concat([X, test_X]) if isinstance(X, pd.DataFrame) else np.vstack([X, test_X])
    values = np.column_stack([clone(model).fit(X, y).predict(points) for model in regressors])
    return values[len(X) :], ((y[:, None] - values[: len(X)]) ** 2).sum(axis=0)
