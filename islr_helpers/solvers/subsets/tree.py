"""Run the compiled branch and bound, for least squares."""

from collections.abc import Iterator

import numpy as np

from ..factor import Factor
from ..kernels import WORK_PER_CALL, WORK_PER_SECOND
from ..kernels.branch_bound import record, search
from .budget import fork, run_within_limit


class SubsetTree:
    """Improves a good subset of each size 0, 1, ... to the best one."""

    def __init__(
        self, factor: Factor, order: list, greedy: list, losses: list, floor: float
    ) -> None:
        self.largest = largest = len(greedy) - 1
        self.order = order
        self.root = np.asarray(np.linalg.qr(np.column_stack([factor.Z[:, order], factor.y]), "r"))
        self.subsets = np.zeros((largest + 1, largest), np.int64)
        best = np.full((3, largest + 3), -1.0)
        best[0] = np.inf
        for size, (subset, loss) in enumerate(zip(greedy, losses, strict=True)):
            record(loss, size, np.array(subset, np.int64), self.subsets, best, floor)
        independent = factor.rank == len(order)
        tolerance = 0.0 if independent else max(1e-10, 10 * factor.noise.max())
        self.shared = self.subsets, best, floor, tolerance, np.empty((2, len(order)))

    def search(self) -> list[list[int]]:
        run_within_limit(self._rounds(), self._start, self._step, len(self.order))
        return [subset[:size] for size, subset in enumerate(self.subsets.tolist())]

    def _start(self) -> tuple:
        factors = np.zeros((self.largest, *self.root.shape))
        orders = np.zeros((self.largest, len(self.order)), np.int64)
        factors[0], orders[0] = self.root, self.order
        return (factors, orders, np.zeros(self.largest, np.int64), np.full(self.largest, -1)), 0

    def _rounds(self) -> Iterator[float]:
        tree, depth = self._start()
        while depth >= 0:
            depth, work = search(tree, depth, WORK_PER_CALL, *self.shared)
            yield work / WORK_PER_SECOND

    def _step(self, node: tuple) -> tuple[float, list]:
        tree, depth = node
        reached, work = search(tree, depth, 1, *self.shared)
        children: list = [] if reached < depth else [(node, 1.0)]
        if reached > depth:
            undecided = len(self.order) - tree[2][depth]
            children = fork((tree, reached), node, self.largest - depth, undecided)
        return work / WORK_PER_SECOND, children
