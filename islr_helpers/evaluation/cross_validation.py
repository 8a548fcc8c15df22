"""Cross-validate a whole path, redoing the scaling and the search in every fold."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..methods import Solver, find_solver
from ..path import LinearModel, Path
from ..solvers.factor import Fits, Reduced, Summary, leave_each_out, summarise
from ..solvers.subsets.logistic import deviance
from ..support import arguments
from ..support.display import Printable, number, spread
from ..support.progress import progress
from ..tables import inputs
from ..tables.encoding import Data, prepare
from .folds import Fold, make_folds

RULES = ["min", "one_se"]


class CVCurve(Printable):
    """Cross-validated error along a path.

    Attributes
    ----------
    fold_errors : DataFrame
        The MSE of each fold (rows) at each grid value (columns). For a logistic path it is the
        deviance per observation.
    mean, se : Series
        The mean of the folds' errors, and their standard deviation over the root of their number.
    path : Path
        The method fitted to all the rows, on the same grid.
    """

    def __init__(self, path: Path, errors: np.ndarray, user_grid: bool) -> None:
        self.path, self._user_grid = path, user_grid
        self.fold_errors = pd.DataFrame(errors, columns=path.grid, copy=False)
        self.mean = pd.Series(errors.mean(axis=0), path.grid, name="mean")
        self.se = pd.Series(standard_error(errors), path.grid, name="se")

    def select(self, rule: str = "min") -> LinearModel:
        """Return the model with the least error (``"min"``), or the simplest one within a
        standard error of that (``"one_se"``), fitted to all the rows."""
        arguments.check_choice("rule", rule, RULES)
        if rule == "one_se" and len(self.fold_errors) < 2:
            raise ValueError('One split gives no standard error. Use "min", or more folds.')
        return self.path._choose(self._row(rule), self._user_grid)

    def _row(self, rule: str) -> int:
        mean = self.mean.to_numpy()
        # Errors that differ by rounding alone are ties, and the simplest model takes a tie.
        limit = mean.min() * (1 + 1e-10) + 100 * self.path._rounding
        if rule == "one_se":
            limit += self.se.iloc[self._row("min")]
        return int((mean <= limit).argmax())

    def _summary(self) -> tuple[str, pd.DataFrame]:
        picks = {rule: self._row(rule) for rule in RULES[: len(self.fold_errors)]}
        rows = sorted({*spread(len(self.mean), 6), *picks.values()})
        table = pd.concat([self.mean, self.se], axis="columns").iloc[rows]
        table["chosen by"] = [", ".join(r for r in picks if picks[r] == row) for row in rows]
        table.index = pd.Index([number(value) for value in table.index], name=table.index.name)
        over = f"{len(self.fold_errors)} folds" if len(picks) > 1 else "one split"
        return f"{self.path._title}: error over {over}", table


def standard_error(errors: np.ndarray) -> np.ndarray:
    if len(errors) < 2:
        return np.full(errors.shape[1], np.nan)
    return errors.std(axis=0, ddof=1) / len(errors) ** 0.5


def cv_curve(
    method: Callable, X: Any, y: Any, *, cv: Any = 10, seed: int = 0, grid: Any = None
) -> CVCurve:
    """Estimate the test error of every model on a path.

    The result is that of calling `method` on each training fold with one shared grid. The curve
    ends at the largest size that the smallest training fold has rows for. A fold that loses rank,
    as when a rare level is held out, uses its last model for the sizes beyond.

    Parameters
    ----------
    method : function
        One of the eight methods, or your own ``method(X, y, grid=...)`` that returns a `Path`.
        For logistic regression, pass ``functools.partial(method, family="binomial")``.
    X, y
        As for `best_subset`.
    cv : int, "loo", scikit-learn splitter or list of (train, test) row positions
        A number means that many shuffled folds.
    seed : int
        Decides the shuffle.
    grid : list, optional
        By default, the grid that `method` chooses for all the rows.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> curve = isl.cv_curve(isl.best_subset, X, y)
    >>> curve.select("min").at, curve.select("one_se").at
    (6, 4)
    """
    solver = find_solver(method)
    if solver is None:
        return _refit_each_fold(method, X, y, cv, seed, grid)
    data = prepare(X, y, solver.family)
    return cross_validate([solver], data, make_folds(cv, data, seed), grid)[0]


def cross_validate(
    solvers: list[Solver], data: Data, folds: list[Fold], grid: Any = None
) -> list[CVCurve]:
    """Cross-validate several methods, reducing each fold once for them all."""
    n, tests = len(data.y), [summarise(data.X, data.y, fold.test) for fold in folds]
    whole, trainings = _summarise_training(data, folds, tests)
    if grid is None and any(solver.axis == "lambda" for solver in solvers):
        # The merged summary differs in the last bit, and so would the lambdas that label the rows.
        whole = None
    problem = Reduced(whole or summarise(data.X, data.y))
    grids = [_shared_grid(s.read_grid(grid, problem), s.axis, folds, n) for s in solvers]
    paths = [s.path(data, problem, values) for s, values in zip(solvers, grids, strict=True)]
    errors = [np.empty((len(folds), len(values))) for values in grids]
    for k, training in enumerate(progress(trainings, "Cross-validating", len(folds))):
        part, test = Reduced(training), folds[k].test
        for solver, values, table in zip(solvers, grids, errors, strict=True):
            if solver.family == "binomial":
                fits = solver.solve(part, values, data.take(folds[k].training_rows(n)))
                log_odds = fits.apply(part.scale(data.X[test])) + fits.level
                table[k] = deviance(log_odds.T, data.y[test]) / len(test)
            else:
                table[k] = _test_mse(solver.solve(part, values), part, tests[k])
    return [CVCurve(*pair, grid is not None) for pair in zip(paths, errors, strict=True)]


def _summarise_training(
    data: Data, folds: list[Fold], tests: list[Summary]
) -> tuple[Summary | None, Iterator[Summary]]:
    n, p = data.X.shape
    tested = np.bincount(np.concatenate([fold.test for fold in folds]), minlength=n)
    # Merging pays only where the test sets tile the rows and a factor is smaller than its rows.
    if n > 2 * p and (tested == 1).all() and all(fold.train is None for fold in folds):
        return leave_each_out(tests)
    return None, (summarise(data.X, data.y, fold.training_rows(n)) for fold in folds)


def _shared_grid(grid: np.ndarray, axis: str, folds: list[Fold], n: int) -> np.ndarray:
    most = min(fold.training_size(n) for fold in folds) - 1
    if axis != "lambda" and grid[0] > most:
        raise ValueError(
            f"There are too few rows for the folds: a training fold supports {axis} up to {most}, "
            f"but the grid starts at {grid[0]}."
        )
    return grid if axis == "lambda" else grid[grid <= most]


def _test_mse(fits: Fits, training: Reduced, test: Summary) -> np.ndarray:
    """The spread of the residuals about their mean, plus the square of that mean."""
    offset = (test.mean - training.mean) * test.n**0.5
    rows = np.concatenate([test.factor, offset[None]])
    residuals = rows[:, -1:] - fits.apply(rows[:, :-1] * training.shrink)
    return np.einsum("ij,ij->j", residuals, residuals) / test.n


def _refit_each_fold(method: Callable, X: Any, y: Any, cv: Any, seed: int, grid: Any) -> CVCurve:
    path = method(X, y, grid=grid)
    if not isinstance(path, Path):
        raise ValueError(f"method must return a Path, as isl.lasso does, not {path!r:.60}.")
    classes = path._frame.classes
    data = prepare(X, y, "binomial" if classes else "gaussian")
    n, folds = len(data.y), make_folds(cv, data, seed)
    shared = _shared_grid(path._grid, path._axis, folds, n)
    refit = partial(method, grid=shared)
    if len(shared) < len(path._grid):
        path = refit(X, y)
    table = data.as_table().iloc if inputs.has_names(X) else data.X
    errors = np.empty((len(folds), len(shared)))
    for k, fold in enumerate(progress(folds, "Cross-validating", len(folds))):
        train, truth = fold.training_rows(n), data.y[fold.test]
        values = refit(table[train], data.y[train])._linear_predictor(table[fold.test]).T
        values = values[np.minimum(np.arange(len(shared)), len(values) - 1)]
        total = deviance(values, truth) if classes else ((truth - values) ** 2).sum(axis=1)
        errors[k] = total / len(truth)
    return CVCurve(path, errors, grid is not None)
