"""A least-squares model that gains and loses predictors, for the subset searches."""

import numpy as np

from ..fits import ARITHMETIC_NOISE, Fits
from ..sample import Sample


class LeastSquaresModel:
    """Updates one factorisation at each move, where a refit would start again."""

    MAX_PREDICTORS = 50

    def __init__(self, sample: Sample) -> None:
        from ..kernels import active_set, vectors

        self.factor = factor = sample.factor
        self.kernels, self.vectors = active_set, vectors
        self.members: list[int] = []
        self.capacity = min(factor.Z.shape)
        self.state = active_set.empty_state(factor.y, self.capacity)
        self.Q, _, self.W, _, self.residual, self.active = self.state
        self.floor = ARITHMETIC_NOISE**2 * factor.scaling.tss
        self.spare, self.gains = (
            np.ones((2, factor.p)) * (factor.scaling.shrink > 0),
            np.empty(factor.p),
        )
        self.moves: list[tuple[np.ndarray, float]] = []  # not yet in `spare`, which few moves need

    @property
    def loss(self) -> float:
        return self.vectors.dot(self.residual, self.residual)

    def slack(self, loss: float) -> float:
        """Losses closer than this are ties."""
        return self.vectors.tie_slack(loss, self.floor)

    def add(self, column: int) -> bool:
        size, factor = len(self.members), self.factor
        if added := self.kernels.add(self.state, size, factor.columns, factor.noise, column):
            self.members.append(column)
            self.moves.append((self.Q[size].copy(), -1.0))
        return added

    def add_best(self) -> bool:
        size, slack = len(self.members), self.slack(self.loss)
        candidates = self.factor.columns, self.factor.noise, self.spare, slack, self.gains
        self._update_spare()
        while size == len(self.members) < self.capacity:
            column = self.kernels.best_addition(self.Q, size, self.residual, *candidates)
            if column < 0:
                break
            self.add(column)
            self._update_spare()
            self.spare[:, column] = 0.0  # added or refused, it now lies in the members' span
        return len(self.members) > size

    def _update_spare(self) -> None:
        for direction, change in self.moves:
            self.kernels.shift_spare(self.factor.columns, direction, change, self.spare)
        self.moves.clear()

    def drop(self, column: int) -> None:
        self.kernels.drop(self.state, len(self.members), self.members.index(column))
        self.members.remove(column)
        self.moves.append((self.Q[len(self.members)].copy(), 1.0))

    def losses_without(self) -> np.ndarray:
        """The loss after dropping each member alone."""
        size = len(self.members)
        coef, inverse = self.coef()[self.active[:size]], self.W[:size, :size]
        return self.loss + coef**2 / np.einsum("ij,ij->j", inverse, inverse)

    def coef(self) -> np.ndarray:
        coef = np.zeros(self.factor.p)
        self.kernels.solve(self.state, len(self.members), coef)
        return coef

    def fits(self, coefs: list[np.ndarray]) -> Fits:
        return Fits(self.factor.scaling, np.array(coefs))

    def best_subsets(
        self, order: list[int], greedy: list[list[int]], losses: list[float]
    ) -> list[list[int]]:
        """Improve a good subset of each size 0, 1, ... to the best one."""
        from .tree import SubsetTree

        return SubsetTree(self.factor, order, greedy, losses, self.floor).search()
