"""The arithmetic of smoothing splines: shapes that the penalty damps one by one."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from ..solvers.sample import Sample

MAX_ROWS = 2000  # the fit decomposes an n x n matrix


class Knots(NamedTuple):
    """The distinct training points, measured from `centre` in units of `sd`."""

    points: np.ndarray
    centre: np.ndarray
    sd: np.ndarray

    def interpolate(self, heights: np.ndarray, X: np.ndarray) -> np.ndarray:
        """The least bent curves or surfaces through each column of `heights`, at new points."""
        from scipy.interpolate import CubicSpline, RBFInterpolator

        new = (X - self.centre) / self.sd
        if new.shape[1] == 2:
            return RBFInterpolator(self.points, heights, kernel="thin_plate_spline")(new)
        knots, x = self.points[:, 0], new[:, 0]
        curve, inside = CubicSpline(knots, heights, bc_type="natural"), x.clip(knots[0], knots[-1])
        values, beyond = curve(inside), x != inside
        values[beyond] += (x - inside)[beyond, None] * curve(inside[beyond], 1)
        return values


class Smoother:
    """Beyond the straight part, a spline shrinks each wiggle by ease / (ease + penalty)."""

    def __init__(self, sample: Sample) -> None:
        X, n, p = sample.X, sample.n, sample.p
        centre, sd = np.median(X, axis=0), X.std(axis=0)
        if p > 2 or n > MAX_ROWS or not sd.all():
            raise ValueError(
                f"A smoothing spline takes one or two predictors that vary, and at most "
                f"{MAX_ROWS:,} rows; X has {p} predictor(s) and {n:,} rows."
            )
        points = (X - centre) / sd
        # Points that differ by rounding alone are one knot.
        typical = np.median(np.abs(np.unique(points)))
        _, first, knot_of = np.unique(
            np.round(points / typical, 9), return_index=True, return_inverse=True, axis=0
        )
        self.knots, knot_of = Knots(points[first], centre, sd), knot_of.ravel()
        Q, R = np.linalg.qr(np.column_stack([np.ones(n), points]), mode="complete")
        if n <= p or abs(R[p, p]) < 1e-8:
            raise ValueError("A surface needs points that do not all lie on one line.")
        straight, rest = Q[:, : p + 1], Q[:, p + 1 :]
        if p == 1:
            wiggles, root, _ = np.linalg.svd(
                rest.T @ _unit_bends(points[first, 0])[knot_of], full_matrices=False
            )
            ease, keep = root**2, root > 1e-15 * root.max(initial=0)
        else:
            r2 = sum((axis[:, None] - axis) ** 2 for axis in points.T)
            bends = r2 * np.log(r2 + 1e-300)
            ease, wiggles = np.linalg.eigh(rest.T @ bends @ rest)
            keep = ease > 1e-15 * n * np.abs(bends).max()
        self.ease, self.shapes = ease[keep], np.hstack([straight, rest @ wiggles[:, keep]])
        self.shapes_at_knots = self.shapes[first]
        self.least, self.most = p + 1, self.shapes.shape[1]

    def damping(self, df: np.ndarray) -> np.ndarray:
        """How much of each shape (rows) is kept at each number of degrees of freedom."""
        kept = self.ease[:, None] / (self.ease[:, None] + _penalty(self.ease, df - self.least))
        return np.vstack([np.ones((self.least, len(df))), kept])

    def fit(self, y: np.ndarray, damping: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weight of each shape in each spline, and each spline's RSS."""
        weights = (y @ self.shapes)[:, None] * damping
        return weights, ((y[:, None] - self.shapes @ weights) ** 2).sum(axis=0)


def _unit_bends(knots: np.ndarray) -> np.ndarray:
    """Natural cubic splines at the knots, whose weights' sum of squares is the total bending.

    Each second derivative is integrated outwards from the middle knot, so that a far knot makes
    only its own row large.
    """
    count, middle = len(knots), len(knots) // 2
    curvature, heights = np.eye(count)[:, 1:-1], np.zeros((count, count - 2))
    for outwards in slice(middle, None), slice(middle, None, -1):
        h, g = np.diff(knots[outwards])[:, None], curvature[outwards]
        slopes = np.cumsum(h * (g[:-1] + g[1:]) / 2, axis=0)
        heights[outwards][1:] = np.cumsum(h * slopes - h**2 * (g[:-1] + 2 * g[1:]) / 6, axis=0)
    h = np.diff(knots)
    bending = np.diag(h[:-1] + h[1:]) / 3 + np.diag(h[1:-1], -1)[: count - 2, : count - 2] / 6
    return (
        solve_triangular(np.linalg.cholesky(bending), heights.T, lower=True).T
        if count > 2
        else heights
    )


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
