"""Least-squares ridge: one decomposition gives the whole path."""

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal, lapack

from .fits import Fits
from .sample import Sample

SMALL = 60  # up to this rank an SVD is as quick
WORST_CONDITION = 1e11  # beyond it, one correction cannot win back the digits that squaring lost


class Decomposition:
    """Call it with penalties on the scale of predictors of length 1."""

    def __init__(self, sample: Sample) -> None:
        self.factor = factor = sample.factor
        self.eigenvalues = np.empty(0)
        if min(factor.Z.shape) > SMALL:
            # A tridiagonal form serves as well as eigenvectors, and costs a fifth as much.
            Z = factor.Z
            self.by_rows = len(Z) <= factor.p
            products = (Z @ Z.T if self.by_rows else Z.T @ Z).T
            self.reflectors, self.diagonal, self.beside, self.tau, _ = lapack.dsytrd(
                products, lower=True, lwork=32 * len(products), overwrite_a=True
            )
            self.eigenvalues = np.array([self._eigenvalue(i) for i in (len(products) - 1, 0)])

    def _eigenvalue(self, i: int) -> float:
        return eigvalsh_tridiagonal(self.diagonal, self.beside, "i", (i, i))[0]

    def _is_safe(self) -> bool:
        if not len(self.eigenvalues):
            return False
        largest, least = self.eigenvalues
        return bool(least > max(largest / WORST_CONDITION, self.factor.noise @ self.factor.noise))

    def extremes(self) -> tuple[float, float]:
        """The largest and the least squared singular value that is more than rounding."""
        if self._is_safe():
            return self.eigenvalues[0], self.eigenvalues[1]
        s = self.factor.spectrum[0] if self.factor.rank else np.ones(1)
        return s[0] ** 2, s[-1] ** 2

    def __call__(self, l2s: np.ndarray) -> Fits:
        factor, Z = self.factor, self.factor.Z
        if not self._is_safe():
            s, along, components = factor.spectrum
            return factor.fits((s * along / (s**2 + l2s[:, None])) @ components)
        y = factor.y
        weights = self._solve((y if self.by_rows else y @ Z)[None], l2s)
        if (rough := self.eigenvalues[0] > 1e5 * (self.eigenvalues[1] + l2s)).any():
            some = weights[rough]
            gaps = y - some @ Z @ Z.T if self.by_rows else (y - some @ Z.T) @ Z
            weights[rough] += self._solve(gaps - l2s[rough, None] * some, l2s[rough])
        return Fits(factor.scaling, weights, Z if self.by_rows else None)

    def _solve(self, targets: np.ndarray, l2s: np.ndarray) -> np.ndarray:
        """Solve ``(products + l2) x = target`` for each l2, as one long tridiagonal system."""
        rotated = np.broadcast_to(self._rotate(targets, "T"), (len(l2s), len(self.diagonal)))
        beside = np.tile(np.append(self.beside, 0), len(l2s))[:-1]
        found = lapack.dptsv((self.diagonal + l2s[:, None]).ravel(), beside, rotated.ravel())[2]
        return self._rotate(found.reshape(rotated.shape), "N")

    def _rotate(self, rows: np.ndarray, transpose: str) -> np.ndarray:
        reflectors, space = self.reflectors[1:, :-1], 64 * len(rows) + 5000
        rest = lapack.dormqr("L", transpose, reflectors, self.tau, rows[:, 1:].T, space)[0]
        return np.column_stack([rows[:, 0], rest.T])
