"""Ridge's leave-one-out errors without refitting, although each fold has a scale of its own.

Leaving out the scaled row z takes ``c z z'`` from the cross-products, where c = n / (n - 1), and
Sherman and Morrison's formula deals with that. It also shortens each column, which takes
``l2 c z_j^2`` off the diagonal. That is small, so a series in it soon reaches rounding.
"""

import numpy as np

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

    for k, l2 in enumerate(progress(lambdas / (n - 1), "Leaving out each row", len(lambdas))):
        inverse = (directions.T / (s**2 + l2)) @ directions
        coef, reach = inverse @ pull, l2 / (s[-1] ** 2 + l2)
        for rows, z, squares in blocks:
            first = z @ inverse
            leverage, fitted = np.vecdot(first, z), z @ coef
            ratio, term, size = reach * shares[rows[-1]], first, 1.0
            while (size := size * ratio) > ACCURACY:
                term = term * squares if term is first else (term @ inverse) * squares
                leverage += l2 * np.vecdot(term, first)
                fitted += l2 * (term @ coef)
                term *= l2
            spare = 1 - c * leverage
            spare[spare < LEAST_SPARE] = np.nan
            errors[rows, k] = (c * (y[rows] - fitted) / spare) ** 2
    return errors
