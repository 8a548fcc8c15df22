"""What every fitted model and every path can do, whether it is linear or a spline."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .solvers.families import BINOMIAL, GAUSSIAN, Family
from .support import arguments
from .support.axes import Axis
from .support.display import Printable, number
from .tables import Encoding, read_test_set


class Fitted(Printable):
    """Reads new rows as the training rows were read. A subclass says what `values` they get."""

    title: str
    encoding: Encoding
    classes: list | None
    needed: np.ndarray | None = None  # the encoded columns that `values` looks at; None for all
    unseen = "refuse"

    def values(self, matrix: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def family(self) -> Family:
        return BINOMIAL if self.classes else GAUSSIAN

    def _predictions(self, X: Any) -> tuple[np.ndarray, pd.Index]:
        matrix, index = self.encoding.transform(X, self.needed, self.unseen)
        return self.family.prediction(self.values(matrix)), index

    def _errors(self, X: Any, y: Any, metric: str | None) -> np.ndarray:
        if metric is not None:
            arguments.check_choice("metric", metric, self.family.metrics)
        matrix, truth = read_test_set(self.encoding, self.classes, X, y, self.needed, self.unseen)
        return self.family.losses(self.values(matrix).T, truth, metric).mean(axis=-1)


class Model(Fitted):
    """One model from a path."""

    at: float

    def predict(self, X: Any) -> pd.Series:
        """Predict each row of X; a logistic model gives the second class's probability."""
        return pd.Series(*self._predictions(X), name="prediction")

    def error(self, X: Any, y: Any, metric: str | None = None) -> float:
        """Return the MSE on these rows or, for a logistic model, the mean deviance.

        With ``metric="error_rate"``, the share of rows whose likelier class is the wrong one.
        """
        return float(self._errors(X, y, metric))


class ModelPath(Fitted):
    """Models along a grid, simplest first."""

    axis: Axis
    stops: np.ndarray  # the grid as an array
    losses: np.ndarray
    open_ends = False, False  # whether a simpler model, and a richer one, lie beyond the grid

    def model_at(self, row: int) -> Model:
        raise NotImplementedError

    @cached_property
    def grid(self) -> pd.Index:
        """Each model's size, lambda, number of components or degrees of freedom."""
        return pd.Index(self.stops, name=self.axis.name)

    @property
    def rss(self) -> pd.Series:
        """The training RSS of each model. On a logistic path, the deviance takes its place."""
        return pd.Series(self.losses, self.grid, name=self.family.total, copy=True)

    def predict(self, X: Any) -> pd.DataFrame:
        """Predict with every model: a row for each row of X, a column for each grid value."""
        return Predictions(*self._predictions(X), self.grid, copy=False)

    def error(self, X: Any, y: Any, metric: str | None = None) -> pd.Series:
        """Return each model's error on these rows, as for `LinearModel.error`."""
        return pd.Series(
            self._errors(X, y, metric), self.grid, name=metric or self.family.metrics[0]
        )

    def model(self, value: float) -> Any:
        """Return the model at one value of the grid. Four significant digits are enough."""
        wanted = self.axis.read([value])[0]
        row = int(np.abs(self.stops - wanted).argmin())
        if abs(self.stops[row] - wanted) > (0 if self.axis.counts else 5.001e-4 * wanted):
            raise ValueError(
                f"This path has no model at {self.axis.name} = {value}; the nearest is "
                f"{self.stops[row]:.6g}. Use that, or fit again with grid=[{value}]."
            )
        return self.model_at(row)


def warn_at_edge(path: Any, row: int) -> None:
    """Say if a wider grid might have held a better model than the one in this row."""
    simpler, richer = getattr(path, "open_ends", ModelPath.open_ends)
    last = len(path.grid) - 1
    if last and ((row == 0 and simpler) or (row == last and richer)):
        warnings.warn(
            f"The choice, {path.grid.name} = {number(path.grid[row])}, lies at the edge of your "
            "grid, so a better one may lie beyond it. Widen the grid, or leave grid= out.",
            stacklevel=3,
        )


def _by_rows(name: str) -> Callable:
    def operate(self: pd.DataFrame, other: Any, axis: Any = None, **options: Any) -> pd.DataFrame:
        if axis is None:
            axis = "columns"
            if isinstance(other, pd.Series) and self.columns.name not in (None, other.index.name):
                same_rows = other.index.isin(self.index).all() or self.index.isin(other.index).all()
                axis = "index" if same_rows else axis
        return getattr(pd.DataFrame, name)(self, other, axis=axis, **options)

    return operate


class Predictions(pd.DataFrame):
    """A DataFrame that lines up ``predictions - y`` by row. pandas would pair y with the grid."""

    __sub__ = sub = subtract = _by_rows("sub")
    __add__ = add = _by_rows("add")
    __mul__ = mul = multiply = _by_rows("mul")
    __truediv__ = truediv = div = divide = _by_rows("truediv")
    __rsub__ = rsub = _by_rows("rsub")
    __radd__ = radd = _by_rows("radd")
    __rmul__ = rmul = _by_rows("rmul")
    __rtruediv__ = rtruediv = rdiv = _by_rows("rtruediv")

    @property
    def _constructor(self) -> type:
        return Predictions  # so that np.exp(predictions) and the like line up too
