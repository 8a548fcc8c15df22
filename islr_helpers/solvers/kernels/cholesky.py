"""A Cholesky factor that gains and loses columns.

The matrix is ``scale[:, None] * H * scale``. ``R.T @ R`` is the part of it that belongs to the
first k entries of `active`, with `extra` added down the diagonal. `places` is 0, 1, 2, ...
"""

import numpy as np
from numpy import ndarray

from . import compiled, inlined
from .blocks import LINE, add_dots, add_rows
from .vectors import close_gap, dot, eliminate

# Stiffening H by this share turns a step along dependent columns into a long one, which ends when
# a coefficient reaches zero. It slows the steps a little, but does not move their goal.
STIFFENING = 1e-11
BATCH = 24  # columns that join in one pass over R


@compiled
def forward(R: ndarray, first: int, k: int, vectors: ndarray, places: ndarray) -> None:
    """Solve ``R.T @ x = vector`` in place, for rows that are zero before `first`."""
    for start in range(first - first % LINE, k, LINE):
        stop = min(start + LINE, k)
        for i in range(np.uint64(start), np.uint64(stop)):
            inverse = 1 / R[i, i]
            for f in range(len(vectors)):
                left = vectors[f, i]
                for before in range(np.uint64(start), i):
                    left -= vectors[f, before] * R[before, i]
                vectors[f, i] = left * inverse
        if stop < k:
            add_rows(vectors, -1.0, vectors, R, places[start:stop], stop, k)


@inlined
def backward(R: ndarray, k: int, vectors: ndarray, places: ndarray) -> None:
    """Solve ``R @ x = vectors[0]`` in place."""
    for start in range((k - 1) // LINE * LINE, -1, -LINE):
        stop = min(start + LINE, k)
        if stop < k:
            add_dots(vectors, -1.0, vectors, R, places[start:stop], stop, k)
        for i in range(stop - 1, start - 1, -1):
            vectors[0, i] /= R[i, i]
            for before in range(start, i):
                vectors[0, before] -= vectors[0, i] * R[before, i]


@compiled
def extend(
    H: ndarray, scale: ndarray, R: ndarray, active: ndarray, extra: ndarray, k: int, count: int,
    least_share: float, batch: ndarray, places: ndarray,
) -> int:  # fmt: skip
    """Add the next `count` entries of `active`, and return the new k.

    A column is turned away if the others explain all but `least_share` of it, since they may be
    able to do its work. The first always gets in.
    """
    before = k
    for start in range(before, before + count, BATCH):
        some = active[start : min(start + BATCH, before + count)]
        for c in range(len(some)):
            row, own_scale = H[some[c]], scale[some[c]]
            for i in range(k):
                other = np.uint64(active[i])
                batch[c, i] = row[other] * scale[other] * own_scale
        forward(R, np.int64(0), k, batch[: len(some)], places)
        for c in range(len(some)):
            j, column = some[c], batch[c, :k]
            own = H[j, j] * scale[j] ** 2
            extra[j] += STIFFENING * own
            spare = own + extra[j] - dot(column, column)
            if k > before and spare <= least_share * own:
                continue
            R[k, k] = length = max(spare, STIFFENING * own + 1e-300) ** 0.5
            for i in range(k):
                R[i, k] = column[i]
            for later in range(c + 1, len(some)):
                product = H[j, some[later]] * scale[some[later]] * scale[j]
                batch[later, k] = (product - dot(column, batch[later])) / length
            active[k] = j
            k += 1
    return k


@compiled
def remove(R: ndarray, active: ndarray, k: int, position: int) -> None:
    for i in range(k):
        close_gap(R[i, max(position, i - 1) : k])
    for i in range(position, k - 1):
        active[i] = active[i + 1]
        eliminate(R[i, i : k - 1], R[i + 1, i : k - 1])


@compiled
def modify(R: ndarray, k: int, factor: float, sign: float, vector: ndarray) -> bool:
    """Multiply ``R.T @ R`` by factor squared, and add or subtract the outer product of `vector`,
    which is used up. Return whether that left enough of every pivot to trust."""
    for i in range(k):
        old = factor * R[i, i]
        square = old**2 + sign * vector[i] ** 2
        if not square > 1e-6 * old**2:
            return False
        R[i, i] = new = square**0.5
        cos, sin = new / old, vector[i] / old
        keep, take = factor / cos, sign * sin / cos
        for j in range(np.uint64(i + 1), np.uint64(k)):
            R[i, j] = entry = keep * R[i, j] + take * vector[j]
            vector[j] = cos * vector[j] - sin * entry
    return True
