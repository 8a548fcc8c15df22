"""Ridge, the lasso, PCR and PLS on a reduced problem.

Its predictors have length 1, and standardised ones have length sqrt(n). So the textbook's lambda
becomes lambda / n for ridge and lambda / sqrt(n) for the lasso.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from ..support.progress import progress
from .factor import Fits, Reduced

GRID_LENGTH = 100


def _resolution(problem: Reduced) -> float:
    """A relative change of fit that is lost in the noise: there, a penalty is as good as none."""
    if problem.sigma2 is None or not problem.tss:
        return 1e-3
    noise_share = 0.1 * (problem.sigma2 / problem.tss) ** 0.5
    return 10 ** np.floor(np.log10(min(max(noise_share, 1e-8), 1e-3)))


def ridge_grid(problem: Reduced) -> np.ndarray:
    s = problem.spectrum[0] if problem.rank else np.ones(1)
    return problem.n * np.geomspace(1e3 * s[0] ** 2, _resolution(problem) * s[-1] ** 2, GRID_LENGTH)


def ridge(problem: Reduced, grid: np.ndarray) -> Fits:
    s, along, components = problem.spectrum
    return problem.core.fits((s * along / (s**2 + grid[:, None] / problem.n)) @ components)


def lasso_grid(problem: Reduced) -> np.ndarray:
    # A hair above the first kink, so that the first model is exactly the null one.
    top = max(np.abs(problem.y @ problem.Z).max() * (1 + 1e-12), 1e-10 * problem.tss**0.5) or 1.0
    bottom = 1e-3 * top
    if problem.sigma2 is not None and problem.rank:
        sensitivity = np.linalg.norm(lapack.dtrtri(problem.core.matrix)[0])
        unpenalised = _resolution(problem) * problem.tss**0.5 / sensitivity
        bottom = max(min(unpenalised, 1e-4 * top), 1e-12 * top)
    return 2 * problem.n**0.5 * np.geomspace(top, bottom, GRID_LENGTH)


def lasso(problem: Reduced, grid: np.ndarray) -> Fits:
    from .kernels.active_set import empty_state, follow_lasso

    state, signs = empty_state(problem.y, min(problem.Z.shape)), np.zeros(problem.p)
    levels, coef = grid / (2 * problem.n**0.5), np.zeros((len(grid), problem.p))
    columns = problem.columns, problem.noise, signs, np.zeros(problem.p)
    negligible, scratch = 2e-15 * problem.tss**0.5, np.empty((4, len(problem.y)))

    def rounds() -> Iterator[None]:
        size, level, done, stalled = 0, 2 * problem.tss**0.5, 0, 0
        while done < len(grid):
            before = level
            size, level, done = follow_lasso(
                state, size, *columns, level, levels, done, coef, negligible, scratch
            )
            stalled = stalled + 1 if level == before else 0
            if stalled > 100:
                raise ValueError(
                    "The lasso cannot tell some predictors apart at small lambda. Drop columns "
                    "that nearly repeat others, or pass a grid that stops earlier."
                )
            yield None

    for _ in progress(rounds(), "Following the lasso path"):
        pass
    return Fits(coef)


def pcr(problem: Reduced, largest: int) -> Fits:
    s, along, components = problem.spectrum
    weights = np.zeros((len(s) + 1, problem.rank))
    np.cumsum((along / s)[:, None] * components, axis=0, out=weights[1:])
    # Components of equal variance can be rotated freely. Point the first of them where y points,
    # so that it does the work of them all, and rounding does not decide.
    counts = np.searchsorted(-s, -s[:largest] * (1 - 1e-9), side="right")
    return problem.core.fits(weights[np.concatenate([[0], counts])])


def pls(problem: Reduced, largest: int) -> Fits:
    from .kernels.active_set import add_pls_component

    core, count = problem.core, min(largest, problem.rank)
    matrix, residual = np.ascontiguousarray(core.matrix), core.y.copy()
    *vectors, coef = np.zeros((4, count + 1, problem.rank))
    negligible = 1e-15 * problem.tss**0.5
    for k in progress(range(count), "Adding components", count):
        if not add_pls_component(matrix, residual, k, *vectors, coef, negligible):
            coef[k + 1 :] = coef[k]
            break
    return core.fits(coef)
