"""Compare methods on one table, by nested cross-validation."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..fitted import Predictions
from ..methods.base import Solver
from ..methods.components import Components, pcr, pls
from ..methods.own import read_method
from ..methods.penalised import lasso, least_squares, ridge
from ..methods.subsets import (
    MeanOnly,
    backward_stepwise,
    best_subset,
    forward_stepwise,
    hybrid_stepwise,
)
from ..solvers.sample import Sample
from ..support import arguments
from ..support.display import Printable
from ..support.parallel import repeat
from ..support.threads import one_blas_thread
from ..tables import Data, as_frame, prepare
from .cross_validation import RULES, cross_validate
from .folds import Fold, Folds, check_groups_line_up, make_folds
from .nesting import inner_folds
from .samples import FoldSamples
from .statistics import mean_and_se, within_noise

_FOR_CLASSES = [
    least_squares,
    best_subset,
    forward_stepwise,
    backward_stepwise,
    hybrid_stepwise,
    ridge,
    lasso,
]
DEFAULT_METHODS = {"gaussian": [*_FOR_CLASSES, pcr, pls], "binomial": _FOR_CLASSES}


class _Contest(NamedTuple):
    entries: dict[str, tuple[Solver, Any]]  # each method's solver and grid
    folds: Folds
    rule: str
    seed: int

    @one_blas_thread()
    def tune(self, names: list[str], rows: np.ndarray, training: Data) -> dict[str, Any]:
        """Choose a model for each of the named methods, from these rows alone."""
        models, samples, whole = {}, None, Sample(training)
        for name in names:
            solver, grid = self.entries[name]
            if solver.has_nothing_to_tune:
                models[name] = solver.path(whole, solver.grid(whole, grid)).model(0)
                continue
            if samples is None:
                folds = inner_folds(self.folds, rows, training, self.seed)
                samples = FoldSamples(folds, shared=len(names) > 1)
            models[name] = cross_validate(solver, samples, grid).select(self.rule)
        return models

    def run(self, fold: Fold) -> tuple[dict[str, Any], np.ndarray]:
        """Return each method's model, and its values for the held-out rows."""
        rows = fold.training_rows(len(self.folds.data.y))
        training, test = self.folds.data.split(rows, fold.test)
        models = self.tune(list(self.entries), rows, training)
        values = [self.entries[name][0].values(model, test) for name, model in models.items()]
        return models, np.column_stack(values)


class Comparison(Printable):
    """How well each method predicted rows that played no part in its tuning.

    Attributes
    ----------
    table : DataFrame
        A row for each method, best first. ``mse`` (or ``deviance`` and ``error_rate``) is the test
        error and ``se`` its standard error. ``size`` is the median number of predictors used, and
        ``components`` that of components. ``within_noise`` is false if the method lost to the best
        by more than luck explains, going by their differences fold by fold (row by row, or group
        by group, on a single split).
    fold_errors : DataFrame
        The error of each outer fold (rows) for each method (columns).
    predictions : DataFrame
        Each tested row's prediction by each method, from the fold that held it out. A row that
        was tested more than once appears more than once.
    models : dict
        For each method, the model that it chose in each outer fold.
    skipped : dict
        The methods that could not run on this table, each with the reason.
    """

    def __init__(self, contest: _Contest, results: list, skipped: dict, index: pd.Index) -> None:
        folds, names = contest.folds, pd.Index(list(contest.entries), name="method")
        self._contest, self.skipped = contest, skipped
        self.models = {name: [models[name] for models, _ in results] for name in names}
        self.family = family = contest.entries[MeanOnly.title][0].family
        tested = np.concatenate([fold.test for fold in folds.each])
        values, y = np.vstack([values for _, values in results]), folds.data.y[tested, None]
        order = np.argsort(tested, kind="stable")
        predictions = family.prediction(values)[order]
        self.predictions = Predictions(predictions, index[tested[order]], names)

        losses = pd.DataFrame(family.losses(values, y), columns=names)
        units = np.repeat(np.arange(len(folds.each)), folds.sizes)
        self.fold_errors, count = (
            losses.groupby(units).mean().rename_axis(columns=None),
            folds.independent,
        )
        if count <= 1:
            units = tested if folds.groups is None else folds.groups[tested]
            count = len(np.unique(units))
        errors, sizes = (
            losses.groupby(units).mean().to_numpy(),
            np.unique(units, return_counts=True)[1],
        )
        mean, se = mean_and_se(errors, sizes, count)

        columns: dict = {family.metrics[0]: mean, "se": se}
        columns |= {
            name: family.losses(values, y, name).mean(axis=0) for name in family.metrics[1:]
        }
        columns["size"] = [self._median(name, _size) for name in names]
        counted = [name for name in names if isinstance(contest.entries[name][0], Components)]
        if counted:
            columns["components"] = [
                self._median(n, lambda m: m.at) if n in counted else np.nan for n in names
            ]
        columns["within_noise"] = within_noise(errors, sizes, count)
        self.table = pd.DataFrame(columns, names).sort_values(family.metrics[0], kind="stable")

    def _median(self, name: str, measure: Any) -> float:
        return float(np.median([measure(model) for model in self.models[name]]))

    @property
    def best(self) -> str:
        """The name of the method with the least error."""
        return self.table.index[0]

    def model(self, name: str | None = None) -> Any:
        """Tune the best method, or the named one, on all the rows, and return its model."""
        name, data = name or self.best, self._contest.folds.data
        arguments.check_choice("name", name, list(self.table.index))
        return self._contest.tune([name], np.arange(len(data.y)), data)[name]

    def plot(self, ax: Any = None) -> Any:
        """Draw each method's error with its standard error, and return the axes."""
        from ..notebook.plots import plot_comparison

        return plot_comparison(self.table, self.family.label, ax=ax)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        notes = [f"\n{name} was skipped: {why}." for name, why in self.skipped.items()]
        count = len(self.fold_errors)
        over = f"over {count} outer folds" if count > 1 else "on one split"
        title = f"Test {self.family.label} {over}, each method tuned inside"
        return title + "".join(notes), self.table


