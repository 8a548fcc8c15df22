"""Solve elastic-net problems on given columns, which come one to a row.

Penalties are on the scale of `kernels/newton.py`. Each function returns a row of coefficients for
each penalty, and starts from `coef`, which it leaves at the last of them.
"""

from itertools import count

import numpy as np
from scipy.linalg import lapack

from ..support.progress import progress

_NO_ROWS = np.empty((0, 0)), np.empty(0), np.empty(0)


class Unsolved(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The fit cannot tell some predictors apart at so small a lambda. Drop columns that "
            "nearly repeat others, or pass a grid that stops earlier."
        )


class Hessian:
    """The weighted cross-products of some columns. When those change, it keeps what it can."""

    def __init__(self) -> None:
        self.matrix, self._labels = np.empty((0, 0)), np.empty(0, int)
        self._weights: np.ndarray | float = 1.0

    def renew(self, columns: np.ndarray, log_odds: np.ndarray | None = None) -> None:
        if log_odds is None:
            self.matrix = columns @ columns.T
            return
        root_odds = np.exp(np.abs(log_odds) / -2)
        roots, step = root_odds / (1 + root_odds**2), max(4096, len(columns))
        self.matrix, self._weights = np.zeros((len(columns), len(columns))), roots**2
        for start in range(0, len(roots), step):
            weighted = columns[:, start : start + step] * roots[start : start + step]
            self.matrix += weighted @ weighted.T

    def move_to(self, labels: np.ndarray, columns: np.ndarray) -> None:
        """Follow a change of columns, or empty the matrix if a new one would cost as little."""
        old, self._labels = self._labels, labels
        places = old.searchsorted(labels).clip(max=len(old) - 1)
        new = np.flatnonzero(old[places] != labels) if len(old) else labels
        if 3 * len(new) > len(labels) or not self.matrix.size:
            self.matrix = np.empty((0, 0))
        elif len(new) or len(old) != len(labels):
            self.matrix = self.matrix.take(places, axis=0).take(places, axis=1)
            rows = (columns[new] * self._weights) @ columns.T
            self.matrix[new], self.matrix[:, new] = rows, rows.T


def solve_quadratic(
    H: np.ndarray, target: np.ndarray, coef: np.ndarray, l1s: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """Least squares, from its cross-products."""
    from .kernels.newton import follow

    found, done, pull = np.empty((len(l1s), len(coef))), 0, target - H @ coef
    floor = 1e-14 * np.abs(target).max(initial=0)
    while done < len(l1s):
        if (done := follow(H, pull, coef, l1s, l2s, floor, 0.0, found, done, *_NO_ROWS)) < 0:
            raise Unsolved
    return found


def solve_logistic(
    hessian: Hessian, columns: np.ndarray, y: np.ndarray, coef: np.ndarray, l1s: np.ndarray,
    l2s: np.ndarray, floor: float = 1e-13, close_enough: float = 0.0,
) -> np.ndarray:  # fmt: skip
    """Logistic regression. The first of the `columns` is the intercept.

    It stops once the pulls are right to `floor`, or the standardised coefficients to
    `close_enough`.
    """
    from .kernels.newton import follow, logistic_pull

    found, done, stalled = np.empty((len(l1s), len(coef))), 0, 0
    log_odds, pull = np.zeros(len(y)), np.empty(len(coef))
    logistic_pull(columns, y, coef, log_odds, pull)
    limits = floor * len(y) ** 0.5, close_enough * len(y) ** 0.5
    for attempt in progress(count(), "Fitting"):
        if attempt or not hessian.matrix.size:
            hessian.renew(columns, log_odds)
        before, rows = done, (columns, y, log_odds)
        done = follow(hessian.matrix.copy(), pull, coef, l1s, l2s, *limits, found, done, *rows)
        stalled = stalled + 1 if done == before else 0
        if done < 0 or stalled > 100:
            raise Unsolved
        if done == len(l1s):
            break
    return found


def solve_by_rows(
    Z: np.ndarray, y: np.ndarray, residual: np.ndarray, l1s: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """Least squares with far more active predictors than rows: Newton's method on the residual."""

    def at(residual: np.ndarray, l1: float, l2: float) -> tuple[np.ndarray, float]:
        pull = Z @ residual
        excess = pull - np.clip(pull, -l1, l1)
        return excess, l2 * residual @ (residual - 2 * y) + excess @ excess

    # The residual sums to zero, so this start changes nothing but to keep the matrix invertible.
    found, used, products = [], np.zeros(len(Z), bool), np.full((len(y), len(y)), 1 / len(y))
    for l1, l2 in zip(l1s, l2s, strict=True):
        excess, value = at(residual, l1, l2)
        for _ in range(200):
            now = excess != 0
            joined, left, used = Z[now & ~used], Z[used & ~now], now
            products += joined.T @ joined - left.T @ left
            gap = l2 * (y - residual) - excess @ Z
            _, step, failed = lapack.dposv(products + l2 * np.eye(len(y)), gap)
            if failed or l2 < 1e-14:
                raise Unsolved
            signs, before = np.sign(excess), value
            for share in 0.5 ** np.arange(40):
                excess, value = at(residual + share * step, l1, l2)
                if value <= before + 1e-14 * abs(before):
                    break
            residual = residual + share * step
            if share == 1 and (np.sign(excess) == signs).all():
                break
        found.append(excess / l2)
    return np.array(found)
