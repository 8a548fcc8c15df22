"""Cross-validate along a default grid of lambdas until the error has no more to gain.

The grid ends early where the rest would be costly and the error has clearly turned up. It goes on
past its 100 values where the minimum may lie further down.
"""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import count

import numpy as np

from ..methods.penalised import Penalised, Walk
from ..path import Path
from ..solvers.families import BINOMIAL, GAUSSIAN, Family
from ..solvers.fits import Fits
from ..solvers.newton import Unsolved
from ..solvers.sample import Sample
from ..support.progress import progress
from ..support.threads import on_threads, work
from .folds import Folds
from .samples import FoldSamples
from .statistics import over_folds

STRIDE = 10  # lambdas between one look at the curve and the next
EXTENSION = 33


def walk_grid(solver: Penalised, samples: FoldSamples, grid: np.ndarray) -> tuple[Path, np.ndarray]:
    """Return the path of all the rows, and each fold's errors along it."""
    whole, ratio, lowest = samples.whole, grid[1] / grid[0], 1e-10 * grid[-1]
    # Far values squash the rest of their column, which then enters very late. Least squares shows
    # that of a numeric response, but not of classes.
    squash = _squash(whole) if solver.family is BINOMIAL and not whole.wide else 1
    hidden_until = squash**2 * grid[-1]
    in_strides = samples.few and solver.walks_slowly(whole) and squash == 1
    score = _in_step(solver, samples) if in_strides else partial(samples.errors, solver)
    errors, fits, done, walk_whole = np.empty((len(samples), 0)), [], 0, solver.walk(whole)
    stride, may_give_up = STRIDE if in_strides else len(grid), False

    for _ in progress(count(), "Lowering lambda"):
        start, done = done, min(done + stride, len(grid))
        try:
            fits.append(walk_whole(grid[start:done]))
            last = _LastModel(fits[-1], whole, solver.family)
            if done < len(grid) and not last.leaves_little():
                continue  # the walk cannot end here, so the folds need not stop to look
            errors = np.hstack([errors, score(grid[errors.shape[1] : done])])
        except Unsolved:
            if may_give_up:
                break
            raise
        curve = _Curve(errors, samples.folds, last)
        if in_strides:
            if curve.has_turned_up():
                break
            stride = STRIDE // 2 if curve.is_rising() else STRIDE
        if done == len(grid):
            may_hide = grid[-1] > hidden_until and last.rss > 0.01  # unless the classes are parted
            if grid[-1] < lowest or not (may_hide or curve.may_fall_further()):
                break
            may_give_up = last.noise is None or last.leaves_little()
            grid = np.append(grid, grid[-1] * ratio ** np.arange(1, EXTENSION + 1))
    scored = np.arange(errors.shape[1])
    return solver.path(whole, grid[scored], Fits.join(fits).take(scored)), errors


def _in_step(solver: Penalised, samples: FoldSamples) -> Callable[[np.ndarray], np.ndarray]:
    """As `samples.errors`, but each fold goes on from the lambda where it last stopped."""
    walks = [(solver.walk(training), test) for training, test in samples]

    def score(lambdas: np.ndarray) -> np.ndarray:
        def of_fold(walk: Walk, test: Sample) -> np.ndarray:
            return test.mean_loss(walk(lambdas), solver.family)

        return np.array(on_threads(of_fold, walks, work(samples.data.X.shape)))

    return score


def _squash(whole: Sample) -> float:
    """The least that a column's middle half spans, in twentieths of its standard deviation."""
    low, high = np.quantile(whole.data.X[:: 1 + whole.n // 200], [0.25, 0.75], axis=0)
    return (20 * (high - low) / whole.scaling.sd).min(where=low < high, initial=1)


class _LastModel:
    """The latest fit to all the rows, beside least squares where that has rows to spare."""

    def __init__(self, fits: Fits, whole: Sample, family: Family) -> None:
        self.fit, self.whole, self.family = fits.take(np.array([-1])), whole, family
        self.noise = None if whole.n < 1.1 * whole.p + 10 else whole.factor.sigma2

    @cached_property
    def rss(self) -> float:
        if self.family is GAUSSIAN:
            return self.whole.total_loss(self.fit, GAUSSIAN)[0]
        fitted = self.family.prediction(self.fit.predict(self.whole.data))[:, 0]
        return ((self.whole.y - fitted) ** 2).sum()

    @cached_property
    def unfitted(self) -> float:
        """The part of the RSS that least squares would remove."""
        if self.whole.wide:
            return self.rss
        factor = self.whole.factor
        return self.rss - (self.whole.n - 1 - factor.rank) * (factor.sigma2 or 0)

    def leaves_little(self, times_noise: float = 2) -> bool:
        """Whether least squares would fit little more than noise. Where it cannot tell, whether
        this model is so large that going on would be costly."""
        if self.noise is None:
            return 6 * int(np.count_nonzero(self.fit.coef())) > self.whole.n
        return self.unfitted <= times_noise * self.whole.factor.rank * self.noise

    def least_squares_error(self, rows: int) -> float:
        """The MSE to expect of least squares on so many rows, if that can be told."""
        if self.noise is None or self.family is BINOMIAL:
            return np.inf
        return self.noise * rows / max(rows - self.whole.factor.rank - 1, 1e-9)


class _Curve:
    def __init__(self, errors: np.ndarray, folds: Folds, last: _LastModel) -> None:
        self.errors, self.folds, self.last = errors, folds, last
        self.mean, self.se = over_folds(errors, folds)
        self.best = int(self.mean.argmin())
        self.least, self.rise = self.mean[self.best], self.mean[-1] - self.mean[self.best]

    @cached_property
    def paired_se(self) -> float:
        return over_folds(self.errors[:, -1:] - self.errors[:, [self.best]], self.folds)[1][0]

    def is_rising(self) -> bool:
        return self.rise > self.paired_se

    def has_turned_up(self) -> bool:
        if self.best + STRIDE // 2 >= len(self.mean) or not self.last.leaves_little():
            return False
        is_clear = self.rise > 2 * self.se[self.best] or self._has_settled()
        if self.last.noise is None:
            return is_clear
        # With rows to spare, least squares shows whether a second dip could be hiding further on.
        is_clear = is_clear or self.rise > 3 * self.paired_se
        return is_clear and self.last.least_squares_error(self.folds.fewest_rows) > self.least

    def _has_settled(self) -> bool:
        """Whether so little is left to fit that the error cannot come down to its least again."""
        last, n = self.last, self.last.whole.n
        if last.noise is None:
            is_near_the_end = last.unfitted < 0.02 * n * self.least
        else:
            is_near_the_end = last.leaves_little(0.1)
        return is_near_the_end and self.rise > 2 * np.ptp(self.mean[-STRIDE:])

    def may_fall_further(self) -> bool:
        last, n = self.last, self.last.whole.n
        negligible = 1e-4 if last.family is BINOMIAL else 100 * last.fit.scaling.y_noise**2 / n
        if self.least <= negligible:
            return False
        if not self.rise and self.mean[-1] < 0.999 * self.mean[-STRIDE]:
            return True
        if last.noise is None:
            return last.unfitted > 0.002 * n * self.least
        return not (last.leaves_little(0.1) or self.has_turned_up())
