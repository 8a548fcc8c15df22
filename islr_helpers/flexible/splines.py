"""Smoothing splines, with their flexibility given in degrees of freedom."""

from typing import Any

import numpy as np
import pandas as pd

from ..support import arguments
from ..support.display import Printable, spread
from ..tables.encoding import Data, prepare

MAX_ROWS = 2000  # the fit decomposes an n x n matrix


class SplinePath(Printable):
    """Smoothing splines through one sample, smoothest first.

    Attributes
    ----------
    grid : Index
        The degrees of freedom of each spline.
    rss : Series
        Each spline's training RSS.
    """

    def __init__(self, data: Data, grid: Any) -> None:
        n, p = data.X.shape
        self._encoding, self._centre, self._sd = data.encoding, data.X.mean(0), data.X.std(0)
        if p > 2 or n > MAX_ROWS or not self._sd.all():
            raise ValueError(
                f"A smoothing spline takes one or two predictors that vary, and at most "
                f"{MAX_ROWS:,} rows; X has {p} predictor(s) and {n:,} rows."
            )
        self._knots = (data.X - self._centre) / self._sd
        linear, bends = self._basis(data.X)
        Q, R = np.linalg.qr(linear, mode="complete")
        if n <= p or abs(R[p, p]) < 1e-8:
            raise ValueError("A surface needs points that do not all lie on one line.")
        # Beyond the straight part, the spline shrinks each wiggle by ease / (ease + penalty).
        ease, wiggles = np.linalg.eigh(Q[:, p + 1 :].T @ bends @ Q[:, p + 1 :])
        keep = ease > 1e-15 * n * np.abs(bends).max()
        ease, wiggles = ease[keep], Q[:, p + 1 :] @ wiggles[:, keep]

        least, most = p + 1, p + 1 + len(ease)
        df = arguments.read_grid(np.geomspace(least, most, 30) if grid is None else grid, "df")
        if df[0] < least or df[-1] > most:
            raise ValueError(f"On these points, df must lie between {least} and {most}.")
        self._wiggles, self._bends, self._linear = wiggles, bends, linear
        self._damping = 1 / (ease + _penalty(ease, df - least)[:, None]).T
        self._fit_linear = np.linalg.solve(R[: p + 1], Q[:, : p + 1].T)
        self.grid = pd.Index(df, name="df")
        self._coef, rss = self._solve(data.y)
        self.rss = pd.Series(rss, self.grid, name="rss")

    def predict(self, X: Any) -> pd.DataFrame:
        """Predict with every spline: a row for each row of X, a column for each df."""
        matrix, index = self._encoding.transform(X)
        return pd.DataFrame(np.hstack(self._basis(matrix)) @ self._coef, index, self.grid)

    def _solve(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients and RSS for any response at the same points."""
        bend_coef = self._wiggles @ ((y @ self._wiggles)[:, None] * self._damping)
        rest = y[:, None] - self._bends @ bend_coef
        linear_coef = self._fit_linear @ rest
        rss = ((rest - self._linear @ linear_coef) ** 2).sum(axis=0)
        return np.vstack([linear_coef, bend_coef]), rss

    def _basis(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points = (X - self._centre) / self._sd
        r2 = sum((a[:, None] - b) ** 2 for a, b in zip(points.T, self._knots.T, strict=True))
        bends = r2 * (np.sqrt(r2) if points.shape[1] == 1 else np.log(r2 + 1e-300))
        return np.column_stack([np.ones(len(points)), points]), bends

    def _summary(self) -> tuple[str, pd.DataFrame]:
        table = self.rss.iloc[spread(len(self.grid))].to_frame()
        return f"Smoothing splines: {len(self.grid)} fits", table


def _penalty(ease: np.ndarray, df: np.ndarray) -> np.ndarray:
    """Solve sum(ease / (ease + penalty)) = df by Newton's method, which climbs safely from 0."""
    penalty = np.where(df > 0, 0.0, np.inf)
    moving = (df > 0) & (df < len(ease))
    while moving.any():
        inverse = 1 / (ease + penalty[moving, None])
        total, wanted = inverse @ ease, df[moving]
        # The reciprocal of the sum is nearly straight in the penalty, so few steps are needed.
        penalty[moving] += (total / wanted - 1) * total / (inverse**2 @ ease)
        moving[moving] = total > wanted * (1 + 1e-11)
    return penalty


def smoothing_spline(X: Any, y: Any, *, grid: Any = None) -> SplinePath:
    """Fit a smoothing spline for each number of degrees of freedom in `grid`.

    One predictor gives the natural cubic smoothing spline: 2 degrees of freedom are the
    least-squares line, and the most (n, unless points nearly coincide) interpolate. Two
    predictors, standardised, give the thin-plate spline, which starts from the plane at 3.

    Examples
    --------
    >>> import islr_helpers as isl
    >>> splines = isl.smoothing_spline([0, 1, 2, 3], [0, 2, 0, 2], grid=[2, 4])
    >>> splines.predict([1]).round(6).to_numpy().tolist()
    [[0.8, 2.0]]
    """
    return SplinePath(prepare(X, y), grid)
