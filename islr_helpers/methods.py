"""The eight methods. Each checks its input, reduces it, runs a solver and returns a `Path`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .path import Path
from .solvers import penalised
from .solvers.factor import Fits, Reduced, summarise
from .solvers.subsets import searches
from .solvers.subsets.linear import LeastSquaresModel
from .solvers.subsets.logistic import LogisticModel
from .support import arguments
from .tables.encoding import Data, prepare


@dataclass(frozen=True)
class Solver:
    """A method without its input checks, for the callers that fit many times."""

    title: str
    axis: str
    run: Callable
    default_grid: Callable[[Reduced], np.ndarray] = lambda problem: np.arange(problem.rank + 1)
    family: str = "gaussian"

    def read_grid(self, grid: Any, problem: Reduced) -> np.ndarray:
        if grid is None:
            return self.default_grid(problem)
        grid = arguments.read_grid(grid, self.axis)
        if self.axis != "lambda" and grid[0] > problem.rank:
            raise ValueError(
                f"The path ends at {self.axis} = {problem.rank}, the rank of the predictors, but "
                f"the grid starts at {grid[0]}. Leave grid= out, or use smaller values."
            )
        return grid if self.axis == "lambda" else grid[grid <= problem.rank]

    def solve(self, problem: Reduced, grid: np.ndarray, data: Data | None = None) -> Fits:
        """Fit each grid value. A size past the rank gets the last model; logistic needs `data`."""
        if self.axis == "lambda":
            return self.run(problem, grid)
        largest = int(grid[-1])
        if self.axis == "components":
            fits = self.run(problem, largest)
        elif data is not None and self.family == "binomial":
            coef = np.array(self.run(LogisticModel(problem, data.X, data.y), largest))
            fits = Fits(coef[:, :-1], level=coef[:, -1])
        else:
            fits = Fits(np.array(self.run(LeastSquaresModel(problem), largest)))
        return fits.take(np.minimum(grid, len(fits.weights) - 1))

    def path(self, data: Data, problem: Reduced, grid: np.ndarray) -> Path:
        return Path(self.title, self.axis, grid, self.solve(problem, grid, data), problem, data)

    def fit(self, data: Data, grid: Any) -> Path:
        problem = Reduced(summarise(data.X, data.y))
        return self.path(data, problem, self.read_grid(grid, problem))


def _fit(method: Callable, X: Any, y: Any, grid: Any, family: str = "gaussian") -> Path:
    arguments.check_choice("family", family, ["gaussian", "binomial"])
    return replace(SOLVERS[method], family=family).fit(prepare(X, y, family), grid)


def best_subset(X: Any, y: Any, *, grid: Any = None, family: str = "gaussian") -> Path:
    """Find the best-fitting subset of predictors of each size, exactly.

    Parameters
    ----------
    X : DataFrame, Series or array
        The predictors. Text and category columns become dummies, which are selected one by one.
    y : Series or array
        The response.
    grid : list of int, optional
        The sizes wanted. By default 0, 1, ... up to the rank of the predictors.
    family : {"gaussian", "binomial"}
        Least squares, or logistic regression scored by deviance.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> isl.best_subset(X, y).select("bic").selected
    ['Income', 'Limit', 'Cards', 'Student_Yes']
    """
    return _fit(best_subset, X, y, grid, family)


def forward_stepwise(X: Any, y: Any, *, grid: Any = None, family: str = "gaussian") -> Path:
    """Start with no predictor, and keep adding the one that helps most.

    The arguments are those of `best_subset`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> isl.forward_stepwise(X, y).model(4).selected
    ['Income', 'Limit', 'Rating', 'Student_Yes']
    """
    return _fit(forward_stepwise, X, y, grid, family)


def backward_stepwise(X: Any, y: Any, *, grid: Any = None, family: str = "gaussian") -> Path:
    """Start with every predictor, and keep dropping the one that is missed least.

    The arguments are those of `best_subset`. The full model must not fit perfectly for want of
    rows, so p must be below n - 1.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> isl.backward_stepwise(X, y).model(1).selected
    ['Limit']
    """
    return _fit(backward_stepwise, X, y, grid, family)


def hybrid_stepwise(X: Any, y: Any, *, grid: Any = None, family: str = "gaussian") -> Path:
    """Add one predictor, then drop while that beats the best known model of the smaller size.

    The arguments are those of `best_subset`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> isl.hybrid_stepwise(X, y).model(4).selected
    ['Income', 'Limit', 'Cards', 'Student_Yes']
    """
    return _fit(hybrid_stepwise, X, y, grid, family)


def ridge(X: Any, y: Any, *, grid: Any = None) -> Path:
    """Minimise RSS + lambda times the sum of squared coefficients, for each lambda.

    The penalty acts on predictors standardised with divisor n, and spares the intercept.

    Parameters
    ----------
    X, y
        As for `best_subset`.
    grid : list of float, optional
        Values of lambda; 0 gives least squares. By default 100 values, from a nearly null model
        to a nearly unpenalised one. The path runs from the largest down.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> isl.ridge([[-1], [1]], [0, 6], grid=[0, 2, 4]).coef["x0"].round(6).tolist()
    [1.0, 1.5, 3.0]
    """
    return _fit(ridge, X, y, grid)


def lasso(X: Any, y: Any, *, grid: Any = None) -> Path:
    """Minimise RSS + lambda times the sum of absolute coefficients, exactly, for each lambda.

    The arguments and the scaling are those of `ridge`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> path = isl.lasso(X, y, grid=[200_000])
    >>> path.model(200_000).selected
    ['Rating']
    """
    return _fit(lasso, X, y, grid)


def pcr(X: Any, y: Any, *, grid: Any = None) -> Path:
    """Regress on the first 0, 1, ... principal components of the standardised predictors.

    `grid` lists the numbers of components wanted; by default, all up to the rank.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> round(isl.pcr(X, y).rss[11])
    3786730
    """
    return _fit(pcr, X, y, grid)


def pls(X: Any, y: Any, *, grid: Any = None) -> Path:
    """Regress on the first 0, 1, ... partial least squares directions.

    The arguments and the scaling are those of `pcr`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> bool(isl.pls(X, y).rss[2] < isl.pcr(X, y).rss[2])
    True
    """
    return _fit(pls, X, y, grid)


SOLVERS: dict[Callable, Solver] = {
    best_subset: Solver("Best subset", "size", searches.exhaustive),
    forward_stepwise: Solver("Forward stepwise", "size", searches.forward),
    backward_stepwise: Solver("Backward stepwise", "size", searches.backward),
    hybrid_stepwise: Solver("Hybrid stepwise", "size", searches.hybrid),
    ridge: Solver("Ridge", "lambda", penalised.ridge, penalised.ridge_grid),
    lasso: Solver("Lasso", "lambda", penalised.lasso, penalised.lasso_grid),
    pcr: Solver("PCR", "components", penalised.pcr),
    pls: Solver("PLS", "components", penalised.pls),
}


def find_solver(method: Any) -> Solver | None:
    """The solver behind one of our methods, or None for a function of the user's own."""
    if not callable(method):
        raise ValueError(f"method must be a function such as isl.lasso, not {method!r:.60}.")
    if isinstance(method, partial) and not method.args and list(method.keywords) == ["family"]:
        solver, family = SOLVERS.get(method.func), method.keywords["family"]
        if solver and solver.axis == "size" and family in ("gaussian", "binomial"):
            return replace(solver, family=family)
    return SOLVERS.get(method)
