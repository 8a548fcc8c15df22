"""Ridge's leave-one-out errors without refitting, although each fold has a scale of its own.

Leaving out the scaled row z takes ``c z z'`` from the cross-products, where c = n / (n - 1), and
Sherman and Morrison's formula deals with that. It also shortens each column, which takes
``l2 c z_j^2`` off the diagonal. That is small, so a series in it soon reaches rounding. It is
also smooth in l2, so a few penalties tell it for all.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from ..support.progress import progress
from .sample import Sample
from .summaries import BLOCK_CELLS

WORST_CONDITION = 1e6
LARGEST_SHARE = 0.3  # of a column's sum of squares, in one row
LEAST_SPARE = 1e-2  # one minus a row's leverage
ACCURACY = 1e-9


def ridge_errors(whole: Sample, lambdas: np.ndarray) -> np.ndarray:
    """Each row's squared error at each lambda, or NaN where only a refit is safe."""
    n, errors = whole.n, np.full((whole.n, len(lambdas)), np.nan)
    if whole.wide or whole.factor.rank < whole.p:
        return errors
    s, along, directions = whole.factor.spectrum
    if s[0] ** 2 > WORST_CONDITION * s[-1] ** 2:
        return errors
    scaling, pull, c = whole.factor.scaling, (s * along) @ directions, n / (n - 1)
    Z, y = np.ascontiguousarray(scaling.scale(whole.X)), whole.y - scaling.y_mean
    shares = c * np.maximum(np.abs(Z).max(axis=1) ** 2, y**2 / scaling.tss)
    safe = np.flatnonzero(shares < LARGEST_SHARE)
    safe = safe[shares[safe].argsort()]  # so that the rows of a block need equally many terms
    parts = np.array_split(safe, 1 + len(safe) // max(256, BLOCK_CELLS // 3 // whole.p))
    blocks = [(rows, Z[rows], c * Z[rows] ** 2) for rows in parts if len(rows)]

    l2s = lambdas / (n - 1)
    nodes, mixing = _interpolation(l2s, s[-1] ** 2, s[0] ** 2, shares[safe].max(initial=ACCURACY))
    changes = np.zeros((2, n, len(nodes)))
    for k, l2 in enumerate(progress(nodes, "Leaving out each row", len(nodes))):
        inverse = (directions.T / (s**2 + l2)) @ directions
        coef, reach = inverse @ pull, l2 / (s[-1] ** 2 + l2)
        for rows, z, squares in blocks:
            changes[:, rows, k] = _series(z, l2 * squares, inverse, coef, reach * shares[rows[-1]])

    gains = 1 / (s[:, None] ** 2 + l2s)
    for rows, z, _ in blocks:
        rotated, (leverage, fitted) = z @ directions.T, changes[:, rows] @ mixing
        spare = 1 - c * (leverage + rotated**2 @ gains)
        spare[spare < LEAST_SPARE] = np.nan
        errors[rows] = (c * (y[rows, None] - fitted - (rotated * (s * along)) @ gains) / spare) ** 2
    return errors


def _series(
    z: np.ndarray, loss: np.ndarray, inverse: np.ndarray, coef: np.ndarray, ratio: float
) -> tuple[np.ndarray, np.ndarray]:
    """What each row's `loss` from the diagonal adds to its leverage and to its fitted value."""
    first = z @ inverse
    term = total = first * loss
    size = ratio
    while (size := size * ratio) > ACCURACY:
        term = term @ inverse
        term *= loss
        total += term
    return np.vecdot(total, first), total @ coef


def _interpolation(
    l2s: np.ndarray, least: float, largest: float, share: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fewer penalties at which to sum the series, and the matrix that leads from those to `l2s`.

    The sums are 0 with no penalty, and have poles only where minus the penalty is an eigenvalue.
    That fixes how many Chebyshev points they need, in ``l2 / (l2 + centre)``.
    """
    largest /= 1 - LARGEST_SHARE
    centre, root = (least * largest) ** 0.5, (largest / least) ** 0.25
    count = 2 + int(np.log(share * root**2 / ACCURACY) / np.log((root + 1) / (root - 1)))
    if count >= len(l2s):
        return l2s, np.eye(len(l2s))
    known, wanted = (1 + chebpts1(count)) / 2, l2s / (l2s + centre)
    basis, at = (t * chebvander(2 * t - 1, count - 1).T for t in (known, wanted))
    return centre * known / (1 - known), np.linalg.solve(basis, at)
