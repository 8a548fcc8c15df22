"""Cross-validate a whole path, redoing the scaling and the search in every fold."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..fitted import warn_at_edge
from ..methods.base import Solver
from ..methods.own import read_method
from ..methods.penalised import Penalised
from ..solvers.fits import ARITHMETIC_NOISE, STORAGE_NOISE
from ..support import arguments
from ..support.display import Printable, number, spread
from ..support.threads import one_blas_thread, work
from ..tables import prepare
from .folds import Folds, check_groups_line_up, make_folds
from .open_grid import walk_grid
from .samples import FoldSamples
from .statistics import over_folds
from .walker import Walker

RULES = ["min", "one_se"]


class CVCurve(Printable):
    """Cross-validated error along a path.

    Attributes
    ----------
    fold_errors : DataFrame
        The MSE of each fold (rows) at each grid value (columns). For a logistic path it is the
        deviance per observation.
    mean, se : Series
        The mean of the folds' errors, weighted by their numbers of rows, and its standard error.
        Folds that test the same rows again do not make the standard error smaller.
    path : Path
        The method fitted to all the rows, on the same grid.
    """

    def __init__(
        self, solver: Solver, path: Any, errors: np.ndarray, folds: Folds, user_grid: bool
    ) -> None:
        self.path, self._user_grid, self._errors = path, user_grid, errors
        self.title, self.error_name = getattr(path, "title", solver.title), solver.family.label
        self.grid = pd.Index(path.grid)
        mean, se = over_folds(errors, folds)
        self.mean, self.se = (
            pd.Series(mean, self.grid, name="mean"),
            pd.Series(se, self.grid, name="se"),
        )
        # Errors that differ by rounding alone are ties, and the simplest model takes a tie.
        limit = mean.min() * (1 + 1e-10) + rounding_error(folds.data.y)
        self.rows = {"min": int((mean <= limit).argmax())}
        if folds.independent > 1:
            self.rows["one_se"] = int((mean <= limit + se[self.rows["min"]]).argmax())

    @property
    def fold_errors(self) -> pd.DataFrame:
        return pd.DataFrame(self._errors, columns=self.grid, copy=True)

    def select(self, rule: str = "min") -> Any:
        """Return the model with the least error (``"min"``), or the simplest one within a
        standard error of that (``"one_se"``), fitted to all the rows."""
        arguments.check_choice("rule", rule, RULES)
        if rule not in self.rows:
            raise ValueError('One split gives no standard error. Use "min", or more folds.')
        if self._user_grid:
            warn_at_edge(self.path, self.rows[rule])
        return self.path.model(self.grid[self.rows[rule]])

    def plot(self, **options: Any) -> Any:
        """Draw the curve, as `plot_cv` does, and return the axes."""
        from ..notebook.plots import plot_cv

        return plot_cv(self, **options)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        rows = sorted({*spread(len(self.mean), 6), *self.rows.values()})
        table = pd.concat([self.mean, self.se], axis="columns").iloc[rows]
        table["chosen by"] = [
            ", ".join(r for r in self.rows if self.rows[r] == row) for row in rows
        ]
        table.index = pd.Index([number(value) for value in table.index], name=table.index.name)
        over = f"{len(self._errors)} folds" if len(self._errors) > 1 else "one split"
        return f"{self.title}: error over {over}", table


def rounding_error(y: np.ndarray) -> float:
    """An MSE that rounding alone could give."""
    return 100 * (ARITHMETIC_NOISE * y.std() + STORAGE_NOISE * abs(y.mean())) ** 2


def cv_curve(
    method: Callable,
    X: Any,
    y: Any,
    *,
    cv: Any = 10,
    seed: int = 0,
    grid: Any = None,
    groups: Any = None,
    **options: Any,
) -> CVCurve:
    """Estimate the test error of every model on a path.

    The result is that of calling `method` on each training fold with one shared grid. The curve
    ends at the largest size that the smallest training fold has rows for. A fold that loses rank,
    as when a rare level is held out, uses its last model for the sizes beyond.

    Parameters
    ----------
    method : function
        One of the package's methods, or your own ``method(X, y, grid=...)``. Yours must return
        something with a ``grid`` (simplest model first), a ``predict(X)`` that gives a column for
        each grid value, and a ``model(value)``.
    X, y
        As for `best_subset`.
    cv : int, "loo", scikit-learn splitter or list of (train, test) row positions
        A number means that many shuffled folds, each with its share of each class.
    seed : int
        Decides the shuffle.
    grid : list, optional
        By default, the grid that `method` chooses for all the rows. A default grid of lambdas goes
        on while the error may still fall. On large or logistic problems it ends once the error
        has clearly turned up.
    groups : Series or array, optional
        A label for each row, such as the patient that it came from. A group is never on both sides
        of a fold. Without it, the same holds for exact copies of a row that chance cannot explain.
    options
        Any other keyword goes to `method`, such as ``family="binomial"``.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> curve = isl.cv_curve(isl.best_subset, X, y)
    >>> curve.select("min").at, curve.select("one_se").at
    (6, 4)
    """
    solver, grid = read_method(method, X, y, grid, **options)
    check_groups_line_up(groups, y)
    folds = make_folds(cv, prepare(X, y, solver.family_name), seed, groups)
    with one_blas_thread(work(folds.data.X.shape)):
        return cross_validate(solver, FoldSamples(folds), grid)


def cross_validate(solver: Solver, samples: FoldSamples, wanted: Any) -> CVCurve:
    grid = solver.grid(samples.whole, wanted, samples.folds.fewest_rows)
    if isinstance(solver, Penalised) and wanted is None and len(grid) > 1:
        path, errors = walk_grid(solver, samples, grid)
    elif isinstance(solver, Penalised) and grid[-1] > 0:
        (walker := Walker(solver, samples)).go(grid)
        path, errors = walker.path(), walker.errors()
    else:
        path, errors = solver.path(samples.whole, grid), samples.errors(solver, grid)
    return CVCurve(solver, path, errors, samples.folds, wanted is not None)
