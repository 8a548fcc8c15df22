"""Principal components regression and partial least squares."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..path import ComponentPath
from ..solvers import components
from ..solvers.factor import Factor
from ..solvers.fits import Fits
from ..solvers.sample import Sample
from ..support.axes import COMPONENTS
from .base import Method, Solver, counted_grid


class Components(Solver):
    axis = COMPONENTS
    find: ClassVar[Callable[[Factor, int], tuple[np.ndarray, np.ndarray]]]

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        return counted_grid(self.axis, wanted, sample.factor.rank, fewest_rows)

    def solve(self, sample: Sample, grid: np.ndarray) -> Fits:
        return self._solve(sample.factor, grid)[0]

    def _solve(self, factor: Factor, grid: np.ndarray) -> tuple[Fits, np.ndarray]:
        count = min(int(grid[-1]), factor.rank)
        weights, directions = type(self).find(factor, count)
        return factor.fits(weights[np.minimum(grid, count)]), directions

    def path(self, sample: Sample, grid: np.ndarray) -> ComponentPath:
        factor = sample.factor
        fits, directions = self._solve(factor, grid)
        path = ComponentPath(self.title, self.axis, grid, fits, sample)
        # The scores are orthogonal, so each explains a share of its own.
        matrix = factor.core.matrix
        explained = _unit_rows(directions @ matrix.T) @ matrix
        path.shares = (explained**2).sum(axis=1) / np.count_nonzero(factor.scaling.shrink)
        path.directions = self.orient(_unit_rows(factor.fits(directions).coef()))
        return path

    def orient(self, loadings: np.ndarray) -> np.ndarray:
        return loadings


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    """PLS leaves rows of zeros once nothing is left to explain."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)


class PCR(Components):
    title, find = "PCR", components.pcr

    def orient(self, loadings: np.ndarray) -> np.ndarray:
        largest = np.abs(loadings).round(9).argmax(axis=1)[:, None]
        return loadings * np.sign(np.take_along_axis(loadings, largest, axis=1))


class PLS(Components):
    title, find = "PLS", components.pls


@Method
def pcr() -> Solver:
    """Regress on the first 0, 1, ... principal components of the standardised predictors.

    `grid` lists the numbers of components wanted; by default, all up to the rank. Returns a
    `ComponentPath`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> round(isl.pcr(X, y).rss[11])
    3786730
    """
    return PCR()


@Method
def pls() -> Solver:
    """Regress on the first 0, 1, ... partial least squares directions.

    The arguments and the scaling are those of `pcr`.
    """
    return PLS()
