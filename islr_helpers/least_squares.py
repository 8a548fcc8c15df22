"""A least-squares model that gains and loses predictors, for the subset searches."""

from collections.abc import Iterator

import numpy as np

from .progress import progress
from .reduction import ARITHMETIC_NOISE, Reduced


class LeastSquaresModel:
    """Updates one factorisation at each move, where a refit would start again."""

    def __init__(self, problem: Reduced) -> None:
        from .kernels import active_set

        self.problem, self.kernels = problem, active_set
        self.size, self.capacity = 0, min(problem.Z.shape)
        self.state = active_set.empty_state(problem.y, self.capacity)
        self.floor = ARITHMETIC_NOISE**2 * problem.tss
        self.spare = np.ones((2, problem.p)) * (problem.shrink > 0)
        self.gains = np.empty(problem.p)
        self._update_gains(0.0)

    @property
    def members(self) -> list[int]:
        return self.state[5][: self.size].tolist()

    @property
    def loss(self) -> float:
        return self.kernels.dot(self.state[4], self.state[4])

    def slack(self, loss: float) -> float:
        """How far rounding could move a loss of this size. Closer losses are ties."""
        return 1e-10 * loss + 2 * (loss * self.floor) ** 0.5 + self.floor

    def add(self, column: int) -> bool:
        problem = self.problem
        if not self.kernels.add(self.state, self.size, problem.columns, problem.noise, column):
            self.spare[:, column], self.gains[column] = 0.0, -1.0
            return False
        self.size += 1
        self._update_gains(-1.0)
        return True

    def add_best(self) -> bool:
        while self.size < self.capacity and (gain := self.gains[self.gains.argmax()]) >= 0:
            tied = (self.gains >= max(gain - self.slack(self.loss), 0)).nonzero()[0]
            if len(tied) > 1:  # take the one least like the members, whatever the column order
                spare = self.spare[0, tied]
                tied = tied[spare >= spare.max() * (1 - 1e-6)]
            if self.add(int(tied[0])):
                return True
        return False

    def drop(self, column: int) -> None:
        self.kernels.drop(self.state, self.size, self.members.index(column))
        self.size -= 1
        self._update_gains(1.0)

    def losses_without(self) -> np.ndarray:
        """The loss after dropping each member alone."""
        inverse = self.state[2][: self.size, : self.size]
        return self.loss + self._solve() ** 2 / np.einsum("ij,ij->j", inverse, inverse)

    def coef(self) -> np.ndarray:
        coef = np.zeros(self.problem.p)
        coef[self.state[5][: self.size]] = self._solve()
        return coef

    def best_subsets(self, greedy: list[list[int]], losses: list[float]) -> list[list[int]]:
        """Improve a good subset of each size 0, 1, ... to the best one."""
        from .kernels.branch_bound import search

        problem, largest = self.problem, len(greedy) - 1
        order = list(dict.fromkeys([*greedy[-1], *np.flatnonzero(problem.shrink).tolist()]))
        factor = np.asarray(np.linalg.qr(np.column_stack([problem.Z[:, order], problem.y]), "r"))
        factors = np.zeros((largest, *factor.shape))
        factors[0] = factor
        orders = np.tile(order, (largest, 1))
        first, chosen = np.zeros(largest, np.int64), np.full(largest, -1)
        subsets, best = np.zeros((largest + 1, largest), np.int64), np.full((3, largest + 3), -1.0)
        for size, loss in enumerate(losses):
            subsets[size, :size], slack = greedy[size], self.slack(loss)
            best[:2, size] = loss, loss + slack if loss > slack else -1.0
        best[2] = np.maximum.accumulate(best[1, ::-1])[::-1]
        tolerance = 0.0 if problem.rank == len(order) else max(1e-10, 10 * problem.noise.max())

        def rounds(depth: int = 0) -> Iterator[int]:
            while depth >= 0:
                tree = factors, orders, first, chosen, depth
                yield (depth := search(*tree, subsets, best, self.floor, tolerance))

        for _ in progress(rounds(), "Searching subsets"):
            pass
        return [subsets[size, :size].tolist() for size in range(largest + 1)]

    def _solve(self) -> np.ndarray:
        solution = np.empty(self.size)
        self.kernels.back_substitute(self.state[1], self.size, self.state[3], solution)
        return solution

    def _update_gains(self, change: float) -> None:
        columns, noise = self.problem.columns, self.problem.noise
        self.kernels.addition_gains(
            self.state, self.size, change, columns, noise, self.spare, self.gains
        )
