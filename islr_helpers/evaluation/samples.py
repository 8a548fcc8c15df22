"""Each fold's training and test rows, summarised once and without subtraction."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, islice, repeat
from typing import Any

import numpy as np

from ..methods.base import Solver
from ..solvers.sample import Sample
from ..solvers.summaries import Moments, Triangle, leave_each_out
from ..support.progress import progress
from .folds import Fold, Folds

FEW_FOLDS = 30  # up to this many can be held in memory side by side
MOST_CELLS_KEPT = 10**7


class FoldSamples:
    """Iterates over (training, test). If `shared` by several methods, it keeps their summaries."""

    def __init__(self, folds: Folds, shared: bool = False) -> None:
        self.folds, self.data = folds, folds.data
        n, p = self.data.X.shape
        self.few = len(self) <= FEW_FOLDS
        self._tests = tests = cache(lambda: [Sample(folds.data, fold.test) for fold in folds.each])
        self._moments = cache(lambda: list(leave_each_out([test.moments for test in tests()])))
        # Cross-products merge fastest, but only a triangle suits ill-conditioned data.
        self._by_moments = folds.tile and self.few and n * p**2 > 1e6
        self.whole = Sample(self.data, merged=None if self.data.classes else self._merged(0))
        self._by_triangles = folds.tile and n > 2 * p and not self.data.classes
        if self._by_triangles and self._by_moments and self.whole.cholesky:
            self._by_triangles = False
        if self._by_triangles and self.few:
            self._triangles = list(self._merge_triangles())
            self.whole = Sample(self.data, triangle=self._triangles[0])
        keep = shared and self.few and len(self) * min(n, p) * p < MOST_CELLS_KEPT
        self._kept = list(self._pairs()) if keep else None

    def _merged(self, place: int) -> Callable[[], Moments] | None:
        """A way to the moments of all the rows (0) or of a fold's training rows, if they merge."""
        moments = self._moments  # not `self`: such a cycle would keep every matrix in memory
        return (lambda: moments()[place]) if self._by_moments else None

    def _merge_triangles(self) -> Iterator[Triangle]:
        return leave_each_out([test.triangle for test in self._tests()])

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
        triangles: Iterable = repeat(None)
        if self._by_triangles:
            triangles = islice(self._triangles if self.few else self._merge_triangles(), 1, None)
        merged = map(self._merged, count(1))
        yield from map(self._pair, self.folds.each, self._tests(), merged, triangles)

    def _pair(self, fold: Fold, test: Sample | None = None, *summaries: Any) -> tuple:
        data, n = self.data, len(self.data.y)
        left_out = fold.test if fold.train is None else np.delete(np.arange(n), fold.train)
        if data.loses_level(left_out):
            return tuple(map(Sample, data.split(fold.training_rows(n), fold.test)))
        without = fold.test if fold.train is None else None
        return Sample(data, fold.train, without, *summaries), test or Sample(data, fold.test)
