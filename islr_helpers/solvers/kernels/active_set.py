"""A QR factorisation that gains and loses columns, and the methods that walk with it.

For the first k entries of `active`, ``columns[active] = R.T @ Q``: the rows of Q are orthonormal
and R is upper triangular. `W` is R's inverse, transposed; `qy` is Q @ y; `residual` is what least
squares on the active columns leaves of y.
"""

import numpy as np
from numpy import ndarray

from . import WORK_PER_CALL, compiled
from .blocks import LINE, add_dots, add_rows
from .vectors import (
    add_multiple,
    back_substitute,
    close_gap,
    comes_first,
    dot,
    eliminate,
    forward_substitute,
    rotate,
    set_multiple,
)


def empty_state(y: ndarray, capacity: int) -> tuple:
    """Return (Q, R, W, qy, residual, active) with no active column."""
    size = capacity + 1
    R, W = np.zeros((size, size)), np.zeros((size, size))
    return np.zeros((size, len(y))), R, W, np.zeros(size), y.copy(), np.zeros(size, np.int64)


@compiled
def orthogonalise(Q: ndarray, k: int, removed: ndarray) -> float:
    """Take Q[:k] out of Q[k], note how much of each went, and return the length that is left."""
    vector = Q[k]
    for i in range(k):
        removed[i] = 0.0
    length2 = dot(vector, vector)
    for _ in range(2):
        for i in range(k):
            overlap = dot(Q[i], vector)
            removed[i] += overlap
            add_multiple(vector, -overlap, Q[i])
        before, length2 = length2, dot(vector, vector)
        if length2 > 0.25 * before:  # little cancelled, so a second pass would find nothing
            break
    return length2**0.5


@compiled
def add(state: tuple, k: int, columns: ndarray, noise: ndarray, j: int) -> bool:
    """Make column j active, unless the active ones explain it to within rounding."""
    Q, R, W, qy, residual, active = state
    set_multiple(Q[k], 1.0, columns[j])
    length = orthogonalise(Q, k, W[k])
    for i in range(k):
        R[i, k] = W[k, i]
    back_substitute(R, k, W[k], W[k])
    rounding = noise[j]
    for i in range(k):
        rounding += abs(W[k, i]) * noise[active[i]]
        W[i, k] = 0.0
    if not length > rounding:
        return False
    set_multiple(Q[k], 1 / length, Q[k])
    set_multiple(W[k], -1 / length, W[k, :k])
    R[k, k], W[k, k], active[k] = length, 1 / length, j
    qy[k] = dot(Q[k], residual)
    add_multiple(residual, -qy[k], Q[k])
    return True


@compiled
def solve(state: tuple, k: int, coef: ndarray) -> None:
    """Write the active columns' least-squares coefficients into their places in `coef`."""
    _, R, W, qy, _, active = state
    back_substitute(R, k, qy, W[k])
    for i in range(k):
        coef[active[i]] = W[k, i]


@compiled
def drop(state: tuple, k: int, position: int) -> None:
    """Remove ``active[position]``. The direction that is lost ends up in Q[k - 1]."""
    Q, R, W, qy, residual, active = state
    for i in range(k):
        close_gap(R[i, max(position, i - 1) : k])
        close_gap(W[i, position : i + 2])
    for i in range(position, k - 1):
        active[i] = active[i + 1]
        cos, sin = eliminate(R[i, i : k - 1], R[i + 1, i : k - 1])
        rotate(W[i, : i + 1], W[i + 1, : i + 1], cos, sin)
        rotate(Q[i], Q[i + 1], cos, sin)
        rotate(qy[i : i + 1], qy[i + 1 : i + 2], cos, sin)
    add_multiple(residual, qy[k - 1], Q[k - 1])


@compiled
def shift_spare(columns: ndarray, direction: ndarray, change: float, spare: ndarray) -> None:
    """Account for a direction that has joined (-1) or left (+1) the active span.

    ``spare[0]`` is each column's squared length outside that span, and ``spare[1]`` the most it
    has been since it was last computed in full.
    """
    for j in range(len(columns)):
        if change > 0 or spare[0, j] > 0:
            spare[0, j] += change * dot(columns[j], direction) ** 2
        if spare[0, j] > spare[1, j]:
            spare[1, j] = spare[0, j]


@compiled
def best_addition(
    Q: ndarray, k: int, residual: ndarray, columns: ndarray, noise: ndarray, spare: ndarray,
    slack: float, gains: ndarray,
) -> int:  # fmt: skip
    """Return the column that would lower the RSS most, or -1 if none adds anything new."""
    for j in range(len(columns)):
        if spare[0, j] < 1e-4 * spare[1, j] and spare[1, j] > noise[j] ** 2:
            set_multiple(Q[k], 1.0, columns[j])  # subtraction has eaten four digits: start again
            spare[0, j] = spare[1, j] = orthogonalise(Q, k, gains) ** 2
    most = 0.0
    for j in range(len(columns)):
        is_new = spare[0, j] > noise[j] ** 2
        gains[j] = dot(columns[j], residual) ** 2 / spare[0, j] if is_new else -np.inf
        if gains[j] > most:
            most = gains[j]
    most = min(most, dot(residual, residual))  # only rounding can promise more than is left
    # Among ties take the one least like the active columns, which no column order changes.
    best, longest = -1, 0.0
    for j in range(len(columns)):
        if gains[j] >= most - slack and spare[0, j] > longest * (1 + 1e-6):
            best, longest = j, spare[0, j]
    return best


