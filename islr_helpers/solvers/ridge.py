"""Least-squares ridge: one decomposition gives the whole path."""

import numpy as np
from scipy.linalg import blas, eigvalsh_tridiagonal, lapack

from .fits import Fits
from .sample import Sample

SMALL = 60  # up to this rank an SVD is as quick
WORST_CONDITION = 1e11  # beyond it, one correction cannot win back the digits that squaring lost


def _solve_tridiagonal(
    diagonal: np.ndarray, beside: np.ndarray, targets: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """Add each l2 to the diagonal, and solve all the systems as one long one."""
    targets = np.broadcast_to(targets, (len(l2s), len(diagonal)))
    beside = np.tile(np.append(beside, 0), len(l2s))[:-1]
    found = lapack.dptsv((diagonal + l2s[:, None]).ravel(), beside, targets.ravel())[2]
    return found.reshape(targets.shape)


class Decomposition:
    """Call it with penalties on the scale of predictors of length 1."""

    def __init__(self, sample: Sample) -> None:
        self.factor = factor = sample.factor
        self.is_safe = False
        if min(factor.Z.shape) > SMALL:
            # A tridiagonal form serves as well as eigenvectors, and costs a fifth as much.
            Z = factor.Z
            self.by_rows = len(Z) <= factor.p
            products = (Z @ Z.T if self.by_rows else Z.T @ Z).T
            packed, self.diagonal, self.beside, self.tau, _ = lapack.dsytrd(
                products, lower=True, lwork=32 * len(products), overwrite_a=True
            )
            self.reflectors = np.asfortranarray(packed[1:, :-1])
            self.largest = self.diagonal.max() + np.abs(self.beside).max()  # to a factor of 2
            rounding = max(self.largest / WORST_CONDITION, factor.noise @ factor.noise)
            self.is_safe = self._is_above(rounding)

    def _eigenvalue(self, i: int) -> float:
        return eigvalsh_tridiagonal(self.diagonal, self.beside, "i", (i, i))[0]

    def _is_above(self, level: float) -> bool:
        """Whether every eigenvalue is."""
        return not lapack.dpttrf(self.diagonal - level, self.beside)[2]

    def extremes(self) -> tuple[float, float]:
        """The largest and the least squared singular value that is more than rounding."""
        if self.is_safe:
            return self._eigenvalue(len(self.beside)), self._eigenvalue(0)
        s = self.factor.spectrum[0] if self.factor.rank else np.ones(1)
        return s[0] ** 2, s[-1] ** 2

    def __call__(self, l2s: np.ndarray) -> Fits:
        factor, Z = self.factor, self.factor.Z
        if not self.is_safe:
            s, along, components = factor.spectrum
            return factor.fits((s * along / (s**2 + l2s[:, None])) @ components)
        y = factor.y
        weights = self._solve((y if self.by_rows else y @ Z)[None], l2s)
        bar = self.largest / 2e5
        if not self._is_above(bar - l2s.min()):
            rough = np.array([not self._is_above(bar - l2) for l2 in l2s])
            some = weights[rough]
            gaps = y - some @ Z @ Z.T if self.by_rows else (y - some @ Z.T) @ Z
            weights[rough] += self._solve(gaps - l2s[rough, None] * some, l2s[rough])
        return Fits(factor.scaling, weights, Z if self.by_rows else None)

    def _solve(self, targets: np.ndarray, l2s: np.ndarray) -> np.ndarray:
        """Solve ``(products + l2) x = target`` for each l2."""
        rotated = self._rotate(targets, "T")
        return self._rotate(_solve_tridiagonal(self.diagonal, self.beside, rotated, l2s), "N")

    def _rotate(self, rows: np.ndarray, transpose: str) -> np.ndarray:
        space = 64 * len(rows) + 5000 if len(rows) > 4 else len(rows)  # less turns blocking off
        rest = lapack.dormqr("L", transpose, self.reflectors, self.tau, rows[:, 1:].T, space)[0]
        return np.column_stack([rows[:, 0], rest.T])


class Lanczos:
    """The same tridiagonal form, begun from y and taken only as far as the penalties need.

    Small penalties need most of it, and for those it hands over to `Decomposition`.
    """

    def __init__(self, sample: Sample) -> None:
        self.sample, self.length = sample, np.linalg.norm(sample.pull)
        self.basis = np.zeros((sample.p // 2 + 1, sample.p + 1))  # the last column is y's, all 0
        self.basis[0, :-1] = sample.pull / (self.length or 1)
        self.diagonal: list[float] = []
        self.beside: list[float] = []

    def __call__(self, l2s: np.ndarray) -> Fits:
        while self.length and len(self.diagonal) + 10 < len(self.basis):
            if not self.diagonal:
                self._extend()
            if l2s[-1] < 1e-5 * max(self.diagonal):  # the products' rounding would show
                break
            last = self._solve(l2s[-1:])[0]
            if abs(last[-1]) * self.beside[-1] <= 1e-9 * l2s[-1] * np.linalg.norm(last):
                weights = self._solve(l2s) @ self.basis[: len(last), :-1]
                return Fits(self.sample.scaling, weights)
            self._extend()
        return self.sample.once(Decomposition)(l2s)

    def _extend(self) -> None:
        products, shrink = self.sample.moments.products.T, np.append(self.sample.scaling.shrink, 0)
        for k in range(len(self.diagonal), len(self.diagonal) + 10):
            new, old = shrink * blas.dsymv(1, products, shrink * self.basis[k]), self.basis[: k + 1]
            self.diagonal.append(new @ old[-1])
            for some in old[-2:], old:
                new -= (some @ new) @ some
            self.beside.append(left := float(np.linalg.norm(new)))
            # Once y's directions are used up, only rounding is left.
            self.basis[k + 1] = new / left if left > 1e-12 * max(self.diagonal) else 0

    def _solve(self, l2s: np.ndarray) -> np.ndarray:
        target = np.append(self.length, np.zeros(len(self.diagonal) - 1))
        return _solve_tridiagonal(np.array(self.diagonal), np.array(self.beside[:-1]), target, l2s)
