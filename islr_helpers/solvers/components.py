"""PCR and PLS. Each returns coefficients on the factor's core, for 0, 1, ... components, and the
directions whose scores those components are."""

import numpy as np

from ..support.progress import progress
from .factor import Factor

TIE = 1e-9  # singular values this close could be parted by rounding alone


def pcr(factor: Factor, count: int) -> tuple[np.ndarray, np.ndarray]:
    s, along, directions = factor.spectrum
    gains = along / s
    ends = np.flatnonzero(np.append(s[1:] < s[:-1] * (1 - TIE), True)) + 1
    if len(ends) < len(s):
        gains, directions = gains.copy(), directions.copy()
        for tied in map(slice, [0, *ends], ends):
            if tied.stop - tied.start > 1 and tied.start < count:
                turn = _towards_the_columns(factor.fits(directions[tied]).coef())
                gains[tied], directions[tied] = turn @ gains[tied], turn @ directions[tied]
    weights = np.zeros((count + 1, factor.rank))
    np.cumsum(gains[:count, None] * directions[:count], axis=0, out=weights[1:])
    return weights, directions[:count]


def _towards_the_columns(loadings: np.ndarray) -> np.ndarray:
    """Components of equal variance can be turned freely. So that neither rounding nor y decides,
    turn the first as near as it goes to the first predictor, the next to the next, and so on."""
    turn, found = np.zeros((len(loadings), len(loadings))), 0
    for column in loadings.T:
        for _ in range(2):
            column = column - turn.T @ (turn @ column)
        if found < len(turn) and (length := np.linalg.norm(column)) > 1e-6:
            turn[found], found = column / length, found + 1
    return turn


def pls(factor: Factor, count: int) -> tuple[np.ndarray, np.ndarray]:
    from .kernels import WORK_PER_CALL
    from .kernels.active_set import add_pls_components
    from .kernels.blocks import aligned

    rank = factor.rank
    room = aligned(1 + rank + 4 * (count + 1), rank)
    room[:] = 0
    residual, matrix, rest = room[0], room[1 : 1 + rank], room[1 + rank :]
    residual[:rank], matrix[:, :rank] = factor.core.y, factor.core.matrix
    *vectors, coef = rest.reshape(4, count + 1, -1)
    negligible, step = 1e-15 * factor.scaling.tss**0.5, 1 + WORK_PER_CALL // (1 + 4 * matrix.size)
    for start in progress(starts := range(0, count, step), "Adding components", len(starts)):
        stop = min(start + step, count)
        add_pls_components(matrix, residual, start, stop, *vectors, coef, negligible)
    return coef[:, :rank], vectors[-1][:count, :rank]