@compiled
def follow_lasso(
    state: tuple, k: int, columns: ndarray, noise: ndarray, signs: ndarray, margins: ndarray,
    level: float, grid: ndarray, done: int, coef: ndarray, negligible: float, scratch: ndarray,
) -> tuple[int, float, int]:  # fmt: skip
    """Follow the exact lasso path down from `level`, filling `coef` at each level of `grid`.

    On the path every active column has covariance sign * level with the residual, and no other
    has more. Between two kinks the coefficients are ``least_squares - level * slope``. `signs` is
    0 for a column that may enter, and 2 for one that depends on the active ones. A column's
    covariance is at least its `margins` entry short of the level, so most need no look.
    """
    Q, R, _, qy, residual, active = state
    tilt, least_squares, slope = scratch[0], scratch[1], scratch[2]
    pull = scratch[3, : len(residual)]  # the lasso's residual is residual + level * pull
    for _kink in range(1 + WORK_PER_CALL // (10_000 + 4 * columns.size)):
        for i in range(k):
            tilt[i] = signs[active[i]]
        set_multiple(pull, 0.0, residual)
        forward_substitute(R, k, tilt)
        for i in range(k):
            add_multiple(pull, tilt[i], Q[i])
        back_substitute(R, k, qy, least_squares)
        back_substitute(R, k, tilt, slope)
        closing_speed = 1 + dot(pull, pull) ** 0.5

        # The next kink is the highest level at which a column leaves or enters.
        kink, sign = 0.0, 0.0
        mover = leaving = int(np.int64(-1))  # a bare -1 would compile `add` and `drop` twice
        for i in range(k):
            size = -signs[active[i]] * least_squares[i]
            at = size / max(-signs[active[i]] * slope[i], size / level)
            if size > 0 and comes_first(at, active[i], kink, mover):
                kink, mover, leaving = at, active[i], i
        for j in range(len(columns)):
            if margins[j] <= (level * (1 + 1e-9) - kink) * closing_speed and signs[j] == 0:
                covariance, lean = dot(columns[j], residual), dot(columns[j], pull)
                margins[j] = level - abs(covariance + level * lean)
                size, side = abs(covariance), 1.0 if covariance > 0 else -1.0
                at = size / max(1 - side * lean, size / level)
                if size > negligible and comes_first(at, j, kink, mover):
                    kink, mover, sign, leaving = at, j, side, -1

        while done < len(grid) and grid[done] >= kink:
            for i in range(k):
                value = least_squares[i] - grid[done] * slope[i]
                coef[done, active[i]] = value if value * signs[active[i]] > 0 else 0.0
            done += 1
        if done == len(grid):
            break
        for j in range(len(margins)):
            margins[j] -= (level - kink) * closing_speed
        level = kink
        if leaving >= 0:
            drop(state, k, leaving)
            k -= 1
            for j in range(len(signs)):
                if j == mover or signs[j] == 2:
                    signs[j] = 0
        elif add(state, k, columns, noise, mover):
            k += 1
            signs[mover] = sign
        else:
            signs[mover] = 2
    return k, level, done


@compiled
def add_pls_components(
    matrix: ndarray, residual: ndarray, start: int, stop: int, weights: ndarray, scores: ndarray,
    directions: ndarray, coef: ndarray, negligible: float,
) -> None:  # fmt: skip
    """Fill coef[k + 1] for k in this range. Once least squares is reached, the rows repeat.

    Making each new score orthogonal to the earlier ones is the textbook's deflation, without
    rewriting the predictors. `matrix` is upper triangular; ``scores[i] = matrix @ directions[i]``.
    """
    p, places, left_over = len(matrix), np.arange(len(matrix)), residual.reshape((1, -1))
    removed = np.empty((1, len(coef)))
    for k in range(start, stop):
        set_multiple(coef[k + 1], 1.0, coef[k])
        if k and not dot(scores[k - 1], scores[k - 1]):
            continue
        for i in range(0, p, LINE):
            add_rows(weights[k : k + 1], 1.0, left_over, matrix, places[i : i + LINE], i, p)
        length = orthogonalise(weights, k, removed[0])
        left = dot(residual, residual) ** 0.5
        if not (left > negligible and length > 1e-15 * left):
            continue
        set_multiple(weights[k], 1 / length, weights[k])
        for i in range(0, p, LINE):
            add_dots(scores[k : k + 1], 1.0, weights[k : k + 1], matrix, places[i : i + LINE], i, p)
        length = orthogonalise(scores, k, removed[0])
        set_multiple(scores[k], 1 / length, scores[k])
        set_multiple(directions[k], 1 / length, weights[k])
        add_rows(
            directions[k : k + 1], -1 / length, removed, directions, places[:k], np.int64(0), p
        )
        step = dot(scores[k], residual)
        add_multiple(residual, -step, scores[k])
        add_multiple(coef[k + 1], step, directions[k])
