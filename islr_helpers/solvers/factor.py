"""Least squares on at most p + 1 rows, with its rank and its spectrum.

A rotation changes no sum of squares, so a method can work on the data's triangular factor, and
cost the same whatever the number of rows.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from .fits import Fits, Scaling
from .summaries import SAFE_SINGULAR_VALUE, Triangle, safe_cholesky


class Core(NamedTuple):
    """The predictors as an invertible upper triangle, for the methods that ignore rotations.

    `basis` leads back to the predictors. If it is Z itself, it is not orthonormal, and the
    triangle has to be divided out.
    """

    matrix: np.ndarray
    y: np.ndarray
    basis: np.ndarray | None = None
    orthonormal: bool = True


def significant_svd(Z: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, ...]:
    """The SVD of Z, without the directions that rounding alone could have made."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    keep = s > np.abs(Vt) @ noise
    return U[:, keep], s[keep], Vt[keep]


def _invert(upper: np.ndarray) -> tuple[np.ndarray, float]:
    """The inverse, and at most the least singular value. LAPACK's estimate can be far too high."""
    inverse, singular = lapack.dtrtri(upper.T, lower=True)
    size = np.linalg.norm(inverse) if np.abs(inverse).max() < 1e100 else np.inf
    return inverse.T, 0.0 if singular else float(1 / size)


class Factor:
    """Few rows of predictors `Z`, centred and of length 1, and of the response `y`.

    If it `is_safe`, the triangle came from `safe_cholesky`, and needs no second look at its rank.
    """

    def __init__(
        self, triangle: Triangle, precision: np.ndarray, overwrite: bool, is_safe: bool
    ) -> None:
        n, mean, rows = triangle
        self.scaling = Scaling(n, mean, np.einsum("ij,ij->j", rows, rows), precision)
        self.n, self.p, self.noise = n, self.scaling.p, self.scaling.noise
        self.y, self._is_safe = rows[:, -1].copy(), is_safe
        self.Z = np.multiply(rows[:, :-1], self.scaling.shrink, rows[:, :-1] if overwrite else None)

    @cached_property
    def columns(self) -> np.ndarray:
        """Z with each predictor contiguous in memory, as the compiled loops want it."""
        return np.ascontiguousarray(self.Z.T)

    @cached_property
    def core(self) -> Core:
        Z, y, p, noise = self.Z, self.y, self.p, np.linalg.norm(self.noise)

        def is_invertible(upper: np.ndarray, known: float) -> bool:
            return bool(known > noise or _invert(upper)[1] > noise)

        if len(Z) > p and is_invertible(Z[:p], SAFE_SINGULAR_VALUE * self._is_safe):
            return Core(Z[:p], y[:p])
        upper = safe_cholesky(Z @ Z.T) if len(Z) <= p else None
        if upper is not None and is_invertible(upper, SAFE_SINGULAR_VALUE * upper.diagonal().min()):
            # Z @ Z.T is upper.T @ upper. Counting rows from the end turns lower into upper.
            return Core(upper.T[::-1, ::-1].copy(), y[::-1], Z, orthonormal=False)
        U, s, Vt = significant_svd(Z, self.noise)
        return Core(np.diag(s), y @ U, Vt)

    @cached_property
    def _inverted(self) -> tuple[np.ndarray, float]:
        return _invert(self.core.matrix) if self.rank else (self.core.matrix, 1.0)

    @cached_property
    def inverse(self) -> np.ndarray:
        """Times its transpose, the pseudo-inverse of a tall sample's cross-products."""
        basis, inverse = self.core.basis, self._inverted[0]
        return inverse if basis is None else basis.T @ inverse

    @property
    def least(self) -> float:
        """At most the least singular value that is more than rounding."""
        return self._inverted[1]

    def fits(self, weights: np.ndarray) -> Fits:
        """The models whose coefficients on the core's columns are the rows of `weights`."""
        core = self.core
        if not core.orthonormal:
            weights = blas.dtrsm(1.0, core.matrix, weights.T, trans_a=True).T[:, ::-1]
        return Fits(self.scaling, weights, core.basis)

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Singular values, y's coordinate along each component, and the components."""
        U, s, Vt = np.linalg.svd(self.core.matrix)
        return s, self.core.y @ U, Vt

    @property
    def rank(self) -> int:
        return len(self.core.y)

    def least_squares(self) -> Fits:
        """The unpenalised fit; the shortest one, if there are many."""
        return self.fits(blas.dtrsm(1.0, self.core.matrix, self.core.y[:, None]).T)

    @cached_property
    def sigma2(self) -> float | None:
        """The noise variance by the full least-squares fit, or None where that interpolates."""
        if self.rank >= self.n - 1:
            return None
        fits = self.least_squares()
        rss = ((self.y - fits.apply(self.Z)[:, 0]) ** 2).sum(keepdims=True)
        return float(without_rounding(rss, fits)[0]) / (self.n - 1 - self.rank)


def without_rounding(rss: np.ndarray, fits: Fits) -> np.ndarray:
    """Each model's training RSS, made exactly 0 where only rounding is left."""
    rounding = fits.scaling.y_noise + np.abs(fits.coef()) @ fits.scaling.float64_noise
    return np.where(np.sqrt(rss) > rounding, rss, 0.0)
