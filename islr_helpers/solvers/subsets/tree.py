"""Run the least-squares branch and bound, and refuse a search that would last too long."""

from collections.abc import Iterator

import numpy as np

from ...support.progress import progress
from ..factor import Reduced
from ..kernels import WORK_PER_CALL
from ..kernels.branch_bound import search

MAX_WORK = 3 * 10**11  # about five minutes
CALLS_BEFORE_FORECAST = 5
PROBES = 2000


class SubsetTree:
    """Improves a good subset of each size 0, 1, ... to the best one."""

    def __init__(
        self, problem: Reduced, order: list, greedy: list, losses: list, slacks: list, floor: float
    ) -> None:
        self.largest = largest = len(greedy) - 1
        self.order = order
        columns = np.column_stack([problem.Z[:, self.order], problem.y])
        self.root = np.asarray(np.linalg.qr(columns, "r"))
        self.subsets = np.zeros((largest + 1, largest), np.int64)
        best = np.full((3, largest + 3), -1.0)
        for size, (loss, slack) in enumerate(zip(losses, slacks, strict=True)):
            self.subsets[size, :size] = greedy[size]
            best[0, size], best[1, size] = loss, loss + slack if loss > slack else -1.0
        best[2] = np.maximum.accumulate(best[1, ::-1])[::-1]
        independent = problem.rank == len(self.order)
        tolerance = 0.0 if independent else max(1e-10, 10 * problem.noise.max())
        self.shared = self.subsets, best, floor, tolerance, np.empty((2, len(self.order)))

    def search(self) -> list[list[int]]:
        for _ in progress(self._rounds(), "Searching subsets"):
            pass
        return [subset[:size] for size, subset in enumerate(self.subsets.tolist())]

    def _start(self) -> tuple:
        factors = np.zeros((self.largest, *self.root.shape))
        orders = np.zeros((self.largest, len(self.order)), np.int64)
        factors[0], orders[0] = self.root, self.order
        return factors, orders, np.zeros(self.largest, np.int64), np.full(self.largest, -1)

    def _rounds(self) -> Iterator[None]:
        tree, depth, calls = self._start(), 0, 0
        while depth >= 0:
            work = self._forecast() if calls == CALLS_BEFORE_FORECAST else calls * WORK_PER_CALL
            if work > MAX_WORK:
                raise ValueError(
                    f"Too many subsets of these {len(self.order)} predictors fit about equally "
                    "well: the search would pass the limit of about five minutes' work. Use "
                    "forward_stepwise or hybrid_stepwise, or cap the size, as in grid=range(4)."
                )
            depth, calls = search(tree, depth, WORK_PER_CALL, *self.shared)[0], calls + 1
            yield None

    def _forecast(self) -> float:
        """Estimate the whole search's work by random walks down the tree (Knuth, 1975)."""
        rng, total, spent, probes = np.random.default_rng(0), 0.0, 0, 0
        while probes < PROBES and spent < 10 * WORK_PER_CALL:
            tree, depth, weight, probes = self._start(), 0, 1.0, probes + 1
            while True:
                reached, work = search(tree, depth, 1, *self.shared)
                total, spent = total + weight * work, spent + work
                if reached < depth:
                    break
                if reached > depth:  # a fork: follow one branch, and let it stand for both
                    chance = min(0.5, (self.largest - depth) / (len(self.order) - tree[2][depth]))
                    take = int(rng.random() < chance)
                    depth, weight = depth + take, weight / (chance if take else 1 - chance)
        return total / probes
