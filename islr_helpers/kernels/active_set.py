"""A QR factorisation that gains and loses columns, and the methods that walk with it.

For the first k entries of `active`, ``columns[active] = R.T @ Q``: the rows of Q are orthonormal
and R is upper triangular. `W` is R's inverse, transposed; `qy` is Q @ y; `residual` is what least
squares on the active columns leaves of y.
"""

import numpy as np
from numpy import ndarray

from . import WORK_PER_CALL, compiled


def empty_state(y: ndarray, capacity: int) -> tuple:
    """Return (Q, R, W, qy, residual, active) with no active column."""
    size = capacity + 1
    R, W = np.zeros((size, size)), np.zeros((size, size))
    return np.zeros((size, len(y))), R, W, np.zeros(size), y.copy(), np.zeros(size, np.int64)


@compiled
def dot(a: ndarray, b: ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@compiled
def add_multiple(target: ndarray, factor: float, source: ndarray) -> None:
    for i in range(len(source)):
        target[i] += factor * source[i]


@compiled
def set_multiple(target: ndarray, factor: float, source: ndarray) -> None:
    for i in range(len(source)):
        target[i] = factor * source[i]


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
def back_substitute(R: ndarray, k: int, right: ndarray, solution: ndarray) -> None:
    for i in range(k - 1, -1, -1):
        solution[i] = (right[i] - dot(R[i, i + 1 : k], solution[i + 1 : k])) / R[i, i]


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
def rotate(a: ndarray, b: ndarray, cos: float, sin: float) -> None:
    for i in range(len(a)):
        a[i], b[i] = cos * a[i] + sin * b[i], cos * b[i] - sin * a[i]


@compiled
def drop(state: tuple, k: int, position: int) -> None:
    """Remove ``active[position]``. The direction that is lost ends up in Q[k - 1]."""
    Q, R, W, qy, residual, active = state
    for i in range(k):
        for j in range(position, k - 1):
            R[i, j], W[i, j] = R[i, j + 1], W[i, j + 1]
    for i in range(position, k - 1):
        active[i] = active[i + 1]
        length = (R[i, i] ** 2 + R[i + 1, i] ** 2) ** 0.5
        cos, sin = R[i, i] / length, R[i + 1, i] / length
        rotate(R[i, i : k - 1], R[i + 1, i : k - 1], cos, sin)
        rotate(W[i, : i + 1], W[i + 1, : i + 1], cos, sin)
        rotate(Q[i], Q[i + 1], cos, sin)
        rotate(qy[i : i + 1], qy[i + 1 : i + 2], cos, sin)
    add_multiple(residual, qy[k - 1], Q[k - 1])


@compiled
def addition_gains(
    state: tuple, k: int, change: float, columns: ndarray, noise: ndarray, spare: ndarray,
    gains: ndarray,
) -> None:  # fmt: skip
    """Find the fall in RSS that each column would bring; -1 for one that adds nothing new.

    ``spare[0]`` is each column's squared length outside the active span, and ``spare[1]`` what it
    was when last computed in full. `change` is -1 if Q[k - 1] has just joined the span, +1 if Q[k]
    has just left it, and otherwise 0.
    """
    Q, _, _, _, residual, _ = state
    moved = Q[k - 1] if change < 0 else Q[k]
    for j in range(len(columns)):
        spare[0, j] += change * dot(columns[j], moved) ** 2
        gains[j] = dot(columns[j], residual) ** 2
    for j in range(len(columns)):
        if spare[0, j] < 1e-4 * spare[1, j] and spare[1, j] > noise[j] ** 2:
            # Subtraction has eaten four digits. R's spare last row serves as scratch space.
            set_multiple(Q[k], 1.0, columns[j])
            spare[0, j] = spare[1, j] = orthogonalise(Q, k, state[1][-1]) ** 2
        spare[1, j] = max(spare[0, j], spare[1, j])
        gains[j] = gains[j] / spare[0, j] if spare[0, j] > noise[j] ** 2 else -1.0


@compiled
def follow_lasso(
    state: tuple, k: int, columns: ndarray, noise: ndarray, signs: ndarray, level: float,
    grid: ndarray, done: int, coef: ndarray, negligible: float,
) -> tuple[int, float, int]:  # fmt: skip
    """Follow the exact lasso path down from `level`, filling `coef` at each level of `grid`.

    On the path every active column has covariance sign * level with the residual. Between two
    kinks the coefficients are ``least_squares - level * slope``. `signs` is 0 for a column that
    may enter, and 2 for one that depends on the active ones.
    """
    Q, R, _, qy, residual, active = state
    tilt, least_squares, slope = np.empty(len(qy)), np.empty(len(qy)), np.empty(len(qy))
    pull = np.empty(len(residual))
    for _kink in range(1 + WORK_PER_CALL // (10_000 + 4 * columns.size)):
        for i in range(k):
            tilt[i] = signs[active[i]]
        set_multiple(pull, 0.0, residual)
        for i in range(k):
            tilt[i] /= R[i, i]
            add_multiple(tilt[i + 1 : k], -tilt[i], R[i, i + 1 : k])
            add_multiple(pull, tilt[i], Q[i])
        back_substitute(R, k, qy, least_squares)
        back_substitute(R, k, tilt, slope)

        # The next kink is the highest level at which a column enters or leaves. Among equals
        # the first column wins, so that rounding never decides.
        kink, mover, sign = 0.0, -1, 0.0
        for j in range(len(columns)):
            if signs[j] == 0:
                covariance = dot(columns[j], residual)
                size, side = abs(covariance), 1.0 if covariance > 0 else -1.0
                if size > negligible:
                    at = size / max(1 - side * dot(columns[j], pull), size / level)
                    if at > kink * (1 + 1e-11):
                        kink, mover, sign = at, j, side
        leaving = -1
        for i in range(k):
            size = -signs[active[i]] * least_squares[i]
            if size > 0:
                at = size / max(-signs[active[i]] * slope[i], size / level)
                if at > kink * (1 - 1e-11 if active[i] < mover else 1 + 1e-11):
                    kink, mover, leaving = at, active[i], i

        while done < len(grid) and grid[done] >= kink:
            for i in range(k):
                value = least_squares[i] - grid[done] * slope[i]
                coef[done, active[i]] = value if value * signs[active[i]] > 0 else 0.0
            done += 1
        if done == len(grid):
            break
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
def add_pls_component(
    matrix: ndarray, residual: ndarray, k: int, weights: ndarray, scores: ndarray,
    directions: ndarray, coef: ndarray,
) -> bool:  # fmt: skip
    """Fill coef[k + 1], or return False if k components already give least squares.

    Making each new score orthogonal to the earlier ones is the textbook's deflation, without
    rewriting the predictors. ``scores[i] = matrix @ directions[i]``.
    """
    removed = coef[k + 1]
    for i in range(len(matrix)):
        add_multiple(weights[k], residual[i], matrix[i])
    length = orthogonalise(weights, k, removed)
    if not length > 1e-15 * dot(residual, residual) ** 0.5 + 1e-140:
        return False
    set_multiple(weights[k], 1 / length, weights[k])
    for i in range(len(matrix)):
        scores[k, i] = dot(matrix[i], weights[k])
    length = orthogonalise(scores, k, removed)
    set_multiple(scores[k], 1 / length, scores[k])
    set_multiple(directions[k], 1 / length, weights[k])
    for i in range(k):
        add_multiple(directions[k], -removed[i] / length, directions[i])
    step = dot(scores[k], residual)
    add_multiple(residual, -step, scores[k])
    set_multiple(coef[k + 1], 1.0, coef[k])
    add_multiple(coef[k + 1], step, directions[k])
    return True
