"""Shrink n rows to at most p + 1 that have the same least-squares answers.

A rotation changes no sum of squares, so each method can work on the triangular factor of the
centred data. Factors of separate blocks of rows merge without subtracting anything, which keeps
cross-validation exact when one fold holds a wild value.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

ARITHMETIC_NOISE = 1e-14  # what rounding may do to a centred column of length 1
STORAGE_NOISE = 2e-15  # what storing a value may do to it, relative to its size
BLOCK_CELLS = 60_000  # a block this small stays in the processor's cache
SAFE_CONDITION = 1e4  # up to here, squaring a matrix still leaves ten or more digits


class Summary(NamedTuple):
    """Stands for n rows of [X, y]: ``factor.T @ factor`` is their centred cross-product."""

    n: int
    mean: np.ndarray
    factor: np.ndarray


def summarise(X: np.ndarray, y: np.ndarray, rows: np.ndarray | None = None) -> Summary:
    n, width = len(y) if rows is None else len(rows), X.shape[1] + 1
    step = max(BLOCK_CELLS // width, 8 * width)
    blocks = [slice(start, start + step) for start in range(0, n, step)]
    chosen = blocks if rows is None else [rows[block] for block in blocks]
    return reduce(merge, (_summarise_block(X[block], y[block]) for block in chosen))


def _summarise_block(X: np.ndarray, y: np.ndarray) -> Summary:
    n, p = X.shape
    # Measuring from the first row makes a constant column exactly zero.
    rest = np.empty((n - 1, p + 1), order="F" if n > p + 1 else "C")
    np.subtract(X[1:], X[0], out=rest[:, :p])
    np.subtract(y[1:], y[0], out=rest[:, p])
    total = rest.sum(axis=0)
    # This reflection centres the columns and leaves n - 1 rows, one for each degree of freedom.
    rest -= total / (n + n**0.5)
    return Summary(n, np.append(X[0], y[0]) + total / n, _triangle(rest))


def _triangle(rows: np.ndarray) -> np.ndarray:
    width = rows.shape[1]
    if len(rows) < width:
        return rows
    packed = lapack.dgeqrf(rows, lwork=64 * width, overwrite_a=True)[0]
    return np.tril(packed[:width].T).T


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
            others = sibling[0] if outside is None else merge(outside, sibling[0])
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
    """The problem as a square matrix of full rank, for the methods that ignore rotations."""

    matrix: np.ndarray
    y: np.ndarray
    inverse_norm: float
    lift: np.ndarray | None = None
    basis: np.ndarray | None = None

    def fits(self, weights: np.ndarray) -> Fits:
        return Fits(weights if self.lift is None else weights @ self.lift, self.basis)


def significant_svd(Z: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, ...]:
    """The SVD of Z, without the directions that rounding alone could have made."""
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    keep = s > np.abs(Vt) @ noise
    return U[:, keep], s[keep], Vt[keep]


class Reduced:
    """A least-squares problem on few rows, with centred predictors `Z` of length 1."""

    def __init__(self, summary: Summary) -> None:
        self.n, mean, factor = summary
        self.p = len(mean) - 1
        self.x_mean, self.y_mean = mean[:-1], mean[-1]
        length = np.sqrt(np.einsum("ij,ij->j", factor, factor))
        stored = STORAGE_NOISE * self.n**0.5 * np.abs(mean)
        shrink = np.divide(1, length, out=np.zeros_like(length), where=length > stored)
        noise = ARITHMETIC_NOISE + stored * shrink
        self.shrink, self.noise = shrink[:-1], noise[:-1]
        self.Z, self.y = factor[:, :-1] * self.shrink, factor[:, -1].copy()
        self.tss = float(length[-1] ** 2)
        self.y_noise = noise[-1] * length[-1]

    @cached_property
    def columns(self) -> np.ndarray:
        """Z with each predictor contiguous in memory, as the compiled loops want it."""
        return np.ascontiguousarray(self.Z.T)

    @cached_property
    def core(self) -> Core:
        Z, y, p = self.Z, self.y, self.p
        if len(Z) > p:
            inverse_norm = _invert(Z[:p], lower=False)[1]
            if inverse_norm * np.linalg.norm(self.noise) < 1:
                return Core(Z[:p], y[:p], inverse_norm)
        elif len(Z):
            lower, failed = lapack.dpotrf(Z @ Z.T, lower=True)
            inverse, inverse_norm = _invert(lower, lower=True)
            limit = min(SAFE_CONDITION / p**0.5, 1 / np.linalg.norm(self.noise))
            if not failed and inverse_norm < limit:
                return Core(lower, y, inverse_norm, inverse, Z)
        U, s, Vt = significant_svd(Z, self.noise)
        return Core(np.diag(s), y @ U, float(np.linalg.norm(1 / s)), None, Vt)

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
        full = self.core.fits(np.linalg.solve(self.core.matrix, self.core.y)[None])
        return float(self.rss(full.coef())[0]) / (self.n - 1 - self.rank)

    def rss(self, coef: np.ndarray) -> np.ndarray:
        """The RSS of each row of coefficients; exactly 0 where only rounding is left."""
        rss = ((self.y - coef @ self.Z.T) ** 2).sum(axis=1)
        return np.where(np.sqrt(rss) > self.y_noise + np.abs(coef) @ self.noise, rss, 0.0)


def _invert(triangle: np.ndarray, lower: bool) -> tuple[np.ndarray, float]:
    inverse, singular = lapack.dtrtri(triangle, lower=lower)
    return inverse, np.inf if singular else lapack.dlange("F", inverse)
