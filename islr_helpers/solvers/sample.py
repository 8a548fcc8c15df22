"""Some rows of the data, and the summaries of them that solvers ask for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..tables import Data, take_rows
from .factor import Factor
from .families import GAUSSIAN, Family
from .fits import Fits, Predictor, Scaling
from .summaries import Moments, Triangle, moments, safe_cholesky, triangle

ROWS_AT_ONCE = 2000
T = TypeVar("T")


class Sample:
    """The given `rows`, or all but those `without`, or all. Nothing is computed until it is used.

    Cross-validation passes in a way to get the moments, or else the triangle, `merged` from the
    other folds.
    """

    def __init__(
        self,
        data: Data,
        rows: np.ndarray | None = None,
        without: np.ndarray | None = None,
        merged: Callable[[], Moments] | None = None,
        triangle: Triangle | None = None,
    ) -> None:
        self.data, self._rows, self._without = data, rows, without
        self._merged, self._triangle = merged, triangle
        self.n = len(data.y if rows is None else rows) - (0 if without is None else len(without))
        self.p = data.X.shape[1]
        self._kept: dict[Callable, Any] = {}
        self.wide = len(data.y) <= self.p + 1
        self._is_tall = self.n > 2 * self.p + 2
        self.is_fold = rows is not None or without is not None
        # A p x p matrix must be about the table's size, and a logistic fold has no use for it.
        self.has_products = self.p < 1.25 * len(data.y) and not (self.is_fold and data.classes)

    @cached_property
    def rows(self) -> np.ndarray | None:
        if self._without is None:
            return self._rows
        return np.delete(np.arange(len(self.data.y)), self._without)

    @property
    def times_used(self) -> np.ndarray:
        """How often each row of the data is among these."""
        n = len(self.data.y)
        return np.ones(n, int) if self.rows is None else np.bincount(self.rows, minlength=n)

    @property
    def X(self) -> np.ndarray:
        return self.data.X if self.rows is None else take_rows(self.data.X, self.rows)

    @cached_property
    def y(self) -> np.ndarray:
        return self.data.y if self.rows is None else self.data.y[self.rows]

    @cached_property
    def moments(self) -> Moments:
        if self._triangle:
            n, mean, rows = self._triangle
            return Moments(n, mean, rows.T @ rows)
        if self._merged:
            return self._merged()
        return moments(self.data.X, self.data.y, self.rows, not self.has_products)

    @cached_property
    def cholesky(self) -> Triangle | None:
        """The quick way to the triangle, where that is safe and worth it."""
        if not (self.has_products and self.p + 1 < self.n > 1e6 / self.p**2):
            return None
        upper = safe_cholesky(self.moments.products)
        return None if upper is None else Triangle(self.n, self.moments.mean, upper)

    @cached_property
    def triangle(self) -> Triangle:
        return self._triangle or self.cholesky or triangle(self.data.X, self.data.y, self.rows)

    @cached_property
    def factor(self) -> Factor:
        # A wide table's triangle is as large as the table, and has no other use.
        summary = triangle(self.data.X, self.data.y, self.rows) if self.wide else self.triangle
        is_safe = not (self.wide or self._triangle or self.cholesky is None)
        return Factor(summary, self.data.precision, self.wide, is_safe)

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
        if self.has_products:
            return self.moments.products[-1, :-1] * self.scaling.shrink
        return self.pull_of(self.y)

    def pull_of(self, values: np.ndarray) -> np.ndarray:
        centred = values - values.mean()
        if self.rows is not None:  # zeros at the other rows spare a copy of the data
            centred = np.bincount(self.rows, centred, len(self.data.y))
        return centred @ self.data.X * self.scaling.shrink

    def for_scoring(self, family: Family) -> "Sample":
        """The same rows, copied out if scoring them again and again would have to find them."""
        is_quick = self.wide or (family is GAUSSIAN and self._is_tall)
        return self if is_quick or self.rows is None else Sample(self.data.take(self.rows))

    def mean_loss(self, models: Predictor, family: Family) -> np.ndarray:
        return self.total_loss(models, family) / self.n

    def total_loss(self, models: Predictor, family: Family) -> np.ndarray:
        """Each model's RSS or deviance on these rows."""
        if family is GAUSSIAN and isinstance(models, Fits) and self._is_tall:
            return self._rss(models)
        blocks: list = [self.rows]
        if self.n > ROWS_AT_ONCE:
            rows = np.arange(self.n) if self.rows is None else self.rows
            blocks = np.array_split(rows, 1 + self.n // ROWS_AT_ONCE)
        total = np.zeros(1)
        for block in blocks:
            y = self.data.y if block is None else self.data.y[block]
            total = total + family.losses(models.predict(self.data, block), y[:, None]).sum(axis=0)
        return total

    def _rss(self, models: Fits) -> np.ndarray:
        """The spread of the residuals about their mean, plus the square of that mean."""
        n, mean, products = self.moments
        slopes = models.coef() * models.scaling.shrink
        mix = np.column_stack([-slopes, np.ones(len(slopes))])
        spread = np.vecdot(mix @ products, mix)
        if (spread < 1e-5 * (np.abs(mix) @ products.diagonal() ** 0.5) ** 2).any():
            spread = ((mix @ self.triangle.rows.T) ** 2).sum(axis=1)  # too many digits cancelled
        return spread + n * (mix @ (mean - models.scaling.mean)) ** 2
