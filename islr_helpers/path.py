"""What the methods return: a path of linear models, simplest first."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd

from .fitted import Model, ModelPath, warn_at_edge
from .solvers.factor import without_rounding
from .solvers.fits import Fits
from .solvers.sample import Sample
from .support import arguments
from .support.axes import Axis
from .support.display import MOST_ROWS, listing, number, spread


class LinearModel(Model):
    """One linear or logistic model. To predict, it needs only the columns that it uses.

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
    >>> round(model.error(X[["Income", "Rating"]], y))
    26331
    """

    def __init__(self, path: "Path", row: int) -> None:
        self.encoding, self.classes, self._scaling = path.encoding, path.classes, path.fits.scaling
        self._level = path.fits.levels()[row]
        slopes = path.fits.weights[row] * self._scaling.shrink + 0.0
        self.coef = pd.Series(slopes, self.encoding.names, name="coef", copy=True)
        self.intercept = float(self._level - slopes @ self._scaling.x_mean)
        self.at, self.needed = path.stops[row].item(), slopes != 0
        self.title = path.title
        if not path.is_one_model:
            self.title += f", {path.axis.name} = {number(self.at)}"

    @property
    def selected(self) -> list:
        """The names of the predictors whose coefficient is not zero."""
        return self.coef.index[self.coef != 0].tolist()

    @property
    def standardised_coef(self) -> pd.Series:
        """Coefficients for predictors scaled to standard deviation 1 (divisor n)."""
        return (self.coef * self._scaling.sd).rename("standardised_coef")

    def values(self, matrix: np.ndarray) -> np.ndarray:
        return self._scaling.combine(matrix, self.coef.to_numpy()) + self._level

    def _summary(self) -> tuple[str, pd.DataFrame]:
        used = self.coef[self.coef != 0]
        title = f"{self.title}: {len(used)} of {len(self.coef)} predictors"
        if len(used) >= MOST_ROWS:
            used = used[self.standardised_coef.abs().nlargest(MOST_ROWS - 1).index]
            title += f" (the {len(used)} largest when standardised, largest first)"
        return title, pd.DataFrame({"coef": [self.intercept, *used]}, ["(intercept)", *used.index])


class Path(ModelPath):
    """A sequence of linear models, simplest first, indexed by size, lambda or components.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> path = isl.forward_stepwise(X[:300], y[:300])
    >>> path.coef.shape
    (12, 11)
    >>> path.error(X[300:], y[300:]).shape
    (12,)
    """

    is_one_model = False

    def __init__(
        self, title: str, axis: Axis, grid: np.ndarray, fits: Fits, sample: Sample
    ) -> None:
        self.encoding, self.classes = sample.data.encoding, sample.data.classes
        self.title, self.axis, self.stops = title, axis, grid
        self.losses = sample.total_loss(fits, self.family)
        self.fits = Fits(fits.scaling, fits.coef(), level=fits.level)
        if self.classes:
            self.title += f" (probability of {self.classes[1]!r})"
        else:
            self.losses = without_rounding(self.losses, self.fits)
        end = sample.factor.rank if axis.counts else 0
        self.open_ends = self.fits.weights[0].any(), grid[-1] != end

    @property
    def slopes(self) -> np.ndarray:
        return self.fits.weights * self.fits.scaling.shrink + 0.0  # adding zero turns -0.0 into 0.0

    @property
    def coef(self) -> pd.DataFrame:
        """Coefficients in the original units, one column for each encoded predictor."""
        return pd.DataFrame(self.slopes, self.grid, self.encoding.names)

    @property
    def standardised_coef(self) -> pd.DataFrame:
        """Coefficients for predictors scaled to standard deviation 1 (divisor n)."""
        return self.coef * self.fits.scaling.sd

    @property
    def intercept(self) -> pd.Series:
        """The intercept of each model."""
        values = self.fits.levels() - self.slopes @ self.fits.scaling.x_mean
        return pd.Series(values, self.grid, name="intercept")

    def values(self, matrix: np.ndarray) -> np.ndarray:
        values = self.fits.scaling.combine(matrix, self.slopes)
        values += self.fits.levels()
        return values

    def model_at(self, row: int) -> LinearModel:
        return LinearModel(self, row)

    def criteria(self, sigma2: float | None = None) -> pd.DataFrame:
        self._refuse_criteria()

    def select(self, criterion: str, sigma2: float | None = None) -> LinearModel:
        self._refuse_criteria()

    def _refuse_criteria(self) -> NoReturn:
        raise ValueError(
            "The criteria count predictors, so they suit subset paths only. Choose "
            f"{self.axis.name} by cross-validation: cv_curve(method, X, y).select('min')."
        )

    def plot(self, criterion: str | None = None, **options: Any) -> Any:
        """Draw the coefficients, as `plot_path` does, or a criterion such as ``"bic"`` against
        size. Return the axes."""
        from .notebook.plots import plot_criterion, plot_path

        if criterion is None:
            return plot_path(self, **options)
        return plot_criterion(self, criterion, **options)

    def _describe(self, used: np.ndarray) -> Any:
        return len(used)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        rows = spread(len(self.stops))
        table = self.rss.iloc[rows].to_frame()
        table["predictors"] = [self._describe(np.flatnonzero(w)) for w in self.fits.weights[rows]]
        table.index = pd.Index([number(value) for value in table.index], name=self.axis.name)
        shown = f" ({len(rows)} shown)" if len(rows) < len(self.stops) else ""
        return f"{self.title}: {len(self.stops)} models{shown}", table


class SubsetPath(Path):
    """The `Path` of a subset search, whose sizes can also be scored without cross-validation.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> credit = isl.load("Credit")
    >>> X, y = credit.drop(columns="Balance"), credit["Balance"]
    >>> isl.forward_stepwise(X, y).select("bic").at
    5
    """

    sigma2: float | None  # the full model's estimate of the noise variance

    def criteria(self, sigma2: float | None = None) -> pd.DataFrame:
        """Score each size: ``rss, r2, cp, aic, bic, adj_r2``.

        With d predictors, Cp = AIC = (RSS + 2 d sigma2) / n and BIC = (RSS + log(n) d sigma2) / n.
        `sigma2` is the noise variance; by default the full model estimates it. A logistic path
        gives ``deviance, aic, bic``, which count the intercept as statsmodels does.
        """
        n, d, loss = self.fits.scaling.n, self.stops, self.losses
        if sigma2 is not None and (self.classes or not 0 <= sigma2 < np.inf):
            raise ValueError("sigma2 is a variance: 0 or more, and not for a logistic path.")
        sigma2 = self.sigma2 if sigma2 is None else sigma2
        if sigma2 is None:
            raise ValueError(
                f"The criteria need the noise variance, but the full model fits all {n} rows "
                "perfectly (p >= n - 1), so it cannot estimate it. Use cv_curve, or pass sigma2= "
                "if you know it."
            )
        if self.classes:
            scores = {"aic": loss + 2 * (d + 1), "bic": loss + np.log(n) * (d + 1)}
            return pd.DataFrame({"deviance": loss, **scores}, self.grid)
        cp, bic = ((loss + price * d * sigma2) / n for price in (2, np.log(n)))
        unexplained = loss / self.fits.scaling.tss
        adj_r2 = 1 - unexplained * (n - 1) / np.where(d < n - 1, n - 1 - d, np.nan)
        scores = {"r2": 1 - unexplained, "cp": cp, "aic": cp, "bic": bic, "adj_r2": adj_r2}
        return pd.DataFrame({"rss": loss, **scores}, self.grid)

    def select(self, criterion: str, sigma2: float | None = None) -> LinearModel:
        """Return the size that ``"cp"``, ``"aic"``, ``"bic"`` or ``"adj_r2"`` prefers."""
        table = self.criteria(sigma2)
        arguments.check_choice(
            "criterion", criterion, [*table.columns.intersection(CRITERIA).sort_values()]
        )
        row = preferred_row(table[criterion])
        warn_at_edge(self, row)
        return self.model_at(row)

    def _describe(self, used: np.ndarray) -> Any:
        return listing((self.encoding.names[j] for j in used), 7)


# Each with its label, and -1 if more is better.
CRITERIA = {
    "cp": ("$C_p$", 1),
    "aic": ("AIC", 1),
    "bic": ("BIC", 1),
    "adj_r2": ("Adjusted $R^2$", -1),
}


def preferred_row(scores: pd.Series) -> int:
    return int(np.nanargmin(scores.to_numpy() * CRITERIA[scores.name][1]))


class ComponentPath(Path):
    """The `Path` of PCR or PLS, which also knows its components.

    Attributes
    ----------
    loadings : DataFrame
        A column of length 1 for each component 1, 2, ...: its weight on each standardised
        predictor. A principal component's largest weight is positive; a PLS score rises with y.
    variance_explained : Series
        For each grid value, the share of the standardised predictors' variance that so many
        components explain together.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> hitters = isl.load("Hitters").dropna()
    >>> path = isl.pcr(hitters.drop(columns="Salary"), hitters["Salary"])
    >>> path.variance_explained.loc[1:2].round(3).tolist()
    [0.383, 0.602]
    """

    directions: np.ndarray
    shares: np.ndarray

    @property
    def loadings(self) -> pd.DataFrame:
        numbers = pd.RangeIndex(1, len(self.directions) + 1, name="component")
        return pd.DataFrame(self.directions.T, self.encoding.names, numbers, copy=True)

    @property
    def variance_explained(self) -> pd.Series:
        shares = np.append(0, self.shares.cumsum())[self.stops]
        return pd.Series(shares, self.grid, name="variance_explained")

    def scores(self, X: Any) -> pd.DataFrame:
        """Return each row's value of each component: its standardised predictors @ `loadings`."""
        matrix, index = self.encoding.transform(X)
        scaling = self.fits.scaling
        values = scaling.combine(matrix, self.directions * scaling.shrink * scaling.n**0.5)
        return pd.DataFrame(values, index, self.loadings.columns)