def _size(model: Any) -> float:
    return int(np.count_nonzero(model.coef)) if hasattr(model, "coef") else np.nan


def compare(
    X: Any,
    y: Any,
    *,
    cv: Any = 10,
    rule: str = "min",
    seed: int = 0,
    n_jobs: int | None = None,
    groups: Any = None,
    family: str = "gaussian",
    methods: Any = None,
) -> Comparison:
    """Estimate the test error of several methods, and of the plain mean.

    All share the outer folds. Inside each, a method is tuned by cross-validation on the training
    rows alone, so the errors are honest estimates for new data. The inner folds are ten shuffled
    ones if the outer ones are shuffled. Otherwise they are cut along the outer ones' lines, so
    that groups stay apart and the future never predicts the past.

    Parameters
    ----------
    X, y, family
        As for `best_subset`.
    cv, seed, groups
        The outer folds, as for `cv_curve`. One (train, test) pair will do.
    rule : {"min", "one_se"}
        How each method is tuned.
    methods : list or dict, optional
        Methods as for `cv_curve`; a dict gives them names. By default least squares, the four
        subset searches, ridge and the lasso, and for a numeric response PCR and PLS.
    n_jobs : int, optional
        The number of processes, as in joblib. It does not change the result.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> result = isl.compare(X, y, methods=[isl.best_subset, isl.ridge])
    >>> result.table.index[-1]
    'Mean only'
    >>> len(result.model("Best subset").selected)
    6
    """
    arguments.check_choice("rule", rule, RULES)
    entries = _read_methods(methods, X, y, family)
    check_groups_line_up(groups, y)
    data = prepare(X, y, family)
    data = replace(data, X=data.X.copy("K"), y=data.y.copy())  # `.model()` may come after an edit
    folds = make_folds(cv, data, seed, groups)
    if (rows := folds.fewest_rows) < 4:
        raise ValueError("There are too few rows for the folds: compare needs 4 to train on.")
    whole = Sample(data)
    tuning_rows = rows
    if not all(solver.has_nothing_to_tune for solver, _ in entries.values()):
        smallest = min(folds.each, key=lambda fold: fold.training_size(len(data.y)))
        training_rows = smallest.training_rows(len(data.y))
        tuning_rows = inner_folds(folds, training_rows, data.take(training_rows), seed).fewest_rows
    reasons = {name: entry[0].why_skip(whole, rows, tuning_rows) for name, entry in entries.items()}
    skipped = {name: why for name, why in reasons.items() if why}
    contest = _Contest({n: e for n, e in entries.items() if n not in skipped}, folds, rule, seed)
    results = list(repeat(contest.run, [(fold,) for fold in folds.each], "Comparing", n_jobs))
    return Comparison(contest, results, skipped, as_frame(X).index[data.kept])


def _read_methods(methods: Any, X: Any, y: Any, family: str) -> dict[str, tuple[Solver, Any]]:
    entries: dict = {MeanOnly.title: (MeanOnly(family), None)}
    methods = DEFAULT_METHODS[family] if methods is None else methods
    if not isinstance(methods, Mapping | list | tuple) or not methods:
        raise ValueError(
            f"methods must be a list such as [isl.ridge, isl.lasso], not {methods!r:.60}."
        )
    options = {} if family == "gaussian" else {"family": family}
    named = methods.items() if isinstance(methods, Mapping) else [(None, m) for m in methods]
    for name, method in named:
        solver, grid = read_method(method, X, y, None, **options)
        if solver.family_name != family:
            raise ValueError("Pass family= to compare itself, so that all the methods share it.")
        if (name := name or solver.title) in entries:
            raise ValueError(
                f'Two methods are called {name!r}. Name them: methods={{"A": ..., "B": ...}}.'
            )
        entries[name] = solver, grid
    return entries
