"""Each fold's training and test rows, summarised once and without subtraction."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from ..methods.base import Solver
from ..solvers.sample import Sample
from ..solvers.summaries import Triangle, leave_each_out
from ..support.progress import progress
from .folds import Fold, Folds

FEW_FOLDS = 30  # up to this many can be held in memory side by side
MOST_CELLS_KEPT = 10**7


class FoldSamples:
    """Iterates over (training, test). If `shared` by several methods, it keeps their summaries."""

    def __init__(self, folds: Folds, shared: bool = False) -> None:
        self.folds, self.data = folds, folds.data
        (n, p), count = self.data.X.shape, len(folds.each)
        self.whole, self.few = Sample(self.data), count <= FEW_FOLDS
        self._others: Callable[[], Iterator] | None = None
        # Cross-products merge fastest, but only a triangle suits ill-conditioned data.
        self._needs_triangles = folds.tile and n > 2 * p and not self.data.classes
        if folds.tile and self.few and n * p**2 > 1e6:
            summary, self._others = leave_each_out([test.moments for test in self._tests])
            self.whole = Sample(self.data, summary=None if self.data.classes else summary)
            self._needs_triangles = self._needs_triangles and not self.whole.cholesky
        if self.few and self._needs_triangles:
            self.whole = Sample(self.data, summary=self._merge_triangles())
        keep = shared and self.few and count * min(n, p) * p < MOST_CELLS_KEPT
        self._kept = list(self._pairs()) if keep else None

    @cached_property
    def _tests(self) -> list[Sample]:
        return [Sample(self.data, fold.test) for fold in self.folds.each]

    def _merge_triangles(self) -> Triangle:
        summary, self._others = leave_each_out([test.triangle for test in self._tests])
        self._needs_triangles = False
        return summary

    def __len__(self) -> int:
        return len(self.folds.each)

    def __iter__(self) -> Iterator[tuple[Sample, Sample]]:
        return iter(self._kept or self._pairs())

    def errors(self, solver: Solver, grid: np.ndarray) -> np.ndarray:
        """Each fold's mean loss at each grid value."""
        errors, pairs = np.full((len(self), len(grid)), np.nan), iter(self)
        unknown = np.arange(len(self))
        if self.folds.tile and len(self) == self.whole.n and not self.few:
            by_row = solver.errors_left_out(self.whole, grid)
            if by_row is not None and np.isfinite(by_row.sum(axis=1)).mean() > 0.9:
                by_row[self.data.only_of_their_level()] = np.nan
                errors = by_row[np.concatenate([fold.test for fold in self.folds.each])]
                unknown = np.flatnonzero(np.isnan(errors).any(axis=1))
                pairs = (self._pair(self.folds.each[i]) for i in unknown)
        steps = progress(pairs, "Cross-validating", len(unknown))
        for i, (training, test) in zip(unknown, steps, strict=True):
            errors[i] = test.mean_loss(solver.solve(training, grid), solver.family)
        return errors

    def _pairs(self) -> Iterator[tuple[Sample, Sample]]:
        if self._needs_triangles:
            self._merge_triangles()
        summaries = self._others() if self._others else repeat(None)
        yield from map(self._pair, self.folds.each, self._tests, summaries)

    def _pair(self, fold: Fold, test: Sample | None = None, summary: Any = None) -> tuple:
        data, n = self.data, len(self.data.y)
        left_out = fold.test if fold.train is None else np.delete(np.arange(n), fold.train)
        if data.loses_level(left_out):
            return tuple(map(Sample, data.split(fold.training_rows(n), fold.test)))
        without = fold.test if fold.train is None else None
        return Sample(data, fold.train, without, summary), test or Sample(data, fold.test)
