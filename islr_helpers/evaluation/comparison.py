"""Compare every method on one table, by nested cross-validation."""

from typing import Any

import numpy as np
import pandas as pd

from ..methods import SOLVERS, backward_stepwise, best_subset, pcr
from ..path import LinearModel
from ..solvers.factor import Reduced, summarise
from ..support import arguments
from ..support.display import Printable
from ..support.progress import repeat
from ..tables.encoding import Data, prepare
from .cross_validation import RULES, cross_validate, standard_error
from .folds import Fold, make_folds

INNER_FOLDS = 10
MAX_SUBSET_PREDICTORS = 25  # the search runs over a hundred times


class Comparison(Printable):
    """How well each method predicted rows that played no part in its tuning.

    Attributes
    ----------
    table : DataFrame
        A row for each method, best first: ``mse`` and its standard error ``se``; ``size``, the
        median number of predictors used; and ``within_noise``, true if the error is within one
        standard error of the least, as in the one-standard-error rule.
    fold_errors : DataFrame
        The MSE of each outer fold (rows) for each method (columns).
    models : dict
        For each method, the `LinearModel` that it chose in each outer fold.
    skipped : dict
        The methods that could not run on this table, each with the reason.
    """

    def __init__(self, results: list[dict], skipped: dict[str, str]) -> None:
        self.skipped = skipped
        self.models = {name: [fold[name][0] for fold in results] for name in results[0]}
        self.fold_errors = pd.DataFrame(
            [{name: fold[name][1] for name in fold} for fold in results]
        )
        errors = self.fold_errors.to_numpy()
        mse, se = errors.mean(axis=0), standard_error(errors)
        rounding = 1e-12 * self.fold_errors["Mean only"].median()
        sizes = [[np.count_nonzero(m.coef) for m in models] for models in self.models.values()]
        columns = {
            "mse": mse,
            "se": se,
            "size": np.median(sizes, axis=1),
            "within_noise": mse <= mse.min() + se[mse.argmin()] + rounding,
        }
        table = pd.DataFrame(columns, pd.Index(list(self.models), name="method"))
        self.table = table.sort_values("mse", kind="stable")

    @property
    def best(self) -> str:
        """The name of the method with the least error."""
        return self.table.index[0]

    def plot(self, ax: Any = None) -> Any:
        """Draw each method's error with its standard error, and return the axes."""
        from ..notebook.plots import plot_comparison

        return plot_comparison(self.table, ax=ax)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        notes = [f"\n{name} was skipped: {why}." for name, why in self.skipped.items()]
        title = f"Test MSE over {len(self.fold_errors)} outer folds, each method tuned inside"
        return title + "".join(notes), self.table


def compare(
    X: Any, y: Any, *, cv: Any = 10, rule: str = "min", seed: int = 0, n_jobs: int | None = None
) -> Comparison:
    """Estimate the test error of all eight methods, least squares and the plain mean.

    All share the outer folds. Inside each, a method is tuned by 10-fold cross-validation on the
    training rows alone, so the errors are honest estimates for new data.

    Parameters
    ----------
    X, y
        As for `best_subset`.
    cv
        The outer folds, as for `cv_curve`.
    rule : {"min", "one_se"}
        How each method is tuned.
    seed : int
        Decides the folds.
    n_jobs : int, optional
        The number of processes, as in joblib. It does not change the result.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> result = isl.compare(X, y)
    >>> result.table.index[-1]
    'Mean only'
    """
    arguments.check_choice("rule", rule, RULES)
    data = prepare(X, y)
    n, folds = len(data.y), make_folds(cv, data, seed)
    outer_rows = min(fold.training_size(n) for fold in folds)
    if len(folds) < 2 or outer_rows < 4:
        raise ValueError(
            "There are too few rows for the folds: compare needs 2 or more outer folds, each "
            "with 4 or more rows to train on."
        )
    inner_rows = outer_rows - -(-outer_rows // INNER_FOLDS)
    problem = Reduced(summarise(data.X, data.y))
    p = np.count_nonzero(problem.shrink)

    skipped = {}
    if p > MAX_SUBSET_PREDICTORS or p > max(inner_rows / 2, 20):
        skipped[SOLVERS[best_subset].title] = (
            f"the limit here is {MAX_SUBSET_PREDICTORS} predictors, or 20 with under two rows for "
            f"each, and there are {p}"
        )
    for name, rows in (SOLVERS[backward_stepwise].title, inner_rows), ("Least squares", outer_rows):
        if problem.rank >= rows - 1:
            skipped[name] = f"{p} predictors fit a fold of {rows} rows perfectly (p >= n - 1)"
    jobs = [(data, fold, skipped, rule, seed) for fold in folds]
    return Comparison(list(repeat(_outer_fold, jobs, "Comparing", n_jobs)), skipped)


def _outer_fold(
    data: Data, fold: Fold, skipped: dict[str, str], rule: str, seed: int
) -> dict[str, tuple[LinearModel, float]]:
    training = data.take(fold.training_rows(len(data.y)))
    inner = make_folds(min(INNER_FOLDS, len(training.y)), training, seed)
    solvers = [solver for solver in SOLVERS.values() if solver.title not in skipped]
    curves = cross_validate(solvers, training, inner)
    # No components give the mean, and all of them give least squares.
    ends = SOLVERS[pcr].fit(training, None)
    baselines = {"Mean only": 0, "Least squares": -1}
    models = {
        name: LinearModel(ends, i, name) for name, i in baselines.items() if name not in skipped
    }
    models |= {curve.path._title: curve.select(rule) for curve in curves}
    X, y = data.X[fold.test], data.y[fold.test]
    return {name: (model, np.mean((y - model._apply(X)) ** 2)) for name, model in models.items()}
