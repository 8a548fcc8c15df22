"""Walk an elastic-net path, for least squares or logistic regression, on few columns at a time.

Each round guesses which predictors the next few lambdas will use, solves exactly on those, and
then checks every other predictor. Arrays have a row for each member of the team.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from ..support.progress import progress
from .families import BINOMIAL, Family
from .fits import Fits
from .newton import Newton
from .squares import MAX_COLUMNS, Squares
from .team import Team


class Reach(NamedTuple):
    lambdas: int  # in one round
    margin: float  # a column is tried if its pull is expected to reach this share of the penalty
    share: float  # once this share of the columns is tried, all are


# Guess far ahead where checking the other columns is the main cost, and not where fitting is.
FAR, NEAR, TEAM = Reach(10, 0.7, 0.6), Reach(4, 0.9, 0.9), Reach(10, 0.8, 0.6)
LONGEST_STEP = 0.8  # a longer fall in lambda is taken in several steps
# Below these, choosing among the columns costs more than it saves.
FEW_CELLS, FEW_FOR_A_TEAM = 20_000, 100


class Descent:
    """Call it with falling lambdas; each call goes on from where the last one ended."""

    def __init__(self, team: Team, family: Family, l1_ratio: float) -> None:
        self.team, self.family, self.sample = team, family, team.leader
        n, p, members = self.sample.n, self.sample.p, team.members
        # Given columns, a start and penalties: the coefficients, levels and those columns, scaled.
        self.solve = Newton(team) if family is BINOMIAL else Squares(team)
        # The penalties of `kernels/quadratic.py` for a lambda of 1.
        self.l1, self.l2 = l1_ratio / (2 * team.sizes**0.5), (1 - l1_ratio) / team.sizes
        self.coef, self.missed = np.zeros((len(members), p)), np.zeros(p, bool)
        self.level = family.values(np.array([member.scaling.y_mean for member in members]))
        # Each predictor's pull in units of lambda, at the last lambda solved, and how it changes.
        self.pull = np.array([member.pull for member in members]) / self.l1[:, None]
        self.at, self.trend = np.abs(self.pull).max(), np.zeros(self.pull.shape)
        self.varying = np.flatnonzero(self.sample.scaling.shrink)
        is_small = p <= FEW_FOR_A_TEAM if members[1:] else p < 2 * n and n * p < FEW_CELLS
        self.is_complete = is_small or (self.sample.has_products and family is not BINOMIAL)

    def __call__(self, lambdas: np.ndarray) -> list[Fits]:
        (lambdas, wanted), rounds, done = self._fill_in(lambdas), [], 0
        for _ in progress(count(), "Following the path"):
            ahead = lambdas[done : done + self.reach.lambdas]
            columns = self.varying if self.is_complete else self._candidates(ahead[-1])
            self.is_complete = len(columns) == len(self.varying)
            coef, level = self._round(columns, lambdas[done:] if self.is_complete else ahead)
            rounds.append([self._fits(f, columns, coef, level) for f in range(len(self.coef))])
            if (done := done + len(coef)) == len(lambdas):
                break
        return [Fits.join(list(parts)).take(wanted) for parts in zip(*rounds, strict=True)]

    @property
    def reach(self) -> Reach:
        if len(self.coef) > 1:
            return TEAM
        is_costly = self.family is BINOMIAL and 32 * np.count_nonzero(self.coef) > self.sample.p
        return NEAR if is_costly else FAR

    def _fill_in(self, lambdas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Add lambdas between distant ones, and say where the wanted ones now are."""
        falls = np.log(np.minimum(lambdas / np.append(self.at or lambdas[0], lambdas[:-1]), 1))
        steps = np.clip(np.ceil(falls / np.log(LONGEST_STEP)), 1, 60).astype(int)
        wanted, owner = steps.cumsum() - 1, np.repeat(np.arange(len(lambdas)), steps)
        rise = np.exp(falls[owner] * (np.arange(len(owner)) - wanted[owner]) / steps[owner])
        return lambdas[owner] * rise, wanted

    def _fits(self, f: int, columns: np.ndarray, coef: np.ndarray, level: np.ndarray) -> Fits:
        used, scaling = coef[:, f].any(axis=0), self.team.members[f].scaling
        weights, columns, level = coef[:, f, used], columns[used], level[:, f]
        if f:  # from the leader's means to its own
            level = level - weights @ scaling.scale(self.sample.scaling.x_mean[columns], columns)
        return Fits(scaling, weights, columns=columns, level=level)

    def _round(self, columns: np.ndarray, lambdas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the coefficients and levels for as many lambdas as proved right."""
        l1s, l2s = np.outer(lambdas, self.l1), np.outer(lambdas, self.l2)
        start = self.coef[:, columns], self.level
        coef, level, Z = self.solve(columns, self.is_complete, *start, l1s, l2s)
        right = len(lambdas) if self.is_complete else self._check(columns, lambdas, coef, level, Z)
        if right:
            self.coef[:, columns], self.level = coef[right - 1], level[right - 1]
            self.at = lambdas[right - 1]
        return coef[:right], level[:right]

    def _check(
        self, columns: np.ndarray, lambdas: np.ndarray, coef: np.ndarray, level: np.ndarray,
        Z: np.ndarray,
    ) -> int:  # fmt: skip
        """Count the first lambdas at which no other column should have been in."""
        values = (coef * self.team.stretch[:, columns]).reshape(level.size, -1) @ Z
        values += level.reshape(-1, 1)
        residuals = self.family.prediction(values).reshape(*level.shape, -1)
        np.subtract(self.team.y, residuals, residuals)
        residuals /= np.outer(lambdas, self.l1)[..., None]
        missed, shares = self.team.screen(residuals, columns)
        wrong = missed.any(axis=1)
        right = int(wrong.argmax()) if wrong.any() else len(lambdas)
        self.missed = missed.any(axis=0) | (self.missed & (right == 0))
        for last in range(max(right - 2, 0), right):
            pull, at = shares(last) * lambdas[last], lambdas[last]
            self.pull, self.at, self.trend = pull, at, (pull - self.pull) / (at - self.at or np.inf)
        return right

    def _candidates(self, lowest: float) -> np.ndarray:
        """The columns that the lambdas down to this one are likely to use."""
        n, p, active = self.sample.n, self.sample.p, self.coef.any(axis=0)
        size, bar = np.count_nonzero(active), self.reach.margin * lowest
        if self.l2[0] and self.family is not BINOMIAL and size > max(2 * n, 200):
            return self.varying
        expected = np.abs(self.pull + self.trend * (lowest - self.at)).max(axis=0)
        likely, most = (expected > bar) & ~active, 50 + size + int(p**0.5)
        if np.count_nonzero(likely) > most:  # few of many alike predictors will enter
            some = np.flatnonzero(likely)
            wait = (self.at - np.abs(self.pull[:, some]).max(axis=0)) / (expected[some] - bar)
            likely[some] = wait <= np.partition(wait, most)[most] + 1e-9
        chosen = np.flatnonzero((active | likely | self.missed) & (self.sample.scaling.shrink > 0))
        if len(chosen) > MAX_COLUMNS and self.sample.wide:
            raise ValueError(
                f"This fit would weigh more than the limit of {MAX_COLUMNS:,} predictors at once. "
                "Raise l1_ratio, pass a grid that stops earlier, or use ridge."
            )
        return self.varying if len(chosen) > self.reach.share * p else chosen
