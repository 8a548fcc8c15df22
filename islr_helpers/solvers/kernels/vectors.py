"""The small pieces of arithmetic that the other kernels share."""

from numpy import ndarray

from . import IS_COMPILED, compiled

if IS_COMPILED:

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

else:  # Plain Python would spend nearly all its time in those two loops.

    def dot(a: ndarray, b: ndarray) -> float:
        return a.dot(b[: len(a)])

    def add_multiple(target: ndarray, factor: float, source: ndarray) -> None:
        target[: len(source)] += factor * source


@compiled
def set_multiple(target: ndarray, factor: float, source: ndarray) -> None:
    for i in range(len(source)):
        target[i] = factor * source[i]


@compiled
def back_substitute(R: ndarray, k: int, right: ndarray, solution: ndarray) -> None:
    for i in range(k - 1, -1, -1):
        solution[i] = (right[i] - dot(R[i, i + 1 : k], solution[i + 1 : k])) / R[i, i]


@compiled
def rotate(a: ndarray, b: ndarray, cos: float, sin: float) -> None:
    for i in range(len(a)):
        a[i], b[i] = cos * a[i] + sin * b[i], cos * b[i] - sin * a[i]


@compiled
def forward_substitute(R: ndarray, k: int, vector: ndarray) -> None:
    """Solve ``R.T @ x = vector`` in place."""
    for i in range(k):
        vector[i] /= R[i, i]
        add_multiple(vector[i + 1 : k], -vector[i], R[i, i + 1 : k])


@compiled
def close_gap(rows: ndarray) -> None:
    """Overwrite the first entry by moving the others one place to the left."""
    for j in range(len(rows) - 1):
        rows[j] = rows[j + 1]


@compiled
def eliminate(upper: ndarray, lower: ndarray) -> tuple[float, float]:
    """Rotate two rows so that ``lower[0]`` becomes zero, and return the cosine and sine."""
    length = (upper[0] ** 2 + lower[0] ** 2) ** 0.5
    if not length > 0:
        return 1.0, 0.0
    cos, sin = upper[0] / length, lower[0] / length
    rotate(upper, lower, cos, sin)
    lower[0] = 0.0
    return cos, sin


@compiled
def comes_first(level: float, column: int, rival_level: float, rival: int) -> bool:
    """Among equals the earlier column wins, so that rounding never decides."""
    return level > rival_level * (1 - 1e-11 if column < rival else 1 + 1e-11)


@compiled
def tie_slack(loss: float, floor: float) -> float:
    """How far rounding could move a loss that cannot be told from 0 below `floor`."""
    return 1e-10 * loss + 2 * (loss * floor) ** 0.5 + floor
