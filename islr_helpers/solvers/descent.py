"""Walk an elastic-net path, for least squares or logistic regression, on few columns at a time.

Each round guesses which predictors the next few penalties will use, solves exactly on those, and
then checks every other predictor. Penalties are on the scale of `kernels/newton.py`.
"""

from itertools import count

import numpy as np
from scipy.linalg import solve

from ..support.progress import progress
from .families import BINOMIAL, Family
from .fits import Fits
from .sample import Sample

PENALTIES_PER_ROUND = 10
LONGEST_STEP = 0.8  # a longer fall in the penalty is taken in several steps
FEW_CELLS = 20_000  # below this, choosing among the columns costs more than it saves
MAX_COLUMNS = 5000
_NOTHING = np.empty((0, 0)), np.empty(0), np.empty(0)


class Unsolved(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "The fit cannot tell some predictors apart at so small a lambda. Drop columns that "
            "nearly repeat others, or pass a grid that stops earlier."
        )


def solve_quadratic(
    H: np.ndarray, target: np.ndarray, coef: np.ndarray, l1s: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """Least squares from its cross-products: one row for each penalty, starting from `coef`."""
    from .kernels.newton import follow

    found, done, pull = np.empty((len(l1s), len(coef))), 0, target - H @ coef
    floor = 1e-14 * np.abs(target).max(initial=0)
    while done < len(l1s):
        if (done := follow(H, pull, coef, l1s, l2s, floor, found, done, *_NOTHING)) < 0:
            raise Unsolved
    return found


def solve_logistic(
    columns: np.ndarray, y: np.ndarray, coef: np.ndarray, l1s: np.ndarray, l2s: np.ndarray,
    floor: float = 1e-13,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """As `solve_quadratic`, with the last Hessian. The first of the `columns` is the intercept."""
    from .kernels.newton import follow, logistic_pull

    found, done, stalled = np.empty((len(l1s), len(coef))), 0, 0
    log_odds, pull = np.zeros(len(y)), np.empty(len(coef))
    logistic_pull(columns, y, coef, log_odds, pull)
    for _ in progress(count(), "Fitting"):
        H, step = np.zeros((len(coef), len(coef))), max(1024, len(coef))
        for start in range(0, len(y), step):
            root_odds = np.exp(np.abs(log_odds[start : start + step]) / -2)
            weighted = columns[:, start : start + step] * (root_odds / (1 + root_odds**2))
            H += weighted @ weighted.T
        before, rows = done, (columns, y, log_odds)
        done = follow(H, pull, coef, l1s, l2s, floor * len(y) ** 0.5, found, done, *rows)
        stalled = stalled + 1 if done == before else 0
        if done < 0 or stalled > 100:
            raise Unsolved
        if done == len(l1s):
            break
    return found, H


def solve_by_rows(
    Z: np.ndarray, y: np.ndarray, residual: np.ndarray, l1s: np.ndarray, l2s: np.ndarray
) -> np.ndarray:
    """Least squares with far more active predictors than rows: Newton's method on the residual."""

    def at(residual: np.ndarray, l1: float, l2: float) -> tuple[np.ndarray, float]:
        pull = Z @ residual
        excess = pull - np.clip(pull, -l1, l1)
        return excess, l2 * residual @ (residual - 2 * y) + excess @ excess

    found, used, products = [], np.zeros(len(Z), bool), np.zeros((len(y), len(y)))
    for l1, l2 in zip(l1s, l2s, strict=True):
        excess, value = at(residual, l1, l2)
        for _ in range(200):
            now = excess != 0
            joined, left, used = Z[now & ~used], Z[used & ~now], now
            products += joined.T @ joined - left.T @ left
            gap = l2 * (y - residual) - excess @ Z
            step = solve(products + l2 * np.eye(len(y)), gap, assume_a="pos")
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


class Descent:
    """Call it with falling penalties; each call goes on from where the last one ended."""

    def __init__(self, sample: Sample, family: Family) -> None:
        self.sample, self.family, self.scaling = sample, family, sample.scaling
        self.logistic = family is BINOMIAL
        self.coef = np.zeros(sample.p)
        self.level = float(family.values(np.asarray(self.scaling.y_mean)))
        self.has_products = not (self.logistic or sample.wide)
        # The last l1 that was solved, each predictor's pull there, and how fast that changes.
        self.l1, self.pull, self.trend = np.abs(sample.pull).max(), sample.pull, np.zeros(sample.p)
        self.missed = np.zeros(sample.p, bool)

    def __call__(self, l1s: np.ndarray, l2s: np.ndarray) -> Fits:
        l1s, l2s, wanted = self._fill_in(l1s, l2s)
        parts, done = [], 0
        for _ in progress(count(), "Following the path"):
            ahead = slice(done, done + PENALTIES_PER_ROUND)
            parts.append(self._round(l1s[ahead], l2s[ahead]))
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

    def _round(self, l1s: np.ndarray, l2s: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the columns, coefficients and levels for as many penalties as proved right."""
        columns = self._candidates(l1s[-1], l2s[-1])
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
        n, p, active = self.sample.n, self.sample.p, self.coef != 0
        expected = np.abs(self.pull + self.trend * (l1 - self.l1))
        likely = (expected > 0.8 * l1) & ~active
        most = 50 + np.count_nonzero(active)
        if np.count_nonzero(likely) > most:  # few of many alike predictors will enter
            nearest = np.where(
                likely, (self.l1 - np.abs(self.pull)) / (expected - 0.8 * l1 + 1e-300), np.inf
            )
            likely &= nearest <= np.partition(nearest, most)[most] + 1e-9
        chosen = active | likely | self.missed
        size = np.count_nonzero(chosen)
        by_rows = l2 > 0 and not self.logistic and np.count_nonzero(active) > max(2 * n, 200)
        if by_rows or (p < 2 * n and n * p < FEW_CELLS):
            chosen = np.ones(p, bool)
        elif size > MAX_COLUMNS and self.sample.wide:
            raise ValueError(
                f"This fit would weigh more than the limit of {MAX_COLUMNS:,} predictors at once. "
                "Raise l1_ratio, pass a grid that stops earlier, or use ridge."
            )
        return np.flatnonzero(chosen & (self.scaling.shrink > 0))

    def _solve(self, columns: np.ndarray, l1s: np.ndarray, l2s: np.ndarray) -> tuple:
        """Coefficients, levels and, unless no column was left out, every predictor's pull."""
        sample, shrink, start = self.sample, self.scaling.shrink, self.coef[columns]
        complete = len(columns) == np.count_nonzero(shrink)
        level = np.full(len(l1s), self.level)
        if self.has_products:
            rows = sample.moments.products[columns, :-1] * shrink[columns, None] * shrink
            H = np.ascontiguousarray(rows[:, columns])
            coef = solve_quadratic(H, sample.pull[columns], start, l1s, l2s)
            return coef, level, None if complete else sample.pull - coef @ rows
        Z, y = sample.columns(columns), sample.y
        if self.logistic:
            unit = sample.n**-0.5
            design = np.vstack([np.full(sample.n, unit), Z])
            found = solve_logistic(
                np.ascontiguousarray(design), y, np.append(self.level / unit, start), l1s, l2s
            )[0]
            coef, level = found[:, 1:], found[:, 0] * unit
        elif l2s[-1] and complete and len(columns) > 2 * sample.n:
            coef = solve_by_rows(Z, y - self.level, y - self.level - start @ Z, l1s, l2s)
        else:
            coef = solve_quadratic(Z @ Z.T, Z @ (y - self.level), start, l1s, l2s)
        if complete:
            return coef, level, None
        return (
            coef,
            level,
            sample.covariances(y - self.family.prediction(coef @ Z + level[:, None])),
        )
