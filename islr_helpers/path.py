"""What the methods return: a path of linear models, simplest first."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .solvers.factor import Fits, Reduced
from .solvers.subsets.logistic import deviance, probability
from .support import arguments
from .support.display import Printable, listing, number, spread
from .tables.encoding import Data, Encoding


@dataclass(frozen=True)
class _Frame:
    """What a fit must remember about its training data in order to predict."""

    encoding: Encoding
    centre: np.ndarray
    classes: list | None

    def linear_predictor(self, matrix: np.ndarray, coef: np.ndarray, level: Any) -> np.ndarray:
        # Centring first keeps the digits that a huge intercept would cancel.
        return (matrix - self.centre) @ coef.T + level

    def predict(self, X: Any, coef: np.ndarray, level: Any) -> tuple[np.ndarray, pd.Index]:
        matrix, index = self.encoding.transform(X)
        values = self.linear_predictor(matrix, coef, level)
        return probability(values) if self.classes else values, index


class LinearModel(Printable):
    """One model from a path.

    Attributes
    ----------
    coef : Series
        One coefficient for each encoded predictor, in the original units.
    intercept : float
    at : int or float
        The model's size, lambda or number of components.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> model = isl.best_subset(X, y).model(2)
    >>> model.selected
    ['Income', 'Rating']
    """

    def __init__(self, path: "Path", row: int, title: str = "") -> None:
        self._frame, self._level = path._frame, path._level[row]
        self.coef = pd.Series(path._coef[row], self._frame.encoding.names, name="coef", copy=True)
        self.intercept = float(self._level - path._coef[row] @ self._frame.centre)
        self.at = path._grid[row].item()
        self._title = title or f"{path._title}, {path._axis} = {number(self.at)}"

    @property
    def selected(self) -> list:
        """The names of the predictors whose coefficient is not zero."""
        return self.coef.index[self.coef != 0].tolist()

    def predict(self, X: Any) -> pd.Series:
        """Predict each row of X; a logistic model gives the second class's probability."""
        values, index = self._frame.predict(X, self.coef.to_numpy(), self._level)
        return pd.Series(values, index, name="prediction")

    def _apply(self, matrix: np.ndarray) -> np.ndarray:
        return self._frame.linear_predictor(matrix, self.coef.to_numpy(), self._level)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        used = self.coef[self.coef != 0]
        table = pd.DataFrame({"coef": [self.intercept, *used]}, ["(intercept)", *used.index])
        return f"{self._title}: {len(used)} of {len(self.coef)} predictors", table


