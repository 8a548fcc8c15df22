"""Smoothing splines, with their flexibility given in degrees of freedom."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..fitted import Model, ModelPath
from ..methods.base import Method, Refit, Solver
from ..solvers.sample import Sample
from ..support.axes import DF
from ..support.display import number, spread
from ..tables import Data
from .smoother import Knots, Smoother


class _Splines(NamedTuple):
    """A spline is known by its heights at the knots."""

    knots: Knots
    heights: np.ndarray

    def predict(self, data: Data, rows: np.ndarray | None = None) -> np.ndarray:
        return self.knots.interpolate(self.heights, data.X if rows is None else data.X[rows])


class SplineModel(Model):
    """One smoothing spline; ``at`` is its degrees of freedom."""

    def __init__(self, path: "SplinePath", row: int) -> None:
        self.encoding, self.classes, self.at = path.encoding, None, path.stops[row].item()
        self._knots, self._heights = path.splines.knots, path.splines.heights[:, [row]]
        self._rss = path.rss.iloc[[row]]

    def values(self, matrix: np.ndarray) -> np.ndarray:
        return self._knots.interpolate(self._heights, matrix)[:, 0]

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return f"Smoothing spline, df = {number(self.at)}", self._rss.to_frame()


class SplinePath(ModelPath):
    """Smoothing splines through one sample, smoothest first, indexed by degrees of freedom."""

    title, axis, classes = "Smoothing splines", DF, None

    def __init__(self, sample: Sample, grid: np.ndarray) -> None:
        smoother, self.encoding, self.stops = sample.once(Smoother), sample.data.encoding, grid
        weights, self.losses = smoother.fit(sample.y, smoother.damping(grid))
        self.splines = _Splines(smoother.knots, smoother.shapes_at_knots @ weights)
        self.open_ends = grid[0] > smoother.least, grid[-1] < smoother.most

    def values(self, matrix: np.ndarray) -> np.ndarray:
        return self.splines.knots.interpolate(self.splines.heights, matrix)

    def model_at(self, row: int) -> SplineModel:
        return SplineModel(self, row)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        table = self.rss.iloc[spread(len(self.grid))].to_frame()
        return f"{self.title}: {len(self.grid)} fits", table


class Spline(Solver):
    title, axis = SplinePath.title, DF

    def grid(self, sample: Sample, wanted: Any, fewest_rows: int | None = None) -> np.ndarray:
        smoother = sample.once(Smoother)
        least, most = smoother.least, smoother.most
        default = np.geomspace(least, max(least, min(most, fewest_rows or most)), 30)
        df = self.axis.read(default if wanted is None else wanted)
        if df[0] < least or df[-1] > most:
            raise ValueError(f"On these points, df must lie between {least} and {most}.")
        return df

    def solve(self, sample: Sample, grid: np.ndarray) -> _Splines:
        return self.path(sample, grid).splines

    def path(self, sample: Sample, grid: np.ndarray) -> SplinePath:
        return SplinePath(sample, grid)

    def refitter(self, data: Data, grid: np.ndarray, test: Data) -> Refit:
        smoother = Smoother(Sample(data))
        damping = smoother.damping(grid)
        shapes = smoother.knots.interpolate(smoother.shapes_at_knots, test.X)

        def refit(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            weights, rss = smoother.fit(y, damping)
            return shapes @ weights, rss

        return refit


@Method
def smoothing_spline() -> Solver:
    """Fit a smoothing spline for each number of degrees of freedom in `grid`.

    One predictor gives the natural cubic smoothing spline: 2 degrees of freedom are the
    least-squares line, and the most (one for each distinct point) interpolate. Two predictors,
    standardised, give the thin-plate spline, which starts from the plane at 3. Returns a
    `SplinePath`.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> splines = isl.smoothing_spline([0, 1, 2, 3], [0, 2, 0, 2], grid=[2, 4])
    >>> splines.predict([1]).round(6).to_numpy().tolist()
    [[0.8, 2.0]]
    """
    return Spline()
