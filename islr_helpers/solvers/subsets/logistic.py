"""A logistic model that gains and loses predictors, for the subset searches."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ...support.progress import progress
from ..factor import Reduced, significant_svd


def probability(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(np.minimum(log_odds, 0)) / (1 + np.exp(-np.abs(log_odds)))


def deviance(log_odds: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Minus twice the log-likelihood, for each row of log-odds."""
    against = (1 - 2 * y) * log_odds
    return 2 * (np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))).sum(axis=-1)


class _Fit(NamedTuple):
    loss: float
    coef: np.ndarray  # the level comes last
    rank: int
    separated: bool


class LogisticModel:
    """Refits by Newton's method at each move, starting from the current model."""

    MAX_PREDICTORS = 20

    def __init__(self, problem: Reduced, X: np.ndarray, y: np.ndarray) -> None:
        self.problem, self.y = problem, y
        self.columns = np.ascontiguousarray(problem.scale(X).T)
        self.members: list[int] = []
        self._fits: dict[frozenset, _Fit] = {}
        self._start = np.zeros(len(y))

    @property
    def loss(self) -> float:
        return self._fit(self.members).loss

    def slack(self, loss: float) -> float:
        return 1e-10 * loss + 1e-7

    def add(self, column: int) -> bool:
        self._move_to([*self.members, column])
        return True

    def add_best(self) -> bool:
        outside = [j for j in range(self.problem.p) if j not in self.members]
        fits = {j: self._fit([*self.members, j]) for j in outside}
        losses = {j: fit.loss for j, fit in fits.items() if fit.rank > len(self.members)}
        least = min(losses.values(), default=0.0)
        tied = [j for j, loss in losses.items() if loss <= least + self.slack(least)]
        return bool(tied) and self.add(tied[0])

    def drop(self, column: int) -> None:
        self._move_to([j for j in self.members if j != column])

    def losses_without(self) -> np.ndarray:
        return np.array([self._fit(list({*self.members} - {j})).loss for j in self.members])

    def coef(self) -> np.ndarray:
        fit = self._fit(self.members)
        if fit.separated:
            warnings.warn(
                "Separation: some models on this path predict some rows' classes perfectly, so "
                "their coefficients have no finite best value and are arbitrarily large. Drop the "
                "predictor that gives the class away, merge rare levels, or cap the size by grid=.",
                stacklevel=1,
            )
        coef = np.zeros(self.problem.p + 1)
        coef[[*sorted(self.members), -1]] = fit.coef
        return coef

    def best_subsets(
        self, order: list[int], greedy: list[list[int]], losses: list[float]
    ) -> list[list[int]]:
        """Branch and bound, as for least squares: no subset beats the set that contains it."""
        subsets, best = list(greedy), list(losses)

        def explore(chosen: list[int], undecided: list[int]) -> Iterator[None]:
            size = len(chosen) + 1
            for i, column in enumerate(undecided):
                if size + 1 < len(best):
                    bound = self._fit(chosen + undecided[i:]).loss
                    if bound > max(best[size:]) - self.slack(bound):
                        return
                fit = self._fit(subset := [*chosen, column])
                yield None
                if fit.rank == size and fit.loss < best[size] - self.slack(fit.loss):
                    subsets[size], best[size] = subset, fit.loss
                if fit.rank == size and size + 1 < len(best):
                    yield from explore(subset, undecided[i + 1 :])

        for _ in progress(explore([], order), "Searching subsets"):
            pass
        return subsets

    def _move_to(self, members: list[int]) -> None:
        self.members, fit = members, self._fit(members)
        log_odds = fit.coef[:-1] @ self.columns[sorted(members)] + fit.coef[-1]
        self._start = log_odds * (not fit.separated)

    def _fit(self, members: list[int]) -> _Fit:
        key = frozenset(members)
        if key not in self._fits:
            if len(self._fits) > 10_000:  # only recent fits are asked for again
                self._fits.clear()
            self._fits[key] = self._newton(sorted(members))
        return self._fits[key]

    def _newton(self, members: list[int]) -> _Fit:
        # Orthonormal coordinates keep the steps accurate however collinear the predictors are.
        y, unit = self.y, len(self.y) ** -0.5
        _, s, Vt = significant_svd(self.problem.Z[:, members], self.problem.noise[members])
        whiten = Vt / s[:, None]
        basis = np.vstack([whiten @ self.columns[members], np.full(len(y), unit)])
        theta = basis @ self._start
        log_odds = theta @ basis
        loss = deviance(log_odds, y)
        if loss > 1.4 * len(y):  # worse than tossing a coin, so a poor place to start
            theta, log_odds, loss = 0 * theta, 0 * log_odds, deviance(0 * log_odds, y)
        for _ in range(200):
            swing = np.tanh(log_odds / 2)  # 2p - 1
            gradient = basis @ (y - 0.5 - swing / 2)
            hessian = (basis * ((1 - swing**2) / 4 + 1e-15)) @ basis.T
            step = lapack.dgesv(hessian, gradient)[2]
            shift = step @ basis
            while (new_loss := deviance(log_odds + shift, y)) > loss + 1e-9:
                step, shift = step / 2, shift / 2
            theta, log_odds, loss = theta + step, log_odds + shift, new_loss
            if gradient @ step < 1e-10:
                break
        # Under separation the deviance settles while some log-odds keep marching off.
        separated = bool(np.abs(shift).max() > 0.05)
        coef = np.append(theta[:-1] @ whiten, theta[-1] * unit)
        return _Fit(float(loss), coef, len(s), separated)
