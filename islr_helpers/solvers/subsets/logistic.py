"""A logistic model that gains and loses predictors, for the subset searches."""

from collections.abc import Iterator

import numpy as np

from ..fits import Fits
from ..logistic import Logistic, LogisticFit
from ..sample import Sample
from .budget import fork, run_within_limit


class LogisticModel:
    """Refits at each move, starting from the current model."""

    MAX_PREDICTORS = 20

    def __init__(self, sample: Sample) -> None:
        from ..kernels import WORK_PER_SECOND, vectors

        self.factor, self.logistic = sample.factor, Logistic(sample)
        self.members: list[int] = []
        self._tie_slack, self._speed = vectors.tie_slack, WORK_PER_SECOND
        self._fits: dict[frozenset, LogisticFit] = {}
        self._start: np.ndarray | None = None

    @property
    def loss(self) -> float:
        return self._fit(self.members).loss

    def slack(self, loss: float) -> float:
        return self._tie_slack(loss, 0.0) + 1e-7  # a separated fit stops about this far from 0

    def add(self, column: int) -> bool:
        self._move_to([*self.members, column])
        return True

    def add_best(self) -> bool:
        outside = [j for j in range(self.factor.p) if j not in self.members]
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
        coef = np.zeros(self.factor.p + 1)
        coef[[*sorted(self.members), -1]] = self._fit(self.members).checked_coef()
        return coef

    def fits(self, coefs: list[np.ndarray]) -> Fits:
        table = np.array(coefs)
        return Fits(self.factor.scaling, table[:, :-1], level=table[:, -1])

    def best_subsets(
        self, order: list[int], greedy: list[list[int]], losses: list[float]
    ) -> list[list[int]]:
        """Branch and bound, as for least squares: no subset beats the set that contains it."""
        subsets, best = list(greedy), list(losses)
        seconds = 2e-4 + self.factor.n * (100 + 4 * len(order)) / self._speed  # for one fit

        def step(node: tuple[list[int], list[int]]) -> tuple[float, list]:
            """Take the first undecided column, or leave it out."""
            chosen, undecided = node
            size = len(chosen) + 1
            if size + 1 < len(best):
                bound = self._fit(chosen + undecided).loss
                if bound > max(best[size:]) - self.slack(bound):
                    return seconds, []
            fit, rest = self._fit(subset := [*chosen, undecided[0]]), undecided[1:]
            if fit.rank == size and fit.loss < best[size] - self.slack(fit.loss):
                subsets[size], best[size] = subset, fit.loss
            children = [((chosen, rest), 1.0)] if rest else []
            if rest and fit.rank == size and size + 1 < len(best):
                children = fork((subset, rest), (chosen, rest), len(best) - size, len(undecided))
            return 1.5 * seconds, children

        def rounds() -> Iterator[float]:
            waiting: list = [([], order)]
            while waiting:
                work, children = step(waiting.pop())
                waiting += [child for child, _ in reversed(children)]
                yield work

        run_within_limit(rounds(), lambda: ([], order), step, len(order))
        return subsets

    def _move_to(self, members: list[int]) -> None:
        self.members, fit = members, self._fit(members)
        log_odds = fit.coef[:-1] @ self.logistic.columns[sorted(members)] + fit.coef[-1]
        self._start = log_odds if np.abs(log_odds).max() < 20 else None  # far out is a poor start

    def _fit(self, members: list[int]) -> LogisticFit:
        key = frozenset(members)
        if key not in self._fits:
            if len(self._fits) > 10_000:  # only recent fits are asked for again
                self._fits.clear()
            self._fits[key] = self.logistic.fit(sorted(members), self._start)
        return self._fits[key]
