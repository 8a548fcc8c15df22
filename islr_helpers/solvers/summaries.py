"""Shrink n rows of [X, y] to a summary that has the same least-squares answers.

Summaries of separate blocks of rows merge without subtracting anything, which keeps
cross-validation exact when one fold holds a wild value.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.linalg import blas, lapack

BLOCK_CELLS = 60_000  # a block this small stays in the processor's cache
SAFE_SINGULAR_VALUE = 3e-3  # from here up, a matrix of unit columns keeps 11 digits when squared

Rows = np.ndarray | None  # None stands for all the rows


class Moments(NamedTuple):
    """`products` holds the centred cross-products or, for wide data, only their diagonal."""

    n: int
    mean: np.ndarray
    products: np.ndarray

    def merge(self, other: "Moments") -> "Moments":
        n, mean, gap = _pool(self, other)
        products = self.products + other.products
        if products.ndim == 1:
            return Moments(n, mean, products + gap**2)
        products = blas.dger(1.0, gap, gap, a=products.T, overwrite_a=True).T
        return Moments(n, mean, products)


class Triangle(NamedTuple):
    """At most p + 1 `rows` with the data's centred cross-products. Nothing has been squared."""

    n: int
    mean: np.ndarray
    rows: np.ndarray

    def merge(self, other: "Triangle") -> "Triangle":
        a, b = (other, self) if len(self.rows) < len(other.rows) else (self, other)
        (n, mean, gap), width = _pool(a, b), len(a.mean)
        extra = np.empty((len(b.rows) + 1, width), order="F")
        extra[0], extra[1:] = gap, b.rows
        if len(a.rows) < width:
            return Triangle(n, mean, _triangulate(np.vstack([a.rows, extra])))
        triangular = width if len(b.rows) == width else 0
        merged = lapack.dtpqrt(triangular, min(width, 16), a.rows, extra, overwrite_b=True)
        return Triangle(n, mean, merged[0])


Summary = TypeVar("Summary", Moments, Triangle)


def _pool(a: Summary, b: Summary) -> tuple[int, np.ndarray, np.ndarray]:
    """The count and mean of two blocks together, and the row that the gap between them adds."""
    n, gap = a.n + b.n, b.mean - a.mean
    return n, a.mean + gap * (b.n / n), gap * (a.n * b.n / n) ** 0.5


def moments(X: np.ndarray, y: np.ndarray, rows: Rows, diagonal: bool) -> Moments:
    parts = (
        Moments(n, mean, np.einsum("ij,ij->j", block, block) if diagonal else block.T @ block)
        for n, mean, block in _centred_blocks(X, y, rows)
    )
    return reduce(Moments.merge, parts)


def triangle(X: np.ndarray, y: np.ndarray, rows: Rows) -> Triangle:
    parts = (
        Triangle(n, mean, _triangulate(block)) for n, mean, block in _centred_blocks(X, y, rows)
    )
    return reduce(Triangle.merge, parts)


def _centred_blocks(X: np.ndarray, y: np.ndarray, rows: Rows) -> Iterator[tuple]:
    p, by_column = X.shape[1], X.flags.f_contiguous
    step = max(BLOCK_CELLS // (p + 1), 16 * (p + 1))
    for start in range(0, len(y) if rows is None else len(rows), step):
        chosen = slice(start, start + step) if rows is None else rows[start : start + step]
        values = y[chosen]
        # Fresh memory costs more than arithmetic here, so everything happens in this one array.
        n = len(values)
        block = np.empty((n, p + 1), order="F" if by_column else "C")
        if by_column and not isinstance(chosen, slice):
            X.T.take(chosen, axis=1, out=block.T[:p], mode="clip")
        else:
            block[:, :p] = X[chosen]
        block[:, p] = values
        # Measuring from the first row makes a constant column exactly zero.
        first = block[0].copy()
        block -= first
        total = np.ones(n) @ block
        # This reflection centres the columns and leaves n - 1 rows, one for each degree of freedom.
        block -= total / (n + n**0.5)
        yield n, first + total / n, block[1:]


def _triangulate(rows: np.ndarray) -> np.ndarray:
    height, width = rows.shape
    if height < width:
        return rows
    packed = lapack.dgeqrf(rows, lwork=64 * width, overwrite_a=True)[0]
    return packed[:width] * _upper_ones(width)


@lru_cache(1)
def _upper_ones(width: int) -> np.ndarray:
    return np.tri(width, dtype=bool).T


def safe_cholesky(products: np.ndarray) -> np.ndarray | None:
    """The same triangle as by QR in a third of the time, or None if that would cost digits."""
    if not has_eigenvalues_above(SAFE_SINGULAR_VALUE**2, products):
        return None
    return lapack.dpotrf(products.T, lower=True)[0].T


def has_eigenvalues_above(level: float, products: np.ndarray, dtype: type = float) -> bool:
    """Whether all are, on the scale of a diagonal of 1: then lowering them leaves none negative."""
    lowered: np.ndarray = products.astype(dtype)
    lowered.flat[:: len(products) + 1] *= 1 - level
    factorise = lapack.get_lapack_funcs("potrf", [lowered])
    return not factorise(lowered.T, lower=True, clean=False, overwrite_a=True)[1]


def leave_each_out(blocks: list[Summary]) -> Iterator[Summary]:
    """Summarise all K blocks, and then all but each one in turn, in about 3K merges."""

    def build(part: list[Summary]) -> tuple:
        if len(part) == 1:
            return part[0], None
        left, right = build(part[: len(part) // 2]), build(part[len(part) // 2 :])
        return left[0].merge(right[0]), (left, right)

    total, halves = build(blocks)
    yield total
    pending: list[tuple] = [(halves, None)]  # each branch is let go once used, to spare memory
    while pending:
        halves, outside = pending.pop()
        if halves is None:
            yield outside
            continue
        for (_, below), (sibling, _) in halves[::-1], halves:
            pending.append((below, sibling if outside is None else outside.merge(sibling)))
