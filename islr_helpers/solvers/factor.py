"""Shrink n rows to at most p + 1 that have the same least-squares answers.

A rotation changes no sum of squares, so each method can work on the triangular factor of the
centred data. Factors of separate blocks of rows merge without subtracting anything, which keeps
cross-validation exact when one fold holds a wild value.
"""

from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

ARITHMETIC_NOISE = 1e-14  # what rounding may do to a centred column of length 1
STORAGE_NOISE = 2e-15  # what storing a value may do to it, relative to its size
BLOCK_CELLS = 60_000  # a block this small stays in the processor's cache
SAFE_SINGULAR_VALUE = 3e-3  # from here up, a matrix of unit columns keeps 11 digits when squared


class Summary(NamedTuple):
    """Stands for n rows of [X, y]: ``factor.T @ factor`` is their centred cross-product."""

    n: int
    mean: np.ndarray
    factor: np.ndarray


def summarise(X: np.ndarray, y: np.ndarray, rows: np.ndarray | None = None) -> Summary:
    n, width = len(y) if rows is None else len(rows), X.shape[1] + 1
    step = max(BLOCK_CELLS // width, 16 * width)
    blocks = [slice(start, start + step) for start in range(0, n, step)]
    chosen = blocks if rows is None else [rows[block] for block in blocks]
    return reduce(merge, (_summarise_block(X, y, block) for block in chosen))


def _summarise_block(X: np.ndarray, y: np.ndarray, rows: slice | np.ndarray) -> Summary:
    values, p = y[rows], X.shape[1]
    n, by_column = len(values), X.flags.f_contiguous
    # Fresh memory costs more than arithmetic here, so everything happens in this one array.
    block = np.empty((n, p + 1), order="F" if by_column else "C")
    if by_column and not isinstance(rows, slice):
        X.T.take(rows, axis=1, out=block.T[:p], mode="clip")
    else:
        block[:, :p] = X[rows]
    block[:, p] = values
    # Measuring from the first row makes a constant column exactly zero.
    first = block[0].copy()
    block -= first
    total = np.ones(n) @ block
    # This reflection centres the columns and leaves n - 1 rows, one for each degree of freedom.
    block -= total / (n + n**0.5)
    return Summary(n, first + total / n, _triangle(block[1:]))


def _triangle(rows: np.ndarray) -> np.ndarray:
    height, width = rows.shape
    if height < width:
        return rows
    if height * width**2 > 1e6 and (factor := _safe_cholesky(rows)) is not None:
        return factor
    packed = lapack.dgeqrf(rows, lwork=64 * width, overwrite_a=True)[0]
    return packed[:width] * _upper_ones(width)


@lru_cache(1)
def _upper_ones(width: int) -> np.ndarray:
    return np.tri(width, dtype=bool).T


def _safe_cholesky(rows: np.ndarray) -> np.ndarray | None:
    """The same triangle as by QR in a third of the time, or None if that would cost digits."""
    products = (rows.T @ rows).T
    lengths = np.sqrt(products.diagonal())
    factor, failed = lapack.dpotrf(products, overwrite_a=True)
    safe = not failed and _least_singular_value(factor / lengths) > SAFE_SINGULAR_VALUE
    return factor if safe else None


def _least_singular_value(triangle: np.ndarray) -> float:
    """LAPACK's quick estimate, which errs on the low side."""
    return lapack.dpocon(triangle, 1.0)[0] ** 0.5


def merge(a: Summary, b: Summary) -> Summary:
    if len(a.factor) < len(b.factor):
        a, b = b, a
    n, gap, width = a.n + b.n, b.mean - a.mean, len(a.mean)
    extra = np.empty((len(b.factor) + 1, width), order="F")
    extra[0], extra[1:] = gap * (a.n * b.n / n) ** 0.5, b.factor
    if len(a.factor) < width:
        factor = _triangle(np.vstack([a.factor, extra]))
    else:
        triangular_rows = width if len(b.factor) == width else 0
        factor = lapack.dtpqrt(triangular_rows, min(width, 16), a.factor, extra, overwrite_b=True)[
            0
        ]
    return Summary(n, a.mean + gap * (b.n / n), factor)


def leave_each_out(blocks: list[Summary]) -> tuple[Summary, Iterator[Summary]]:
    """Summarise all K blocks, and all but each one in turn, in about 3K merges."""

    def build(part: list[Summary]) -> tuple:
        if len(part) == 1:
            return part[0], None, None
        left, right = build(part[: len(part) // 2]), build(part[len(part) // 2 :])
        return merge(left[0], right[0]), left, right

    def descend(node: tuple, outside: Summary | None) -> Iterator[Summary]:
        _, left, right = node
        for child, sibling in ((left, right), (right, left)):
            others = deepcopy(sibling[0]) if outside is None else merge(outside, sibling[0])
            yield from [others] if child[1] is None else descend(child, others)

    root = build(blocks)
    return root[0], descend(root, None)


class Fits(NamedTuple):
    """One row of coefficients for each model, on predictors scaled to length 1.

    With a `basis`, the coefficients are ``weights @ basis``; wide data predict faster when that
    product is never formed. `level` is a logistic model's log-odds at the predictors' means.
    """

    weights: np.ndarray
    basis: np.ndarray | None = None
    level: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Fits":
        return Fits(
            self.weights[rows], self.basis, None if self.level is None else self.level[rows]
        )

    def coef(self) -> np.ndarray:
        return self.weights if self.basis is None else self.weights @ self.basis

    def apply(self, rows: np.ndarray) -> np.ndarray:
        return (rows if self.basis is None else rows @ self.basis.T) @ self.weights.T


class Core(NamedTuple):
    """The problem as an invertible upper triangle, for the methods that ignore rotations.

    `basis` leads back to the predictors. If it is Z itself, it is not orthonormal, and the
    triangle has to be divided out.
    """

    matrix: np.ndarray
    y: np.ndarray
    basis: np.ndarray | None = None
    orthonormal: bool = True

    def fits(self, weights: np.ndarray) -> Fits:
        if not self.orthonormal:
            weights = blas.dtrsm(1.0, self.matrix, weights.T, trans_a=True).T[:, ::-1]
        return Fits(weights, self.basis)


def significant_svd(Z: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, ...]:
    """The SVD of Z, without the directions that rounding alone could have made."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    keep = s > np.abs(Vt) @ noise
    return U[:, keep], s[keep], Vt[keep]


class Reduced:
    """A least-squares problem on few rows, with centred predictors `Z` of length 1.

    It takes over the summary's memory, and scales it in place.
    """

    def __init__(self, summary: Summary) -> None:
        self.n, mean, factor = summary
        self.p = len(mean) - 1
        self.mean, self.x_mean, self.y_mean = mean, mean[:-1], mean[-1]
        length = np.sqrt(np.einsum("ij,ij->j", factor, factor))
        stored = STORAGE_NOISE * self.n**0.5 * np.abs(mean)
        shrink = np.divide(1, length, out=np.zeros_like(length), where=length > stored)
        noise = ARITHMETIC_NOISE + stored * shrink
        self.shrink, self.noise = shrink[:-1], noise[:-1]
        self.Z, self.y = factor[:, :-1], factor[:, -1].copy()
        factor *= shrink
        self.tss = float(length[-1] ** 2)
        self.y_noise = noise[-1] * length[-1]

    def scale(self, X: np.ndarray) -> np.ndarray:
        """Centre and scale rows of predictors as the training rows were."""
        return (X - self.x_mean) * self.shrink

    @cached_property
    def columns(self) -> np.ndarray:
        """Z with each predictor contiguous in memory, as the compiled loops want it."""
        return np.ascontiguousarray(self.Z.T)

    @cached_property
    def core(self) -> Core:
        Z, y, p = self.Z, self.y, self.p
        noise = 10 * np.linalg.norm(self.noise)
        if len(Z) > p and _least_singular_value(Z[:p]) > noise:
            return Core(Z[:p], y[:p])
        factor = _safe_cholesky(Z.T) if len(Z) <= p else None
        if factor is not None and _least_singular_value(factor) > noise:
            # Z @ Z.T is factor.T @ factor. Counting rows from the end turns lower into upper.
            return Core(factor.T[::-1, ::-1].copy(), y[::-1], Z, orthonormal=False)
        U, s, Vt = significant_svd(Z, self.noise)
        return Core(np.diag(s), y @ U, Vt)

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Singular values, y's coordinate along each component, and the components."""
        U, s, Vt = np.linalg.svd(self.core.matrix)
        return s, self.core.y @ U, Vt

    @property
    def rank(self) -> int:
        return len(self.core.y)

    @cached_property
    def sigma2(self) -> float | None:
        """The noise variance by the full least-squares fit, or None where that interpolates."""
        if self.rank >= self.n - 1:
            return None
        full = self.core.fits(blas.dtrsm(1.0, self.core.matrix, self.core.y[:, None]).T)
        return float(self.rss(full.coef())[0]) / (self.n - 1 - self.rank)

    def rss(self, coef: np.ndarray) -> np.ndarray:
        """The RSS of each row of coefficients; exactly 0 where only rounding is left."""
        rss = ((self.y - coef @ self.Z.T) ** 2).sum(axis=1)
        return np.where(np.sqrt(rss) > self.y_noise + np.abs(coef) @ self.noise, rss, 0.0)
