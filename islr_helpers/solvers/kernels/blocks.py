"""Products of a few vectors with chosen rows of a matrix, in place.

BLAS would first copy the rows, which takes longer than the arithmetic.
"""

import numpy as np
from numpy import ndarray

from . import IS_COMPILED, compiled

LINE = 8  # numbers in a cache line


def aligned(height: int, width: int) -> ndarray:
    """An empty matrix, at least so wide, whose rows start on cache lines: that halves the loads."""
    if height * width < 2000:  # finding the address would take longer than it saves
        return np.empty((height, width))
    width = LINE * (-(-width // LINE) | 1)  # an odd number of lines, so that columns spread out
    space = np.empty(height * width + LINE)
    start = -(space.ctypes.data // 8) % LINE
    return space[start : start + height * width].reshape((height, width))


if IS_COMPILED:

    @compiled
    def four(which: ndarray, q: int) -> tuple:
        """The entries from q on, with the last repeated to fill up."""
        last = len(which) - 1
        return which[q], which[min(q + 1, last)], which[min(q + 2, last)], which[min(q + 3, last)]

    @compiled
    def add_rows(
        targets: ndarray, factor: float, weights: ndarray, rows: ndarray, which: ndarray,
        start: int, stop: int,
    ) -> None:  # fmt: skip
        for q in range(0, len(which), 4):
            a, b, c, d = four(which, q)
            for f in range(len(targets)):
                s, t = factor * weights[f, a], factor * (b != a) * weights[f, b]
                u, v = factor * (c != b) * weights[f, c], factor * (d != c) * weights[f, d]
                for i in range(np.uint64(start), np.uint64(stop)):
                    targets[f, i] += (
                        s * rows[a, i] + t * rows[b, i] + u * rows[c, i] + v * rows[d, i]
                    )

    @compiled
    def add_dots(
        totals: ndarray, factor: float, vectors: ndarray, rows: ndarray, which: ndarray,
        start: int, stop: int,
    ) -> None:  # fmt: skip
        for q in range(0, len(which), 4):
            a, b, c, d = four(which, q)
            for f in range(len(totals)):
                s = t = u = v = 0.0
                for i in range(np.uint64(start), np.uint64(stop)):
                    x = vectors[f, i]
                    s, t = s + x * rows[a, i], t + x * rows[b, i]
                    u, v = u + x * rows[c, i], v + x * rows[d, i]
                totals[f, a] += factor * s
                totals[f, b] += factor * (b != a) * t
                totals[f, c] += factor * (c != b) * u
                totals[f, d] += factor * (d != c) * v

    @compiled
    def gather(
        out: ndarray, source: ndarray, which: ndarray, places: ndarray, shift: ndarray,
        scale: ndarray,
    ) -> None:  # fmt: skip
        for row, j in enumerate(which):
            less, times = shift[j], scale[j]
            for i in range(len(places)):
                out[row, i] = (source[j, np.uint64(places[i])] - less) * times

else:

    def gather(
        out: ndarray, source: ndarray, which: ndarray, places: ndarray, shift: ndarray,
        scale: ndarray,
    ) -> None:  # fmt: skip
        picked = source[which][:, places]
        out[:, : len(places)] = (picked - shift[which, None]) * scale[which, None]

    def add_rows(
        targets: ndarray, factor: float, weights: ndarray, rows: ndarray, which: ndarray,
        start: int, stop: int,
    ) -> None:  # fmt: skip
        targets[:, start:stop] += factor * weights[:, which] @ rows[which, start:stop]

    def add_dots(
        totals: ndarray, factor: float, vectors: ndarray, rows: ndarray, which: ndarray,
        start: int, stop: int,
    ) -> None:  # fmt: skip
        totals[:, which] += factor * vectors[:, start:stop] @ rows[which, start:stop].T
