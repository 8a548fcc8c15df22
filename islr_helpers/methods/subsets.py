"""Best subset and the three stepwise searches."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..path import SubsetPath
from ..solvers.families import BINOMIAL
from ..solvers.fits import Fits
from ..solvers.sample import Sample
from ..solvers.subsets import searches
from ..solvers.subsets.linear import LeastSquaresModel
from ..solvers.subsets.logistic import LogisticModel
from ..support.axes import SIZE
from .base import Method, Solver, counted_grid, fits_perfectly


class Search(Solver):
    axis = SIZE
    search: ClassVar[Callable[[searches.Model, int], list[np.ndarray]]]

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        return counted_grid(self.axis, wanted, sample.factor.rank, fewest_rows)

    def solve(self, sample: Sample, grid: np.ndarray) -> Fits:
        model = LogisticModel(sample) if self.family is BINOMIAL else LeastSquaresModel(sample)
        coefs = type(self).search(model, int(grid[-1]))
        return model.fits(coefs).take(np.minimum(grid, len(coefs) - 1))

    def path(self, sample: Sample, grid: np.ndarray) -> SubsetPath:
        path = SubsetPath(self.title, self.axis, grid, self.solve(sample, grid), sample)
        path.sigma2 = sample.factor.sigma2
        return path

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        # Every step refits every candidate, in each of over a hundred searches.
        if self.family is BINOMIAL and sample.p**2 * (1000 + sample.n) > 1e6:
            return f"too slow to nest, for logistic fits of {sample.n:,} x {sample.p}"
        return ""


class BestSubset(Search):
    title, search = "Best subset", searches.exhaustive

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        from ..solvers.kernels import IS_COMPILED

        p = np.count_nonzero(sample.factor.scaling.shrink)
        most = 8 if self.family is BINOMIAL else 25 if IS_COMPILED else 12
        if p > (limit := min(most, max(tuning_rows // 2, 20))):
            return f"the limit here is {limit} predictors, and there are {p}"
        return super().why_skip(sample, rows, tuning_rows)


class Forward(Search):
    title, search = "Forward stepwise", searches.forward


class Backward(Search):
    title, search = "Backward stepwise", searches.backward

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        return fits_perfectly(sample, tuning_rows) or super().why_skip(sample, rows, tuning_rows)


class Hybrid(Search):
    title, search = "Hybrid stepwise", searches.hybrid


class MeanOnly(Forward):
    """The yardstick in a comparison: no predictor at all."""

    title, has_nothing_to_tune = "Mean only", True

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        return np.zeros(1, int)

    def why_skip(self, sample: Sample, rows: int, tuning_rows: int) -> str:
        return ""


@Method
def best_subset(*, family: str = "gaussian") -> Solver:
    """Find the best-fitting subset of predictors of each size, exactly. Return a `SubsetPath`.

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
    return BestSubset(family)


@Method
def forward_stepwise(*, family: str = "gaussian") -> Solver:
    """Start with no predictor, and keep adding the one that helps most.

    The arguments are those of `best_subset`.
    """
    return Forward(family)


@Method
def backward_stepwise(*, family: str = "gaussian") -> Solver:
    """Start with every predictor, and keep dropping the one that is missed least.

    The arguments are those of `best_subset`. The full model must not fit perfectly for want of
    rows, so p must be below n - 1.
    """
    return Backward(family)


@Method
def hybrid_stepwise(*, family: str = "gaussian") -> Solver:
    """Add one predictor, then drop while that beats the best known model of the smaller size.

    The arguments are those of `best_subset`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> for search in isl.forward_stepwise, isl.hybrid_stepwise:
    ...     print(search(X, y).model(4).selected)
    ['Income', 'Limit', 'Rating', 'Student_Yes']
    ['Income', 'Limit', 'Cards', 'Student_Yes']
    """
    return Hybrid(family)
