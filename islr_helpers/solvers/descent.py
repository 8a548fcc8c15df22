"""Walk an elastic-net path, for least squares or logistic regression, on few columns at a time.

Each round guesses which predictors the next few penalties will use, solves exactly on those, and
then checks every other predictor. Penalties are on the scale of `kernels/newton.py`.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from ..support.progress import progress
from .families import BINOMIAL, Family
from .fits import Fits
from .newton import Hessian, solve_by_rows, solve_logistic, solve_quadratic
from .sample import Sample


class Reach(NamedTuple):
    penalties: int  # in one round
    margin: float  # a column is tried if its pull is expected to reach this share of the penalty
    share: float  # once this share of the columns is tried, all are


# Guess far ahead where checking the other columns is the main cost, and not where fitting is.
FAR, NEAR = Reach(10, 0.7, 0.6), Reach(5, 0.92, 0.9)
LONGEST_STEP = 0.8  # a longer fall in the penalty is taken in several steps
MAX_COLUMNS = 5000
# Below these, choosing among the columns costs more than it saves.
FEW_CELLS, FEW_PRODUCTS = 20_000, 200**2


class Descent:
    """Call it with falling penalties; each call goes on from where the last one ended."""

    def __init__(self, sample: Sample, family: Family) -> None:
        self.sample, self.family, self.scaling = sample, family, sample.scaling
        self.logistic = family is BINOMIAL
        self.reach = NEAR if self.logistic and sample.p < 15 * sample.n else FAR
        self.coef = np.zeros(sample.p)
        self.level = float(family.values(np.asarray(self.scaling.y_mean)))
        self.has_products = sample.has_products and not self.logistic
        # The last l1 that was solved, each predictor's pull there, and how fast that changes.
        self.l1, self.pull, self.trend = np.abs(sample.pull).max(), sample.pull, np.zeros(sample.p)
        self.missed, self.hessian = np.zeros(sample.p, bool), Hessian()
        self.varying, self.is_complete = np.flatnonzero(self.scaling.shrink), False

    def __call__(self, l1s: np.ndarray, l2s: np.ndarray) -> Fits:
        l1s, l2s, wanted = self._fill_in(l1s, l2s)
        parts, done = [], 0
        for _ in progress(count(), "Following the path"):
            last = min(done + self.reach.penalties, len(l1s)) - 1
            columns = self._candidates(l1s[last], l2s[last])
            ahead = slice(done, last + 1 if len(columns) < len(self.varying) else None)
            parts.append(self._round(columns, l1s[ahead], l2s[ahead]))
            if (done := done + len(parts[-1][1])) == len(l1s):
                break
        used = np.unique(np.concatenate([columns[coef.any(axis=0)] for columns, coef, _ in parts]))
        weights, done = np.zeros((len(l1s), len(used))), 0
        for columns, coef, _ in parts:
            some = coef.any(axis=0)
            weights[done : done + len(coef), used.searchsorted(columns[some])] = coef[:, some]
            done += len(coef)
        level = np.concatenate([level for _, _, level in parts])
        return Fits(self.scaling, weights[wanted], columns=used, level=level[wanted])

    def _fill_in(self, l1s: np.ndarray, l2s: np.ndarray) -> tuple[np.ndarray, ...]:
        """Add penalties between distant ones, and say where the wanted ones now are."""
        falls = np.log(np.minimum(l1s / np.append(self.l1 or l1s[0], l1s[:-1]), 1))
        steps = np.clip(np.ceil(falls / np.log(LONGEST_STEP)), 1, 60).astype(int)
        wanted, owner = steps.cumsum() - 1, np.repeat(np.arange(len(l1s)), steps)
        rise = np.exp(falls[owner] * (np.arange(len(owner)) - wanted[owner]) / steps[owner])
        return l1s[owner] * rise, l2s[owner] * rise, wanted

    def _round(self, columns: np.ndarray, l1s: np.ndarray, l2s: np.ndarray) -> tuple:
        """Return the columns, coefficients and levels for as many penalties as proved right."""
        coef, level, pulls = self._solve(columns, l1s, l2s)
        right = len(l1s)
        if pulls is not None:
            missed = np.abs(pulls) > l1s[:, None] * (1 + 1e-9)
            missed[:, columns] = False
            wrong = missed.any(axis=1)
            right = int(wrong.argmax()) if wrong.any() else right
            self.missed = missed.any(axis=0) | (self.missed & (right == 0))
            if right:
                earlier = (pulls[right - 2], l1s[right - 2]) if right > 1 else (self.pull, self.l1)
                self.pull, self.l1 = pulls[right - 1], l1s[right - 1]
                self.trend = (self.pull - earlier[0]) / (self.l1 - earlier[1] or np.inf)
        if right:
            self.coef[columns], self.level = coef[right - 1], level[right - 1]
            self.l1 = l1s[right - 1]
        return columns, coef[:right], level[:right]

    def _candidates(self, l1: float, l2: float) -> np.ndarray:
        """The columns that the penalties down to this one are likely to use."""
        n, p, active = self.sample.n, self.sample.p, self.coef != 0
        size = np.count_nonzero(active)
        is_small = p**2 < FEW_PRODUCTS if self.has_products else p < 2 * n and n * p < FEW_CELLS
        if self.is_complete or is_small or (l2 and not self.logistic and size > max(2 * n, 200)):
            return self.varying
        expected, margin = np.abs(self.pull + self.trend * (l1 - self.l1)), self.reach.margin
        likely, most = (expected > margin * l1) & ~active, 50 + size + int(p**0.5)
        if np.count_nonzero(likely) > most:  # few of many alike predictors will enter
            some = np.flatnonzero(likely)
            wait = (self.l1 - np.abs(self.pull[some])) / (expected[some] - margin * l1)
            likely[some] = wait <= np.partition(wait, most)[most] + 1e-9
        chosen = np.flatnonzero((active | likely | self.missed) & (self.scaling.shrink > 0))
        if len(chosen) > MAX_COLUMNS and self.sample.wide:
            raise ValueError(
                f"This fit would weigh more than the limit of {MAX_COLUMNS:,} predictors at once. "
                "Raise l1_ratio, pass a grid that stops earlier, or use ridge."
            )
        return self.varying if len(chosen) > self.reach.share * p else chosen

    def _solve(self, columns: np.ndarray, l1s: np.ndarray, l2s: np.ndarray) -> tuple:
        """Coefficients, levels and, unless no column was left out, every predictor's pull."""
        sample, start, hessian = self.sample, self.coef[columns], self.hessian
        level, target = np.full(len(l1s), self.level), sample.pull[columns]
        self.is_complete = len(columns) == len(self.varying)
        if self.is_complete and len(hessian.matrix) == len(columns) and not self.logistic:
            return solve_quadratic(hessian.matrix, target, start, l1s, l2s), level, None
        if self.has_products:
            rows, shrink = sample.moments.products[columns], self.scaling.shrink
            hessian.matrix = rows.take(columns, axis=1)
            hessian.matrix *= shrink[columns]
            hessian.matrix *= shrink[columns, None]
            coef = solve_quadratic(hessian.matrix, target, start, l1s, l2s)
            if self.is_complete:
                return coef, level, None
            return coef, level, sample.pull - ((coef * shrink[columns]) @ rows)[:, :-1] * shrink

        design, y = np.empty((len(columns) + 1, sample.n)), sample.y
        design[0], Z = sample.n**-0.5, sample.write_columns(columns, design[1:])
        if self.logistic:
            hessian.move_to(np.append(-1, columns), design)
            start = np.append(self.level / design[0, 0], start)
            found = solve_logistic(
                hessian, design, y, start, l1s, l2s, close_enough=sample.close_enough
            )
            coef, level = found[:, 1:], found[:, 0] * design[0, 0]
        elif l2s[-1] and self.is_complete and len(columns) > 2 * sample.n:
            coef = solve_by_rows(Z, y - self.level, y - self.level - start @ Z, l1s, l2s)
        else:
            hessian.move_to(columns, Z)
            if not hessian.matrix.size:
                hessian.renew(Z)
            coef = solve_quadratic(hessian.matrix, target, start, l1s, l2s)
        if self.is_complete:
            return coef, level, None
        fitted = self.family.prediction(coef @ Z + level[:, None])
        return coef, level, sample.pulls(y - fitted, l1s, columns)
