"""The least-squares lasso from kink to kink, by QR, which no collinearity can upset."""

from collections.abc import Iterator

import numpy as np

from ..support.progress import progress
from .factor import Factor
from .fits import Fits, Unsolved


def lasso(factor: Factor, l1s: np.ndarray) -> Fits:
    from .kernels.active_set import empty_state, follow_lasso

    state, signs = empty_state(factor.y, min(factor.Z.shape)), np.zeros(factor.p)
    coef, length = np.zeros((len(l1s), factor.p)), factor.scaling.tss**0.5
    columns = factor.columns, factor.noise, signs, np.zeros(factor.p)
    scratch = np.empty((4, len(factor.y)))

    def rounds() -> Iterator[None]:
        size, level, done, stalled = 0, 2 * length, 0, 0
        while done < len(l1s):
            before = level
            size, level, done = follow_lasso(
                state, size, *columns, level, l1s, done, coef, 2e-15 * length, scratch
            )
            stalled = stalled + 1 if level == before else 0
            if stalled > 100:
                raise Unsolved
            yield None

    for _ in progress(rounds(), "Following the lasso path"):
        pass
    return Fits(factor.scaling, coef)
