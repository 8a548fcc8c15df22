"""Some rows of the data, and the summaries of them that solvers ask for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..tables import Data
from .factor import Factor
from .families import GAUSSIAN, Family
from .fits import Fits, Predictor, Scaling
from .summaries import BLOCK_CELLS, Moments, Triangle, moments, safe_cholesky, triangle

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
        self.is_fold = rows is not None or without is not None
        # A p x p matrix must be about the table's size, and a logistic fold has no use for it.
        self.has_products = self.p < 1.25 * len(data.y) and not (self.is_fold and data.classes)
        # A fold's coefficients only serve to predict, so iterations may end at this accuracy.
        self.close_enough = min(1e-8 * self.n**0.5, 1e-6) if self.is_fold else 0.0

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
        return self._summary or moments(self.data.X, self.data.y, self.rows, not self.has_products)

    @cached_property
    def cholesky(self) -> Triangle | None:
        """The quick way to the triangle, where that is safe and worth it."""
        if not (self.has_products and self.p + 1 < self.n > 1e6 / self.p**2):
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
        is_safe = not (self.wide or isinstance(self._summary, Triangle) or self.cholesky is None)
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
        if not self.has_products:
            return self._on_all_rows(self.y[None])[0] @ self.data.X * self.scaling.shrink
        return self.moments.products[-1, :-1] * self.scaling.shrink

    def write_columns(self, which: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Put some of the scaled predictors in the rows of `out`."""
        by_column, step = self.data.by_column, 1 + BLOCK_CELLS // len(self.data.y)
        for start in range(0, len(which), step):
            some, block = which[start : start + step], out[start : start + step]
            if self.rows is None:
                block[:] = by_column[some]
            else:
                by_column[some].take(self.rows, axis=1, out=block, mode="clip")
            block -= self.scaling.x_mean[some, None]
            block *= self.scaling.shrink[some, None]
        return out

    def pulls(self, residuals: np.ndarray, bars: np.ndarray, unwanted: np.ndarray) -> np.ndarray:
        """Each row of `residuals` times every scaled predictor, to about five digits.

        A predictor that comes near a row's bar gets them all, unless it is `unwanted`.
        """
        rough, lengths = self.data.rough
        padded, stretch = self._on_all_rows(residuals), lengths * self.scaling.shrink
        sizes = np.linalg.norm(padded, axis=1) + 1e-300
        shares = (rough @ (padded.T / sizes).astype(np.float32)).T
        pulls = np.multiply(shares, sizes[:, None], order="C")
        pulls *= stretch
        rounding = 5e-7 * len(self.data.y) ** 0.5 * (sizes / bars).max() * stretch
        doubtful = (np.abs(pulls) / bars[:, None]).max(axis=0) + rounding > 1
        doubtful[unwanted] = False
        for some in np.array_split(which := np.flatnonzero(doubtful), 1 + len(which) // 256):
            pulls[:, some] = residuals @ self.write_columns(some, np.empty((len(some), self.n))).T
        return pulls

    def _on_all_rows(self, vectors: np.ndarray) -> np.ndarray:
        """Centre them, and put zeros at the other rows, which spares a copy of the data."""
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        if self.rows is None:
            return centred
        return np.array([np.bincount(self.rows, row, len(self.data.y)) for row in centred])

    def mean_loss(self, models: Predictor, family: Family) -> np.ndarray:
        return self.total_loss(models, family) / self.n

    def total_loss(self, models: Predictor, family: Family) -> np.ndarray:
        """Each model's RSS or deviance on these rows."""
        if family is GAUSSIAN and isinstance(models, Fits) and self.n > 2 * self.p + 2:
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
