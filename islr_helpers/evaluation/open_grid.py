"""Cross-validate along a default grid of lambdas until the error has no more to gain.

The grid ends early where the rest would be costly and the error has clearly turned up. It goes on
past its 100 values where the minimum may lie further down.
"""

from itertools import count

import numpy as np

from ..methods.penalised import Penalised
from ..path import Path
from ..solvers.families import BINOMIAL
from ..solvers.fits import Unsolved
from ..solvers.sample import Sample
from ..support.progress import progress
from .folds import Folds
from .leftover import Leftover
from .samples import FoldSamples
from .statistics import over_folds
from .walker import Walker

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
    # On a very wide table a stride costs much the same whatever its length.
    walker, shortest = Walker(solver, samples), STRIDE if whole.p > 15 * whole.n else 3
    stride, done, may_give_up = STRIDE if in_strides else len(grid), 0, False

    for _ in progress(count(), "Lowering lambda"):
        start, done = done, min(done + stride, len(grid))
        try:
            last = Leftover(walker.go(grid[start:done]), whole, solver.family)
        except Unsolved:
            if may_give_up:
                break
            raise
        if done < len(grid) and not last.is_little():
            stride = max(shortest, STRIDE // 2) if last.is_little(2) else stride
            continue  # the walk cannot end here, so the folds need not be scored yet
        curve = _Curve(walker.errors(), samples.folds, last)
        if in_strides:
            if curve.has_turned_up():
                break
            stride = max(shortest, curve.next_stride())
        if done == len(grid):
            may_hide = grid[-1] > hidden_until and last.rss > 0.01  # unless the classes are parted
            if grid[-1] < lowest or not (may_hide or curve.may_fall_further()):
                break
            may_give_up = last.noise is None or last.is_little()
            grid = np.append(grid, grid[-1] * ratio ** np.arange(1, EXTENSION + 1))
    return walker.path(), walker.errors()


def _squash(whole: Sample) -> float:
    """The least that a column's middle half spans, in twentieths of its standard deviation."""
    low, high = np.quantile(whole.data.X[:: 1 + whole.n // 200], [0.25, 0.75], axis=0)
    return (20 * (high - low) / whole.scaling.sd).min(where=low < high, initial=1)


class _Curve:
    def __init__(self, errors: np.ndarray, folds: Folds, last: Leftover) -> None:
        self.errors, self.folds, self.last = errors, folds, last
        self.mean, se = over_folds(errors, folds)
        self.best = int(self.mean.argmin())
        # Not at the minimum alone: every fold of balanced classes gives the null model one error.
        self.se = se[self.best : self.best + STRIDE // 2 + 1].max()
        self.least, self.rise = self.mean[self.best], self.mean[-1] - self.mean[self.best]

    def next_stride(self) -> int:
        """About how many more lambdas a clear turn would take, if the error rose as a parabola."""
        if not self.rise > 0 < self.se:
            return STRIDE // 2
        past, growth = len(self.mean) - 1 - self.best, (self.se / self.rise) ** 0.5
        most = np.clip(past - 2, STRIDE // 2, STRIDE)  # just past the minimum, it is a poor guess
        return int(min(np.ceil(past * growth) - past, most))

    def has_turned_up(self) -> bool:
        last = self.last
        if self.best + STRIDE // 2 >= len(self.mean) or not last.is_little():
            return False
        # With rows to spare, least squares shows whether a second dip could be hiding further on.
        may_dip = last.least_squares_error(self.folds.fewest_rows) <= self.least
        return (self._is_clear() or self._has_settled()) and not (may_dip or last.hides_an_effect())

    def _is_clear(self) -> bool:
        paired_se = over_folds(self.errors[:, -1:] - self.errors[:, [self.best]], self.folds)[1][0]
        if self.rise > 2 * self.se or (self.last.noise is not None and self.rise > 3 * paired_se):
            return True
        is_steady = all(np.diff(self.mean[-STRIDE // 2 :]) > 0)
        return is_steady and self.rise > max(self.se, 2 * paired_se)

    def _has_settled(self) -> bool:
        """Whether so little is left to fit that the error cannot come down to its least again."""
        last, n = self.last, self.last.whole.n
        if last.noise is None:
            is_near_the_end = last.unfitted < 0.02 * n * self.least
        else:
            is_near_the_end = last.is_little(0.05)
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
        return not (last.is_little(0.05) or self.has_turned_up())
