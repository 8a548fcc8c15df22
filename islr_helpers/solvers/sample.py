"""Some rows of the data, and the summaries of them that solvers ask for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..tables import Data
from .factor import Factor
from .families import GAUSSIAN, Family
from .fits import Fits, Predictor, Scaling, gather
from .summaries import Moments, Triangle, moments, safe_cholesky, triangle

ROWS_AT_ONCE = 2000
T = TypeVar("T")


class Sample:
    """The given `rows`, or all but those `without`, or all. Nothing is computed until it is used.

    Cross-validation passes in a `summary` that it has merged from the other folds.
    """

    def __init__(
        self,
        data: Data,
        rows: np.ndarray | None = None,
        without: np.ndarray | None = None,
        summary: Moments | Triangle | None = None,
    ) -> None:
        self.data, self._rows, self._without, self._summary = data, rows, without, summary
        self.n = len(data.y if rows is None else rows) - (0 if without is None else len(without))
        self.p = data.X.shape[1]
        self._kept: dict[Callable, Any] = {}
        self.wide = len(data.y) <= self.p + 1

    @cached_property
    def rows(self) -> np.ndarray | None:
        if self._without is None:
            return self._rows
        return np.delete(np.arange(len(self.data.y)), self._without)

    @property
    def X(self) -> np.ndarray:
        return self.data.X if self.rows is None else self.data.X[self.rows]

    @cached_property
    def y(self) -> np.ndarray:
        return self.data.y if self.rows is None else self.data.y[self.rows]

    @cached_property
    def moments(self) -> Moments:
        if isinstance(self._summary, Triangle):
            n, mean, rows = self._summary
            return Moments(n, mean, rows.T @ rows)
        return self._summary or moments(self.data.X, self.data.y, self.rows, diagonal=self.wide)

    @cached_property
    def cholesky(self) -> Triangle | None:
        """The quick way to the triangle, where that is safe and worth it."""
        if not self.p + 1 < self.n > 1e6 / self.p**2:
            return None
        upper = safe_cholesky(self.moments.products)
        return None if upper is None else Triangle(self.n, self.moments.mean, upper)

    @cached_property
    def triangle(self) -> Triangle:
        if isinstance(self._summary, Triangle):
            return self._summary
        return self.cholesky or triangle(self.data.X, self.data.y, self.rows)

    @cached_property
    def factor(self) -> Factor:
        # A wide table's triangle is as large as the table, and has no other use.
        summary = triangle(self.data.X, self.data.y, self.rows) if self.wide else self.triangle
        return Factor(summary, self.data.precision, overwrite=self.wide)

    @cached_property
    def scaling(self) -> Scaling:
        """As `factor.scaling`, for the solvers that need no factor."""
        n, mean, products = self.moments
        squares = products.diagonal() if products.ndim == 2 else products
        return Scaling(n, mean, squares, self.data.precision)

    def once(self, decompose: Callable[["Sample"], T]) -> T:
        """``decompose(self)``, kept, since a solver needs it for its grid and for its fits."""
        if decompose not in self._kept:
            self._kept[decompose] = decompose(self)
        return self._kept[decompose]

    @cached_property
    def pull(self) -> np.ndarray:
        """The centred response times each scaled predictor."""
        if self.wide:
            return self.covariances(self.y[None])[0]
        return self.moments.products[-1, :-1] * self.scaling.shrink

    def columns(self, which: np.ndarray) -> np.ndarray:
        """Some of the scaled predictors, one to a row."""
        return self.scaling.scale(gather(self.data.X, self.rows, which), which).T

    def covariances(self, vectors: np.ndarray) -> np.ndarray:
        """Each row of `vectors` times every scaled predictor, without a copy of the data."""
        padded = np.zeros((len(vectors), len(self.data.y)))
        rows = np.arange(self.n) if self.rows is None else self.rows
        np.add.at(padded.T, rows, (vectors - vectors.mean(axis=1, keepdims=True)).T)
        return padded @ self.data.X * self.scaling.shrink

    def total_loss(self, models: Predictor, family: Family) -> np.ndarray:
        """Each model's RSS or deviance on these rows."""
        if family is GAUSSIAN and isinstance(models, Fits) and self.n > 4 * self.p:
            # The spread of the residuals about their mean, plus the square of that mean.
            n, mean, spread = self.triangle
            rows = np.vstack([spread, (mean - models.scaling.mean) * n**0.5])
            scaled = rows[:, :-1] * models.scaling.shrink
            used = scaled if models.columns is None else scaled[:, models.columns]
            residuals = rows[:, -1:] - models.apply(used)
            return np.einsum("ij,ij->j", residuals, residuals)
        blocks: list = [self.rows]
        if self.n > ROWS_AT_ONCE:
            rows = np.arange(self.n) if self.rows is None else self.rows
            blocks = np.array_split(rows, 1 + self.n // ROWS_AT_ONCE)
        total = np.zeros(1)
        for block in blocks:
            y = self.data.y if block is None else self.data.y[block]
            total = total + family.losses(models.predict(self.data, block), y[:, None]).sum(axis=0)
        return total
