"""Cross-validate along a default grid of lambdas until the error has no more to gain.

The grid ends early where the rest would be costly and the error has clearly turned up. It goes on
past its 100 values where the minimum may lie further down.
"""

from itertools import count

import numpy as np

from ..methods.penalised import Penalised
from ..path import Path
from ..solvers.families import BINOMIAL
from ..solvers.fits import Fits
from ..solvers.sample import Sample
from ..support.progress import progress
from .samples import FoldSamples
from .statistics import over_folds

STRIDE = 10  # lambdas between one look at the curve and the next
EXTENSION = 33


def walk_grid(solver: Penalised, samples: FoldSamples, grid: np.ndarray) -> tuple[Path, np.ndarray]:
    """Return the path of all the rows, and each fold's errors along it."""
    whole, ratio = samples.whole, grid[1] / grid[0]
    in_strides = samples.few and solver.walks_slowly(whole)
    lowest = grid[0] * (1e-7 if solver.family is BINOMIAL else 1e-13)

    walks = [(solver.walk(training), test) for training, test in samples] if in_strides else []
    errors, fits, done, walk_whole = np.empty((len(samples), 0)), [], 0, solver.walk(whole)
    for _ in progress(count(), "Lowering lambda"):
        ahead = grid[done : done + STRIDE if in_strides else None]
        new = [test.total_loss(walk(ahead), solver.family) / test.n for walk, test in walks]
        errors = np.hstack([errors, new if walks else samples.errors(solver, ahead)])
        fits.append(walk_whole(ahead))
        curve, done = _Curve(errors, samples, fits[-1], solver), errors.shape[1]
        if in_strides and curve.has_turned_up():
            break
        if done == len(grid):
            if grid[-1] < lowest or not curve.may_fall_further():
                break
            grid = np.append(grid, grid[-1] * ratio ** np.arange(1, EXTENSION + 1))
    return solver.path(whole, grid[:done], Fits.join(fits)), errors


class _Curve:
    def __init__(
        self, errors: np.ndarray, samples: FoldSamples, fits: Fits, solver: Penalised
    ) -> None:
        self.errors, self.folds, self.whole = errors, samples.folds, samples.whole
        self.last, self.family = fits.take(np.array([-1])), solver.family
        self.mean, self.se = over_folds(errors, self.folds)
        self.best = int(self.mean.argmin())
        self.rise = self.mean[-1] - self.mean[self.best]

    def has_turned_up(self) -> bool:
        if self.best + STRIDE // 2 >= len(self.mean):
            return False
        is_clear = self.rise > 2 * self.se[self.best]
        if _noise_variance(self.whole) is None:
            return is_clear
        # With rows to spare, least squares shows whether a second dip could be hiding further on.
        paired = over_folds(self.errors[:, -1:] - self.errors[:, [self.best]], self.folds)[1][0]
        is_clear |= self.rise > 3 * paired and self.best + STRIDE < len(self.mean)
        return is_clear and self._unfitted() < 2

    def may_fall_further(self) -> bool:
        if self.mean[self.best] <= 100 * self.last.scaling.y_noise**2 / self.whole.n:
            return False
        is_falling = not self.rise and self.mean[-1] < 0.999 * self.mean[-STRIDE]
        return is_falling or (self._unfitted() > 0.1 and not self.has_turned_up())

    def _unfitted(self) -> float:
        """What the last model leaves and least squares would fit, over what noise alone gives."""
        whole, variance = self.whole, _noise_variance(self.whole)
        if self.family is BINOMIAL:
            rss = (
                (whole.y - self.family.prediction(self.last.predict(whole.data))[:, 0]) ** 2
            ).sum()
        else:
            rss = whole.total_loss(self.last, self.family)[0]
        if variance is None:
            return rss / (whole.n * self.mean[self.best])
        rank = whole.factor.rank
        return (rss - (whole.n - 1 - rank) * variance) / (rank * variance or 1e-300)


def _noise_variance(whole: Sample) -> float | None:
    """By least squares on all the predictors, if that leaves enough rows to tell."""
    return None if whole.n < 1.1 * whole.p + 10 else whole.factor.sigma2
