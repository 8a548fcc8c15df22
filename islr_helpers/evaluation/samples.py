"""Each fold's training and test rows, summarised once and without subtraction."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from ..methods.base import Solver
from ..solvers.sample import Sample
from ..solvers.summaries import leave_each_out
from ..support.progress import progress
from .folds import Folds

FEW_FOLDS = 30  # up to this many can be held in memory side by side
MOST_CELLS_KEPT = 10**7


class FoldSamples:
    """Iterates over (training, test). If `shared` by several methods, it keeps their summaries."""

    def __init__(self, folds: Folds, shared: bool = False) -> None:
        self.folds, self.data = folds, folds.data
        (n, p), count = self.data.X.shape, len(folds.each)
        self.whole, self.few = Sample(self.data), count <= FEW_FOLDS
        self._tests = [Sample(self.data, fold.test) for fold in folds.each]
        self._blocks: list = []
        # Cross-products merge fastest, but only a triangle suits ill-conditioned data.
        if folds.tile and self.few and n * p**2 > 1e6:
            self._merge([test.moments for test in self._tests])
        if folds.tile and n > 2 * p and not (self._blocks and self.whole.cholesky):
            self._merge([test.triangle for test in self._tests])
        keep = shared and self.few and count * min(n, p) * p < MOST_CELLS_KEPT
        self._kept = list(self._pairs()) if keep else None

    def _merge(self, blocks: list) -> None:
        self._blocks = blocks
        summary, self._others = leave_each_out(blocks)
        self.whole = Sample(self.data, summary=summary)

    def __len__(self) -> int:
        return len(self._tests)

    def __iter__(self) -> Iterator[tuple[Sample, Sample]]:
        return iter(self._kept or self._pairs())

    def errors(self, solver: Solver, grid: np.ndarray) -> np.ndarray:
        """Each fold's mean loss at each grid value."""
        return np.array([
            test.total_loss(solver.solve(training, grid), solver.family) / test.n
            for training, test in progress(self, "Cross-validating", len(self))
        ])  # fmt: skip

    def _pairs(self) -> Iterator[tuple[Sample, Sample]]:
        data, n = self.data, len(self.data.y)
        summaries: Any = self._others() if self._blocks else repeat(None)
        for fold, test, summary in zip(self.folds.each, self._tests, summaries, strict=False):
            left_out = fold.test if fold.train is None else np.delete(np.arange(n), fold.train)
            if data.loses_level(left_out):
                training, held_out = data.split(fold.training_rows(n), fold.test)
                yield Sample(training), Sample(held_out)
            else:
                without = fold.test if fold.train is None else None
                yield Sample(data, fold.train, without, summary), test