class Path(Printable):
    """A sequence of linear models, simplest first, indexed by size, lambda or components.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> path = isl.forward_stepwise(X, y)
    >>> path.coef.shape
    (12, 11)
    >>> round(path.rss[4])
    4032502
    >>> path.select("bic").at
    5
    """

    def __init__(
        self, title: str, axis: str, grid: np.ndarray, fits: Fits, problem: Reduced, data: Data
    ) -> None:
        self._title, self._axis, self._grid = title, axis, grid
        self._frame = _Frame(data.encoding, problem.x_mean, data.classes)
        self._n, self._rank, self._sigma2 = problem.n, problem.rank, problem.sigma2
        self._tss, self._shrink = problem.tss, problem.shrink
        self._rounding = problem.y_noise**2 / problem.n  # an MSE that rounding alone could give
        coef = fits.coef()
        self._coef = coef * problem.shrink + 0.0  # adding zero turns -0.0 into 0.0
        self._level = np.full(len(grid), problem.y_mean) if fits.level is None else fits.level
        if data.classes:
            self._title += f" (logistic, probability of {data.classes[1]!r})"
            log_odds = self._frame.linear_predictor(data.X, self._coef, self._level)
            self._loss = deviance(log_odds.T, data.y)
        else:
            self._loss = problem.rss(coef)

    @cached_property
    def grid(self) -> pd.Index:
        """The size, lambda or number of components of each model."""
        return pd.Index(self._grid, name=self._axis)

    @property
    def coef(self) -> pd.DataFrame:
        """Coefficients in the original units, one column for each encoded predictor."""
        return pd.DataFrame(self._coef, self.grid, self._frame.encoding.names, copy=True)

    @property
    def standardised_coef(self) -> pd.DataFrame:
        """Coefficients for predictors scaled to standard deviation 1 (divisor n)."""
        return self.coef / np.where(self._shrink > 0, self._shrink * self._n**0.5, 1)

    @property
    def intercept(self) -> pd.Series:
        """The intercept of each model."""
        return pd.Series(self._level - self._coef @ self._frame.centre, self.grid, name="intercept")

    @property
    def rss(self) -> pd.Series:
        """The training RSS of each model. On a logistic path, the deviance takes its place."""
        name = "deviance" if self._frame.classes else "rss"
        return pd.Series(self._loss, self.grid, name=name, copy=True)

    def predict(self, X: Any) -> pd.DataFrame:
        """Predict with every model: a row for each row of X, a column for each grid value."""
        values, index = self._frame.predict(X, self._coef, self._level)
        return pd.DataFrame(values, index, self.grid, copy=False)

    def model(self, value: float) -> LinearModel:
        """Return the model at one value of the grid."""
        wanted = arguments.read_grid([value], self._axis)[0]
        row = int(np.abs(self._grid - wanted).argmin())
        if abs(self._grid[row] - wanted) > 1e-9 * wanted:
            raise ValueError(
                f"This path has no model at {self._axis} = {value}; the nearest is "
                f"{self._grid[row].item()}. Use that, or fit again with grid=[{value}]."
            )
        return LinearModel(self, row)

    def criteria(self, sigma2: float | None = None) -> pd.DataFrame:
        """Score each size of a subset path: ``rss, r2, cp, aic, bic, adj_r2``.

        With d predictors, Cp = AIC = (RSS + 2 d sigma2) / n and BIC = (RSS + log(n) d sigma2) / n.
        `sigma2` is the noise variance; by default the full model estimates it. A logistic path
        gives ``deviance, aic, bic``, which count the intercept as statsmodels does.
        """
        n, d, loss = self._n, self._grid, self._loss
        if self._axis != "size":
            raise ValueError(
                "The criteria count predictors, so they suit subset paths only. Choose "
                f"{self._axis} by cross-validation: cv_curve(method, X, y).select('min')."
            )
        if sigma2 is not None and (self._frame.classes or not 0 <= sigma2 < np.inf):
            raise ValueError("sigma2 is a variance: 0 or more, and not for a logistic path.")
        sigma2 = self._sigma2 if sigma2 is None else sigma2
        if sigma2 is None:
            raise ValueError(
                f"The criteria need the noise variance, but the full model fits all {n} rows "
                "perfectly (p >= n - 1), so it cannot estimate it. Use cv_curve, or pass sigma2= "
                "if you know it."
            )
        if self._frame.classes:
            scores = {"aic": loss + 2 * (d + 1), "bic": loss + np.log(n) * (d + 1)}
            return pd.DataFrame({"deviance": loss, **scores}, self.grid)
        cp, bic = ((loss + price * d * sigma2) / n for price in (2, np.log(n)))
        unexplained = loss / self._tss
        adj_r2 = 1 - unexplained * (n - 1) / np.where(d < n - 1, n - 1 - d, np.nan)
        scores = {"r2": 1 - unexplained, "cp": cp, "aic": cp, "bic": bic, "adj_r2": adj_r2}
        return pd.DataFrame({"rss": loss, **scores}, self.grid)

    def select(self, criterion: str, sigma2: float | None = None) -> LinearModel:
        """Return the size that ``"cp"``, ``"aic"``, ``"bic"`` or ``"adj_r2"`` prefers."""
        table = self.criteria(sigma2)
        arguments.check_choice(
            "criterion", criterion, [*table.columns.difference(_TRAINING_SCORES)]
        )
        scores = table[criterion].to_numpy()
        return self._choose(int(np.nanargmin(-scores if criterion == "adj_r2" else scores)))

    def _linear_predictor(self, X: Any) -> np.ndarray:
        matrix = self._frame.encoding.transform(X)[0]
        return self._frame.linear_predictor(matrix, self._coef, self._level)

    def _choose(self, row: int, open_ended: bool = True) -> LinearModel:
        """Return a chosen model, with a warning if a wider grid might have held a better one."""
        value, last = self._grid[row], len(self._grid) - 1
        simpler_exists = row == 0 and self._coef[0].any()
        richer_exists = row == last and (
            value > 0 if self._axis == "lambda" else value < self._rank
        )
        if open_ended and last and (simpler_exists or richer_exists):
            warnings.warn(
                f"The choice, {self._axis} = {number(value)}, lies at the edge of your grid, so a "
                "better one may lie beyond it. Widen the grid, or leave grid= out.",
                stacklevel=3,
            )
        return LinearModel(self, row)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        rows, names = spread(len(self._grid)), self._frame.encoding.names
        table = self.rss.iloc[rows].to_frame()
        used = [np.flatnonzero(self._coef[row]) for row in rows]
        table["predictors"] = [
            listing((names[j] for j in columns), 7) if self._axis == "size" else len(columns)
            for columns in used
        ]
        table.index = pd.Index([number(value) for value in table.index], name=self._axis)
        shown = f" ({len(rows)} shown)" if len(rows) < len(self._grid) else ""
        return f"{self._title}: {len(self._grid)} models{shown}", table


_TRAINING_SCORES = ["rss", "r2", "deviance"]  # these always prefer the largest model
