"""What a solver returns: coefficients, and the scale that they are on."""

from typing import NamedTuple, Protocol

import numpy as np

from ..tables import Data, take_rows
from .summaries import BLOCK_CELLS

ARITHMETIC_NOISE = 1e-14  # what rounding may do to a centred column of length 1
STORAGE_NOISE = 2e-15  # what storing a float64 may do to it, relative to its size
MOST_NOISE = 1e-2  # a coarse dtype never makes a whole column count as rounding


class Unsolved(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The fit cannot tell some predictors apart at so small a lambda. Drop columns that "
            "nearly repeat others, or pass a grid that stops earlier."
        )


class Scaling:
    """How n rows are centred, and each predictor given length 1.

    `noise` is the length that rounding alone could give each scaled column. It grows with the
    column's offset, and with the `precision` of its dtype, which `float64_noise` leaves out. A
    constant column has `shrink` 0.
    """

    def __init__(
        self, n: int, mean: np.ndarray, squares: np.ndarray, precision: np.ndarray
    ) -> None:
        self.n, self.p = n, len(mean) - 1
        self.mean, self.x_mean, self.y_mean = mean, mean[:-1], mean[-1]
        length, offset = np.sqrt(squares), n**0.5 * np.abs(mean)
        varies = length > STORAGE_NOISE * offset
        shrink = np.divide(1, length, out=np.zeros_like(length), where=varies)
        noise = ARITHMETIC_NOISE + STORAGE_NOISE * offset * shrink
        coarse = np.minimum(precision * (1 + offset * shrink), MOST_NOISE)
        self.shrink, self.noise = shrink[:-1], np.maximum(noise, coarse)[:-1]
        self.tss, self.y_noise = float(squares[-1]), noise[-1] * length[-1]
        self.float64_noise = noise[:-1]

    @property
    def sd(self) -> np.ndarray:
        """Each predictor's standard deviation, with divisor n; 1 if it is constant."""
        return 1 / np.where(self.shrink > 0, self.shrink * self.n**0.5, 1)

    def combine(self, X: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        # Centring first keeps the digits that a huge intercept would cancel.
        return (X - self.x_mean) @ slopes.T

    def scale(self, X: np.ndarray, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Centre and scale new rows, of all the predictors or of the given ones."""
        return (X - self.x_mean[columns]) * self.shrink[columns]


class Predictor(Protocol):
    """Models along a grid, as the code that repeats fits sees them."""

    def predict(self, data: Data, rows: np.ndarray | None = None) -> np.ndarray:
        """The values of these rows, or of all, one column for each model."""


class Fits(NamedTuple):
    """One row of coefficients for each linear model, on scaled predictors.

    With a `basis` the coefficients are ``weights @ basis``, and with `columns` the weights belong
    to those predictors alone: wide data predict faster if the full rows are never formed. `level`
    is each model's value at the predictors' means, where that is not the mean of y.
    """

    scaling: Scaling
    weights: np.ndarray
    basis: np.ndarray | None = None
    columns: np.ndarray | None = None
    level: np.ndarray | None = None

    @classmethod
    def join(cls, parts: "list[Fits]") -> "Fits":
        if len(parts) == 1:
            return parts[0]
        scaling, levels = parts[0].scaling, np.concatenate([part.levels() for part in parts])
        each = [part.columns for part in parts if part.columns is not None]
        if len(each) < len(parts):
            return cls(scaling, np.vstack([part.coef() for part in parts]), level=levels)
        columns = np.unique(np.concatenate(each))
        weights, done = np.zeros((len(levels), len(columns))), 0
        for part, some in zip(parts, each, strict=True):
            weights[done : done + len(part.weights), columns.searchsorted(some)] = part.weights
            done += len(part.weights)
        return cls(scaling, weights, columns=columns, level=levels)

    def take(self, rows: np.ndarray) -> "Fits":
        level = None if self.level is None else self.level[rows]
        return self._replace(weights=self.weights[rows], level=level)

    def levels(self) -> np.ndarray:
        return np.full(len(self.weights), self.scaling.y_mean) if self.level is None else self.level

    def coef(self) -> np.ndarray:
        if self.columns is None:
            return self.weights if self.basis is None else self.weights @ self.basis
        coef = np.zeros((len(self.weights), self.scaling.p))
        coef[:, self.columns] = self.weights
        return coef

    def apply(self, scaled: np.ndarray) -> np.ndarray:
        """The coefficients times scaled rows, which hold just the `columns` if there are any."""
        if self.basis is None:
            return scaled @ self.weights.T
        return np.linalg.multi_dot([scaled, self.basis.T, self.weights.T])

    def predict(self, data: Data, rows: np.ndarray | None = None) -> np.ndarray:
        if self.columns is not None and 2 * len(self.columns) > self.scaling.p:
            return Fits(self.scaling, self.coef(), level=self.level).predict(data, rows)
        columns = slice(None) if self.columns is None else self.columns
        n = len(data.y if rows is None else rows)
        values = np.empty((n, len(self.weights)))
        step = max(256, BLOCK_CELLS // (1 + self.weights.shape[1])) if self.basis is None else n
        for block in (slice(start, start + step) for start in range(0, n, step)):
            X = data.X[block, columns] if rows is None else _gather(data.X, rows[block], columns)
            np.add(self.apply(self.scaling.scale(X, columns)), self.levels(), values[block])
        return values


def _gather(X: np.ndarray, rows: np.ndarray, columns: np.ndarray | slice) -> np.ndarray:
    """``X[rows][:, columns]``, without copying what is not wanted."""
    if isinstance(columns, slice):
        return take_rows(X, rows)
    if not X.flags.f_contiguous:
        return X[rows[:, None], columns]
    return X.T.ravel().take(columns[:, None] * len(X) + rows).T
